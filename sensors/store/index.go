package store

import (
	"math"
	"sort"
	"time"

	"askcity/sensors"
)

// An index lists a sensor's blocks, in order of time.
type index struct {
	blocks   []block
	liveFrom sensors.Time // when a feed took over from imports, or Forever
}

// A block is an index's entry for readings that are stored together.
type block struct {
	id          int64
	readings    int
	pace        sensors.Time
	longestStep sensors.Time
	unavailable bool           // some reading is NaN, so the digest is of no use but for its ends
	digest      sensors.Digest // with each reading holding for StaleIntervals of the pace
}

func (b *block) first() sensors.Time { return b.digest.Opening.Time }
func (b *block) last() sensors.Time  { return b.digest.Closing.Time }

// digests reports whether the digest is right for readings that hold this long.
func (b *block) digests(hold sensors.Time) bool {
	usual := sensors.StaleIntervals * b.pace
	return !b.unavailable && (hold == usual || b.longestStep <= min(hold, usual))
}

// upTo returns how many blocks begin at or before a time.
func (x *index) upTo(t sensors.Time) int {
	return sort.Search(len(x.blocks), func(i int) bool { return x.blocks[i].first() > t })
}

// needed returns the range of blocks with the readings between two times, and the last before those.
func (x *index) needed(from, to sensors.Time) (first, end int) {
	return max(x.upTo(from)-1, 0), x.upTo(to)
}

// readings returns about how many readings are in force between two times.
func (x *index) readings(from, to sensors.Time) (readings int) {
	for i, end := x.needed(from, to); i < end; i++ {
		b := &x.blocks[i]
		shared := max(0, min(b.last(), to)-max(b.first(), from))
		readings += min(b.readings, int(shared/max(b.pace, 1))+2)
	}
	return readings
}

// end returns the time of the last reading, or Dawn.
func (x *index) end() sensors.Time {
	if len(x.blocks) == 0 {
		return sensors.Dawn
	}
	return x.blocks[len(x.blocks)-1].last()
}

// liveFromWith returns liveFrom as it will be once readings of the tail are in.
func (x *index) liveFromWith(live column) sensors.Time {
	if i := live.upTo(x.end()); x.liveFrom == sensors.Forever && i < len(live.times) {
		return live.times[i]
	}
	return x.liveFrom
}

// around returns the range of blocks that fresh readings fall among, with enough on either
// side to judge the pace by, and the pace at its start if that is settled.
func (x *index) around(fresh column) (from, to int, prior sensors.Time) {
	from, to = x.upTo(fresh.times[0]), x.upTo(fresh.last())
	for seen := 0; from > 0 && seen < unevenSteps; from-- {
		seen += x.blocks[from-1].readings
	}
	for seen := 0; to < len(x.blocks) && seen < unevenSteps; to++ {
		seen += x.blocks[to].readings
	}
	if from > 0 && x.blocks[from].first() != x.liveFrom {
		prior = x.blocks[from].pace
	}
	return from, to, prior
}

// cut returns how many of a run's first readings make a block. It ends at a month's end, else
// at a midnight if it can: spans mostly do too, and then need no decoding.
func cut(c column, zone *time.Location) int {
	n := min(len(c.times), blockReadings)
	const fewest = 24
	if n <= fewest {
		return n
	}
	year, month, _ := c.times[fewest-1].In(zone).Date()
	if inMonth := c.upTo(sensors.At(time.Date(year, month+1, 1, 0, 0, 0, 0, zone)) - 1); inMonth >= fewest && inMonth <= n {
		return inMonth
	}
	if n < len(c.times) {
		year, month, day := c.times[n].In(zone).Date()
		if whole := c.upTo(sensors.At(time.Date(year, month, day, 0, 0, 0, 0, zone)) - 1); whole >= fewest && whole <= n {
			return whole
		}
	}
	return n
}

