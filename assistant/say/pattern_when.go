package say

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"askcity/planner/exec"
	"askcity/planner/frame"
	"askcity/reasoner/fca"
	"askcity/reasoner/fca/granule"
	"askcity/sensors"
)

// How many slots a sentence gives with their counts, and how many have a line of their own.
const (
	maxSlotsNamed = 3
	maxSlotLines  = 24
)

var slotNouns = map[string]string{"": "hour of the day", "hour": "hour of the day", "part_of_day": "part of the day", "weekday": "day of the week", "month": "month"}

// fourRegions splits findings by their region.
func fourRegions(all []granule.Finding) (usual, mixed, rare, open []granule.Finding) {
	return granule.In(all, granule.Usually), granule.In(all, granule.Mixed), granule.In(all, granule.Rarely), granule.In(all, granule.Undecided)
}

// whether gives the verdict on the only whole.
func (p patternSpeaker) whether() Answer {
	f, slots, claim := p.Wholes[0], p.Detail.When(p.Members[0]), p.claimed(0)
	if f.Region == granule.Undecided {
		return undecided("I can't tell whether it is usual that "+claim, p.tooLittle(0))
	}
	answer, counts := Answer{Grid: p.partsGrid()}, claim+": it was so for "+p.Overall.Words(f.Count)+"."
	switch {
	case f.Region == granule.Usually:
		answer.Verdict, answer.Text = frame.Yes, "Yes. It is usual that "+counts
	case f.Held == 0:
		answer.Verdict, answer.Text = frame.No, "No, never. "+noMoment(f.Count, claim)
	case len(p.UsualSlots(0, p.Overall)) == 0:
		answer.Verdict, answer.Text = frame.No, "No. It is not usual that "+counts
	case p.node.By != "":
		answer.Verdict, answer.Text = frame.Undecided, "Undecided: it is mixed. It is usual only at some times or places that "+counts
	default:
		answer.Regions = NewRegions(granule.Strongest(granule.Only(p.Overall.Where(fca.FullSet(len(p.Overall.Scale))), p.Members[0])))
		answer.Verdict, answer.Places = frame.Undecided, answer.Regions.Yes
		answer.Text = fmt.Sprintf(`Undecided: it is mixed. At %d of %d places it is usual that %s Ask with "anywhere", "everywhere" or "on average" for one verdict.`,
			f.Usual, f.Of, counts)
	}
	if usual := granule.In(slots, granule.Usually); p.node.By != "" {
		answer.Text += p.slotLines(slots)
	} else if answer.Verdict != frame.Yes && len(usual) > 0 {
		answer.Text += " It is usual in part of that time: " + p.slotsWithShare(usual) + "."
	}
	return answer
}

// whenUsual divides the slots, as the object-induced concept of the only whole's parts does.
func (p patternSpeaker) whenUsual() Answer {
	slots, claim, slot := p.Detail.When(p.Members[0]), p.claimed(0), slotNouns[p.node.By]
	usual, mixed, rare, open := fourRegions(slots)
	if len(open) == len(slots) {
		return undecided("I can't tell when "+claim, p.tooLittle(0))
	}
	answer, known := Answer{Word: p.slotList(usual), Grid: p.partsGrid()}, asFarAsKnown(len(open))
	answer.Evidence.Needs = only(len(open) > 0, enoughDays)
	switch all := exec.Pooled(slots); {
	case len(usual) > 0:
		answer.Text = fmt.Sprintf("%s. At those times it is usual that %s (%s).", capital(answer.Word), claim, p.share(usual))
	case len(mixed) > 0:
		answer.Text = fmt.Sprintf("Most often %s. That is the share of the time that %s; in no %s%s is it usual at all %d places.",
			p.mostOften(slots), claim, slot, known, p.Members[0].Len())
	case all.Held == 0:
		answer.Text = "Never" + known + ". " + noMoment(all, claim)
	default:
		answer.Text = fmt.Sprintf("Rarely. There is no %s%s in which it is usual that %s.", slot, known, claim)
	}
	if p.node.By != "" {
		answer.Text += p.slotLines(slots)
		return answer
	}
	if often := p.mostOften(slots); len(usual)+len(mixed) == 0 && often != "" {
		answer.Text += " Most often: " + often + "."
	}
	if len(mixed) > maxNamed {
		answer.Text += fmt.Sprintf(" Mixed: %d of %d slots (%s).", len(mixed), len(slots), p.share(mixed))
	} else if len(mixed) > 0 {
		answer.Text += " Mixed: " + p.slotsWithShare(mixed) + "."
	}
	if len(open) > 0 {
		answer.Text += " Undecided, with too few readings: " + p.slotList(open) + "."
	}
	if len(rare) > 0 && len(usual)+len(mixed) > 0 {
		answer.Text += fmt.Sprintf(" %s at the other times (%s).", cmp.Or(only(exec.Pooled(rare).Held == 0, "Never"), "Rarely"), p.share(rare))
	}
	if len(usual) == 0 && len(mixed) > 0 {
		answer.Text += p.usualLongest()
	}
	return answer
}

