package assistant

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"askcity/assistant/watch"
	"askcity/nlu"
	"askcity/planner/divs"
)

// The parser knows watches of one kind, and takes almost anything said of one for a cancellation.
// So these words are checked too.
var (
	scheduleNouns = strings.Fields("schedule schedules report reports digest digests summary summaries")
	alertNouns    = strings.Fields("alert alerts alarm alarms warning warnings trigger triggers notification notifications alerting notifying")
	watchNouns    = strings.Fields("watch watches watching unwatch everything")
	cancelVerbs   = strings.Fields("cancel stop delete remove drop clear end kill disable forget off rid dismiss unwatch scrap unsubscribe")
	changeVerbs   = strings.Fields("pause unpause suspend snooze mute unmute silence resume change move reschedule edit make switch")
	aroundWatches = strings.Fields(`please thanks thank ok okay now just can could would will you i id want like to me my the all every of on for about in at
		from and number no that set have do what which are list show turn get scheduled`)
)

// A naming is what a sentence calls the watches that it is about.
type naming struct {
	kind string // "alert" or "schedule"; empty for both
	one  bool   // in the singular
}

func (n naming) excludes(w watch.Watch) bool {
	_, _, scheduled := w.Program.Scheduled()
	return n.kind != "" && scheduled != (n.kind == "schedule")
}

func anyOf(words []string, some ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(some, word) })
}

func without(words []string, lists ...[]string) []string {
	all := slices.Concat(lists...)
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(all, word) })
}

func namingOf(words []string) (n naming) {
	switch alerts, schedules := anyOf(words, alertNouns...), anyOf(words, scheduleNouns...) || anyOf(words, "scheduled"); {
	case alerts && !schedules:
		n.kind = "alert"
	case schedules && !alerts:
		n.kind = "schedule"
	}
	n.one = !anyOf(words, "all", "every") && anyOf(words, "watch", "alert", "alarm", "warning", "trigger", "notification", "schedule", "report", "digest", "summary")
	return n
}

func cancels(program divs.Program) bool { return program.Has("cancel_watch", "cancel_watches") }

// aboutWatches answers words about watches that the parser's reading would get wrong, and reports whether they were.
func (e *exchange) aboutWatches(ctx context.Context, understood nlu.Understanding) (reply Reply, ok bool, err error) {
	words, nouns := wordsOf(e.question), slices.Concat(scheduleNouns, alertNouns, watchNouns)
	said := without(words, aroundWatches, []string{"actually"})
	opens := func(verbs []string) bool { return len(said) > 0 && slices.Contains(verbs, said[0]) }
	e.named = namingOf(words)
	noun := len(words) > 1 && words[0] == "change" && anyOf(words[1:2], "in", "of")
	theirs := false // "my weekly gym report", "report 2"
	for i, word := range words {
		numbered := i+1 < len(words) && strings.Trim(words[i+1], "0123456789") == ""
		theirs = theirs || slices.Contains(nouns, word) && (numbered || anyOf(words[max(0, i-3):i], "my"))
	}
	switch set := e.memory.watch; {
	case set != nil && set.Program.Has("schedule") && (opens(changeVerbs) && anyOf(words, "it", "that", "this") ||
		understood.Guess.Has("previous") && (anyOf(words, "instead") || hasTime(understood.Guess, divs.Time.IsMoment) && !anyOf(words, "yesterday", "last", "ago") || hasTime(understood.Guess, divs.Time.Recurring))):
		reply = e.refuse(fmt.Sprintf("Watch %d stands as it was: a schedule can't be changed or paused. Say “cancel that”, and ask for the new one in full.", set.Number))
		e.memory.watch = set
		return reply, true, nil
	case opens(changeVerbs) && !noun && !understood.Guess.Has("watch") && (theirs || cancels(understood.Guess)):
		return e.refuse("A watch can't be paused or changed. Cancel it by its number, which “my watches” gives, and set it again."), true, nil
	case theirs && !e.named.one && e.named.kind == "schedule" && len(without(said, nouns)) == 0:
		reply, err = e.run(ctx, divs.Program{divs.NewCall("watches")})
		return reply, true, err
	case opens(cancelVerbs) && anyOf(words, scheduleNouns...) && (theirs || !opens([]string{"end", "clear", "drop", "off"})): // not "end of day summary"
		if understood, err = e.parse(asWatches(words, e.named.one), nil); err != nil {
			return reply, true, err
		}
		if theirs && !cancels(understood.Program) {
			reply, err = e.askForNumber(ctx)
			return reply, true, err
		}
	case nlu.AsksToBeTold(e.question) && !understood.Guess.Has("watch", "define") && hasTime(understood.Guess, divs.Time.Recurring):
		return e.refuseTimedAlert(), true, nil
	}
	switch {
	case cancels(understood.Program) && e.asksToCancel(words, understood.Program):
		reply, err = e.run(ctx, understood.Program)
	case cancels(understood.Program), slices.ContainsFunc(understood.Options, func(o nlu.Option) bool { return cancels(o.Program) }):
		reply, err = e.askForNumber(ctx)
	default:
		return reply, false, nil
	}
	return reply, true, err
}

// asWatches puts a sentence about schedules in words that the parser knows.
func asWatches(words []string, one bool) string {
	words = without(words, []string{"scheduled"})
	for i, word := range words {
		if slices.Contains(scheduleNouns, word) {
			if words[i] = "watches"; one {
				words[i] = "watch"
			}
		}
	}
	return strings.Join(words, " ")
}

// asksToCancel reports whether the words ask for a cancellation, and say nothing that its program leaves out.
func (e *exchange) asksToCancel(words []string, program divs.Program) bool {
	var names []string
	for _, call := range program {
		if call.Name != "filter_location" {
			continue
		}
		if place := e.site.Place(call.Args[0]); place != nil {
			names = append(names, wordsOf(place.Name+" "+place.Kind+" "+strings.Join(place.Aliases, " "))...)
		}
	}
	words = without(words, names)
	e.named = namingOf(words) // a place may be called the Alarm Room
	spare := 0
	if program.Has("cancel_watch") {
		spare = 1 // its number
	}
	return anyOf(words, cancelVerbs...) && anyOf(words, slices.Concat(scheduleNouns, alertNouns, watchNouns)...) &&
		len(without(words, aroundWatches, cancelVerbs, scheduleNouns, alertNouns, watchNouns)) <= spare
}

func hasTime(program divs.Program, test func(divs.Time) bool) bool {
	return slices.ContainsFunc(program, func(c divs.Call) bool {
		if c.Name != "filter_time" {
			return false
		}
		t, err := divs.ParseTime(c.Args[0])
		return err == nil && !t.IsNow() && test(t)
	})
}
