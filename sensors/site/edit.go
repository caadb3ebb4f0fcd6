package site

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"askcity/sensors"
	"askcity/sensors/store"
)

// Define adds a virtual sensor to site.toml, or replaces the one of its name where it stands.
func (s *Site) Define(virtual sensors.Virtual) error {
	entry, err := toml.Marshal(virtualEntry(virtual))
	if err != nil {
		return err
	}
	return s.edit(func(current *settings) ([]byte, error) {
		old, found, err := current.virtual(virtual.Name)
		if !found {
			return current.with(append([]byte("[[virtual]]\n"), entry...)), err
		}
		return current.replace(old, current.newlines(append([]byte("[[virtual]]\n"), entry...))), err
	})
}

// Undefine removes a virtual sensor from site.toml.
func (s *Site) Undefine(name string) error {
	return s.edit(func(current *settings) ([]byte, error) {
		old, found, err := current.virtual(name)
		if !found && err == nil {
			err = fmt.Errorf("the site has no virtual sensor %q", name)
		}
		return current.replace(old, nil), err
	})
}

// Extend adds tables, written as TOML, to the end of site.toml.
func (s *Site) Extend(tables string) error {
	return s.edit(func(current *settings) ([]byte, error) { return current.with([]byte(tables)), nil })
}

// edit saves a change to site.toml if the result is sound. It holds the database's write lock,
// so that two processes' changes are both kept.
func (s *Site) edit(change func(*settings) ([]byte, error)) error {
	db, err := s.DB(true)
	if err != nil {
		return err
	}
	lock, err := db.Begin()
	if err != nil {
		return fmt.Errorf("waiting for another process to finish writing the site: %w", err)
	}
	defer func() { _ = lock.Rollback() }()

	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.refresh(); err != nil {
		return err
	}
	current := s.settings
	if current.info == nil {
		current = &settings{path: current.path, text: fmt.Appendf(nil, "format = %d\n", store.Format)}
	}
	text, err := change(current)
	if err != nil {
		return err
	}
	if len(text) > MaxSettingsBytes {
		return fmt.Errorf("%s would pass the limit of %d MB", current.path, MaxSettingsBytes>>20)
	}
	changed, err := parseSettings(current.path, text)
	if err == nil {
		_, _, err = changed.overlay(s.base(s.entries), s.entries)
	}
	if err == nil {
		err = changed.checkTimes(s.checkTime)
	}
	if err != nil {
		return err
	}
	return writeFile(current.path, text)
}

func (s *settings) virtual(name string) (table, bool, error) {
	n := slices.IndexFunc(s.Virtuals, func(entry virtualEntry) bool { return strings.EqualFold(entry.Name, name) })
	if n < 0 {
		return table{}, false, nil
	}
	tables := s.tables("virtual")
	if len(tables) != len(s.Virtuals) {
		return table{}, false, fmt.Errorf("%s: only virtual sensors written as [[virtual]] tables can be changed from here", s.path)
	}
	return tables[n], true, nil
}

// newlines gives text the file's own line endings.
func (s *settings) newlines(text []byte) []byte {
	if !bytes.Contains(s.text, []byte("\r\n")) {
		return text
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\n"), []byte("\r\n"))
}

// with returns the text with more at its end, after a blank line.
func (s *settings) with(more []byte) []byte {
	gap := "\n"
	if !bytes.HasSuffix(s.text, []byte("\n")) {
		gap = "\n\n"
	}
	return slices.Concat(s.text, s.newlines(append([]byte(gap), more...)))
}

// replace returns the text with an entry in a table's place, followed by the table's comments.
func (s *settings) replace(old table, entry []byte) []byte {
	if old.pairs == nil {
		return s.text
	}
	end := len(s.text)
	if i := bytes.IndexByte(s.text[old.end:], '\n'); i >= 0 {
		end = old.end + i + 1
	}
	var comments []byte
	from := old.start
	for _, p := range append(old.pairs, pair{start: end}) {
		for line := range bytes.Lines(s.text[from:p.start]) {
			if i := bytes.IndexByte(line, '#'); i >= 0 {
				comments = append(comments, line[i:]...)
			}
		}
		from = p.end
	}
	return slices.Concat(s.text[:old.start], entry, comments, s.text[end:])
}

// writeFile replaces a file at once and durably, through any symbolic link, and keeps its mode.
func writeFile(path string, data []byte) error {
	mode := fs.FileMode(0o644)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".site-*.toml")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return fmt.Errorf("saving %s: %w", path, err)
	}
	defer syncFolder(filepath.Dir(path))
	return os.Rename(draft.Name(), path)
}

// syncFolder makes a rename durable, on the systems that can sync a folder.
func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}
