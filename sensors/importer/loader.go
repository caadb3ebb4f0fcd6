package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"askcity/sensors"
	"askcity/sensors/importer/cell"
	"askcity/sensors/importer/table"
	"askcity/sensors/quantity"
)

// maxNameBytes limits the name of a place, a quantity, a unit or a sensor.
const maxNameBytes = 200

// A fault is why one row or cell is skipped. Any other error ends the import.
type fault string

func (f fault) Error() string { return string(f) }

func faultf(format string, args ...any) error { return fault(fmt.Sprintf(format, args...)) }

// maxHeaders is how many different headers one table may have.
const maxHeaders = 50

// A loader reads into a collector the rows under one header of a table.
type loader struct {
	*layout
	into  *collector
	table *table.Table
	place string // of rows that name none
	clock cell.Clock
	order cell.Order
	mark  cell.Mark

	rowZone  string // the last cell of a column of zones, which the clock follows
	rowZones map[string]*time.Location

	speedUnit, valueUnit string // that the headers of those columns state

	line     int
	sources  map[sourceKey]*source
	rows     map[[4]string][]*source // a wide table's, by place, part, sensor and units
	columns  []columnFaults
	cameras  map[sourceKey]*pending
	unsensed map[string]bool // Home Assistant's entities that are no sensors
	lastTime sensors.Time
}

// columnFaults holds back a wide column's faults until it has a number, since it may be all text.
type columnFaults struct {
	numeric bool
	held    []Skip
}

func newLoader(into *collector, t *table.Table, layout *layout) *loader {
	l := &loader{
		layout: layout, into: into, table: t, place: into.Place, order: into.Order, mark: into.Mark,
		sources: map[sourceKey]*source{}, rows: map[[4]string][]*source{}, cameras: map[sourceKey]*pending{},
		rowZones: map[string]*time.Location{}, unsensed: map[string]bool{}, columns: make([]columnFaults, len(layout.measures)), lastTime: math.MinInt64,
	}
	l.speedUnit, l.valueUnit = l.unitOfSpeed(), quantity.Recognise(l.text(l.header, valueRole)).Unit
	if t.Delimiter == 0 {
		l.mark = cell.Point
	}
	return l
}

