package exec

import (
	"cmp"
	"slices"
	"time"

	"askcity/planner/frame"
	"askcity/planner/plan"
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
}

// An Event is one of a row's sensor, in that sensor's unit. A meter's is of its rate by the hour.
type Event struct {
	usual.Event
	Row    int
	Sensor *sensors.Sensor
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
	u.collect(n, reports)
	rows := make([]int, 0, len(u.Events)+len(n.Rows))
	for _, e := range u.Events {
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
// readings at all. No needs nearly all of the sensors judged, and all of them reached.
func (u *Unusual) collect(n *plan.Unusual, reports []*usual.Report) {
	read := false
	for row, r := range reports {
		switch {
		case r == nil:
			u.Unreachable = append(u.Unreachable, row)
			continue
		case r.Judged >= frame.EnoughCoverage:
			u.Judged = append(u.Judged, row)
		case r.Read >= frame.EnoughCoverage:
			u.TooNew = append(u.TooNew, row)
		default:
			u.Unread = append(u.Unread, row)
		}
		read = read || r.Read > 0
		for _, e := range r.Events {
			u.Events = append(u.Events, Event{e, row, n.Rows[row].Sensors[0]})
		}
	}
	slices.SortStableFunc(u.Events, func(a, b Event) int { return cmp.Or(usual.Compare(&a.Event, &b.Event), cmp.Compare(a.Start, b.Start)) })
	switch {
	case !read:
	case len(u.Events) > 0:
		u.Verdict = frame.Yes
	case len(u.Unreachable) == 0 && float64(len(u.Judged)) >= frame.EnoughCoverage*float64(len(reports)):
		u.Verdict = frame.No
	}
}
