package exec

import (
	"cmp"
	"slices"
	"time"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/reasoner/usual"
	"askcity/sensors"
)

// How many hours one question may look for events in: of one sensor, and of all.
const (
	maxHours    = 200_000
	maxExamined = 100_000_000
)

// An Unusual is the events of some sensors, those that matter most first.
type Unusual struct {
	Verdict frame.Verdict
	Events  []Event
	// The rows of the sensors, by whether all of the time could be judged, or else why not.
	Judged, TooNew, Unread, Unreachable []int
	// These have no say: the sensors that fell silent long before the time, and those with no reading yet.
	Dead   []Event
	Unborn []int
	Gaps   []Event // with a No, the silences of the sensors that were judged, the longest first
}

// An Event is one of a row's sensor, in that sensor's unit. A meter's is of its rate by the hour.
type Event struct {
	usual.Event
	Row    int
	Sensor *sensors.Sensor
	Shared []Event // of a silence of several sensors, each one's. Its own span is what they have in common.
}

// BySensor returns the events, with a shared silence as one for each of its sensors.
func (u *Unusual) BySensor() (events []Event) {
	for _, e := range u.Events {
		if events = append(events, e.Shared...); e.Shared == nil {
			events = append(events, e)
		}
	}
	return events
}

func (x *run) unusual(n *plan.Unusual) error {
	w, err := x.window(&n.Header)
	if err != nil {
		return err
	}
	w = x.leading(w, time.Hour)
	x.mark(n, w)
	if x.Unusual = (&Unusual{Verdict: frame.Undecided}); unseen(w) != 0 || w.Length() == 0 {
		return nil
	}
	hours := int64((w.Span.End-w.Span.Start)/millis(time.Hour)) + usual.Days*24
	if hours > maxHours || hours*int64(len(n.Rows)) > maxExamined {
		return plan.Refuse(plan.TooLongToExamine)
	}
	reports, err := x.examine(n, x.history(w))
	if err != nil {
		return err
	}
	u := x.Unusual
	absent, err := x.absent(n, w, reports)
	if err != nil {
		return err
	}
	u.collect(n, reports, absent)
	rows := make([]int, 0, len(u.Events)+len(n.Rows))
	for _, e := range slices.Concat(u.BySensor(), u.Gaps, u.Dead) {
		rows = append(rows, e.Row)
	}
	met := make([]bool, len(n.Rows))
	for _, row := range slices.Concat(rows, u.Unreachable, u.Unread, u.TooNew, u.Judged) {
		if !met[row] && len(x.Rows) < MaxListed {
			x.Rows, met[row] = append(x.Rows, row), true
		}
	}
	err = x.gather(n)
	for row := range n.Rows {
		if !met[row] {
			x.Reads = append(x.Reads, Read{n.Rows[row].Sensors[0], w.Span})
		}
	}
	return err
}

// examine returns a report for each row, which is nil where its sensor can't be reached.
func (x *run) examine(n *plan.Unusual, h *history) ([]*usual.Report, error) {
	empty, err := h.emptiness(n.Presence)
	if err != nil {
		return nil, err
	}
	all := n.Sensors()
	reports, bar := make([]*usual.Report, len(all)), usual.Bar(len(all))
	return reports, h.each(all, func(i int, hours []usual.Hour) {
		if hours != nil {
			series := seriesOf(all[i], x.Site.Quantity(all[i].Quantity), hours)
			series.Empty = empty[all[i].Place]
			reports[i] = new(h.Examine(series, bar))
		}
	})
}

// absent finds the sensors that are dead or unborn in a window, and returns which rows they are.
func (x *run) absent(n *plan.Unusual, w *Window, reports []*usual.Report) (map[int]bool, error) {
	var rows []int
	end := w.Parts[len(w.Parts)-1].End
	r := source.Request{Op: source.Latest, Query: sensors.Query{Span: sensors.Span{Start: end - 1, End: end - 1}}}
	for row, report := range reports {
		if report != nil && report.Read == 0 {
			rows, r.Sensors = append(rows, row), append(r.Sensors, n.Rows[row].Sensors[0].ID)
		}
	}
	u, absent := x.Unusual, map[int]bool{}
	if len(rows) == 0 {
		return absent, nil
	}
	results, err := x.fetch(r)
	for k := range results {
		switch row, last := rows[k], results[k].Latest; {
		case results[k].Unreachable != "":
		case last == sensors.Piece{}:
			u.Unborn, absent[row] = append(u.Unborn, row), true
		case last.Time < w.Parts[0].Start-usual.StaleSilence:
			silence := usual.Event{Kind: usual.Silent, Span: sensors.Span{Start: last.Time, End: end}}
			u.Dead, absent[row] = append(u.Dead, Event{Event: silence, Row: row, Sensor: n.Rows[row].Sensors[0]}), true
		}
	}
	return absent, err
}

