package site

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"askcity/sensors/quantity"
	"askcity/sensors/store"
)

// MaxSettingsBytes is the size of the largest site.toml that is read.
const MaxSettingsBytes = 16 << 20

// A site.toml up to this size is compared by its text, since two quick edits can leave the
// same size and time. A larger one is too slow to read for every question.
const comparedBytes = 64 << 10

// Sections are the top-level keys that other packages read through Site.Section. Any other is
// refused, so that a misspelt [discord] is not ignored.
var Sections = []string{"approx", "cluster", "discord", "feed", "forecast", "http", "watches"}

// settings are one version of site.toml.
type settings struct {
	path string
	info fs.FileInfo // nil where there is no file
	raw  []byte      // as saved
	text []byte      // as UTF-8
	document
}

type document struct {
	Format     int             `toml:"format"`
	Name       string          `toml:"name"`
	Zone       string          `toml:"zone"`
	Places     []placeEntry    `toml:"place"`
	Sensors    []sensorEntry   `toml:"sensor"`
	Quantities []quantityEntry `toml:"quantity"`
	Virtuals   []virtualEntry  `toml:"virtual"`
	Periods    []periodEntry   `toml:"period"`
	Prices     []priceEntry    `toml:"price"`
	Hemisphere string          `toml:"hemisphere"`
}

type placeEntry struct {
	Name      string   `toml:"name"`
	Aliases   []string `toml:"aliases"`
	Kind      string   `toml:"kind"`
	Within    []string `toml:"within"`
	Adjacent  []string `toml:"adjacent"`
	SuburbOf  string   `toml:"suburb_of"`
	Latitude  *float64 `toml:"latitude"`
	Longitude *float64 `toml:"longitude"`
}

type sensorEntry struct {
	ID          string    `toml:"id"`
	Place       string    `toml:"place"`
	Part        *string   `toml:"part"`
	Quantity    string    `toml:"quantity"`
	Unit        *string   `toml:"unit"`
	Detects     []string  `toml:"detects"`
	Accuracy    *float64  `toml:"accuracy"`
	Interval    *Duration `toml:"interval"`
	StaleAfter  *Duration `toml:"stale_after"`
	ChangesOnly *bool     `toml:"changes_only"`
	Ignore      bool      `toml:"ignore"`
}

type quantityEntry struct {
	Name      string             `toml:"name"`
	Label     string             `toml:"label"`
	Kind      quantity.Kind      `toml:"kind"`
	Unit      string             `toml:"unit"`
	Words     []string           `toml:"words"`
	Topics    []string           `toml:"topics"`
	Worse     quantity.Direction `toml:"worse"`
	Comfort   *float64           `toml:"comfort"`
	Closeness float64            `toml:"closeness"`
	Adds      bool               `toml:"adds"`
	Passing   bool               `toml:"passing"`
	Climate   bool               `toml:"climate"`
	Bands     []bandEntry        `toml:"band"`
}

type bandEntry struct {
	Name       string             `toml:"name"`
	Words      []string           `toml:"words"`
	Qualifiers []string           `toml:"qualifiers"`
	Direction  quantity.Direction `toml:"direction"`
	Above      *float64           `toml:"above"`
	Below      *float64           `toml:"below"`
	From       *float64           `toml:"from"`
	UpTo       *float64           `toml:"up_to"`
	OfHistory  bool               `toml:"of_history"`
	OfFreeFlow bool               `toml:"of_free_flow"`
	Very       *float64           `toml:"very"`
	Over       Duration           `toml:"over"`
	Good       bool               `toml:"good"`
	Source     string             `toml:"source"`
}

type virtualEntry struct {
	Name    string   `toml:"name"`
	Aliases []string `toml:"aliases,omitempty"`
	Program string   `toml:"program,omitempty"`
	Rules   string   `toml:"rules,omitempty,multiline"`
	URL     string   `toml:"url,omitempty"`
	Subject string   `toml:"subject,omitempty"`
	Numeric bool     `toml:"numeric,omitempty"`
	Unit    string   `toml:"unit,omitempty"`
	Places  []string `toml:"places,omitempty"`
	Fault   string   `toml:"-"`
}

// A Duration is a positive length of time as site.toml writes it: "90s", "1h30m". It is a
// struct so that a bare number is refused, and not taken for nanoseconds.
type Duration struct{ time.Duration }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(string(text)); err != nil || d.Duration < time.Millisecond {
		return badDuration(text)
	}
	return nil
}

type badDuration string

func (text badDuration) Error() string {
	return fmt.Sprintf(`%q is not a length of time such as "90s", "15m" or "24h"`, string(text))
}

// readSettings reads a site.toml. It returns known itself, which may be nil, if that is current.
func readSettings(path string, known *settings) (*settings, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Size() > MaxSettingsBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MB", path, MaxSettingsBytes>>20)
	}
	comparable := known != nil && known.info != nil
	if comparable && info.Size() > comparedBytes && info.Size() == known.info.Size() && info.ModTime().Equal(known.info.ModTime()) {
		return known, nil
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if comparable && info.Size() <= comparedBytes && bytes.Equal(raw, known.raw) {
		return known, nil
	}
	s, err := parseSettings(path, raw)
	if err == nil {
		s.info = info
	}
	return s, err
}

