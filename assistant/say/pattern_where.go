package say

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/reasoner/fca"
	"askcity/reasoner/fca/granule"
)

// How many places are named where none is usual throughout, and how many groups of like places are described.
const (
	maxMostOften = 5
	maxGroups    = 5
)

// whereUsual divides the wholes, as the attribute-induced concept of the slots does.
func (p patternSpeaker) whereUsual() Answer {
	usual, mixed, rare, open := fourRegions(p.Wholes)
	claim, kind := p.claimed(anyPlace), kindOf(p.node.Wholes.Head())
	if len(open) == len(p.Wholes) {
		why := p.tooLittle(0)
		if len(open) > 1 {
			why.clause = fmt.Sprintf("none of the %s can say. %s, for one, %s", Counted(len(open), kind), capital(whereOf(plan.Ref{Node: p.node.Wholes})), why.clause)
		}
		answer := undecided("I can't tell where it is usual that "+claim, why)
		answer.Regions = NewRegions(open)
		return answer
	}
	answer := Answer{Regions: NewRegions(p.Wholes), Grid: &Grid{Title: p.title(), Slots: p.Detail.Scale.Names()}}
	answer.Places = answer.Regions.Yes
	for _, f := range p.Wholes {
		answer.Grid.addRow(f.Name, p.centre(f.Index), p.Detail.When(p.Members[f.Index]))
	}
	switch {
	case len(usual) > 0:
		answer.Text = fmt.Sprintf("%s: it is usual that %s at %s.", Counted(len(usual), kind), claim, p.wholesWithShares(usual, maxNamed))
	case len(mixed) > 0:
		often := listOf(min(len(mixed), maxMostOften), maxMostOften, func(k int) string { return tagged(mixed[k].Name, p.Overall.Words(mixed[k].Count)) })
		answer.Text = fmt.Sprintf("Most often %s. That is the share of the time that %s; %s no %s%s is it usual throughout.", often, claim, preposition(kind), kind, asFarAsKnown(len(open)))
	default:
		answer.Text = fmt.Sprintf("None%s. At no %s is it usual that %s.", asFarAsKnown(len(open)), kind, claim)
	}
	if len(mixed) > 0 {
		answer.Text += " Mixed at " + Counted(len(mixed), kind) + only(len(usual) > 0, ": "+p.wholesWithShares(mixed, maxSlotsNamed)) + "."
	}
	if never := slices.IndexFunc(rare, func(f granule.Finding) bool { return f.Held == 0 }); never == 0 {
		answer.Text += " Never at " + Counted(len(rare), kind) + "."
	} else if len(rare) > 0 {
		answer.Text += " Rarely at " + Counted(len(rare), kind) + only(never > 0, fmt.Sprintf(", of which %d never", len(rare)-never)) + "."
	}
	if len(open) > 0 {
		answer.Text += " Undecided: " + listOf(len(open), maxDoubts, func(k int) string { return tagged(open[k].Name, p.tooLittle(open[k].Index).brief) }) + "."
		answer.Evidence.Needs = p.tooLittle(open[0].Index).needs
	}
	if p.node.By != "" {
		answer.Text += placesBySlot(answer.Grid)
	} else if len(usual) == 0 {
		answer.Text += p.usualLongest()
	}
	return answer
}

func (p patternSpeaker) wholesWithShares(wholes []granule.Finding, limit int) string {
	return listOf(len(wholes), limit, func(k int) string {
		return tagged(wholes[k].Name, joined("; ", p.Overall.Words(wholes[k].Count), p.mixture(wholes[k])))
	})
}

// mixture says in what way a whole is mixed, if it is.
func (p patternSpeaker) mixture(f granule.Finding) string {
	switch {
	case f.Region != granule.Mixed:
		return ""
	case f.Of == 1:
		return "usual " + p.slotList(p.UsualSlots(f.Index, p.Detail))
	case f.Usual > 0 && p.node.By == "":
		return fmt.Sprintf("usual at %d of its %d places", f.Usual, f.Of)
	}
	some := 0
	for k := range p.Members[f.Index].All() {
		some += min(p.Detail.Context.Intent(fca.NewSet(len(p.Detail.Places), k)).Len(), 1)
	}
	return fmt.Sprintf("usual at some time at %d of its %d places", some, f.Of)
}

