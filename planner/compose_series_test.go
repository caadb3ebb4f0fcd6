package planner_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// An author writes random programs about a town, and works out each part's naive value as it goes.
// This file has the parts that vary over time.
type author struct {
	*rand.Rand
	*town
	times [][]timespan // unbroken, and then narrowed once and twice

	when   timespan
	moment int    // the minute that is asked about, or 0 for a span
	room   string // that stands for each, in a question about every room

	// limits are the thresholds, which are drawn from the data. The same seed and limits give the same program.
	limits     []limit
	limitsUsed int

	plainJunctions bool // it writes no while beneath an and or an or
	maskless       bool // it is there

	monotone  bool // it writes only what gaps can leave open, and never change
	sustained bool // it has written one; two could make a spell of a single instant
	onEdge    bool // the answer hangs on a single instant, which minutes can't tell
}

// A phrase is part of a program, with how many operators deep it is above its reads.
type phrase struct {
	text  string
	depth int
}

func (p phrase) then(call string) phrase { return phrase{p.text + " " + call, p.depth + 1} }

func (p phrase) with(other phrase, call string) phrase {
	return phrase{p.text + " fork " + other.text + " union " + call, max(p.depth, other.depth) + 1}
}

// A voice is one sensor's line, where each has a say.
type voice struct {
	minutes
	margin float64
}

func linesOf(voices []voice) []minutes {
	return mapped(voices, func(v voice) minutes { return v.minutes })
}

func widest(voices []voice) float64 {
	return highest(mapped(voices, func(v voice) float64 { return v.margin }))
}

// A level is a series of a gauge.
type level struct {
	phrase
	voice
	rooms    [][]voice // where its sensors each have a say
	every    int       // the minutes between its quickest sensor's readings
	decibels bool
}

// A condition is a truth over time.
type condition struct {
	phrase
	minutes
	rooms [][]minutes // where each of its sensors can be a witness
	only  *float64    // if set, just of this truth
	every int
}

func pick[T any](a *author, choices ...T) T { return choices[a.IntN(len(choices))] }

func (a *author) somewhere() string {
	switch {
	case a.room != "":
		return a.room
	case a.monotone || a.IntN(3) > 0:
		return pick(a, a.roomNames...)
	}
	return pick(a, "East", "East", "West", "West", "Town")
}

func (a *author) read(place, quantity string) phrase {
	scope := "filter_location[" + place + "]"
	if a.room != "" {
		scope = "filter_kind[room]"
	}
	return phrase{text: scope + " filter_sensor[" + quantity + "]" + a.when.text}
}

func quickest(holders [][]*logbook) int {
	return slices.Min(mapped(slices.Concat(holders...), func(l *logbook) int { return l.every }))
}

// byHolder gives each holder the mean of its sensors.
func byHolder(holders [][]*logbook, of func(*logbook) minutes) []minutes {
	return mapped(holders, func(logs []*logbook) minutes { return ofThoseInForce(mapped(logs, of), mean) })
}

func inForce(l *logbook) minutes { return l.inForce }

func (a *author) gauge(quantity string) level {
	place, adds := a.somewhere(), quantity == "occupancy" || quantity == "gas meter"
	if adds && a.moment > 0 && a.room == "" { // part of a sum bounds it at a moment, which a minute can't show
		place = pick(a, a.roomNames...)
	}
	holders := a.holders(place, quantity)
	l := level{phrase: a.read(place, quantity), every: quickest(holders), decibels: quantity == "noise"}
	switch quantity {
	case "occupancy":
		l.minutes = ofAll(byHolder(holders, inForce), sum)
		return l
	case "gas meter":
		l.phrase, l.minutes = l.then("rate"), ofAll(byHolder(holders, func(l *logbook) minutes {
			_, rates := l.steps(apart)
			return rates
		}), sum)
		return l
	case "temperature":
		l.phrase = l.then("in_unit[°C]")
	}
	l.rooms = mapped(holders, func(logs []*logbook) []voice {
		return mapped(logs, func(l *logbook) voice { return voice{l.inForce, l.margin} })
	})
	all := slices.Concat(l.rooms...)
	if l.voice = (voice{ofThoseInForce(linesOf(all), mean), widest(all)}); a.IntN(5) == 0 && a.room == "" && a.moment == 0 {
		l.phrase, l.rooms = l.then("on_average"), nil
	}
	return l
}

