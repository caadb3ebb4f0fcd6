package say

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"askcity/planner/exec"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/reasoner/forecast"
	"askcity/sensors"
	"askcity/sensors/quantity"
)

func (s *speaker) forecast(n *plan.Forecast) Answer {
	f := s.Forecast
	if len(f.Outlooks) == 0 {
		answer := undecided(phrase("I can't forecast the", forecastNoun(n), s.forecastTime()), s.forecastDoubt(n))
		answer.Graph = forecastGraph(n, answer)
		return answer
	}
	words := s.forecastLevel
	if n.Test != nil {
		words = s.forecastChance
	}
	answer := words(n)
	answer.conclude(s.forecastCaveats(n), footnotes(&n.Header))
	s.supportForecast(&answer.Evidence)
	answer.Graph = forecastGraph(n, answer)
	return answer
}

func forecastGraph(n *plan.Forecast, answer Answer) *Step {
	step := &Step{Call: n.Call.Program().String(), Value: string(answer.Verdict)}
	if answer.Number != nil {
		step.Value = format(n.Measure, *answer.Number)
	}
	return step
}

func forecastNoun(n *plan.Forecast) string {
	series := n.Input
	if n.Test != nil {
		series = n.Test.Input
	}
	blend, blended := series.(*plan.Blend)
	return phrase(only(blended && blend.Asked, "average"), label(n.Measure), whereOf(plan.Ref{Node: n}))
}

// forecastTime words the time that is asked about, if one is.
func (s *speaker) forecastTime() string {
	when := s.Forecast.When
	if when.IsNow() {
		return ""
	}
	if span := when.Resolve(s.Now); span.Start.Before(s.Now) {
		return "from now until " + span.End.Format("15:04 on Mon 2 Jan")
	}
	return when.Describe(s.Now)
}

func (s *speaker) outlookTime(o exec.Outlook) string {
	end := sensors.At(s.Now).Add(o.To)
	if o.Cut {
		return "before " + strings.TrimPrefix(s.moment(end), "at ")
	}
	return cmp.Or(s.forecastTime(), s.moment(end))
}

// likely gives an outlook's level and its range, with no more digits than the range bears:
// "about 80 µg/m³ (8 chances in 10 of 30 to 160 µg/m³)".
func likely(m plan.Measure, o exec.Outlook) string {
	decimals := 2
	if plan.IsCount(m.Unit) {
		decimals = 0
	} else if o.High > o.Low {
		decimals = max(0, min(-int(math.Floor(math.Log10((o.High-o.Low)/5))), 6))
	}
	from, to := spell(o.Low, decimals), spell(o.High, decimals)
	return phrase("about", withUnit(spell(o.Median, decimals), m.Unit), only(m.Quantity.Kind == quantity.Increment, "a reading"),
		only(o.To > o.From, "on average"), bracketed(only(from != to, "8 chances in 10 of "+from+" to "+withUnit(to, m.Unit))))
}

func (s *speaker) presentLevel(m plan.Measure) string {
	return sentence("It is " + format(m, s.Forecast.Level) + " now")
}

func (s *speaker) forecastLevel(n *plan.Forecast) Answer {
	first := s.Forecast.Outlooks[0]
	text := sentence(phrase(likely(n.Measure, first)+":", "the forecast for the", forecastNoun(n), s.outlookTime(first)))
	for _, o := range s.Forecast.Outlooks[1:] {
		text = phrase(text, sentence(s.outlookTime(o)+", it is "+likely(n.Measure, o)))
	}
	return Answer{Number: &first.Median, Unit: n.Measure.Unit, Text: phrase(text, s.presentLevel(n.Measure))}
}

// forecastClaim states what is tested: "it will be hot at Gym (temperature above 26 °C)".
func (s *speaker) forecastClaim(n *plan.Forecast) string {
	will, bounds := phrase("will", only(n.Negated, "not"), "be"), limits(n.Test, s.Forecast.Range)
	if standsAlone(n.Test) {
		return phrase("it", will, testName(n.Test), whereOf(plan.Ref{Node: n}), bracketed(phrase(label(n.Measure), bounds)))
	}
	return phrase("the", forecastNoun(n), will, testName(n.Test), bracketed(bounds))
}

