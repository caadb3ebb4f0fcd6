package chart

import (
	"errors"
	"fmt"
	"image/color"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"askcity/assistant/say"
	"askcity/planner/divs"
)

var gapColour = color.NRGBA{108, 117, 125, 45}

// PNG draws the chart with its thresholds, its gaps and the moment that decided the answer.
func PNG(w io.Writer, c *say.Chart, zone *time.Location) error {
	if !Drawable(c) {
		return errors.New("there are no readings to draw")
	}
	const width, legendTop = 1000, 478
	rows := 1 + min(len(c.Lines), MaxLines)/3 // of the legend, so that long names show
	canvas := NewCanvas(width, legendTop+rows*legendRow)
	span := divs.Span{Start: c.Span.Start.In(zone), End: c.Span.End.In(zone)}
	canvas.Title(title(c), span.Describe(time.Time{}.In(zone))) // a picture outlives "today"

	axes := Axes{Top: 90, Right: width - 50, Bottom: legendTop - 53, X: timeScale(c.Span), Y: valueScale(c).Padded(0.1)}
	ticks := axes.Y.Ticks(5)
	for _, tick := range ticks {
		axes.Left = max(axes.Left, 34+canvas.Measure(tick.Label, Style{Size: 16}))
	}
	canvas.DrawAxes(axes, TimeTicks(c.Span, zone, 8), ticks)

	n := int(axes.Right-axes.Left) / 2
	var keys []Key
	for i, cut := range slices.Backward(drawnLines(c, n, len(c.Lines) > MaxLines)) { // the first decided, so it goes on top
		drawLine(canvas, axes, cut, Series[i])
		keys = slices.Insert(keys, 0, Key{c.Lines[i].Label, Series[i]})
	}
	if len(c.Lines) > MaxLines {
		keys[0].Label = fmt.Sprintf("mean and range of %d series", len(c.Lines))
	}
	if all := columns(c.Span, n, c.Lines...); slices.ContainsFunc(all, column.empty) {
		shadeGaps(canvas, axes, all)
		keys = append(keys, Key{"no readings", gapColour})
	}
	for _, threshold := range c.Thresholds {
		drawThreshold(canvas, axes, threshold, c.Unit)
	}
	drawMoment(canvas, axes, c, zone)
	canvas.Legend(rows, keys...)
	return canvas.WritePNG(w)
}

// drawLine draws the columns' means over a band of their ranges, so that no peak is averaged away.
func drawLine(canvas *Canvas, axes Axes, cut []column, colour color.NRGBA) {
	axes.X = Scale{0, float64(len(cut))}
	for i, col := range cut {
		if col.high > col.low {
			left, top := axes.At(float64(i), col.high)
			right, bottom := axes.At(float64(i+1), col.low)
			canvas.box(left, top, right, bottom, color.NRGBA{colour.R, colour.G, colour.B, 70})
		}
	}
	canvas.SetColor(colour)
	canvas.SetLineWidth(2.5)
	const longestPath = 32 // the rasteriser's time grows with the square of a jagged path's length
	for i, col := range cut {
		if col.empty() {
			continue
		}
		if i == 0 || cut[i-1].empty() {
			canvas.MoveTo(axes.At(float64(i), col.mean()))
		}
		x, y := axes.At(float64(i)+0.5, col.mean())
		if canvas.LineTo(x, y); i%longestPath == 0 {
			canvas.Stroke()
			canvas.MoveTo(x, y)
		}
	}
	canvas.Stroke()
}

func shadeGaps(canvas *Canvas, axes Axes, cut []column) {
	width := (axes.Right - axes.Left) / float64(len(cut))
	for i, col := range cut {
		if col.empty() {
			canvas.box(axes.Left+float64(i)*width, axes.Top, axes.Left+float64(i+1)*width, axes.Bottom, gapColour)
		}
	}
}

func drawThreshold(canvas *Canvas, axes Axes, threshold float64, unit string) {
	if !finite(threshold) {
		return
	}
	_, y := axes.At(0, threshold)
	canvas.SetColor(Accent)
	canvas.SetLineWidth(1.5)
	canvas.SetDash(8, 6)
	canvas.DrawLine(axes.Left, y, axes.Right, y)
	canvas.Stroke()
	canvas.SetDash()
	drawNote(canvas, axes, amount(threshold, unit), axes.Left, y-14, Accent)
}

func drawMoment(canvas *Canvas, axes Axes, c *say.Chart, zone *time.Location) {
	if c.Moment == nil || !finite(c.Moment.Value) {
		return
	}
	x, y := axes.At(float64(max(c.Span.Start, min(c.Moment.Time, c.Span.End))), c.Moment.Value)
	canvas.DrawCircle(x, y, 7)
	canvas.SetColor(Accent)
	canvas.FillPreserve()
	canvas.SetColor(Paper)
	canvas.SetLineWidth(2)
	canvas.Stroke()
	offset := -21.0
	if axes.Y.Share(c.Moment.Value) < 0.25 {
		offset = 19
	}
	layout := "15:04"
	if c.Span.End.Sub(c.Span.Start) > 25*time.Hour {
		layout = "15:04 on 2 Jan"
	}
	drawNote(canvas, axes, amount(c.Moment.Value, c.Unit)+" at "+c.Moment.Time.In(zone).Format(layout), x, y+offset, Text)
}

// drawNote centres text on a patch of paper, kept within the axes.
func drawNote(canvas *Canvas, axes Axes, text string, x, y float64, colour color.Color) {
	style := Style{Size: 16, Bold: true, Colour: colour, MaxWidth: 300}
	width := canvas.Measure(text, style)
	x = max(axes.Left+6, min(x-width/2, axes.Right-width))
	canvas.box(x-3, y-10, x+width+3, y+10, color.NRGBA{255, 255, 255, 200})
	canvas.Label(text, x, y, style)
}

func amount(value float64, unit string) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 4, 64), 64)
	if value > 1e4 || value < -1e4 {
		return strings.TrimSpace(label(value, 1) + " " + unit)
	}
	return divs.Amount{Value: rounded, Unit: unit}.String()
}
