package assistant

import (
	"slices"
	"testing"

	"askcity/assistant/say"
	"askcity/sensors"
)

// newSchoolWithPeriods returns a school that can store periods, and that prices energy in "cheap hours".
func newSchoolWithPeriods(t *testing.T) *school {
	s := newSchool(t)
	replace := func(name string, with ...sensors.Period) error {
		c := s.catalogue.Load()
		others := slices.DeleteFunc(slices.Clone(c.Periods), func(old sensors.Period) bool { return old.Name == name })
		s.catalogue.Store(&sensors.Catalogue{Zone: c.Zone, Places: c.Places, Sensors: c.Sensors, Periods: append(others, with...),
			Prices: []sensors.Price{{Quantity: "energy", Time: `"cheap hours"`}}})
		return nil
	}
	s.config.DefinePeriod = func(p sensors.Period) error { return replace(p.Name, p) }
	s.config.UndefinePeriod = func(name string) error { return replace(name) }
	return s
}

func TestWhatDefinesAPeriod(t *testing.T) {
	for _, c := range [][3]string{ // what is said on 19 March 2026, then the name and time stored
		{"define exam week as 11 May to 15 May 2026", "exam week", "2026-05-11 .. 2026-05-15"},
		{"Define the exam week as 11 to 15 May.", "exam week", "2026-05-11 .. 2026-05-15"},
		{"half term is 16 February to 20 February", "half term", "2026-02-16 .. 2026-02-20"},
		{"school hours are weekdays 8:30 to 15:30", "school hours", "every weekday 08:30-15:30"},
		{"our lunch break is from 12 to 1pm", "lunch break", "every day 12:00-13:00"},
		{"the heating season runs from November to January", "heating season", "every january november december"},
		{`define "the cold snap" as last week`, "the cold snap", "2026-03-09 .. 2026-03-15"},
		{"define sports day as last Monday", "sports day", "2026-03-16"},
		{"define the trial as weekdays last month", "trial", "every weekday in 2026-02"},
		{"define new boiler as since yesterday", "new boiler", "since 2026-03-18"},
		{"define office hours as 8am to 4pm", "office hours", "every day 08:00-16:00"},
		{"which day is Monday"},
		{"the busiest time is weekday mornings"},
		{"school hours are weekdays?"},
		{"the gym is today"},
		{"define yesterday as 3 March"},
		{"define gym as last week"},
		{"define kickoff as yesterday at 3pm"},
		{"define leap week as 31 February"},
	} {
		s := newSchoolWithPeriods(t)
		reply, err := s.Ask(t.Context(), s.turn, c[0])
		var got sensors.Period
		if periods := s.catalogue.Load().Periods; len(periods) > 0 {
			got = periods[0]
		}
		if err != nil || got.Name != c[1] || got.Time != c[2] {
			t.Errorf("%s: stored %+v, said %q, %v", c[0], got, reply.Text, err)
		}
	}
}

func TestAPeriodsLife(t *testing.T) {
	s := newSchoolWithPeriods(t)
	s.say("define exam week as 11 May to 15 May 2026", say.Answered, "Defined “exam week” as the time from Mon 11 May to Fri 15 May.")
	s.say("Exam Week is 18 to 22 May 2026", say.Declined, "redefine exam week as")
	s.say("when is exam week?", say.Answered, "Mon 11 May")
	s.say("redefine exam week as 18 to 22 May 2026", say.Answered, "Mon 18 May")
	s.say("cheap hours are midnight to 7am", say.Answered, "from 00:00 to 07:00")
	s.say("definitions", say.Answered, "2 definitions", "Mon 18 May")
	s.say("forget cheap hours", say.Declined, "price of energy")
	s.turn.Asker.Define = false
	s.say("forget exam week", say.Declined, "may not")
	s.say("define my week as last week", say.Declined, "may not")
	s.turn.Asker.Define = true
	s.say("forget exam week", say.Answered, "Forgot")
	s.say("definitions", say.Answered, "1 definition")
}
