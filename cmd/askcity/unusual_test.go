package main

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"askcity/internal/fixture"
)

func TestTheSchoolsPlantedEventsAreFound(t *testing.T) {
	t.Log(python(t, "testdata/acceptance/events.py", fixture.Shared(t, "acceptance"), realBinary(t), "1"))
}

func TestUnusualListsEvents(t *testing.T) {
	unusual := func(since string) ([]byte, error) {
		return exec.Command(realBinary(t), "unusual", "--at", "2026-03-19T15:00", "--since", since, "--json").CombinedOutput()
	}
	out, err := unusual("2026-03-19T00:00")
	succeed(t, err)
	var first eventJSON
	line, _, _ := strings.Cut(string(out), "\n")
	succeed(t, json.Unmarshal([]byte(line), &first))
	if first.Place != "Malmö Stadium" || first.Quantity != "lights" || first.Kind != "low" ||
		first.Start != "2026-03-19T00:00:00+01:00" || first.End != "2026-03-19T07:00:00+01:00" {
		t.Errorf("got %s", out)
	}
	for since, want := range map[string]string{"soon": "is not a time", "2026-03-20T00:00": "is not before now"} {
		if out, err := unusual(since); err == nil || !strings.Contains(string(out), want) {
			t.Errorf("--since %s: got %s (%v)", since, out, err)
		}
	}
}
