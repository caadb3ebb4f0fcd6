package bot

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"

	"askcity/assistant"
	"askcity/assistant/plain"
	"askcity/assistant/say"
	"askcity/assistant/watch"
)

// An action is what a button does.
type action string

const (
	explain        action = "why"
	showProgram    action = "program"
	refresh        action = "refresh"
	export         action = "result"
	exportReadings action = "csv"
	reveal         action = "show"
	pick           action = "pick"
	cancelWatch    action = "cancel"
)

// A button is all that a press carries. It holds no readings and no rights: a press runs the
// question again, under the access that the presser has then.
type button struct {
	action action
	owner  string    // whose message it is; empty where nobody may change it
	at     time.Time // when the question was answered, or the watch was set
	key    string    // of a stored question, or the watch's number
}

// buttonFormat starts every custom ID, since buttons outlive the version that made them.
const buttonFormat = "1"

func (p button) labelled(label string, style discordgo.ButtonStyle) discordgo.Button {
	id := strings.Join([]string{buttonFormat, string(p.action), p.owner, strconv.FormatInt(p.at.UnixMilli(), 10), p.key}, ":")
	return discordgo.Button{Label: clip(plain.Line(label), maxLabel), Style: style, CustomID: id}
}

func parseButton(id string) (button, bool) {
	parts := strings.Split(id, ":")
	if len(parts) != 5 || parts[0] != buttonFormat {
		return button{}, false
	}
	at, err := strconv.ParseInt(parts[3], 10, 64)
	return button{action(parts[1]), parts[2], time.UnixMilli(at), parts[4]}, err == nil
}

func cancelButton(w watch.Watch) discordgo.Button {
	return button{cancelWatch, w.Owner.ID, w.Created.In(time.UTC), strconv.Itoa(w.Number)}.labelled(fmt.Sprint("Cancel watch ", w.Number), discordgo.DangerButton)
}

// add puts a button in the last row, or in a new one. Past the last row it is left out.
func (m *message) add(b discordgo.Button) {
	if n := len(m.Components); n > 0 && len(m.Components[n-1].Components) < maxInRow {
		m.Components[n-1].Components = append(m.Components[n-1].Components, b)
	} else if n < maxRows {
		m.Components = append(m.Components, discordgo.ActionsRow{Components: []discordgo.MessageComponent{b}})
	}
}

// answerIn finds the question that one of the bot's messages answers, by its first button.
func answerIn(m *discordgo.Message) (button, bool) {
	if len(m.Components) > 0 {
		if row, ok := m.Components[0].(*discordgo.ActionsRow); ok && len(row.Components) > 0 {
			if first, ok := row.Components[0].(*discordgo.Button); ok {
				p, ok := parseButton(first.CustomID)
				return p, ok && (p.action == explain || p.action == reveal)
			}
		}
	}
	return button{}, false
}

const expired = "That button has expired. Ask the question again."

// press lets a message's owner change it, and gives anyone else an answer of their own.
func (b *Bot) press(id, presser string) (placement, task) {
	p, ok := parseButton(id)
	where := inPrivate
	switch changes := p.action == pick || p.action == refresh; {
	case !ok:
		return inPrivate, noting(expired)
	case presser != p.owner && (p.action == pick || p.action == cancelWatch):
		return inPrivate, noting("That button is for the person who asked. You can ask your own question with /ask.")
	case p.action == cancelWatch:
		return inPrivate, func(ctx context.Context, turn assistant.Turn) (*message, error) { return b.cancel(ctx, turn, p) }
	case presser == p.owner && changes:
		where = inPlace
	}
	return where, func(ctx context.Context, turn assistant.Turn) (*message, error) {
		at := p.at
		if p.action == pick || p.action == refresh {
			at = turn.Now
		}
		turn.Alone = p.action != pick // looking at an answer leaves the conversation where it was
		reply, known, err := b.replay(ctx, turn, p, at)
		switch {
		case err != nil:
			return nil, err
		case !known:
			return notice(expired), nil
		case p.action != pick && reply.Status == say.Declined:
			return notice(reply.Text), nil
		case p.action == explain:
			return page("Why", reply.Explanation()), nil
		case p.action == showProgram:
			return programPage(reply), nil
		case p.action == export:
			return csvMessage(page("Result", "The answer's figures."), "result.csv", reply.WriteCSV)
		case p.action == exportReadings:
			return csvMessage(page("Readings", "Every reading behind the answer, as measured."), "readings.csv", func(w io.Writer) error { return b.Assistant.WriteReadings(ctx, w, reply) })
		}
		return b.render(ctx, reply, presser), nil
	}
}

// replay runs a button's question as at a time.
func (b *Bot) replay(ctx context.Context, turn assistant.Turn, p button, at time.Time) (reply assistant.Reply, known bool, err error) {
	q, known, err := b.questions.find(ctx, p.key)
	if !known {
		return reply, false, err
	}
	turn.Now = at
	reply, err = b.Assistant.Run(ctx, turn, q.program, q.words)
	return reply, true, err
}

// cancel goes by when the watch was set too, since a later one may have its number.
func (b *Bot) cancel(ctx context.Context, turn assistant.Turn, p button) (*message, error) {
	watches, err := b.Assistant.Watches().List(ctx, watch.Owner{Front: Front, ID: turn.Asker.ID})
	for _, w := range watches {
		if strconv.Itoa(w.Number) == p.key && w.Created.In(time.UTC).Equal(p.at) {
			turn.Alone = true
			reply, err := b.Assistant.Run(ctx, turn, "cancel_watch["+p.key+"]", "")
			return notice(reply.Text), err
		}
	}
	return notice("That watch is already cancelled."), err
}

func csvMessage(m *message, name string, write func(io.Writer) error) (*message, error) {
	var table bytes.Buffer
	if err := write(&table); errors.As(err, new(assistant.NoExport)) {
		return notice("There is no file: " + err.Error() + "."), nil
	} else if err != nil {
		return nil, err
	}
	return fileMessage(m, attachment{Name: name, contentType: "text/csv; charset=utf-8", data: table.Bytes()})
}

// fileMessage zips a file that is too large to upload as it is.
func fileMessage(m *message, file attachment) (*message, error) {
	if len(file.data) > maxUpload {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		entry, err := archive.Create(file.Name)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(file.data); err != nil {
			return nil, err
		}
		if err := archive.Close(); err != nil {
			return nil, err
		}
		file = attachment{Name: file.Name + ".zip", contentType: "application/zip", data: packed.Bytes()}
	}
	if len(file.data) > maxUpload {
		return notice("That is too much for a Discord upload, even zipped. Ask about a shorter span or fewer places."), nil
	}
	m.attach(file)
	return m, nil
}
