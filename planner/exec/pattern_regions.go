package exec

import (
	"math"
	"slices"

	"askcity/planner/plan"
	"askcity/reasoner/fca"
	"askcity/reasoner/fca/granule"
)

// A Likeness is the wholes of a pattern, grouped by their usual slots.
type Likeness struct {
	*granule.Analysis // with a row for each whole
	Groups            []granule.Group
	Open              fca.Set // the wholes with too few readings
}

func analyse(table *granule.Table) (*granule.Analysis, error) {
	return table.Analyse(table.Criteria(table.DefaultXi()))
}

// divide analyses the table of the pattern's slots, and the second one if there is one.
func (p *Pattern) divide(n *plan.Pattern, tables []*granule.Table) (err error) {
	if p.Detail, err = analyse(tables[0]); err != nil {
		return err
	}
	if p.Overall = p.Detail; len(tables) > 1 {
		if p.Overall, err = analyse(tables[1]); err != nil {
			return err
		}
	}
	switch n.Function {
	case "usually_when":
		// The hours of each weekday are taken where only they have something usual, such as a weekly market.
		usual := func(a *granule.Analysis) bool { return a.Context.Intent(p.Members[0]).Len() > 0 }
		if !usual(p.Detail) && usual(p.Overall) {
			p.Detail = p.Overall
		}
		p.Overall = p.Detail
	case "alike":
		err = p.group(n)
	default:
		p.divideWholes(n)
	}
	ranked := p.Overall
	if n.Function == "usually" {
		ranked = p.Detail
	}
	if p.Parts = ranked.Where(fca.FullSet(len(ranked.Scale))); len(p.Members) == 1 {
		p.Parts = granule.Only(p.Parts, p.Members[0])
	}
	p.Parts = granule.Strongest(p.Parts)
	return err
}

func (p *Pattern) divideWholes(n *plan.Pattern) {
	wholes := make([]granule.Finding, len(p.Members))
	for i := range wholes {
		f := p.whole(i)
		// Usual somewhere at some time and rare somewhere overall is mixed, whatever the rest would show.
		if n.Function == "usually_where" && f.Region == granule.Undecided && len(p.UsualSlots(i, p.Detail)) > 0 && p.rareSomewhere(i) {
			f.Region = granule.Mixed
		}
		f.Name = n.Wholes.Head().Rows[i].Name
		wholes[i] = f
	}
	wholes = granule.Strongest(wholes)
	for _, region := range granule.Regions {
		p.Wholes = append(p.Wholes, granule.In(wholes, region)...)
	}
}

// whole finds a whole's region. It is usual where it is so in every part and overall slot. Short of
// that it is mixed if it is usual in some, or else in some slot of the detail.
func (p *Pattern) whole(i int) granule.Finding {
	slots := p.Overall.When(p.Members[i])
	f := granule.Finding{Index: i, Count: Pooled(slots), Usual: slots[0].Usual, Of: p.Members[i].Len()}
	usual, rare := len(granule.In(slots, granule.Usually)), len(granule.In(slots, granule.Rarely))
	switch {
	case usual == len(slots):
		f.Region = granule.Usually
	case usual > 0 && rare > 0, len(granule.In(slots, granule.Mixed)) > 0:
		f.Region = granule.Mixed
	case rare < len(slots):
		f.Region = granule.Undecided
	case len(p.UsualSlots(i, p.Detail)) > 0:
		f.Region = granule.Mixed
	default:
		f.Region = granule.Rarely
	}
	return f
}

// Pooled adds up the counts of some findings.
func Pooled(findings []granule.Finding) (total granule.Count) {
	for _, f := range findings {
		total = total.Plus(f.Count)
	}
	return total
}

// UsualSlots returns the slots that are usual in any part of a whole.
func (p *Pattern) UsualSlots(whole int, a *granule.Analysis) []granule.Finding {
	return slices.DeleteFunc(a.When(p.Members[whole]), func(f granule.Finding) bool { return f.Usual == 0 })
}

func (p *Pattern) rareSomewhere(whole int) bool {
	for k := range p.Members[whole].All() {
		if p.Overall.Context.AttributeRegions(fca.NewSet(len(p.Overall.Places), k)).Negative.Len() > 0 {
			return true
		}
	}
	return false
}

// group adds up each whole's parts, and groups the wholes that have the same usual slots.
func (p *Pattern) group(n *plan.Pattern) error {
	table := &granule.Table{Scale: p.Detail.Scale}
	for i, members := range p.Members {
		counts := make([]granule.Count, len(table.Scale))
		for k := range members.All() {
			for slot, count := range p.Detail.Counts[k] {
				counts[slot] = counts[slot].Plus(count)
			}
		}
		table.Places, table.Counts = append(table.Places, n.Wholes.Head().Rows[i].Name), append(table.Counts, counts)
	}
	a, err := analyse(table)
	if err == nil {
		p.Likeness = &Likeness{Analysis: a}
		p.Likeness.Groups, p.Likeness.Open = granule.Alike(a.Context)
	}
	return err
}

// mostRhythmic returns the rival whose sample depends most on the time of day, or with none the pattern itself.
func (x *run) mostRhythmic(n *plan.Pattern) (*plan.Pattern, error) {
	if len(n.Rivals) < 2 {
		return n, nil
	}
	best, strongest := n, -1.0
	for _, rival := range n.Rivals {
		sample, aside := *rival, x.aside()
		sample.Rows = rival.Sample.Head().Rows
		p, err := aside.beginPattern(&sample)
		if err != nil {
			return nil, err
		}
		tables, err := aside.countSlots(rival.Sample, p, true, granule.PartsOfDay)
		if err != nil {
			return nil, err
		}
		if strength := rhythm(tables[0]); strength > strongest {
			best, strongest = rival, strength
		}
	}
	return best, nil
}

// rhythm is the mean distance of a slot's share from its place's.
func rhythm(table *granule.Table) (strength float64) {
	for _, counts := range table.Counts {
		var whole granule.Count
		for _, count := range counts {
			whole = whole.Plus(count)
		}
		for _, count := range counts {
			if count.Days >= granule.MinDays {
				strength += math.Abs(count.Share()-whole.Share()) / float64(len(table.Counts)*len(counts))
			}
		}
	}
	return strength
}
