package sensors

import "slices"

// An Arena is memory that one goroutine fills with lists of pieces and then empties all at once, so
// that following readings makes no garbage. It grows to what was asked of it. A nil Arena is the heap.
type Arena struct {
	memory []Piece
	used   int // which may be more than there is
}

// Open returns an empty list to append to, with room for so many pieces at least. It must be closed
// before another is opened.
func (a *Arena) Open(pieces int) []Piece {
	if a == nil || a.used+pieces >= len(a.memory) {
		return slices.Grow([]Piece(nil), pieces)
	}
	return a.memory[a.used:a.used]
}

// Close returns a list from Open, which is then good until Reset.
func (a *Arena) Close(pieces []Piece) []Piece {
	if len(pieces) == 0 {
		return nil
	}
	if a != nil {
		a.used += len(pieces)
	}
	return slices.Clip(pieces)
}

// Reset lets all the lists be written over.
func (a *Arena) Reset() {
	if a == nil {
		return
	}
	if a.used > len(a.memory)*4/5 {
		a.memory = make([]Piece, a.used*3/2)
	}
	a.used = 0
}
