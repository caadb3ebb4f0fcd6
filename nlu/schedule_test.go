package nlu

import (
	"strings"
	"testing"
)

func TestFindOrder(t *testing.T) {
	const cases = `
send me the energy use per building every Monday at 8 | every monday 08:00 | the energy use per building
Every weekday at 7:30, tell me how the library was yesterday. | every weekday 07:30 | how the library was yesterday
on the first of each month send me the gas use | every 1st 08:00 | the gas use
send me the gas use on the last day of every month at 11pm | every 31st 23:00 | the gas use
send me the gas use every month on the 15th | every 15th 08:00 | the gas use
Hi, could you send me the CO2 at 6 every evening, please? | every day 18:00 | the CO2
tell me every day at noon how warm it is | every day 12:00 | how warm it is
send me the noise every Monday, Wednesday and Friday at 17 | every monday wednesday friday 17:00 | the noise
every Monday to Thursday at 9 a.m. give me the noise | every monday tuesday wednesday thursday 09:00 | the noise
on Mondays at half past eight, send me the noise | every monday 08:30 | the noise
send me the noise on Friday every week | every friday 08:00 | the noise
send me the noise on Friday every Monday | every monday 08:00 | the noise on Friday
send me the noise yesterday at 3pm every day | every day 08:00 | the noise yesterday at 3pm
send me the noise in room 2 every night at midnight | every day 00:00 | the noise in room 2
send me the noise in every room weekly | every monday 08:00 | the noise in every room
send me a daily report for the gym at 7 | every day 07:00 | a summary for the gym
every day send me the gym temperature at 5pm | every day 17:00 | the gym temperature
every Monday send me the gym energy use at 9am | every monday 09:00 | the gym energy use
every evening send me the noise at 7 | every day 19:00 | the noise
send me the noise at 17:30 in the gym every Friday | every friday 17:30 | the noise in the gym
every day at 6pm send me the noise at 5pm | every day 18:00 | the noise at 5pm
every day send me the noise from 9am to 5pm | every day 08:00 | the noise from 9am to 5pm
every day send me the noise at 3pm yesterday | every day 08:00 | the noise at 3pm yesterday
every day tell me whether the gym is at 20 degrees | every day 08:00 | whether the gym is at 20 degrees
let me know the gym energy use every Friday at 5pm | every friday 17:00 | the gym energy use
I'd like a summary of the gym every Monday morning | every monday 08:00 | a summary of the gym
can I get a weekly report for the gym | every monday 08:00 | a summary for the gym
I'd like the mean CO2 every Monday | bad
let me know how cold it was every Monday at 8 | bad
every morning send me the noise at 5pm | bad
every day send me the noise at 5 | bad
I'd like to know the mean CO2 every Monday
let me know if the gym is cold every morning
send me the noise every day at 5 | bad
send me the noise every day at 25:00 | bad
send me the noise every day at 8 and 5pm | bad
send me the noise every 2 hours | bad
send me the noise every other Monday | bad
send me the noise every Monday at 8 until June | bad
every Monday except in July, send me the noise | bad
was it cold every Monday at 8?
every Monday at 8, was it cold?
tell me the mean CO2 every Monday
tell me the mean CO2 every Monday at 8
on Mondays, tell me the mean CO2
show me every Monday that was cold
tell me every day the CO2 was over 1000
tell me when the gym is cold every morning
send me the mean CO2 on Mondays
send me the mean CO2 for every Monday
send me the mean CO2 every Monday last month
send me last week's energy use each day
send me the daily mean
send me the noise in every room
did the meter send us a reading every day?
send me`
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		text, want, _ := strings.Cut(strings.TrimSpace(line), " | ")
		var got string
		if order, ok := FindOrder(text); ok && order.Bad != "" {
			got = "bad"
		} else if ok {
			got = order.Schedule.String() + " | " + order.Question
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func FuzzFindOrder(f *testing.F) {
	f.Add("send me a daily summary every 2")
	f.Add("every Monday to Friday at half past, tell me every")
	f.Fuzz(func(_ *testing.T, text string) { FindOrder(text) })
}
