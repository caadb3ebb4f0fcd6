package outside

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"askcity/assistant/say"
	"askcity/assistant/watch"
	"askcity/planner"
	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
	"askcity/sensors/site"
)

var noon = time.Date(2026, 3, 19, 12, 0, 0, 0, time.UTC)

const settings = `zone = "UTC"
[[place]]
name = "Gate"
[[place]]
name = "Yard"
[[virtual]]
name = "queue"
url = "%[1]s/queue?key=secret"
numeric = true
places = ["Gate", "Yard"]
[[virtual]]
name = "blocked"
url = "%[1]s/blocked"
places = ["Gate"]
[[virtual]]
name = "sealed"
subject = "gates.sealed"
places = ["Gate"]
[[virtual]]
name = "jammed"
program = "filter_sensor[queue] above[10]"
`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, text string) (*site.Site, error) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, site.SettingsFile), []byte(text), 0o600))
	s, err := site.Open(dir, site.Options{})
	if err == nil {
		t.Cleanup(func() { s.Close() })
	}
	return s, err
}

func served(t *testing.T, handler http.HandlerFunc) (*site.Site, *Site) {
	service := httptest.NewServer(handler)
	t.Cleanup(service.Close)
	s, err := open(t, fmt.Sprintf(settings, service.URL))
	check(t, err)
	return s, New(Options{Catalogue: s.Catalogue, Source: source.Local(s.History()), Now: func() time.Time { return noon }, Deadline: time.Minute})
}

func saying(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
}

func parse(t *testing.T, text string) divs.Program {
	program, err := divs.Parse(text)
	check(t, err)
	return program
}

// expect wants a verdict, which is empty for a value, and some words.
func expect(t *testing.T, s *Site, text string, verdict frame.Verdict, words string) {
	t.Helper()
	answer, err := say.Ask(t.Context(), planner.New(s.Catalogue, s), parse(t, text), noon, plan.Asker{})
	check(t, err)
	whole, err := json.Marshal(answer)
	check(t, err)
	if answer.Status != say.Answered || answer.Verdict != verdict || !strings.Contains(answer.Text, words) || strings.Contains(string(whole), "secret") {
		t.Errorf("%s gave %q, %s; want %q and %q", text, answer.Verdict, answer.Text, verdict, words)
	}
}

const queueAtGate = "filter_location[Gate] filter_sensor[queue]"

func TestAServiceIsASensor(t *testing.T) {
	_, s := served(t, func(w http.ResponseWriter, r *http.Request) {
		var q question
		if json.NewDecoder(r.Body).Decode(&q) != nil || q.Name == "blocked" {
			fmt.Fprint(w, `{"value": true}`)
			return
		}
		var readings []string
		for at := q.From.Truncate(time.Hour); !at.After(q.To); at = at.Add(time.Hour) {
			readings = append(readings, fmt.Sprintf(`{"time": %q, "value": %d}`, at.Format(time.RFC3339), map[string]int{"Gate": at.Hour()}[q.Place]))
		}
		fmt.Fprintf(w, `{"interval_seconds": 3600, "readings": [%s]}`, strings.Join(readings, ","))
	})
	expect(t, s, queueAtGate, "", "12")
	expect(t, s, queueAtGate+" filter_time[yesterday] mean", "", "11.5")
	expect(t, s, queueAtGate+" filter_time[yesterday] above[23] ever", frame.No, "")
	expect(t, s, "filter_sensor[jammed] is[jammed] which", "", "Gate")
	expect(t, s, "filter_location[Yard] filter_sensor[jammed]", frame.No, "")
	expect(t, s, "filter_location[Gate] filter_sensor[blocked] is[blocked]", frame.Yes, "")
	expect(t, s, "filter_location[Gate] filter_sensor[sealed] is[sealed]", frame.Undecided, "only a node")
}

