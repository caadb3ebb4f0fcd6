package cluster

import (
	"errors"
	"math/rand"
	"reflect"
	"slices"
	"testing"
	"testing/quick"

	"askcity/planner/frame"
	"askcity/planner/source"
	"askcity/sensors"
)

// Every field is filled at random, so one that is added and not packed fails this.
func TestAPackedReplyComesBackWhole(t *testing.T) {
	check(t, quick.Check(func(latest sensors.Piece, summary sensors.Summary, pieces []sensors.Piece, tallies []frame.Tally) bool {
		for i := range tallies { // an empty list comes back as none
			tallies[i].Weights = append(tallies[i].Weights, frame.Weight{})
		}
		want := []source.Result{{Latest: latest, Summary: summary, Pieces: append(pieces, latest), Tallies: append(tallies, frame.Tally{})}, {}, {Unreachable: "no"}}
		sent := reply{Results: slices.Clone(want)}
		check(t, sent.pack())
		data, err := encode(sent)
		var got reply
		check(t, errors.Join(err, decode(data, &got), got.unpack()))
		return reflect.DeepEqual(got.Results, want)
	}, &quick.Config{Rand: rand.New(rand.NewSource(1))}))
}

func FuzzUnpack(f *testing.F) {
	seed := reply{Results: []source.Result{{Pieces: make([]sensors.Piece, 3), Tallies: []frame.Tally{{Weights: make([]frame.Weight, 2)}, {Spells: &frame.Spells{}}}}}}
	check(f, seed.pack())
	f.Add(seed.Packed)
	f.Fuzz(func(t *testing.T, packed []byte) {
		whole, cut := reply{Results: make([]source.Result, 1), Packed: packed}, reply{Results: make([]source.Result, 1), Packed: packed[:len(packed)/2]}
		if whole.unpack() == nil && cut.unpack() == nil {
			t.Error("half a reply was taken for a whole one")
		}
		listed := len(whole.Results[0].Pieces)
		for _, tally := range whole.Results[0].Tallies {
			listed += 1 + len(tally.Weights)
		}
		if listed > len(packed) {
			t.Errorf("%d bytes made %d entries", len(packed), listed)
		}
	})
}
