package store

import (
	"context"
	"sync"

	"askcity/sensors"
)

// A History reads a store under a site's rules. Each call sees one moment of the database.
type History struct {
	Store *Store
	Rules func() (map[string]Rule, error) // by sensor ID; called once for each call
}

// A reader answers for one sensor after another, within a transaction.
type reader struct {
	*transaction
	cache   *cache
	tail    *tail
	rules   map[string]Rule
	scratch *column
}

var scratchColumns = sync.Pool{New: func() any { return new(column) }}

// A past is all that is stored of one sensor: blocks, and then runs that are in memory.
type past struct {
	cached *cachedSensor
	index  index
	runs   []run
	stale  staleness
}

func each[T any](ctx context.Context, h History, ids []string, answer func(*reader, *past) T) ([]T, error) {
	rules, err := h.Rules()
	if err != nil {
		return nil, err
	}
	s := h.Store
	t, err := s.beginRead()
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	if s.cache == nil || s.cache.version != t.state.blocks {
		s.cache = &cache{version: t.state.blocks, sensors: map[string]*cachedSensor{}}
	}
	r := &reader{transaction: t, cache: s.cache, rules: rules, scratch: scratchColumns.Get().(*column)}
	s.mu.Unlock()
	defer scratchColumns.Put(r.scratch)
	r.tail = t.tail()
	r.loadIndexes(ids)
	var p past
	results, err := sensors.Each(ctx, ids, func(id string) T {
		p = r.past(id)
		return answer(r, &p)
	})
	if !t.ok(err) {
		results = nil
	}
	return results, t.end()
}

// loadIndexes reads in one query the indexes of many sensors, unless the first one's is cached already.
func (r *reader) loadIndexes(ids []string) {
	const many = 8
	if len(ids) < many || r.cache.sensor(ids[0]) != nil {
		return
	}
	var missing []int64
	idOf := map[int64]string{}
	for _, id := range ids {
		if r.cache.sensor(id) == nil {
			number := r.number(id)
			missing, idOf[number] = append(missing, number), id
		}
	}
	var number int64
	var data []byte
	r.rows("SELECT sensor, data FROM indexes WHERE sensor IN (SELECT value FROM json_each(?))", []any{r.marshal(missing)}, []any{&number, &data}, func() error {
		x, err := decodeIndex(data)
		if err == nil {
			r.cache.keep(idOf[number], &cachedSensor{number: number, index: x})
		}
		return err
	})
}

func (r *reader) past(id string) past {
	sensor := r.cache.sensor(id)
	if sensor == nil {
		number := r.number(id)
		if sensor = (&cachedSensor{number: number, index: r.index(number)}); number != 0 && r.err == nil {
			r.cache.keep(id, sensor)
		}
	}
	p := past{cached: sensor, stale: r.staleness(sensor.number, r.rules[id])}
	p.index.blocks, p.runs = r.overlay(sensor.index, r.tail.of(sensor.number))
	return p
}

// decode returns the readings of one block, until the next call.
func (r *reader) decode(p *past, i int) run {
	*r.scratch = r.decodeOnto(r.cache.blocks.get(r.transaction, p.index.blocks[i].id), column{r.scratch.times[:0], r.scratch.values[:0]})
	return run{*r.scratch, p.index.blocks[i].pace}
}

func (r *reader) latest(p *past, at sensors.Time) sensors.Piece {
	piece := func(reading sensors.Reading, pace sensors.Time) sensors.Piece {
		return sensors.LatestPiece(reading, p.stale.at(reading.Time, pace))
	}
	for i := len(p.runs) - 1; i >= 0; i-- {
		if n := p.runs[i].upTo(at); n > 0 {
			return piece(p.runs[i].reading(n-1), p.runs[i].pace)
		}
	}
	if i := p.index.upTo(at) - 1; i >= 0 {
		if b := &p.index.blocks[i]; b.last() <= at {
			return piece(b.digest.Closing, b.pace)
		}
		if found, ok := r.inBlock(p, i, at); ok {
			return piece(found, p.index.blocks[i].pace)
		}
	}
	return sensors.Piece{}
}

// A bookmark is a reading lately looked up in the middle of a sensor's block, and when the next
// was taken. Questions at one past time, or at two, then decode each sensor's block once for each.
type bookmark struct {
	block   int64
	reading sensors.Reading
	next    sensors.Time
}

// inBlock returns the last reading up to a time that lies before a block's end.
func (r *reader) inBlock(p *past, i int, at sensors.Time) (sensors.Reading, bool) {
	block := p.index.blocks[i].id
	marks := &p.cached.bookmarks
	for k := range marks {
		if mark := marks[k].Load(); mark != nil && mark.block == block && mark.reading.Time <= at && at < mark.next {
			return mark.reading, true
		}
	}
	run := r.decode(p, i)
	n := run.upTo(at)
	if n == 0 {
		return sensors.Reading{}, false
	}
	if n < len(run.times) {
		marks[1].Store(marks[0].Swap(&bookmark{block, run.reading(n - 1), run.times[n]}))
	}
	return run.reading(n - 1), true
}

