package exec

import (
	"cmp"
	"context"
	"slices"
	"time"

	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/reasoner/fca"
	"askcity/reasoner/fca/granule"
	"askcity/sensors"
)

// recentHistory is how much a pattern takes, up to the last reading, unless the question gives a span.
const recentHistory = 366 * day

// A Pattern is a condition counted by part and time slot, and divided into regions.
type Pattern struct {
	Window  *Window
	Members []fca.Set     // each whole's parts
	Doubts  []frame.Doubt // by part: why it has no readings at all, if so
	LeftOut []int         // the parts that their wholes do without, for that reason

	// Detail has the slots that the answer speaks of, and Overall those that decide a place: all of
	// the time as one, unless the question gives slots. Both have a row for each part.
	Detail, Overall *granule.Analysis
	Wholes          []granule.Finding // of usually and usually_where, by region and the strongest first
	Parts           []granule.Finding // the strongest first
	Likeness        *Likeness
}

func (x *run) pattern(n *plan.Pattern) (err error) {
	if n, err = x.mostRhythmic(n); err != nil {
		return err
	}
	p, err := x.beginPattern(n)
	if err != nil {
		return err
	}
	scales := []granule.Scale{n.Scale}
	switch {
	case n.Scale != nil:
	case n.Function == "alike":
		scales[0] = p.byDayType(granule.PartsOfDay)
	case n.Function == "usually_when":
		scales = []granule.Scale{p.byDayType(granule.Hours), granule.Weekdays.Split(granule.Hours)}
	default:
		scales = []granule.Scale{p.byDayType(granule.Hours), granule.Whole}
	}
	tables, err := x.countSlots(n.Input, p, true, scales...)
	if err != nil {
		return err
	}
	p.leaveOutSilent(n)
	if err := p.divide(n, tables); err != nil {
		return err
	}
	x.Root, x.Pattern = n, p
	for _, part := range p.Parts {
		x.Rows = append(x.Rows, part.Index)
	}
	return x.gatherWith(n, slices.DeleteFunc(frame.UpTo(len(n.Rows)), func(k int) bool { return p.Doubts[k] == 0 }))
}

// Granulate counts a pattern's condition by part and slot, and leaves the analysis to the caller.
func (e *Executor) Granulate(ctx context.Context, n *plan.Pattern, site *sensors.Catalogue, now time.Time) (*Result, *granule.Table, error) {
	x := e.start(ctx, n, site, now)
	p, err := x.beginPattern(n)
	if err != nil {
		return nil, nil, err
	}
	scale := n.Scale
	if scale == nil {
		scale = p.byDayType(granule.Hours)
	}
	x.Pattern = p
	tables, err := x.countSlots(n.Input, p, p.Window.When.Broken(), scale)
	return x.Result, tables[0], err
}

// beginPattern finds the part of a pattern's time that has readings. With none, it is the last day.
func (x *run) beginPattern(n *plan.Pattern) (*Pattern, error) {
	when := n.When
	if when.IsNow() {
		thisHour, err := divs.ParseTime(x.clock.Format("every Monday 15:00"))
		if err != nil {
			return nil, err
		}
		when.Times = []plan.Time{{Time: thisHour}}
	}
	asked := x.resolve(when, x.clock)
	if asked.End = min(asked.End, x.now); asked.End <= asked.Start {
		return nil, plan.Refuse(plan.NeedsPastDays)
	}
	span, err := x.recorded(n.Sensors(), asked, true)
	if span.End <= span.Start {
		span = sensors.Span{Start: max(asked.Start, asked.End.Add(-day)), End: asked.End}
	}
	if n.Recent {
		span.Start = max(span.Start, span.End.Add(-recentHistory))
	}
	return &Pattern{Window: &Window{When: when, AsOf: x.clock, Span: span, Parts: x.parts(when, span)}}, err
}

