package watch

import (
	"context"
	"fmt"
	"slices"
	"time"

	"askcity/assistant/say"
	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/sensors"
)

// An Alert is one message to a watch's owner. Its strings are plain text, unescaped.
type Alert struct {
	ID    int64 // the same each time that the alert is tried
	Watch Watch
	Kind  Kind
	At    time.Time // when it happened, in the site's zone
	Text  string    // the whole message
	// Answer is the watch's question as it stood then, with its evidence and its chart.
	// Where it is Personal, so is the alert.
	Answer say.Answer
}

// word puts an event into words. It does so only now, under the owner's present access, so
// that the outbox holds no readings and no personal data.
func (b *Board) word(ctx context.Context, w Watch, p parcel, asker plan.Asker, now time.Time) (alert Alert, allowed bool, err error) {
	catalogue, err := b.config.Catalogue()
	if err != nil {
		return alert, false, err
	}
	alert = Alert{ID: p.id, Watch: w, Kind: p.Kind, At: p.At.In(catalogue.Zone)}
	if p.Kind != Broken {
		question, _, _ := w.Program.Scheduled()
		if alert.Answer, err = say.Ask(ctx, b.config.Planner, question, alert.At, asker); err != nil {
			return alert, false, err
		}
		if alert.Answer.Status != say.Answered && w.personalData && !asker.PersonalData {
			return alert, false, nil
		}
	}
	if p.Kind == Digest {
		alert.Text = digestText(alert, p.Skipped, now.In(catalogue.Zone))
		return alert, true, nil
	}
	happened, detail := string(p.Kind), alert.Answer.Text
	switch {
	case p.Kind == Broken:
		happened, detail = "stopped working", p.Cause+" It starts again by itself if that is put right."
	case p.Kind == Silent:
		happened, detail = "lost a sensor", "No fresh readings of "+sensorNames(catalogue, p.Sensors)+"."
	case p.Kind == Resumed:
		happened, detail = "has a sensor back", "There are fresh readings of "+sensorNames(catalogue, p.Sensors)+" again."
	case p.Kind == Cleared && alert.Answer.Verdict == frame.Undecided:
		happened = "can no longer be confirmed, as it stood"
	}
	when := divs.Span{Start: alert.At, End: alert.At}.Describe(now.In(catalogue.Zone))
	alert.Text = fmt.Sprintf("Watch %d (%s) %s %s.\n%s", w.Number, w.Question, happened, when, detail)
	return alert, true, nil
}

// sensorNames names the first few of some sensors: "temperature at Server Room".
func sensorNames(catalogue *sensors.Catalogue, ids []string) string {
	const most = 5
	var names []string
	for _, id := range ids {
		name := id
		if sensor := catalogue.Sensor(id); sensor != nil && sensor.Quantity == "" {
			name = "the camera at " + sensor.Place
		} else if sensor != nil {
			name = catalogue.Quantity(sensor.Quantity).Label + " at " + sensor.Place
			if slices.ContainsFunc(catalogue.SensorsAt(sensor.Place), func(s *sensors.Sensor) bool { return s != sensor && s.Quantity == sensor.Quantity }) {
				name += " (" + id + ")"
			}
		}
		names = append(names, name)
	}
	return say.ListSome(names, most)
}
