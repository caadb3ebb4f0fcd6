package bot

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"

	"askcity/assistant"
	"askcity/assistant/say"
	"askcity/assistant/watch"
	"askcity/planner/frame"
	"askcity/planner/plan"
)

// SendAlerts checks the watches that were set in Discord, and sends their alerts, until the
// context ends. It needs no gateway connection.
func (b *Bot) SendAlerts(ctx context.Context) error {
	done := make(chan struct{})
	go func() {
		defer close(done)
		b.Assistant.Watches().Serve(ctx, b.courier(), b.Now)
	}()
	<-ctx.Done()
	waitAtMost(5*time.Second, func() { <-done })
	b.saveQuestions(ctx)
	return nil
}

func originOf(w watch.Watch) origin {
	server, channel, _ := strings.Cut(w.Channel, "/")
	return origin{user: w.Owner.ID, server: server, channel: channel}
}

func (b *Bot) courier() watch.Courier {
	return watch.Courier{Front: Front, Send: b.sendAlert,
		Access: func(ctx context.Context, w watch.Watch) (plan.Asker, bool, error) {
			settings, err := b.Settings()
			if err != nil {
				return plan.Asker{}, false, err
			}
			return b.access(ctx, settings, originOf(w))
		},
		Report: func(err error) { b.report("Discord's watches are held up", err) },
	}
}

var alertHeadings = map[watch.Kind]struct {
	words  string
	colour int
}{
	watch.Fired:   {"fired", red},
	watch.Cleared: {"cleared", blue},
	watch.Silent:  {"lost a sensor", amber},
	watch.Resumed: {"has a sensor back", blue},
	watch.Broken:  {"stopped working", grey},
	watch.Digest:  {"is due", blue},
}

// sendAlert posts in the watch's channel or, if that is gone or closed, in the owner's DMs.
func (b *Bot) sendAlert(ctx context.Context, alert watch.Alert) error {
	to, heading := originOf(alert.Watch), alertHeadings[alert.Kind]
	if alert.Kind == watch.Cleared && alert.Answer.Verdict == frame.Undecided {
		heading.words, heading.colour = "can no longer be confirmed", amber
	}
	reply := assistant.Reply{Answer: alert.Answer, At: alert.At, Repeatable: alert.Answer.Status == say.Answered}
	reply.Text, reply.Options = alert.Text, nil
	m := b.render(ctx, reply, "").public() // an alert is a record, which Refresh leaves as it is
	b.draw(ctx, m)
	title := fmt.Sprintf("Watch %d %s", alert.Watch.Number, heading.words)
	m.Embeds[0].Title, m.Embeds[0].Color = title, heading.colour
	m.Content, m.Mentions.Users = "<@"+to.user+"> "+title+".", []string{to.user}
	m.add(cancelButton(alert.Watch))

	nonce := digest(alert.ID, to.user, alert.Watch.Number, alert.Kind, alert.At.UnixMilli())
	err := b.post(ctx, to.channel, nonce, m)
	if !outOfReach(err) || to.server == "" {
		return err
	}
	direct, err := b.rest.UserChannelCreate(to.user, discordgo.WithContext(ctx))
	if err != nil {
		return err
	}
	m.Content += " I can't post in the channel where you set it."
	return b.post(ctx, direct.ID, nonce, m)
}