func parseSettings(path string, raw []byte) (*settings, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := checkShape(path, text); err != nil {
		return nil, err
	}
	s := &settings{path: path, raw: raw, text: text}
	fields := reflect.VisibleFields(reflect.TypeFor[document]())
	for i, key := range Sections {
		fields = append(fields, field(i, key, reflect.TypeFor[any]()))
	}
	whole := reflect.New(reflect.StructOf(fields))
	if err := s.decode(whole.Interface()); err != nil {
		// A newer format explains keys that this one lacks.
		var head struct{ Format int }
		if toml.Unmarshal(text, &head) != nil || store.CheckFormat(head.Format) == nil {
			return nil, err
		}
		whole.Elem().Field(0).SetInt(int64(head.Format))
	}
	own := reflect.ValueOf(&s.document).Elem()
	for i := range own.NumField() {
		own.Field(i).Set(whole.Elem().Field(i))
	}
	if err := store.CheckFormat(s.Format); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func field(n int, key string, of reflect.Type) reflect.StructField {
	return reflect.StructField{Name: fmt.Sprint("Section", n), Type: of, Tag: reflect.StructTag(fmt.Sprintf("toml:%q", key))}
}

func (s *settings) section(key string, into any) error {
	if !slices.Contains(Sections, key) {
		return fmt.Errorf("%q is not listed in site.Sections", key)
	}
	target := reflect.ValueOf(into).Elem()
	fields := []reflect.StructField{field(0, key, target.Type())}
	others := slices.Clone(Sections)
	for own := range reflect.TypeFor[document]().Fields() {
		others = append(others, own.Tag.Get("toml"))
	}
	for _, other := range others {
		if other != key {
			fields = append(fields, field(len(fields), other, reflect.TypeFor[any]()))
		}
	}
	whole := reflect.New(reflect.StructOf(fields))
	whole.Elem().Field(0).Set(target)
	if err := s.decode(whole.Interface()); err != nil {
		return err
	}
	target.Set(whole.Elem().Field(0))
	return nil
}

// decode is strict, and its errors name the file and line.
func (s *settings) decode(into any) error {
	err := toml.NewDecoder(bytes.NewReader(s.text)).DisallowUnknownFields().Decode(into)
	if unknown := (*toml.StrictMissingError)(nil); errors.As(err, &unknown) {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s:%d: unknown key %q", s.path, line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if fault := (*toml.DecodeError)(nil); errors.As(err, &fault) {
		line, _ := fault.Position()
		message := strings.TrimPrefix(fault.Error(), "toml: ")
		if before, _, found := strings.Cut(message, " into "); found && strings.HasPrefix(message, "cannot decode") {
			message = "a " + strings.TrimPrefix(before, "cannot decode TOML ") + " is the wrong type of value here"
		}
		return fmt.Errorf("%s:%d: %s", s.path, line, message)
	}
	if bare := badDuration(""); errors.As(err, &bare) { // the decoder gives no position for a number
		return fmt.Errorf("%s: %w; it needs quotes and a unit", s.path, err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.path, err)
	}
	return nil
}

// A table is where one [[name]] entry lies in the text.
type table struct {
	start, end int // from the start of its header's line to the end of its last value
	pairs      []pair
}

// A pair is where one key and its value lie.
type pair struct {
	key        string
	start, end int
}

// tables locates the entries written as [[name]], in order.
func (s *settings) tables(name string) (found []table) {
	var parser unstable.Parser
	parser.Reset(s.text)
	inside := false
	for parser.NextExpression() {
		expression := parser.Expression()
		keys := expression.Key()
		keys.Next()
		key := keys.Node()
		if expression.Kind != unstable.KeyValue {
			if inside = expression.Kind == unstable.ArrayTable && keys.IsLast() && strings.EqualFold(string(key.Data), name); inside {
				start := bytes.LastIndexByte(s.text[:key.Raw.Offset], '\n') + 1
				found = append(found, table{start: start, end: start})
			}
		} else if inside {
			last := &found[len(found)-1]
			last.end = int(expression.Raw.Offset + expression.Raw.Length)
			last.pairs = append(last.pairs, pair{strings.ToLower(string(key.Data)), int(expression.Raw.Offset), last.end})
		}
	}
	return found
}

// fault describes what is wrong with the nth [[name]] entry, by its line.
func (s *settings) fault(name string, n int, format string, args ...any) error {
	where := s.path
	if tables := s.tables(name); n < len(tables) {
		where = fmt.Sprintf("%s:%d", s.path, bytes.Count(s.text[:tables[n].start], []byte("\n"))+1)
	}
	return fmt.Errorf("%s: %w", where, fmt.Errorf(format, args...))
}
