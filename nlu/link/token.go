// Package link cuts a question into tokens, and ties each to what it can mean on one site.
// It decides no program: a token lists all its senses, and the network chooses among them.
package link

import (
	"time"

	"askcity/planner/divs"
	"askcity/sensors/quantity"
)

// A Token is a word, a symbol, or a phrase that names one thing. The tokens of a question
// don't overlap, and leave out nothing but spaces and idle punctuation.
type Token struct {
	Start, End int    // byte offsets in the question
	Word       string // folded, and with a typo mended; a phrase's words are joined by spaces
	Mended     bool   // a typo was mended to get here
	English    bool   // every word of it is in the dictionary
	Name       bool   // it is quoted, or capitalised within a sentence

	Places       []string // catalogue names that fit equally well
	UnknownPlace bool     // it reads as a place's name, but as none of this site's
	Similar      []string // places like an unknown one, to suggest
	Perhaps      []string // places whose name has this word, which is more likely an ordinary one
	Kind         string   // a kind of place, in the singular: "street", "car park", "place"
	Plural       bool     // of a kind or an object

	Quantities []string    // the quantities or numeric virtual sensors that it names, likeliest first
	Topic      bool        // it names them only loosely: "air quality", "traffic"
	Adjectives []Adjective // the bands that it names, likeliest first
	Degree     Degree
	Direction  quantity.Direction // the way that its first Adjective points

	Object string // a kind of object
	State  string // a state, action or description of an object

	Amount   *divs.Amount // a number, with any unit that follows it
	Ordinal  bool         // the number is written as "95th"
	Unit     string       // the symbol of a unit that stands alone: "in Fahrenheit"
	Time     *divs.Time
	Except   *divs.Time // a period that is left out of Time: "outside school hours"
	BadTime  string     // why something written as a time is none: "31 February"
	Duration time.Duration
}

// An Adjective is a word's sense as a band of one quantity, or as a yes/no virtual sensor,
// whose name then fills both fields.
type Adjective struct{ Quantity, Band string }

// A Degree is an adjective's form.
type Degree uint8

// The degrees: warm, warmer, warmest.
const (
	Positive Degree = iota
	Comparative
	Superlative
)
