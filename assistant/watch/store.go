package watch

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"askcity/planner/divs"
)

const formatVersion = 1

const schema = `
CREATE TABLE IF NOT EXISTS watches (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	front TEXT NOT NULL, owner TEXT NOT NULL, number INTEGER NOT NULL, channel TEXT NOT NULL,
	question TEXT NOT NULL, program TEXT NOT NULL, personal_data INTEGER NOT NULL, created INTEGER NOT NULL,
	state TEXT NOT NULL, revision INTEGER NOT NULL DEFAULT 0,
	UNIQUE (front, owner, number));
CREATE TABLE IF NOT EXISTS watch_outbox (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	watch INTEGER NOT NULL, event TEXT NOT NULL,
	due INTEGER NOT NULL DEFAULT 0, attempts INTEGER NOT NULL DEFAULT 0);
CREATE INDEX IF NOT EXISTS watch_outbox_by_watch ON watch_outbox (watch, id);
CREATE TABLE IF NOT EXISTS watch_format (version INTEGER NOT NULL);
INSERT INTO watch_format SELECT 1 WHERE NOT EXISTS (SELECT * FROM watch_format);`

// open returns the database with its tables. Unless create is set, it writes nothing, and
// returns nil for a site that has never had a watch.
func (b *Board) open(ctx context.Context, create bool) (*sql.DB, error) {
	b.opening.Lock()
	defer b.opening.Unlock()
	if b.db != nil {
		return b.db, nil
	}
	db, err := b.config.DB(create)
	if db == nil || err != nil {
		return nil, err
	}
	var tables, version int
	if err := db.QueryRowContext(ctx, `SELECT count(*) FROM sqlite_schema WHERE name = 'watch_format'`).Scan(&tables); err != nil {
		return nil, err
	}
	if tables == 0 {
		if !create {
			return nil, nil
		}
		if err := transact(ctx, db, func(tx *sql.Tx) error { _, err := tx.ExecContext(ctx, schema); return err }); err != nil {
			return nil, err
		}
	}
	if err := db.QueryRowContext(ctx, `SELECT version FROM watch_format`).Scan(&version); err != nil {
		return nil, err
	}
	if version != formatVersion {
		return nil, fmt.Errorf("this site's watches are in format %d, and this askcity reads format %d: upgrade askcity", version, formatVersion)
	}
	b.db = db
	return db, nil
}

func transact(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

// insert gives the watch its number and stores it, within the quotas.
func (b *Board) insert(ctx context.Context, w *Watch) error {
	db, err := b.open(ctx, true)
	if err != nil {
		return err
	}
	state, _ := json.Marshal(w.State)
	return transact(ctx, db, func(tx *sql.Tx) error {
		// The write comes first, so that the counts after it are read under its lock.
		err := tx.QueryRowContext(ctx, `INSERT INTO watches (front, owner, number, channel, question, program, personal_data, created, state)
			SELECT ?1, ?2, coalesce(max(number), 0) + 1, ?3, ?4, ?5, ?6, ?7, ?8 FROM watches WHERE front = ?1 AND owner = ?2 RETURNING id, number`,
			w.Owner.Front, w.Owner.ID, w.Channel, w.Question, w.Program.String(), w.personalData, w.Created, string(state)).Scan(&w.id, &w.Number)
		if err != nil {
			return err
		}
		var owned, all, first int
		err = tx.QueryRowContext(ctx, `SELECT count(*), (SELECT count(*) FROM watches), min(number) FILTER (WHERE channel = ? AND program = ?)
			FROM watches WHERE front = ? AND owner = ?`, w.Channel, w.Program.String(), w.Owner.Front, w.Owner.ID).Scan(&owned, &all, &first)
		switch {
		case err != nil:
			return err
		case first != w.Number:
			return &DuplicateError{first}
		case owned > b.config.Quota:
			return &QuotaError{Limit: b.config.Quota}
		case all > SiteQuota:
			return &QuotaError{Limit: SiteQuota, OfSite: true}
		}
		return nil
	})
}

// List returns an owner's watches, oldest first.
func (b *Board) List(ctx context.Context, owner Owner) ([]Watch, error) {
	return b.load(ctx, "front = ? AND owner = ?", owner.Front, owner.ID)
}

func (b *Board) load(ctx context.Context, where string, args ...any) ([]Watch, error) {
	db, err := b.open(ctx, false)
	if db == nil {
		return nil, err
	}
	rows, err := db.QueryContext(ctx, `SELECT id, revision, front, owner, number, channel, question, program, personal_data, created, state
		FROM watches WHERE `+where+` ORDER BY id`, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var watches []Watch
	for rows.Next() {
		var w Watch
		var program string
		var state []byte
		if err := rows.Scan(&w.id, &w.revision, &w.Owner.Front, &w.Owner.ID, &w.Number, &w.Channel, &w.Question, &program, &w.personalData, &w.Created, &state); err != nil {
			return nil, err
		}
		w.Program, err = divs.ParseCalls(program)
		if err := errors.Join(err, json.Unmarshal(state, &w.State)); err != nil {
			return nil, fmt.Errorf("watch %d of %s is damaged: %w", w.Number, w.Owner.ID, err)
		}
		watches = append(watches, w)
	}
	return watches, rows.Err()
}

// Cancel removes watches that List returned, with their unsent alerts.
func (b *Board) Cancel(ctx context.Context, watches ...Watch) error {
	db, err := b.open(ctx, false)
	if db == nil {
		return err
	}
	return transact(ctx, db, func(tx *sql.Tx) error {
		for _, w := range watches {
			if _, err := tx.ExecContext(ctx, `DELETE FROM watches WHERE id = ?1; DELETE FROM watch_outbox WHERE watch = ?1`, w.id); err != nil {
				return err
			}
		}
		return nil
	})
}

// save stores each new state with its events, unless another process has moved the watch on.
func (b *Board) save(ctx context.Context, changes []change) error {
	db, err := b.open(ctx, false)
	if db == nil || len(changes) == 0 {
		return err
	}
	return transact(ctx, db, func(tx *sql.Tx) error {
		update, err := tx.PrepareContext(ctx, `UPDATE watches SET state = ?, revision = revision + 1 WHERE id = ? AND revision = ?`)
		if err != nil {
			return err
		}
		defer update.Close()
		for _, c := range changes {
			state, _ := json.Marshal(c.State)
			won, err := changedRow(update.ExecContext(ctx, string(state), c.id, c.revision))
			for i := 0; won && err == nil && i < len(c.events); i++ {
				if c.events[i].Kind == Digest {
					if err := supersede(ctx, tx, c.id, &c.events[i]); err != nil {
						return err
					}
				}
				text, _ := json.Marshal(c.events[i])
				_, err = tx.ExecContext(ctx, `INSERT INTO watch_outbox (watch, event) VALUES (?, ?)`, c.id, string(text))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func changedRow(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}
