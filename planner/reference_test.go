package planner_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"askcity/assistant/say"
	"askcity/planner"
	"askcity/planner/frame"
	"askcity/planner/plan"
)

var (
	towns     = flag.Uint64("towns", 4, "how many random towns to hold to the naive reference")
	firstTown = flag.Uint64("first-town", 0, "the seed of the first of them")
)

// deep is how many operators a composition must nest to count towards what the tests must see.
const deep = 4

func newAuthor(t *town, rng *rand.Rand) *author {
	a := &author{Rand: rng, town: t, times: [][]timespan{t.spans(), nil, nil}}
	for _, span := range a.times[0] {
		a.times[1] = append(a.times[1], t.narrowed(span)...)
	}
	for range 4 {
		a.times[2] = append(a.times[2], t.narrowed(pick(a, a.times[1]...))...)
	}
	a.times[2] = append(a.times[2], a.times[1][0])
	// The same time, written as one.
	for _, span := range a.times[1] {
		if within, every, ok := strings.Cut(span.text, "] filter_time["); ok && strings.Contains(within, "past") {
			span.text = " filter_time[" + strings.TrimSuffix(every, "]") + " in " + strings.TrimPrefix(within, " filter_time[") + "]"
			a.times[1] = append(a.times[1], span)
		}
	}
	return a
}

// afresh returns the author as it is at the start of a program.
func (a *author) afresh(seed uint64) *author {
	return &author{Rand: rand.New(rand.NewPCG(seed, 4)), town: a.town, times: a.times, monotone: a.monotone, plainJunctions: a.plainJunctions}
}

// A referee holds a planner's answers to the naive ones, and counts what the deep compositions came to.
type referee struct {
	*testing.T
	*author
	planner  *planner.Planner
	outcomes map[string]int
}

func same(x, y float64) bool {
	return math.IsNaN(x) && math.IsNaN(y) || math.Abs(x-y) <= 1e-6*max(1, math.Abs(y))
}

// hold asks a program, and fails unless the answer agrees with what is wanted.
func (r referee) hold(p phrase, outcome string, want any, agrees func(say.Answer) bool) {
	r.Helper()
	if r.onEdge {
		return
	}
	if got := ask(r, r.planner, p.text, r.now, plan.Asker{}); got.Status != say.Answered || !agrees(got) {
		r.Errorf("%s\nwant %v\n got %s %v %v: %s", p.text, want, outline(got), got.Periods, tabulated(got), got.Text)
	}
	if p.depth >= deep {
		r.outcomes[outcome]++
		for word := range strings.FieldsSeq(p.text) {
			function, _, _ := strings.Cut(word, "[")
			r.outcomes[function]++
		}
	}
}

func numberOf(a say.Answer) float64 {
	if a.Number == nil {
		return math.NaN()
	}
	return *a.Number
}

func tabulated(a say.Answer) []float64 {
	if a.Table == nil {
		return nil
	}
	return mapped(a.Table.Rows, func(row say.Row) float64 { return row.Values[0] })
}

func (r referee) aNumber(depth int) {
	f := r.number(depth)
	want, outcome := f.only().told(), "a number"
	if math.IsNaN(want) {
		outcome = "no number"
	}
	r.hold(f.phrase, outcome, want, func(got say.Answer) bool {
		return same(numberOf(got), want) && math.IsNaN(want) == (got.Verdict == frame.Undecided)
	})
}

func (r referee) aVerdict(depth int) {
	f := r.verdict(depth)
	want := f.only().verdict()
	r.hold(f.phrase, string(want), want, func(got say.Answer) bool { return got.Verdict == want })
}

func none(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !math.IsNaN(v) })
}

func (r referee) aBreakdown(depth int) {
	r.someTime()
	f := r.byPeriod(depth)
	want := mapped(f.each, figure.told)
	r.hold(f.phrase, "a table", want, func(got say.Answer) bool {
		return slices.EqualFunc(tabulated(got), want, same) || none(want) && got.Verdict == frame.Undecided
	})
}

// days names the days of some slots.
func (r referee) days(f figures, chosen func(k int) bool) (days []string) {
	for k, s := range f.slots {
		if chosen(k) {
			days = append(days, r.clock[s.minutes[0]].Format(time.DateOnly))
		}
	}
	return days
}

func (r referee) whichDays(depth int) {
	r.someTime()
	f := r.quantified(r.condition(depth), "day", pick(r.author, 0., 1))
	if r.IntN(2) == 0 {
		f = r.tested(r.numbers("day", depth))
	}
	want := r.days(f, func(k int) bool { return f.each[k].value == 1 })
	r.hold(f.then("which"), "some periods", want, func(got say.Answer) bool {
		return slices.Equal(got.Periods, want) && none(valuesOf(f.each)) == (got.Verdict == frame.Undecided)
	})
}

