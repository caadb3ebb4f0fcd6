package sensors

import "testing"

func TestKindsNest(t *testing.T) {
	for _, c := range []struct {
		kind, wider string
		want        bool
	}{
		{"Classroom", "ROOM", true}, {"office", "room", true}, {"server room", "room", true}, {"room", "classroom", false},
		{"street", "road", true}, {"road", "street", true}, {"avenue", "street", true}, {"road segment", "road", false},
		{"primary_school", "building", true}, {"town hall", "room", false}, {"village", "settlement", true},
		{"car park", "park", false}, {"field", "field", true}, {"", "", false},
	} {
		if got := KindIsA(c.kind, c.wider); got != c.want {
			t.Errorf("%q is a %q: got %v", c.kind, c.wider, got)
		}
	}
	for kind, want := range map[string][3]bool{
		"lab": {true, false, false}, "floor": {true, false, false}, "school": {true, false, false}, "road segment": {false, true, false},
		"street": {false, true, false}, "sector": {false, false, true}, "city": {false, false, true}, "car park": {},
	} {
		if got := [3]bool{IndoorKind(kind), RoadKind(kind), SettlementKind(kind)}; got != want {
			t.Errorf("%s is indoors, a road, a settlement: got %v", kind, got)
		}
	}
}