// load reads the table. The rows under a later header go to a loader of their own.
func (l *loader) load(ctx context.Context) error {
	if err := l.begin(); err != nil {
		return err
	}
	l.table.Progress = l.into.progress.advance
	current, lead := l, l.lead
	loaders, byHeader := []*loader{l}, map[string]*loader{}
	rows, timeless := 0, 0
	for row, err := range l.table.RowsAhead() {
		if err == nil && rows%4096 == 0 {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		if row.Line <= l.headerLine {
			continue
		}
		if lead > 0 {
			lead--
			continue
		}
		current.line = row.Line
		err := current.row(ctx, row)
		if err != nil && row.Fault == "" && l.shape >= longTable && !current.timed(row.Cells) {
			switch header := strings.Join(row.Cells, "\n"); {
			case current.isHeader(row.Cells):
				if byHeader[header] == nil {
					if byHeader[header], err = l.under(row, len(byHeader)); err != nil {
						return err
					}
					loaders = append(loaders, byHeader[header])
				}
				current, lead = byHeader[header], byHeader[header].lead
				continue
			case isComment(header):
				continue
			}
			timeless++
		}
		rows++
		if err := current.skipFault(err); err != nil {
			return fmt.Errorf("%s:%d: %w", l.table, row.Line, err)
		}
	}
	// A column of elapsed seconds has a few values that pass for a spreadsheet's dates.
	if timeless > 10 && timeless < rows && 4*timeless > rows {
		return fmt.Errorf("%s: %d of %d rows have no date and time that can be read: mend them, or name the right column with --column 'HEADER=time'", l.table, timeless, rows)
	}
	for _, l := range loaders {
		l.end()
	}
	return nil
}

// isComment reports whether a row starts as a comment does, and not as a spreadsheet's "#N/A" or "####".
func isComment(row string) bool {
	return len(row) > 1 && row[0] == '#' && (row[1] == ' ' || row[1] == '\n' || 'a' <= row[1] && row[1] <= 'z')
}

// under returns a loader for the rows under a later header.
func (l *loader) under(header table.Row, earlier int) (*loader, error) {
	if earlier == maxHeaders {
		return nil, fmt.Errorf("%s has more than %d different headers: split it", l.table, maxHeaders)
	}
	defer l.quietly()()
	layout, err := findLayout(l.table, header.Line, l.into.Options)
	if err != nil {
		return nil, err
	}
	next := newLoader(l.into, l.table, layout)
	next.place, next.zone = l.place, cmp.Or(next.zone, l.zone)
	return next, next.begin()
}

// quietly keeps another reading of the table out of the progress, until its result is called.
func (l *loader) quietly() (restore func()) {
	progress := l.table.Progress
	l.table.Progress = nil
	return func() { l.table.Progress = progress }
}

// begin settles the zone, the order of dates and where the places come from.
func (l *loader) begin() error {
	c := l.into
	if c.Zone == nil && l.home != nil {
		c.Zone = l.home
	}
	if l.clock.Zone = cmp.Or(l.zone, c.Zone); l.zone != nil && c.Zone != nil && l.zone.String() != c.Zone.String() {
		c.report.note("Read times with no offset as %s, as their file says.", l.zone)
	}
	if l.order == 0 && slices.ContainsFunc(l.sample, func(cells []string) bool { date, _ := l.dateText(cells); return date != "" }) {
		l.order = l.surveyOrder()
	}
	switch {
	case l.shape != longTable && l.shape != wideTable:
	case l.has(placeRole):
		if c.Place != "" && len(l.values(l.at[placeRole])) == len(l.sample) {
			c.report.note("The column %q names the places, and --place only those of rows without one. To use --place for all, give --column '%[1]s='.", l.text(l.header, placeRole))
		}
	case l.shape == wideTable && (c.Quantity != "" || l.place == "" && !l.has(sensorRole)) && l.placeMeasures(c.Quantity):
		c.report.note("Took the places from the headers.")
	case c.Quantity != "" && l.shape == wideTable:
		return fmt.Errorf("%s: --quantity is for a table whose columns are places, and some of these are quantities", l.table)
	case l.place != "":
	case l.has(sensorRole):
		l.at[placeRole], l.at[sensorRole] = l.at[sensorRole], -1
	default:
		return fmt.Errorf("%s names no place: give one with --place, or say which column has it with --column 'HEADER=place'; "+
			"if each column is a place, say what they measure with --quantity", l.table)
	}
	return nil
}

// end notes the columns that gave nothing, and when the export of changes ends.
func (l *loader) end() {
	for i, column := range l.columns {
		if len(column.held) > 0 {
			l.into.report.note("Left out the column %q, which holds no numbers.", l.header[l.measures[i].index])
		}
	}
	for _, s := range l.sources {
		if s.pending.sensor.ChangesOnly {
			s.pending.until = max(s.pending.until, l.lastTime)
		}
	}
}

// skipFault reports a fault as a skip, and returns any other error.
func (l *loader) skipFault(err error) error {
	if reason, ok := errors.AsType[fault](err); ok {
		l.into.report.skip(l.table.String(), l.line, string(reason))
		return nil
	}
	return err
}

func (l *loader) row(ctx context.Context, row table.Row) error {
	cells := row.Cells
	switch filled := len(trimBlanks(cells)); {
	case row.Fault != "":
		return fault(row.Fault)
	case filled > len(l.header) || len(cells) < l.width:
		return faultf("it has %s, and the header %d", count(len(cells), "cell"), len(l.header))
	case l.shape == placeList:
		return l.placeRow(cells)
	case l.shape == sensorList:
		return l.sensorRow(cells)
	}
	at, err := l.moment(cells)
	if err != nil {
		return err
	}
	l.lastTime = max(l.lastTime, at.first)
	switch name := l.text(cells, quantityRole); {
	case l.shape == wideTable:
		err = l.wideRow(cells, at)
	case l.shape == entityTable:
		err = l.entityRow(cells, at)
	case name == "" && l.has(objectRole) && l.text(cells, valueRole) == "":
		err = l.detectionRow(cells, at)
	default:
		err = l.longRow(cells, at, name)
	}
	if err == nil && at.again == 0 && l.into.buffered >= bufferedReadings {
		return l.into.flush(ctx, false)
	}
	return err
}