// rankable writes figures that have no accuracy, within which they would tie.
func (a *author) rankable(period string, depth int) figures {
	switch a.someTime(); a.IntN(4) {
	case 0:
		return a.total(a.anyFlow(depth), period)
	case 1:
		return a.measured(a.condition(depth), period, "duration")
	}
	return a.reduced(a.level(pick(a, "humidity", "occupancy", "noise"), depth), period, pick(a, "min", "max", "mean", "median"))
}

// aRanking holds a ranking to the value at its first place, and to the names of all that tie with its winners.
func (r referee) aRanking(f figures, labels []string, named func(say.Answer) []string) {
	p, sign, from, to := f.then("rank_highest"), 1.0, 1, 1
	if r.IntN(2) == 0 {
		p, sign = f.then("rank_lowest"), -1
	}
	switch r.IntN(3) {
	case 0:
		p, to = p.then("top[3]"), 3
	case 1:
		p, from, to = p.then("nth[2]"), 2, 2
	}
	order, want := ranked(f, sign), math.NaN()
	var winners []string
	if from <= len(order) {
		want = f.each[order[from-1]].value
		for _, i := range order {
			if v := sign * f.each[i].value; v <= sign*want+hair && v >= sign*f.each[order[min(to, len(order))-1]].value-hair {
				winners = append(winners, labels[i])
			}
		}
	}
	slices.Sort(winners)
	r.hold(p, "a ranking", fmt.Sprint(want, winners), func(got say.Answer) bool {
		return same(numberOf(got), want) && slices.Equal(slices.Sorted(slices.Values(named(got))), winners)
	})
}

func (r referee) rankedDays(depth int) {
	f := r.rankable("day", depth)
	r.aRanking(f, r.days(f, func(int) bool { return true }), func(a say.Answer) []string { return a.Periods })
}

// inEachRoom writes one program about every room, and works it out for each.
func (r referee) inEachRoom(write func(*author) figures) (all figures) {
	seed := r.Uint64()
	for _, room := range r.roomNames {
		a := r.afresh(seed)
		a.room, a.limits = room, r.limits
		f := write(a)
		r.limits, r.onEdge = a.limits, r.onEdge || a.onEdge
		all.phrase, all.function, all.each = f.phrase, f.function, append(all.each, f.only())
	}
	return all
}

func (r referee) rankedRooms(depth int) {
	f := r.inEachRoom(func(a *author) figures { return a.rankable("", depth) })
	r.aRanking(f, r.roomNames, func(a say.Answer) []string { return a.Places })
}

func (r referee) eachRoom(depth int) {
	f := r.inEachRoom(func(a *author) figures { return a.value(depth) })
	want := mapped(f.each, figure.told)
	r.hold(f.then("each"), "a table", want, func(got say.Answer) bool {
		if got.Table == nil {
			return none(want) && got.Verdict == frame.Undecided
		}
		return len(got.Table.Rows) == len(want) && !slices.ContainsFunc(got.Table.Rows, func(row say.Row) bool {
			return !same(row.Values[0], want[slices.Index(r.roomNames, row.Labels[0])])
		})
	})
}

func (r referee) whichRooms(depth int) {
	f := r.inEachRoom(func(a *author) figures {
		a.someTime()
		if depth == 0 { // straight from the stored summaries
			return a.quantified(a.threshold(a.gauge("humidity")), "", pick(a, 0., 1))
		}
		return a.quantified(a.condition(depth), "", pick(a, 0., 1))
	})
	want := map[frame.Verdict][]string{}
	for i, room := range r.roomNames {
		if !f.each[i].masked {
			want[f.each[i].verdict()] = append(want[f.each[i].verdict()], room)
		}
	}
	r.hold(f.then("which"), "some places", want, func(got say.Answer) bool {
		if len(want[frame.Yes])+len(want[frame.No]) == 0 {
			return got.Verdict == frame.Undecided
		}
		sorted := func(names []string) []string { return slices.Sorted(slices.Values(names)) }
		return got.Regions != nil && slices.Equal(sorted(got.Regions.Yes), want[frame.Yes]) &&
			slices.Equal(sorted(got.Regions.No), want[frame.No]) && slices.Equal(sorted(got.Regions.Undecided), want[frame.Undecided])
	})
}

