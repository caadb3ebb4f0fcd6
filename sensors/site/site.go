// Package site opens a site: a folder with a site.toml that people edit and a database that
// imports and feeds fill, or the simulated demo. It lays the first over the second.
package site

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"askcity/sensors"
	"askcity/sensors/demo"
	"askcity/sensors/store"
)

// Demo is the name that opens the simulated site. A folder of that name is "./demo".
const Demo = "demo"

// What a site's folder holds.
const (
	SettingsFile = "site.toml"
	DatabaseFile = "site.db"
	modelsFolder = "models"
)

// Errors that a caller can tell apart.
var (
	ErrNoSite    = errors.New("there is no site here; `askcity import` creates one")
	ErrSimulated = errors.New("the demo site is simulated and takes no readings; name a folder with --site")
	errNoConfig  = errors.New("the demo site cannot save this, because the user has no configuration folder")
)

// Options are what a site needs of its surroundings. Only the demo uses them.
type Options struct {
	ConfigDir string           // askcity's configuration folder; the demo saves under it, if it ever saves
	Now       func() time.Time // the clock, which ends the demo's extent
	// CheckTime says what is wrong with the time of a period or a price, if anything. The notation
	// is the planner's, so without it a bad time is found only when it is used.
	CheckTime func(text string) error
}

// A Site is an open site. It is safe for concurrent use, and other processes may use it too.
type Site struct {
	dir  string        // empty for a demo that has nowhere to save
	demo *demo.History // nil for a real site

	checkTime func(text string) error // may be nil

	mu        sync.Mutex
	store     *store.Store // nil for a demo that has saved nothing
	settings  *settings
	entries   *store.Entries
	catalogue *sensors.Catalogue
	rules     map[string]store.Rule

	compactor compactor
}

// Open opens the site in a folder, or Demo. A folder with only a site.toml gains its database.
func Open(path string, options Options) (*Site, error) {
	s := &Site{dir: path, checkTime: options.CheckTime}
	if path == Demo {
		s.dir, s.demo = "", demo.New(options.Now)
		if options.ConfigDir != "" {
			s.dir = filepath.Join(options.ConfigDir, Demo)
		}
	}
	var err error
	if s.settings, err = s.readSettings(); err != nil {
		return nil, err
	}
	if s.demo == nil {
		if err := s.openStore(true); err != nil {
			return nil, err
		}
	}
	if _, err := s.Catalogue(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (s *Site) readSettings() (*settings, error) {
	path := filepath.Join(s.dir, SettingsFile)
	if s.demo != nil && (s.dir == "" || !exists(path)) {
		if s.settings != nil && s.settings.info == nil {
			return s.settings, nil
		}
		return parseSettings(path, nil)
	}
	current, err := readSettings(path, s.settings)
	if errors.Is(err, fs.ErrNotExist) && exists(filepath.Join(s.dir, DatabaseFile)) {
		return nil, fmt.Errorf("%s is missing; restore it, or write one with the site's zone, such as: zone = \"Europe/Paris\"", path)
	}
	if err != nil && !exists(path) && !errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%s: %w", s.dir, ErrNoSite)
	}
	return current, err
}

// openStore opens the database, if there is one or it is to be created.
func (s *Site) openStore(create bool) (err error) {
	path := filepath.Join(s.dir, DatabaseFile)
	switch missing := s.dir == "" || !exists(path); {
	case s.store != nil, missing && !create:
		return nil
	case s.dir == "":
		return errNoConfig
	case missing:
		if err := createEmpty(s.dir); err != nil {
			return err
		}
	}
	s.store, err = store.Open(path)
	return err
}

// Catalogue returns what the site has now. It is cheap, and gives the same pointer until a
// person or a process changes the site. It fails for as long as site.toml has a fault.
func (s *Site) Catalogue() (*sensors.Catalogue, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.refresh()
	if err != nil {
		return nil, err
	}
	return s.catalogue, nil
}

func (s *Site) refresh() error {
	current, err := s.readSettings()
	if err != nil {
		return err
	}
	entries := s.entries
	if s.demo == nil {
		if entries, err = s.store.Entries(entries); err != nil {
			return err
		}
	}
	if s.catalogue != nil && current == s.settings && entries == s.entries {
		return nil
	}
	catalogue, rules, err := current.overlay(s.base(entries), entries)
	if err == nil {
		err = current.checkTimes(s.checkTime)
	}
	if err != nil {
		return err
	}
	s.settings, s.entries, s.catalogue, s.rules = current, entries, catalogue, rules
	return nil
}

// base returns a new catalogue of what the site has before site.toml is applied.
func (s *Site) base(entries *store.Entries) *sensors.Catalogue {
	if s.demo != nil {
		return demo.Catalogue()
	}
	return storedCatalogue(s.dir, entries)
}

func (s *Site) stored() store.History {
	return store.History{Store: s.store, Rules: func() (map[string]store.Rule, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		err := s.refresh()
		return s.rules, err
	}}
}

// History returns the site's past, which stays current for as long as the site is open.
func (s *Site) History() sensors.History {
	if s.demo != nil {
		return s.demo
	}
	return s.stored()
}

// Scan visits what sensors recorded within a span, "unavailable" included, in order and a part
// at a time. The slices are good only during the visit. It stops at visit's first error.
func (s *Site) Scan(ctx context.Context, ids []string, span sensors.Span, visit func(sensors.Series) error) error {
	if s.demo != nil {
		return s.demo.Scan(ctx, ids, span, visit)
	}
	return s.stored().Scan(ctx, ids, span, visit)
}

// Section decodes a top-level key of site.toml as it is now, and leaves into as it was if there
// is none. A key that into has no field for is an error that names its line.
func (s *Site) Section(key string, into any) error {
	s.mu.Lock()
	current, err := s.readSettings()
	s.mu.Unlock()
	if err != nil {
		return err
	}
	return current.section(key, into)
}

// DB returns the site's database, for other packages' own tables. The demo has none until a
// caller asks to create it, and until then DB returns nil.
func (s *Site) DB(create bool) (*sql.DB, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.openStore(create); err != nil || s.store == nil {
		return nil, err
	}
	return s.store.DB(), nil
}

// Dir returns the site's folder. The demo's may not exist, and is empty if it can have none.
func (s *Site) Dir() string { return s.dir }

// ModelDir returns the folder for networks trained on this site, which their writer creates.
// It is empty where Dir is.
func (s *Site) ModelDir() string {
	if s.dir == "" {
		return ""
	}
	return filepath.Join(s.dir, modelsFolder)
}

// Close stops any compaction, which loses nothing, and releases the database.
func (s *Site) Close() error {
	err := s.compactor.stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.store == nil {
		return err
	}
	return errors.Join(err, s.store.Close())
}
