package exec

import (
	"cmp"
	"fmt"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/reasoner/lars"
	"askcity/sensors"
)

// The meanings of the rules of a range.
const (
	Inside  Meaning = "inside"
	Outside Meaning = "outside"
)

// rangeRules decide whether the bounds of an atom input(P, Low, High) lie inside a range, or
// outside it. With own, each subject has a range of its own.
func rangeRules(input string, r frame.Range, own bool) []Rule {
	body := input + "(P, Low, High)"
	if own {
		body += " and bounds(P, From, To)"
	}
	rules := []Rule{{"holds(P) :- " + body, Inside}}
	side := func(bound *float64, variable, near, far string, operators [2]string) {
		if bound == nil {
			return
		}
		if !own {
			variable = lars.Number(*bound).String()
		}
		rules[0].Text += fmt.Sprintf(" and COMP(%s, %s, %s)", operators[0], near, variable)
		rules = append(rules, Rule{fmt.Sprintf("fails(P) :- %s and COMP(%s, %s, %s)", body, operators[1], far, variable), Outside})
	}
	side(r.Low, "From", "Low", "High", map[bool][2]string{true: {">", "<="}, false: {">=", "<"}}[r.OpenLow])
	side(r.High, "To", "High", "Low", map[bool][2]string{true: {"<", ">="}, false: {"<=", ">"}}[r.OpenHigh])
	return rules
}

func (x *run) test(n *plan.Test, at sensors.Time) (*frame.Frame, error) {
	input, err := x.frame(n.Input, at)
	if err != nil {
		return nil, err
	}
	ranges, err := x.ranges(n)
	if err != nil {
		return nil, err
	}
	buckets := len(input.Axis.Buckets)
	f, err := x.judge(n, input, oneTick(func(s *session, i int) {
		if c, own := &input.Cells[i], ranges(i/buckets); c.Known() && own != nil {
			if s.add("value", i, c.Low, c.High); n.Basis != nil {
				s.add("bounds", i, *cmp.Or(own.Low, own.High), *cmp.Or(own.High, own.Low))
			}
		}
	}), rangeRules("value", n.Range, n.Basis != nil)...)
	for i := 0; err == nil && i < len(f.Cells); i++ {
		if input.Cells[i].Known() && ranges(i/buckets) == nil {
			f.Cells[i].Doubt = noRange(n)
		}
	}
	return f, err
}

func noRange(n *plan.Test) frame.Doubt {
	if n.Lacks != "" {
		return frame.NoUnit
	}
	return frame.NoHistory
}

// pushRanges gives a request a test's range for each sensor, in its own unit. It returns the doubts of those that have none.
func (x *run) pushRanges(r *source.Request, n *plan.Read, test *plan.Test, rows []int) ([]frame.Doubt, error) {
	doubts := make([]frame.Doubt, len(rows))
	if test == nil {
		return doubts, nil
	}
	ranges, err := x.ranges(test)
	r.Ranges = make([]frame.Range, len(rows))
	for k := 0; k < len(rows) && err == nil; k++ {
		switch own, l := ranges(rows[k]), n.Conversions[rows[k]]; {
		case own == nil:
			doubts[k] = noRange(test)
		case l == frame.Same:
			r.Ranges[k] = *own
		case l.Factor != 0:
			r.Ranges[k] = own.Map(l.Undo)
			r.Ranges[k].Margin = n.Rows[rows[k]].Sensors[0].Accuracy
		}
	}
	return doubts, err
}

func (x *run) testLines(n *plan.Test, q query) ([]frame.Line, error) {
	if read, _ := pushable(n); read != nil {
		r := q.request(read, source.Runs)
		doubts, err := x.pushRanges(&r, read, n, q.rows)
		if err != nil {
			return nil, err
		}
		lines, err := x.fetchLines(read, q.rows, r)
		for k := range lines {
			if doubts[k] != 0 {
				lines[k] = frame.Line{Doubt: doubts[k]}
			}
		}
		return lines, err
	}
	ranges, err := x.ranges(n)
	if err != nil {
		return nil, err
	}
	q.together = nil
	return x.mapLines(n.Input, q, func(row int, line frame.Line) frame.Line {
		if own := ranges(row); own != nil {
			line.Pieces = own.Runs(line.Pieces[:0], line.Pieces)
			return line
		}
		return frame.Line{Doubt: noRange(n)}
	})
}

// ranges returns a test's range for each row, with that row's margin, or nil where it has none.
func (x *run) ranges(n *plan.Test) (func(row int) *frame.Range, error) {
	type key struct{ *plan.Test }
	all, err := once(x, key{n}, func() (all []*frame.Range, err error) {
		if all = make([]*frame.Range, len(n.Rows)); n.Basis != nil {
			all, err = x.rangesFromHistory(n)
			x.note(n, func(s *Step) { s.Ranges = all })
		}
		for i := range all {
			switch margin := n.Input.Head().Rows[i].Margin; {
			case n.Basis != nil && all[i] != nil:
				all[i].Margin = margin
			case n.Basis != nil, n.Lacks != "":
			case margin == 0:
				all[i] = &n.Range
			default:
				all[i] = new(n.Range)
				all[i].Margin = margin
			}
		}
		return all, err
	})
	return func(row int) *frame.Range { return all[row] }, err
}
