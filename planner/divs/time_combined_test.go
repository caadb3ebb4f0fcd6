package divs

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestCombinedTimesResolve(t *testing.T) {
	for _, c := range [][2]string{ // on Thursday 19 March 2026
		{"this quarter", "in Q1 (January to March 2026)"},
		{"last quarter", "in Q4 (October to December 2025)"},
		{"3 quarters ago", "in Q2 (April to June 2025)"},
		{"q1", "in Q1 (January to March 2026)"},
		{"q2", "in Q2 (April to June 2025)"},
		{"last q1", "in Q1 (January to March 2025)"},
		{"2024-q3", "in Q3 (July to September 2024)"},
		{"q4 last year", "in Q4 (October to December 2025)"},
		{"march last year", "in March 2025"},
		{"spring", "in spring (March to May 2026)"},
		{"last spring", "in spring (March to May 2025)"},
		{"winter", "in winter (December 2025 to February 2026)"},
		{"next winter", "in winter (December 2026 to February 2027)"},
		{"winter 1963", "in winter (December 1962 to February 1963)"},
		{"summer 2016", "in summer (June to August 2016)"},
		{"southern summer 2016", "in summer (December 2015 to February 2016)"},
		{"last southern winter", "in winter (June to August 2025)"},
		{"summer .. autumn", "from June to November 2025"},
		{"2025-12 .. 2026-03", "from December 2025 to March 2026"},
		{"1961 .. 1990", "from 1961 to 1990"},
		{"1888-03-12", "on Mon 12 Mar 1888"},
		{"every winter", "in winter (December to February)"},
		{"every weekend in 2016", "on weekends in 2016"},
		{"every weekday 08:30-15:30 in last month", "on weekdays from 08:30 to 15:30 in February 2026"},
		{"every night in last week", "at night (22:00–06:00), from Mon 9 Mar to Sun 15 Mar"},
		{"every day 00:00-07:00 since 2026-03-01", "from 00:00 to 07:00 since Sun 1 Mar"},
		{"every monday before 2026-03-01", "on Mondays before Sun 1 Mar"},
		{"day before", "on Tue 17 Mar"},
		{"week before", "from Mon 2 Mar to Sun 8 Mar"},
		{"same day week before", "on Thu 12 Mar"},
		{"same month year before", "in March 2025"},
		{"monday 2w earlier", "on Mon 2 Mar"},
		{"every weekday in past 7d 1w earlier", "on weekdays from 10:30 on Thu 5 Mar to 10:30 on Thu 12 Mar"},
		{`"Spring Term"`, "in Spring Term"},
	} {
		parsed := mustTime(t, c[0])
		if got := parsed.Describe(thursday(t)); got != c[1] || parsed.String() != c[0] {
			t.Errorf("%s: written %q and means %q, want %q", c[0], parsed, got, c[1])
		}
	}
}

