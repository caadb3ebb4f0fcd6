package cluster

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"time"

	"askcity/planner/frame"
	"askcity/planner/source"
	"askcity/sensors"
)

// MaxEntries is how many readings, crossings and distinct values one reply may list.
const MaxEntries = 8 << 20

var errPacking = errors.New("its numbers are cut short, or too many")

// pack moves the results' bulk out of them and into Packed. As CBOR, with a key for each number,
// it would take longer to send than to read from the disk.
func (r *reply) pack() error {
	size := 0 // a guess, to spare the copying
	for i := range r.Results {
		size += 64 + 12*min(len(r.Results[i].Pieces)+8*len(r.Results[i].Tallies), MaxEntries)
	}
	p := packer{data: make([]byte, 0, min(size, MaxMessageBytes)), entries: MaxEntries}
	for i := range r.Results {
		result := &r.Results[i]
		p.result(result)
		result.Latest, result.Summary, result.Pieces, result.Tallies = sensors.Piece{}, sensors.Summary{}, nil, nil
	}
	if r.Packed = p.data; p.failed {
		return errTooLarge
	}
	return nil
}

func (r *reply) unpack() error {
	p := packer{data: r.Packed, reading: true, entries: MaxEntries}
	for i := range r.Results {
		p.result(&r.Results[i])
	}
	if r.Packed = nil; p.failed || len(p.data) > 0 {
		return errPacking
	}
	return nil
}

// A packer writes numbers as varints, or reads them back. Its methods do either, so that the
// layout is written once.
type packer struct {
	data            []byte
	reading, failed bool
	entries         int // how many more may be listed
}

func (p *packer) result(r *source.Result) {
	p.piece(&r.Latest, 0)
	s := &r.Summary
	whole(p, &s.Count, 0)
	p.readings(0, &s.Min, &s.Max, &s.First, &s.Last)
	p.floats(&s.Integral, &s.Sum, &s.Advance)
	for _, length := range [...]*time.Duration{&s.Covered, &s.LongestGap} {
		whole(p, length, 0)
	}
	var end sensors.Time
	for i := range list(p, &r.Pieces, 4) {
		p.piece(&r.Pieces[i], end)
		end = r.Pieces[i].Until
	}
	for i := range list(p, &r.Tallies, 20) {
		p.tally(&r.Tallies[i])
	}
}

func (p *packer) tally(t *frame.Tally) {
	whole(p, &t.Count, 0)
	p.times(&t.Covered, &t.Excused, &t.LongestGap, &t.Reached, &t.OpenGap)
	p.readings(t.Reached, &t.Min, &t.Max, &t.First, &t.Last)
	p.floats(&t.Integral, &t.Sum, &t.Extra[0], &t.Extra[1])
	for i := range list(p, &t.Weights, 2) {
		p.float(&t.Weights[i].Value)
		whole(p, &t.Weights[i].Time, 0)
	}
	present := 0
	if t.Spells != nil {
		present = 1
	}
	if whole(p, &present, 0); present == 0 {
		return
	}
	if p.reading {
		t.Spells = new(frame.Spells)
	}
	p.times(&t.Spells.Unclear, &t.Spells.Since, &t.Spells.Run.Start, &t.Spells.Run.End)
	p.float(&t.Spells.Latest)
	for _, stay := range [...]*frame.Stay{&t.Spells.Holds, &t.Spells.Fails} {
		whole(p, &stay.Visits, 0)
		p.times(&stay.Time, &stay.LongestVisit, &stay.Longest.Start, &stay.Longest.End)
		p.piece(&stay.First, 0)
		p.piece(&stay.Last, stay.First.Until)
	}
}

func (p *packer) readings(near sensors.Time, readings ...*sensors.Reading) {
	for _, reading := range readings {
		whole(p, &reading.Time, near)
		p.float(&reading.Value)
	}
}

func (p *packer) times(times ...*sensors.Time) {
	for _, t := range times {
		whole(p, t, 0)
	}
}

func (p *packer) floats(values ...*float64) {
	for _, value := range values {
		p.float(value)
	}
}

// piece is shortest where it starts at the end of the one before.
func (p *packer) piece(piece *sensors.Piece, end sensors.Time) {
	whole(p, &piece.From, end)
	whole(p, &piece.Until, piece.From)
	whole(p, &piece.Time, piece.From)
	p.float(&piece.Value)
}

// list handles the length of a list whose items take at least so many bytes each, and returns it.
func list[T any](p *packer, items *[]T, leastBytes int) int {
	n := len(*items)
	if whole(p, &n, 0); n < 0 || n > p.entries || p.reading && n > len(p.data)/leastBytes {
		p.failed = true
		return 0
	}
	if p.entries -= n; p.reading && n > 0 {
		*items = make([]T, n)
	}
	return n
}

// whole handles a number as its difference from one that is likely to be near it.
func whole[T ~int | ~int64](p *packer, value *T, near T) {
	if !p.reading {
		p.data = binary.AppendVarint(p.data, int64(*value-near))
	} else if step, size := binary.Varint(p.data); size > 0 {
		*value, p.data = near+T(step), p.data[size:]
	} else {
		p.failed = true
	}
}

// float reverses the bytes, so that a round number is a small one.
func (p *packer) float(value *float64) {
	reversed := int64(bits.ReverseBytes64(math.Float64bits(*value)))
	if whole(p, &reversed, 0); p.reading {
		*value = math.Float64frombits(bits.ReverseBytes64(uint64(reversed)))
	}
}
