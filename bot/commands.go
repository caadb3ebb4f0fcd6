package bot

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/bwmarrin/discordgo"

	"askcity/assistant"
	"askcity/assistant/plain"
	"askcity/assistant/say"
	"askcity/assistant/watch"
	"askcity/nlu"
	"askcity/nlu/link"
)

// A slashCommand takes one piece of text at most.
type slashCommand struct {
	name, description string
	option, hint      string
	required          bool
	where             placement
	run               func(b *Bot, ctx context.Context, turn assistant.Turn, text string) (*message, error)
}

var slashCommands = []slashCommand{
	{"ask", "Ask about the sensors in plain English", "question", "What you want to know", true, inChannel, (*Bot).ask},
	{"watch", "Get an alert here when something happens", "condition", "Such as: the server room stays over 28 for 10 minutes", true, inChannel, (*Bot).watch},
	{"watches", "List and cancel your watches", "", "", false, inPrivate, (*Bot).listWatches},
	{"sensors", "See the sensors and their latest readings", "filter", "Only those of this place or quantity", false, inPrivate, (*Bot).listSensors},
	{"help", "Learn what you can ask", "", "", false, inPrivate, (*Bot).help},
}

// registerCommands replaces the application's commands. They are global, since only those reach DMs.
func (b *Bot) registerCommands(ctx context.Context) error {
	const installedInServer, usedInServer, usedInDMWithBot = 0, 0, 1 // never in other people's DMs
	type registration struct {
		discordgo.ApplicationCommand
		IntegrationTypes []int `json:"integration_types"`
		Contexts         []int `json:"contexts"`
	}
	var all []registration
	for _, c := range slashCommands {
		command := discordgo.ApplicationCommand{Type: discordgo.ChatApplicationCommand, Name: c.name, Description: c.description, Options: []*discordgo.ApplicationCommandOption{}}
		if c.option != "" {
			command.Options = append(command.Options, &discordgo.ApplicationCommandOption{Type: discordgo.ApplicationCommandOptionString,
				Name: c.option, Description: c.hint, Required: c.required, Autocomplete: true, MaxLength: nlu.MaxCharacters})
		}
		all = append(all, registration{command, []int{installedInServer}, []int{usedInServer, usedInDMWithBot}})
	}
	application, err := b.rest.RequestWithBucketID(http.MethodGet, discordgo.EndpointOAuth2Application("@me"), nil, "application", discordgo.WithContext(ctx))
	if err != nil {
		return err
	}
	var own discordgo.Application
	if err := discordgo.Unmarshal(application, &own); err != nil {
		return err
	}
	return call(ctx, b.rest, http.MethodPut, discordgo.EndpointApplicationGlobalCommands(own.ID), all, nil)
}

func textOf(data discordgo.ApplicationCommandInteractionData) (text string) {
	if len(data.Options) > 0 {
		text, _ = data.Options[0].Value.(string)
	}
	return text
}

func (b *Bot) command(data discordgo.ApplicationCommandInteractionData) (placement, task) {
	i := slices.IndexFunc(slashCommands, func(c slashCommand) bool { return c.name == data.Name })
	if i < 0 {
		return inPrivate, noting("I no longer have that command. Try /help.")
	}
	return slashCommands[i].where, func(ctx context.Context, turn assistant.Turn) (*message, error) {
		return slashCommands[i].run(b, ctx, turn, textOf(data))
	}
}

func noting(text string) task {
	return func(context.Context, assistant.Turn) (*message, error) { return notice(text), nil }
}

func (b *Bot) ask(ctx context.Context, turn assistant.Turn, question string) (*message, error) {
	reply, err := b.Assistant.Ask(ctx, turn, question)
	if err != nil {
		return nil, err
	}
	return b.render(ctx, reply, turn.Asker.ID), nil
}

func (b *Bot) watch(ctx context.Context, turn assistant.Turn, condition string) (*message, error) {
	reply, err := b.Assistant.Watch(ctx, turn, condition)
	if err != nil {
		return nil, err
	}
	return b.render(ctx, reply, turn.Asker.ID), nil
}

func (b *Bot) listWatches(ctx context.Context, turn assistant.Turn, _ string) (*message, error) {
	turn.Alone = true
	reply, err := b.Assistant.Run(ctx, turn, "watches", "")
	if err != nil {
		return nil, err
	}
	watches, err := b.Assistant.Watches().List(ctx, watch.Owner{Front: Front, ID: turn.Asker.ID})
	m := page("Your watches", reply.Text)
	for _, w := range watches {
		m.add(cancelButton(w))
	}
	return m, err
}

