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

const unclearOrder = "I can't tell whether that is a schedule. For one, say “send me … every Monday at 8”. For past readings, ask about “Mondays”."

var (
	orderWord = regexp.MustCompile(`\d+(?:[:.]\d+)*\pL*|[\pL'’]+|[,-]`)
	// An order's verb sends (the first group), may mean to (the second), or only tells.
	orderVerb = regexp.MustCompile(`(?i)(?:\b(?:please|(?:can|could|will|would) you)[\s,]+)*\b(?:((?:send|message|dm|text) (?:me|us))|(let (?:me|us) know|(?:i|we)(?:['’]?d like| would like| want| need)(?: to (?:get|have|receive))?|(?:can|could) (?:i|we) (?:get|have))|(?:tell|give|show) (?:me|us))\b`)
	// standingVerb asks to be told later, and never about the past.
	standingVerb = regexp.MustCompile(`(?i)\b(?:(?:alert|notify|warn|ping|remind|wake|update|e-?mail) (?:me|us)|keep (?:me|us) (?:posted|updated|informed)|be (?:alerted|notified|warned|told)|(?:let (?:me|us) know|(?:message|text|dm) (?:me|us)|an? (?:alert|alarm|warning|notification|message|heads up)) (?:if|when|whenever))\b`)
	recall       = regexp.MustCompile(`(?i)\bremind (?:me|us),? (?:what|how|which|where)\b`)
	orderStart   = regexp.MustCompile(`(?i)^\s*(?:(?:hi|hey|hello|ok|okay|please|also|and|now|from now on|i(?:['’]d| would) like you to|i want you to)[\s,]+)*`)
	orderEnd     = regexp.MustCompile(`(?i)(?:[\s,]+(?:please|thanks|thank you|from now on))*[\s.!?]*$`)

	// After one of spanWords, a recurring time is the question's own: "the mean for every Monday".
	spanWords     = strings.Fields("for of in during over across on by than")
	limitWords    = strings.Fields("until till starting except and but utc gmt")
	reportWords   = strings.Fields("summary report digest update")
	questionWords = strings.Fields(", how what whether if which where who the a an")
)

// FindOrder splits a schedule from its question. A recurring time may as well be what a question is
// about, so it is a schedule only before an order ("every Monday, tell me…"), straight after its verb
// with a time of day, or at the end of an order to send. "Let me know" and "I'd like" send only with a
// time of day or a word for a report.
func FindOrder(text string) (Order, bool) {
	if len(text) > MaxCharacters {
		return Order{}, false
	}
	text = orderStart.ReplaceAllString(text[:orderEnd.FindStringIndex(text)[0]], "")
	verb := orderVerb.FindStringSubmatchIndex(text)
	if verb == nil {
		return Order{}, false
	}
	rest, sends, wishes := text[verb[1]:], verb[2] >= 0, verb[4] >= 0
	words, at := orderWords(rest)
	says := func(some ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(some, word) })
	}
	order := func(r when.Repetition, question string) (Order, bool) {
		r, question = takeClock(r, question)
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
	if len(words) == 0 || words[0] == "if" || wishes && words[0] == "to" { // an alert, or "I'd like to know"
		return Order{}, false
	}
	if r, used := leadingRepetition(words); r.Every && r.Timed && used < len(words) && (sends || words[used-1] == "," || slices.Contains(questionWords, words[used])) {
		return order(r, rest[at[used][0]:])
	}
	if r, from := trailingRepetition(words); (sends || wishes) && from > 0 {
		found, _ := order(r, rest[:at[from][0]])
		if wishes && !says(reportWords...) && (!found.Timed || says("was", "were", "did")) {
			found.Bad = unclearOrder
		}
		return found, true
	}
	if (sends || wishes) && len(words) > 2 && words[0] == "a" && slices.Contains(reportWords, words[2]) { // a daily summary of the gym at 7
		for end := 3; end <= len(words); end++ {
			if r, ok := when.Repeats(slices.Concat(words[1:2], words[end:])); ok && r.Every {
				return order(r, "a summary"+rest[at[2][1]:at[end-1][1]])
			}
		}
	}
	return Order{}, false
}

// AsksToBeTold reports whether the words ask for a message later, and not for an answer now.
func AsksToBeTold(text string) bool {
	return standingVerb.MatchString(text) && !recall.MatchString(text)
}

// takeClock moves a question's only time of day to a schedule that has none. One that is part of a
// longer time, such as "yesterday at 3pm", stays.
func takeClock(r when.Repetition, question string) (when.Repetition, string) {
	if r.Timed || r.Bad != "" {
		return r, question
	}
	words, at := orderWords(question)
	times, timed, rest := when.Find(words), r, question
	for from := 0; from < len(words); from++ {
		for to := min(len(words), from+longestSchedule); to > from; to-- {
			with, ok := r.At(words[from:to])
			isTime := to == len(words) && words[from] == "at" && (from == 0 || !slices.Contains([]string{"is", "was", "are"}, words[from-1]))
			for _, m := range times {
				if m.From < to && from < m.To {
					isTime, ok = isTime || m.Duration == 0, ok && from <= m.From && m.To <= to
				}
			}
			if !ok || !isTime {
				continue
			}
			if timed.Timed {
				return r, question
			}
			timed, rest, from = with, strings.TrimRight(question[:at[from][0]], " ")+question[at[to-1][1]:], to-1
		}
	}
	return timed, rest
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
