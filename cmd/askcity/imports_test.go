package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// mayImport gives, for each folder, the folders below it. A package follows the row of its
// longest prefix, and may import whatever that row itself covers.
var mayImport = map[string][]string{
	"cmd":               {"bot", "tui", "server", "assistant", "nlu", "planner", "reasoner", "sensors", "models", "templates-dataset"},
	"bot":               {"assistant", "nlu", "planner", "sensors"},
	"tui":               {"assistant", "nlu", "planner", "sensors"},
	"server":            {"assistant", "planner", "sensors"},
	"assistant":         {"nlu", "planner", "sensors"},
	"assistant/say":     {"planner", "reasoner", "sensors"},
	"nlu":               {"planner/divs", "sensors", "models"},
	"nlu/train":         {"nlu", "planner/divs", "sensors", "models", "templates-dataset"},
	"templates-dataset": {"planner/divs", "sensors"},
	"planner":           {"reasoner", "sensors"},
	"planner/divs":      {},
	"reasoner":          {"sensors", "models"},
	"reasoner/lars":     {},
	"reasoner/fca":      {},
	"sensors":           {},
	"models":            {},
	"internal":          {},
}

// standAlone are the folders that don't import even the shared ones under internal.
var standAlone = []string{"planner/divs", "reasoner/lars", "reasoner/fca"}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func TestImportsPointDown(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "askcity/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		importer, row := strings.TrimPrefix(fields[0], "askcity/"), ""
		for folder := range mayImport {
			if within(importer, folder) && len(folder) > len(row) {
				row = folder
			}
		}
		if row == "" {
			t.Errorf("%s has no place in the architecture", importer)
		}
		allowed := append([]string{row}, mayImport[row]...)
		if !slices.Contains(standAlone, row) {
			allowed = append(allowed, "internal")
		}
		for _, imported := range fields[1:] {
			if strings.HasSuffix(imported, "/natsserver") || strings.Contains(imported, "/nats-server/") && importer != "internal/natsserver" {
				t.Errorf("%s imports the NATS server, which is for tests alone", importer)
			}
			if ours, ok := strings.CutPrefix(imported, "askcity/"); ok && !slices.ContainsFunc(allowed, func(folder string) bool { return within(ours, folder) }) {
				t.Errorf("%s imports %s", importer, ours)
			}
		}
	}
}
