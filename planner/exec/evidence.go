package exec

import (
	"cmp"
	"math"
	"slices"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
)

// How many sensors an answer's evidence lists, and for how many rows it has a proof, or says why they are undecided.
const (
	MaxListed    = 24
	MaxExplained = 3
)

// A Read is a sensor that an answer consulted, with the span that it read.
type Read struct {
	Sensor *sensors.Sensor
	Span   sensors.Span
}

// An Observation is what one sensor gave over a window, in its own unit.
type Observation struct {
	plan.Ref // of a plan.Read
	Sensor   *sensors.Sensor
	Window   *Window
	Made     bool // the rest is known

	Count            int
	Covered          sensors.Time
	LongestGap       sensors.Time
	Min, Max, Last   sensors.Reading
	Unreachable      string
	Unsure           bool
	Latest, Earliest sensors.Piece  // where it has no reading: the last up to the window's end, or else the first of all
	Gaps             []sensors.Span // the longest few, where they were looked up

}

// Coverage returns how much of the window the sensor's readings were in force for.
func (o *Observation) Coverage() float64 {
	if length := o.Window.Length(); length > 0 {
		return min(float64(o.Covered)/float64(length), 1)
	}
	return float64(min(o.Count, 1))
}

func (o *Observation) setLatest(result *source.Result, at sensors.Time, camera bool) {
	latest := result.Latest
	o.Made, o.Latest, o.Unreachable, o.Unsure, o.Count = true, latest, result.Unreachable, result.Unsure > 0, 0
	if latest != (sensors.Piece{}) && !math.IsNaN(latest.Value) && (latest.Until > at || latest.Until == at && !camera) {
		o.Count, o.Min, o.Max, o.Last = 1, latest.Reading, latest.Reading, latest.Reading
	}
}

func (o *Observation) setTallies(result *source.Result) {
	all := frame.Joined(result.Tallies)
	o.Made, o.Unreachable, o.Unsure = true, result.Unreachable, result.Unsure > 0
	o.Count, o.Covered, o.LongestGap, o.Min, o.Max, o.Last = all.Count, all.Covered, all.LongestGap, all.Min, all.Max, all.Last
}

// observations returns those of a Read's rows, to be filled in.
func (r *Result) observations(n *plan.Read) (seen []Observation) {
	r.note(n, func(s *Step) {
		if s.Seen == nil {
			s.Seen = make([]Observation, len(n.Rows))
		}
		seen = s.Seen
	})
	return seen
}

// Behind returns the observations of the sensors that a row rests on. Those of the rows that the
// answer names have been made.
func (r *Result) Behind(ref plan.Ref) []*Observation { return r.behind(nil, ref) }

func (r *Result) behind(found []*Observation, ref plan.Ref) []*Observation {
	read, ok := ref.Node.(*plan.Read)
	if !ok {
		for _, source := range r.witnessFirst(ref) {
			found = r.behind(found, source)
		}
		return found
	}
	step := r.Step(read)
	if step.Window == nil {
		return found
	}
	if step.Seen == nil {
		r.observations(read)
	}
	o := &step.Seen[ref.Row]
	o.Ref, o.Sensor, o.Window = ref, read.Rows[ref.Row].Sensors[0], step.Window
	return append(found, o)
}

// witnessFirst returns a row's sources, with those that decided it first.
func (r *Result) witnessFirst(ref plan.Ref) []plan.Ref {
	sources := ref.Node.Sources(ref.Row)
	switch ref.Node.(type) {
	case *plan.Blend, *plan.Sweep:
		if w := r.Cell(ref).Witness; w.Set && len(sources) > 1 {
			sources[0], sources[w.Row] = sources[w.Row], sources[0]
		}
	}
	return sources
}

// gather lists the sensors behind the rows, observes those that the answer may speak of, and proves the first verdicts.
func (x *run) gather(root plan.Node) error {
	var spoken, behind []*Observation
	listed := make(map[Read]struct{}, len(x.Rows))
	for _, row := range x.Rows {
		behind = x.behind(behind[:0], plan.Ref{Node: root, Row: row})
		if len(x.Listed) < MaxListed {
			spoken = append(spoken, behind...)
		}
		for _, o := range behind {
			before, read := len(listed), Read{o.Sensor, o.Window.Span}
			if listed[read] = struct{}{}; len(listed) > before {
				if x.Reads = append(x.Reads, read); len(x.Listed) < MaxListed {
					x.Listed = append(x.Listed, o)
				}
			}
		}
	}
	explained := slices.Clone(x.Rows[:min(len(x.Rows), 1)])
	if root.Head().Form == plan.Cells {
		for _, rows := range [][]int{x.Ranking.Open, x.Ranking.Shaky} {
			explained = append(explained, rows[:min(len(rows), MaxExplained+1)]...)
		}
	}
	var groups [][]*Observation
	for _, row := range explained {
		groups = append(groups, x.Behind(plan.Ref{Node: root, Row: row}))
	}
	if err := x.observe(slices.Concat(append(groups, spoken)...)); err != nil {
		return err
	}
	return cmp.Or(x.followUp(groups), x.proveFirst(root))
}

