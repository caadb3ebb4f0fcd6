package tui

import (
	"bytes"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"askcity/assistant"
	"askcity/nlu"
	"askcity/planner"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
	"askcity/sensors/site"
)

var morning = time.Date(2026, 3, 19, 10, 30, 0, 0, time.UTC)

const (
	hallNow     = "what is the temperature at Sports Hall?"
	hallWarm    = "was the temperature at Sports Hall ever above 20 degrees yesterday?"
	hallProgram = "/run filter_location[Sports Hall] filter_sensor[temperature]"
	hostileName = "Shed \x1b]0;title\a\x1b[2J\u202e体育館"
)

// A school is a site with readings from three days before that morning to a day after. In
// Sports Hall the temperature is ten more than the hour, and the door sensor died a day ago.
type school struct {
	Config
	ahead  atomic.Int64 // of that morning, for the clock
	output screenLog
}

func newSchool(t testing.TB) *school {
	sensor := func(id, place, quantity, unit string) sensors.Sensor {
		return sensors.Sensor{ID: id, Place: place, Quantity: quantity, Unit: unit, Interval: 10 * time.Minute, StaleAfter: 30 * time.Minute}
	}
	c := &sensors.Catalogue{Name: "Ashby School", Zone: time.UTC,
		Places: []sensors.Place{{Name: "Sports Hall"}, {Name: "Server Room"}, {Name: hostileName}},
		Sensors: []sensors.Sensor{sensor("hall", "Sports Hall", "temperature", "°C"), sensor("server", "Server Room", "temperature", "°C"),
			sensor("shed", hostileName, "temperature", "°C"), sensor("door", "Server Room", "door", "")}}
	history := sensors.NewMemory(c)
	for i := -432; i <= 144; i++ {
		at := morning.Add(time.Duration(i) * 10 * time.Minute)
		for id, value := range map[string]float64{"hall": float64(10 + at.Hour()), "server": 24, "shed": -3, "door": 1} {
			if id != "door" || i <= -144 {
				history.Add(id, sensors.Reading{Time: sensors.At(at), Value: value})
			}
		}
	}
	s := &school{}
	clock := func() time.Time { return morning.Add(time.Duration(s.ahead.Load())) }
	folder, err := site.Open("demo", site.Options{ConfigDir: t.TempDir(), Now: clock}) // for its database alone
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { folder.Close() })
	catalogue, local := func() (*sensors.Catalogue, error) { return c, nil }, source.Local(history)
	s.Config = Config{Asker: plan.Asker{ID: "local"}, Front: "terminal", Site: c.Name, Zone: c.Zone, Clock: clock, Colours: termenv.ANSI256, Output: &s.output,
		ParseMoment: func(text string, _ time.Time) (time.Time, error) { return time.Parse("2006-01-02 15:04", text) },
		Assistant:   assistant.New(assistant.Config{Catalogue: catalogue, Source: local, Planner: planner.New(catalogue, local), Model: nlu.Embedded, DB: folder.DB})}
	return s
}

// A screenLog is all that was written to the terminal.
type screenLog struct {
	mutex sync.Mutex
	data  bytes.Buffer
}

func (l *screenLog) Write(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.data.Write(p)
}

func (l *screenLog) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.data.String()
}

// A session drives the model as Bubble Tea would, but runs its commands in a known order.
type session struct {
	*model
	t       testing.TB
	held    bool // commands wait for settle, as slow ones would
	pending []tea.Cmd
	quit    bool
}

func (s *school) open(t testing.TB) *session {
	u := &session{model: newModel(t.Context(), s.Config), t: t}
	u.pending = append(u.pending, u.survey())
	u.settle()
	return u
}

func (u *session) send(message tea.Msg) {
	_, cmd := u.Update(message)
	if u.pending = append(u.pending, cmd); !u.held {
		u.settle()
	}
}

func (u *session) settle() {
	for u.held = true; len(u.pending) > 0; {
		cmd := u.pending[0]
		if u.pending = u.pending[1:]; cmd == nil {
			continue
		}
		switch message := cmd().(type) {
		case tea.BatchMsg:
			u.pending = append(u.pending, message...)
		case tea.QuitMsg:
			u.quit = true
		case spinner.TickMsg:
		default:
			u.send(message)
		}
	}
	u.held = false
}

func (u *session) keys(keys ...tea.KeyType) {
	for _, key := range keys {
		u.send(tea.KeyMsg{Type: key})
	}
}

func (u *session) write(text string) { u.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text)}) }

func (u *session) say(line string) {
	u.write(line)
	u.keys(tea.KeyEnter)
}

// words returns the screen's text with its lines run together, so that wrapping doesn't matter.
func (u *session) words() string { return strings.Join(strings.Fields(ansi.Strip(u.View())), " ") }

// see checks that the screen shows each text, and none of those marked with "!".
func (u *session) see(texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(u.words(), text) == absent {
			u.t.Fatalf("%q: shown is %v on\n%s", text, absent, ansi.Strip(u.View()))
		}
	}
}
