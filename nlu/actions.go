package nlu

import (
	"slices"
	"strings"

	"askcity/models/seq2seq"
	"askcity/nlu/link"
	"askcity/planner/divs"
)

// The decoder writes a program as actions: a function's symbol, then for each argument a
// constant's symbol or a pointer at a token. A name takes two pointers, its first and last token.

// A symbol is a function, a constant argument, or with neither, the end.
type symbol struct {
	function *divs.Function
	constant string
}

const (
	endName        = "."
	constantPrefix = "="
)

// constants lists the arguments that no token needs to give.
func constants(param divs.Param) []string {
	switch param {
	case divs.AmountParam:
		return []string{"0"} // "is there any…?"
	case divs.QuantityParam:
		// "How many are in the gym?", "what was the high?", "which way is it blowing?", "what is it drawing?"
		return []string{"occupancy", "temperature", "free spaces", "wind direction", "power", "door"}
	case divs.TimeParam:
		return []string{"all"} // "the highest ever"
	case divs.BandParam:
		return []string{"high", "low"} // "a lot of", "hardly any"
	}
	return param.Choices()
}

// constantName spells a constant as one word, for the model's card.
func constantName(constant string) string {
	return constantPrefix + strings.ReplaceAll(constant, " ", "+")
}

func symbolNames() []string {
	names := []string{seq2seq.End: endName}
	for _, f := range divs.Functions {
		if f.Unspoken {
			continue
		}
		names = append(names, f.Name)
		for _, param := range f.Params {
			for _, constant := range constants(param) {
				if !slices.Contains(names, constantName(constant)) {
					names = append(names, constantName(constant))
				}
			}
		}
	}
	return names
}

func parseSymbol(name string) (symbol, bool) {
	if constant, ok := strings.CutPrefix(name, constantPrefix); ok {
		return symbol{constant: strings.ReplaceAll(constant, "+", " ")}, true
	}
	f := divs.Lookup(name)
	return symbol{function: f}, f != nil || name == endName
}

// A question is a text as the network meets it.
type question struct {
	model  *Model
	text   string
	tokens []link.Token
	ties   []int // for each token, how many of its first quantities fit the context equally
	input  [][]int32

	setAside []string     // the unknown places of asides
	previous divs.Program // the last program of the conversation, if any
}

func (q *question) words(first, last int) string {
	return q.text[q.tokens[first].Start:q.tokens[last].End]
}

// strange reports whether token i is a word with no sense that the network has never met.
func (q *question) strange(i int) bool {
	return q.input[i][0] == StrangeWord || q.input[i][0] == nonWord
}

// fits reports whether token i can give an argument. A strange word can stand for a place
// or a quantity, so that the refusal can name it.
func (q *question) fits(i int, param divs.Param) bool {
	t := q.tokens[i]
	switch param {
	case divs.PlaceParam:
		return len(t.Places) > 0 || t.UnknownPlace || t.Kind != "" || q.strange(i)
	case divs.KindParam:
		return t.Kind != ""
	case divs.QuantityParam:
		return len(t.Quantities) > 0 || len(t.Adjectives) > 0 || t.Object == person || t.Amount != nil || q.strange(i) || isJudgement(t.Word)
	case divs.BandParam:
		return t.Amount == nil && t.Time == nil && len(t.Places) == 0
	case divs.ObjectParam:
		return t.Object != ""
	case divs.StateParam:
		return t.State != ""
	case divs.UnitParam:
		return t.Unit != ""
	case divs.AmountParam, divs.NumberParam:
		return t.Amount != nil
	case divs.TimeParam:
		return t.Time != nil || t.BadTime != ""
	case divs.DurationParam:
		return t.Duration != 0
	}
	return param == divs.NameParam
}

// A mask allows the actions that keep a program well typed.
type mask struct {
	*question
	stack   divs.Stack
	pending []divs.Param // the arguments still to come
}

func (m mask) Allows(action int32) bool {
	if token := int(action) - len(m.model.symbols); token >= 0 {
		return len(m.pending) > 0 && m.fits(token, m.pending[0])
	}
	s := m.model.symbols[action]
	switch {
	case len(m.pending) > 0:
		return slices.Contains(constants(m.pending[0]), s.constant)
	case s.function != nil:
		_, fits := m.stack.Apply(s.function)
		return fits
	}
	return action == seq2seq.End && m.stack.Complete()
}

func (m mask) After(action int32) seq2seq.Mask {
	if len(m.pending) > 0 {
		m.pending = m.pending[1:]
		return m
	}
	f := m.model.symbols[action].function
	m.stack, _ = m.stack.Apply(f)
	m.pending = slots(f)
	return m
}

// slots lists the argument that each action after f gives.
func slots(f *divs.Function) []divs.Param {
	if len(f.Params) == 1 && f.Params[0] == divs.NameParam {
		return []divs.Param{divs.NameParam, divs.NameParam}
	}
	return f.Params
}

// Teach returns the network's input for a text, and the actions that write a program. For
// each argument in turn, mention gives the bytes of the text that it comes from, or nothing
// for a constant. It is not ok where the linker finds no fitting token there.
func (p *Parser) Teach(text string, program divs.Program, mention func(argument int) (start, end int)) (seq2seq.Example, bool) {
	q := p.read(text, p.linker.Tokens(text))
	example := seq2seq.Example{Input: q.input}
	pointer := func(token int) int32 { return int32(len(p.model.symbols) + token) }
	argument := 0
	for _, call := range program {
		example.Output = append(example.Output, p.model.symbolIDs[call.Name])
		for i, param := range divs.Lookup(call.Name).Params {
			start, end := mention(argument)
			argument++
			if start == end {
				id, known := p.model.symbolIDs[constantName(call.Args[i])]
				if !known || !slices.Contains(constants(param), call.Args[i]) {
					return example, false
				}
				example.Output = append(example.Output, id)
				continue
			}
			var inside []int
			for j, t := range q.tokens {
				if t.Start < end && t.End > start && q.fits(j, param) {
					inside = append(inside, j)
				}
			}
			if len(inside) == 0 {
				return example, false
			}
			if param == divs.NameParam {
				example.Output = append(example.Output, pointer(inside[0]))
			}
			example.Output = append(example.Output, pointer(inside[len(inside)-1]))
		}
	}
	return example, len(q.tokens) > 0 && len(q.tokens) <= maxTokens
}
