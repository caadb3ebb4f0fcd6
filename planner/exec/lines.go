package exec

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"askcity/internal/parallel"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
)

// A query asks for some rows of a series over a span. A reading taken at the very moment of now
// lasts for that millisecond.
type query struct {
	rows  []int
	span  sensors.Span
	arena *sensors.Arena // where its pieces may go
	// together says whether a span lies in one stretch that its amounts are added up over, if they are.
	together func(sensors.Span) bool
}

func (q query) of(rows []int) query {
	q.rows = rows
	return q
}

// About how many readings one goroutine follows at a time, which bounds its memory: of all its sensors, and of one.
const (
	readingsAtOnce = 1 << 18
	readingsOfOne  = 1 << 16
)

func interval(sensor *sensors.Sensor) time.Duration {
	return max(cmp.Or(sensor.Interval, sensors.DefaultInterval), time.Millisecond)
}

// pace returns about how many readings a row has in a millisecond.
func pace(row *plan.Row) (readings float64) {
	for _, sensor := range row.Sensors {
		readings += 1 / float64(millis(interval(sensor)))
	}
	return readings
}

// spacing returns the least time between a series' pieces, where rolling windows set one. Its chunks
// can then be longer, so that a long window is not read again for each of many.
func spacing(n plan.Node) sensors.Time {
	switch n := n.(type) {
	case *plan.Rolling:
		return millis(n.Length) / frame.MaxSlots
	case *plan.RuleSensor:
		return 0
	}
	inputs := n.Inputs()
	if len(inputs) == 0 || n.Head().Form != plan.Steps {
		return 0
	}
	least := sensors.Forever
	for _, input := range inputs {
		least = min(least, spacing(input))
	}
	return least
}

// chunks cuts a span into stretches in which some rows have few enough readings to hold at once.
func chunks(n plan.Node, rows []int, span sensors.Span) []sensors.Span {
	var readings, count float64
	for _, i := range rows {
		row := &n.Head().Rows[i]
		readings, count = readings+pace(row), count+float64(len(row.Sensors))
	}
	if least := spacing(n); least > 0 {
		readings = min(readings, count/float64(least))
	}
	for inner := range plan.Nodes(n) {
		if r, ok := inner.(*plan.Rolling); ok { // a window that is shorter than the readings' interval makes more pieces
			readings = max(readings, float64(len(rows))/float64(millis(r.Length)))
		}
	}
	atOnce := min(readingsAtOnce, max(count, 1)*readingsOfOne)
	length := sensors.Time(min(float64(span.End-span.Start), max(atOnce/readings, 1000)))
	var cut []sensors.Span
	for from := span.Start; from < span.End; from += length {
		cut = append(cut, sensors.Span{Start: from, End: min(from+length, span.End)})
	}
	return cut
}

// batches cuts rows into groups that have at most so many readings and cells over a span, or else one row.
func batches(h *plan.Header, rows []int, span sensors.Span, cellsOfRow int, most float64) (cut [][]int) {
	for len(rows) > 0 {
		n := 0
		for load := 0.0; n < len(rows); n++ {
			if load += pace(&h.Rows[rows[n]])*float64(span.End-span.Start) + float64(cellsOfRow); n > 0 && load > most {
				break
			}
		}
		cut, rows = append(cut, rows[:n]), rows[n:]
	}
	return cut
}

// inBatches calls work with a few of a node's rows at a time, on each processor.
func (x *run) inBatches(h *plan.Header, axis *frame.Axis, work func(rows []int) error) error {
	all := batches(h, frame.UpTo(len(h.Rows)), axis.Reach(), len(axis.Buckets), readingsAtOnce)
	return parallel.Each(len(all), func(i int) error { return work(all[i]) })
}

// The arenas for chunks, and the smaller ones for the chunks that those are made from.
var outerArenas, innerArenas = sync.Pool{New: newArena}, sync.Pool{New: newArena}

func newArena() any { return new(sensors.Arena) }