func (b *Bot) help(ctx context.Context, turn assistant.Turn, _ string) (*message, error) {
	turn.Alone = true
	reply, err := b.Assistant.Run(ctx, turn, "help", "")
	if err != nil {
		return nil, err
	}
	overview, err := b.Assistant.Overview(ctx, turn.Now)
	return page("What you can ask", strings.TrimSpace(overview.Outdated+"\n"+reply.Text)+
		"\n\nUse /ask, mention me, reply to one of my answers, or send me a direct message. /watch sets an alert, /watches lists yours, and /sensors shows what is reporting."), err
}

// listSensors gives a line for each place, those with a silent sensor first.
func (b *Bot) listSensors(ctx context.Context, turn assistant.Turn, filter string) (*message, error) {
	overview, err := b.Assistant.Overview(ctx, turn.Now)
	if err != nil {
		return nil, err
	}
	var places []string
	states, troubled := map[string][]string{}, map[string]int{}
	total, reporting, wanted := 0, 0, link.Fold(strings.TrimSpace(filter))
	for _, health := range overview.Sensors {
		sensor := health.Sensor
		if !strings.Contains(link.Fold(sensor.Place+"\n"+sensor.Quantity+"\n"+health.Measures), wanted) {
			continue
		}
		if total++; states[sensor.Place] == nil {
			places = append(places, sensor.Place)
		}
		state := "silent"
		switch {
		case health.Reporting:
			state = health.Reads
			reporting++
		case health.Unreachable != "":
			state = "out of reach"
		}
		if !health.Reporting {
			troubled[sensor.Place] = 1
		}
		states[sensor.Place] = append(states[sensor.Place], strings.TrimSpace(sensor.Part+" "+cmp.Or(health.Measures, "camera")+" "+state))
	}
	if total == 0 && wanted != "" {
		return page("Sensors", "No sensor's place or quantity has “"+plain.Line(filter)+"” in its name. "+overview.Text), nil
	}
	slices.SortStableFunc(places, func(p, q string) int { return troubled[q] - troubled[p] })
	lines := []string{strings.TrimSpace(overview.Text + " " + overview.Outdated), ""}
	for _, place := range places {
		lines = append(lines, "• "+place+": "+strings.Join(states[place], ", "))
	}
	return page(fmt.Sprintf("%d of %s reporting", reporting, say.Counted(total, "sensor")), strings.Join(lines, "\n")), nil
}

// complete offers what was typed, so that Enter sends it unchanged, and then ways to finish it.
// A line too long for a choice is left out, since a part of it would be another question.
func (b *Bot) complete(ctx context.Context, i interaction, data discordgo.ApplicationCommandInteractionData) error {
	type choice struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	}
	var result struct {
		Choices []choice `json:"choices"` // discordgo would leave out an empty list, which Discord requires
	}
	result.Choices = []choice{}
	typed := textOf(data)
	lines, err := b.completions(ctx, i.from, typed)
	b.report("completion failed", err)
	for _, line := range lines {
		line = strings.TrimSpace(plain.Line(line))
		isSuggestion := strings.TrimSpace(typed) == ""
		if isSuggestion && (data.Name == "sensors" || data.Name == "watch" && !strings.HasPrefix(line, "tell me when")) {
			continue
		}
		if offer := (choice{line, line}); line != "" && length(line) <= maxChoice && !slices.Contains(result.Choices, offer) {
			result.Choices = append(result.Choices, offer)
		}
	}
	return i.callback(ctx, discordgo.InteractionApplicationCommandAutocompleteResult, result, nil)
}

// completions are only for those who may ask, since they give away the site's names.
func (b *Bot) completions(ctx context.Context, from origin, typed string) ([]string, error) {
	settings, err := b.Settings()
	if err != nil {
		return nil, err
	}
	allowed := settings.lists(from.server)
	if from.server == "" {
		who := b.people.find(from.user, settings.perMinute())
		who.membership.Do(func() {
			_, allowed, err = b.access(ctx, settings, from)
			who.member.Store(allowed)
		})
		allowed = who.member.Load()
	}
	if !allowed {
		return nil, err
	}
	lines, err := b.Assistant.Complete(typed, maxChoices-1)
	return append([]string{typed}, lines...), err
}