// tally gives a tally the readings that it needs, and calls drain, if there is one, between blocks.
func (r *reader) tally(p *past, tally *sensors.Tally, drain func()) {
	from, to := tally.Needs()
	add := func(run run) {
		end := run.upTo(to)
		c := run.slice(min(max(run.upTo(from)-1, 0), end), end)
		if hold, fixed := p.stale.hold(run.pace); fixed {
			tally.AddAll(c.times, c.values, hold)
			return
		}
		for i, taken := range c.times {
			tally.Add(c.reading(i), p.stale.at(taken, run.pace))
		}
	}
	for i, end := p.index.needed(from, to); i < end; i++ {
		b := &p.index.blocks[i]
		if hold, fixed := p.stale.hold(b.pace); !fixed || !b.digests(hold) || !tally.AddDigest(&b.digest, b.last()+hold) {
			add(r.decode(p, i))
		}
		if drain != nil {
			drain()
		}
	}
	for _, run := range p.runs {
		add(run)
	}
}

// Latest implements sensors.History.
func (h History) Latest(ctx context.Context, ids []string, at sensors.Time) ([]sensors.Piece, error) {
	return each(ctx, h, ids, func(r *reader, p *past) sensors.Piece { return r.latest(p, min(at, sensors.Forever)) })
}

// Summarise implements sensors.History.
func (h History) Summarise(ctx context.Context, query sensors.Query) ([]sensors.Summary, error) {
	return each(ctx, h, query.Sensors, func(r *reader, p *past) sensors.Summary {
		tally := sensors.NewTally(query, false)
		r.tally(p, &tally, nil)
		return tally.Summary()
	})
}

// Pieces implements sensors.History.
func (h History) Pieces(ctx context.Context, query sensors.Query) ([][]sensors.Piece, error) {
	return each(ctx, h, query.Sensors, func(r *reader, p *past) []sensors.Piece {
		tally := sensors.NewTally(query, true)
		tally.Reuse(query.Arena.Open(p.index.readings(tally.Needs())))
		r.tally(p, &tally, nil)
		return query.Arena.Close(tally.Pieces())
	})
}

var lentPieces = sync.Pool{New: func() any { return new([]sensors.Piece) }}

// StreamPieces is Pieces without garbage, and in memory that doesn't grow with the span. It visits
// each sensor in order, a block at a time and then once with last set. The pieces are good only
// during the visit.
func (h History) StreamPieces(ctx context.Context, query sensors.Query, visit func(sensor int, pieces []sensors.Piece, last bool)) error {
	pieces, next := lentPieces.Get().(*[]sensors.Piece), 0
	defer lentPieces.Put(pieces)
	_, err := each(ctx, h, query.Sensors, func(r *reader, p *past) struct{} {
		tally := sensors.NewTally(query, true)
		if tally.Reuse(*pieces); query.Cuts != nil {
			tally.Join(query.Cuts[next])
		}
		r.tally(p, &tally, func() {
			if closed := tally.Closed(); len(closed) > 0 {
				visit(next, closed, false)
				tally.Reuse(closed)
			}
		})
		*pieces = tally.Pieces()
		visit(next, *pieces, true)
		next++
		return struct{}{}
	})
	return err
}

// Frames implements sensors.History.
func (h History) Frames(ctx context.Context, query sensors.Query) ([][]sensors.Frame, error) {
	return each(ctx, h, query.Sensors, func(r *reader, p *past) []sensors.Frame {
		from, to := sensors.FrameTimes(query, r.latest(p, query.Span.Start))
		return r.frames(p.cached.number, from, to)
	})
}

// Extent implements sensors.History.
func (h History) Extent(ctx context.Context) (sensors.Span, error) {
	t, err := h.Store.beginRead()
	if err != nil {
		return sensors.Span{}, err
	}
	t.ok(ctx.Err())
	return sensors.Span{Start: t.state.first.V, End: t.state.last.V}, t.end()
}

// Scan visits what each sensor recorded within a span, NaNs included, in order and a part at a
// time. The slices are good only during the visit. It stops at visit's first error.
func (h History) Scan(ctx context.Context, ids []string, span sensors.Span, visit func(sensors.Series) error) error {
	var refused error
	next := 0
	_, err := each(ctx, h, ids, func(r *reader, p *past) struct{} {
		id := ids[next]
		next++
		send := func(c column) {
			end := c.upTo(span.End - 1)
			if c = c.slice(min(c.upTo(span.Start-1), end), end); len(c.times) == 0 || !r.ok(ctx.Err()) {
				return
			}
			series := sensors.Series{Sensor: id, Frames: r.frames(p.cached.number, c.times[0], c.last())}
			if series.Frames == nil {
				series.Times, series.Values = c.times, c.values
			}
			if r.err == nil {
				refused = visit(series)
				r.ok(refused)
			}
		}
		for i, end := p.index.needed(span.Start, span.End); i < end; i++ {
			send(r.decode(p, i).column)
		}
		for _, run := range p.runs {
			send(run.column)
		}
		return struct{}{}
	})
	if refused != nil {
		return refused
	}
	return err
}
