package watch

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"askcity/planner/plan"
	"askcity/sensors"
)

const (
	// CheckInterval is how often Serve looks at the watches.
	CheckInterval = 2 * time.Second
	// lease is how long an alert is one process's to send. If that dies, another takes it after.
	lease = 2 * time.Minute
	// A failed alert waits firstRetry, and twice as long each time up to lastRetry.
	firstRetry, lastRetry = 2 * time.Second, 10 * time.Minute
)

// A Courier is a front end's part in sending alerts.
type Courier struct {
	Front string
	// Access says what a watch's owner may see now, and is asked at every alert. Where allowed
	// is false the alert is dropped. After an error it is tried again.
	Access func(ctx context.Context, w Watch) (asker plan.Asker, allowed bool, err error)
	// Send delivers an alert. After an error it is tried again, and the watch's later alerts wait.
	Send func(ctx context.Context, alert Alert) error
	// Report, if set, hears of each round of Serve that fails in a new way.
	Report func(error)
}

// Serve checks the courier's watches and sends their alerts until the context ends.
// The two run apart, so that a slow courier delays no check.
func (b *Board) Serve(ctx context.Context, courier Courier, now func() time.Time) {
	checked, done := make(chan struct{}, 1), make(chan struct{})
	go func() {
		defer close(done)
		report := reporter(ctx, courier)
		for range checked {
			report(b.Deliver(ctx, courier, now))
		}
	}()
	defer func() { close(checked); <-done }()
	ticker := time.NewTicker(CheckInterval)
	defer ticker.Stop()
	for report := reporter(ctx, courier); ; {
		report(b.Check(ctx, courier.Front, now()))
		select {
		case checked <- struct{}{}:
		default:
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func reporter(ctx context.Context, courier Courier) func(error) {
	var last string
	return func(err error) {
		text := fmt.Sprint(err)
		if err != nil && text != last && ctx.Err() == nil && courier.Report != nil {
			courier.Report(err)
		}
		last = text
	}
}

// A parcel is an event in the outbox.
type parcel struct {
	id, watch, attempts int64
	event
}

// Deliver sends the courier's alerts that are due, each watch's in order, and returns the first
// failure. An alert leaves the outbox only once it is sent, so a crash may repeat one but loses none.
func (b *Board) Deliver(ctx context.Context, courier Courier, now func() time.Time) error {
	db, err := b.open(ctx, false)
	if db == nil {
		return err
	}
	var failure error
	for sent := true; sent; {
		parcels, err := due(ctx, db, courier.Front, now())
		if err != nil {
			return err
		}
		sent = false
		for _, p := range parcels {
			ok, err := b.deliver(ctx, db, courier, p, now)
			if sent = sent || ok; failure == nil {
				failure = err
			}
		}
	}
	return failure
}

// due returns the oldest alert of each of a front end's watches, where it is not leased or waiting.
func due(ctx context.Context, db *sql.DB, front string, now time.Time) ([]parcel, error) {
	rows, err := db.QueryContext(ctx, `SELECT o.id, o.watch, o.attempts, o.event FROM watch_outbox o JOIN watches w ON w.id = o.watch
		WHERE o.id IN (SELECT min(id) FROM watch_outbox GROUP BY watch) AND w.front = ? AND o.due <= ? ORDER BY o.id`, front, sensors.At(now))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var parcels []parcel
	for rows.Next() {
		var p parcel
		var text []byte
		if err := rows.Scan(&p.id, &p.watch, &p.attempts, &text); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(text, &p.event); err != nil {
			return nil, err
		}
		parcels = append(parcels, p)
	}
	return parcels, rows.Err()
}

// deliver reports whether the parcel left the outbox by its hand.
func (b *Board) deliver(ctx context.Context, db *sql.DB, courier Courier, p parcel, now func() time.Time) (bool, error) {
	sending, cancel := context.WithTimeout(ctx, lease/2)
	defer cancel()
	ctx = context.WithoutCancel(ctx) // a shutdown must not come between a claim and its outcome
	claimed, err := changedRow(db.ExecContext(ctx, `UPDATE watch_outbox SET due = ?, attempts = attempts + 1 WHERE id = ? AND attempts = ?`,
		sensors.At(now().Add(lease)), p.id, p.attempts))
	if !claimed {
		return false, err
	}
	if failure := b.send(sending, courier, p, now()); failure != nil {
		retry := now().Add(min(lastRetry, firstRetry<<min(p.attempts, 20)))
		_, err = db.ExecContext(ctx, `UPDATE watch_outbox SET due = ? WHERE id = ?`, sensors.At(retry), p.id)
		return false, errors.Join(fmt.Errorf("sending an alert: %w", failure), err)
	}
	_, err = db.ExecContext(ctx, `DELETE FROM watch_outbox WHERE id = ?`, p.id)
	return err == nil, err
}

func (b *Board) send(ctx context.Context, courier Courier, p parcel, now time.Time) error {
	watches, err := b.load(ctx, "id = ?", p.watch)
	if len(watches) == 0 {
		return err
	}
	asker, allowed, err := courier.Access(ctx, watches[0])
	if err != nil || !allowed {
		return err
	}
	alert, allowed, err := b.word(ctx, watches[0], p, asker, now)
	if err != nil || !allowed {
		return err
	}
	return courier.Send(ctx, alert)
}
