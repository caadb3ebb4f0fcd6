package plan

import (
	"slices"

	"askcity/planner/divs"
	"askcity/planner/source"
)

// The causes of refusal that have to do with objects.
const (
	PlatesDenied      Code = "plates denied"
	DistanceFromWhat  Code = "distance from what"
	DistanceFromWhere Code = "distance from where"
)

// A List is a node with a row for each of its inputs, which have one each.
type List struct {
	Header
	Items []Node
}

// Sources implements Node.
func (l *List) Sources(row int) []Ref { return []Ref{{l.Items[row], 0}} }

// Inputs implements Node.
func (l *List) Inputs() []Node { return l.Items }

func list(call *divs.Node, items ...Node) List {
	l := List{Header{Call: call, Form: Cells, When: items[0].Head().When, Scope: items[0].Head().Scope}, items}
	for _, item := range items {
		l.Rows, l.Notes = append(l.Rows, item.Head().Rows[0]), append(l.Notes, item.Head().Notes...)
	}
	return l
}

// A Query gives an attribute of some objects. Its items count them: first those to choose from, and
// then any that distances are measured from.
type Query struct {
	List
	Attribute string
	Choice    string // fastest, slowest, nearest or farthest; empty for all of them
	Origin    *Scope // the places that distances are measured from, if not objects
}

// ByDistance reports whether the objects are chosen by how far off they are.
func (q *Query) ByDistance() bool { return q.Choice == "nearest" || q.Choice == "farthest" }

// A Commonest ranks the sets of objects that its items count, or the kinds in its only one.
type Commonest struct {
	List
	Most bool
}

// objects binds a branch of objects as their count, at its moment or over its span. This is the
// only place that lets number plates out of the source.
func (b *binder) objects(n *divs.Node, plates bool) (Node, error) {
	if plates && !b.asker.PersonalData {
		return nil, Refuse(PlatesDenied)
	}
	r, filter, err := b.objectsOf(n, setting{})
	if err != nil {
		return nil, err
	}
	filter.Plates = plates
	return b.countOf(r, filter)
}

// countOf is how many objects cameras see at a moment, or tracked over a span.
func (b *binder) countOf(r reading, filter source.Filter) (Node, error) {
	sum, err := b.cameras(r, filter)
	switch {
	case err != nil:
		return nil, err
	case sum.When.IsMoment():
		return at(sum), nil
	case sum.When.Broken():
		return nil, Refuse(OneStretch)
	}
	census := &Census{over(nil, sum.Input)}
	census.Form, sum.Form, sum.Input = Cells, Cells, census
	return sum, nil
}

func (b *binder) query(n *divs.Node) (Node, error) {
	q, branch := &Query{Attribute: n.Args[0]}, n.Inputs[0]
	var origin *divs.Node
	if branch.Type == divs.Object {
		if q.Choice, branch = branch.Name, branch.Inputs[0]; q.ByDistance() {
			origin, branch = branch.Inputs[0], branch.Inputs[1]
		}
	}
	objects, err := b.objects(branch, q.Attribute == "plate")
	if err != nil {
		return nil, err
	}
	q.List = list(n, objects)
	switch {
	case origin == nil && q.Attribute == "distance":
		return nil, Refuse(DistanceFromWhat)
	case origin == nil:
		return q, nil
	case origin.Type == divs.Objects:
		others, err := b.objects(origin, false)
		if err != nil {
			return nil, err
		}
		q.List = list(n, objects, others)
		return q, nil
	}
	places, err := b.scope(origin, setting{})
	if q.Origin = &places; err == nil && slices.ContainsFunc(places.Areas, func(a Area) bool { return a.Root == nil }) {
		return nil, Refuse(DistanceFromWhere)
	}
	return q, err
}

func (b *binder) commonest(n *divs.Node) (Node, error) {
	var sets []Node
	for _, branch := range united(n.Inputs[0]) {
		set, err := b.objects(branch, false)
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	return &Commonest{list(n, sets...), n.Name == "most_common"}, nil
}

// united lists the branches that a chain of unions joins.
func united(n *divs.Node) []*divs.Node {
	if n.Name != divs.Union {
		return []*divs.Node{n}
	}
	return append(united(n.Inputs[0]), united(n.Inputs[1])...)
}
