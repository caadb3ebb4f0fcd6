package importer

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"askcity/sensors"
	"askcity/sensors/importer/cell"
	"askcity/sensors/site"
)

var allTime = sensors.Span{Start: 0, End: 4e12}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func file(tb testing.TB, content string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "data.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func load(tb testing.TB, dir string, options Options, paths ...string) *Report {
	tb.Helper()
	report, err := Import(tb.Context(), dir, paths, options)
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

func newSitePath(tb testing.TB) string { return filepath.Join(tb.TempDir(), "site") }

func open(tb testing.TB, dir string) Export {
	tb.Helper()
	s, err := site.Open(dir, site.Options{Now: time.Now})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { s.Close() })
	e := Export{Site: s, Catalogue: must(s.Catalogue()), Span: allTime, PersonalData: true}
	for i := range e.Catalogue.Sensors {
		e.Sensors = append(e.Sensors, &e.Catalogue.Sensors[i])
	}
	return e
}

// contents lists a site's sensors, each as "place part quantity unit: time=value ...", in UTC.
func contents(tb testing.TB, dir string) string {
	tb.Helper()
	e := open(tb, dir)
	var lines []string
	for _, s := range e.Sensors {
		var line strings.Builder
		line.WriteString(strings.Join(strings.Fields(fmt.Sprint(s.Place, " ", s.Part, " ", s.Quantity, " ", s.Unit, " ", strings.Join(s.Detects, "+"))), " ") + ":")
		const stamp = "01-02T15:04"
		err := e.Site.Scan(tb.Context(), []string{s.ID}, allTime, func(series sensors.Series) error {
			for i, at := range series.Times {
				fmt.Fprintf(&line, " %s=%v", at.In(time.UTC).Format(stamp), series.Values[i])
			}
			for _, frame := range series.Frames {
				fmt.Fprintf(&line, " %s=", frame.Time.In(time.UTC).Format(stamp))
				for _, object := range frame.Objects {
					line.WriteString("<" + strings.Join(e.objectCells(object), "|") + ">")
				}
			}
			return nil
		})
		if err != nil {
			tb.Fatal(err)
		}
		lines = append(lines, line.String())
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	must(io.WriteString(w, text))
	w.Close()
	return b.String()
}

func workbook(rows ...[]any) string {
	book := excelize.NewFile()
	for i, row := range rows {
		must(0, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	return must(book.WriteToBuffer()).String()
}

func TestWaysOfSavingOneTable(t *testing.T) {
	const clean = "time,place,Temp (°C),CO2\n2024-03-13 09:00:00,Café,21.5,1200\n2024-03-13 14:10:00,Café,-0.125,800\n"
	const want = "Café co2 ppm: 03-13T09:00=1200 03-13T14:10=800\nCafé temperature °C: 03-13T09:00=21.5 03-13T14:10=-0.125"
	at := func(hour, minute int) time.Time { return time.Date(2024, 3, 13, hour, minute, 0, 0, time.UTC) }
	for name, content := range map[string]string{
		"clean":         clean,
		"BOM and CRLF":  "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":            strings.ReplaceAll(clean, "\n", "\r"),
		"tabs":          strings.ReplaceAll(clean, ",", "\t"),
		"UTF-16":        must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"gzip":          gzipped(clean),
		"decomposed":    strings.ReplaceAll(clean, "é", "e\u0301"),
		"titles":        "Logger 7, second floor\nDate:,13 March 2024\nTime,Exported\n\n" + strings.ReplaceAll(clean, "\n", "\n,,,\n"),
		"German":        "Datum;Uhrzeit;Room;TEMP [°C];CO₂\n13.03.2024;09:00;Café;21,5;1.200\n13.03.2024;14:10;CAFÉ;-0,125;800\n",
		"American":      "Timestamp, Location, temp_c, co2\n3/13/2024 9:00 AM, Café, 21.5, \"1,200\"\n3/13/2024 2:10 PM, Café, -0.125, 800\n3/13/2024 8:00 AM, Café, NA,\n",
		"split date":    "No,year,month,day,hour,minute,temp c,co2,station\n1,2024,3,13,9,0,21.5,1200,Café\n2,2024,3,13,14,10,-0.125,800,Café\n",
		"epoch":         "ts,place,temp c,co2\n1710320400,Café,21.5,1200\n1710339000000,Café,-0.125,800\n",
		"row of units":  "time,place,temp,co2\n,,°C,ppm\n2024-03-13T10:00+01:00,Café,21.5,1200\n2024-03-13T14:10Z,Café,-0.125,800\n",
		"units in cell": "when,place,temp,co2\n2024-03-13 09:00,Café,21.5 °C,1200 ppm\n2024-03-13 14:10,Café,31.775°F,800 ppm\n",
		"R":             "\"date\",\"place\",\"temp c\",\"co2\"\n\"1\",\"2024-03-13 09:00:00\",Café,21.5,1200\n\"2\",\"2024-03-13 14:10:00\",Café,-0.125,800\n",
		"long": "time,place,quantity,value,unit\n2024-03-13 14:10,Café,Temperature,-0.125,degC\n2024-03-13 09:00,Café,temp,21.5,°C\n" +
			"2024-03-13 09:00,Café,CO2,1200,\n2024-03-13 14:10,Café,carbon dioxide,800,PPM\n",
		"JSON Lines": `{"time":"2024-03-13T09:00:00Z","place":"Café","data":{"tempC":21.5,"co2":1200}}` + "\n" +
			`{"co2":"800","tempC":-0.125,"place":"Café","time":1710339000,"note":"ok"}`,
		"xlsx": workbook([]any{"Title"}, []any{"time", "place", "Temp (°C)", "CO2", "note"}, []any{at(9, 0), "Café", 21.5, 1200}, []any{at(14, 10), "Café", -0.125, 800}),
	} {
		t.Run(name, func(t *testing.T) {
			dir := newSitePath(t)
			if report := load(t, dir, Options{Zone: time.UTC}, file(t, content)); report.Skipped > 0 {
				t.Errorf("skipped %v", report.Skips)
			}
			if got := contents(t, dir); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestWhatColumnsMean(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"presence":       {"time,Occupancy\nT1,0\nT2,1\n", "Lab presence: 01-05T10:00=0 01-05T11:00=1"},
		"headcount":      {"time,Occupancy\nT1,0\nT2,2\n", "Lab occupancy: 01-05T10:00=0 01-05T11:00=2"},
		"stated":         {"time,quantity,value,unit\nT1,occupancy,1,people\n", "Lab occupancy people: 01-05T10:00=1"},
		"the gas":        {"No,time,NO\n1,T1,4\n2,T2,4.5\n", "Lab nitric oxide: 01-05T10:00=4 01-05T11:00=4.5"},
		"a switch":       {"time,Light\nT1,on\n", "Lab lights: 01-05T10:00=1"},
		"by its unit":    {"time,Power (kWh),Rain (mm/h)\nT1,4,2\n", "Lab energy kWh: 01-05T10:00=4\nLab rain rate mm/h: 01-05T10:00=2"},
		"zone in header": {"\"Date Time, GMT-05:00\",Temp（°C）\n2024-01-05 05:00,４\n", "Lab temperature °C: 01-05T10:00=4"},
		"own name":       {"time,Vibration (mm/s)\nT1,4\n", "Lab vibration mm/s: 01-05T10:00=4"},
		"states":         {"time,door,lights\nT1,Open,off\nT2,unavailable,ON\n", "Lab door: 01-05T10:00=1 01-05T11:00=NaN\nLab lights: 01-05T10:00=0 01-05T11:00=1"},
		"compass":        {"time,wd\nT1,NNW\n", "Lab wind direction °: 01-05T10:00=337.5"},
		"parts":          {"time,indoor temp,outdoor temp\nT1,21,3\n", "Lab inside temperature: 01-05T10:00=21\nLab outside temperature: 01-05T10:00=3"},
		"two of a kind":  {"time,device,temp\nT1,a,21\nT1,b,23\n", "Lab temperature: 01-05T10:00=21\nLab temperature: 01-05T10:00=23"},
		"detections": {
			"time,part,object,id,state,speed (mph),plate\nT1,outside,Lorry,7,driving;red,10,ABC 123\nT2,outside,,,,,\nT1,outside,woman,,,,\n",
			"Lab outside truck+woman: 01-05T10:00=<truck|7|moving; red|16.09344|ABC 123||><woman||||||> 01-05T11:00=",
		},
		"JSON detections": {
			`{"time":"T1","objects":[{"kind":"car","states":["parked"]},{"kind":"bus"}]}` + "\n" + `{"time":"T2","objects":[]}`,
			"Lab car+bus: 01-05T10:00=<car||parked||||><bus||||||> 01-05T11:00=",
		},
		"Home Assistant": {
			"entity_id,state,last_changed\nsensor.living_room_temperature,21.5,T1\nsensor.living_room_temperature,unknown,T2\n" +
				"binary_sensor.front_door,on,T1\nlight.kitchen,off,T2\nbinary_sensor.hall_occupancy,on,T1\nsun.sun,above_horizon,T1\nsensor.uptime,5,T1\n",
			"Front Door door: 01-05T10:00=1\nHall presence: 01-05T10:00=1\nKitchen lights: 01-05T11:00=0\nLab uptime: 01-05T10:00=5\nLiving Room temperature: 01-05T10:00=21.5 01-05T11:00=NaN",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir, path := newSitePath(t), file(t, withTimes(c.content))
			load(t, dir, Options{Place: "Lab"}, path)
			if again := load(t, dir, Options{Place: "lab"}, path); again.Added+again.Replaced+again.Skipped > 0 {
				t.Errorf("a second import added %d, replaced %d and skipped %v", again.Added, again.Replaced, again.Skips)
			}
			if got := contents(t, dir); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func TestMetersAndIncrementsAreToldApart(t *testing.T) {
	for _, c := range []struct{ header, values, want string }{
		{"energy", "5 6 6 9 0 1 4 4 7 8", "energy"},
		{"energy", "0.4 0.3 0.5 1.2 0.8 0.2 0.3", "energy used"},
		{"energy", "8 9 8", "energy used"},
		{"energy", "100 110 109.9 115", "energy"},
		{"Gas (m3)", "1.5 2 0.9 1.4 1", "gas used"},
		{"Consumption (kWh)", "1 2 3 4 5 6 7 8 9 10 11 12 13 14", "energy"},
		{"rain", "0 0 0.2 1.4 2 0.6 0 0 0.2 0.4 0.4 0.8 0.2 0 1 2 3 1 0", "rain"},
		{"rain", "0 0 0.2 1.6 3.6 4.2 4.2 4.2 4.2 4.2 4.2 4.2 4.4 4.4 4.4 0 0", "rain meter"},
	} {
		content := "time," + c.header
		for i, value := range strings.Fields(c.values) {
			content += fmt.Sprintf("\n%d,%s", 1700000000+i*1800, value)
		}
		dir := newSitePath(t)
		for range 2 {
			load(t, dir, Options{Place: "Home"}, file(t, content))
		}
		if got := open(t, dir).Catalogue.Measured(); !slices.Equal(got, []string{c.want}) {
			t.Errorf("%s of %s is taken for %q", c.header, c.values, got)
		}
	}
}

func TestTooManySensorsAreRefused(t *testing.T) {
	var content strings.Builder
	content.WriteString("time,place,flow\n")
	for i := range maxSensors + 1 {
		fmt.Fprintf(&content, "1700000000,%d,1\n", i)
	}
	if _, err := Import(t.Context(), newSitePath(t), []string{file(t, content.String())}, Options{}); err == nil || !strings.Contains(err.Error(), "more than 100000 sensors") {
		t.Error(err)
	}
}

func withTimes(content string) string {
	return strings.NewReplacer("T1", "2024-01-05T10:00:00Z", "T2", "2024-01-05T11:00:00Z", "T3", "2024-01-05T12:00:00Z").Replace(content)
}

func TestChangesHoldUntilTheExportEnds(t *testing.T) {
	dir := newSitePath(t)
	load(t, dir, Options{}, file(t, "entity_id,state,last_changed\nlight.hall,on,2024-01-01T00:00:00Z\nlight.shed,on,2024-01-09T00:00:00Z\n"))
	end := sensors.At(time.Date(2024, 1, 9, 0, 0, 0, 0, time.UTC))
	if until := must(open(t, dir).Site.History().Latest(t.Context(), []string{"light.hall"}, end+1e9))[0].Until; until < end || until > end.Add(time.Hour) {
		t.Errorf("the hall's lights hold until %v", until.In(time.UTC))
	}
}

func TestRepeatedHourLosesNoReading(t *testing.T) {
	const want = "Lab flow: 10-26T23:30=1 10-27T00:00=2 10-27T00:30=3 10-27T01:00=4 10-27T01:30=5 10-27T02:00=6"
	for _, rows := range []string{
		"01:30,1 02:00,2 02:30,3 02:00,4 02:30,5 03:00,6",
		"03:00,6 02:30,5 02:00,4 02:30,3 02:00,2 01:30,1",
		"01:30,1 02:00,2 02:00,4 02:30,3 02:30,5 03:00,6",
	} {
		dir := newSitePath(t)
		content := "time,flow" + strings.ReplaceAll(" "+rows, " ", "\n2024-10-27 ")
		load(t, dir, Options{Place: "Lab", Zone: must(time.LoadLocation("Europe/Paris"))}, file(t, content))
		if got := contents(t, dir); got != want {
			t.Errorf("%s gives %s", rows, got)
		}
	}
}

func TestRefusalsNameTheirCauseAndChangeNothing(t *testing.T) {
	good := file(t, withTimes("time,place,temp c\nT1,Lab,21\n"))
	for content, want := range map[string]string{
		"time,place,co2\n01/02/2024 10:00Z,Lab,500\n":                            "--day-first or --month-first",
		"time,place,co2\n01/02/2024 10:00Z,Lab,500\n02/02/2024 10:00Z,Lab,500\n": "--day-first or --month-first",
		"time (Europe/Paris),place,co2\n2024-01-05 10:00 EST,Lab,500\n":          "a zone that has EST",
		"time,Max temp,Min temp\nT1,5,1\n":                                       "--quantity",
		"time;place;co2\nT1;Lab;1.200\n":                                         "--decimal",
		"time,co2\nT1,500\n":                                                     "--place",
		"time,place,value\nT1,Lab,5\n":                                           "--column 'value=temperature'",
		"time,place,co2\nT1,Caf\xe9,500\n":                                       "line 2 is not UTF-8",
		"time,place,co2\nT1,\"Lab,500\nT2,Lab,600\n":                             "line 2 opens a quote",
		"time,place,co2,CO2\nT1,Lab,1,2\n":                                       "two columns are headed",
		"time,place,temp (%)\nT2,Lab,5\n":                                        "% can't be converted to °C",
		"time,place,Raum,rh\nT1,X,a,1\nT1,X,b,2\nT1,X,c,3\n":                     "--column 'HEADER=place'",
		"time,place,object\nT1,Lab,\n":                                           "saw nothing",
		"time,place,co2\n" + strings.Repeat("15,Lab,500\n", 20) + "T1,Lab,500":   "20 of 21 rows have no date",
		strings.Repeat("a title\n", 100) + "time,place,co2\nT1,Lab,500":          "no header",
		"a,b\n1,2\n":      "no header with a time column",
		"":                "is empty",
		"\x89PNG\x00\x00": "is not CSV",
		gzipped("time,place,co2\nT1,Lab,500\n")[:25]:             "unexpected EOF",
		"time,place,co2\n" + strings.Repeat("x", 2<<20):          "longer than",
		"time,place" + strings.Repeat(",x", 20000):               "more than 16384 columns",
		`{"time":"T1","a":"` + strings.Repeat("x", 2<<20) + `"}`: "longer than",
	} {
		dir := newSitePath(t)
		paths := []string{good, file(t, withTimes(content))}
		if _, err := Import(t.Context(), dir, paths, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", content, err, want)
		}
		if left := must(os.ReadDir(filepath.Dir(dir))); len(left) > 0 {
			t.Errorf("%.60q: the failed import left %s", content, left[0].Name())
		}
	}
	if _, err := Import(t.Context(), newSitePath(t), []string{file(t, "time,place,co2\n2024-01-05 10:00,Lab,500\n")}, Options{}); err == nil || !strings.Contains(err.Error(), "--tz") {
		t.Errorf("a time with no zone: %v", err)
	}
}

func TestOptionsSettleAFile(t *testing.T) {
	dir := newSitePath(t)
	options := Options{
		Zone: time.UTC, Order: cell.DayFirst, Mark: cell.Comma, Encoding: "windows-1252",
		Columns: map[string]string{"raum": "place", "Wärme": "temperature", "x": ""}, Units: map[string]string{"temperature": "°C"},
	}
	path := file(t, "time;Raum;W\xe4rme;x\n01/02/2024 10:00;Caf\xe9;21,125;1\n")
	options.DryRun = true
	if report := load(t, dir, options, path); report.Added != 1 || exists(dir) {
		t.Errorf("a dry run counted %d readings, and left a site: %v", report.Added, exists(dir))
	}
	options.DryRun = false
	load(t, dir, options, path)
	if got := contents(t, dir); got != "Café temperature °C: 02-01T10:00=21.125" {
		t.Error(got)
	}
}

func TestSkipsAreListed(t *testing.T) {
	path := file(t, withTimes("time,place,temp,remark\nT1,Lab,warm,a\nT2,Lab,21,b\n#N/A,Lab,22,c\nT3,,23,d\nT3,Lab,-9999,e\n2024-03-31 02:30,Lab,5,f\nT3,Lab,2"))
	var summary strings.Builder
	must(0, load(t, newSitePath(t), Options{Zone: must(time.LoadLocation("Europe/Paris"))}, path).Print(&summary, "lab", 20))
	for _, want := range []string{
		"Imported 1 new reading from 1 file", `data.csv:2: temperature "warm" is not a number`, `data.csv:4: "#N/A" is not a date`, "data.csv:5: it names no place",
		"data.csv:6: temperature -9999", "data.csv:7: clocks in Europe/Paris skipped", "data.csv:8: it has 3 cells", "for 6 faults", `the column "remark"`,
		"--unit 'temperature=°C'", `"what is the temperature at Lab?"`,
	} {
		if !strings.Contains(summary.String(), want) {
			t.Errorf("the summary lacks %q:\n%s", want, &summary)
		}
	}
}

func TestEditsSurviveAnImport(t *testing.T) {
	dir := newSitePath(t)
	load(t, dir, Options{}, file(t, withTimes("time,place,temp\nT1,Lab,70\n")))
	settings := filepath.Join(dir, "site.toml")
	edited := append(must(os.ReadFile(settings)), "\n[[place]]\nname = 'Lab'\naliases = ['Workshop'] # mine\n[[sensor]]\nquantity = 'temperature'\nunit = '°F'\n"...)
	must(0, os.WriteFile(settings, edited, 0o600))
	load(t, dir, Options{}, file(t, withTimes("time,place,temp c\nT2,workshop,20\n")))
	if got := contents(t, dir); got != "Lab temperature °F: 01-05T10:00=70 01-05T11:00=68" || !bytes.Equal(must(os.ReadFile(settings)), edited) {
		t.Errorf("got %s, with site.toml\n%s", got, must(os.ReadFile(settings)))
	}
}

func TestLongFilesAreWrittenInParts(t *testing.T) {
	var content strings.Builder
	content.WriteString("time,place,co2,flow\n")
	for i := range 1000 {
		fmt.Fprintf(&content, "%d,Room %d,%d,%d\n", 1700000000+i/3*600, i%3, 400+i, i)
	}
	whole, parted := newSitePath(t), newSitePath(t)
	load(t, whole, Options{}, file(t, content.String()))
	defer func(old int) { bufferedReadings = old }(bufferedReadings)
	bufferedReadings = 170
	if report := load(t, parted, Options{}, file(t, content.String())); report.Added != 2000 || contents(t, whole) != contents(t, parted) {
		t.Errorf("in parts, %d readings were added, or they differ", report.Added)
	}
}

func exportTo(t *testing.T, e Export) (folder, text string) {
	folder = t.TempDir()
	for name, write := range map[string]func(io.Writer) error{
		"places.csv": e.Places, "sensors.csv": e.SensorList, "readings.csv": func(w io.Writer) error { return e.Readings(context.Background(), w) },
	} {
		var b bytes.Buffer
		must(0, write(&b))
		must(0, os.WriteFile(filepath.Join(folder, name), b.Bytes(), 0o600))
		text += b.String()
	}
	return folder, text
}

func TestExportThenImportGivesTheSameSite(t *testing.T) {
	original, copied := newSitePath(t), newSitePath(t)
	load(t, original, Options{Zone: must(time.LoadLocation("Asia/Kolkata"))},
		file(t, "place,kind,within,aliases,lat,lon\n=1+1,room,\"Hall; A;;B\",@home; -x,55.6,-13\nHall,building,,,,\n"),
		file(t, withTimes("time,place,part,quantity,value,unit\nT1,=1+1,,temp,-1.125,°C\nT2,=1+1,,temp,unavailable,°C\nT1,'t Hoekje,outside,rh,1e-7,\nT1,Hall,,occupancy,1,people\n")),
		file(t, withTimes("time,place,object,state,speed,plate,lat,lon\nT1,Hall,car,speeding,61.125,+CMD,55.5,13\nT1,Hall,dog,,,,,\nT2,Hall,,,,,,\n")),
		file(t, withTimes("entity_id,state,last_changed\nlight.hall,on,T1\nlight.hall,off,T2\nlight.shed,on,T3\n")))
	before := open(t, original)
	folder, text := exportTo(t, before)
	for _, formula := range []string{",=", "\n=", ",+", ",@"} {
		if strings.Contains(text, formula) {
			t.Errorf("a cell starts with %q:\n%s", formula, text)
		}
	}
	if report := load(t, copied, Options{}, folder); report.Skipped > 0 {
		t.Errorf("skipped %v", report.Skips)
	}
	after := open(t, copied)
	byName := func(c *sensors.Catalogue) []sensors.Place {
		return slices.SortedFunc(slices.Values(c.Places), func(a, b sensors.Place) int { return strings.Compare(a.Name, b.Name) })
	}
	if diff := cmp.Diff(byName(before.Catalogue), byName(after.Catalogue)); diff != "" || after.Catalogue.Zone.String() != "Asia/Kolkata" {
		t.Errorf("in %v, the places differ:\n%s", after.Catalogue.Zone, diff)
	}
	for _, s := range before.Sensors {
		query := sensors.Query{Sensors: []string{s.ID}, Span: allTime, Now: allTime.End}
		view := func(e Export) []any {
			sensor := *e.Catalogue.Sensor(s.ID)
			if sensor.ChangesOnly {
				sensor.Interval, sensor.StaleAfter = 0, 0 // neither applies
			}
			return []any{sensor, must(e.Site.History().Pieces(t.Context(), query)), must(e.Site.History().Frames(t.Context(), query))}
		}
		if diff := cmp.Diff(view(before), view(after)); diff != "" {
			t.Errorf("%s differs:\n%s", s.ID, diff)
		}
	}
	before.PersonalData = false
	if _, public := exportTo(t, before); strings.Contains(public, "CMD") || !strings.Contains(text, "CMD") {
		t.Error("a plate is exported with personal data, and only then")
	}
}

func FuzzImport(f *testing.F) {
	f.Add(withTimes("time;place;temp\nT1;Lab;21,5\n"))
	f.Add(withTimes(`{"time":"T1","objects":[{"kind":"car"}]}`))
	f.Add(withTimes("entity_id,state,last_changed\nlight.a,on,T1\n"))
	f.Add("place,within\nA,B\n")
	f.Fuzz(func(t *testing.T, content string) {
		report, err := Import(t.Context(), newSitePath(t), []string{file(t, content)}, Options{Zone: time.UTC, Place: "Lab", DryRun: true})
		if err == nil {
			must(0, report.Print(io.Discard, "site", math.MaxInt))
		}
	})
}