func describeBlock(c column, pace sensors.Time) block {
	var longestStep sensors.Time
	unavailable, previous := false, c.times[0]
	for i, time := range c.times {
		longestStep, previous = max(longestStep, time-previous), time
		if math.IsNaN(c.values[i]) {
			unavailable = true
		}
	}
	b := block{readings: len(c.times), pace: pace, longestStep: longestStep, unavailable: unavailable}
	tally := sensors.NewTally(sensors.Query{Span: sensors.Span{Start: c.times[0], End: c.last()}, Now: sensors.Forever}, false)
	tally.AddAll(c.times, c.values, sensors.StaleIntervals*pace)
	b.digest = sensors.Digest{Summary: tally.Summary(), Opening: c.reading(0), Closing: c.reading(len(c.times) - 1)}
	return b
}

func (b *block) extremes() [4]*sensors.Reading {
	return [...]*sensors.Reading{&b.digest.Closing, &b.digest.Min, &b.digest.Max, &b.digest.Last}
}

func (x *index) encode() []byte {
	var out packer
	out.time(x.liveFrom)
	out.count(len(x.blocks))
	previous := &block{}
	for i := range x.blocks {
		b, d := &x.blocks[i], &x.blocks[i].digest
		out.signed(b.id - previous.id)
		if b.unavailable {
			out.signed(int64(-b.readings))
		} else {
			out.signed(int64(b.readings))
		}
		out.time(b.pace - previous.pace)
		out.time(b.longestStep - b.pace)
		out.time(b.first() - previous.last())
		out.float(d.Opening.Value)
		for _, reading := range b.extremes() {
			out.time(reading.Time - b.first())
			out.float(reading.Value)
		}
		out.float(d.Integral)
		out.float(d.Sum)
		out.float(d.Advance)
		out.time(b.last() - b.first().Add(d.Covered))
		out.signed(d.LongestGap.Milliseconds())
		previous = b
	}
	return out.sealed()
}

func decodeIndex(data []byte) (*index, error) {
	in := unseal(data)
	x := &index{liveFrom: in.time()}
	x.blocks = make([]block, in.count(len(data)/16))
	previous := &block{}
	for i := range x.blocks {
		b, d := &x.blocks[i], &x.blocks[i].digest
		b.id = previous.id + in.signed()
		readings := int(in.signed())
		b.readings, b.unavailable = max(readings, -readings), readings < 0
		b.pace = previous.pace + in.time()
		b.longestStep = b.pace + in.time()
		d.Opening = sensors.Reading{Time: previous.last() + in.time(), Value: in.float()}
		for _, reading := range b.extremes() {
			*reading = sensors.Reading{Time: b.first() + in.time(), Value: in.float()}
		}
		d.Count, d.First = b.readings-1, d.Opening
		d.Integral, d.Sum, d.Advance = in.float(), in.float(), in.float()
		d.Covered = (b.last() - in.time()).Sub(b.first())
		d.LongestGap = in.time().Sub(0)
		previous = b
	}
	return x, in.err()
}

func (t *transaction) block(id int64) (data []byte) {
	if !t.row("SELECT data FROM blocks WHERE id = ?", []any{id}, &data) {
		t.ok(ErrDamaged)
	}
	return data
}

// decodeOnto appends the readings of a block's bytes to a column, or gives none after a failure.
func (t *transaction) decodeOnto(data unpacker, onto column) column {
	if t.err == nil {
		if onto, t.err = decodeBlock(data, onto); t.err == nil {
			return onto
		}
	}
	return column{}
}

// index reads a sensor's index, which is empty if it has no blocks.
func (t *transaction) index(sensor int64) *index {
	var data []byte
	if t.row("SELECT data FROM indexes WHERE sensor = ?", []any{sensor}, &data) {
		if x, err := decodeIndex(data); t.ok(err) {
			return x
		}
	}
	return &index{liveFrom: sensors.Forever}
}

// readings decodes blocks onto the end of a column.
func (t *transaction) readings(blocks []block, onto column) column {
	for i := range blocks {
		onto = t.decodeOnto(*unseal(t.block(blocks[i].id)), onto)
	}
	return onto
}