func (a *author) anyGauge() string {
	quantities := []string{"humidity", "noise", "occupancy", "gas meter", "temperature", "temperature"}
	switch {
	case a.monotone:
		return pick(a, "humidity", "noise", "occupancy", "temperature")
	case a.moment > 0: // a blend's accuracy is then that of the sensors in force
		return pick(a, quantities[:4]...)
	}
	return pick(a, quantities...)
}

// over writes something that is followed over time, even where a moment is asked about.
func over[T any](a *author, write func() T) T {
	moment := a.moment
	defer func() { a.moment = moment }()
	a.moment = 0
	return write()
}

// level writes a series in a quantity's unit, up to so many operators deep.
func (a *author) level(quantity string, depth int) level {
	if depth <= 0 {
		return a.gauge(quantity)
	}
	switch choice := a.IntN(7); {
	case choice < 2 && !a.maskless:
		l, c := a.level(quantity, depth-1), a.condition(depth-1)
		l.phrase, l.minutes, l.every = l.with(c.phrase, "while"), l.while(c.minutes), min(l.every, c.every)
		for _, voices := range l.rooms {
			for k := range voices {
				voices[k].minutes = voices[k].while(c.minutes)
			}
		}
		return l
	case choice < 4 && !a.monotone:
		if quantity == "gas meter" {
			return a.rolledAmounts(depth)
		}
		return a.rolling(over(a, func() level { return a.level(quantity, depth-1) }), false)
	case choice < 6 && quantity != "gas meter":
		function := pick(a, "difference", "difference", "sum")
		if quantity == "noise" { // decibels have no sum
			function = "difference"
		}
		return a.zipped(function, a.level(quantity, depth-1), a.level(quantity, a.IntN(depth)))
	case quantity == "gas meter":
		return a.gauge(quantity)
	}
	l := a.level(quantity, depth-1)
	base, call, sign := a.limit(l.sample()).from, "excess", 1.0
	if a.IntN(2) == 0 {
		call, sign = "shortfall", -1
	}
	l.phrase, l.rooms, l.decibels = l.then(fmt.Sprintf("%s[%g]", call, base)), nil, false
	l.minutes = l.apply(func(v float64) float64 { return max(0, sign*(v-base)) })
	return l
}

func (a *author) zipped(function string, x, y level) level {
	line := ofAll([]minutes{x.minutes, y.minutes}, func(v []float64) float64 { return arithmetic(function, v[0], v[1]) })
	return level{phrase: x.with(y.phrase, function), voice: voice{line, x.margin + y.margin}, every: min(x.every, y.every)}
}

// anyLevel writes a series in any unit, or in none.
func (a *author) anyLevel(depth int) level {
	if depth > 0 && a.IntN(10) == 0 {
		return a.zipped(pick(a, "ratio", "share", "percent_change"), a.level("humidity", depth-1), a.gauge("humidity"))
	}
	return a.level(a.anyGauge(), depth)
}

// rolling gives each step of the sensors' grid the window that ends with it, and a moment the one up to it.
func (a *author) rolling(l level, total bool) level {
	hours, step := pick(a, 1, 3, 8), l.every
	if a.chunked { // a window has at most 1,440 steps
		hours, step = 48, 2
	}
	line := l.minutes
	if l.decibels {
		line = line.apply(func(v float64) float64 { return math.Exp((v - 40) * math.Ln10 / 10) })
	}
	window := line.trailing(60*hours, total)
	if line = everyMinute(func(i int) minute { return window(i + step - a.clock[i].Minute()%step) }); a.moment > 0 {
		line[a.moment] = window(a.moment)
	}
	if l.decibels {
		line = line.apply(func(v float64) float64 { return 40 + 10*math.Log10(v) })
	}
	l.phrase, l.minutes, l.rooms = l.then(fmt.Sprintf("rolling[%dh]", hours)), line, nil
	return l
}