func (p *Pattern) calendar(scale granule.Scale) *granule.Calendar {
	zone, spans := p.Window.AsOf.Location(), make([]granule.Span, len(p.Window.Parts))
	for i, part := range p.Window.Parts {
		spans[i] = granule.Span{Start: part.Start.In(zone), End: part.End.In(zone)}
	}
	return granule.NewCalendar(scale, spans...)
}

// byDayType splits slots into those of weekdays and of weekends, where there are enough of both.
func (p *Pattern) byDayType(scale granule.Scale) granule.Scale {
	if slices.Min(p.calendar(granule.Weekdays).Days()) < granule.MinDays-1 {
		return scale
	}
	return granule.DayTypes.Split(scale)
}

// countSlots follows a condition once, into a table for each scale, and sets the pattern's doubts.
// Trimming drops the slots that the time never reaches.
func (x *run) countSlots(truth plan.Node, p *Pattern, trim bool, scales ...granule.Scale) ([]*granule.Table, error) {
	h, span := truth.Head(), p.Window.Span
	names := make([]string, len(h.Rows))
	for i := range h.Rows {
		names[i] = h.Rows[i].Name
	}
	calendars, tables := make([]*granule.Calendar, len(scales)), make([]*granule.Table, len(scales))
	for s, scale := range scales {
		if calendars[s] = p.calendar(scale); trim && slices.Max(calendars[s].Days()) > 0 {
			calendars[s].Trim()
		}
		tables[s] = &granule.Table{Places: names, Scale: calendars[s].Scale, Counts: make([][]granule.Count, len(names))}
	}
	x.mark(truth, x.over(span))
	p.Doubts = make([]frame.Doubt, len(names))
	return tables, x.inBatches(h, frame.NewAxis(span, []sensors.Span{span}, "", nil), func(rows []int) error {
		tallies, heard := make([][]*granule.Tally, len(rows)), make([]bool, len(rows))
		for k := range rows {
			for _, calendar := range calendars {
				tallies[k] = append(tallies[k], calendar.Tally())
			}
		}
		err := x.stream(truth, query{rows: rows, span: span}, func(_ sensors.Span, lines []frame.Line) {
			for k, line := range lines {
				heard[k] = heard[k] || len(line.Pieces) > 0
				p.Doubts[rows[k]] |= line.Doubt | frame.Silent
				for _, tally := range tallies[k] {
					addRuns(tally, line.Pieces)
				}
			}
		})
		for k, i := range rows {
			if heard[k] {
				p.Doubts[i] = 0
			}
			for s, tally := range tallies[k] {
				tables[s].Counts[i] = tally.Counts()
			}
		}
		return err
	})
}

func addRuns(tally *granule.Tally, runs []sensors.Piece) {
	for i := range runs {
		if run := &runs[i]; run.Value == frame.True || run.Value == frame.False {
			tally.Add(int64(run.From), int64(run.Until), run.Value == frame.True)
		}
	}
}

// leaveOutSilent sets each whole's parts. One that can't be reached stays in, as undecided.
func (p *Pattern) leaveOutSilent(n *plan.Pattern) {
	for _, parts := range n.Members {
		members := fca.NewSet(len(n.Rows), parts...)
		for _, k := range parts {
			if why := p.Doubts[k]; why != 0 && !why.Has(frame.Unreachable) && members.Len() > 1 {
				members.Remove(k)
				p.LeftOut = append(p.LeftOut, k)
			}
		}
		p.Members = append(p.Members, members)
	}
	slices.Sort(p.LeftOut)
	p.LeftOut = slices.Compact(p.LeftOut)
}

// gatherWith is gather, and also finds out why the sensors of some rows gave too little.
func (x *run) gatherWith(root plan.Node, doubted []int) error {
	var groups [][]*Observation
	for _, row := range doubted {
		if len(x.Rows) == 0 || row != x.Rows[0] {
			groups = append(groups, x.Behind(plan.Ref{Node: root, Row: row}))
		}
	}
	return cmp.Or(x.gather(root), x.observe(slices.Concat(groups...)), x.followUp(groups))
}
