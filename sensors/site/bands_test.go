package site

import (
	"testing"
	"time"
)

func TestBandKeys(t *testing.T) {
	s := lab(t)
	save(t, s, zoneLine+`
[[quantity]]
name = "steam"
adds = true
[[quantity.band]]
name = "excessive"
above = 10
very = 20
over = "8h"
[[quantity.band]]
name = "steady"
from = 70
of_free_flow = true
good = true
`)
	q := must(s.Catalogue()).Quantity("steam")
	very, ok := q.Band("very excessive")
	steady, _ := q.Band("steady")
	if !q.Adds || !ok || *very.Above != 20 || very.Over != 8*time.Hour || very.Good || !steady.Good || !steady.OfHistory || !steady.OfFreeFlow {
		t.Errorf("got %+v and %+v of %+v", very, steady, q)
	}
}
