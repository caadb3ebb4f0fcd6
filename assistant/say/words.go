package say

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"askcity/planner/divs"
	"askcity/planner/exec"
)

// How many places a sentence names before it counts the rest, how many undecided ones, and how many values a list gives.
const (
	maxNamed  = 8
	maxDoubts = exec.MaxExplained
	maxListed = 20
)

// number writes a value with its thousands marked, to two decimals or, below 1, three figures.
func number(value float64) string {
	decimals := 2
	if size := math.Abs(value); size > 0 && size < 1 {
		decimals = min(2-int(math.Floor(math.Log10(size))), 9)
	}
	return spell(value, decimals)
}

// spell writes a value to at most so many decimals, or with -1 to as many as it has.
func spell(value float64, decimals int) string {
	if math.Abs(value) >= 1e15 {
		return strconv.FormatFloat(value, 'g', 4, 64)
	}
	text, fraction, _ := strings.Cut(strconv.FormatFloat(math.Abs(value), 'f', decimals, 64), ".")
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		text += "." + fraction
	}
	if value < 0 && text != "0" {
		return "-" + text
	}
	return text
}

var singulars = map[string]string{"people": "person", "vehicles": "vehicle", "spaces": "space", "times": "time"}

var currencySigns = map[string]string{"GBP": "£", "EUR": "€", "USD": "$"}

func withUnit(digits, unit string) string {
	switch {
	case unit == "" || unit == "%" || unit == "°":
		return digits + unit
	case currencySigns[unit] != "":
		size, negative := strings.CutPrefix(digits, "-")
		if _, pence, _ := strings.Cut(size, "."); len(pence) == 1 {
			size += "0"
		}
		return only(negative, "-") + currencySigns[unit] + size
	case digits == "1" && singulars[unit] != "":
		return "1 " + singulars[unit]
	}
	return digits + " " + unit
}

// Amount writes a value with its unit: "1,412 ppm".
func Amount(value float64, unit string) string { return withUnit(number(value), unit) }

// percent rounds a share down, so that only the whole is 100%.
func percent(share float64) string {
	if share > 0 && share < 0.01 {
		return "under 1%"
	}
	return strconv.Itoa(int(share*100+1e-9)) + "%"
}

// Lasting writes a duration in its two largest units: "2 h 10 min".
func Lasting(d time.Duration) string {
	pair := func(large time.Duration, largeName string, small time.Duration, smallName string) string {
		rounded := d.Round(small)
		text := fmt.Sprintf("%d %s", rounded/large, largeName)
		if rest := rounded % large / small; rest > 0 {
			text += fmt.Sprintf(" %d %s", rest, smallName)
		}
		return text
	}
	switch d = d.Round(time.Second / 10); {
	case d < 0:
		return "-" + Lasting(-max(d, -math.MaxInt64))
	case d == 0:
		return "0 min"
	case d < time.Minute:
		return number(d.Seconds()) + " s"
	case d < time.Hour:
		return pair(time.Minute, "min", time.Second, "s")
	case d < 48*time.Hour:
		return pair(time.Hour, "h", time.Minute, "min")
	}
	return pair(24*time.Hour, "days", time.Hour, "h")
}

// list joins items as a sentence does.
func list(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// ListSome joins the first few items as a sentence does, and counts the rest.
func ListSome(items []string, limit int) string {
	return listOf(len(items), limit, func(i int) string { return items[i] })
}

// listOf lists the first few of n items, and counts the rest. It writes only those that it shows.
func listOf(n, limit int, item func(i int) string) string {
	if n == limit+1 {
		limit++
	}
	var items []string
	for i := range min(n, limit) {
		items = append(items, item(i))
	}
	if n > limit {
		items = append(items, number(float64(n-limit))+" more")
	}
	return list(items)
}

// Counted writes "1 place" or "3 places".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return number(float64(n)) + " " + plural(noun)
}

func plural(noun string) string {
	switch {
	case strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "x"), strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "sh"):
		return noun + "es"
	case len(noun) > 1 && strings.HasSuffix(noun, "y") && !strings.ContainsAny(noun[len(noun)-2:], "aeiou"):
		return noun[:len(noun)-1] + "ies"
	}
	return noun + "s"
}

// capital starts a sentence, leaving alone a word such as "pH" whose case matters.
func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if second, _ := utf8.DecodeRuneInString(text[size:]); size == 0 || unicode.IsUpper(second) {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// phrase joins the parts that are not empty.
func phrase(parts ...string) string { return joined(" ", parts...) }

func joined(separator string, parts ...string) string {
	var text strings.Builder
	for _, part := range parts {
		if part != "" && text.Len() > 0 {
			text.WriteString(separator)
		}
		text.WriteString(part)
	}
	return text.String()
}

// sentence makes a sentence of a clause, if there is one.
func sentence(clause string) string {
	if clause == "" || strings.HasSuffix(clause, ".") {
		return capital(clause)
	}
	return capital(clause) + "."
}

func bracketed(parts ...string) string {
	if text := joined("; ", parts...); text != "" {
		return "(" + text + ")"
	}
	return ""
}

// tagged puts a detail after a name, in square brackets if the name ends in round ones.
func tagged(name, detail string) string {
	if detail != "" && strings.HasSuffix(name, ")") {
		return name + " [" + detail + "]"
	}
	return phrase(name, bracketed(detail))
}

// only returns some words where they apply, and otherwise none.
func only(applies bool, words string) string {
	if applies {
		return words
	}
	return ""
}

// appendNew appends the items that are not there yet.
func appendNew(items []string, more ...string) []string {
	for _, item := range more {
		if item != "" && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

func ordinal(n float64) string {
	suffix := "th"
	if n == math.Trunc(n) {
		suffix = strings.TrimLeft(divs.Ordinal(int(n)), "-0123456789")
	}
	return spell(n, -1) + suffix
}

// A mood is how a clause is put.
type mood struct{ past, negated bool }

func (m mood) opposite() mood { return mood{m.past, !m.negated} }

// be returns the verb for a noun, or for the noun that a phrase starts with.
func (m mood) be(many bool) string {
	verb := "is"
	switch {
	case m.past && many:
		verb = "were"
	case m.past:
		verb = "was"
	case many:
		verb = "are"
	}
	return verb + only(m.negated, " not")
}

// isPlural tells "free spaces" and "lights" from "gas" and "loudness".
func isPlural(noun string) bool {
	return strings.HasSuffix(noun, "s") && !strings.HasSuffix(noun, "ss") && !strings.HasSuffix(noun, "us") && !strings.HasSuffix(noun, "as")
}
