package tui

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"askcity/assistant"
	"askcity/planner/frame"
	"askcity/sensors"
)

// A trip is one spell of moving "now". The last question comes along: it is answered again at
// each stop, in one entry of the conversation.
type trip struct {
	from  time.Time // the moment to go back to if it is called off
	entry *entry
}

const momentLayout = "Mon 2 Jan 2006 15:04"

// travel handles a key during a trip, and reports whether the key was its own.
func (m *model) travel(key string) (tea.Cmd, bool) {
	to := m.now()
	switch key {
	case "left":
		to = earlier(to, time.Hour)
	case "right":
		to = to.Add(time.Hour)
	case "shift+left":
		to = earlier(to, 10*time.Minute)
	case "shift+right":
		to = to.Add(10 * time.Minute)
	case "down":
		to = to.AddDate(0, 0, -1)
	case "up":
		to = to.AddDate(0, 0, 1)
	case "pgdown":
		to = to.AddDate(0, 0, -7)
	case "pgup":
		to = to.AddDate(0, 0, 7)
	case "end":
		to = time.Time{}
	case "esc", "ctrl+c":
		cmd := m.moveTo(m.trip.from, m.trip)
		m.trip = nil
		return cmd, true
	default:
		m.trip = nil
		return nil, key == "enter" || key == "ctrl+t"
	}
	return m.moveTo(to, m.trip), true
}

// earlier returns the last time before t at which the clock shows a whole number of steps.
func earlier(t time.Time, step time.Duration) time.Time {
	_, seconds := t.Zone()
	offset := time.Duration(seconds) * time.Second
	return t.Add(offset - 1).Truncate(step).Add(-offset)
}

// moveTo moves "now", and answers the last question again. The zero time, or any time that is
// still to come, is the present.
func (m *model) moveTo(moment time.Time, t *trip) tea.Cmd {
	if !moment.Before(m.Clock()) {
		moment = time.Time{}
	}
	if moment.Equal(m.Moment) || !moment.IsZero() && moment.Unix() <= 0 {
		return nil
	}
	moment = moment.In(m.Zone)
	m.Moment = moment
	if e := t.entry; e != nil {
		e.waiting, e.moment = true, moment
		return tea.Batch(m.answerNext(), m.survey())
	}
	for _, last := range slices.Backward(m.entries) {
		if last.alert != nil || last.reply != nil && last.reply.Remark {
			continue
		}
		if last.reply == nil || !last.reply.Repeatable {
			break
		}
		t.entry = &entry{asked: last.reply.Restated, program: last.reply.Program}
		if last.program != "" {
			t.entry.asked = last.asked
		}
		return tea.Batch(m.ask(t.entry), m.survey())
	}
	return m.survey()
}

// jump moves "now" to a time as the user typed it, which is read against the present.
func (m *model) jump(text string) tea.Cmd {
	moment, err := m.ParseMoment(text, m.Clock().In(m.Zone))
	switch {
	case err != nil:
		m.note = noted{"That is no time that I know. Try /at 2026-03-19 10:30 or /at yesterday 17:00", true}
	case moment.After(m.Clock()):
		m.note = noted{"That time is still to come, so it has no readings.", true}
	default:
		return m.moveTo(moment, &trip{})
	}
	return nil
}

// lastReading returns the time to offer in place of "now", or the zero time. It is that of the
// last reading which the newest answer found too old, or else of a site that has only old ones.
func (m *model) lastReading() time.Time {
	if n := len(m.entries); n > 0 && m.running == nil {
		if e := m.entries[n-1]; e.reply != nil && e.reply.Repeatable && e.moment.Equal(m.Moment) {
			if last := lastTooOld(e.reply); last != 0 {
				return last.In(m.Zone)
			}
		}
	}
	if !m.site.moment.Equal(m.Moment) {
		return time.Time{}
	}
	return m.site.LastReading
}

// lastTooOld returns the time of the latest reading where an answer about now had only stale ones, or else zero.
func lastTooOld(r *assistant.Reply) (last sensors.Time) {
	for _, s := range r.Evidence.Sensors {
		if r.Verdict != frame.Undecided || s.Coverage > 0 || s.Span.Start != sensors.At(r.At) {
			return 0
		}
		if s.Reading != nil && s.Reading.Time < s.Span.Start {
			last = max(last, s.Reading.Time)
		}
	}
	return last
}
