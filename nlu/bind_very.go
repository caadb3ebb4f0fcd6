package nlu

import (
	"slices"

	"askcity/planner/divs"
	"askcity/sensors/quantity"
)

// intensifiers are the words that make the band after them a "very" one.
var intensifiers = []string{"very", "extremely", "really", "exceptionally", "incredibly", "terribly", "seriously", "severely", "super"}

// intensify keeps the "very" that stands before a band's word, or refuses where the quantity has no such band.
func (b *binding) intensify(call divs.Call, s step) divs.Call {
	q := b.site.Quantity(b.quantity)
	if call.Name != "is" || q.Kind == quantity.State && b.site.Virtual(b.quantity) == nil {
		return call // a state has no degrees: "is the door really open?"
	}
	for i, t := range b.tokens {
		if !slices.Contains(intensifiers, b.word(i-1)) || slices.Contains(intensifiers, t.Word) {
			continue
		}
		// The network may give the band as a constant, or point at the noun, in place of the word itself.
		band, named := q.Band(t.Word)
		spellsOut := named && !b.pointsAt(i, divs.BandParam) && (band.Name == call.Args[0] || b.inverse)
		if !slices.Contains(s.tokens, i) && !spellsOut {
			continue
		}
		very, ok := q.Band("very " + call.Args[0])
		if !ok {
			b.refuse("I don't know what “%s” means for %s. Leave out “%s”, or give a number to compare it with.", b.words(i-1, i), q.Label, b.word(i-1))
			return call
		}
		return divs.NewCall("is", very.Name)
	}
	return call
}
