package say

import (
	"errors"
	"regexp"
	"strings"

	"askcity/planner/exec"
	"askcity/planner/frame"
	"askcity/planner/plan"
	"askcity/reasoner/forecast"
	"askcity/sensors"
)

var forecastRemarks = map[plan.Code]string{
	plan.ForecastCombined: "I can forecast one quantity's level, or whether it will pass a threshold, but not a total or a combination. Ask about one at a time.",
	plan.ForecastDerived:  "I can forecast what a sensor measures, but not %s, which is worked out from other readings.",
	plan.ForecastNoLevel:  "I can forecast a level, but not a total or a direction, so not %s.",
	plan.ForecastTime:     "A forecast is for one time that is still to come, such as tomorrow morning, and %q is not one.",
	plan.ForecastOnePlace: "I forecast one place at a time. Name one.",
}

var forecasterFaults = map[exec.ModelFault]string{
	exec.Untrained:    "no forecaster has been trained for it",
	exec.Unreadable:   "its forecaster's file is unreadable",
	exec.Outdated:     "its sensors have changed since its forecaster was trained",
	exec.TrainedLater: "its forecaster was trained on later readings",
}

// forecastDoubt says why a forecast has no outlooks.
func (s *speaker) forecastDoubt(n *plan.Forecast) doubt {
	switch f := s.Forecast; {
	case f.Fault != "":
		why, command := forecasterFaults[f.Fault], trainingCommand(n.Target)
		if f.Fault == exec.TrainedLater {
			why, command = why+", the last "+s.moment(f.Forecaster.Until()), command+" --at "+s.Now.Format("2006-01-02T15:04Z07:00")
		}
		return doubt{clause: why + ". Run `" + command + "` to train one, with the site's folder for SITE", needs: "A forecaster: " + command}
	case errors.Is(f.Err, forecast.ErrNoPrecedent), errors.As(f.Err, new(forecast.Shortage)):
		return doubt{clause: f.Err.Error(), needs: "A forecaster trained on more history."}
	case f.Err != nil:
		return doubt{clause: f.Err.Error(), needs: "Fresh readings."}
	case f.Doubt == frame.Future:
		return s.outOfReach()
	case f.Doubt == frame.NoHistory:
		return tooNew(n.Test)
	case n.Test != nil && n.Test.Lacks != "":
		return unknownUnit(n.Measure, n.Test.Lacks)
	}
	own := n.Measure
	own.Unit = s.Forecast.Forecaster.Streams[0].Unit
	return unknownUnit(own, n.Measure.Unit)
}

func (s *speaker) outOfReach() doubt {
	reach := s.Forecast.Forecaster.Reach()
	return doubt{clause: "I can see " + number(reach.Hours()) + " h ahead, which ends " + s.moment(sensors.At(s.Now).Add(reach)), needs: "Asking nearer the time."}
}

func trainingCommand(t plan.Target) string {
	return phrase("askcity forecast train --site SITE --place", shellWord(t.Place), only(t.Part != "", "--part "+t.Part), "--quantity", shellWord(t.Sensors()[0].Quantity))
}

var plainWord = regexp.MustCompile(`^[\pL\pN][\pL\pN._-]*$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
