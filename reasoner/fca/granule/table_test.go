package granule

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"askcity/reasoner/fca"
)

// The granules are read off the counts. By definition they are concepts of the context whose objects
// are the events, and whose attributes are the places and the slots.
func TestGranulesAreTheConceptsOfTheEvents(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 200 {
		var events Events
		var log [][2]int
		for range 1 + r.IntN(25) {
			event := [2]int{r.IntN(4), r.IntN(7)}
			log = append(log, event)
			if err := events.Add(fmt.Sprint(event[0]), Weekdays[event[1]].Period); err != nil {
				t.Fatal(err)
			}
		}
		table, err := events.Table(Weekdays)
		if err != nil {
			t.Fatal(err)
		}
		c, _ := fca.NewContext(make([]string, len(log)), slices.Concat(table.Places, Weekdays.Names()))
		for i, event := range log {
			c.Set(i, slices.Index(table.Places, fmt.Sprint(event[0])), fca.Has)
			c.Set(i, len(table.Places)+event[1], fca.Has)
		}
		var got, want []string
		for concept := range c.Concepts(fca.Classic) {
			names := strings.Join(concept.Intent.Names(c.Attributes), " ")
			if concept.Extent.Len() > 0 && strings.Contains(names, "day") {
				coverage := float64(concept.Extent.Len()) / float64(len(log))
				specificity := float64(concept.Intent.Len()) / float64(len(c.Attributes))
				want = append(want, fmt.Sprintf("%s %.6f %.6f %.6f", names, coverage, specificity, coverage*math.Pow(specificity, 0.7)))
			}
		}
		for _, g := range table.Granules(0.7) {
			names := Weekdays[g.Slot].Name
			if g.Place >= 0 {
				names = table.Places[g.Place] + " " + names
			}
			got = append(got, fmt.Sprintf("%s %.6f %.6f %.6f", names, g.Coverage, g.Specificity, g.Q))
		}
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Fatalf("got %q\nwant %q", got, want)
		}
	}
}

func TestATallyAgreesWithCountingMinutes(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for _, name := range []string{"Europe/Copenhagen", "Asia/Kathmandu", "Australia/Lord_Howe", "America/Santiago"} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		start := time.Date(2024, 9, 1, 5, 17, 0, 0, zone) // two months that hold each zone's change of clocks
		end := start.AddDate(0, 2, 0)
		for text, include := range map[string]func(time.Time) bool{
			"weekday*hour": nil, "a=22-3+12-13,b=sat 5-9": nil, "part_of_day": func(t time.Time) bool { return t.Minute() >= 30 },
		} {
			slots := scale(t, text)
			spans := []Span{{start, end}}
			if include != nil {
				spans = nil
				for at := start; at.Before(end); at = at.Add(time.Minute) {
					if include(at) {
						spans = append(spans, Span{at, at.Add(time.Minute)})
					}
				}
			}
			tally, want := NewCalendar(slots, spans...).Tally(), make([]Count, len(slots))
			minutes := map[[2]int][2]int{} // by day and slot: all, and observed
			for from := start.Add(-time.Hour); from.Before(end); {
				until, state := from.Add(time.Duration(1+r.IntN(200))*time.Minute), r.IntN(3)
				if state > 0 {
					tally.Add(from.UnixMilli(), until.UnixMilli(), state == 2)
				}
				for ; from.Before(until); from = from.Add(time.Minute) {
					slot := slots.Find(PeriodOf(from))
					if slot < 0 || from.Before(start) || !from.Before(end) || include != nil && !include(from) {
						continue
					}
					key := [2]int{from.YearDay(), slot}
					minutes[key] = [2]int{minutes[key][0] + 1, minutes[key][1] + min(state, 1)}
					want[slot].Observed += 60_000 * int64(min(state, 1))
					want[slot].Held += 60_000 * int64(state/2)
				}
			}
			for key, n := range minutes {
				if 2*n[1] >= n[0] {
					want[key[1]].Days++
				}
			}
			if got := tally.Counts(); !slices.Equal(got, want) {
				t.Errorf("%s by %s:\n got %v\nwant %v", name, text, got, want)
			}
		}
	}
}

func TestSlotsOutsideTheRecordAreUndecided(t *testing.T) {
	var events Events
	for _, day := range []int{1, 2, 20, 33} { // to 2 September
		when := time.Date(2024, 8, day, 8, 0, 0, 0, time.UTC)
		if events.Add("gate", PeriodOf(when)) != nil || events.Covers(when) != nil {
			t.Fatal("refused")
		}
	}
	table, _ := events.Table(Months)
	a, _ := table.Analyse(table.AtLeast(2, 0.7))
	c := a.Context
	regions := c.AttributeRegions(fca.FullSet(1))
	if got := regions.Positive.Names(c.Attributes); !slices.Equal(got, []string{"August"}) || regions.Undecided.Len() != 11 {
		t.Errorf("usual in %v, and %d undecided", got, regions.Undecided.Len())
	}
}

func TestEventsRefuseWhatTheyCannotPlace(t *testing.T) {
	var events Events
	if _, err := events.Table(Months); err == nil {
		t.Error("a table of no events")
	}
	for i := range MaxPlaces + 1 {
		if err := events.Add(fmt.Sprint(i), Months[2].Period); (err != nil) != (i == MaxPlaces) {
			t.Fatalf("place %d: %v", i, err)
		}
	}
	if _, err := events.Table(Hours); err == nil || !strings.Contains(err.Error(), "need the hour") {
		t.Errorf("hours of events that have only a month: %v", err)
	}
	if _, err := events.Table(Months.Split(Weekdays)); err == nil || !strings.Contains(err.Error(), "coarser") {
		t.Errorf("too many cells: %v", err)
	}
	if events.Covers(time.Date(24, 1, 2, 0, 0, 0, 0, time.UTC)) != nil || events.Covers(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)) == nil {
		t.Error("two thousand years were not refused")
	}
}

func TestAlike(t *testing.T) {
	c, err := fca.ReadCXT(strings.NewReader("B\n\n6\n3\n\na\nb\nc\nd\ne\nf\nam\npm\nnight\n.X?\nX.?\nX.X\nX..\n???\n.X?\n"))
	if err != nil {
		t.Fatal(err)
	}
	groups, undecided := Alike(c)
	var got []string
	for _, g := range groups {
		got = append(got, fmt.Sprint(g.Places.Names(c.Objects), g.Usual.Names(c.Attributes), g.Rare.Names(c.Attributes)))
	}
	got = append(got, fmt.Sprint(undecided.Names(c.Objects)))
	if want := []string{"[b c d] [am] [pm]", "[a f] [pm] [am]", "[e]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRoundingKeepsAShareOnItsSide(t *testing.T) {
	const hour = 3_600_000
	for count, want := range map[Count]string{
		{}:                                     "no readings",
		{Observed: 90_000}:                     "0% of 2 min",
		{Held: 1, Observed: 61 * hour}:         "under 1% of 61 h",
		{Held: hour - 1, Observed: 2 * hour}:   "49% of 2 h",
		{Held: hour, Observed: 2 * hour}:       "50% of 2 h",
		{Held: 2*hour - 1, Observed: 2 * hour}: "99% of 2 h",
	} {
		if got := new(Table).Words(count); got != want {
			t.Errorf("%v: %s, want %s", count, got, want)
		}
	}
}
