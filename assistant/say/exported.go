package say

import (
	"time"

	"askcity/planner/plan"
	"askcity/sensors/quantity"
)

// Lasting writes a duration, as answers do: "2 h 10 min".
func Lasting(d time.Duration) string { return lasting(d) }

// Level writes one reading of a quantity: as an Amount, or as a state's word.
func Level(q quantity.Quantity, value float64, unit string) string {
	return format(plan.Measure{Quantity: q, Unit: unit, Level: true}, value)
}

// Amount writes a value with its unit, as answers do: "1,412 ppm".
func Amount(value float64, unit string) string { return amount(value, unit) }

// Counted writes "1 place" or "3 places".
func Counted(n int, noun string) string { return counted(n, noun) }

// ListSome joins the first few items as a sentence does, and counts the rest.
func ListSome(items []string, limit int) string { return listSome(items, limit) }