func noMoment(c granule.Count, claim string) string {
	return fmt.Sprintf("In %s of readings, there is no moment at which %s.", Lasting(sensors.Time(c.Observed).Sub(0)), claim)
}

// partsGrid pictures the parts of the only whole.
func (p patternSpeaker) partsGrid() *Grid {
	return NewGrid(p.title(), p.Detail, p.Parts, fca.FullSet(len(p.Detail.Scale)), p.positions())
}

func (p patternSpeaker) slotList(slots []granule.Finding) string {
	indexes := make([]int, len(slots))
	for k, f := range slots {
		indexes[k] = f.Index
	}
	words := p.Detail.Scale.Describe(indexes)
	if len(words) > maxNamed {
		words = append(words[:maxNamed], "others")
	}
	return strings.Join(words, "; ")
}

// share writes "36% of 252 h".
func (p patternSpeaker) share(slots []granule.Finding) string {
	return p.Detail.Words(exec.Pooled(slots))
}

func (p patternSpeaker) slotsWithShare(slots []granule.Finding) string {
	return p.slotList(slots) + " (" + p.share(slots) + ")"
}

// slotCounts gives the counts behind one slot's finding.
func (p patternSpeaker) slotCounts(f granule.Finding) string {
	return joined(", ", p.Detail.Words(f.Count), only(f.Region == granule.Mixed, fmt.Sprintf("usual at %d of %d places", f.Usual, f.Of)))
}

func (p patternSpeaker) mostOften(slots []granule.Finding) string {
	slots = slices.DeleteFunc(slices.Clone(slots), func(f granule.Finding) bool { return f.Held == 0 || f.Region == granule.Undecided })
	var named []string
	for _, f := range granule.Strongest(slots)[:min(len(slots), maxSlotsNamed)] {
		named = append(named, p.slotList([]granule.Finding{f})+" ("+p.slotCounts(f)+")")
	}
	return list(named)
}

func (p patternSpeaker) slotLines(slots []granule.Finding) string {
	var lines strings.Builder
	for _, f := range slots[:min(len(slots), maxSlotLines)] {
		region := cmp.Or(only(f.Region == granule.Rarely && f.Held == 0, "never"), string(f.Region))
		fmt.Fprintf(&lines, "\n  %s: %s (%s)", capital(f.Name), region, p.slotCounts(f))
	}
	return lines.String()
}

// usualLongest gives a line for each of the parts that are usual for longest, with their own times.
func (p patternSpeaker) usualLongest() string {
	type part struct {
		name  string
		slots []granule.Finding
		held  int64
	}
	var parts []part
	for _, f := range p.Parts {
		if slots := granule.In(slotsAt(p.Detail, f.Index), granule.Usually); len(slots) > 0 {
			parts = append(parts, part{f.Name, slots, exec.Pooled(slots).Held})
		}
	}
	if len(parts) == 0 {
		return ""
	}
	slices.SortStableFunc(parts, func(x, y part) int { return cmp.Compare(y.held, x.held) })
	text := fmt.Sprintf("\nUsual at some time at %d of %s%s:", len(parts), Counted(len(p.Parts), "place"), only(len(parts) > maxSlotsNamed, ", for longest at"))
	for _, one := range parts[:min(len(parts), maxSlotsNamed)] {
		text += "\n  " + one.name + ": " + p.slotsWithShare(one.slots)
	}
	return text
}
