package sensors

import "slices"

// An Arena is memory that one goroutine fills with lists of pieces and then empties all at once, so
// that following readings makes no garbage. It grows to what is asked of it. A nil Arena is the heap.
type Arena struct {
	slabs [][]Piece
	next  int     // the first slab that is not in use
	free  []Piece // the rest of the one before, with no length
}

// Slabs start small, for small questions, and double a few times.
const firstSlab, slabDoublings = 1 << 10, 6

// Open returns an empty list to append to, with room for so many pieces at least. It must be closed
// before another is opened.
func (a *Arena) Open(pieces int) []Piece {
	if a == nil {
		return slices.Grow([]Piece(nil), pieces)
	}
	if cap(a.free) <= pieces {
		if a.next == len(a.slabs) {
			a.slabs = append(a.slabs, nil)
		}
		if cap(a.slabs[a.next]) <= pieces {
			a.slabs[a.next] = make([]Piece, 0, max(pieces+pieces/16+1, firstSlab<<min(a.next, slabDoublings)))
		}
		a.free, a.next = a.slabs[a.next], a.next+1
	}
	return a.free
}

// Close returns a list from Open, which is then good until Reset.
func (a *Arena) Close(pieces []Piece) []Piece {
	if len(pieces) == 0 {
		return nil
	}
	if a != nil {
		used := min(len(pieces), cap(a.free)) // a longer list has moved to the heap
		a.free = a.free[used:used]
	}
	return slices.Clip(pieces)
}

// Reset lets all the lists be written over.
func (a *Arena) Reset() { a.next, a.free = 0, nil }
