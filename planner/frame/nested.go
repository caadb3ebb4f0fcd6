package frame

import (
	"math"

	"askcity/sensors"
)

// Whole reports whether a bucket's cell stands for all of its period, and so can be part of an average.
func (c Cell) Whole() bool { return !c.Lacking() && !c.Doubt.Has(Cut|Short) }

// Over reduces some buckets of a row to one cell, with each bucket counting once. Those that can't
// be told are left out, unless what was seen of them already bears on the result.
func (r Reduction) Over(row []Cell, axis *Axis, buckets []int) Cell {
	if r.Op.OfTruths() {
		return r.count(row, axis, buckets)
	}
	// The buckets are laid end to end, a second each, and reduced as a line is.
	trait := traits[r.Op]
	var values, lows, highs []sensors.Piece
	var doubt Doubt
	var asked, whole int
	var margin float64
	for k, i := range buckets {
		c := row[i]
		if c.Doubt.Has(Empty) {
			continue
		}
		if asked++; c.Whole() {
			whole, margin = whole+1, max(margin, c.High-c.Value, c.Value-c.Low)
		} else if doubt |= c.Doubt; !c.Known() || !r.takesPartOf(c) {
			continue
		}
		piece := func(value float64) sensors.Piece {
			at := sensors.Time(k) * 1000
			return sensors.Piece{Reading: sensors.Reading{Time: at, Value: value}, From: at, Until: at + 1000}
		}
		if !c.Whole() && trait.accrues {
			c.Value = c.Low
		}
		values, lows, highs = append(values, piece(c.Value)), append(lows, piece(c.Low)), append(highs, piece(c.High))
	}
	switch {
	case asked == 0:
		return Unknown(Empty)
	case len(values) == 0:
		return Unknown(doubt)
	}
	reduce := func(pieces []sensors.Piece) (float64, Witness) {
		var t Tally
		end := pieces[len(pieces)-1].Until
		t.add(r.Want(), sensors.Span{End: end}, end, pieces)
		return r.measure(&t)
	}
	value, witness := reduce(values)
	c := Around(value, 0)
	if c.Coverage = float64(whole) / float64(asked); witness.Set {
		c.Witness = Witness{Span: axis.Buckets[buckets[witness.Start/1000]].Span, Set: true}
	}
	switch r.Op {
	case Min, Max, Mean, Loudness, Percentile, Total: // which rise with each of their parts
		c.Low, _ = reduce(lows)
		c.High, _ = reduce(highs)
	case Extent, Change, Swing:
		c.Low, c.High = Shift(value, -trait.margins*margin), Shift(value, trait.margins*margin)
	}
	if whole < asked {
		if c.Doubt = LeftOut; !trait.steady || trait.accrues || c.Coverage < BucketCoverage {
			c = r.opened(c)
		}
	}
	return c
}

// takesPartOf reports whether what was seen of a bucket bounds it on the side that matters: half a
// day's rain can make it the wettest, but never the driest.
func (r Reduction) takesPartOf(c Cell) bool {
	switch r.Op {
	case Max, Total:
		return !math.IsInf(c.Low, 0)
	case Min:
		return !math.IsInf(c.High, 0)
	}
	return false
}

// count reduces the truths of some buckets. The upper bound is what it would be if all that are
// undecided held.
func (r Reduction) count(row []Cell, axis *Axis, buckets []int) Cell {
	var yes, no, open, run, longest, hopeful, longestHopeful, spells float64
	var doubt Doubt
	var witness Witness
	for k, i := range buckets {
		switch c := row[i]; {
		case c.Doubt.Has(Empty):
		case c.Verdict() == Yes:
			if run == 0 {
				spells++
			}
			yes, run, hopeful = yes+1, run+1, hopeful+1
		case c.Verdict() == No:
			no, run, hopeful = no+1, 0, 0
		default:
			open, run, hopeful, doubt = open+1, 0, hopeful+1, doubt|c.Doubt
		}
		if longestHopeful = max(longestHopeful, hopeful); run > longest {
			first := axis.Buckets[buckets[k+1-int(run)]]
			longest, witness = run, Witness{Span: sensors.Span{Start: first.Start, End: axis.Buckets[i].End}, Set: true}
		}
	}
	switch {
	case yes+no+open == 0:
		return Unknown(Empty)
	case yes+no == 0:
		return Unknown(doubt)
	}
	c := Cell{Value: yes, Low: yes, High: yes + open, Coverage: (yes + no) / (yes + no + open)}
	switch all := yes + no + open; r.Op {
	case Share:
		c.Value, c.Low, c.High = Tidy(100*yes/(yes+no)), Tidy(100*yes/all), Tidy(100*(yes+open)/all)
	case Longest:
		c.Value, c.Low, c.High, c.Witness = longest, longest, longestHopeful, witness
	case Times:
		c.Value, c.Low, c.High = spells, max(spells-open, min(spells, 1)), spells+open
	}
	if open > 0 {
		c.Doubt = LeftOut
	}
	return c
}

// In returns a cell that was reduced over finer buckets as that of a coarser one.
func (r Reduction) In(c Cell, bucket Bucket) Cell {
	if c.Known() && c.Coverage < BucketCoverage {
		c.Doubt |= Thin
	}
	if c.Known() && c.Open() && r.Op.Accrues() {
		c.Doubt |= Short
	}
	if c.Known() && bucket.Cut {
		c = r.opened(c)
		c.Doubt |= Cut
	}
	return c
}