func TestCompositionsAgainstNaiveReference(t *testing.T) {
	questions := []struct {
		times int
		ask   func(referee, int)
	}{
		{220, referee.aNumber}, {220, referee.aVerdict}, {60, referee.aBreakdown}, {20, referee.whichDays}, {30, referee.rankedDays},
		{10, referee.rankedRooms}, {8, referee.eachRoom}, {12, referee.whichRooms},
	}
	outcomes := map[string]int{}
	for seed := *firstTown; seed < *firstTown+*towns; seed++ {
		t.Run(fmt.Sprint("town ", seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 3))
			town := randomTown(rng, climate{autumn: seed%2 == 1, chunked: seed%4 >= 2})
			a, p := newAuthor(town, rng), town.local()
			for _, q := range questions {
				for k := range q.times {
					q.ask(referee{t, a.afresh(rng.Uint64()), p, outcomes}, []int{0, 1, 2, 2, 3}[k%5])
				}
			}
		})
	}
	for outcome, least := range map[string]uint64{
		"yes": 20, "no": 20, "undecided": 20, "a number": 60, "no number": 3, "a table": 20, "some periods": 5, "some places": 2, "a ranking": 10,
	} {
		if t.Logf("%s: %d", outcome, outcomes[outcome]); uint64(outcomes[outcome]) < least**towns {
			t.Errorf("only %d deep compositions came to %s", outcomes[outcome], outcome)
		}
	}
	for function := range strings.FieldsSeq(`filter_time exclude_time per rolling while above below between and or not sustained ever always
		anywhere everywhere duration share count_times count_periods longest spell min max mean median percentile spread range total
		difference sum ratio percent_change compare_higher correlation at rank_highest rank_lowest top nth which each rate cost excess shortfall`) {
		if outcomes[function] == 0 {
			t.Errorf("no deep composition has %s", function)
		}
	}
}

// witnessed writes a verdict, and says which way one witness or one bound decides it, whatever the coverage.
func (a *author) witnessed(depth int) (phrase, frame.Verdict) {
	a.someTime()
	passing := func(f figures, function string) (phrase, frame.Verdict) {
		test := a.limit(valuesOf(f.each))
		test.function = function
		return f.then(test.String()), frame.Yes
	}
	switch a.IntN(8) {
	case 0:
		return a.quantified(a.condition(depth), "", 1).phrase, frame.Yes
	case 1:
		return a.quantified(a.condition(depth), "", 0).phrase, frame.No
	case 2:
		return passing(a.reduced(a.anyLevel(depth), "", pick(a, "max", "range")), "above")
	case 3:
		return passing(a.reduced(a.anyLevel(depth), "", "min"), "below")
	case 4:
		return passing(a.measured(a.condition(depth), "", pick(a, "duration", "count_times", "longest")), "above")
	case 5:
		return passing(a.total(a.anyFlow(depth), ""), "above")
	case 6:
		days := a.quantified(a.condition(depth), pick(a, "hour", "day"), 1)
		return passing(single(days.then("count_periods"), tallied("count_periods", days.each)), "above")
	}
	a.someMoment()
	return a.condition(depth).phrase, pick(a, frame.Yes, frame.No)
}

func TestGapsNeverTurnAWitnessRound(t *testing.T) {
	decided, lost := 0, 0
	for seed := *firstTown; seed < *firstTown+*towns; seed++ {
		rng := rand.New(rand.NewPCG(seed, 5))
		town := randomTown(rng, climate{autumn: seed%2 == 1, chunked: seed%4 >= 2, plain: true})
		complete := town.local()
		town.punch(rng)
		punched, a := town.local(), newAuthor(town, rng)
		// In a gap of one side's mask the other side may decide, although the full history leaves that time out.
		a.monotone, a.plainJunctions = true, true
		for k := range 150 {
			p, sure := a.afresh(rng.Uint64()).witnessed(1 + k%3)
			got, full := ask(t, punched, p.text, town.now, plan.Asker{}), ask(t, complete, p.text, town.now, plan.Asker{})
			switch {
			case got.Verdict == sure && full.Verdict == sure.Opposite():
				t.Errorf("town %d: %s\nwith gaps: %s\nwithout: %s", seed, p.text, got.Text, full.Text)
			case got.Verdict == sure:
				decided++
			case got.Verdict == frame.Undecided && full.Verdict != frame.Undecided:
				lost++
			}
		}
	}
	if t.Logf("%d decided in spite of gaps, and %d left open by them", decided, lost); uint64(min(decided, lost)) < 20**towns {
		t.Errorf("%d verdicts had a witness, and gaps left %d open, which tests little", decided, lost)
	}
}
