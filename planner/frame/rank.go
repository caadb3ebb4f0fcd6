package frame

import (
	"cmp"
	"math"
	"slices"
)

// A Ranking orders cells, by their indexes.
type Ranking struct {
	Order   []int // those that have a place, the first first
	Winners []int // those at the places asked for, and any that tie with them or are within accuracy
	Open    []int // those that can't be placed
	Shaky   []int // those of Order that gaps could move into the winners, or out of them
}

// Rank orders cells by rising key, and picks those from one place up to another, counting from 1.
// A bucket that is not whole, or a total with gaps, has a place only if more readings could not
// take it out of the winners. With strict, nor may they be able to bring it in.
func Rank(keys []Cell, from, to int, strict bool) Ranking {
	var r Ranking
	var order []int
	for i, c := range keys {
		switch {
		case c.Doubt.Has(Empty):
		case !c.Known() || c.Doubt.Has(Partial):
			r.Open = append(r.Open, i)
		default:
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a].Value, keys[b].Value), cmp.Compare(a, b)) })
	for _, i := range order {
		c, ahead := keys[i], len(r.Order) < to || keys[i].Value == keys[r.Order[to-1]].Value
		couldFall, couldRise := math.IsInf(c.High, 1), math.IsInf(c.Low, -1)
		short := c.Coverage < EnoughCoverage && couldFall != couldRise && !c.Witness.Set
		if !c.Whole() && (couldFall || !ahead && c.Lacking()) || short && (ahead && couldFall || strict && !ahead && couldRise) {
			r.Open = append(r.Open, i)
		} else {
			r.Order = append(r.Order, i)
		}
	}
	slices.Sort(r.Open)
	if from > len(r.Order) {
		return r
	}
	to = min(to, len(r.Order))
	level := func(a, b Cell) bool { return Tidy(math.Abs(a.Value-b.Value)) <= Tidy(a.Accuracy()+b.Accuracy()) }
	first, last := keys[r.Order[from-1]], keys[r.Order[to-1]]
	for place, i := range r.Order {
		switch c := keys[i]; {
		case place < from-1 && !level(c, first):
		case place < to || level(c, last):
			if r.Winners = append(r.Winners, i); math.IsInf(c.High, 1) && to < len(r.Order) {
				r.Shaky = append(r.Shaky, i)
			}
		case math.IsInf(c.Low, -1):
			r.Shaky = append(r.Shaky, i)
		}
	}
	return r
}
