package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"askcity/assistant"
	"askcity/assistant/say"
)

// longestLine is how much of a line is kept: more than any question that the parser accepts,
// so that a longer one is still refused for its length.
const longestLine = 16 << 10

// answerLines prints exactly one reply for each line of standard input. A line that fails is
// declined with the cause, and the command fails once all are answered.
func answerLines(cmd *cobra.Command, ask func(string) (assistant.Reply, error), show func(assistant.Reply) error) error {
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	lines, ended := make(chan string), make(chan error, 1)
	go func() { ended <- readLines(ctx, cmd.InOrStdin(), lines) }() // so that an interrupt doesn't wait for input
	var failure error
	for number := 1; ; number++ {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-ended:
			return errors.Join(failure, err)
		case line := <-lines:
			reply, err := ask(line)
			if err != nil {
				reply = assistant.Reply{Answer: say.Answer{Status: say.Declined, Text: "I could not answer that: " + err.Error()}}
				if failure == nil {
					failure = fmt.Errorf("line %d: %w", number, err)
				}
			}
			if err := show(reply); err != nil {
				return err
			}
		}
	}
}

func readLines(ctx context.Context, input io.Reader, lines chan<- string) error {
	reader := bufio.NewReaderSize(input, longestLine)
	// The decoder waits for three bytes, which a short first line from a person may not have.
	if first, _ := reader.Peek(1); len(first) == 1 && first[0] >= 0xEF {
		input = transform.NewReader(reader, unicode.BOMOverride(transform.Nop))
	} else {
		input = reader
	}
	reader = bufio.NewReaderSize(&lineFeeds{Reader: input}, longestLine)
	for {
		start, err := reader.ReadSlice('\n')
		line := string(start)
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = reader.ReadSlice('\n')
		}
		if line != "" {
			select {
			case lines <- strings.TrimSuffix(line, "\n"):
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// lineFeeds turns each CR and CRLF into LF. It holds nothing back, so a line that ends in CR is answered at once.
type lineFeeds struct {
	io.Reader
	afterCR bool
}

func (l *lineFeeds) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	if !l.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	kept := p[:0]
	for _, c := range p[:n] {
		if c == '\r' {
			kept = append(kept, '\n')
		} else if c != '\n' || !l.afterCR {
			kept = append(kept, c)
		}
		l.afterCR = c == '\r'
	}
	return len(kept), err
}
