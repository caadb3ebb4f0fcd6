package sensors

import (
	"testing"
	"time"
)

func TestSouthern(t *testing.T) {
	at := func(latitude float64) []Place { return []Place{{}, {Position: &Position{Latitude: latitude}}} }
	zone := func(name string) *time.Location { return time.FixedZone(name, 0) }
	for _, c := range []struct {
		site *Catalogue
		want bool
	}{
		{&Catalogue{}, false},
		{&Catalogue{Zone: zone("Europe/London")}, false},
		{&Catalogue{Zone: zone("Australia/Perth")}, true},
		{&Catalogue{Zone: zone("America/Santiago")}, true},
		{&Catalogue{Zone: time.UTC, Places: at(-33)}, true},
		{&Catalogue{Zone: zone("Africa/Nairobi"), Places: at(3)}, false},
		{&Catalogue{Places: at(-33), Hemisphere: Northern}, false},
		{&Catalogue{Places: at(51), Hemisphere: Southern}, true},
	} {
		if c.site.Southern() != c.want {
			t.Errorf("%+v: want %v", c.site, c.want)
		}
	}
}
