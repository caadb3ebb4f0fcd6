package say

import (
	"math"
	"time"

	"askcity/planner/frame"
	"askcity/reasoner/fca"
	"askcity/reasoner/fca/granule"
	"askcity/sensors"
)

// Mixed is the verdict of a pattern's cell or place that is usual in part. No answer has it.
const Mixed frame.Verdict = "mixed"

var regionVerdicts = map[granule.Region]frame.Verdict{
	granule.Usually: frame.Yes, granule.Mixed: Mixed, granule.Rarely: frame.No, granule.Undecided: frame.Undecided,
}

// NewGrid pictures some slots of an analysis, with a row for each of the findings about its places,
// in their order. A cell counts events, or else minutes. Positions go by the analysis's places, and may be nil.
func NewGrid(title string, a *granule.Analysis, places []granule.Finding, slots fca.Set, positions []*sensors.Position) *Grid {
	g := &Grid{Title: title, Slots: slots.Names(a.Scale.Names())}
	for _, place := range places {
		var position *sensors.Position
		if positions != nil {
			position = positions[place.Index]
		}
		g.addRow(place.Name, position, granule.Only(slotsAt(a, place.Index), slots))
	}
	return g
}

// slotsAt divides the slots by one place.
func slotsAt(a *granule.Analysis, place int) []granule.Finding {
	return a.When(fca.NewSet(len(a.Places), place))
}

func (g *Grid) addRow(name string, position *sensors.Position, slots []granule.Finding) {
	minutes := func(ms int64) int { return int(math.Ceil(float64(ms) / float64(time.Minute.Milliseconds()))) }
	cells := make([]Cell, len(slots))
	for i, f := range slots {
		cells[i] = Cell{Verdict: regionVerdicts[f.Region], Held: int(f.Held)}
		if f.Observed > 0 {
			cells[i].Held, cells[i].Observed = minutes(f.Held), minutes(f.Observed)
		}
	}
	g.Places, g.Positions, g.Cells = append(g.Places, name), append(g.Positions, position), append(g.Cells, cells)
}

// NewRegions names the places of each region of a pattern, in the findings' order.
func NewRegions(places []granule.Finding) *Regions {
	in := func(region granule.Region) []string {
		found := []string{}
		for _, f := range granule.In(places, region) {
			found = append(found, f.Name)
		}
		return found
	}
	return &Regions{Yes: in(granule.Usually), Mixed: in(granule.Mixed), No: in(granule.Rarely), Undecided: in(granule.Undecided)}
}
