package store

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/klauspost/compress/huff0"

	"askcity/sensors"
)

// blockReadings is the most that a block holds. Fewer would make the indexes large, and more
// would make a span's two ends slow to decode.
const blockReadings = 1536

// How a block's values are written.
const (
	asSteps   = iota // decimals, each as its difference from the one before
	asOffsets        // decimals, each as its distance above the least
	asBits           // any floats: each one's XOR with the one before, a byte's plane at a time
)

// How a string of bytes is written.
const (
	plainBytes = iota
	sameBytes
	huffmanBytes
)

// A codec turns blocks into bytes and back without loss. It holds only scratch space.
type codec struct {
	packing, unpacking huff0.Scratch
	wholes             []int64
	numbers            []uint64
	bytes              []byte
	out                packer
	huffman            bool // whether what is being written may use it
}

var codecs = sync.Pool{New: func() any { return &codec{packing: huff0.Scratch{Reuse: huff0.ReusePolicyNone}} }}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// encodeBlock packs from one to blockReadings readings, in order of time.
func encodeBlock(block column) []byte {
	c := codecs.Get().(*codec)
	defer codecs.Put(c)
	return c.encode(block, true)
}

// withoutHuffman returns a block in a form that is quicker to decode, or as it was if it is damaged.
func withoutHuffman(data unpacker) unpacker {
	c, scratch := codecs.Get().(*codec), scratchColumns.Get().(*column)
	defer codecs.Put(c)
	defer scratchColumns.Put(scratch)
	var err error
	if *scratch, err = decodeBlock(data, column{scratch.times[:0], scratch.values[:0]}); err != nil {
		return data
	}
	return *unseal(c.encode(*scratch, false))
}

func (c *codec) encode(block column, huffman bool) []byte {
	c.out, c.huffman = c.out[:0], huffman
	c.out.count(len(block.times))
	c.putTimes(block.times)
	c.putValues(block.values)
	return slices.Clone(c.out.sealed())
}

// decodeBlock appends the readings of a block that has been unsealed to a column.
func decodeBlock(data unpacker, onto column) (column, error) {
	c := codecs.Get().(*codec)
	defer codecs.Put(c)
	in := &data
	n, had := in.count(blockReadings), len(onto.times)
	if n == 0 {
		return onto, ErrDamaged
	}
	onto = column{slices.Grow(onto.times, n)[:had+n], slices.Grow(onto.values, n)[:had+n]}
	c.getTimes(in, onto.times[had:])
	c.getValues(in, onto.values[had:])
	return onto, in.err()
}

// putTimes writes the first time, and the steps as multiples of their common divisor.
func (c *codec) putTimes(times []sensors.Time) {
	c.out.time(times[0])
	if even(times) {
		c.out.time(times[1] - times[0])
		c.out.count(len(times) - 1)
		c.out = append(c.out, sameBytes, 1)
		return
	}
	steps := resize(c.numbers, len(times)-1)
	var unit uint64
	for i := range steps {
		step := uint64(times[i+1] - times[i])
		steps[i] = step
		for step != unit && step != 0 {
			unit, step = step, unit%step
		}
	}
	for i, step := range steps {
		if steps[i] = 1; step != unit {
			steps[i] = step / unit
		}
	}
	c.numbers = steps
	c.out.signed(int64(unit))
	c.putNumbers()
}

// even reports whether there are steps between times, all of one length.
func even(times []sensors.Time) bool {
	if len(times) < 2 {
		return false
	}
	step, due := times[1]-times[0], times[0]
	for _, time := range times {
		if time != due {
			return false
		}
		due += step
	}
	return true
}

func (c *codec) getTimes(in *unpacker, times []sensors.Time) {
	at, unit := in.time(), in.time()
	times[0] = at
	if small, large := c.getNumbers(in, len(times)-1); large == nil {
		fillTimes(times[1:], small, at, unit)
	} else {
		fillTimes(times[1:], large, at, unit)
	}
}

// fillTimes and fillValues are not inlined, since their callers leave their loops too few registers.
//
//go:noinline
func fillTimes[N byte | uint64](times []sensors.Time, steps []N, at, unit sensors.Time) {
	times = times[:len(steps)]
	for i, step := range steps {
		at += sensors.Time(step) * unit
		times[i] = at
	}
}

// smallSteps is unzigzag as a table, which is quicker.
var smallSteps = func() (steps [256]int64) {
	for number := range steps {
		steps[number] = unzigzag(uint64(number))
	}
	return steps
}()

//go:noinline
func fillValues[N byte | uint64](values []float64, numbers []N, layout int, base int64) {
	values = values[:len(numbers)]
	if layout == asOffsets {
		for i, number := range numbers {
			values[i] = float64(base + int64(number))
		}
		return
	}
	for i, number := range numbers {
		if uint64(number) < uint64(len(smallSteps)) {
			base += smallSteps[number]
		} else {
			base += unzigzag(uint64(number))
		}
		values[i] = float64(base)
	}
}

// scale fills c.wholes with the values in the fewest decimal places that keep them exact. It
// lists those that no number of places can keep, and gives up if they are over a quarter.
func (c *codec) scale(values []float64) (places int, exceptions []int, ok bool) {
	c.wholes = resize(c.wholes, len(values))
	if allWhole(values, c.wholes) {
		return 0, nil, true
	}
	var previous int64
	for i := 0; i < len(values); i++ {
		if whole, exact := scaled(values[i], places); exact {
			c.wholes[i], previous = whole, whole
			continue
		}
		more := places + 1
		for ; more < len(powersOfTen); more++ {
			if _, exact := scaled(values[i], more); exact {
				break
			}
		}
		if more < len(powersOfTen) {
			places, exceptions, previous, i = more, nil, 0, -1
			continue
		}
		c.wholes[i] = previous
		if exceptions = append(exceptions, i); len(exceptions) > len(values)/4 {
			return 0, nil, false
		}
	}
	return places, exceptions, true
}

