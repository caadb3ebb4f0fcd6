package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"askcity/assistant/plain"
	"askcity/assistant/say"
	"askcity/planner/divs"
	"askcity/planner/exec"
	"askcity/planner/frame"
)

type unusualOptions struct {
	siteFlags
	since string
	json  bool
}

func unusualCommand() *cobra.Command {
	var o unusualOptions
	cmd := &cobra.Command{
		Use:   "unusual",
		Short: "List what was unusual: highs, lows, jumps, and stuck or silent sensors",
		Long: `Sets each sensor against its own four weeks before, at the same hour and on the same kind of day,
and lists the events, those that matter most first.`,
		Example: `  askcity unusual
  askcity unusual --site school --since monday
  askcity unusual --site school --since 2026-03-16T00:00 --at 2026-03-18T00:00 --json`,
		Args: cobra.NoArgs,
		RunE: o.run,
	}
	o.register(cmd)
	o.city.register(cmd)
	cmd.Flags().StringVar(&o.since, "since", "", "the `time` to look from, written as --at is (default: the last 24 hours)")
	cmd.Flags().BoolVar(&o.json, "json", false, "print one JSON object for each event")
	return cmd
}

func (o *unusualOptions) run(cmd *cobra.Command, _ []string) error {
	s, err := o.open()
	if err != nil {
		return err
	}
	defer s.Close()
	catalogue, err := s.Catalogue()
	if err != nil {
		return err
	}
	now := s.now().In(catalogue.Zone)
	program, err := o.program(now)
	if err != nil {
		return err
	}
	result, err := s.planner().Run(cmd.Context(), program, now, localUser)
	if err != nil {
		return say.Error(err)
	}
	answer, out := say.Of(result), cmd.OutOrStdout()
	opening, _, _ := strings.Cut(answer.Text, "\n")
	if o.json {
		if answer.Verdict == frame.Undecided {
			fmt.Fprintln(cmd.ErrOrStderr(), plain.Text(opening))
		}
		return printEvents(json.NewEncoder(out), result)
	}
	lines := []string{opening}
	for _, e := range result.Unusual.Events {
		lines = append(lines, "  "+say.Event(result, e))
	}
	_, err = fmt.Fprintln(out, plain.Text(strings.Join(lines, "\n")))
	return err
}

func (o *unusualOptions) program(now time.Time) (divs.Program, error) {
	if o.since == "" {
		return divs.Parse("unusual")
	}
	since, err := parseMoment(o.since, now)
	if err != nil {
		return nil, fmt.Errorf(`--since %q is not a time; write one such as 2026-03-19T10:30 or monday`, o.since)
	}
	if !since.Before(now) {
		return nil, fmt.Errorf("--since %q is not before now, %s", o.since, now.Format("2006-01-02T15:04"))
	}
	return divs.Parse("filter_time[since " + since.In(now.Location()).Format("2006-01-02 15:04") + "] unusual")
}

type eventJSON struct {
	Place    string  `json:"place"`
	Quantity string  `json:"quantity"`
	Start    string  `json:"start"`
	End      string  `json:"end"`
	Kind     string  `json:"kind"`
	Sensor   string  `json:"sensor"`
	Score    float64 `json:"score"`
	Text     string  `json:"text"`
}

func printEvents(out *json.Encoder, result *exec.Result) error {
	zone := result.Now.Location()
	for _, e := range result.Unusual.BySensor() {
		start, end := e.Start.In(zone).Format(time.RFC3339), e.End.In(zone).Format(time.RFC3339)
		if err := out.Encode(eventJSON{e.Sensor.Place, e.Sensor.Quantity, start, end, string(e.Kind), e.Sensor.ID, e.Score, say.Event(result, e)}); err != nil {
			return err
		}
	}
	return nil
}