// inChunks calls work with the query for each chunk in turn. All of them use the same memory, which is not the query's own.
func (x *run) inChunks(n plan.Node, q query, work func(query) error) error {
	arenas := &outerArenas
	if q.arena != nil {
		arenas = &innerArenas
	}
	q.arena = arenas.Get().(*sensors.Arena)
	defer arenas.Put(q.arena)
	for _, q.span = range chunks(n, q.rows, q.span) {
		q.arena.Reset()
		if err := cmp.Or(work(q), x.ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// stream follows some rows of a series through a span, a chunk at a time. The lines' pieces are good
// only until take returns.
func (x *run) stream(n plan.Node, q query, take func(span sensors.Span, lines []frame.Line)) error {
	return x.inChunks(n, q, func(q query) error {
		lines, err := x.lines(n, q)
		if err == nil {
			take(q.span, lines)
		}
		return err
	})
}

// lines evaluates some rows of a series, or of a value by period. The caller may overwrite them.
func (x *run) lines(n plan.Node, q query) ([]frame.Line, error) {
	if n.Head().Form != plan.Steps {
		return x.periodLines(n, q)
	}
	switch n := n.(type) {
	case *plan.Read:
		return x.read(n, q)
	case *plan.Virtual:
		if n.Input.Head().Form == plan.Cells {
			return x.sample(n, q)
		}
		return x.lines(n.Input, q)
	case *plan.RuleSensor:
		return x.ruleLines(n, q)
	case *plan.Blend:
		return x.groupedLines(&n.Grouped, q, func(members []frame.Line) frame.Line {
			merged := frame.Merge(members, n.How, n.Measure.Amounts)
			if merged.Doubt.Has(frame.Unreachable) {
				merged.Pieces = nil
			}
			return merged
		})
	case *plan.Map:
		return x.mapLines(n.Input, q, func(row int, line frame.Line) frame.Line {
			if change := mapping(n, row); change != nil {
				return line.Map(change)
			}
			return frame.Line{Doubt: frame.NoUnit}
		})
	case *plan.Zip:
		return x.zipLines(&n.Pair, q, func(row int, a, b frame.Line) frame.Line {
			if n.Left[row] == plan.Missing {
				return b
			} else if n.Right[row] == plan.Missing {
				return a
			}
			return frame.Zip(a, b, n.Measure.Amounts, n.Operator.Apply)
		})
	case *plan.Mask:
		q.together = nil
		return x.zipLines(&n.Pair, q, func(_ int, a, truth frame.Line) frame.Line { return frame.Mask(a, truth) })
	case *plan.Rolling:
		return x.roll(n, q)
	case *plan.Usual:
		return x.usualLines(n, q)
	case *plan.Cost:
		return x.cost(n, q)
	case *plan.Test:
		return x.testLines(n, q)
	case *plan.Compare:
		return x.compareLines(n, q)
	case *plan.Not:
		return x.notLines(n, q)
	case *plan.Junction:
		return x.junctionLines(n, q)
	case *plan.Sweep:
		return x.sweepLines(n, q)
	case *plan.Sustained:
		return x.sustained(n, q)
	}
	return nil, fmt.Errorf("a %T can't be followed over time", n)
}

// periodLines follows a value by period, which holds throughout each.
func (x *run) periodLines(n plan.Node, q query) ([]frame.Line, error) {
	whole, err := once(x, n, func() ([]frame.Line, error) {
		f, err := x.frame(n, x.now)
		lines := make([]frame.Line, len(n.Head().Rows))
		for i := 0; i < len(lines) && err == nil; i++ {
			lines[i] = f.Line(i, n.Head().Truth)
		}
		return lines, err
	})
	return clipped(whole, q), err
}

func clipped(whole []frame.Line, q query) []frame.Line {
	lines := make([]frame.Line, len(q.rows))
	for k, i := range q.rows {
		if i < len(whole) {
			lines[k] = whole[i].Clip(q.span)
		}
	}
	return lines
}

// request returns one for some of a Read's rows.
func request(n *plan.Read, op source.Op, rows []int, span sensors.Span) source.Request {
	r := source.Request{Op: op, Objects: n.Objects, Query: sensors.Query{Sensors: make([]string, len(rows)), Span: span}}
	for k, i := range rows {
		r.Sensors[k] = n.IDs[i]
	}
	return r
}

// request returns the request for the query's rows of a Read.
func (q query) request(n *plan.Read, op source.Op) source.Request {
	r := request(n, op, q.rows, q.span)
	r.Arena = q.arena
	return r
}

// fetchLines returns the pieces that a request gives for some of a Read's rows.
func (x *run) fetchLines(n *plan.Read, rows []int, r source.Request) ([]frame.Line, error) {
	results, err := x.fetch(r)
	lines := make([]frame.Line, len(results))
	for k := range results {
		line := &lines[k]
		if line.Doubt = doubtOf(n, rows[k], &results[k]); line.Doubt.Has(frame.NoUnit) {
			continue
		}
		line.Pieces, line.Arena = results[k].Pieces, r.Arena
		x.includeNow(line.Pieces, r.Span)
	}
	return lines, err
}

// includeNow lets a piece that runs up to now last for that millisecond too, if a span takes it in.
func (x *run) includeNow(pieces []sensors.Piece, span sensors.Span) {
	if last := len(pieces) - 1; last >= 0 && span.End > x.now && pieces[last].Until == x.now {
		pieces[last].Until++
	}
}

func (x *run) read(n *plan.Read, q query) ([]frame.Line, error) {
	read := x.meter
	if n.Meter == plan.AsRead {
		read = func(n *plan.Read, q query) ([]frame.Line, error) {
			return x.fetchLines(n, q.rows, q.request(n, source.Pieces))
		}
	}
	lines, err := read(n, q)
	for k, line := range lines {
		if l := n.Conversions[q.rows[k]]; l != frame.Same {
			line.Map(l.Apply)
		}
	}
	return lines, err
}

// meter reads a dial on either side of the span too, from the last reading before that, however old.
func (x *run) meter(n *plan.Read, q query) ([]frame.Line, error) {
	var context time.Duration
	for _, i := range q.rows {
		every := interval(n.Rows[i].Sensors[0])
		context = max(context, min(frame.MeterContext, every*readingsOfOne/4), 2*sensors.StaleIntervals*every)
	}
	span := sensors.Span{Start: q.span.Start.Add(-context), End: min(q.span.End.Add(context), x.now+1)}
	dials, err := x.fetchLines(n, q.rows, query{rows: q.rows, span: span, arena: q.arena}.request(n, source.Pieces))
	if err != nil {
		return nil, err
	}
	spans := func(step sensors.Span) bool { return q.together != nil && q.together(step) }
	earlier := make([]source.Result, len(dials))
	if spans(sensors.Span{Start: span.Start, End: q.span.Start}) {
		if earlier, err = x.fetch(request(n, source.Latest, q.rows, sensors.Span{Start: span.Start, End: span.Start})); err != nil {
			return nil, err
		}
	}
	for k, dial := range dials {
		if last := earlier[k].Latest; last.Until > last.From && last.Until <= span.Start {
			dial.Pieces = slices.Insert(dial.Pieces, 0, last)
		}
		steps := frame.MeterSteps(dial.Pieces, n.Meter == plan.AsRate, spans)
		steps.Doubt, steps.Arena = steps.Doubt|dial.Doubt, q.arena
		dials[k] = steps.Clip(q.span)
	}
	return dials, nil
}

func (x *run) mapLines(input plan.Node, q query, change func(row int, line frame.Line) frame.Line) ([]frame.Line, error) {
	lines, err := x.lines(input, q)
	for k := 0; k < len(lines) && err == nil; k++ {
		lines[k] = change(q.rows[k], lines[k])
	}
	return lines, err
}

func (x *run) groupedLines(n *plan.Grouped, q query, combine func([]frame.Line) frame.Line) ([]frame.Line, error) {
	var rows []int
	for _, i := range q.rows {
		rows = append(rows, n.Groups[i]...)
	}
	members, err := x.lines(n.Input, q.of(rows))
	if err != nil {
		return nil, err
	}
	lines := make([]frame.Line, len(q.rows))
	for k, i := range q.rows {
		size := len(n.Groups[i])
		if lines[k], members = combine(members[:size]), members[size:]; size == 0 {
			lines[k].Doubt = frame.Unmeasured
		}
	}
	return lines, nil
}

// sides evaluates the two inputs of some of a pair's rows. A row that several share is read once,
// so they must not be overwritten.
func (x *run) sides(n *plan.Pair, q query) (first, second []frame.Line, err error) {
	side := func(input plan.Node, index []int) ([]frame.Line, error) {
		var wanted []int
		for _, i := range q.rows {
			if index[i] != plan.Missing && (wanted == nil || wanted[len(wanted)-1] != index[i]) {
				wanted = append(wanted, index[i])
			}
		}
		read, err := x.lines(input, q.of(wanted))
		lines := make([]frame.Line, len(q.rows))
		for k := 0; k < len(lines) && err == nil; k++ {
			if i := index[q.rows[k]]; i == plan.Missing {
				lines[k].Doubt = frame.Unmeasured
				continue
			} else if wanted[0] != i {
				wanted, read = wanted[1:], read[1:]
			}
			lines[k] = read[0]
		}
		return lines, err
	}
	if first, err = side(n.First, n.Left); err != nil {
		return nil, nil, err
	}
	second, err = side(n.Second, n.Right)
	return first, second, err
}

func (x *run) zipLines(n *plan.Pair, q query, combine func(row int, a, b frame.Line) frame.Line) ([]frame.Line, error) {
	lines, second, err := x.sides(n, q)
	for k := 0; k < len(lines) && err == nil; k++ {
		lines[k] = combine(q.rows[k], lines[k], second[k])
	}
	return lines, err
}
