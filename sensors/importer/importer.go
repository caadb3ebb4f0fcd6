// Package importer loads files into a site, and writes a site out again as CSV.
//
// Package table turns a file into rows. A layout says what each column holds, a loader reads
// the rows by it, and a collector gathers their readings by sensor and hands them to the site's
// import transaction, so that a failed import changes nothing. The CityPulse collection has a
// reader of its own.
package importer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"askcity/sensors/importer/cell"
	"askcity/sensors/importer/table"
	"askcity/sensors/site"
)

// A Format names a kind of input. With the zero Format, the contents tell.
type Format string

// The formats.
const (
	HomeAssistant Format = "homeassistant"
	CityPulse     Format = "citypulse"
)

// Options settle what the files themselves leave open.
type Options struct {
	Zone     *time.Location // of times that have none, and of a new site; else the site's
	Place    string         // of rows that name none
	Quantity string         // of columns that are headed by places
	Format   Format
	Order    cell.Order
	Mark     cell.Mark
	Encoding string
	Columns  map[string]string // new headers for columns, in any letter case; "" leaves one out
	Units    map[string]string // by quantity, for readings that state none
	DryRun   bool              // do everything but commit

	// Progress, if set, is told how many of the input's bytes are read, from any goroutine.
	Progress func(read, total int64)
}

// A job is one import under way.
type job struct {
	Options
	sitePath string
	into     *site.Import
	report   *Report
	progress progress
}

// Import loads files, and the data files within folders, into the site at a path, which it creates
// if need be. It stores everything but the rows that its report lists as skipped, or on an error nothing.
func Import(ctx context.Context, sitePath string, paths []string, options Options) (*Report, error) {
	if !slices.Contains([]Format{"", HomeAssistant, CityPulse}, options.Format) {
		return nil, fmt.Errorf("%q is not a format: leave --format out for tables, or give %s or %s", options.Format, HomeAssistant, CityPulse)
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, err
		}
	}
	into, err := site.BeginImport(ctx, sitePath, site.ImportOptions{})
	if err != nil {
		return nil, err
	}
	defer into.Rollback()
	j := &job{Options: options, sitePath: sitePath, into: into, report: &Report{DryRun: options.DryRun}, progress: progress{tell: options.Progress}}
	if j.Zone == nil {
		j.Zone = into.Catalogue().Zone
	}
	if options.Format == CityPulse || options.Format == "" && isCityPulse(paths) {
		err = j.importCityPulse(ctx, paths)
	} else {
		err = j.importTables(ctx, paths)
	}
	if err != nil {
		return nil, err
	}
	if err := j.report.finish(); err != nil {
		return nil, err
	}
	if j.Zone == nil {
		j.Zone = time.UTC
		j.report.note("The site's days are those of UTC, as no --tz was given. The zone can be changed in site.toml.")
	}
	if j.report.Zone = into.Catalogue().Zone; j.report.Zone == nil {
		j.report.Zone = j.Zone
		into.SetZone(j.Zone)
	}
	if err := ctx.Err(); err != nil || options.DryRun {
		return j.report, err
	}
	return j.report, into.Commit()
}

func (j *job) importTables(ctx context.Context, paths []string) error {
	files, err := dataFiles(paths)
	if err != nil {
		return err
	}
	j.progress.expect(files)
	j.report.Files = len(files)
	var loaders []*loader
	into := newCollector(j)
	defer into.closeStored()
	for _, path := range files {
		found, err := into.loadersOf(path)
		if errors.Is(err, errNoHeader) && strings.EqualFold(filepath.Ext(path), ".txt") && !slices.Contains(paths, path) {
			j.report.Files--
			j.report.note("Left out %v.", err) // a folder's README
		} else if err != nil {
			return err
		}
		loaders = append(loaders, found...)
	}
	for header := range j.Columns {
		if !slices.ContainsFunc(loaders, func(l *loader) bool { return l.renamed[header] }) {
			return fmt.Errorf("--column names %q, and no file has such a column", header)
		}
	}
	// Lists of places and then of sensors come first, since readings refer to them.
	slices.SortStableFunc(loaders, func(a, b *loader) int { return int(a.shape) - int(b.shape) })
	for _, l := range loaders {
		if err := l.load(ctx); err != nil {
			return err
		}
	}
	return into.flush(ctx, true)
}

// loadersOf prepares a loader for a file, or for each sheet of it that holds a table.
func (c *collector) loadersOf(path string) ([]*loader, error) {
	tables, err := table.Open(path, c.Encoding)
	if err != nil {
		return nil, err
	}
	var loaders []*loader
	var refusals []error
	for _, t := range tables {
		layout, err := findLayout(t, 0, c.Options)
		if errors.Is(err, errNoHeader) {
			refusals = append(refusals, err)
			continue
		} else if err != nil {
			return nil, err
		}
		loaders = append(loaders, newLoader(c, t, layout))
	}
	if loaders == nil {
		return nil, errors.Join(refusals...)
	}
	for _, refusal := range refusals {
		c.report.note("Left out %v.", refusal)
	}
	for _, l := range loaders {
		if l.place == "" && len(loaders) > 1 {
			l.place = l.table.Sheet
		}
	}
	return loaders, nil
}

var dataExtensions = []string{".csv", ".tsv", ".txt", ".jsonl", ".ndjson", ".xlsx"}

// dataFiles replaces each folder by the data files beneath it, leaving out hidden ones.
func dataFiles(paths []string) ([]string, error) {
	var files []string
	for _, root := range paths {
		info, err := os.Stat(root)
		switch {
		case err != nil:
			return nil, err
		case info.Mode().IsRegular():
			files = append(files, root)
			continue
		case !info.IsDir():
			return nil, fmt.Errorf("%s is a pipe or a device, which can't be read twice: save it to a file first", root)
		}
		before := len(files)
		err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return fmt.Errorf("%s: %w", root, err)
			}
			name := strings.ToLower(entry.Name())
			hidden := path != "." && (strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$"))
			if hidden && entry.IsDir() {
				return fs.SkipDir
			}
			if !hidden && !entry.IsDir() && slices.Contains(dataExtensions, filepath.Ext(strings.TrimSuffix(name, ".gz"))) {
				files = append(files, filepath.Join(root, path))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if len(files) == before {
			return nil, fmt.Errorf("%s holds no file that ends in %s", root, strings.Join(dataExtensions, ", "))
		}
	}
	return files, nil
}
