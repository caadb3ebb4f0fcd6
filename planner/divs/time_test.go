package divs

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

func zoneNamed(t testing.TB, name string) *time.Location {
	zone, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func mustTime(t testing.TB, text string) Time {
	t.Helper()
	parsed, err := ParseTime(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// thursday is 10:30 on Thursday 19 March 2026, ten days before the clocks go forward.
func thursday(t testing.TB) time.Time {
	return time.Date(2026, 3, 19, 10, 30, 0, 0, zoneNamed(t, "Europe/London"))
}

// resolutions gives each canonical time with what it means on that Thursday.
var resolutions = [][2]string{
	{"now", "now"},
	{"today", "today"},
	{"yesterday", "on Wed 18 Mar"},
	{"tomorrow morning", "from 06:00 to 12:00 on Fri 20 Mar"},
	{"3 days ago", "on Mon 16 Mar"},
	{"in 2 days", "on Sat 21 Mar"},
	{"monday", "on Mon 16 Mar"},
	{"thursday", "on Thu 12 Mar"},
	{"next thursday", "on Thu 26 Mar"},
	{"next friday 09:00", "at 09:00 on Fri 20 Mar"},
	{"monday last week", "on Mon 9 Mar"},
	{"yesterday 17:00-19:00", "from 17:00 to 19:00 on Wed 18 Mar"},
	{"yesterday evening", "from 18:00 to 24:00 on Wed 18 Mar"},
	{"tuesday 03:00", "at 03:00 on Tue 17 Mar"},
	{"monday 24:00", "at 00:00 on Tue 17 Mar"},
	{"09:00", "at 09:00 today"},
	{"11:00", "at 11:00 on Wed 18 Mar"},
	{"next 09:00", "at 09:00 on Fri 20 Mar"},
	{"next 11:00", "at 11:00 today"},
	{"22:00-06:00", "from 22:00 on Wed 18 Mar to 06:00 today"},
	{"night", "from 22:00 on Wed 18 Mar to 06:00 today"},
	{"last night", "from 22:00 on Wed 18 Mar to 06:00 today"},
	{"last night 03:00", "at 03:00 today"},
	{"wednesday night", "from 22:00 on Wed 18 Mar to 06:00 today"},
	{"tonight", "from 22:00 today to 06:00 on Fri 20 Mar"},
	{"03-11", "on Wed 11 Mar"},
	{"03-19", "today"},
	{"03-20", "on Thu 20 Mar 2025"},
	{"02-29", "on Thu 29 Feb 2024"},
	{"next 03-11", "on Thu 11 Mar 2027"},
	{"31st", "on Sat 31 Jan"},
	{"2026-03-11", "on Wed 11 Mar"},
	{"past 24h", "in the last 24 hours"},
	{"past 1h", "in the last hour"},
	{"next 3d", "in the next 3 days"},
	{"2h ago", "at 08:30 today"},
	{"in 12h", "at 22:30 today"},
	{"in 14d", "at 10:30 on Thu 2 Apr"},
	{"this week", "in the week from Mon 16 Mar"},
	{"last week", "from Mon 9 Mar to Sun 15 Mar"},
	{"2 weeks ago", "from Mon 2 Mar to Sun 8 Mar"},
	{"weekend", "from Sat 14 Mar to Sun 15 Mar"},
	{"last weekend", "from Sat 14 Mar to Sun 15 Mar"},
	{"this weekend", "from Sat 21 Mar to Sun 22 Mar"},
	{"last month", "in February 2026"},
	{"march", "in March 2026"},
	{"last march", "in March 2025"},
	{"july", "in July 2025"},
	{"next july", "in July 2026"},
	{"2025-03", "in March 2025"},
	{"last year", "in 2025"},
	{"2024", "in 2024"},
	{"monday .. wednesday", "from Mon 16 Mar to Wed 18 Mar"},
	{"monday .. friday", "from Mon 9 Mar to Fri 13 Mar"},
	{"friday .. monday", "from Fri 13 Mar to Mon 16 Mar"},
	{"11th .. 2025-03-15", "from Tue 11 Mar 2025 to Sat 15 Mar 2025"},
	{"03-11 .. 15th", "from Wed 11 Mar to Sun 15 Mar"},
	{"december .. february", "from December 2025 to February 2026"},
	{"yesterday 09:00 .. 17:00", "from 09:00 to 17:00 on Wed 18 Mar"},
	{"since monday", "since Mon 16 Mar"},
	{"since 09:00", "since 09:00 today"},
	{"after monday", "since Tue 17 Mar"},
	{"before march", "before Sun 1 Mar"},
	{"all", "in all the readings"},
	{"every monday morning", "on Mondays in the morning (06:00–12:00)"},
	{"every weekday", "on weekdays"},
	{"every day 17:00-19:00", "from 17:00 to 19:00"},
	{"every july", "in July"},
	{"every july monday friday", "on Mondays and Fridays in July"},
	{"every day", "on any day"},
}

func TestTimeResolves(t *testing.T) {
	for _, c := range resolutions {
		parsed := mustTime(t, c[0])
		if got := parsed.Describe(thursday(t)); got != c[1] || parsed.String() != c[0] {
			t.Errorf("%s: written %q and means %q, want %q", c[0], parsed, got, c[1])
		}
	}
}

func TestTimeRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"": "such as", "02-30": "no such date", "2025-02-29": "no such date", "25:00": "00:00 to 24:00", "past 0h": "whole number",
		"past 999y": "200 years", "last week morning": "single day", "today rush hour": "two rush hours", "since": "such as",
		"every": "such as", "today ..": "such as", "9999": "1600", "next 2026": "such as",
	} {
		if _, err := ParseTime(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestTimeReadings(t *testing.T) {
	for _, c := range [][3]string{ // as written, recurring, upcoming
		{"monday morning", "every monday morning", "next monday morning"},
		{"weekend", "every weekend", "this weekend"},
		{"july", "every july", "next july"},
		{"night", "every night", "tonight"},
		{"09:00", "every day 09:00", "next 09:00"},
		{"03-11", "03-11", "next 03-11"},
		{"monday .. friday", "every weekday", "next monday .. friday"},
		{"december .. january", "every january december", "next december .. january"},
		{"yesterday", "yesterday", "yesterday"},
		{"last march", "last march", "last march"},
	} {
		parsed := mustTime(t, c[0])
		if parsed.AsRecurring() != mustTime(t, c[1]) || parsed.Upcoming() != mustTime(t, c[2]) {
			t.Errorf("%s: got %s and %s", c[0], parsed.AsRecurring(), parsed.Upcoming())
		}
		if parsed.Future() || parsed.Upcoming().Future() != (strings.HasPrefix(c[2], "next") || c[2] == "tonight") {
			t.Errorf("%s: wrong about the future", c[0])
		}
	}
}

func TestTimeContains(t *testing.T) {
	for _, c := range []struct {
		time    string
		in, out string
	}{
		{"every monday morning", "03-16 06:00", "03-16 12:00"},
		{"every monday night", "03-17 05:59", "03-16 05:59"},
		{"every weekend", "03-15 23:59", "03-16 00:00"},
		{"every rush hour", "03-16 16:30", "03-16 12:00"},
		{"every day 09:00", "03-16 09:59", "03-16 10:00"},
		{"every july", "07-31 12:00", "08-01 00:00"},
	} {
		in, _ := time.Parse("2006-01-02 15:04", "2026-"+c.in)
		out, _ := time.Parse("2006-01-02 15:04", "2026-"+c.out)
		if every := mustTime(t, c.time); !every.Contains(in) || every.Contains(out) {
			t.Errorf("%s should hold %s and not %s", c.time, c.in, c.out)
		}
	}
}

func TestCombine(t *testing.T) {
	for _, c := range [][3]string{
		{"yesterday", "15:00", "yesterday 15:00"},
		{"15:00", "yesterday", "yesterday 15:00"},
		{"monday", "morning", "monday morning"},
		{"yesterday 15:00", "17:00", "yesterday 17:00"},
		{"last night", "03:00", "last night 03:00"},
		{"03:00", "last night", "last night 03:00"},
		{"last night", "15:00", "yesterday 15:00"},
		{"every monday", "17:00-19:00", "every monday 17:00-19:00"},
		{"yesterday", "today", ""},
		{"09:00", "17:00", ""},
		{"morning", "evening", ""},
		{"last week", "09:00", ""},
		{"now", "09:00", ""},
	} {
		if got, ok := Combine(mustTime(t, c[0]), mustTime(t, c[1])); ok != (c[2] != "") || ok && got != mustTime(t, c[2]) {
			t.Errorf("%s with %s: got %s, %v", c[0], c[1], got, ok)
		}
	}
}

func TestDaysOfClockChanges(t *testing.T) {
	for _, c := range []struct {
		zone, time string
		hours      float64
	}{
		{"Europe/London", "2026-03-29", 23},
		{"Europe/London", "2026-10-25", 25},
		{"Europe/London", "2026-03-28 night", 7},
		{"Europe/London", "2026-10-25 01:00-02:00", 2},
		{"Europe/London", "2026-03-29 01:00-02:00", 0},
		{"America/Santiago", "2026-09-06", 23}, // it has no midnight
		{"America/Santiago", "2026-09-05", 24},
		{"America/Havana", "2026-11-01", 25}, // it has two
		{"Australia/Lord_Howe", "2026-10-04", 23.5},
	} {
		span := mustTime(t, c.time).Resolve(time.Date(2026, 12, 1, 0, 0, 0, 0, zoneNamed(t, c.zone)))
		if got := span.End.Sub(span.Start).Hours(); got != c.hours {
			t.Errorf("%s in %s lasts %v hours, want %v", c.time, c.zone, got, c.hours)
		}
	}
}

// Around every change of the clocks, periods tile time and lie on the right side of now.
func TestCalendarTilesAcrossClockChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"Europe/Stockholm", "America/Santiago", "America/Havana", "Australia/Lord_Howe", "Africa/Cairo"} {
		zone := zoneNamed(t, name)
		for range 200 {
			_, change := time.Date(2024, 1, 1+random.IntN(1000), 0, 0, 0, 0, zone).ZoneBounds()
			now := change.Add(time.Duration(random.IntN(6000)-3000) * time.Minute)
			at := func(text string) Span { return mustTime(t, text).Resolve(now) }
			for _, row := range [][3]string{{"yesterday", "today", "tomorrow"}, {"last week", "this week", "next week"}, {"last month", "this month", "next month"}} {
				before, this, after := at(row[0]), at(row[1]), at(row[2])
				if !before.End.Equal(this.Start) || !this.End.Equal(after.Start) || now.Before(this.Start) || !now.Before(this.End) {
					t.Fatalf("%s at %v: %v, %v, %v", row[1], now, before, this, after)
				}
			}
			if at("02:30").Start.After(now) || !at("next 02:30").Start.After(now) || at("sunday").End.After(now) {
				t.Fatalf("at %v: a time is on the wrong side of now", now)
			}
		}
	}
}

func FuzzParseTime(f *testing.F) {
	for _, c := range resolutions {
		f.Add(c[0])
	}
	for span := range strings.SplitSeq(someSpans, "|") {
		f.Add("every winter weekday 08:30-15:30 in " + span)
	}
	now := thursday(f)
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := ParseTime(text)
		if err != nil {
			return
		}
		for _, each := range []Time{parsed, parsed.Upcoming(), parsed.AsRecurring()} {
			if again := mustTime(t, each.String()); again != each || strings.Contains(each.String(), ",") {
				t.Fatalf("%q is written %q, which reads as %q", text, each, again)
			}
			if span := each.Resolve(now); span.End.Before(span.Start) || each.Describe(now) == "" {
				t.Fatalf("%q resolves to %v", each, span)
			}
		}
	})
}
