package importer

import (
	"context"
	"slices"
	"time"

	"askcity/sensors"
	"askcity/sensors/site"
)

// A cell with no value is a mark, which ends the reading before it, where a reading was due and
// did not come. In a sparse table it only says that the row is another column's.

// A blankKind is the way in which a cell has no value.
type blankKind uint8

const (
	emptyCell   blankKind = iota
	writtenMark           // "NA", −9999
	outage                // "unavailable", which is always a mark
	blankKinds
)

const (
	// readingsPerRun is the fewest readings for each run of blanks in a column that reports each row.
	readingsPerRun = 3
	// tellingRuns is how many runs of written marks it takes to show that a column is sparse.
	tellingRuns = 4
	// nearbySteps is how many steps on either side of a blank show when a reading was due.
	nearbySteps = 16
)

// A blankRun is blanks of one kind and source, with no reading between them. Only the earliest can end one.
type blankRun struct {
	earliest moment
	after    int // so many of the track's readings come before it in the rows
	source   *source
	kind     blankKind
}

// blanks are one sensor's cells with no value.
type blanks struct {
	runs []blankRun // since the last flush

	// Of the whole import so far.
	runCounts [blankKinds]int
	readings  int
	flushed   []sensors.Span // of the readings already written, both ends included
	marked    []sensors.Time // in order
}

// blank notes a cell with no value.
func (l *loader) blank(s *source, at moment, kind blankKind) {
	p, b := s.pending, &s.pending.blanks
	if p.sensor.ChangesOnly && (kind == emptyCell || l.shape == wideTable) {
		return // it says that nothing changed
	}
	for i := len(b.runs) - 1; kind != outage && i >= max(0, len(b.runs)-2); i-- {
		if run := &b.runs[i]; run.after == len(p.times) && run.source == s && run.kind == kind {
			if at.first < run.earliest.first {
				run.earliest = at
			}
			return
		}
	}
	b.runs = append(b.runs, blankRun{at, len(p.times), s, kind})
	b.runCounts[kind]++
}

// time places a run among settled readings. In a repeated hour it comes after the reading before it.
func (r blankRun) time(rows []sensors.Time) sensors.Time {
	beside := rows[max(r.after-1, 0):min(r.after+1, len(rows))]
	if r.earliest.again != 0 && len(beside) > 0 && slices.Min(beside) >= r.earliest.first {
		return r.earliest.first + r.earliest.again
	}
	return r.earliest.first
}

// marks returns the times, in order, of the waiting blanks that are marks. One from before
// the sensor began has nothing to end.
func (p *pending) marks(began sensors.Time) []sensors.Time {
	b, times := &p.blanks, p.times
	if len(b.runs) > 0 && !slices.IsSorted(times) {
		times = slices.Sorted(slices.Values(times))
	}
	var marks []sensors.Time
	for _, run := range b.runs {
		runs := b.runCounts[run.kind]
		certain := run.kind == outage || p.sensor.ChangesOnly || run.kind == writtenMark && runs < tellingRuns
		if !certain && runs*readingsPerRun > b.readings {
			continue
		}
		at := run.time(p.times)
		next, taken := slices.BinarySearch(times, at)
		overlaps := slices.ContainsFunc(b.flushed, func(s sensors.Span) bool { return s.Start <= at && at <= s.End })
		_, again := slices.BinarySearch(b.marked, at)
		if !taken && !overlaps && !again && (at > began || run.kind == outage) && (certain || wasDue(times, next, at)) {
			marks = append(marks, at)
		}
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}

// wasDue reports whether a blank, which comes just before times[next], stands where the readings
// around it skip a step.
func wasDue(times []sensors.Time, next int, at sensors.Time) bool {
	steps := make([]sensors.Time, 0, 2*nearbySteps)
	for i := max(1, next-nearbySteps); i < min(len(times), next+nearbySteps); i++ {
		if step := times[i] - times[i-1]; step > 0 {
			steps = append(steps, step)
		}
	}
	if len(steps) == 0 {
		return false
	}
	slices.Sort(steps)
	usual := steps[len(steps)/4] // the longer ones may be gaps themselves
	if next == 0 {
		return 2*(times[0]-at) > usual
	}
	return 2*(at-times[next-1]) > usual && (next == len(times) || 2*(times[next]-times[next-1]) > 3*usual)
}

// newMarks takes a sensor's waiting blanks, and returns those marks at whose times the site has nothing.
func (c *collector) newMarks(ctx context.Context, p *pending) ([]sensors.Time, error) {
	b := &p.blanks
	b.readings += len(p.times)
	began, err := c.firstReading(ctx, p)
	if err != nil {
		return nil, err
	}
	marks := p.marks(began)
	b.runs = nil
	if len(p.times) > 0 {
		b.flushed = append(b.flushed, spanOf(p.times))
	}
	if len(marks) == 0 {
		return nil, nil
	}
	b.marked = append(b.marked, marks...)
	slices.Sort(b.marked)
	if c.before.Sensor(p.sensor.ID) == nil {
		return marks, nil
	}
	taken := map[sensors.Time]bool{}
	err = c.stored.Scan(ctx, []string{p.sensor.ID}, sensors.Span{Start: marks[0], End: marks[len(marks)-1] + 1}, func(series sensors.Series) error {
		for _, at := range series.Times {
			if _, found := slices.BinarySearch(marks, at); found {
				taken[at] = true
			}
		}
		return nil
	})
	return slices.DeleteFunc(marks, func(at sensors.Time) bool { return taken[at] }), err
}

// firstReading returns a time from which the sensor's blanks have a reading before them. It opens
// the stored site if that has the sensor.
func (c *collector) firstReading(ctx context.Context, p *pending) (sensors.Time, error) {
	if len(p.blanks.runs) == 0 {
		return sensors.Forever, nil
	}
	first := sensors.Forever
	if len(p.times) > 0 {
		first = slices.Min(p.times)
	}
	for _, span := range p.blanks.flushed {
		first = min(first, span.Start)
	}
	if c.before.Sensor(p.sensor.ID) == nil {
		return first, nil
	}
	if c.stored == nil {
		var err error
		if c.stored, err = site.Open(c.sitePath, site.Options{Now: time.Now}); err != nil {
			return 0, err
		}
	}
	earlier, err := c.stored.History().Latest(ctx, []string{p.sensor.ID}, first-1)
	if err == nil && earlier[0] != (sensors.Piece{}) {
		first = sensors.Dawn
	}
	return first, err
}

// spanOf returns the span from the earliest of some times to the latest.
func spanOf(times []sensors.Time) sensors.Span {
	return sensors.Span{Start: slices.Min(times), End: slices.Max(times)}
}

func (c *collector) closeStored() {
	if c.stored != nil {
		c.stored.Close()
	}
}
