package exec

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/reasoner/lars"
	"askcity/sensors"
)

// A player gives an engine a site's facts and the readings in force, tick by tick.
type player struct {
	*plan.Rules
	engine      Engine
	feeds       []*feed      // those of one series side by side
	start, step sensors.Time // the time of tick 0, and between two
}

// A feed is a plan.Feed that is being played.
type feed struct {
	plan.Feed
	place  lars.Value
	pieces []sensors.Piece // still to come, of the stretch that has been read
	doubt  frame.Doubt
	lapsed int64 // the last tick at which it had no reading, or -1
}

// player returns one that starts early enough for the rules' windows to be full at a time.
func (x *run) player(rules *plan.Rules, feeds []plan.Feed, first, step sensors.Time) *player {
	p := &player{Rules: rules, engine: x.engine(rules.Program), start: first - sensors.Time(rules.Reach)*step, step: step}
	for _, f := range feeds {
		p.feeds = append(p.feeds, &feed{Feed: f, place: lars.Symbol(f.Place), lapsed: -1})
	}
	return p
}

func (p *player) timeOf(tick int64) sensors.Time { return p.start + sensors.Time(tick)*p.step }

// ticksBefore returns how many ticks come before a time.
func (p *player) ticksBefore(end sensors.Time) int64 {
	return int64((end - p.start + p.step - 1) / p.step)
}

// ticksAtOnce returns for how many ticks the readings can be held in memory.
func (p *player) ticksAtOnce() int64 {
	var readings float64
	for _, f := range p.feeds {
		readings += pace(&f.Node.Head().Rows[f.Row]) * float64(p.step)
	}
	return int64(max(1, min(readingsAtOnce/2/readings, MaxAtoms)))
}

// load reads each feed over a span, with one query for each series.
func (x *run) load(feeds []*feed, span sensors.Span) error {
	for len(feeds) > 0 {
		q := query{span: span}
		for len(q.rows) < len(feeds) && feeds[len(q.rows)].Node == feeds[0].Node {
			q.rows = append(q.rows, feeds[len(q.rows)].Row)
		}
		lines, err := x.lines(feeds[0].Node, q)
		if err != nil {
			return err
		}
		truth := feeds[0].Node.Head().Truth
		for k, line := range lines {
			feeds[k].doubt |= line.Doubt
			feeds[k].pieces = slices.DeleteFunc(line.Pieces, func(p sensors.Piece) bool { return math.IsNaN(p.Value) || truth && p.Value == frame.Unclear })
		}
		feeds = feeds[len(q.rows):]
	}
	return nil
}

// play evaluates the ticks from one up to another, and visits each.
func (x *run) play(p *player, from, to int64, visit func(tick int64) error) error {
	err := x.load(p.feeds, sensors.Span{Start: p.timeOf(from), End: p.timeOf(to-1) + 1})
	for tick := from; tick < to && err == nil; tick++ {
		at := p.timeOf(tick)
		for _, atom := range p.Facts {
			err = cmp.Or(err, p.engine.Add(atom.Predicate, atom.Args...))
		}
		for _, f := range p.feeds {
			for len(f.pieces) > 0 && f.pieces[0].Until <= at {
				f.pieces = f.pieces[1:]
			}
			if len(f.pieces) == 0 || f.pieces[0].From > at {
				f.lapsed = tick
			} else {
				err = cmp.Or(err, p.engine.Add(f.Predicate, f.place, lars.Number(f.pieces[0].Value)))
			}
		}
		if err = cmp.Or(err, p.engine.Eval(tick)); err != nil {
			return plan.Refuse(plan.RulesFailed, p.Name, err)
		}
		err = cmp.Or(visit(tick), x.ctx.Err())
	}
	return err
}

// A Tick is one of a replay's. Its engine has just evaluated it, and moves on to the next.
type Tick struct {
	Number int64
	Time   time.Time // in the site's zone
	Engine Engine
}

// Replay runs rules over a site's history with a tick every so often, and visits each tick of the
// plan's time that has passed. It holds a day of readings at most, and has no limit on its length.
func (e *Executor) Replay(ctx context.Context, n *plan.Replay, site *sensors.Catalogue, now time.Time, every time.Duration, visit func(Tick) error) error {
	x := e.start(ctx, n, site, now)
	w, err := x.window(&n.Header)
	if err != nil || unseen(w) != 0 {
		return err
	}
	parts := slices.Clone(w.Parts)
	last := &parts[len(parts)-1]
	if w.Closed && last.End == w.Span.End {
		last.End++
	}
	p := x.player(&n.Rules, n.Feeds, parts[0].Start, millis(every))
	ticks, size := p.ticksBefore(last.End), max(1, min(p.ticksAtOnce(), int64(day/every)))
	for from := int64(0); from < ticks && err == nil; from += size {
		stretch := x.aside()
		stretch.spent = &effort{}
		err = stretch.play(p, from, min(from+size, ticks), func(tick int64) error {
			at := p.timeOf(tick)
			for parts[0].End <= at {
				parts = parts[1:]
			}
			if at < parts[0].Start {
				return nil
			}
			return visit(Tick{tick, at.In(x.clock.Location()), p.engine})
		})
	}
	return err
}
