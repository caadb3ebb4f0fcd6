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

// An Object is one that a camera saw. Its Position is its own, if it has one.
type Object struct {
	source.Sighting
	Camera   *sensors.Sensor
	At       *sensors.Position // its own, or else its camera's
	Distance float64           // in km, where it is chosen by distance
}

// An ObjectSet is the objects of one branch.
type ObjectSet struct {
	plan.Ref // that counts them
	Objects  []Object
	Doubt    frame.Doubt
	Complete bool // there were no others
}

// An Obstacle is why a question about objects has no answer.
type Obstacle uint8

// The obstacles.
const (
	NoneSeen    Obstacle = iota + 1 // a set is empty
	SetInDoubt                      // a set lacks objects that might be the answer
	NoSpeeds                        // no object has a speed
	NoPositions                     // some object or place has no position
	NoOther                         // the only object is the one that distances are measured from
)

// Objects are the sets that a question about objects rests on, and what stands in its way, if anything.
type Objects struct {
	Sets     []ObjectSet
	Obstacle Obstacle
	Culprit  int // the set that the obstacle is in
}

// blocked sets an obstacle if some set meets a test, and reports whether one did.
func (o *Objects) blocked(obstacle Obstacle, test func(ObjectSet) bool) bool {
	i := slices.IndexFunc(o.Sets, test)
	if i >= 0 {
		o.Obstacle, o.Culprit = obstacle, i
	}
	return i >= 0
}

// A Query is the objects that a question picks out. The speed of the fastest or slowest is that extreme.
type Query struct {
	Objects
	Chosen        []Object
	SomeLackSpeed bool
}

// A Commonest is a ranking of sets, or of the kinds in one.
type Commonest struct {
	Objects
	Classes []Class // the winners first
	Tied    int     // how many those are
}

// A Class is a set of objects, or one kind in it.
type Class struct {
	Set   int
	Kind  string
	Count int
}

// objects evaluates the counts of a list, with the objects behind each.
func (x *run) objects(root plan.Node) (Objects, error) {
	var all Objects
	for _, count := range root.Inputs() {
		f, err := x.frame(count, x.now)
		if err != nil {
			return all, err
		}
		cameras := count.Inputs()[0]
		results := x.Step(cameras).Sightings
		if w := x.Step(count).Window; w != nil && w.Moment && !w.Future {
			cameras = cameras.Inputs()[0]
			if results, err = x.fetch(request(cameras.(*plan.Read), source.Sightings, frame.UpTo(len(cameras.Head().Rows)), w.Span)); err != nil {
				return all, err
			}
		}
		c := f.Cells[0]
		set := ObjectSet{Ref: plan.Ref{Node: count}, Doubt: c.Doubt, Complete: !c.Lacking() && !c.Open()}
		for k, result := range results {
			camera := cameras.Head().Rows[k].Sensors[0]
			for _, seen := range result.Seen {
				set.Objects = append(set.Objects, Object{Sighting: seen, Camera: camera, At: cmp.Or(seen.Position, x.Site.Place(camera.Place).Position)})
			}
		}
		all.Sets = append(all.Sets, set)
	}
	x.Rows, x.Featured = frame.UpTo(len(all.Sets)), len(all.Sets)
	return all, x.gatherWith(root, x.Rows)
}

func (x *run) query(n *plan.Query) error {
	objects, err := x.objects(n)
	if err != nil {
		return err
	}
	q := &Query{Objects: objects}
	x.Query = q
	switch {
	case q.blocked(NoneSeen, func(s ObjectSet) bool { return len(s.Objects) == 0 }):
		if last := len(q.Sets) - 1; len(q.Sets[last].Objects) == 0 {
			q.Culprit = last
		}
	case n.Choice == "":
		q.Chosen = q.Sets[0].Objects
	case q.blocked(SetInDoubt, func(s ObjectSet) bool { return s.Doubt.Has(frame.Unreachable | frame.Untracked) }):
	case n.ByDistance():
		q.chooseByDistance(n)
	default:
		q.chooseBySpeed(n.Choice == "fastest")
	}
	return nil
}

