// Askcity answers plain-English questions about your own sensors.
//
// A question passes down through the top-level packages, and an answer comes back up:
//
//   - tui, bot and server are the front ends. They render what the assistant says.
//   - assistant holds a conversation: follow-ups, questions back, watches and charts.
//   - nlu links the question's words to the site, and has a network write a DIVS program.
//   - planner runs that program. It gets numbers from the store, verdicts from LARS rules
//     that it compiles, and predictions from trained models.
//   - reasoner has the LARS engine, three-way concept analysis, forecasts and approximators.
//   - sensors has the catalogue, the stored history, the simulated demo, import and feeds.
//   - models has the networks and their two back ends; templates-dataset makes their corpus.
//
// This package only wires them together, a file for each command. It alone reads the
// environment, and it gives the others their clock.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// version is set when a release is built.
var version = "development"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := rootCommand().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "askcity:", err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "askcity",
		Short:         "Ask your own sensors questions in plain English",
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		askCommand(), chatCommand(), runCommand(),
		importCommand(), exportCommand(), listenCommand(),
		serveCommand(), botCommand(), nodesCommand(),
		larsCommand(), unusualCommand(), patternsCommand(), conceptsCommand(), forecastCommand(), estimateCommand(),
		datasetCommand(), trainCommand(), evalCommand(),
	)
	return asChat(root)
}
