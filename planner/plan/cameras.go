package plan

import (
	"slices"

	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/planner/source"
	"askcity/sensors"
	"askcity/sensors/quantity"
)

func isCamera(s *sensors.Sensor) bool { return s.Quantity == "" }

// seeing fits the cameras that detect a kind, or some of its sub-kinds.
func seeing(kind string) func(*sensors.Sensor) bool {
	return func(s *sensors.Sensor) bool {
		return slices.ContainsFunc(s.Detects, func(detected string) bool { return quantity.IsA(kind, detected) || quantity.IsA(detected, kind) })
	}
}

// objectsOf returns what a branch of objects reads. With no place it ranges over the whole site.
func (b *binder) objectsOf(n *divs.Node, in setting) (r reading, filter source.Filter, err error) {
	switch n.Name {
	case "filter_objects":
		kind, _ := quantity.LookupObject(n.Args[0])
		r, err = b.reading(n, in.pooling())
		return r, source.Filter{Kind: kind.Name}, err
	case "filter_time":
		return b.objectsOf(n.Inputs[0], in.timed(n))
	}
	r, filter, err = b.objectsOf(n.Inputs[0], in)
	if state, _ := quantity.LookupState(n.Args[0]); n.Name == "filter_state" {
		filter.With = append(filter.With, state.Name)
	} else {
		filter.Without = append(filter.Without, state.Name)
	}
	return r, filter, err
}

// counted binds a branch of objects as the series of how many there are. An occupancy sensor may
// stand in for a camera that counts people.
func (b *binder) counted(n *divs.Node, in setting) (Node, error) {
	r, filter, err := b.objectsOf(n, in)
	if err != nil {
		return nil, err
	}
	if filter.Kind == "person" && len(filter.With)+len(filter.Without) == 0 && !b.has(r.scope, seeing("person")) && b.has(r.scope, measuring("occupancy")) {
		return b.quantity(r, b.site.Quantity("occupancy"), nil)
	}
	return b.cameras(r, filter)
}

// cameras returns the sum of what each row's cameras count. A row whose cameras are blind to the kind has none.
func (b *binder) cameras(r reading, filter source.Filter) (*Blend, error) {
	s, sees := r.scope, seeing(filter.Kind)
	w := Want{Sees: filter.Kind, fits: isCamera}
	if g := r.grouping; g == onePlace || g == pooled && s.Named && len(s.Areas) > 1 || g >= byPlace && (!s.Named || len(s.Areas) == 1) && b.has(s, sees) {
		w.fits = sees
	}
	// A place's own cameras may be blind to what another part's can see.
	w.allParts = !s.Named || !slices.ContainsFunc(s.Areas, func(a Area) bool { return slices.ContainsFunc(b.inArea(s, a, w), sees) })
	rows, err := b.group(s, r.grouping, w)
	if err != nil {
		return nil, err
	}
	for i := range rows {
		rows[i].Sensors = slices.DeleteFunc(slices.Clone(rows[i].Sensors), func(c *sensors.Sensor) bool { return !sees(c) })
	}
	h := r.header(rows)
	var narrower []string
	whole := false
	for _, camera := range h.Sensors() {
		for _, detected := range camera.Detects {
			switch {
			case quantity.IsA(filter.Kind, detected):
				if whole = true; !slices.Contains(camera.Detects, filter.Kind) {
					filter.Vague = append(filter.Vague, detected)
				}
			case quantity.IsA(detected, filter.Kind):
				narrower = append(narrower, detected)
			}
		}
	}
	if filter.Vague = distinct(filter.Vague); !whole && narrower != nil {
		h.note(OnlySomeKinds, Kinds{filter.Kind}, Kinds(distinct(narrower)))
	}
	read, groups := newRead(h, quantity.Quantity{Kind: quantity.Gauge, Adds: true})
	read.Objects, read.Measure.Objects, read.Measure.Sensor = &filter, &filter, ""
	sum := &Blend{Grouped: Grouped{read.above(nil), read, groups}, How: frame.Sum}
	sum.Rows = rows
	return sum, nil
}

// Kinds are kinds of object, in a Remark.
type Kinds []string

// exists asks whether there is any, which one camera that sees some is enough to show.
func (b *binder) exists(n *divs.Node, in setting) (Node, error) {
	count, err := b.counted(n.Inputs[0], in)
	if err != nil {
		return nil, err
	}
	t := &Test{Function: n.Name, Range: frame.Range{Low: new(0.0), OpenLow: true}, Exists: true}
	sum, ok := count.(*Blend)
	if !ok {
		return t.apply(n, count, "")
	}
	sum.Separate = true
	return t.apply(n, sum, Any)
}

// count is how many objects there are at a moment, or how many different ones were tracked over a span.
func (b *binder) count(n *divs.Node, in setting) (Node, error) {
	count, err := b.counted(n.Inputs[0], in)
	if err != nil {
		return nil, err
	}
	h := count.Head()
	switch {
	case h.When.IsMoment():
		now := at(count)
		now.Head().Call = n
		return now, nil
	case h.Measure.Objects == nil:
		return nil, Refuse(PeopleOverSpan)
	case h.When.Broken():
		return nil, Refuse(OneStretch)
	}
	sum := count.(*Blend)
	census := &Census{over(nil, sum.Input)}
	census.Form, sum.Form, sum.Call, sum.Input = Cells, Cells, n, census
	return sum, nil
}