func (a *author) rolledAmounts(depth int) level {
	flow := over(a, func() flow { return a.flow("gas meter", depth-1) })
	return a.rolling(level{phrase: flow.phrase, voice: voice{minutes: ofAll(flow.parts(apart), sum)}, every: flow.every}, true)
}

// A flow is a series of amounts.
type flow struct {
	phrase
	parts  func(together func(from, to int) bool) []minutes // by the place that holds sensors
	rain   bool                                             // which is the mean of the places', and not their sum
	every  int
	sudden bool // it is rain or a meter's
}

func (a *author) flow(quantity string, depth int) flow {
	if depth > 0 && a.IntN(2) == 0 {
		f, c := a.flow(quantity, depth-1), a.condition(depth-1)
		return flow{f.with(c.phrase, "while"), func(func(int, int) bool) []minutes {
			return mapped(f.parts(apart), func(m minutes) minutes { return m.while(c.minutes) })
		}, f.rain, min(f.every, c.every), f.sudden}
	}
	place := a.somewhere()
	holders := a.holders(place, quantity)
	return flow{a.read(place, quantity), func(together func(int, int) bool) []minutes {
		return byHolder(holders, func(l *logbook) minutes {
			switch quantity {
			case "rain":
				return l.increments()
			case "power":
				return l.inForce.apply(func(kW float64) float64 { return kW / 60 })
			}
			amounts, _ := l.steps(together)
			return amounts
		})
	}, quantity == "rain", quickest(holders), quantity != "power"}
}

// anyFlow writes what has a total, or its cost. What a meter counts across a gap needs one price.
func (a *author) anyFlow(depth int) flow {
	f := a.flow(pick(a, "gas meter", "gas meter", "rain", "power"), depth)
	if f.rain || a.IntN(2) == 0 {
		return f
	}
	return flow{f.then("cost"), func(together func(int, int) bool) []minutes {
		return mapped(f.parts(func(from, to int) bool {
			for i := from; i < to; i++ {
				if a.price(i) != a.price(from) {
					return false
				}
			}
			return together(from, to)
		}), func(m minutes) minutes {
			return everyMinute(func(i int) minute { return minute{m[i].value * a.price(i), m[i].seen, m[i].masked} })
		})
	}, false, f.every, f.sudden}
}

// sample returns some of a line's values.
func (m minutes) sample() (values []float64) {
	for i := present - 3000; i < present; i += 7 {
		if m[i].seen {
			values = append(values, m[i].value)
		}
	}
	return values
}

// limit draws a threshold from among some values, often at one of their ends.
func (a *author) limit(values []float64) limit {
	l, place := limit{function: pick(a, "above", "above", "below", "at_least", "at_most", "between")}, pick(a, 0, a.Float64(), a.Float64(), a.Float64(), 1)
	nudge := pick(a, 0, 0, -0.1, 0.1, -1, 1)
	if values = slices.DeleteFunc(slices.Sorted(slices.Values(values)), math.IsNaN); len(values) > 0 {
		l.from = math.Round(10*(values[int(place*float64(len(values)-1))]+nudge))/10 + 0
		l.to = math.Ceil(10*(l.from+(values[len(values)-1]-values[0])/3)) / 10
	}
	if a.limitsUsed++; a.limitsUsed > len(a.limits) {
		l.to = max(l.from, l.to)
		a.limits = append(a.limits, l)
	}
	return a.limits[a.limitsUsed-1]
}

func (l limit) String() string {
	if l.function == "between" {
		return fmt.Sprintf("between[%.1f, %.1f]", l.from, l.to)
	}
	return fmt.Sprintf("%s[%.1f]", l.function, l.from)
}

func (l limit) along(v voice) minutes {
	return v.apply(func(value float64) float64 { return l.truth(value-v.margin, value+v.margin) })
}

// threshold tests a series. Where its sensors each have a say, they must agree.
func (a *author) threshold(l level) condition { return l.tested(a.limit(l.sample())) }

