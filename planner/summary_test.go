package planner_test

import (
	"fmt"
	"testing"

	"askcity/assistant/say"
	"askcity/planner/divs"
)

func TestASummarysTableHasThePeriodBefore(t *testing.T) {
	w := build(`
sensor Lab | temperature | °C | every=1h | -63h 18x24 20x40
sensor Lab | noise | dB | every=1h | -39h 40x40`)
	program, err := divs.Parse("filter_time[yesterday] summary")
	if err != nil {
		t.Fatal(err)
	}
	answer, err := say.Ask(t.Context(), w.planner(), program, w.now, w.asker)
	if err != nil {
		t.Fatal(err)
	}
	const want = "{before } [{[mean temperature °C] [20 18]} {[mean noise dB] [40 NaN]}]"
	if got := fmt.Sprint(answer.Table.Columns[3], answer.Table.Rows); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
