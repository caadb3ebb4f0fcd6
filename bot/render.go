package bot

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"

	"askcity/assistant"
	"askcity/assistant/chart"
	"askcity/assistant/plain"
	"askcity/assistant/say"
	"askcity/planner/divs"
	"askcity/planner/frame"
)

// The colours of an embed. None is the only sign of anything: a title says the same in words.
const (
	green  = 0x009E73
	red    = 0xD55E00
	amber  = 0xE6B400
	blue   = 0x0072B2
	violet = 0xCC79A7
	grey   = 0x80848E
)

func heading(reply assistant.Reply) (title string, colour int) {
	switch {
	case reply.Status == say.Clarify:
		return "A question back", violet
	case reply.Status == say.Declined && !reply.Remark:
		return "No answer", grey
	case reply.Verdict == frame.Yes:
		return "Yes", green
	case reply.Verdict == frame.No:
		return "No", red
	case reply.Verdict == frame.Undecided:
		return "Undecided", amber
	}
	return "", blue
}

// page is a message of plain text. What does not fit comes whole in a file.
func page(title, text string) *message {
	m := newMessage(&discordgo.MessageEmbed{Title: title, Color: blue})
	m.fill(text, nil)
	return m
}

// notice is a page that is no answer.
func notice(text string) *message {
	m := page("", text)
	m.Embeds[0].Color, m.aside = grey, true
	return m
}

func programPage(reply assistant.Reply) *message {
	text := reply.Program
	if reply.Graph != nil {
		text += "\n\n" + reply.Graph.Tree()
	}
	block, whole := codeBlock(text, maxDescription)
	m := newMessage(&discordgo.MessageEmbed{Title: "Program", Description: block, Color: blue})
	if !whole {
		m.attachText("program.txt", text)
	}
	return m
}

func (m *message) attachText(name, text string) {
	m.attach(attachment{Name: name, contentType: "text/plain; charset=utf-8", data: []byte(clip(plain.Text(text), maxUpload/4) + "\n")})
}

// render makes a reply into a message with its buttons. The owner is who may change it.
func (b *Bot) render(ctx context.Context, reply assistant.Reply, owner string) *message {
	title, colour := heading(reply)
	embed := &discordgo.MessageEmbed{Title: title, Color: colour}
	m := newMessage(embed)
	words := strings.TrimSpace(clip(plain.Line(reply.Question), maxAuthor))
	if words != "" {
		embed.Author = &discordgo.MessageEmbedAuthor{Name: words} // Discord formats nothing here, or in a footer
	}
	if footer := b.footer(reply); footer != "" {
		embed.Footer = &discordgo.MessageEmbedFooter{Text: footer}
	}
	m.fill(strings.TrimPrefix(reply.Words(), title+". "), regionsOf(reply))

	for i, option := range reply.Options {
		key := b.questions.add(question{program: option.Program})
		// The number tells apart options whose labels are cut, or whose programs are the same.
		m.add(button{pick, owner, time.UnixMilli(int64(i)), key}.labelled(fmt.Sprintf("%d. %s", i+1, option.Label), discordgo.PrimaryButton))
	}
	if reply.Personal {
		m.veil = page("For the asker only", "This answer holds personal data, so it is not posted.")
	}
	if !reply.Repeatable {
		return m
	}
	embed.Timestamp = reply.At.Format(time.RFC3339)
	key := b.questions.add(question{reply.Program, words})
	offer := func(m *message, does action, label string) {
		m.add(button{does, owner, reply.At, key}.labelled(label, discordgo.SecondaryButton))
	}
	offer(m, explain, "Why")
	offer(m, showProgram, "Program")
	offer(m, refresh, "Refresh")
	if len(reply.Evidence.Reads) > 0 {
		offer(m, export, "CSV")
		offer(m, exportReadings, "Readings")
	}
	if m.veil != nil {
		offer(m.veil, reveal, "Show me")
	}
	m.picture = b.pictureOf(ctx, reply)
	return m
}

