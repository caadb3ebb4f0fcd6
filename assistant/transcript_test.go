package assistant

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"askcity/assistant/say"
)

// TestTranscripts plays each file under testdata as one conversation with the built-in parser.
// "> words" is a turn and "+ 4h" moves the clock. The lines after a turn give its status, then
// pieces of its reply.
func TestTranscripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatal("no transcripts", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			s := newSchool(t)
			for turn := range strings.SplitSeq(strings.TrimSpace(string(data)), "\n\n") {
				lines := strings.Split(turn, "\n")
				if wait, err := time.ParseDuration(strings.TrimPrefix(lines[0], "+ ")); err == nil {
					s.turn.Now = s.turn.Now.Add(wait)
					continue
				}
				s.say(strings.TrimPrefix(lines[0], "> "), say.Status(lines[1]), lines[2:]...)
			}
		})
	}
}

func TestEverySuggestionIsAnswered(t *testing.T) {
	s := newSchool(t)
	suggestions, err := s.Complete("", 25)
	if err != nil || len(suggestions) < 5 {
		t.Fatalf("%q, %v", suggestions, err)
	}
	s.turn.Alone = true
	for _, question := range suggestions {
		s.say(question, say.Answered)
	}
}

func TestWatchTakesABareCondition(t *testing.T) {
	s := newSchool(t)
	for _, condition := range []string{"the server room is over 28 degrees", "tell me when the gym is under 10 degrees"} {
		if reply, err := s.Watch(t.Context(), s.turn, condition); err != nil || !strings.Contains(reply.Text, "is set") {
			t.Errorf("%s: %q, %v", condition, reply.Words(), err)
		}
	}
}

func TestATurnAloneFollowsNothing(t *testing.T) {
	s := newSchool(t)
	s.turn.Alone = true
	s.say(serverHot, say.Answered)
	s.say("why?", say.Declined, "no answer to explain")
}

func BenchmarkAsk(b *testing.B) {
	s := newSchool(b)
	for b.Loop() {
		s.say("was the server room over 28 degrees yesterday?", say.Answered, "Yes")
	}
}
