package main

import (
	"bufio"
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"askcity/assistant/say"
	"askcity/planner"
	"askcity/planner/exec"
	"askcity/reasoner/lars"
)

// replaySite runs a program over a site's history, and returns the engine at its last tick.
func replaySite(cmd *cobra.Command, flags larsFlags, program *lars.Program, path string) (exec.Engine, error) {
	s, err := flags.site.open()
	if err != nil {
		return nil, err
	}
	defer s.Close()
	heads := program.Heads()
	if len(flags.why) > 0 {
		heads = nil
	}
	var last exec.Tick
	var line []byte
	out, replay := bufio.NewWriter(cmd.OutOrStdout()), planner.Replay{Name: path, Program: program, During: flags.during, Tick: flags.tick}
	err = s.planner().Replay(cmd.Context(), replay, s.now(), localUser, func(tick exec.Tick) (err error) {
		last, line = tick, append(tick.Time.AppendFormat(line[:0], time.RFC3339), ' ')
		stamp := len(line)
		for _, head := range heads {
			for _, atom := range tick.Engine.Atoms(head.Name) {
				line = append(atom.Append(line[:stamp]), '\n')
				_, err = out.Write(line) // A failed writer goes on failing.
			}
		}
		return err
	})
	switch err = cmp.Or(say.Error(err), out.Flush()); {
	case err != nil:
		return nil, err
	case last.Engine == nil:
		return nil, fmt.Errorf("--during %q has no tick up to now", flags.during)
	case len(flags.why) > 0:
		fmt.Fprintf(cmd.ErrOrStderr(), "Tick %d is %s, and a tick is %s.\n", last.Number, last.Time.Format(time.RFC3339), say.Lasting(flags.tick))
	}
	return last.Engine, nil
}
