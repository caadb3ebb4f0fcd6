package chart

import (
	"bytes"
	"flag"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"askcity/assistant/plain"
	"askcity/assistant/say"
	"askcity/sensors"
)

var keep = flag.String("keep", "", "a folder to save the pictures in")

var midnight = sensors.At(time.Date(2026, 3, 18, 0, 0, 0, 0, time.UTC))

// library is a day of CO₂ with a peak at 14:20 and no readings from 06:00 to 09:00.
func library() *say.Chart {
	c := &say.Chart{Title: "CO₂ at Malmö Library", Unit: "ppm", Thresholds: []float64{1200},
		Span: sensors.Span{Start: midnight, End: midnight.Add(24 * time.Hour)}, Lines: []say.Line{{Label: "Malmö Library"}}}
	for i := range 144 {
		at := midnight.Add(time.Duration(i) * 10 * time.Minute)
		reading := sensors.Reading{Time: at, Value: 430 + 982*math.Exp(-math.Pow(float64(i-86)/16, 2))}
		if i < 36 || i >= 54 {
			c.Lines[0].Pieces = append(c.Lines[0].Pieces, sensors.Piece{Reading: reading, From: at, Until: at.Add(10 * time.Minute)})
		}
		if i == 86 {
			c.Moment = &reading
		}
	}
	return c
}

func TestSparkline(t *testing.T) {
	if got, want := Sparkline(library(), 16), "▁▁▁▁··▁▃▆█▇▃▂▁▁▁"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := Sparkline(nil, 16) + Sparkline(&say.Chart{Span: library().Span}, 16); got != "" {
		t.Errorf("drew %q from nothing", got)
	}
}

func TestSparklinesShareAScale(t *testing.T) {
	c := library()
	c.Lines = append(c.Lines, say.Line{Label: "Hall", Pieces: []sensors.Piece{{Reading: sensors.Reading{Value: 900}, From: c.Span.Start, Until: c.Span.End}}})
	if got, want := strings.Join(Sparklines(c, 16, 2), "\n"), "▁▁▁▁··▁▃▆█▇▃▂▁▁▁  Malmö Library\n▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄  Hall"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestThePaletteChangesFewPixelsAndLittle(t *testing.T) {
	canvas := NewCanvas(600, 300)
	canvas.Title("CO₂ at Malmö Library", "Wed 18 Mar")
	for i, colour := range Series {
		canvas.box(float64(40*i), 90, float64(40*i+100), 200, color.NRGBA{colour.R, colour.G, colour.B, 70})
		canvas.SetColor(colour)
		canvas.DrawCircle(float64(150+40*i), 190, 90)
		canvas.Stroke()
	}
	small, changed := paletted(canvas.pixels), 0
	for i, index := range small.Pix {
		got, want := small.Palette[index].(color.RGBA), canvas.pixels.RGBAAt(i%600, i/600)
		if got != want {
			changed++
		}
		if off := math.Hypot(math.Hypot(float64(got.R)-float64(want.R), float64(got.G)-float64(want.G)), float64(got.B)-float64(want.B)); off > 80 {
			t.Fatalf("%v became %v", want, got)
		}
	}
	if len(small.Palette) != 256 || changed > len(small.Pix)/20 {
		t.Errorf("%d colours, and %d pixels changed", len(small.Palette), changed)
	}
}

func TestTerminalShowsThresholdGapAndMoment(t *testing.T) {
	drawn := Terminal(library(), Screen{Width: 72, Height: 10, Zone: time.UTC})
	t.Log("\n" + drawn)
	for _, want := range []string{"CO₂ at Malmö Library (ppm)", "1200 ┤╌", "░░░", "●", "12:00"} {
		if !strings.Contains(drawn, want) {
			t.Errorf("no %q", want)
		}
	}
}

func TestAThresholdKeepsItsDecimals(t *testing.T) {
	c := library()
	c.Thresholds = []float64{835.4}
	if drawn := Terminal(c, Screen{Width: 72, Height: 10, Zone: time.UTC}); !strings.Contains(drawn, "835.4 ┤╌") {
		t.Error(drawn)
	}
}

func picture(t *testing.T, name string, c *say.Chart) []byte {
	var out bytes.Buffer
	if err := PNG(&out, c, time.UTC); err != nil {
		t.Fatal(err)
	}
	if *keep != "" {
		if err := os.WriteFile(filepath.Join(*keep, name+".png"), out.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return out.Bytes()
}

func TestPNGShadesTheGap(t *testing.T) {
	image, err := png.Decode(bytes.NewReader(picture(t, "library", library())))
	if err != nil {
		t.Fatal(err)
	}
	paper := func(x int) bool { return color.NRGBAModel.Convert(image.At(x, 95)) == Paper }
	if paper(345) || !paper(200) {
		t.Error("07:30 should be shaded, and 03:30 not")
	}
}

func TestAnyChartFitsItsScreen(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 300 {
		length := sensors.Time(math.Pow(10, 1+10*random.Float64()))
		c := &say.Chart{Title: "\x1b[31m" + strings.Repeat("図", random.IntN(60)), Span: sensors.Span{Start: midnight, End: midnight + length}}
		size := math.Pow(10, float64(random.IntN(30)-12)) * float64(random.IntN(3)-1)
		for range 1 + random.IntN(9) {
			line := say.Line{Label: "Room\n" + strings.Repeat("x", random.IntN(30))}
			for at := midnight; at < c.Span.End; at += length/50 + 1 {
				line.Pieces = append(line.Pieces, sensors.Piece{Reading: sensors.Reading{Time: at, Value: size * random.NormFloat64()}, From: at, Until: at + length/50})
			}
			line.Pieces[1].Value = math.NaN()
			c.Lines = append(c.Lines, line)
		}
		screen := Screen{Width: 1 + random.IntN(120), Height: 1 + random.IntN(20), Zone: time.UTC}
		drawn := Terminal(c, screen)
		for i, line := range strings.Split(drawn, "\n") {
			if plain.Width(line) > screen.Width || i >= screen.Height || line != plain.Line(line) {
				t.Fatalf("on %d×%d:\n%s", screen.Width, screen.Height, drawn)
			}
		}
		if round < 6 {
			picture(t, "random"+string(rune('0'+round)), c)
		}
	}
}

// BenchmarkPNG draws one smooth line, and the most jagged lines that a chart has.
func BenchmarkPNG(b *testing.B) {
	random, jagged := rand.New(rand.NewPCG(1, 2)), library()
	jagged.Lines = make([]say.Line, MaxLines)
	for i := range 1440 * MaxLines {
		at, line := midnight.Add(time.Duration(i%1440)*time.Minute), &jagged.Lines[i/1440]
		line.Pieces = append(line.Pieces, sensors.Piece{Reading: sensors.Reading{Time: at, Value: 800 + 150*random.NormFloat64()}, From: at, Until: at.Add(time.Minute)})
	}
	for i, c := range []*say.Chart{library(), jagged} {
		b.Run([]string{"smooth", "jagged"}[i], func(b *testing.B) {
			for b.Loop() {
				if err := PNG(io.Discard, c, time.UTC); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
