package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"askcity/assistant"
	"askcity/assistant/chart"
	"askcity/assistant/plain"
	"askcity/assistant/say"
)

func printJSON(w io.Writer, answer say.Answer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(answer)
}

// printReply writes a reply with its sparkline or its pattern. Only its first line starts at the margin.
func printReply(cmd *cobra.Command, reply assistant.Reply, asJSON bool) error {
	if asJSON {
		return printJSON(cmd.OutOrStdout(), reply.Answer)
	}
	text := reply.Words()
	if err := reply.Draw(cmd.Context()); err != nil {
		text += "\nThere is no chart: " + err.Error()
	}
	switch sparks := chart.Sparklines(reply.Chart, 24, 2); {
	case sparks == nil || len(reply.Chart.Lines[0].Pieces) <= 2:
	case len(reply.Chart.Lines) == 1:
		text += "\n" + sparks[0] + "  " + reply.Coverage()
	default:
		text += "\n" + strings.Join(append(sparks, reply.Coverage()), "\n")
	}
	if grid := chart.PatternText(&reply.Answer, chart.Screen{Width: 78, Height: 20, Zone: reply.At.Location()}); grid != "" {
		text += "\n" + grid
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), hanging(text))
	return err
}

// hanging makes text safe for a terminal, and indents all but its first line.
func hanging(text string) string {
	return strings.ReplaceAll(strings.TrimSpace(plain.Text(text)), "\n", "\n  ")
}
