package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"askcity/planner/exec"
	"askcity/planner/plan"
	"askcity/reasoner/lars"
	"askcity/reasoner/lars/syntax"
)

type larsFlags struct {
	stats, json bool
	why         []string
	until       int64

	site   siteFlags
	during string
	tick   time.Duration
}

func larsCommand() *cobra.Command {
	var flags larsFlags
	command := &cobra.Command{
		Use:   "lars {PROGRAM STREAM | --site SITE PROGRAM}",
		Short: "Evaluate a LARS program over a stream of atoms, or a site's history",
		Long: `Evaluate a LARS program over a stream, and print every head atom that holds at each tick.

A stream has one "TICK atom" a line, in tick order; a bare TICK only moves the clock. Either
file may be "-", standard input. A tick is printed as soon as a later one is named, so the
command works as a live filter.

With --site the stream is the site's history. Each tick has the readings in force, such as
temperature(Place, Value), the virtual sensors, and place, kind, within, adjacent and suburb_of.
Each line of output has a time and an atom. docs/lars.md describes the language.`,
		Example: `  askcity lars rules.lars readings.stream
  tail -f readings.stream | askcity lars rules.lars -
  askcity lars --why 'alarm(lab)' rules.lars readings.stream
  askcity lars --why 'alarm(lab)' --until 120 --json rules.lars readings.stream
  askcity lars --site campus --during yesterday rules.lars
  askcity lars --site demo --during "last week" --tick 1h rules.lars
  askcity lars --site campus --at "yesterday 14:20" --why 'alarm("Server Room")' rules.lars`,
		Args: func(cmd *cobra.Command, args []string) error { return flags.check(cmd, args) },
		RunE: func(cmd *cobra.Command, args []string) error {
			return interruptibly(cmd, func() error { return runLARS(cmd, flags, args) })
		},
	}
	command.Flags().BoolVar(&flags.stats, "stats", false, "print counts and times on standard error")
	command.Flags().StringArrayVar(&flags.why, "why", nil, "print only why this `ATOM` holds at the last tick, or why not; may be repeated")
	command.Flags().Int64Var(&flags.until, "until", 0, "make this `TICK` the last")
	command.Flags().BoolVar(&flags.json, "json", false, "print each proof of --why as a JSON object")
	command.Flags().StringVar(&flags.site.path, "site", "", "read this site's history, and no stream: its folder, or demo")
	command.Flags().StringVar(&flags.site.at, "at", "", `with --site, fix "now", such as 2026-03-19T10:30 or "yesterday 17:00"`)
	command.Flags().StringVar(&flags.during, "during", "now", "with --site, the `TIME` to print, such as yesterday or \"past 6h\"")
	command.Flags().DurationVar(&flags.tick, "tick", plan.Tick, "with --site, the time from one tick to the next")
	return command
}

// check keeps the flags of a stream and those of a site apart.
func (f *larsFlags) check(cmd *cobra.Command, args []string) error {
	files, foreign, form := 2, []string{"at", "during", "tick"}, "--site"
	if f.site.path != "" {
		files, foreign, form = 1, []string{"until", "stats"}, "a stream"
	}
	for _, name := range foreign {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s goes with %s", name, form)
		}
	}
	switch {
	case len(args) != files:
		return errors.New("give a program and a stream, or --site and a program")
	case files == 2 && args[0] == "-" && args[1] == "-":
		return errors.New("the program and the stream cannot both be standard input")
	case f.json && len(f.why) == 0:
		return errors.New("--json needs --why")
	}
	return nil
}

// interruptibly waits for work or for an interrupt. A read of standard input cannot be cancelled,
// so an interrupt leaves the work behind.
func interruptibly(cmd *cobra.Command, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-cmd.Context().Done():
		return errors.New("interrupted")
	}
}

func runLARS(cmd *cobra.Command, flags larsFlags, args []string) error {
	questions := make([]lars.Atom, len(flags.why))
	for i, text := range flags.why {
		var err error
		if questions[i], err = lars.ParseAtom(text); err != nil {
			return fmt.Errorf("--why %q: %w", text, err)
		}
	}
	program, err := readLARSProgram(cmd, args[0])
	if err != nil {
		return err
	}
	var engine exec.Engine
	if flags.site.path != "" {
		engine, err = replaySite(cmd, flags, program, args[0])
	} else {
		engine, err = runStream(cmd, flags, program, args[0], args[1])
	}
	for i := 0; i < len(questions) && err == nil; i++ {
		if proof := engine.Why(questions[i].Predicate, questions[i].Args...); flags.json {
			err = json.NewEncoder(cmd.OutOrStdout()).Encode(proof)
		} else {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), proof)
		}
	}
	return err
}

// runStream evaluates a stream, and returns the engine at its last tick.
func runStream(cmd *cobra.Command, flags larsFlags, program *lars.Program, programPath, streamPath string) (*lars.Engine, error) {
	stream, err := openLARSInput(cmd, streamPath)
	if err != nil {
		return nil, err
	}
	defer stream.Close()

	options, out := lars.RunOptions{Clock: time.Now}, cmd.OutOrStdout()
	if cmd.Flags().Changed("until") {
		options.Until = &flags.until
	}
	if len(flags.why) > 0 {
		out = nil
	}
	engine, started := program.NewEngine(), time.Now()
	stats, err := engine.Run(stream, out, options)
	if errors.As(err, new(lars.StreamError)) {
		return nil, inLARSInput(streamPath, err)
	} else if errors.As(err, new(*lars.Error)) {
		return nil, inLARSInput(programPath, err)
	} else if err != nil {
		return nil, err
	}
	if stats.Ticks == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning: the stream has no tick to evaluate")
	}
	if len(stats.Absent) > 0 && len(stats.Unread) > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: the program reads %s, which never came; the stream has %s, which the program does not read\n",
			strings.Join(stats.Absent, ", "), strings.Join(stats.Unread, ", "))
	}
	if flags.stats {
		printLARSStats(cmd.ErrOrStderr(), stats, time.Since(started))
	}
	return engine, nil
}

func openLARSInput(cmd *cobra.Command, path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(cmd.InOrStdin()), nil
	}
	return os.Open(path)
}

func inLARSInput(path string, err error) error {
	if path == "-" {
		path = "standard input"
	}
	return fmt.Errorf("%s: %w", path, err)
}

func readLARSProgram(cmd *cobra.Command, path string) (*lars.Program, error) {
	file, err := openLARSInput(cmd, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	source, err := io.ReadAll(io.LimitReader(syntax.Decode(file), syntax.MaxSource+1))
	if err != nil {
		return nil, err
	}
	program, err := lars.Parse(string(source))
	if err != nil {
		return nil, inLARSInput(path, err)
	}
	if len(program.Heads()) == 0 {
		return nil, inLARSInput(path, errors.New("the program has no rules"))
	}
	return program, nil
}

func printLARSStats(w io.Writer, stats lars.Stats, elapsed time.Duration) {
	fmt.Fprintf(w, "%d ticks, %d atoms in, %d out\n", stats.Ticks, stats.Inputs, stats.Outputs)
	if ticks := time.Duration(stats.Ticks); ticks > 0 {
		fmt.Fprintf(w, "a tick: %v to evaluate, %v with reading and printing\n", stats.Evaluation/ticks, elapsed/ticks)
	}
}
