package granule

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Limits on events.
const (
	MaxPlaces = 100_000
	MaxCells  = 5_000_000 // places × slots
	MaxYears  = 200       // from the first event to the last
)

// Events counts things that happened, by place and by as much as is known of their time. Its memory
// grows with the places, not with the events. The zero Events is empty.
type Events struct {
	counts      map[string]map[Period]int64
	first, last time.Time // of those with dates, as the wall clock showed
	total       int64
}

// Add counts an event. Its period is everything in a field of the calendar that is not known.
func (e *Events) Add(place string, when Period) error {
	if e.counts[place] == nil {
		if len(e.counts) == MaxPlaces {
			return fmt.Errorf("there are more than %d places: is the place column the right one?", MaxPlaces)
		}
		if e.counts == nil {
			e.counts = map[string]map[Period]int64{}
		}
		e.counts[place] = map[Period]int64{}
	}
	e.counts[place][when]++
	e.total++
	return nil
}

// Covers notes that the record runs on a date, whether or not it has an event then. Once it has
// dates, a slot that occurs on too few days between the first and the last is undecided.
func (e *Events) Covers(date time.Time) error {
	day := time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, time.UTC)
	if e.first.IsZero() || day.Before(e.first) {
		e.first = day
	}
	if e.last.IsZero() || day.After(e.last) {
		e.last = day
	}
	if e.last.Year()-e.first.Year() > MaxYears {
		return fmt.Errorf("the dates run from %d to %d, past the limit of %d years", e.first.Year(), e.last.Year(), MaxYears)
	}
	return nil
}

// Finest returns a scale that suits the events: the finest field that all their times give.
func (e *Events) Finest() Scale {
	for _, scale := range []Scale{Hours, Months, Weekdays} {
		if _, err := e.slots(scale); err == nil {
			return scale
		}
	}
	return Whole
}

// slots finds the slot of each period that has an event, or -1.
func (e *Events) slots(scale Scale) (map[Period]int, error) {
	slots := map[Period]int{}
	for _, counts := range e.counts {
		for period := range counts {
			if _, ok := slots[period]; ok {
				continue
			}
			at := slices.IndexFunc(scale, func(slot Slot) bool { return !slot.And(period).Empty() })
			for field := 0; at >= 0 && field < fields; field++ {
				if period[field]&^scale[at].Period[field] != 0 {
					return nil, fmt.Errorf("these slots need the %s of every event, which the time columns do not give", fieldNames[field])
				}
			}
			slots[period] = at
		}
	}
	return slots, nil
}

// Table granulates the events. Its places are those with an event, in order of name.
func (e *Events) Table(scale Scale) (*Table, error) {
	if e.total == 0 {
		return nil, errors.New("there are no events")
	}
	if len(e.counts)*len(scale) > MaxCells {
		return nil, fmt.Errorf("%d places by %d slots is past the limit of %d cells: use coarser slots", len(e.counts), len(scale), MaxCells)
	}
	slots, err := e.slots(scale)
	if err != nil {
		return nil, err
	}
	days := slices.Repeat([]int{MinDays}, len(scale))
	if !e.first.IsZero() {
		days = NewCalendar(scale, Span{e.first, e.last.AddDate(0, 0, 1)}).Days()
	}
	t := &Table{Places: slices.Sorted(maps.Keys(e.counts)), Scale: scale, Events: e.total}
	for _, place := range t.Places {
		counts := make([]Count, len(scale))
		for slot := range counts {
			counts[slot].Days = days[slot]
		}
		for period, n := range e.counts[place] {
			if slot := slots[period]; slot >= 0 {
				counts[slot].Held += n
			}
		}
		t.Counts = append(t.Counts, counts)
	}
	return t, nil
}