func TestCombinedTimeRefusals(t *testing.T) {
	for text, want := range map[string]string{
		`"term`: "double quotes", `""`: "double quotes", `"a" .. "b"`: "double quotes", "every monday in": "such as", "every in 2016": "such as",
		"every monday in now": "within a stretch", "every monday in every july": "within a stretch", "since week before": "stands alone",
		"2026-q5": "such as", "1500-q1": "1600", "summer morning": "single day", "all 1w earlier": "with a start", "monday 3h earlier": "days",
		"southern": "such as",
	} {
		if _, err := ParseTime(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", text, err, want)
		}
	}
	for text, want := range map[string]string{"week before": "another time", "2026-03-11 09:00": "moment", "soon": "not a time"} {
		if err := CheckStoredTime(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("storing %q: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestUnboundedTimesStartBeforeAnyReading(t *testing.T) {
	for text, want := range map[string]bool{
		"all": true, "before 1950": true, "every monday": true, "every monday before march": true,
		"every monday in 2016": false, "since 1950": false, "now": false, `"term"`: false,
	} {
		parsed := mustTime(t, text)
		if start := parsed.Resolve(thursday(t)).Start; parsed.Unbounded() != want || want && !start.Before(civilDate(1, 1, 1)) {
			t.Errorf("%s: unbounded is %v, from %v", text, parsed.Unbounded(), start)
		}
	}
}

func TestInHemisphere(t *testing.T) {
	for _, c := range [][2]string{
		{"last summer", "last southern summer"}, {"every winter night in 2016", "every southern winter night in 2016"},
		{"every weekend in autumn 2016", "every weekend in southern autumn 2016"}, {"q1", "q1"}, {"july", "july"},
	} {
		north, south := mustTime(t, c[0]), mustTime(t, c[1])
		if north.InHemisphere(true) != south || south.InHemisphere(true) != south || south.InHemisphere(false) != north {
			t.Errorf("%s turns to %s", north, north.InHemisphere(true))
		}
	}
	if winter, july := mustTime(t, "every winter"), civilDate(2026, 7, 1); winter.Contains(july) || !winter.InHemisphere(true).Contains(july) {
		t.Error("July is winter in the south alone")
	}
}

func TestFrom(t *testing.T) {
	for _, c := range [][3]string{ // relative, anchor, result
		{"week before", "last week", "2 weeks ago"},
		{"week before", "this week", "last week"},
		{"week before", "now", "2 weeks ago"},
		{"week before", "all", "2 weeks ago"},
		{"week before", "yesterday", "8 days ago"},
		{"week before", "monday 09:00", "2026-03-09 09:00"},
		{"week before", "past 7d", "2026-03-05 10:30 .. 2026-03-12 10:30"},
		{"week before", "2026-03", "2026-02-22 .. 2026-02-28"},
		{"week before", "every weekday in last week", "every weekday in 2 weeks ago"},
		{"day before", "last night", "2 days ago night"},
		{"day before", "tonight", "2026-03-18 22:00-06:00"},
		{"month before", "2026-03", "2026-02"},
		{"month before", "2026-02-28", "2026-01-28"},
		{"month before", "2026-03-31", "2026-02-28"},
		{"month before", "2026-03-30 night", "2026-02-28 22:00-06:00"},
		{"year before", "2026-03", "2025-03"},
		{"year before", "2026", "2025"},
		{"year before", "last month", "13 months ago"},
		{"year before", "2026-q1", "2025-q1"},
		{"year before", "winter", "winter 2025"},
		{"year before", "2024-02-29", "2023-02-28"},
		{"year before", "2026-01-05 .. 2026-03-27", "2025-01-05 .. 2025-03-27"},
		{"same day week before", "now", "7 days ago"},
		{"same day week before", "yesterday", "8 days ago"},
		{"yesterday", "last week", "yesterday"},
	} {
		if got := mustTime(t, c[0]).From(mustTime(t, c[1]), thursday(t)); got != mustTime(t, c[2]) {
			t.Errorf("%s from %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestTimesOfFollowUps(t *testing.T) {
	for _, c := range [][3]string{ // the last question's, the follow-up's, the result
		{"last week", "week before", "2 weeks ago"},
		{"2026-03", "year before", "2025-03"},
		{"monday", "week before", "monday 1w earlier"},
		{"monday 1w earlier", "week before", "monday 2w earlier"},
		{"monday 1w earlier", "17:00", "monday 17:00 1w earlier"},
		{"monday 1w earlier", "year before", ""},
		{`"spring term"`, "year before", ""},
		{"now", "day before", "yesterday"},
		{"now", "same day week before", "7 days ago"},
		{"last month", "every weekend", "every weekend in last month"},
		{"every weekday in last month", "every weekend", "every weekend in last month"},
		{"every weekday in last month", "january", "every weekday in january"},
		{"every weekday in last month", "yesterday", "yesterday"},
		{"yesterday", "every weekend", "every weekend"},
		{"every monday", "weekend", "weekend"},
		{"every july", "august", "august"},
	} {
		at := func(text string) Program {
			return Program{NewCall("filter_sensor", "co2"), NewCall("filter_time", text)}
		}
		got, err := at(c[0]).Amend(Program{NewCall("previous"), NewCall("filter_time", c[1])})
		if (err != nil) != (c[2] == "") || err == nil && got.String() != at(c[2]).String() {
			t.Errorf("%s, then %s: got %s (%v), want %s", c[0], c[1], got, err, c[2])
		}
	}
}

func pick(random *rand.Rand, choices string) string {
	list := strings.Split(choices, "|")
	return list[random.IntN(len(list))]
}

func randomCycle(random *rand.Rand) string {
	wall := func() string { return fmt.Sprintf("%02d:%02d", random.IntN(24)>>random.IntN(4), random.IntN(60)) }
	return "every " + pick(random, "|||march october|spring|southern spring|q4") + " " + pick(random, "day|day|weekday|weekend|sunday|saturday monday") + " " +
		pick(random, "|night|evening|rush hour|24:00|00:00-24:00|"+wall()+"|night "+wall()+"-"+wall()+strings.Repeat("|"+wall()+"-"+wall(), 5))
}

const someSpans = "last month|2016|2026-q1|last quarter|winter|last southern summer|summer 1976|q2 last year|past 3d|monday .. friday|" +
	"2025-12 .. 2026-03|since 2026-01-02|after march|before 1969-07-20|yesterday|last night|weekend|this week|11th|monday 1w earlier|week before"

func TestStretchesAgreeWithContains(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"Europe/London", "America/Santiago", "America/Havana", "Australia/Lord_Howe", "Pacific/Apia"} {
		zone := zoneNamed(t, name)
		for range 80 {
			every := mustTime(t, randomCycle(random))
			_, change := time.Date(2011, 1, 1+random.IntN(730), 0, 0, 0, 0, zone).ZoneBounds()
			minutes := func() time.Duration { return time.Duration(1+random.IntN(3000)) * time.Minute }
			span := Span{change.Add(-minutes()), change.Add(minutes())}
			checkStretches(t, every, span)
		}
	}
	// A leap year's last day, beyond the zone's table of changes.
	eve := time.Date(2040, 12, 30, 0, 0, 0, 0, zoneNamed(t, "Europe/London"))
	checkStretches(t, mustTime(t, "every night"), Span{eve, eve.AddDate(0, 0, 4)})
}

func checkStretches(t *testing.T, every Time, span Span) {
	t.Helper()
	stretches, inside := every.Stretches(span), map[int64]bool{}
	for i, s := range stretches {
		if !s.Start.Before(s.End) || i > 0 && !stretches[i-1].End.Before(s.Start) || s.Start.Before(span.Start) || s.End.After(span.End) ||
			s.Start.Location() != span.Start.Location() {
			t.Fatalf("%s in %v: stretch %d of %v", every, span, i, stretches)
		}
		for at := s.Start; at.Before(s.End); at = at.Add(time.Minute) {
			inside[at.Unix()] = true
		}
	}
	for at := span.Start; at.Before(span.End); at = at.Add(time.Minute) {
		if inside[at.Unix()] != every.Contains(at) {
			t.Fatalf("%s at %v: Contains is %v, and the stretches are %v", every, at, every.Contains(at), stretches)
		}
	}
}

func TestStretchesOfKnownLength(t *testing.T) {
	for _, c := range []struct {
		time  string
		count int
		hours float64
	}{
		{"every weekday 08:30-15:30 in 2026-02", 20, 140},
		{"every weekend in 2026-03", 5, 9*24 - 1},
		{"every day 01:15-01:30 in 2026-10-25", 2, 0.5},
		{"every day 01:15-01:30 in 2026-03-29", 0, 0},
		{"every winter in 1963", 2, 90 * 24},
		{"2026-02", 1, 28 * 24},
	} {
		parsed, hours := mustTime(t, c.time), 0.0
		stretches := parsed.Stretches(parsed.Resolve(thursday(t)))
		for _, s := range stretches {
			hours += s.End.Sub(s.Start).Hours()
		}
		if len(stretches) != c.count || hours != c.hours {
			t.Errorf("%s: %d stretches of %v hours, want %d of %v", c.time, len(stretches), hours, c.count, c.hours)
		}
	}
}

// Whatever is made of a time is written so that it reads back, and a pinned time keeps its span.
func TestDerivedTimesRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		now := thursday(t).AddDate(0, 0, random.IntN(700))
		parsed := mustTime(t, pick(random, someSpans))
		if within, ok := mustTime(t, randomCycle(random)).Within(parsed); ok && random.IntN(2) == 0 {
			parsed = within
		}
		relative := mustTime(t, pick(random, "day before|week before|month before|year before|same day week before"))
		following, fits := relative.following(parsed)
		pinned, moved := parsed.Pinned(now), relative.From(parsed, now)
		for _, each := range []Time{parsed, parsed.InHemisphere(true), parsed.AsRecurring(), parsed.Upcoming(), pinned, moved, following} {
			if again := mustTime(t, each.String()); again != each {
				t.Fatalf("%s gives %q, which reads as %q", parsed, each, again)
			}
		}
		if got, want := pinned.Resolve(now.AddDate(1, 0, 0)), parsed.Resolve(now); !got.Start.Equal(want.Start) || pinned.form != formSince && !got.End.Equal(want.End) {
			t.Fatalf("%s at %v is pinned as %s", parsed, now, pinned)
		}
		if fits && !parsed.moved() && following.Resolve(now) != moved.Resolve(now) {
			t.Fatalf("%s from %s at %v: %s in a follow-up, and otherwise %s", relative, parsed, now, following, moved)
		}
	}
}
