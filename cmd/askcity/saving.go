package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"askcity/assistant"
)

// exports are the files that one answer is saved to.
type exports struct{ chart, csv, readings string }

// registerExports adds their flags, which can't go with some others.
func (e *exports) registerExports(cmd *cobra.Command, notWith ...string) {
	cmd.Flags().StringVar(&e.chart, "chart", "", "save the answer's chart to this PNG `file`")
	cmd.Flags().StringVar(&e.csv, "csv", "", "save the answer's result to this CSV `file`")
	cmd.Flags().StringVar(&e.readings, "readings", "", "save every reading behind the answer to this CSV `file`")
	for _, other := range notWith {
		for _, own := range []string{"chart", "csv", "readings"} {
			cmd.MarkFlagsMutuallyExclusive(other, own)
		}
	}
}

func (e *exports) checkExports() error {
	if !slices.Contains([]string{"", ".png"}, strings.ToLower(filepath.Ext(e.chart))) {
		return fmt.Errorf("--chart %s: a chart is a PNG, so end its name in .png", e.chart)
	}
	if e.csv != "" && filepath.Clean(e.csv) == filepath.Clean(e.readings) {
		return errors.New("--csv and --readings need a file each")
	}
	for _, path := range []string{e.csv, e.readings} {
		if holdsOther(path) { // such as the readings that the user imported
			return fmt.Errorf("%s: that file is not an earlier answer's; give another name, or remove it first", path)
		}
	}
	return nil
}

// holdsOther reports whether path is an ordinary file with contents that are no export.
func holdsOther(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	const longestHeading = 1 << 16
	start, err := readAtMost(path, longestHeading)
	return err != nil || !assistant.IsExport(start)
}

func (e *exports) save(ctx context.Context, a *assistant.Assistant, reply assistant.Reply) error {
	return errors.Join(
		saveExport(e.chart, func(w io.Writer) error { return reply.WritePNG(ctx, w) }),
		saveExport(e.csv, reply.WriteCSV),
		saveExport(e.readings, func(w io.Writer) error { return a.WriteReadings(ctx, w, reply) }))
}

// saveExport writes the file, if one is named, only once all of it is made.
func saveExport(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var data bytes.Buffer
	if err := write(&data); err != nil {
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	return os.WriteFile(path, data.Bytes(), 0o666)
}
