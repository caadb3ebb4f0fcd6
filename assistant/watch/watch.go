// Package watch keeps standing questions, and tells their owners when the answers change.
//
// Watches and their unsent alerts live in the site's database. A watch remembers the last
// reading that it saw, so after a restart it works through what it missed; a change of its
// state and the alert that tells of it are stored in one transaction. Any number of
// processes may serve the same watches: one of them wins each change.
package watch

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"

	"askcity/planner"
	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/sensors"
)

// The most watches that one person, unless the site says otherwise, and one site may have.
const (
	DefaultQuota = 25
	SiteQuota    = 10_000
)

// ErrSpansHistory refuses a watch whose verdict is about all of the past.
var ErrSpansHistory = errors.New("the watch's time has no start")

// An Owner is a person as one front end knows them. Only that front end sees their watches.
type Owner struct{ Front, ID string }

// A Watch is a standing question. One whose program ends in a schedule is answered at those times,
// as a digest, and any other when its verdict changes.
type Watch struct {
	Owner    Owner
	Number   int    // counts the owner's watches
	Channel  string // where the front end is to send its alerts
	Question string // as it was asked
	Program  divs.Program
	Created  sensors.Time
	State    State

	id, revision int64
	personalData bool // the owner's access when the watch was made
}

// Config is what a Board works with.
type Config struct {
	Catalogue func() (*sensors.Catalogue, error)
	Source    source.Source
	Planner   *planner.Planner
	// DB returns the site's database, which may be nil until it is asked to create one.
	DB    func(create bool) (*sql.DB, error)
	Quota int // zero for DefaultQuota
}

// A Board holds a site's watches. It is safe for concurrent use.
type Board struct {
	config Config

	opening sync.Mutex
	db      *sql.DB

	checking sync.Mutex
	compiled map[string]map[int64]*query // by front end, then by watch
}

// NewBoard returns the board of a site. It touches the database only when it is used.
func NewBoard(config Config) *Board {
	if config.Quota <= 0 {
		config.Quota = DefaultQuota
	}
	return &Board{config: config, compiled: map[string]map[int64]*query{}}
}

// A DuplicateError says that the owner already has that watch in that channel.
type DuplicateError struct{ Number int }

func (e *DuplicateError) Error() string { return fmt.Sprintf("watch %d is the same", e.Number) }

// A QuotaError says that the owner, or else the site, has all the watches that it may.
type QuotaError struct {
	Limit  int
	OfSite bool
}

func (e *QuotaError) Error() string {
	return fmt.Sprintf("the limit of %d watches is reached", e.Limit)
}

// Add stores a watch of which Owner, Channel, Question and Program are set, and returns it
// complete. What holds now is its starting state, and raises no alert. The error may be a
// *plan.Refusal, a *DuplicateError or a *QuotaError. A scheduled question is not tried here.
//
// Where now is a past time that is being replayed, the caller sets Created to the real time. Checks
// in the replay then raise alerts, but the first after Created starts afresh from there.
func (b *Board) Add(ctx context.Context, w Watch, asker plan.Asker, now time.Time) (Watch, error) {
	w.Created, w.personalData = max(w.Created, sensors.At(now)), asker.PersonalData
	if _, _, ok := w.Program.Scheduled(); ok {
		w.State.Seen = sensors.At(now)
		err := b.insert(ctx, &w)
		return w, err
	}
	catalogue, err := b.config.Catalogue()
	if err != nil {
		return w, err
	}
	q, err := b.compile(w, catalogue)
	if err != nil {
		return w, err
	}
	if q.standing.SpansHistory() { // not in compile, which stored watches go through too
		return w, ErrSpansHistory
	}
	if err := b.start(ctx, &w.State, q, sensors.At(now)); err != nil {
		return w, err
	}
	err = b.insert(ctx, &w)
	return w, err
}

// start sets a state to how the query stands at a time.
func (b *Board) start(ctx context.Context, state *State, q *query, at sensors.Time) error {
	verdict, err := q.standing.Verdict(ctx, at.In(q.catalogue.Zone))
	if err != nil {
		return err
	}
	heard, err := b.listen(ctx, q.sensors, sensors.Span{Start: at - 1, End: at})
	if err == nil {
		*state = State{Seen: at, Alerted: at, Firing: verdict == frame.Yes, Silent: heard.silentAt(at)}
	}
	return err
}
