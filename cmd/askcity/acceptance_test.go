package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"askcity/internal/fixture"
)

// python runs the interpreter with the shared scorer importable, and returns what it prints.
func python(t *testing.T, args ...string) string {
	t.Helper()
	command := exec.Command(fixture.Python(t), append([]string{"-B"}, args...)...)
	command.Env = append(os.Environ(), "PYTHONPATH="+fixture.Shared(t, "acceptance"))
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

func TestCampusScore(t *testing.T) {
	out := python(t, fixture.Shared(t, "acceptance/campus.py"), realBinary(t))
	var right, abstained, wrong float64
	if _, err := fmt.Sscanf(out, "%f%% right, %f%% abstained, %f%% wrong", &right, &abstained, &wrong); err != nil || right < 95 || wrong > 0.5 {
		t.Errorf("%s (%v)", out, err)
	}
	t.Log(out)
}

type campusAnswer struct{ question, Status, Program string }

// askCampus asks each line of a shared file about the scorer's campus.
func askCampus(t *testing.T, name string) []campusAnswer {
	t.Helper()
	dir := t.TempDir()
	python(t, "-c", "import campus, pathlib, sys; campus.install(sys.argv[1], campus.generate(1, False), pathlib.Path(sys.argv[2]))", realBinary(t), dir)
	questions, err := os.ReadFile(fixture.Shared(t, name))
	succeed(t, err)
	command := exec.Command(realBinary(t), "ask", "--site", filepath.Join(dir, "site"), "--at", "2026-03-19T15:00:00Z", "--json", "--batch")
	command.Stdin = bytes.NewReader(questions)
	out, err := command.Output()
	succeed(t, err)
	var answers []campusAnswer
	decoder := json.NewDecoder(bytes.NewReader(out))
	for question := range strings.Lines(string(questions)) {
		answer := campusAnswer{question: strings.TrimSpace(question)}
		succeed(t, decoder.Decode(&answer))
		answers = append(answers, answer)
	}
	return answers
}

func TestOffTopicTalkIsNotAnswered(t *testing.T) {
	answers, answered := askCampus(t, "acceptance/off-topic.txt"), 0
	for _, answer := range answers {
		if answer.Status == "answered" {
			answered++
			t.Logf("answered with %s", answer.Program)
		}
	}
	if t.Logf("%d of %d are answered", answered, len(answers)); 200*answered > len(answers) {
		t.Error("want at most 0.5%")
	}
}

// TestHumanPhrasings labels each question by its words: all are about traffic on Mill Road, or
// about the wind or the temperature at Harbour Gate.
func TestHumanPhrasings(t *testing.T) {
	answers, right := askCampus(t, "acceptance/human-phrasings.txt"), 0
	for _, answer := range answers {
		want := "filter_location[Harbour Gate] filter_sensor[temperature]"
		if strings.Contains(answer.question, "Mill Road") {
			want = "filter_location[Mill Road] filter_sensor[traffic speed]"
		} else if regexp.MustCompile(`(?i)wind`).MatchString(answer.question) {
			want = "filter_location[Harbour Gate] filter_sensor[wind speed]"
		}
		if answer.Status == "answered" && strings.HasPrefix(answer.Program, want) {
			right++
		} else {
			t.Logf("%s: %s %s", answer.question, answer.Status, answer.Program)
		}
	}
	if t.Logf("%d of %d are answered about the right place and quantity", right, len(answers)); 100*right < 95*len(answers) {
		t.Error("want at least 95%")
	}
}

// The programs are written by hand, so this tests the planner and not the parser.
func TestWrittenProgramsGiveTheScorersAnswers(t *testing.T) {
	binary := realBinary(t)
	for _, args := range [][]string{{"school", "1"}, {"air", "Gucheng", "2016"}} {
		t.Log(python(t, append([]string{"testdata/acceptance/check.py", fixture.Shared(t, "acceptance"), binary}, args...)...))
	}
}