func (q *Query) chooseBySpeed(fastest bool) {
	for _, o := range q.Sets[0].Objects {
		if o.Speed == nil {
			q.SomeLackSpeed = true
			continue
		}
		if o.Speed = new(o.Slowest); fastest {
			o.Speed = new(o.Fastest)
		}
		q.Chosen = append(q.Chosen, o)
	}
	q.keepExtreme(fastest, NoSpeeds, func(o Object) float64 { return *o.Speed })
}

// chooseByDistance goes by how far each object is from the closest origin.
func (q *Query) chooseByDistance(n *plan.Query) {
	var origins []Object
	if n.Origin == nil {
		origins = q.Sets[1].Objects
	} else {
		for _, area := range n.Origin.Areas {
			origins = append(origins, Object{At: area.Root.Position})
		}
	}
	if slices.ContainsFunc(slices.Concat(origins, q.Sets[0].Objects), func(o Object) bool { return o.At == nil }) {
		q.Obstacle = NoPositions
		return
	}
	for _, o := range q.Sets[0].Objects {
		o.Distance = math.Inf(1)
		for _, origin := range origins {
			// An object of both branches is not its own neighbour.
			if origin.Camera != o.Camera || origin.Kind != o.Kind || *origin.At != *o.At || o.Position == nil {
				o.Distance = min(o.Distance, origin.At.Kilometres(*o.At))
			}
		}
		if !math.IsInf(o.Distance, 1) {
			q.Chosen = append(q.Chosen, o)
		}
	}
	q.keepExtreme(n.Choice == "farthest", NoOther, func(o Object) float64 { return o.Distance })
}

// keepExtreme keeps the chosen objects that tie for the lowest key, or the highest.
func (q *Query) keepExtreme(highest bool, ifNone Obstacle, key func(Object) float64) {
	if len(q.Chosen) == 0 {
		q.Obstacle = ifNone
		return
	}
	extreme := slices.MinFunc[[]Object]
	if highest {
		extreme = slices.MaxFunc
	}
	best := key(extreme(q.Chosen, func(a, b Object) int { return cmp.Compare(key(a), key(b)) }))
	q.Chosen = slices.DeleteFunc(q.Chosen, func(o Object) bool { return key(o) != best })
}

func (x *run) commonest(n *plan.Commonest) error {
	objects, err := x.objects(n)
	if err != nil {
		return err
	}
	c := &Commonest{Objects: objects, Classes: classesOf(objects.Sets)}
	x.Commonest = c
	// A set that is only partly seen could be the largest, or the smallest, after all.
	if c.blocked(SetInDoubt, func(s ObjectSet) bool {
		return s.Doubt.Has(frame.Untracked) || !s.Complete && (len(c.Sets) > 1 || len(s.Objects) == 0)
	}) {
		return nil
	}
	if !slices.ContainsFunc(c.Classes, func(class Class) bool { return class.Count > 0 }) {
		c.Obstacle = NoneSeen
		return nil
	}
	slices.SortStableFunc(c.Classes, func(a, b Class) int {
		if n.Most {
			a, b = b, a
		}
		return cmp.Compare(a.Count, b.Count)
	})
	for c.Tied < len(c.Classes) && c.Classes[c.Tied].Count == c.Classes[0].Count {
		c.Tied++
	}
	return nil
}

func classesOf(sets []ObjectSet) (classes []Class) {
	if len(sets) > 1 {
		for i, set := range sets {
			classes = append(classes, Class{Set: i, Count: len(set.Objects)})
		}
		return classes
	}
	for _, o := range sets[0].Objects {
		i := slices.IndexFunc(classes, func(c Class) bool { return c.Kind == o.Kind })
		if i < 0 {
			i, classes = len(classes), append(classes, Class{Kind: o.Kind})
		}
		classes[i].Count++
	}
	return classes
}