func TestAValueWithNoTimeAnswersOnlyForNow(t *testing.T) {
	home, s := served(t, saying("\ufeff{\"value\": 14}\r\n"))
	expect(t, s, queueAtGate+" above[10]", frame.Yes, "14")
	expect(t, s, queueAtGate+" filter_time[yesterday] above[10] ever", frame.Undecided, "")
	expect(t, s, queueAtGate+" filter_time[today] above[10] always", frame.Undecided, "")
	p := planner.New(s.Catalogue, s)
	if earlier, err := say.Ask(t.Context(), p, parse(t, queueAtGate), noon.Add(-time.Minute), plan.Asker{}); err != nil || earlier.Verdict != frame.Undecided {
		t.Errorf("a minute ago: %s, %v", earlier.Text, err)
	}
	board := watch.NewBoard(watch.Config{Catalogue: s.Catalogue, Source: s, Planner: p, DB: home.DB})
	_, err := board.Add(t.Context(), watch.Watch{Program: parse(t, queueAtGate+" above[10]")}, plan.Asker{}, noon.Add(-time.Minute))
	check(t, err)
	check(t, board.Check(t.Context(), "", noon))
	if watches, err := board.List(t.Context(), watch.Owner{}); err != nil || !watches[0].State.Firing {
		t.Errorf("the watch is %+v, %v", watches, err)
	}
}

func TestAFailingServiceIsUndecided(t *testing.T) {
	var followed atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { followed.Store(true) }))
	defer elsewhere.Close()
	for words, handler := range map[string]http.HandlerFunc{
		"status 404":      http.NotFound,
		"status 307":      http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP,
		"must be JSON":    saying(`{"secret": 14}`),
		"have a zone":     saying(`{"readings": [{"time": "2026-03-19T11:59:00", "value": 14}]}`),
		"has no time":     saying(`{"readings": [{"value": 14}]}`),
		"is not a number": saying(`{"value": "secret"}`),
		"unavailable":     saying(`{"value": null}`),
		"did not answer": func(_ http.ResponseWriter, r *http.Request) {
			_ = json.NewDecoder(r.Body).Decode(&question{})
			<-r.Context().Done()
		},
	} {
		_, s := served(t, handler)
		if words == "did not answer" {
			s.options.Deadline = 50 * time.Millisecond
		}
		expect(t, s, queueAtGate+" above[10]", frame.Undecided, words)
	}
	if _, err := understand(make([]byte, MaxReplyBytes+1), true, 1); followed.Load() || err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("a redirect was followed, or a long reply gave %v", err)
	}
}

func TestAQuestionSuppliesNoAddress(t *testing.T) {
	var called atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { called.Store(true) }))
	defer other.Close()
	_, s := served(t, saying(`{"value": 1}`))
	for _, program := range []divs.Program{
		{divs.NewCall("filter_location", "Gate"), divs.NewCall("filter_sensor", other.URL)},
		{divs.NewCall("filter_location", other.URL), divs.NewCall("filter_sensor", "queue")},
	} {
		if answer, err := say.Ask(t.Context(), planner.New(s.Catalogue, s), program, noon, plan.Asker{}); err != nil || answer.Status != say.Declined || called.Load() {
			t.Errorf("%s gave %s, %v", program, answer.Text, err)
		}
	}
	if _, err := s.Fetch(context.Background(), source.Request{Op: source.Latest, Query: sensors.Query{Sensors: []string{idPrefix + other.URL}}}); err != nil || called.Load() {
		t.Errorf("a request gave %v", err)
	}
}

func TestFaultyServicesAreNamedInSettings(t *testing.T) {
	for words, entry := range map[string]string{
		"needs the places": `url = "http://localhost/secret"`,
		"the site lacks":   "url = 'http://localhost/secret'\nplaces = ['Moon']",
		"starts with http": "url = 'localhost/secret'\nplaces = ['Gate']",
		"words and dots":   "subject = 'gates.>'\nplaces = ['Gate']",
		"go only with":     "program = 'filter_sensor[noise]'\nplaces = ['Gate']",
	} {
		_, err := open(t, "zone = 'UTC'\n[[place]]\nname = 'Gate'\n[[virtual]]\nname = 'queue'\n"+entry)
		if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %v", entry, err)
		}
	}
}

func FuzzUnderstand(f *testing.F) {
	f.Add([]byte(`{"value": 3}`), true)
	f.Add([]byte(`{"interval_seconds": 60, "readings": [{"time": "2026-03-19T11:59:00Z", "value": true}]}`), false)
	f.Fuzz(func(t *testing.T, body []byte, numeric bool) {
		said, err := understand(body, numeric, sensors.At(noon))
		for i, r := range said.readings {
			if err == nil && (math.IsInf(r.Value, 0) || r.Time <= 0 || i > 0 && r.Time < said.readings[i-1].Time) {
				t.Errorf("%s gave %v", body, said.readings)
			}
		}
	})
}
