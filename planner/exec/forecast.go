package exec

import (
	"errors"
	"slices"
	"time"

	"askcity/planner/divs"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/planner/source"
	"askcity/reasoner/forecast"
	"askcity/sensors"
	"askcity/sensors/quantity"
)

// A Forecast is what a plan.Forecast came to. Its levels are in that node's unit.
type Forecast struct {
	When       divs.Time // that is asked about; now stands for each horizon
	Forecaster *forecast.Forecaster

	// Where there are no outlooks, one of these says why.
	Fault ModelFault
	Doubt frame.Doubt // NoUnit, NoHistory, or Future for a time beyond the forecaster's reach
	Err   error       // the forecaster's own reason, or an UnreachableError

	Level    float64           // at present
	Silent   []forecast.Stream // the inputs that have no reading
	Range    *frame.Range      // that is tested
	Outlooks []Outlook
	Verdict  frame.Verdict
	AtTimes  bool // the test will hold at some point of the span, and perhaps not throughout
}

// An Outlook is the forecast for one moment or span.
type Outlook struct {
	forecast.Window
	Cut               bool // the time runs on past the forecaster's reach
	Median, Low, High float64
	Chance            forecast.Chance // that the test holds at some point
	Throughout        forecast.Chance
	Cases, Days       int // of precedents
	BeatsNoChange     bool
	Nearest           forecast.BandForecast
}

func (x *run) forecast(n *plan.Forecast) error {
	f := &Forecast{}
	if !n.When.IsNow() {
		asked := n.When.Times[0].At(x.clock)
		if f.When = asked.Upcoming(); f.When.Recurring() || !f.When.Resolve(x.clock).End.After(x.clock) {
			return plan.Refuse(plan.ForecastTime, asked.String())
		}
	}
	x.Forecast = f
	err := x.predict(n, f)
	switch {
	case errors.Is(err, forecast.ErrSilent), errors.Is(err, forecast.ErrBlind), errors.Is(err, forecast.ErrNoPrecedent),
		errors.As(err, new(forecast.Shortage)), errors.As(err, new(UnreachableError)):
		f.Err, f.Outlooks = err, nil
		return nil
	case err != nil || f.Outlooks == nil:
		return err
	case n.Test != nil:
		f.decide(n.Reassures())
	}
	return x.listInputs(n, f.Forecaster)
}

func (x *run) predict(n *plan.Forecast, f *Forecast) (err error) {
	if f.Forecaster, f.Fault, err = x.forecaster(n.Target); f.Fault != "" || err != nil {
		return err
	}
	shown := n.Scale(f.Forecaster.Streams[0].Unit)
	if shown.Factor == 0 {
		f.Doubt = frame.NoUnit
		return nil
	}
	if n.Test != nil {
		if f.Range, err = x.pooledRange(n.Test); f.Range == nil {
			f.Doubt = noRange(n.Test)
			return err
		}
	}
	outlooks := x.outlooks(f, n.Test != nil)
	if outlooks == nil {
		f.Doubt = frame.Future
		return nil
	}
	issue, err := f.Forecaster.Issue(x.ctx, x.reader(n.Target), x.clock)
	if err != nil {
		return err
	}
	f.Level, f.Silent, f.Outlooks = frame.Tidy(shown.Apply(issue.Level)), issue.Silent, outlooks
	for i := range outlooks {
		o := &outlooks[i]
		futures, err := issue.Over(o.Window)
		if err != nil {
			return err
		}
		median, low, high := futures.Levels()
		o.Median, o.Low, o.High = shown.Apply(median), shown.Apply(low), shown.Apply(high)
		o.Cases, o.Days, o.BeatsNoChange, o.Nearest = futures.Cases, futures.Days, futures.BeatsNoChange, issue.Nearest(o.Window)
		if n.Test != nil {
			lapse := futures.Chance(eventOf(*f.Range, shown, !n.Negated))
			o.Chance, o.Throughout = futures.Chance(eventOf(*f.Range, shown, n.Negated)), forecast.Chance{Least: 1 - lapse.Most, Most: 1 - lapse.Least}
		}
	}
	return nil
}

