package sensors

import (
	"slices"
	"strings"
)

// narrowerKinds lists the kinds of place that each wider kind takes in directly.
var narrowerKinds = map[string][]string{
	"room": {
		"office", "lab", "laboratory", "kitchen", "canteen", "cafeteria", "lounge", "studio", "study", "workshop",
		"hall", "auditorium", "lecture theatre", "lecture theater", "gym", "lobby", "foyer", "toilet", "ward",
	},
	"parking": {"car park"},
	"floor":   {"storey", "basement"},
	"building": {
		"school", "house", "home", "library", "hospital", "museum", "warehouse", "factory", "church", "hotel",
		"town hall", "city hall", "office block", "apartment block", "greenhouse",
	},
	"road":       {"street", "avenue", "lane", "boulevard", "highway", "motorway"},
	"street":     {"road"},
	"settlement": {"town", "city", "village", "hamlet", "municipality"},
}

// Kinds that are indoors, on a road or part of a settlement without being a room, a road or a settlement.
var (
	indoorParts     = []string{"corridor", "hallway", "stairwell", "wing", "flat", "apartment"}
	roadParts       = []string{"road segment", "street segment", "segment", "junction", "intersection", "roundabout"}
	settlementParts = []string{"district", "sector", "suburb", "borough", "neighbourhood", "neighborhood", "quarter", "postcode"}
)

var widerKinds = func() map[string]string {
	wider := map[string]string{}
	for kind, narrower := range narrowerKinds {
		for _, name := range narrower {
			wider[name] = kind
		}
	}
	return wider
}()

// KindIsA reports whether a place of one kind is also of a wider one, in any letter case: a
// classroom is a room, and a primary school is a school and a building.
func KindIsA(kind, wider string) bool {
	kind, wider = foldKind(kind), foldKind(wider)
	var seen []string // a street is a road, and a road a street
	for ; kind != "" && !slices.Contains(seen, kind); kind = widerKind(kind) {
		if kind == wider {
			return true
		}
		seen = append(seen, kind)
	}
	return false
}

// widerKind returns the next wider kind, or "". One that the table lacks is a kind of its last words.
func widerKind(kind string) string {
	if wider, ok := widerKinds[kind]; ok {
		return wider
	}
	if _, rest, ok := strings.Cut(kind, " "); ok {
		return rest
	}
	if kind != "room" && strings.HasSuffix(kind, "room") {
		return "room"
	}
	return ""
}

func foldKind(kind string) string {
	return strings.ToLower(strings.TrimSpace(strings.ReplaceAll(kind, "_", " ")))
}

func kindIsAny(kind string, wider ...string) bool {
	return slices.ContainsFunc(wider, func(w string) bool { return KindIsA(kind, w) })
}

// IndoorKind reports whether places of a kind are indoors: rooms, floors and buildings.
func IndoorKind(kind string) bool {
	return kindIsAny(kind, "room", "floor", "building") || kindIsAny(kind, indoorParts...)
}

// RoadKind reports whether places of a kind are roads or stretches of one.
func RoadKind(kind string) bool { return KindIsA(kind, "road") || kindIsAny(kind, roadParts...) }

// SettlementKind reports whether places of a kind are settlements or districts of one.
func SettlementKind(kind string) bool {
	return KindIsA(kind, "settlement") || kindIsAny(kind, settlementParts...)
}
