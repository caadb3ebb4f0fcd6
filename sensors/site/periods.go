package site

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"askcity/sensors"
)

type periodEntry struct {
	Name    string   `toml:"name"`
	Aliases []string `toml:"aliases,omitempty"`
	Time    string   `toml:"time"`
}

func (s *settings) overlayHemisphere(c *sensors.Catalogue) error {
	c.Hemisphere = strings.ToLower(s.Hemisphere)
	if !slices.Contains([]string{"", sensors.Northern, sensors.Southern}, c.Hemisphere) {
		return fmt.Errorf("%s: hemisphere is %q, and must be %s or %s", s.path, s.Hemisphere, sensors.Northern, sensors.Southern)
	}
	return nil
}

func (s *settings) overlayPeriods(c *sensors.Catalogue) error {
	owners := map[string]int{}
	for n, entry := range s.Periods {
		period := sensors.Period{Name: strings.TrimSpace(entry.Name), Aliases: withAliases(nil, entry.Aliases), Time: strings.TrimSpace(entry.Time)}
		switch {
		case period.Name == "":
			return s.fault("period", n, "this period has no name")
		case strings.Contains(period.Name, `"`):
			return s.fault("period", n, "period %q: a name cannot have a double quote", period.Name)
		case period.Time == "":
			return s.fault("period", n, `period %q needs a time, such as: time = "2026-01-05 .. 2026-03-27"`, period.Name)
		case strings.HasPrefix(period.Time, `"`):
			return s.fault("period", n, "period %q: its time cannot be another period; give that one an alias", period.Name)
		}
		for _, name := range append([]string{period.Name}, period.Aliases...) {
			if owner, taken := owners[strings.ToLower(name)]; taken && owner != n {
				return s.fault("period", n, "%q already names the period %q", name, c.Periods[owner].Name)
			}
			owners[strings.ToLower(name)] = n
		}
		c.Periods = append(c.Periods, period)
	}
	return nil
}

// checkTimes has the times of the periods and prices checked, unless check is nil.
func (s *settings) checkTimes(check func(text string) error) error {
	if check == nil {
		return nil
	}
	for n, period := range s.Periods {
		if err := check(period.Time); err != nil {
			return s.fault("period", n, "period %q: %w", period.Name, err)
		}
	}
	for n, price := range s.Prices {
		if strings.TrimSpace(price.Time) == "" {
			continue
		}
		if err := check(price.Time); err != nil {
			return s.fault("price", n, "the price of %q: %w", price.Quantity, err)
		}
	}
	return nil
}

// DefinePeriod adds a period to site.toml, or replaces the one of its name where it stands.
func (s *Site) DefinePeriod(period sensors.Period) error {
	entry, err := toml.Marshal(periodEntry{period.Name, period.Aliases, period.Time})
	if err != nil {
		return err
	}
	entry = append([]byte("[[period]]\n"), entry...)
	return s.edit(func(current *settings) ([]byte, error) {
		old, err := current.period(period.Name)
		if errors.Is(err, errNoPeriod) {
			return current.with(entry), nil
		}
		return current.replace(old, current.newlines(entry)), err
	})
}

// UndefinePeriod removes a period from site.toml.
func (s *Site) UndefinePeriod(name string) error {
	return s.edit(func(current *settings) ([]byte, error) {
		old, err := current.period(name)
		return current.replace(old, nil), err
	})
}

var errNoPeriod = errors.New("the site has no period")

func (s *settings) period(name string) (table, error) {
	n := slices.IndexFunc(s.Periods, func(entry periodEntry) bool { return strings.EqualFold(strings.TrimSpace(entry.Name), name) })
	if n < 0 {
		return table{}, fmt.Errorf("%w %q", errNoPeriod, name)
	}
	tables := s.tables("period")
	if len(tables) != len(s.Periods) {
		return table{}, fmt.Errorf("%s: only periods written as [[period]] tables can be changed from here", s.path)
	}
	return tables[n], nil
}
