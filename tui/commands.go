package tui

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"askcity/assistant"
)

// A command is a line that starts with a slash, and is for the UI itself.
type command struct {
	name, argument, does string
	run                  func(m *model, argument string) tea.Cmd
}

var commands = []command{
	{"/at", "TIME", "Ask as of a time: /at yesterday 17:00", (*model).jump},
	{"/now", "", "Return to the present", func(m *model, _ string) tea.Cmd { return m.moveTo(time.Time{}, &trip{}) }},
	{"/save", "FILE", "Save the chart (.png), result (.csv) or graph (.dot)", (*model).save},
	{"/readings", "FILE", "Save every reading behind the answer (.csv)", (*model).saveReadings},
	{"/run", "PROGRAM", "Run a DIVS program", func(m *model, program string) tea.Cmd {
		m.showChat()
		return m.ask(&entry{asked: program, program: program})
	}},
	{"/help", "", "Show the keys", func(m *model, _ string) tea.Cmd {
		m.pane = helpPane
		return nil
	}},
	{"/quit", "", "Leave; watches are kept", func(*model, string) tea.Cmd { return tea.Quit }},
}

func (c command) usage() string { return strings.TrimSpace(c.name + " " + c.argument) }

func (m *model) obey(line string) tea.Cmd {
	name, argument, _ := strings.Cut(line, " ")
	argument = strings.TrimSpace(argument)
	var known []string
	for _, c := range commands {
		if known = append(known, c.name); !strings.EqualFold(name, c.name) {
			continue
		}
		if (argument == "") != (c.argument == "") {
			m.note = noted{"Write " + c.usage() + ". " + c.does, true}
			return nil
		}
		return c.run(m, argument)
	}
	m.note = noted{"There is no such command. Try " + strings.Join(known, " "), true}
	return nil
}

func completeCommand(typed string) (lines []string) {
	for _, c := range commands {
		if strings.HasPrefix(c.name, typed) {
			lines = append(lines, strings.TrimSuffix(c.usage(), c.argument))
		}
	}
	return lines
}

// fileName proposes a file for what is on the screen.
func (m *model) fileName() string {
	switch e := m.subject(); {
	case m.pane == graphPane:
		return "graph.dot"
	case m.pane == chatPane && e != nil && e.reply != nil && (e.reply.Chart != nil || e.reply.Grid != nil):
		return "chart.png"
	}
	return "result.csv"
}

// save exports the answer that the panes explain, in the form that the file's name asks for.
func (m *model) save(path string) tea.Cmd { return m.saveAs(path, m.export) }

func (m *model) saveReadings(path string) tea.Cmd {
	return m.saveAs(path, func(w io.Writer, reply assistant.Reply, _ string) error {
		return m.Assistant.WriteReadings(m.ctx, w, reply)
	})
}

func (m *model) saveAs(path string, export func(w io.Writer, reply assistant.Reply, extension string) error) tea.Cmd {
	e := m.subject()
	if e == nil || e.reply == nil {
		m.note = noted{"There is no answer to save yet.", true}
		return nil
	}
	reply, path := *e.reply, strings.Trim(path, `"'`)
	return func() tea.Msg {
		var data bytes.Buffer
		err := export(&data, reply, filepath.Ext(path))
		if err == nil {
			err = create(path, data.Bytes())
		}
		if err != nil {
			return noted{"Not saved: " + err.Error(), true}
		}
		return noted{text: "Saved " + path}
	}
}

func (m *model) export(w io.Writer, reply assistant.Reply, extension string) error {
	switch strings.ToLower(extension) {
	case ".png":
		return reply.WritePNG(m.ctx, w)
	case ".csv":
		return reply.WriteCSV(w)
	case ".dot", ".gv":
		if reply.Graph == nil {
			return errors.New("this answer reads no sensors, so it has no graph")
		}
		_, err := io.WriteString(w, reply.Graph.DOT())
		return err
	}
	return errors.New("the name has to end in .png, .csv or .dot")
}

// create writes a new file. It never replaces one.
func create(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already; give another name", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