func (b *Bot) footer(reply assistant.Reply) string {
	var notes []string
	if coverage := reply.Coverage(); coverage != "" {
		notes = append(notes, coverage)
	}
	if reply.Estimated {
		notes = append(notes, "estimated")
	}
	if catalogue, err := b.Catalogue(); err == nil && catalogue.Simulated {
		notes = append(notes, "simulated data")
	}
	return strings.Join(notes, " · ")
}

// pictureOf reads what the reply's chart needs, and returns what draws it, or nil if it has none.
func (b *Bot) pictureOf(ctx context.Context, reply assistant.Reply) func(io.Writer) error {
	if reply.Grid != nil {
		return func(w io.Writer) error { return chart.PatternPNG(w, &reply.Answer) }
	}
	if b.report("a chart was left out", reply.Draw(ctx)); !chart.Drawable(reply.Chart) {
		return nil
	}
	return func(w io.Writer) error { return chart.PNG(w, reply.Chart, reply.At.Location()) }
}

// draw adds a message's chart. An answer is still worth sending without it.
func (b *Bot) draw(ctx context.Context, m *message) {
	const name = "chart.png"
	if m.picture == nil {
		return
	}
	var png bytes.Buffer
	if err := b.drawing.with(ctx, func() error { return m.picture(&png) }); err != nil {
		b.report("a chart was left out", err)
		return
	}
	m.attach(attachment{Name: name, Description: "A chart of the readings behind this answer.", contentType: "image/png", data: png.Bytes()})
	m.Embeds[0].Image = &discordgo.MessageEmbedImage{URL: "attachment://" + name}
}

// A region is the places that share a verdict.
type region struct {
	verdict string
	places  []string
}

// regionsOf returns the reply's regions, if its text leaves out a place that answers the question or might.
func regionsOf(reply assistant.Reply) []region {
	r := reply.Regions
	if r == nil || !slices.ContainsFunc(slices.Concat(reply.Places, r.Mixed, r.Undecided), func(place string) bool { return !strings.Contains(reply.Text, place) }) {
		return nil
	}
	all := []region{{"Yes", r.Yes}, {"Mixed", r.Mixed}, {"Undecided", r.Undecided}, {"No", r.No}}
	if program, _ := divs.Parse(reply.Program); program.Has("health") { // "which are offline?" would have its yes the wrong way round
		all = []region{{"With a silent sensor", r.No}, {"Undecided", r.Undecided}, {"Reporting", r.Yes}}
	}
	return slices.DeleteFunc(all, func(r region) bool { return len(r.places) == 0 })
}

// fill sets the text and a field for each region, within an embed's limits. If anything is cut,
// all of it comes in a file.
func (m *message) fill(text string, regions []region) {
	const reserved, leastField = 600, 400 // reserved is for the author, titles and footer
	embed, escaped := m.Embeds[0], escape(text)
	embed.Description = clip(escaped, min(maxDescription, maxEmbed-reserved-leastField*len(regions)))
	whole, room := embed.Description == escaped, maxEmbed-reserved-length(embed.Description)
	for i, r := range regions {
		name := fmt.Sprintf("%s (%d)", r.verdict, len(r.places))
		list, all := fitNames(r.places, min(maxField, room/(len(regions)-i)))
		embed.Fields = append(embed.Fields, &discordgo.MessageEmbedField{Name: name, Value: list})
		whole, room = whole && all, room-length(list)
		text += "\n\n" + name + "\n" + strings.Join(r.places, "\n")
	}
	if !whole {
		m.attachText("answer.txt", text)
	}
}

// fitNames lists as many whole names as there is room for, and counts the rest.
func fitNames(names []string, limit int) (list string, all bool) {
	const separator, roomToCount = " · ", 40 // names may have commas
	var shown []string
	used := 0
	for _, name := range names {
		name = escape(plain.Line(name))
		if used += length(name + separator); used > limit-roomToCount {
			return strings.Join(append(shown, fmt.Sprintf("%d more in answer.txt", len(names)-len(shown))), separator), false
		}
		shown = append(shown, name)
	}
	return strings.Join(shown, separator), true
}
