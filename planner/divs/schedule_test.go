package divs

import (
	"testing"
	"time"
	_ "time/tzdata"
)

func TestScheduleFallsDue(t *testing.T) {
	zone, err := time.LoadLocation("Europe/Stockholm")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ schedule, after, want string }{
		{"every monday 08:00", "2026-03-23T08:00:00+01:00", "2026-03-30T08:00:00+02:00"},
		{"every weekday 07:30", "2026-03-20T09:00:00+01:00", "2026-03-23T07:30:00+01:00"},
		{"every day 02:30", "2026-03-28T12:00:00+01:00", "2026-03-29T03:00:00+02:00"},
		{"every day 02:30", "2026-10-24T12:00:00+02:00", "2026-10-25T02:30:00+02:00"},
		{"every day 02:30", "2026-10-25T02:10:00+01:00", "2026-10-26T02:30:00+01:00"},
		{"every 31st 00:00", "2026-01-31T00:00:00+01:00", "2026-02-28T00:00:00+01:00"},
	} {
		s, err := ParseSchedule(c.schedule)
		if err != nil || s.String() != c.schedule {
			t.Fatalf("%s came back as %s, %v", c.schedule, s, err)
		}
		after, _ := time.Parse(time.RFC3339, c.after)
		if next := s.Next(after.In(zone)); next.Format(time.RFC3339) != c.want || !s.Latest(next).Equal(next) || s.Latest(next.Add(-1)).After(after) {
			t.Errorf("%s after %s: got %s, want %s", c.schedule, c.after, next, c.want)
		}
	}
	for _, text := range []string{"", "monday 08:00", "every monday", "every morning", "every day 08:00-09:00", "every 32nd 08:00", "every july 08:00", "every day 08:00 in 2026"} {
		if s, err := ParseSchedule(text); err == nil {
			t.Errorf("%q was read as %s", text, s)
		}
	}
}

func TestPreceding(t *testing.T) {
	now := time.Date(2026, 3, 19, 10, 30, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"today":        "from 00:00 to 10:30 on Wed 18 Mar",
		"last night":   "from 22:00 on Tue 17 Mar to 06:00 on Wed 18 Mar",
		"last weekend": "from Sat 7 Mar to Sun 8 Mar",
		"this month":   "from 00:00 on Sun 1 Feb to 10:30 on Thu 19 Feb",
		"last month":   "from Thu 1 Jan to Sat 31 Jan",
		"past 10d":     "from 10:30 on Fri 27 Feb to 10:30 on Mon 9 Mar",
	} {
		span, _ := ParseTime(text)
		if got := span.Resolve(now).Preceding(now).Describe(now); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
