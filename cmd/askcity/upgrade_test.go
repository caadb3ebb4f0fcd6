package main

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// testdata/format1 was made by release 0.1.0, and the values are those that it gave.
func TestASiteOfFormat1OpensWhole(t *testing.T) {
	dir := t.TempDir()
	succeed(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	packed, err := os.Open(filepath.Join(dir, "site.db.gz"))
	succeed(t, err)
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	succeed(t, err)
	database, err := io.ReadAll(unpacked)
	succeed(t, err)
	succeed(t, os.WriteFile(filepath.Join(dir, "site.db"), database, 0o600))

	run := func(args ...string) string {
		out, _ := converse(t, t.TempDir(), "", append([]string{"run", "--site", dir, "--at", "2026-03-18T12:00"}, args...)...)
		return out
	}
	for program, want := range map[string]float64{
		"filter_location[Lab] filter_sensor[muggy] filter_time[yesterday] is[muggy] duration":                    1800,
		"filter_sensor[gap] filter_time[yesterday] max":                                                          6,
		"filter_location[Hall] filter_sensor[smooth]":                                                            21,
		"filter_location[Lab] filter_sensor[heat wave] filter_time[yesterday] is[heat wave] duration":            17400,
		"filter_location[Hall] filter_sensor[energy] filter_time[yesterday] total":                               72,
		"filter_location[Lab] filter_sensor[co2] filter_time[all] mean":                                          818.655555556,
		"filter_location[Lab] filter_sensor[co2] filter_time[yesterday] above[1200 ppm] sustained[20m] duration": 22800,
	} {
		var answer struct{ Value float64 }
		if out := run("--json", program); json.Unmarshal([]byte(out), &answer) != nil || answer.Value != want {
			t.Errorf("%s: want %v, got %s", program, want, out)
		}
	}
	if out := run("watches"); !strings.Contains(out, "above 1200 ppm for 20m (waiting)") {
		t.Errorf("its watch is not there: %s", out)
	}
	const readings = 3 * 144 * 4
	if out, _ := converse(t, t.TempDir(), "", "export", "--site", dir); strings.Count(out, "\n2026-03-") != readings {
		t.Errorf("it exports %d readings of %d", strings.Count(out, "\n2026-03-"), readings)
	}
}