// placesBySlot gives a line for each slot, with the wholes that are usual in it.
func placesBySlot(g *Grid) string {
	var lines strings.Builder
	for slot, name := range g.Slots[:min(len(g.Slots), maxSlotLines)] {
		in := map[frame.Verdict][]string{}
		for row, place := range g.Places {
			verdict := g.Cells[row][slot].Verdict
			in[verdict] = append(in[verdict], place)
		}
		count := func(label string, verdict frame.Verdict) string {
			return only(in[verdict] != nil, fmt.Sprintf("%s at %d", label, len(in[verdict])))
		}
		usual := only(in[frame.Yes] != nil, "usually at "+ListSome(in[frame.Yes], 2))
		fmt.Fprintf(&lines, "\n  %s: %s", capital(name), joined("; ", usual, count("mixed", Mixed), count("rarely", frame.No), count("undecided", frame.Undecided)))
	}
	return lines.String()
}

// alike words the groups of wholes that have the same usual slots, or the group of the one asked about.
func (p patternSpeaker) alike() Answer {
	l, like := p.Likeness, p.node.Like
	if len(l.Groups) == 0 || like != plan.Missing && l.Open.Has(like) {
		return undecided("I can't tell which "+plural(kindOf(p.node.Wholes.Head()))+" behave alike", p.tooLittle(max(like, 0)))
	}
	grid := &Grid{Title: p.title(), Slots: l.Scale.Names()}
	var groups []granule.Group
	var slotless []string // they may differ in everything else, so they make no group
	alone := 0
	for _, g := range l.Groups {
		if like != plan.Missing && !g.Places.Has(like) {
			continue
		}
		for i := range g.Places.All() {
			grid.addRow(l.Places[i], p.centre(i), slotsAt(l.Analysis, i))
		}
		switch {
		case g.Usual.Len() == 0:
			slotless = g.Places.Names(l.Places)
		case g.Places.Len() == 1:
			alone++
		default:
			groups = append(groups, g)
		}
	}
	answer := p.groups(groups, alone, asFarAsKnown(len(slotless)+l.Open.Len()))
	if answer.Grid = grid; len(slotless) > 0 && answer.Verdict != frame.Undecided {
		answer.conclude("With no usual time to compare: " + ListSome(slotless, maxDoubts) + ".")
	}
	if l.Open.Len() > 0 {
		answer.conclude("Undecided, with too few readings: " + ListSome(l.Open.Names(l.Places), maxDoubts) + ".")
		answer.Evidence.Needs = phrase(answer.Evidence.Needs, enoughDays)
	}
	return answer
}

// groups words those of two wholes or more. Alone is how many are like no other.
func (p patternSpeaker) groups(groups []granule.Group, alone int, known string) (answer Answer) {
	l, like, kind, claim := p.Likeness, p.node.Like, kindOf(p.node.Wholes.Head()), p.claimed(anyPlace)
	respect := "in when it is usual that " + claim
	switch {
	case len(groups)+alone == 0:
		answer.Verdict, answer.Evidence.Needs = frame.Undecided, "Finer slots, such as hours, or another condition."
		answer.Text = fmt.Sprintf("Undecided. There is nothing to compare: in none of these %s is it usual %s that %s.",
			Counted(len(l.Scale), "time slot"), cmp.Or(whereOf(plan.Ref{Node: p.node.Wholes, Row: like}), "anywhere"), claim)
	case len(groups) == 0 && like != plan.Missing:
		answer.Text = fmt.Sprintf("None%s. No other %s is like %s %s.", known, kind, l.Places[like], respect)
	case len(groups) == 0:
		answer.Text = fmt.Sprintf("None%s. I found no two %s alike %s.", known, plural(kind), respect)
	case like != plan.Missing:
		answer.Places = slices.DeleteFunc(groups[0].Places.Names(l.Places), func(name string) bool { return name == l.Places[like] })
		answer.Text = fmt.Sprintf("%s: like %s %s. At each it is %s.", ListSome(answer.Places, maxNamed), l.Places[like], respect, l.UsualIn(groups[0]))
	default:
		answer.Places = groups[0].Places.Names(l.Places)
		answer.Text = phrase(fmt.Sprintf("%s of %s, each alike %s.", Counted(len(groups), "group"), plural(kind), respect),
			only(len(groups) > maxGroups, fmt.Sprintf("The %d largest follow.", maxGroups)), only(alone > 0, "Like no other: "+Counted(alone, kind)+"."))
		for _, g := range groups[:min(len(groups), maxGroups)] {
			answer.Text += fmt.Sprintf("\n  %s, %s: %s.", Counted(g.Places.Len(), kind), l.UsualIn(g), ListSome(g.Places.Names(l.Places), maxDoubts))
		}
	}
	return answer
}
