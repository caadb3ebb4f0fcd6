package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/sensors"
	"askcity/sensors/quantity"
)

// The causes of refusal that have to do with estimates.
const (
	EstimateType     Code = "estimate type" // what the program gives
	EstimatePlaces   Code = "estimate places"
	EstimateCalendar Code = "estimate calendar"
)

// An Estimate lets a trained network answer in place of its input, which is the exact plan.
type Estimate struct {
	Unary
	Question *divs.Node // the program that the network serves
	IfLate   bool       // the exact answer is wanted, unless it misses a deadline
}

func estimateOf(call, question *divs.Node, exact Node) *Estimate {
	e := &Estimate{Unary: over(call, exact), Question: question}
	e.Form, e.Period = Cells, ""
	return e
}

func (b *binder) estimate(n *divs.Node) (Node, error) {
	exact, err := b.answer(n.Inputs[0])
	if err != nil {
		return nil, err
	}
	return estimateOf(n, n.Inputs[0], exact), nil
}

// WithFallback returns the plan of a program with a network to fall back on, if it is one that may have any.
func WithFallback(tree *divs.Node, root Node) Node {
	if _, asked := root.(*Estimate); asked || !tree.Type.Is(divs.Truth) && !tree.Type.Is(divs.Value) {
		return root
	}
	e := estimateOf(nil, tree, root)
	e.IfLate = true
	return e
}

// BindEstimate binds a program that a network is to learn, which gives one verdict or one value.
func BindEstimate(tree *divs.Node, site *sensors.Catalogue, asker Asker) (*Estimate, error) {
	if tree.Name == "estimate" {
		tree = tree.Inputs[0]
	}
	if !tree.Type.Is(divs.Truth) && !tree.Type.Is(divs.Value) {
		return nil, Refuse(EstimateType, tree.Type.String())
	}
	exact, err := Bind(tree, site, asker)
	switch {
	case err != nil:
		return nil, err
	case exact.Head().Form != Cells:
		return nil, Refuse(EstimateType, divs.Buckets.String())
	case len(exact.Head().Rows) > 1:
		return nil, Refuse(EstimatePlaces)
	}
	return estimateOf(nil, tree, exact), nil
}

// Nodes yields a node and all that lie beneath it.
func Nodes(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for left := []Node{n}; len(left) > 0 && yield(left[0]); {
			left = append(left[1:], left[0].Inputs()...)
		}
	}
}

// SensorsByID returns those that the network reads, in its order.
func (e *Estimate) SensorsByID() []*sensors.Sensor {
	return slices.SortedFunc(slices.Values(e.Sensors()), func(a, b *sensors.Sensor) int { return cmp.Compare(a.ID, b.ID) })
}

// Fingerprint spells out what the answer depends on besides readings: the program, each virtual
// sensor that it or they may name, and a digest of the site's settings for its sensors. Trained
// networks store it, so a change to its form puts them all out of use.
func (e *Estimate) Fingerprint(site *sensors.Catalogue) string {
	text := e.Question.Program().String()
	for left := slices.Clone(site.Virtuals); ; {
		spelt := predicateOf(text)
		i := slices.IndexFunc(left, func(v sensors.Virtual) bool {
			return slices.ContainsFunc(append([]string{v.Name}, v.Aliases...), func(name string) bool { return strings.Contains(spelt, predicateOf(name)) })
		})
		if i < 0 {
			break
		}
		parts := []string{left[i].Name + ":", left[i].Program, strings.TrimSpace(left[i].Rules)}
		if left[i].Unit != "" {
			parts = append(parts, "("+left[i].Unit+")")
		}
		text += "\n" + strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
		left = slices.Delete(left, i, i+1)
	}
	digest := sha256.New()
	for _, setting := range append(e.settings(site, text), e.traits()...) {
		if json.NewEncoder(digest).Encode(setting) != nil { // an infinite bound
			fmt.Fprint(digest, setting)
		}
	}
	return fmt.Sprintf("%s\nsettings: %x", text, digest.Sum(nil)[:8])
}

// A storedBand is the fields of a quantity.Band that every fingerprint has, in their stored order.
type storedBand struct {
	Name                     string
	Words, Loose, Qualifiers []string
	Direction                quantity.Direction
	Above, Below, From, UpTo *float64
	OfHistory                bool
	Source                   string
}

func (e *Estimate) settings(site *sensors.Catalogue, rules string) (settings []any) {
	met := map[string]bool{}
	for _, s := range e.SensorsByID() {
		if settings = append(settings, s.Part, s.Accuracy, s.ChangesOnly); met[s.Quantity] {
			continue
		}
		met[s.Quantity] = true
		q := site.Quantity(s.Quantity)
		var bands []storedBand
		for _, b := range q.Bands {
			bands = append(bands, storedBand{b.Name, b.Words, b.Loose, b.Qualifiers, b.Direction, b.Above, b.Below, b.From, b.UpTo, b.OfHistory, b.Source})
		}
		settings = append(settings, q.Kind, q.Unit, q.Worse, q.Comfort, q.Closeness, bands)
	}
	for predicate := range placeFacts { // rules can read how places lie
		if strings.Contains(rules, predicate.Name+"(") {
			for _, p := range site.Places {
				settings = append(settings, p.Name, p.Kind, p.Within, p.Adjacent, p.SuburbOf)
			}
			break
		}
	}
	return settings
}

// traits returns what else of the catalogue the plan's meaning rests on. Each counts only in a plan
// that uses it, and leaves the fingerprint of any other alone.
func (e *Estimate) traits() (traits []any) {
	for n := range Nodes(e.Input) {
		switch n := n.(type) {
		case *Test:
			listed := func(b quantity.Band) bool { return b.Name == n.Band.Name }
			if b := n.Band; b != nil && (b.Over > 0 || b.OfFreeFlow || !slices.ContainsFunc(n.Measure.Quantity.Bands, listed)) {
				traits = append(traits, n.Range, b.Over, b.OfFreeFlow)
			}
		case *Quantify:
			if n.Always && n.Call == nil {
				traits = append(traits, "throughout")
			}
		case *Blend:
			if n.How == frame.Sum && len(n.Input.Head().Rows) > len(n.Rows) && !e.Question.Program().Has("total") {
				traits = append(traits, n.How)
			}
		case *Read:
			if n.Meter == AsRate {
				traits = append(traits, "rate")
			}
		case *Cost:
			for _, tariff := range n.Tariffs {
				traits = append(traits, tariff.Price)
			}
		}
		for _, t := range slices.Concat(n.Head().When.Times, n.Head().When.Except) {
			if t.Name != "" {
				traits = append(traits, t.String())
			}
		}
	}
	return traits
}
