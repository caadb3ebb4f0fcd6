package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"askcity/sensors"
	"askcity/sensors/quantity"
)

// maxSkips is how many skipped rows a report lists. It counts the rest.
const maxSkips = 100_000

// maxNotes is how many notes a report keeps.
const maxNotes = 500

// A Report says what an import did.
type Report struct {
	DryRun bool
	Zone   *time.Location
	Files  int

	Added    int // readings and frames that the site lacked
	Repeated int // that it had already, or that the files give twice
	Replaced int // that took the place of another value at the same time
	Gaps     int // new marks for no value, each of which ends the reading before it
	Span     sensors.Span
	Sensors  map[string]sensors.Sensor // those that got readings, by ID
	Listed   int                       // rows in lists of places and of sensors

	Skipped int
	Skips   []Skip // in order of file and line
	Notes   []string

	indices bool // its values with no unit have none to give

	mu   sync.Mutex
	last map[string]sensors.Time // of each sensor's readings
}

// A Skip is a row or a cell that was left out.
type Skip struct {
	File   string
	Line   int
	Reason string
}

func (s Skip) String() string { return fmt.Sprintf("%s:%d: %s", s.File, s.Line, s.Reason) }

func (r *Report) skip(file string, line int, reason string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Skipped++; r.Skipped <= maxSkips {
		r.Skips = append(r.Skips, Skip{file, line, reason})
	}
}

func (r *Report) note(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if text := fmt.Sprintf(format, args...); len(r.Notes) < maxNotes && !slices.Contains(r.Notes, text) {
		r.Notes = append(r.Notes, text)
	}
}

// write stores a series, with marks for no value at times that nothing else has, and counts them in the report.
func (j *job) write(sensor sensors.Sensor, series sensors.Series, marks ...sensors.Time) error {
	if len(series.Times)+len(series.Frames)+len(marks) == 0 {
		return nil
	}
	readings := series.Times
	series.Times, series.Values = append(series.Times, marks...), append(series.Values, slices.Repeat([]float64{math.NaN()}, len(marks))...)
	series.Sensor = sensor.ID
	j.into.SetZone(j.Zone) // of a new site, whose blocks are cut at its midnights
	written, err := j.into.Write(series)
	if err != nil {
		return err
	}
	r, span := j.report, written.Span
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Gaps += len(marks); len(marks) > 0 {
		if len(readings) == 0 {
			return nil
		}
		span, written.Added = spanOf(readings), written.Added-len(marks)
	}
	if r.Sensors == nil {
		r.Sensors, r.last, r.Span = map[string]sensors.Sensor{}, map[string]sensors.Time{}, span
	}
	r.Sensors[sensor.ID], r.last[sensor.ID] = sensor, max(r.last[sensor.ID], span.End)
	r.Span = sensors.Span{Start: min(r.Span.Start, span.Start), End: max(r.Span.End, span.End)}
	r.Added, r.Repeated, r.Replaced = r.Added+written.Added, r.Repeated+written.Repeated, r.Replaced+written.Replaced
	return nil
}

