package engine

import (
	"askcity/reasoner/lars/analysis"
	"askcity/reasoner/lars/plan"
	"askcity/reasoner/lars/syntax"
	"askcity/reasoner/lars/table"
)

// A relation is the state of one predicate.
type relation struct {
	*analysis.Predicate
	*plan.Relation
	input     batch // added for the next tick
	derived   batch // in this tick
	published int   // how much of derived the views have seen
	journal   journal

	// holding has each atom of a head predicate stamped with its horizon.
	// For any other predicate it is filled only if someone asks what holds.
	holding table.Table
	horizon int64 // the latest in holding

	elsewhen *table.Table     // atoms that an @ head put at another tick than its own, with that tick
	future   map[int64]*batch // those of them that are yet to come
}

func (r *relation) init(p *analysis.Predicate, planned *plan.Relation) {
	r.Predicate, r.Relation = p, planned
	r.holding, r.horizon, r.journal.since = table.New(p.Arity, 0, nil), table.Never, table.Never
	if r.Dated {
		elsewhen := table.New(p.Arity+1, 0, nil)
		r.elsewhen, r.future = &elsewhen, map[int64]*batch{}
	}
}

func (r *relation) reset() {
	r.input.clear()
	r.derived.clear()
	r.journal.reset()
	r.holding.Clear()
	r.horizon, r.published = table.Never, 0
	if r.Dated {
		r.elsewhen.Clear()
		clear(r.future)
	}
}

func (r *relation) isHead() bool { return len(r.Rules) > 0 }

// openRelation starts a tick: it takes in the input and what earlier ticks derived for this one.
func (e *Engine) openRelation(r *relation, withInput bool) {
	if r.derived.count > 0 {
		r.journal.file(&r.derived)
	}
	r.journal.trim(e.oldestEvidence(r), e.now)
	r.derived.known, r.published = e.now, 0
	if r.isHead() {
		r.holding.Tidy(e.now, 0)
	}
	if r.Timed && r.horizon >= e.now && r.Lasting {
		e.carry(r)
	}
	if in := &r.input; withInput && in.count > 0 {
		in.input, in.known, in.last = true, e.now, e.now
		for _, id := range r.Views {
			e.feed(&e.views[id], in, 0)
		}
		if r.isHead() {
			e.holdInput(r, in)
		}
		r.journal.file(in)
	}
	if !r.Dated {
		return
	}
	r.elsewhen.Tidy(e.now, r.memory())
	if due := r.future[e.now]; due != nil {
		for i := range due.count {
			e.derive(r, due.row(i, r.Arity), e.now)
		}
		e.dated = true
		delete(r.future, e.now)
	}
}

func (e *Engine) holdInput(r *relation, in *batch) {
	for i := range in.count {
		e.hold(r, in.row(i, r.Arity), e.now)
	}
}

// carry shows the views that count ticks the atoms that still hold from earlier ones.
func (e *Engine) carry(r *relation) {
	e.carried.clear()
	for row := range r.holding.Len() {
		if r.holding.Stamp(row) >= e.now {
			e.carried.add(r.holding.Key(row))
		}
	}
	for _, id := range r.Views {
		if v := &e.views[id]; v.Timed && !v.Tuples {
			e.feed(v, &e.carried, 0)
		}
	}
}

// hold notes that an atom holds from now until a tick, and says whether that is news.
func (e *Engine) hold(r *relation, args []word, until int64) bool {
	tail := r.holding.Tail(r.holding.Insert(args))
	if int64(tail[0]) >= until {
		return false
	}
	tail[0], r.horizon = word(until), max(r.horizon, until)
	return true
}

// derive concludes that an atom holds from now until a tick.
func (e *Engine) derive(r *relation, args []word, until int64) {
	if e.hold(r, args, until) {
		e.record(r, args, e.now, until)
	}
}

// deriveAt concludes that an atom holds at a tick, which is the last word of key.
func (e *Engine) deriveAt(r *relation, key []word) {
	args := key[:r.Arity]
	tick, ok := e.symbols.Value(key[r.Arity]).Tick()
	if !ok || tick < max(e.first, e.now-r.memory()) {
		return
	}
	if tick == e.now {
		e.dated = true
		e.derive(r, args, tick)
		return
	}
	tail := r.elsewhen.Tail(r.elsewhen.Insert(key))
	if int64(tail[0]) == tick {
		return
	}
	tail[0], e.dated = word(tick), true
	e.record(r, args, tick, tick)
	if tick > e.now {
		if r.future[tick] == nil {
			r.future[tick] = new(batch)
		}
		r.future[tick].add(args)
	}
}

func (e *Engine) record(r *relation, args []word, from, until int64) {
	if e.room--; e.room < 0 {
		e.work = -1
	}
	e.serial++
	b := &r.derived
	if b.count == 0 || until > b.last {
		b.last = until
	}
	b.add(args)
	b.marks = append(roomy(b.marks, 1), mark{from, until, e.serial})
}

// publish shows the views what has been derived since it last did, and says whether anything was.
func (e *Engine) publish(r *relation) bool {
	from := r.published
	if from == r.derived.count {
		return false
	}
	r.published = r.derived.count
	for _, id := range r.Views {
		if v := &e.views[id]; !v.Tuples {
			e.feed(v, &r.derived, from)
		}
	}
	return true
}

// current returns the table in which a predicate's atoms that hold now have a stamp of now or later.
func (e *Engine) current(predicate int) *table.Table {
	r := &e.relations[predicate]
	if batches := r.journal.batches; !r.isHead() && r.horizon < e.now && len(batches) > 0 && batches[len(batches)-1].known == e.now {
		r.holding.Clear()
		e.holdInput(r, &batches[len(batches)-1])
	}
	return &r.holding
}

// Each calls visit with the arguments of each of a predicate's atoms that hold now. It reuses args.
func (e *Engine) Each(predicate int, visit func(args []syntax.Value)) {
	if e.failure != nil {
		return
	}
	t := e.current(predicate)
	for row := range t.Len() {
		if t.Stamp(row) >= e.now {
			e.values = e.appendValues(e.values[:0], t.Key(row))
			visit(e.values)
		}
	}
}

func (e *Engine) appendValues(values []syntax.Value, words []word) []syntax.Value {
	for _, w := range words {
		values = append(values, e.symbols.Value(w))
	}
	return values
}

// Holds says whether an atom holds now.
func (e *Engine) Holds(predicate int, args []syntax.Value) bool {
	if e.failure != nil || len(args) != e.relations[predicate].Arity {
		return false
	}
	key := e.key[:len(args)]
	for i, v := range args {
		var known bool
		if key[i], known = e.symbols.Find(v); !known {
			return false
		}
	}
	t := e.current(predicate)
	row := t.Find(key)
	return row >= 0 && t.Stamp(row) >= e.now
}
