package importer

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

var inLab = Options{Zone: time.UTC, Place: "Lab"}

// byMinute writes a table with a row for each minute from 09:00 on 13 March, with "_" for an empty cell.
func byMinute(cells string) string {
	text := "time,co2\n"
	for i, cell := range strings.Fields(cells) {
		text += time.Date(2026, 3, 13, 9, i, 0, 0, time.UTC).Format(time.DateTime) + "," + strings.Trim(cell, "_") + "\n"
	}
	return text
}

// marked lists the times of day at which a site has a mark.
func marked(tb testing.TB, dir string) string {
	tb.Helper()
	var times []string
	for reading := range strings.FieldsSeq(contents(tb, dir)) {
		if at, ok := strings.CutSuffix(reading, "=NaN"); ok {
			times = append(times, at[len("01-02T"):])
		}
	}
	return strings.Join(times, " ")
}

func TestWhichBlanksAreMarks(t *testing.T) {
	rows := strings.SplitAfter(byMinute("400 410 420 NA NA 430"), "\n")
	slices.Reverse(rows[1:])
	var joined strings.Builder // a second logger's rows, between the first's
	joined.WriteString("time,co2,noise\n")
	for minute := range 40 {
		if fmt.Fprintf(&joined, "2026-03-13 09:%02d:00,400,\n", minute); minute%5 == 0 {
			fmt.Fprintf(&joined, "2026-03-13 09:%02d:40,,50\n", minute)
		}
	}
	for name, c := range map[string]struct{ table, want string }{
		"a run is one mark":    {byMinute("400 NA NA 410 -9999"), "09:01 09:04"},
		"nothing to end":       {byMinute("NA 400 410"), ""},
		"empty in each row":    {byMinute("400 410 420 _ 430 440"), "09:03"},
		"sparse":               {byMinute(strings.Repeat("400 _ _ ", 6)), ""},
		"sparse, with NA":      {byMinute(strings.Repeat("400 NA NA ", 6)), ""},
		"NA among the empties": {byMinute("400 _ _ 410 _ _ NA _ _ 420"), "09:06"},
		"newest first":         {strings.Join(rows, ""), "09:03"},
		"two loggers":          {joined.String(), ""},
	} {
		dir := newSitePath(t)
		load(t, dir, inLab, file(t, c.table))
		if got := marked(t, dir); got != c.want {
			t.Errorf("%s: marks at %q, want %q", name, got, c.want)
		}
	}
}

func TestMarksAreCountedApartAndReplaceNothing(t *testing.T) {
	dir, gappy := newSitePath(t), file(t, byMinute("400 410 NA 430 NA"))
	if r := load(t, dir, inLab, gappy); r.Added != 3 || r.Gaps != 2 || r.Span.End.Sub(r.Span.Start) != 3*time.Minute {
		t.Errorf("added %d, with %d gaps, over %v", r.Added, r.Gaps, r.Span)
	}
	if r := load(t, dir, inLab, gappy); r.Added != 0 || r.Gaps != 0 || r.Repeated != 3 {
		t.Errorf("again: added %d and repeated %d, with %d gaps", r.Added, r.Repeated, r.Gaps)
	}
	load(t, dir, inLab, file(t, byMinute("400 410 420")))
	load(t, dir, inLab, file(t, byMinute("unavailable 410 NA 430")))
	const want = "Lab co2 ppm: 03-13T09:00=400 03-13T09:01=410 03-13T09:02=420 03-13T09:03=430 03-13T09:04=NaN"
	if got := contents(t, dir); got != want {
		t.Errorf("got %s", got)
	}
	e, copied := open(t, dir), newSitePath(t)
	var exported bytes.Buffer
	if err := e.Readings(t.Context(), &exported); err != nil {
		t.Fatal(err)
	}
	if load(t, copied, inLab, file(t, exported.String())); contents(t, copied) != want {
		t.Errorf("the export gives %s", contents(t, copied))
	}
	if got := e.Sensors[0].Interval; got != time.Minute {
		t.Errorf("the interval is %v", got)
	}
}

func TestOpeningMarkEndsAnEarlierImport(t *testing.T) {
	dir, later := newSitePath(t), file(t, "time,co2\n2026-03-13 09:02,NA\n2026-03-13 09:03,420\n")
	load(t, dir, inLab, later)
	if r := load(t, dir, inLab, later); r.Gaps != 0 {
		t.Errorf("with nothing to end, it made %d gaps", r.Gaps)
	}
	load(t, dir, inLab, file(t, byMinute("400 410")))
	if load(t, dir, inLab, later); marked(t, dir) != "09:02" {
		t.Errorf("marks at %q", marked(t, dir))
	}
}

func TestMarkSparesAReadingOfAnEarlierFlush(t *testing.T) {
	defer func(n int) { bufferedReadings = n }(bufferedReadings)
	bufferedReadings = 3
	dir := newSitePath(t)
	load(t, dir, inLab, file(t, byMinute("400 410 420")), file(t, byMinute("400 NA 420 NA")))
	if got := marked(t, dir); got != "09:03" {
		t.Errorf("marks at %q", got)
	}
}
