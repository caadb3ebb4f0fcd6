package frame

import (
	"time"

	"askcity/planner/divs"
	"askcity/sensors"
)

// A Period is a unit of the calendar, or a place in one of its cycles, as DIVS names it.
type Period string

// The periods. A night runs from noon to noon, and a season is three months from December.
const (
	HalfHour    Period = "half_hour"
	Hour        Period = "hour"
	Day         Period = "day"
	Night       Period = "night"
	Week        Period = "week"
	Month       Period = "month"
	Quarter     Period = "quarter"
	Season      Period = "season"
	Year        Period = "year"
	HourOfDay   Period = "hour_of_day"
	Weekday     Period = "weekday"
	MonthOfYear Period = "month_of_year"
)

const day = 24 * time.Hour

var periods = map[Period]struct {
	length       time.Duration // the usual one
	days, months int
	coarser      Period
	unit         Period // of a cycle
}{
	HalfHour:    {length: time.Hour / 2, coarser: Hour},
	Hour:        {length: time.Hour, coarser: Day},
	Day:         {length: day, days: 1, coarser: Week},
	Night:       {length: day, days: 1, coarser: Week},
	Week:        {length: 7 * day, days: 7, coarser: Month},
	Month:       {length: 30 * day, months: 1, coarser: Quarter},
	Quarter:     {length: 91 * day, months: 3, coarser: Year},
	Season:      {length: 91 * day, months: 3, coarser: Year},
	Year:        {length: 365 * day, months: 12},
	HourOfDay:   {length: time.Hour, unit: Hour},
	Weekday:     {length: day, unit: Day},
	MonthOfYear: {length: 30 * day, unit: Month},
}

// Length returns how long the period usually is.
func (p Period) Length() time.Duration { return periods[p].length }

// Coarser returns the next longer period, if there is one.
func (p Period) Coarser() Period { return periods[p].coarser }

// Cyclic reports whether all the period's occasions share a bucket, as Mondays do.
func (p Period) Cyclic() bool { return periods[p].unit != "" }

// Unit returns the calendar period of which a cycle is made, and any other period itself.
func (p Period) Unit() Period {
	if p.Cyclic() {
		return periods[p].unit
	}
	return p
}

func (p Period) placeInCycle(t time.Time) int {
	switch p {
	case HourOfDay:
		return t.Hour()
	case Weekday:
		return sinceMonday(t)
	}
	return int(t.Month())
}

func sinceMonday(t time.Time) int { return int(t.Weekday()+6) % 7 }

// Around returns the occasion of the period that a time lies in.
func (p Period) Around(at sensors.Time, zone *time.Location) sensors.Span {
	p = p.Unit()
	t, size := at.In(zone), periods[p]
	_, offset := t.Zone()
	wall := t.UTC().Add(time.Duration(offset) * time.Second)
	if size.days+size.months == 0 {
		start := at.Add(-wall.Sub(wall.Truncate(size.length)))
		return sensors.Span{Start: start, End: start.Add(size.length)}
	}
	start := wall.Truncate(day)
	switch p {
	case Night:
		start = wall.Add(-day / 2).Truncate(day).Add(day / 2)
	case Week:
		start = start.AddDate(0, 0, -sinceMonday(start))
	case Season:
		start = start.AddDate(0, -(int(start.Month()) % 3), 1-start.Day())
	case Month, Quarter, Year:
		start = start.AddDate(0, -(int(start.Month()-1) % size.months), 1-start.Day())
	}
	// Where the clocks go back over midnight, the next day has begun once already.
	return sensors.Span{Start: firstShowing(start, zone), End: max(firstShowing(start.AddDate(0, size.months, size.days), zone), at+1)}
}

func firstShowing(wall time.Time, zone *time.Location) sensors.Time {
	return sensors.At(divs.InZone(wall, zone))
}
