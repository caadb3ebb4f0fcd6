package watch

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"askcity/assistant/say"
	"askcity/planner/divs"
	"askcity/sensors"
)

// punctual is how long after it is due a digest may be sent without saying that it is late.
const punctual = 5 * time.Minute

// Status says in a few words how the watch stands or, if it has a schedule, what that is.
func (w Watch) Status() string {
	if _, schedule, ok := w.Program.Scheduled(); ok {
		return schedule.Describe()
	}
	return w.State.String()
}

// fallDue raises one digest, for the latest time on the schedule that has not been dealt with.
func (c *change) fallDue(schedule divs.Schedule, now time.Time) {
	if c.Created <= sensors.At(now) { // one that was set in a replay starts afresh
		c.State.Seen = max(c.State.Seen, c.Created)
	}
	if next := schedule.Next(c.State.Seen.In(now.Location())); !next.After(now) {
		due := schedule.Latest(now)
		c.State.Seen = sensors.At(due)
		c.events = append(c.events, event{Kind: Digest, At: c.State.Seen, Skipped: due.After(next)})
	}
}

// supersede takes a watch's unsent digests out of the outbox, to make way for a newer one.
func supersede(ctx context.Context, tx *sql.Tx, watch int64, newer *event) error {
	dropped, err := changedRow(tx.ExecContext(ctx, `DELETE FROM watch_outbox WHERE watch = ?`, watch))
	newer.Skipped = newer.Skipped || dropped
	return err
}

func digestText(alert Alert, skipped bool, now time.Time) string {
	heading := fmt.Sprintf("Watch %d (%s), due %s.", alert.Watch.Number, alert.Watch.Question, divs.Span{Start: alert.At, End: alert.At}.Describe(now))
	if now.Sub(alert.At) > punctual {
		heading += " It is late, and answered as of then."
	}
	if skipped {
		heading += " Earlier ones were missed."
	}
	if alert.Answer.Status != say.Answered {
		heading += " It can't be answered as the site now stands."
	}
	return heading + "\n" + alert.Answer.Text
}