// allWhole is scale's short cut for values with no decimals.
func allWhole(values []float64, wholes []int64) bool {
	wholes = wholes[:len(values)]
	for i, value := range values {
		whole, exact := unscaled(value)
		if !exact {
			return false
		}
		wholes[i] = whole
	}
	return true
}

func (c *codec) putValues(values []float64) {
	places, exceptions, ok := c.scale(values)
	if !ok {
		c.out.count(asBits)
		c.putBits(values)
		return
	}
	c.numbers = resize(c.numbers, len(values))
	numbers := c.numbers[:len(c.wholes)]
	base, previous, least := c.wholes[0], c.wholes[0], c.wholes[0]
	var steps, total uint64
	for i, whole := range c.wholes {
		step := zigzag(whole - previous)
		numbers[i], steps = step, steps+step
		total += uint64(whole)
		previous, least = whole, min(least, whole)
	}
	layout := asSteps
	if total-uint64(least)*uint64(len(values)) < steps {
		layout, base = asOffsets, least
		for i, whole := range c.wholes {
			numbers[i] = uint64(whole - least)
		}
	}
	c.out.count(layout)
	c.out.count(places)
	c.out.signed(base)
	c.putNumbers()
	c.out.count(len(exceptions))
	for _, i := range exceptions {
		c.out.count(i)
		c.out.float(values[i])
	}
}

func (c *codec) getValues(in *unpacker, values []float64) {
	layout := in.count(asBits)
	if layout == asBits {
		c.getBits(in, values)
		return
	}
	places, base := in.count(len(powersOfTen)-1), in.signed()
	if small, large := c.getNumbers(in, len(values)); large == nil {
		fillValues(values, small, layout, base)
	} else {
		fillValues(values, large, layout, base)
	}
	if places > 0 {
		for i := range values {
			values[i] /= powersOfTen[places]
		}
	}
	for range in.count(len(values)) {
		i := in.count(len(values) - 1)
		values[i] = in.float()
	}
}

func (c *codec) putBits(values []float64) {
	c.bytes = resize(c.bytes, len(values))
	for shift := 0; shift < 64; shift += 8 {
		var previous byte
		for i, value := range values {
			b := byte(math.Float64bits(value) >> shift)
			c.bytes[i], previous = b^previous, b
		}
		c.putBytes()
	}
}

func (c *codec) getBits(in *unpacker, values []float64) {
	c.numbers = resize(c.numbers, len(values))
	clear(c.numbers)
	for shift := 0; shift < 64; shift += 8 {
		var previous byte
		for i, b := range c.getBytes(in, len(values)) {
			previous ^= b
			c.numbers[i] |= uint64(previous) << shift
		}
	}
	for i, bits := range c.numbers {
		values[i] = math.Float64frombits(bits)
	}
}

// putNumbers writes c.numbers as varints, compressed.
func (c *codec) putNumbers() {
	bytes := resize(c.bytes, len(c.numbers))
	var bits uint64
	for i, number := range c.numbers {
		bytes[i], bits = byte(number), bits|number
	}
	if bits >= 0x80 { // some take more than a byte
		bytes = bytes[:0]
		for _, number := range c.numbers {
			bytes = binary.AppendUvarint(bytes, number)
		}
	}
	c.bytes = bytes
	c.out.count(len(bytes))
	c.putBytes()
}

// getNumbers reads n numbers. They are small where each took one byte, and otherwise large.
func (c *codec) getNumbers(in *unpacker, n int) (small []byte, large []uint64) {
	bytes := c.getBytes(in, in.count(n*binary.MaxVarintLen64))
	if len(bytes) == n {
		return bytes, nil
	}
	c.numbers = resize(c.numbers, n)
	large = c.numbers
	for i, at := 0, 0; i < len(large); i++ {
		if at < len(bytes) && bytes[at] < 0x80 {
			large[i], at = uint64(bytes[at]), at+1
			continue
		}
		number, size := binary.Uvarint(bytes[at:])
		if size <= 0 {
			in.fail()
			break
		}
		large[i], at = number, at+size
	}
	return nil, large
}

// putBytes writes c.bytes, whose length the reader knows, in the shortest of three ways.
func (c *codec) putBytes() {
	err := huff0.ErrIncompressible
	var packed []byte
	if len(c.bytes) > 0 && c.huffman {
		packed, _, err = huff0.Compress1X(c.bytes, &c.packing)
	}
	switch {
	case err == nil:
		c.out.count(huffmanBytes)
		c.out.count(len(packed))
		c.out = append(c.out, packed...)
	case errors.Is(err, huff0.ErrUseRLE):
		c.out = append(c.out, sameBytes, c.bytes[0])
	default:
		c.out = append(append(c.out, plainBytes), c.bytes...)
	}
}

func (c *codec) getBytes(in *unpacker, n int) []byte {
	c.bytes = resize(c.bytes, n)
	switch in.count(huffmanBytes) {
	case plainBytes:
		return in.bytes(n)
	case sameBytes:
		for filled := copy(c.bytes, in.bytes(1)); filled < n; filled *= 2 {
			copy(c.bytes[filled:], c.bytes[:filled])
		}
		return c.bytes
	}
	table, packed, err := huff0.ReadTable(in.bytes(in.count(n)), &c.unpacking)
	if err == nil {
		if bytes, err := table.Decoder().Decompress1X(c.bytes[:0:n], packed); err == nil && len(bytes) == n {
			return bytes
		}
	}
	in.fail()
	return c.bytes
}