// emptiness returns the hours of each place in which all of its sensors of presence found nobody.
func (h *history) emptiness(presence map[string][]*sensors.Sensor) (map[string][]bool, error) {
	var all []*sensors.Sensor
	index := map[*sensors.Sensor]int{}
	for _, some := range presence {
		for _, s := range some {
			if _, met := index[s]; !met {
				index[s], all = len(all), append(all, s)
			}
		}
	}
	nobody := make([][]bool, len(all))
	err := h.each(all, func(i int, hours []usual.Hour) {
		nobody[i] = make([]bool, len(h.axis.Buckets))
		for k := range hours {
			nobody[i][k] = hours[k].Mean == 0 && hours[k].Max.Value == 0
		}
	})
	if err != nil {
		return nil, err
	}
	empty := map[string][]bool{}
	for place, some := range presence {
		for _, s := range some {
			if empty[place] == nil {
				empty[place] = slices.Clone(nobody[index[s]])
			}
			for k, none := range nobody[index[s]] {
				empty[place][k] = empty[place][k] && none
			}
		}
	}
	return empty, nil
}

// collect ranks the events and gives the verdict. One event decides yes, unless there were no
// readings at all. No needs nearly all of the sensors that are not absent judged, and all of them reached.
func (u *Unusual) collect(n *plan.Unusual, reports []*usual.Report, absent map[int]bool) {
	var gaps []Event
	read := false
	for row, r := range reports {
		add := func(to *[]Event, events []usual.Event) {
			for _, e := range events {
				*to = append(*to, Event{Event: e, Row: row, Sensor: n.Rows[row].Sensors[0]})
			}
		}
		switch {
		case absent[row]:
			continue
		case r == nil:
			u.Unreachable = append(u.Unreachable, row)
			continue
		case r.Judged >= frame.EnoughCoverage:
			u.Judged = append(u.Judged, row)
			add(&gaps, r.Gaps)
		case r.Read >= frame.EnoughCoverage:
			u.TooNew = append(u.TooNew, row)
		default:
			u.Unread = append(u.Unread, row)
		}
		read = read || r.Read > 0
		add(&u.Events, r.Events)
	}
	slices.SortStableFunc(u.Events, func(a, b Event) int { return cmp.Or(usual.Compare(&a.Event, &b.Event), cmp.Compare(a.Start, b.Start)) })
	switch u.Events = outages(u.Events); {
	case !read:
	case len(u.Events) > 0:
		u.Verdict = frame.Yes
	case len(u.Unreachable) == 0 && float64(len(u.Judged)) >= frame.EnoughCoverage*float64(len(reports)-len(absent)):
		slices.SortStableFunc(gaps, func(a, b Event) int { return cmp.Compare(b.End-b.Start, a.End-a.Start) })
		u.Verdict, u.Gaps = frame.No, outages(gaps)
	}
}

// outages makes one of the silences that began and ended within an hour of each other, in the first one's place.
func outages(events []Event) (joined []Event) {
	near := func(a, b sensors.Time) bool { return max(a-b, b-a) <= millis(time.Hour) }
	began := map[sensors.Time][]int{} // the joined silences, by the hour
	for _, e := range events {
		if e.Kind != usual.Silent {
			joined = append(joined, e)
			continue
		}
		hour := e.Start / millis(time.Hour)
		around := slices.Concat(began[hour], began[hour-1], began[hour+1])
		k := slices.IndexFunc(around, func(i int) bool {
			o := &joined[i]
			return near(o.Start, e.Start) && near(o.End, e.End) && max(o.Start, e.Start) < min(o.End, e.End)
		})
		if k < 0 {
			began[hour], joined = append(began[hour], len(joined)), append(joined, e)
			continue
		}
		o := &joined[around[k]]
		if o.Shared == nil {
			o.Shared = []Event{*o}
		}
		o.Shared, o.Start, o.End = append(o.Shared, e), max(o.Start, e.Start), min(o.End, e.End)
	}
	return joined
}