func (s *speaker) forecastChance(n *plan.Forecast) Answer {
	f, first := s.Forecast, s.Forecast.Outlooks[0]
	answer := Answer{Verdict: f.Verdict}
	switch {
	case f.Verdict == frame.No:
		answer.Text = "No, probably not."
	case f.Verdict == frame.Yes:
		answer.Text = "Yes, probably" + only(f.AtTimes, ", at times") + "."
	case f.AtTimes:
		answer.Text, answer.Evidence.Needs = "Undecided: at times, but it may not last.", "Asking about a shorter time, or a moment."
	default:
		answer.Text, answer.Evidence.Needs = "Undecided.", "A chance of "+percent(forecast.Sure)+" either way. Ask again nearer the time."
	}
	var chances []string
	for _, o := range f.Outlooks {
		chances = append(chances, phrase(chanceWords(o.Chance), only(o.To > o.From, "at some point"), s.outlookTime(o)))
	}
	answer.conclude(sentence("The chance that " + s.forecastClaim(n) + " is " + strings.Join(chances, ", and ")))
	if first.Cut {
		answer.conclude(sentence(s.outOfReach().clause))
		return answer
	}
	if first.To > first.From && (f.Verdict == frame.Yes || f.AtTimes) {
		answer.conclude(sentence("The chance that it stays so throughout is " + chanceWords(first.Throughout)))
	}
	if !isState(n.Measure) {
		answer.conclude(sentence(phrase("Expect", likely(n.Measure, first), only(len(f.Outlooks) > 1, s.outlookTime(first)))), s.presentLevel(n.Measure))
	}
	return answer
}

// chanceWords rounds a chance towards a half, so that it never seems surer than it is.
func chanceWords(c forecast.Chance) string {
	whole := func(p float64) float64 { return 50 + math.Trunc(100*p-50) }
	if least, most := whole(c.Least), whole(c.Most); least != most {
		return fmt.Sprintf("%.0f–%.0f%%", least, most)
	}
	return fmt.Sprintf("%.0f%%", whole(c.Least))
}

// forecastCaveats says what the levels are, and what should lower the asker's trust.
func (s *speaker) forecastCaveats(n *plan.Forecast) string {
	var caveats, silent []string
	f, count := s.Forecast, len(n.Rows[0].Sensors)
	if first := f.Outlooks[0]; n.Target.Sum != nil && n.Share == 1 {
		caveats = append(caveats, "Levels are the sum over "+Counted(len(n.Target.Node.Sources(n.Target.Row)), "place")+".")
	} else if count > 1 {
		each := n.Target.Sum == nil && n.Test != nil && first.To > first.From
		caveats = append(caveats, "Levels are the mean of "+Counted(count, "sensor")+only(each, ", any of which may pass the threshold")+".")
	}
	for _, o := range f.Outlooks {
		if !o.BeatsNoChange {
			caveats = appendNew(caveats, `In validation this forecast did no better than "no change".`)
		} else if !o.Nearest.Validation.BeatsNoChange() {
			caveats = appendNew(caveats, `In validation the forecaster did no better than "no change" at naming the band.`)
		}
	}
	for _, stream := range f.Silent {
		silent = appendNew(silent, phrase(only(stream.Neighbour > 0, "a neighbour's"), stream.Label))
	}
	if silent != nil {
		caveats = append(caveats, sentence("It is made without "+ListSome(silent, maxNamed)+", for lack of a reading"))
	}
	return phrase(caveats...)
}

// supportForecast gives the matched rules, the ensemble's record, the precedents and the sensors.
func (s *speaker) supportForecast(e *Evidence) {
	f := s.Forecast.Forecaster
	for _, o := range s.Forecast.Outlooks {
		b := o.Nearest
		for _, rule := range b.Matched[:min(len(b.Matched), exec.MaxExplained)] {
			e.Rules, e.Why = append(e.Rules, f.SWRL(b.Horizon, rule)), append(e.Why, f.Words(b.Horizon, rule))
		}
		e.Why = append(e.Why, fmt.Sprintf(`For %d h ahead the ensemble names %s, at %s. On hours that it had not seen it named the right band %s of the time, and "no change" %s.`,
			b.Hours, f.BandWords(b.Band, b.Band), percent(b.Chances[b.Band]), percent(b.Validation.Ensemble.Accuracy()), percent(b.Validation.NoChange.Accuracy())))
		precedents := number(float64(o.Cases)) + " past forecasts most like this one, from " + Counted(o.Days, "day")
		if s.Forecast.Range == nil {
			e.Why = append(e.Why, "The "+precedents+", set the range.")
		} else {
			e.Why = append(e.Why, "With the errors of the "+precedents+", it would be so in "+number(float64(o.Chance.Came))+".")
		}
	}
	e.Why = append(e.Why, sentence("The forecaster's last training reading was "+s.moment(f.Until())))
	s.listSensors(e, peak{})
}