// finish orders the skips, and refuses an import that found nothing.
func (r *Report) finish() error {
	slices.SortStableFunc(r.Skips, func(a, b Skip) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	switch {
	case len(r.Sensors) > 0 || r.Listed > 0 || r.Gaps > 0:
		return nil
	case r.Skipped > 0:
		return fmt.Errorf("no row could be read; the first of %s is %s", count(r.Skipped, "fault"), r.Skips[0])
	}
	return errors.New(strings.Join(append([]string{"the files hold no readings."}, r.Notes...), " "))
}

// Print writes the summary, with at most so many skipped rows and three questions to ask of a site.
func (r *Report) Print(w io.Writer, sitePath string, skips int) error {
	var b strings.Builder
	found := slices.SortedFunc(maps.Values(r.Sensors), func(a, b sensors.Sensor) int { return cmp.Compare(a.ID, b.ID) })
	places, measured := map[string]bool{}, map[string]int{}
	var unitless []string
	for _, s := range found {
		places[s.Place] = true
		measured[describe(s)]++
		if s.Unit == "" && needsUnit(s.Quantity) && !slices.Contains(unitless, s.Quantity) {
			unitless = append(unitless, s.Quantity)
		}
	}
	verb := "Imported"
	if r.DryRun {
		verb = "Would import"
	}
	fmt.Fprintf(&b, "%s %s from %s.\n", verb, count(r.Added, "new reading"), count(r.Files, "file"))
	if len(found) > 0 {
		const minute = "2006-01-02 15:04"
		fmt.Fprintf(&b, "%s at %s, from %s to %s (%s):\n", count(len(found), "sensor"), count(len(places), "place"),
			r.Span.Start.In(r.Zone).Format(minute), r.Span.End.In(r.Zone).Format(minute), r.Zone)
	}
	for _, what := range slices.Sorted(maps.Keys(measured)) {
		fmt.Fprintf(&b, "  %4d  %s\n", measured[what], what)
	}
	line := func(n int, format, noun string) {
		if n > 0 {
			fmt.Fprintf(&b, format+"\n", count(n, noun))
		}
	}
	line(r.Listed, "Listed as places or sensors: %s.", "row")
	line(r.Repeated, "Already there: %s.", "reading")
	line(r.Replaced, "Replaced by a different value for the same time: %s.", "reading")
	line(r.Gaps, "Marked as having no value: %s.", "gap")
	if unitless != nil && !r.indices {
		fmt.Fprintf(&b, "No unit is known for %s, so named bands and conversions are undecided. Import again with --unit '%s=%s', or whichever unit is right.\n",
			strings.Join(unitless, ", "), unitless[0], quantity.Lookup(unitless[0]).Unit)
	}
	for _, note := range r.Notes {
		fmt.Fprintln(&b, note)
	}
	line(r.Skipped, "Skipped, for %s:", "fault")
	shown := r.Skips[:min(skips, len(r.Skips))]
	for _, skip := range shown {
		fmt.Fprintf(&b, "  %s\n", skip)
	}
	if r.Skipped > len(shown) {
		fmt.Fprintf(&b, "  and %d more (--all-skipped lists up to %d)\n", r.Skipped-len(shown), maxSkips)
	}
	if r.DryRun {
		fmt.Fprintln(&b, "Nothing was changed.")
	} else if len(found) > 0 {
		fmt.Fprintln(&b, "\nTry:")
		example := likeliest(found)
		at := r.last[example.ID].Add(time.Second - time.Millisecond).In(r.Zone).Format(time.RFC3339)
		for _, question := range questions(example, found) {
			fmt.Fprintf(&b, "  askcity ask --site %s --at %s %s\n", shellWord(sitePath), at, shellWord(question))
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func describe(s sensors.Sensor) string {
	switch {
	case s.Quantity == "":
		return "detections of " + strings.Join(s.Detects, ", ")
	case s.Unit == "":
		return s.Quantity
	}
	return s.Quantity + " (" + s.Unit + ")"
}

// needsUnit reports whether a quantity of the table is measured, not counted.
func needsUnit(name string) bool {
	return !slices.Contains([]string{"", "people", "vehicles", "spaces"}, quantity.Lookup(name).Unit)
}

// likeliest returns the sensor that people are likeliest to ask about: the first gauge of the table.
func likeliest(found []sensors.Sensor) sensors.Sensor {
	rank := func(s sensors.Sensor) uint {
		return uint(slices.IndexFunc(quantity.All(), func(q quantity.Quantity) bool { return q.Name == s.Quantity && q.Kind == quantity.Gauge }))
	}
	return slices.MinFunc(found, func(a, b sensors.Sensor) int { return cmp.Compare(rank(a), rank(b)) })
}

// questions suggests three about one of the sensors.
func questions(s sensors.Sensor, found []sensors.Sensor) []string {
	overview := fmt.Sprintf("what can I ask about %s?", s.Place)
	switch {
	case s.Quantity == "" && len(s.Detects) > 0:
		kind, _ := quantity.LookupObject(s.Detects[0])
		return []string{fmt.Sprintf("how many %s are at %s?", kind.Plural, s.Place), fmt.Sprintf("were there any %s at %s today?", kind.Plural, s.Place), overview}
	case quantity.Lookup(s.Quantity).Kind != quantity.Gauge:
		return []string{fmt.Sprintf("how is %s?", s.Place), "which sensors are offline?", overview}
	case slices.ContainsFunc(found, func(other sensors.Sensor) bool { return other.Quantity == s.Quantity && other.Place != s.Place }):
		overview = fmt.Sprintf("where is the %s highest?", s.Quantity)
	}
	return []string{fmt.Sprintf("what is the %s at %s?", s.Quantity, s.Place), fmt.Sprintf("what was the highest %s at %s today?", s.Quantity, s.Place), overview}
}

// shellWord quotes a text, so that a place's name pasted into a shell stays text.
func shellWord(text string) string {
	switch {
	case strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789/._-") == "":
		return text
	case !strings.ContainsAny(text, "\"$`\\!"):
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func count(n int, noun string) string {
	digits := fmt.Sprint(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if n != 1 {
		noun += "s"
	}
	return digits + " " + noun
}

// A progress counts the input's bytes.
type progress struct {
	tell  func(read, total int64)
	read  atomic.Int64
	total int64
}

func (p *progress) expect(files []string) {
	for _, path := range files {
		if info, err := os.Stat(path); err == nil {
			p.total += info.Size()
		}
	}
}

func (p *progress) advance(bytes int) {
	if read := p.read.Add(int64(bytes)); p.tell != nil {
		p.tell(min(read, p.total), p.total)
	}
}
