package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"askcity/assistant/say"
	"askcity/models/window"
	"askcity/planner/divs"
	"askcity/reasoner/approx"
)

type approximatorFlags struct {
	network, kind, out string
	query              approx.Query
	site               siteFlags
	steps, moments     int
	seed               uint64
}

func approximatorCommand() *cobra.Command {
	var f approximatorFlags
	command := &cobra.Command{
		Use:   "approximator {PROGRAM | --answer PREDICATE --out FILE RULES STREAM}",
		Short: "Train a network that stands in for a costly query",
		Long: `Train a CNN or an LSTM to answer as the exact engine does. This needs the libtorch build.

Given a DIVS program with a verdict or a value for its answer, such as a virtual sensor at a
place, it learns from the site's history and is stored in the site. Programs that end in
"estimate" then use it, and so does the site's deadline. Given LARS rules and a stream, it
learns the named predicate, and "askcity estimate" runs it.

The scores that it prints are from the last fifth of the history, which it never trains on.
docs/estimates.md has more.`,
		Example: `  askcity train approximator 'filter_location[Malmö University] filter_sensor[temperature] filter_time[past 6h] above[15] ever'
  askcity train approximator --site campus --network lstm 'filter_location[Lab] filter_sensor[heat wave]'
  askcity train approximator --answer hot --kind count --out hot.safetensors rules.lars readings.stream`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			onSite := len(args) == 1
			if err := f.check(cmd, onSite); err != nil {
				return err
			}
			var dataset *approx.Dataset
			var err error
			if onSite {
				dataset, f.out, err = f.label(cmd, args[0])
			} else {
				dataset, err = f.record(cmd, args[0], args[1])
			}
			if err == nil {
				err = f.train(cmd, dataset)
			}
			if errors.Is(err, context.Canceled) {
				return errors.New("interrupted")
			}
			return err
		},
	}
	f.site.register(command)
	flags := command.Flags()
	flags.StringVar(&f.network, "network", string(window.CNN), "cnn or lstm")
	flags.IntVar(&f.steps, "steps", 0, "the number of updates (default 8000 for a CNN, 5000 for an LSTM)")
	flags.Uint64Var(&f.seed, "seed", 1, "seeds the weights and the order of examples")
	flags.IntVar(&f.moments, "moments", 5000, "for a site, how many moments of its history to label, at most")
	flags.StringSliceVar(&f.query.Predicates, "answer", nil, "for a stream, the `PREDICATE` that holds the answer; for a class, several in order of precedence")
	flags.StringVar(&f.kind, "kind", string(approx.Labels), "for a stream, the form of the answer: any, labels, class or count")
	flags.IntVar(&f.query.Window, "window", 0, "for a stream, the `TICKS` that the network reads (default all that can bear on the answer)")
	flags.StringVar(&f.out, "out", "", "for a stream, the `FILE` to write")
	return command
}

// check finds what would otherwise fail only after the history has been labelled.
func (f *approximatorFlags) check(cmd *cobra.Command, onSite bool) error {
	foreign, form := []string{"site", "at", "moments"}, "one DIVS program"
	if onSite {
		foreign, form = []string{"answer", "kind", "window", "out"}, "a file of rules and a stream"
	}
	for _, name := range foreign {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s goes with %s", name, form)
		}
	}
	if f.moments < approx.MinMoments {
		return fmt.Errorf("--moments must be at least %d", approx.MinMoments)
	}
	if err := window.Encoder(f.network).Validate(); err != nil {
		return fmt.Errorf("--network: %w", err)
	}
	if f.steps < 0 {
		return errors.New("--steps must be at least 1")
	}
	return approx.CanTrain()
}

func (f *approximatorFlags) label(cmd *cobra.Command, text string) (dataset *approx.Dataset, path string, err error) {
	program, err := divs.Parse(text)
	if err != nil {
		return nil, "", err
	}
	s, err := f.site.open()
	if err != nil {
		return nil, "", err
	}
	defer s.Close()
	if s.ModelDir() == "" {
		return nil, "", errors.New("the demo site has nowhere to keep a network, as there is no configuration folder")
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "Labelling the history with the exact plan.")
	if dataset, path, err = s.planner().Label(cmd.Context(), program, s.now(), localUser, f.moments); err != nil {
		return nil, "", say.Error(err)
	}
	return dataset, path, os.MkdirAll(s.ModelDir(), 0o700)
}

func (f *approximatorFlags) record(cmd *cobra.Command, rulesPath, streamPath string) (*approx.Dataset, error) {
	if f.out == "" || len(f.query.Predicates) == 0 {
		return nil, errors.New("a stream needs --answer and --out")
	}
	if _, err := os.Stat(filepath.Dir(f.out)); err != nil {
		return nil, fmt.Errorf("can't write %s: %w", f.out, err)
	}
	if out, err := os.Stat(f.out); err == nil {
		for _, path := range []string{rulesPath, streamPath} {
			if in, err := os.Stat(path); err == nil && os.SameFile(in, out) {
				return nil, fmt.Errorf("--out would overwrite %s", path)
			}
		}
	}
	program, err := readLARSProgram(cmd, rulesPath)
	if err != nil {
		return nil, err
	}
	f.query.Program, f.query.Kind = program, approx.Kind(f.kind)
	recorder, err := approx.NewRecorder(f.query)
	if err != nil {
		return nil, err
	}
	if err := followStream(cmd, streamPath, recorder.Add, recorder.Eval); err != nil {
		return nil, err
	}
	return recorder.Dataset()
}

func (f *approximatorFlags) train(cmd *cobra.Command, dataset *approx.Dataset) error {
	network := window.Encoder(f.network)
	options := approx.Defaults(network)
	options.Steps, options.Seed = cmp.Or(f.steps, options.Steps), f.seed
	fmt.Fprintf(cmd.ErrOrStderr(), "Labelled %d moments. Training the %s.\n", dataset.Moments(), strings.ToUpper(f.network))
	trained, err := approx.Train(cmd.Context(), dataset, network, options)
	if err != nil {
		return err
	}
	if err := trained.SaveFile(f.out); err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s.\n%s", f.out, trained.Card.Describe())
	return err
}
