package nlu

import (
	"regexp"
	"slices"
	"strings"

	"askcity/nlu/when"
)

// An Order is a request to answer a question again and again.
type Order struct {
	when.Repetition
	Question string // without the verb and the schedule
}

const longestSchedule = 16 // words

var (
	orderWord = regexp.MustCompile(`\d+(?:[:.]\d+)*\pL*|[\pL'’]+|[,-]`)
	// An order's verb sends, in the first group, or only tells.
	orderVerb  = regexp.MustCompile(`(?i)(?:\b(?:please|(?:can|could|will|would) you)[\s,]+)*\b(?:((?:send|message|dm|text) (?:me|us))|(?:tell|give|show) (?:me|us)|let (?:me|us) know)\b`)
	orderStart = regexp.MustCompile(`(?i)^\s*(?:(?:hi|hey|hello|ok|okay|please|also|and|now|from now on|i(?:['’]d| would) like you to|i want you to)[\s,]+)*`)
	orderEnd   = regexp.MustCompile(`(?i)(?:[\s,]+(?:please|thanks|thank you|from now on))*[\s.!?]*$`)

	// After one of spanWords, a recurring time is the question's own: "the mean for every Monday".
	spanWords     = strings.Fields("for of in during over across on by than")
	limitWords    = strings.Fields("until till starting except and but utc gmt")
	reportWords   = strings.Fields("summary report digest update")
	questionWords = strings.Fields(", how what whether if which where who the a an")
)

// FindOrder splits a schedule from its question. A recurring time may as well be what a question is
// about, so it is a schedule only before an order ("every Monday, tell me…"), straight after its verb
// with a time of day, or at the end of an order to send.
func FindOrder(text string) (Order, bool) {
	if len(text) > MaxCharacters {
		return Order{}, false
	}
	text = orderStart.ReplaceAllString(text[:orderEnd.FindStringIndex(text)[0]], "")
	verb := orderVerb.FindStringSubmatchIndex(text)
	if verb == nil {
		return Order{}, false
	}
	rest, sends := text[verb[1]:], verb[2] >= 0
	order := func(r when.Repetition, question string) (Order, bool) {
		return Order{r, strings.Trim(question, " \t,:")}, true
	}
	if before, _ := orderWords(text[:verb[0]]); len(before) > 0 {
		r, used := leadingRepetition(before)
		if used == 0 || !r.Every && !sends || used < len(before) && !slices.Contains(limitWords, before[used]) {
			return Order{}, false
		}
		if used < len(before) { // every Monday at 8 until June
			r.Bad = when.BadSchedule
		}
		return order(r, rest)
	}
	words, at := orderWords(rest)
	if r, used := leadingRepetition(words); r.Every && r.Timed && used < len(words) && (sends || words[used-1] == "," || slices.Contains(questionWords, words[used])) {
		return order(r, rest[at[used][0]:])
	}
	if r, from := trailingRepetition(words); sends && from > 0 {
		return order(r, rest[:at[from][0]])
	}
	if sends && len(words) > 2 && words[0] == "a" && slices.Contains(reportWords, words[2]) { // a daily summary of the gym at 7
		for end := 3; end <= len(words); end++ {
			if r, ok := when.Repeats(slices.Concat(words[1:2], words[end:])); ok && r.Every {
				return order(r, "a summary"+rest[at[2][1]:at[end-1][1]])
			}
		}
	}
	return Order{}, false
}

func orderWords(text string) (words []string, at [][]int) {
	at = orderWord.FindAllStringIndex(text, -1)
	for _, span := range at {
		words = append(words, strings.ToLower(text[span[0]:span[1]]))
	}
	return words, at
}

// leadingRepetition returns the longest that the words start with, and how many it takes.
func leadingRepetition(words []string) (when.Repetition, int) {
	for used := min(len(words), longestSchedule); used > 0; used-- {
		if r, ok := when.Repeats(words[:used]); ok {
			return r, used
		}
	}
	return when.Repetition{}, 0
}

// trailingRepetition returns the longest that the words end in, and where it starts. It cuts none of the
// question's own times in two. One that goes on with a limit ("until June") is a bad one.
func trailingRepetition(words []string) (when.Repetition, int) {
	for from := 1; from < len(words); from++ {
		r, used := leadingRepetition(words[from:])
		if !r.Every || slices.Contains(spanWords, words[from-1]) {
			continue
		}
		opening := from + max(0, slices.IndexFunc(words[from:], func(word string) bool { return word == "every" || word == "each" }))
		if slices.ContainsFunc(when.Find(words[:opening]), func(m when.Match) bool { return m.From < from && from < m.To }) {
			continue
		}
		switch after := words[from+used:]; {
		case used == 2 && words[from] == "each" && slices.Contains([]string{"hour", "day", "week", "month"}, words[from+1]): // a breakdown
		case len(after) == 0:
			return r, from
		case r.Timed && slices.Contains(limitWords, after[0]):
			r.Bad = when.BadSchedule
			return r, from
		}
	}
	return when.Repetition{}, 0
}