// byRead calls work for the observations of each Read in turn.
func byRead(all []*Observation, work func(n *plan.Read, w *Window, rows []int, some []*Observation) error) error {
	for len(all) > 0 {
		var some, rest []*Observation
		var rows []int
		met := map[*Observation]bool{}
		for _, o := range all {
			if o.Node != all[0].Node {
				rest = append(rest, o)
			} else if !met[o] {
				some, rows, met[o] = append(some, o), append(rows, o.Row), true
			}
		}
		if err := work(all[0].Node.(*plan.Read), all[0].Window, rows, some); err != nil {
			return err
		}
		all = rest
	}
	return nil
}

func keeping(all []*Observation, keep func(*Observation) bool) []*Observation {
	return slices.DeleteFunc(slices.Clone(all), func(o *Observation) bool { return !keep(o) })
}

// observe makes the observations that evaluation didn't.
func (x *run) observe(all []*Observation) error {
	wanted := keeping(all, func(o *Observation) bool { return !o.Made && unseen(o.Window) == 0 })
	return byRead(wanted, func(n *plan.Read, w *Window, rows []int, some []*Observation) error {
		r := request(n, source.Latest, rows, w.Span)
		if !w.Moment {
			r.Op, r.Axis = source.Tallies, frame.NewAxis(w.Span, w.Parts, "", nil)
			r.Axis.Closed = w.Closed
			r.Span = r.Axis.Reach()
		}
		results, err := x.asOf(sensors.At(w.AsOf)).fetch(r)
		for k := range results {
			if w.Moment {
				some[k].setLatest(&results[k], w.Span.Start, n.Objects != nil)
			} else {
				some[k].setTallies(&results[k])
			}
		}
		return err
	})
}

// followUp finds when the silent sensors of some rows were last heard, and the gaps of the first row's thinnest.
func (x *run) followUp(groups [][]*Observation) error {
	var silent, gappy []*Observation
	for k, group := range groups {
		quiet := keeping(group, func(o *Observation) bool { return o.Made && o.Count == 0 && o.Unreachable == "" })
		silent = append(silent, quiet[:min(len(quiet), MaxListed)]...)
		if k < 2 && len(x.Rows) <= MaxExplained {
			thin := keeping(group, func(o *Observation) bool { return o.Count > 0 && o.LongestGap > 0 && len(o.Window.Parts) == 1 })
			slices.SortStableFunc(thin, func(a, b *Observation) int { return cmp.Compare(a.Covered, b.Covered) })
			gappy = append(gappy, thin[:min(len(thin), MaxExplained)]...)
		}
	}
	look := func(some []*Observation, op source.Op, span func(*Window) sensors.Span, take func(*Observation, *source.Result)) error {
		return byRead(some, func(n *plan.Read, w *Window, rows []int, some []*Observation) error {
			results, err := x.fetch(request(n, op, rows, span(w)))
			for k := range results {
				take(some[k], &results[k])
			}
			return err
		})
	}
	whole := func(w *Window) sensors.Span { return w.Span }
	end := func(w *Window) sensors.Span { return sensors.Span{Start: w.Span.End - 1, End: w.Span.End - 1} }
	err := look(keeping(silent, func(o *Observation) bool { return !o.Window.Moment }), source.Latest, end, func(o *Observation, r *source.Result) { o.Latest = r.Latest })
	return cmp.Or(err,
		look(keeping(silent, func(o *Observation) bool { return o.Latest == sensors.Piece{} }), source.Earliest, whole, func(o *Observation, r *source.Result) { o.Earliest = r.Latest }),
		look(gappy, source.Gaps, whole, func(o *Observation, r *source.Result) { o.Gaps = r.Gaps }))
}

// Premises returns the sources of a row that its proof goes through: of many places, one that decided.
func (r *Result) Premises(ref plan.Ref) []plan.Ref {
	sources := ref.Node.Sources(ref.Row)
	if _, isSweep := ref.Node.(*plan.Sweep); !isSweep || len(sources) < 2 {
		return sources
	}
	verdict := r.Cell(ref).Verdict()
	k := max(0, slices.IndexFunc(sources, func(member plan.Ref) bool { return r.Cell(member).Verdict() == verdict }))
	return sources[k : k+1]
}

func (x *run) proveFirst(root plan.Node) (err error) {
	var prove func(ref plan.Ref)
	prove = func(ref plan.Ref) {
		step := x.Step(ref.Node)
		if step.prove != nil && err == nil {
			if step.Fired == nil {
				step.Fired = map[int][]Rule{}
			}
			step.Fired[ref.Row], err = step.prove(ref.Row)
		}
		if premises := x.Premises(ref); ref.Node.Head().Truth || len(premises) <= 2 { // a site's rules prove numbers too
			for _, premise := range premises {
				prove(premise)
			}
		}
	}
	for _, row := range x.Rows[:min(len(x.Rows), x.Featured, MaxExplained)] {
		prove(plan.Ref{Node: root, Row: row})
	}
	return err
}
