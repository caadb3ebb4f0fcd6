package engine

import (
	"slices"

	"askcity/reasoner/lars/proof"
	"askcity/reasoner/lars/syntax"
	"askcity/reasoner/lars/table"
)

// A batch is the atoms of one predicate that arrived, or were derived, during one tick.
type batch struct {
	words []word
	count int
	marks []mark // of derived atoms; of input only if the program has a tuple window
	input bool
	known int64 // the tick
	last  int64 // the latest at which any of them holds
}

// A mark says when a derived atom holds, and in what order it came. Of input it has only the serial.
type mark struct {
	from, until int64
	serial      uint64
}

func (b *batch) add(row []word) {
	b.words = append(roomy(b.words, len(row)), row...)
	b.count++
}

// roomy doubles a list that lacks room. Append's smaller steps would leave four times its size as garbage.
func roomy[T any](list []T, room int) []T {
	if len(list)+room <= cap(list) {
		return list
	}
	return slices.Grow(list, max(len(list), room))
}

func (b *batch) row(i, arity int) []word { return b.words[i*arity : (i+1)*arity] }

func (b *batch) clear() { *b = batch{words: b.words[:0], marks: b.marks[:0]} }

// weight estimates the words of memory that the batch needs.
func (b *batch) weight() int { return 16 + len(b.words) + 3*len(b.marks) }

// Limits on the evidence kept for proofs, for each predicate. They never change an answer.
const (
	maxJournal     = 1 << 21 // words
	maxEvents      = 1 << 19 // given to the prover
	unboundedReach = 100     // past ticks kept, beyond its windows, of what feeds a recursion through time
)

// A journal keeps a predicate's recent batches as evidence, the oldest first.
type journal struct {
	batches []batch
	spare   []batch // emptied, for reuse
	weight  int
	since   int64 // nothing that holds at this tick or later has been dropped
	trimAt  int   // the weight at which to look for batches to drop
}

// file takes a batch, and leaves an empty one in its place.
func (j *journal) file(b *batch) {
	j.batches, j.weight = append(j.batches, *b), j.weight+b.weight()
	*b = batch{}
	if n := len(j.spare) - 1; n >= 0 {
		*b, j.spare = j.spare[n], j.spare[:n]
	}
}

// trim drops the batches that ended before a tick, and later ones while the journal is too heavy.
func (j *journal) trim(oldest, now int64) {
	if j.weight <= j.trimAt {
		return
	}
	kept := j.batches[:0]
	for _, b := range j.batches {
		if b.last >= now || b.last >= oldest && j.weight <= maxJournal {
			kept = append(kept, b)
			continue
		}
		j.weight, j.since = j.weight-b.weight(), max(j.since, b.last+1)
		j.recycle(b)
	}
	clear(j.batches[len(kept):])
	j.batches, j.trimAt = kept, j.weight+j.weight/8
}

// recycle keeps a batch's memory, unless most of it was left over from a burst.
func (j *journal) recycle(b batch) {
	if cap(b.words) <= 64*len(b.words)+1024 {
		b.clear()
		j.spare = append(j.spare, b)
	}
}

func (j *journal) reset() {
	for _, b := range j.batches {
		j.recycle(b)
	}
	clear(j.batches)
	*j = journal{batches: j.batches[:0], spare: j.spare, since: table.Never}
}

// memory returns how many past ticks of a predicate are of use to its windows or to proofs.
func (r *relation) memory() int64 {
	if r.Reach == syntax.Forever {
		return r.Window + unboundedReach
	}
	return r.Reach
}

// oldestEvidence returns the earliest tick of a predicate that a proof may need.
func (e *Engine) oldestEvidence(r *relation) int64 {
	oldest := e.now - r.memory()
	if e.plan.Tuples > 0 {
		oldest = min(oldest, e.arrivals.oldest(e.first))
	}
	return oldest
}

// History returns what the engine remembers, for proofs. It is valid until the next Eval.
func (e *Engine) History() proof.History {
	return proof.History{First: e.first, Now: e.now, Events: e.events, Tuples: func(size, tick int64) (int64, int64, bool) {
		return e.arrivals.window(size, tick, e.first)
	}}
}

func (e *Engine) events(predicate int) ([]proof.Event, int64) {
	r := &e.relations[predicate]
	since := max(e.first, r.journal.since, e.oldestEvidence(r))
	each := func(visit func(b *batch, i int, m mark)) {
		for n := range len(r.journal.batches) + 1 {
			b := &r.derived
			if n < len(r.journal.batches) {
				b = &r.journal.batches[n]
			}
			for i := range b.count {
				m := mark{from: b.known, until: b.known}
				if !b.input {
					m = b.marks[i]
				}
				if max(m.from, since) <= min(m.until, e.now) {
					visit(b, i, m)
				}
			}
		}
	}
	var total int64
	for {
		total = 0
		each(func(_ *batch, _ int, m mark) {
			total = min(total+min(m.until, e.now)-max(m.from, since)+1, maxEvents+1)
		})
		if total <= maxEvents || since == e.now {
			break
		}
		since = e.now - (e.now-since)/2
	}
	events := make([]proof.Event, 0, total)
	each(func(b *batch, i int, m mark) {
		event := proof.Event{Args: e.appendValues(make([]syntax.Value, 0, r.Arity), b.row(i, r.Arity)), Order: m.serial, Known: b.known}
		if b.input {
			if event.Arrival = 1; len(b.marks) > 0 {
				event.Arrival = int64(b.marks[i].serial)
			}
		}
		for event.Tick = max(m.from, since); event.Tick <= min(m.until, e.now); event.Tick++ {
			if m.from == b.known { // What holds for several ticks is as if derived at each.
				event.Known = event.Tick
			}
			events = append(events, event)
		}
	})
	return events, since
}