func (l level) tested(test limit) condition {
	c := condition{phrase: l.then(test.String()), every: l.every}
	if l.rooms == nil {
		c.minutes = test.along(l.voice)
		return c
	}
	c.rooms = mapped(l.rooms, func(voices []voice) []minutes { return mapped(voices, test.along) })
	c.minutes = ofThoseInForce(slices.Concat(c.rooms...), agreed)
	return c
}

// heardIn gives each room the truth that any of its sensors has, if that is the decisive one.
func heardIn(rooms [][]minutes, decisive float64) []minutes {
	return mapped(rooms, func(lines []minutes) minutes {
		if decisive == 1 {
			return ofThoseInForce(lines, highest)
		}
		return ofThoseInForce(lines, lowest)
	})
}

// plainCondition writes a threshold on a read, perhaps at any or all of its sensors, or by a virtual sensor.
func (a *author) plainCondition() condition {
	if a.IntN(8) == 0 {
		place := a.somewhere()
		holders := a.holders(place, "temperature")
		hot := mapped(slices.Concat(holders...), func(l *logbook) minutes { return limit{function: "above", from: 20}.along(voice{l.inForce, l.margin}) })
		return condition{phrase: a.read(place, "hot").then("is[hot]"), minutes: ofThoseInForce(hot, agreed), every: quickest(holders)}
	}
	l := a.gauge(pick(a, "temperature", a.anyGauge()))
	c := a.threshold(l)
	if a.IntN(4) == 0 && a.room == "" && c.rooms != nil {
		call, decisive := "anywhere", 1.0
		if a.IntN(2) == 0 {
			call, decisive = "everywhere", 0
		}
		c.phrase, c.minutes, c.only = c.then(call), swept(decisive, heardIn(c.rooms, decisive)), &decisive
	}
	return c
}

func (a *author) condition(depth int) condition {
	if depth <= 0 {
		return a.plainCondition()
	}
	switch choice := a.IntN(11); {
	case choice < 3:
		defer func(before bool) { a.maskless = before }(a.maskless)
		a.maskless = a.plainJunctions
		x, y, call, decisive := a.condition(depth-1), a.condition(a.IntN(depth)), "or", 1.0
		if a.IntN(2) == 0 {
			call, decisive = "and", 0
		}
		if a.moment > 0 { // where it leaves nothing out of a share, a side that is masked is merely undecided
			x.minutes[a.moment].masked, y.minutes[a.moment].masked = false, false
		}
		return condition{phrase: x.with(y.phrase, call), minutes: kleene(decisive, x.minutes, y.minutes), every: min(x.every, y.every)}
	case choice == 3:
		c := a.condition(depth - 1)
		if c.phrase, c.minutes = c.then("not"), c.apply(opposite); c.only != nil {
			c.rooms, c.only = nil, nil
		}
		for _, lines := range c.rooms {
			for k := range lines {
				lines[k] = lines[k].apply(opposite)
			}
		}
		return c
	case choice < 6 && !a.sustained:
		a.sustained = true
		c, length := over(a, func() condition { return a.condition(depth - 1) }), pick(a, 15, 45, 125)
		line := c.sustained(length)
		a.onEdge = a.onEdge || line[present] != line[present-1]
		return condition{phrase: c.then(fmt.Sprintf("sustained[%dm]", length)), minutes: line, every: c.every}
	case choice == 6 && !a.maskless:
		x, y := a.condition(depth-1), a.condition(a.IntN(depth))
		return condition{phrase: x.with(y.phrase, "while"), minutes: x.while(y.minutes), every: min(x.every, y.every)}
	case choice == 7:
		quantity := pick(a, "humidity", "occupancy")
		x, y := a.level(quantity, depth-1), a.gauge(quantity)
		d := a.zipped("difference", x, y)
		return condition{phrase: x.with(y.phrase, "compare_higher"), minutes: limit{function: "above"}.along(d.voice), every: d.every}
	}
	return a.threshold(a.anyLevel(depth - 1))
}
