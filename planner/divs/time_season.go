package divs

import (
	"slices"
	"strings"
)

// A yearPart is a quarter or a meteorological season: an index into yearParts. Zero is none.
type yearPart uint8

const southernPrefix = "southern "

var yearParts = []struct {
	name       string
	firstMonth int
}{
	{},
	{"q1", 1}, {"q2", 4}, {"q3", 7}, {"q4", 10},
	{"spring", 3}, {"summer", 6}, {"autumn", 9}, {"winter", 12},
	{"southern spring", 9}, {"southern summer", 12}, {"southern autumn", 3}, {"southern winter", 6},
}

func yearPartNamed(name string) yearPart {
	for part := yearPart(1); int(part) < len(yearParts); part++ {
		if part.String() == name {
			return part
		}
	}
	return 0
}

func (p yearPart) String() string  { return yearParts[p].name }
func (p yearPart) firstMonth() int { return yearParts[p].firstMonth }
func (p yearPart) season() bool    { return p >= yearPartNamed("spring") }

// words gives the part as an answer does: "Q1", "winter".
func (p yearPart) words() string {
	if p.season() {
		return strings.TrimPrefix(p.String(), southernPrefix)
	}
	return capitalised(p.String())
}

func (p yearPart) inHemisphere(southern bool) yearPart {
	switch {
	case !p.season():
		return p
	case southern:
		return yearPartNamed(southernPrefix + p.words())
	}
	return yearPartNamed(p.words())
}

// InHemisphere returns t with the seasons of that hemisphere. They are northern until turned by
// this, which writes them as in "last southern winter".
func (t Time) InHemisphere(southern bool) Time {
	t.from.part, t.to.part = t.from.part.inHemisphere(southern), t.to.part.inHemisphere(southern)
	parts := t.cycle.partList()
	t.cycle.parts = 0
	for _, part := range parts {
		t.cycle.parts |= 1 << part.inHemisphere(southern)
	}
	return t
}

// joinSouthern makes one word of "southern winter".
func joinSouthern(words []string) []string {
	for i := 0; i+1 < len(words); i++ {
		if name := words[i] + " " + words[i+1]; yearPartNamed(name) != 0 {
			words = slices.Replace(words, i, i+2, name)
		}
	}
	return words
}
