package store

import (
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"askcity/sensors"
)

func sameBits(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }

func TestBlocksLoseNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	odd := []float64{math.NaN(), math.Copysign(0, -1), 1e300, -1 << 52, 1<<52 - 1, 0.1 + 0.2, 1e-9, 5e-324}
	for round := range 2000 {
		var c column
		at, scale, spread := sensors.Time(random.Int64N(1<<41)-1<<40), math.Pow10(random.IntN(12)), int64(1)<<random.IntN(50)
		for range 1 + random.IntN([]int{3, 40, blockReadings}[round%3]) {
			at += 1000 * sensors.Time(1+random.Int64N(1<<(round%20)))
			value := float64(random.Int64N(spread)-spread/2) / scale
			if round%7 == 0 {
				value = random.NormFloat64()
			} else if round%5 == 0 && random.IntN(30) == 0 {
				value = odd[random.IntN(len(odd))]
			}
			c.add(at, value)
		}
		data := encodeBlock(c)
		got, err := decodeBlock(*unseal(data), column{})
		if err != nil || !slices.Equal(got.times, c.times) || !slices.EqualFunc(got.values, c.values, sameBits) {
			t.Fatalf("round %d: %v", round, err)
		}
		data[random.IntN(len(data))] ^= 4
		if _, err := decodeBlock(*unseal(data), column{}); !errors.Is(err, ErrDamaged) {
			t.Fatalf("round %d: a flipped bit gave %v", round, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	c := column{[]sensors.Time{1, 2, 4}, []float64{1.5, 2, math.Pi}}
	for _, data := range [][]byte{encodeBlock(c), (&index{blocks: []block{describeBlock(c, 1)}}).encode()} {
		f.Add(data[:len(data)-4])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data = packer(slices.Clone(data)).sealed()
		if c, err := decodeBlock(*unseal(data), column{}); err == nil && (len(c.times) != len(c.values) || len(c.times) > blockReadings) {
			t.Errorf("%d times and %d values", len(c.times), len(c.values))
		}
		_, _ = decodeIndex(data)
		_ = (&tail{columns: map[int64]*tailColumn{}}).take(1, data)
	})
}

func TestPaceFollowsChangesAndNotGaps(t *testing.T) {
	for _, c := range []struct {
		name  string
		steps [][2]int // how many, and how long
		want  []sensors.Time
	}{
		{"hourly, then by the minute", [][2]int{{50, 60}, {50, 1}}, []sensors.Time{60, 1}},
		{"faster only just now", [][2]int{{50, 60}, {3, 1}}, []sensors.Time{60, 1}},
		{"by the minute, a gap, then hourly", [][2]int{{50, 1}, {1, 900}, {20, 60}}, []sensors.Time{1, 60}},
		{"a few gaps in a row", [][2]int{{50, 5}, {5, 60}, {50, 5}}, []sensors.Time{5}},
		{"gaps at the end", [][2]int{{50, 5}, {6, 60}}, []sensors.Time{5}},
		{"a short burst", [][2]int{{50, 60}, {5, 1}, {50, 60}}, []sensors.Time{60}},
	} {
		readings := column{[]sensors.Time{0}, []float64{0}}
		for _, steps := range c.steps {
			for range steps[0] {
				readings.add(readings.last()+sensors.Time(steps[1]), 0)
			}
		}
		var got []sensors.Time
		for _, run := range splitRuns(readings, 0, sensors.Forever) {
			got = append(got, run.pace)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the paces are %v, want %v", c.name, got, c.want)
		}
	}
}

func TestAFeedsBurstSetsNoPace(t *testing.T) {
	var readings column
	for i := range sensors.Time(40) {
		readings.add(i, 0)
	}
	for prior, want := range map[sensors.Time]sensors.Time{0: defaultPace, 60_000: 60_000} {
		if runs := splitRuns(readings, prior, 0); len(runs) != 1 || runs[0].pace != want {
			t.Errorf("after a pace of %d, the first of %d runs has %d", prior, len(runs), runs[0].pace)
		}
	}
}

func TestFullDiskLosesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "site.db")
	s, err := Create(path)
	if err == nil {
		err = s.Finish()
	}
	if err == nil {
		s, err = Open(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	limit := func(pages string) {
		if _, err := s.writer.Exec("PRAGMA max_page_count = " + pages); err != nil {
			t.Fatal(err)
		}
	}
	limit("40")
	describe := func(id string) *sensors.Sensor { return &sensors.Sensor{ID: id, Place: "Lab", Quantity: "x"} }
	random, stored := rand.New(rand.NewPCG(1, 1)), 0
	for err == nil {
		var batch sensors.Batch
		for i := range 1000 {
			batch.Samples = append(batch.Samples, sensors.Sample{Sensor: "x", Reading: sensors.Reading{Time: sensors.Time(stored + i), Value: random.Float64()}})
		}
		if _, err = s.Append(t.Context(), batch, describe); err == nil {
			stored += 1000
		}
	}
	bulk, _ := s.BeginBulk(t.Context(), time.UTC, describe)
	_, writing := bulk.Write(sensors.Series{Sensor: "y", Times: []sensors.Time{1}, Values: []float64{1}}, time.UTC)
	for _, err := range []error{err, writing, bulk.Commit(), s.Compact(t.Context(), time.UTC)} {
		if !errors.Is(err, ErrDiskFull) {
			t.Errorf("got %v", err)
		}
	}
	limit("100000")
	if err := s.Compact(t.Context(), time.UTC); err != nil {
		t.Fatal(err)
	}
	h := History{s, func() (map[string]Rule, error) { return nil, nil }}
	got, err := h.Summarise(t.Context(), sensors.Query{Sensors: []string{"x", "y"}, Span: sensors.Span{End: sensors.Forever}, Now: sensors.Forever})
	if err != nil || stored == 0 || got[0].Count != stored || got[1].Count != 0 {
		t.Errorf("%d readings were acknowledged, and there are %+v, %v", stored, got, err)
	}
}

func TestTheBlockCacheIsBounded(t *testing.T) {
	s, err := Create(filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	tx, err := s.beginWrite(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var cache blockCache
	for n := range 20 {
		id := tx.exec("INSERT INTO blocks VALUES (NULL, ?)", make(packer, blockCacheBytes/16+n, blockCacheBytes/16+n+4).sealed())
		for range 2 {
			if got := len(cache.get(tx, id).rest); got != blockCacheBytes/16+n || cache.bytes > blockCacheBytes || len(cache.byID) > 16 {
				t.Errorf("block %d has %d bytes, and the cache %d in %d blocks", n, got, cache.bytes, len(cache.byID))
			}
		}
	}
	if cache.get(tx, 99); !errors.Is(tx.end(), ErrDamaged) {
		t.Error("a missing block is no fault")
	}
}