// pooledRange returns one range for all of a test's rows: the mean of their bounds, with the widest
// margin. It is nil where none has any.
func (x *run) pooledRange(n *plan.Test) (*frame.Range, error) {
	ranges, err := x.ranges(n)
	if err != nil {
		return nil, err
	}
	var pooled *frame.Range
	var count float64
	for row := range n.Rows {
		own := ranges(row)
		if own == nil {
			continue
		}
		if count++; pooled == nil {
			pooled = new(*own)
		}
		if own.Low != nil {
			pooled.Low = new(*pooled.Low + (*own.Low-*pooled.Low)/count)
		}
		if own.High != nil {
			pooled.High = new(*pooled.High + (*own.High-*pooled.High)/count)
		}
		pooled.Margin = max(pooled.Margin, own.Margin)
	}
	return pooled, nil
}

// eventOf puts a range on a forecaster's scale.
func eventOf(r frame.Range, shown frame.Linear, outside bool) forecast.Event {
	r = r.Map(shown.Undo)
	band := quantity.Band{From: r.Low, UpTo: r.High}
	if r.OpenLow {
		band.Above, band.From = r.Low, nil
	}
	if r.OpenHigh {
		band.Below, band.UpTo = r.High, nil
	}
	return forecast.Event{Range: band, Outside: outside, Margin: r.Margin / shown.Factor}
}

// outlooks returns those to be filled in, or none where the time is out of reach. A test can be of
// the part of a span that is in reach.
func (x *run) outlooks(f *Forecast, tested bool) (outlooks []Outlook) {
	if f.When.IsNow() {
		for _, h := range f.Forecaster.Horizons {
			lead := time.Duration(h.Hours) * time.Hour
			outlooks = append(outlooks, Outlook{Window: forecast.Window{From: lead, To: lead}})
		}
		return outlooks
	}
	span, reach := f.When.Resolve(x.clock), f.Forecaster.Reach()
	from, to := max(0, span.Start.Sub(x.clock)), span.End.Sub(x.clock)
	if to > reach && (from >= reach || !tested) {
		return nil
	}
	return []Outlook{{Window: forecast.Window{From: from, To: min(to, reach)}, Cut: to > reach}}
}

// decide says yes if the test is sure to hold in any outlook, and no if in none. What must last is
// undecided where it is only sure to hold at times.
func (f *Forecast) decide(mustLast bool) {
	f.Verdict = frame.No
	for _, o := range f.Outlooks {
		if yes, sure := o.Chance.Verdict(); yes {
			lasts, _ := o.Throughout.Verdict()
			f.Verdict, f.AtTimes = frame.Yes, o.Cut || o.To > o.From && !lasts
			break
		} else if !sure || o.Cut {
			f.Verdict = frame.Undecided
		}
	}
	if f.AtTimes && mustLast {
		f.Verdict = frame.Undecided
	}
}

// listInputs gives as evidence the latest readings of the target's sensors, and of the forecaster's others.
func (x *run) listInputs(n *plan.Forecast, f *forecast.Forecaster) error {
	all := slices.Clone(n.Rows[0].Sensors)
	for _, stream := range f.Streams {
		for _, one := range stream.Sources {
			if sensor := x.Site.Sensor(one.ID); sensor != nil && !slices.Contains(all, sensor) {
				all = append(all, sensor)
			}
		}
	}
	w := x.instant(x.now)
	return x.list(all, w, source.Request{Op: source.Latest, Query: sensors.Query{Span: w.Span}}, func(o *Observation, result *source.Result) {
		o.setLatest(result, x.now, false)
	})
}

// list gives some sensors as the evidence of a model, and observes the first few by a request.
func (x *run) list(all []*sensors.Sensor, w *Window, r source.Request, observe func(*Observation, *source.Result)) error {
	for _, sensor := range all {
		x.Reads = append(x.Reads, Read{sensor, w.Span})
	}
	r.Sensors = idsOf(all[:min(len(all), MaxListed)])
	results, err := x.fetch(r)
	for k := range results {
		x.Listed = append(x.Listed, &Observation{Sensor: all[k], Window: w})
		observe(x.Listed[k], &results[k])
	}
	return err
}
