package assistant

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"askcity/assistant/chart"
	"askcity/assistant/plain"
	"askcity/assistant/say"
	"askcity/planner/exec"
	"askcity/planner/source"
	"askcity/sensors"
)

// MaxRows is the most readings that an export holds, which is about all that a spreadsheet does.
const MaxRows = 1_000_000

// CSVHeading is the first line of an export.
const CSVHeading = "\ufefftime,place,part,sensor,quantity,value,unit\n"

// ErrNothingToExport says that an answer has no chart, or no readings.
var ErrNothingToExport = errors.New("this answer has no readings to show; ask about a span, such as “yesterday”")

// ErrTooManyRows says that an answer rests on more than MaxRows readings.
var ErrTooManyRows = fmt.Errorf("this answer rests on over %d readings; ask about a shorter span or fewer places", MaxRows)

// Words returns the reply's text, with any options numbered on lines of their own.
func (r Reply) Words() string {
	text := r.Text
	for i, option := range r.Options {
		text += fmt.Sprintf("\n%d. %s", i+1, plain.Line(option.Label))
	}
	return text
}

// Coverage says how many readings the answer rests on: "140 of 144 readings".
func (r Reply) Coverage() string {
	e := r.Evidence
	if e.Readings == 0 {
		return ""
	}
	text := say.Counted(max(e.Readings, e.Expected), "reading")
	if e.Expected >= e.Readings {
		text = say.Amount(float64(e.Readings), "") + " of " + text
	}
	if e.More > 0 { // only the sensors that the evidence lists are counted
		text += fmt.Sprintf(" at %d of the %s", len(e.Sensors), say.Counted(len(e.Sensors)+e.More, "sensor"))
	}
	return text
}

// WritePNG draws the reply's pattern or its chart.
func (r Reply) WritePNG(ctx context.Context, w io.Writer) error {
	if r.Grid != nil {
		return chart.PatternPNG(w, &r.Answer)
	}
	if err := r.Draw(ctx); err != nil {
		return err
	}
	if !chart.Drawable(r.Chart) {
		return ErrNothingToExport
	}
	return chart.PNG(w, r.Chart, r.At.Location())
}

// WriteCSV writes every reading behind a reply, as measured, for a spreadsheet: with a
// byte-order mark, and with no cell that could be taken for a formula. A camera's readings
// are its counts of all objects, so the file holds no personal data.
func (a *Assistant) WriteCSV(ctx context.Context, w io.Writer, reply Reply) error {
	out, rows := csv.NewWriter(w), 0
	written := map[sensors.Sample]bool{} // two branches of a program may read the same readings
	uses := map[string]int{}
	for _, read := range reply.Evidence.Reads {
		uses[read.Sensor.ID]++
	}
	for _, read := range reply.Evidence.Reads {
		sensor := read.Sensor
		pieces, err := a.readings(ctx, read, sensors.At(reply.At))
		if err != nil {
			return err
		}
		for _, piece := range pieces {
			if sample := (sensors.Sample{Sensor: sensor.ID, Reading: piece.Reading}); written[sample] {
				continue
			} else if uses[sensor.ID] > 1 {
				written[sample] = true
			}
			if rows++; rows > MaxRows {
				return ErrTooManyRows
			}
			if rows == 1 {
				if _, err := io.WriteString(w, CSVHeading); err != nil {
					return err
				}
			}
			_ = out.Write([]string{piece.Time.In(reply.At.Location()).Format(time.RFC3339Nano), plain.Cell(sensor.Place), plain.Cell(sensor.Part), plain.Cell(sensor.ID),
				plain.Cell(cmp.Or(sensor.Quantity, "objects")), strconv.FormatFloat(piece.Value, 'f', -1, 64), plain.Cell(sensor.Unit)}) // Error reports a failure
		}
	}
	if rows == 0 {
		return ErrNothingToExport
	}
	out.Flush()
	return out.Error()
}

func (a *Assistant) readings(ctx context.Context, read exec.Read, now sensors.Time) ([]sensors.Piece, error) {
	query := sensors.Query{Sensors: []string{read.Sensor.ID}, Span: read.Span, Now: now}
	results, err := a.config.Source.Fetch(ctx, source.Request{Op: source.Pieces, Query: query})
	if err != nil {
		return nil, err
	}
	if cause := results[0].Unreachable; cause != "" {
		return nil, errors.New(cause)
	}
	return results[0].Pieces, nil
}
