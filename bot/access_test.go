package bot

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"askcity/assistant"
	"askcity/internal/discordtest"
)

func TestOnlyListedServersAndTheirMembers(t *testing.T) {
	r := newRig(t).start()
	r.awaitLog("does not list, and will not answer there\" server=" + elsewhere)
	answer := r.ask(ann, howWarm)
	r.Say(stranger, mention+howWarm, nil)
	for _, p := range []discordtest.Person{stranger, stranger.InDM()} {
		for command, text := range map[string]string{"ask": howWarm, "watch": tooHot, "watches": "", "sensors": "", "help": ""} {
			r.expectPrivate(r.Command(p, command, text).Message(1), "answer", "!Server Room")
		}
		r.expectPrivate(r.press(p, answer, "CSV"), "answer", "!Server Room")
		r.expectPrivate(r.press(p, answer, "Readings"), "answer", "!Server Room")
		r.equal("a stranger's choices", r.Type(p, "ask", "serv"), "[]")
	}
	r.Say(stranger.InDM(), howWarm, nil)
	r.expect(r.Posts(stranger.InDM().Channel, 1)[0], "only from members")

	r.expect(r.ask(ann.InDM(), howWarm), "26 °C")
	r.Upset(discordtest.Upset{Suffix: "/members/" + ann.ID, Status: http.StatusInternalServerError})
	r.expect(r.ask(ann.InDM(), howWarm), "went wrong")
	r.Leave(school, ann.ID)
	r.expect(r.ask(ann.InDM(), howWarm), "only from members")

	r.stop()
	r.equal("posts in an unlisted server", len(r.Posts(stranger.Channel, 0)), 0)
}

func TestSettingsApplyAtOnce(t *testing.T) {
	r := newRig(t).start()
	r.expect(r.ask(ann, howWarm), "26 °C")
	r.configure("[discord]\nservers = [" + elsewhere + "]\n") // without quotes, as people paste it
	r.expectPrivate(r.ask(ann, howWarm), "don't answer in this server", school)
	r.expect(r.ask(stranger, howWarm), "26 °C")
	r.expect(r.ask(stranger, whichPlate), "!"+plate)

	r.configure("[discord]\nserver = [" + elsewhere + "]\n")
	r.expectPrivate(r.ask(stranger, howWarm), "went wrong", "!site.toml")
	r.awaitLog("unknown key")
}

func TestPlatesNeedARoleAndAreNeverPosted(t *testing.T) {
	r := newRig(t).start()
	r.Join(school, ann.ID, wardens)
	r.Join(elsewhere, ben.ID, wardens) // a role in an unlisted server counts for nothing
	r.expect(r.ask(ben, whichPlate), "No answer", "!"+plate)
	r.expect(r.ask(ben.InDM(), whichPlate), "No answer", "!"+plate)

	private := r.ask(ann, whichPlate)
	r.expectPrivate(private, plate)
	r.expectPrivate(r.ask(ann, "why?"), plate)
	r.expectPrivate(r.press(ann, private, "Refresh"), plate)
	r.expectPrivate(r.press(ann, private, "Readings"), "objects", "!"+plate)
	r.expectPrivate(r.press(ann, private, "CSV"), "personal data", "!"+plate)

	r.Say(ann.InDM(), whichPlate, nil)
	r.expect(r.Posts(ann.InDM().Channel, 1)[0], "Show me", "!"+plate)
	r.Say(ann, mention+whichPlate, nil)
	veil := r.Posts(general, 1)[0]
	r.expect(veil, "personal data", "!"+plate)
	r.expectPrivate(r.press(ann, veil, "Show me"), plate)
	r.expectPrivate(r.press(ben, veil, "Show me"), "!"+plate)
	r.Say(ben, "why?", &veil)
	r.expect(r.Posts(general, 2)[1], "!"+plate)

	r.Join(school, ann.ID)
	r.expectPrivate(r.press(ann, veil, "Show me"), "!"+plate)
	for _, label := range private.Labels() {
		r.expectPrivate(r.press(ann, private, label), "personal data", "!"+plate)
	}
}

func TestDefiningNeedsARole(t *testing.T) {
	r := newRig(t).start()
	r.Join(school, ann.ID, engineers)
	r.expect(r.ask(ben, "define meltdown as temperature above 30"), "may not define")
	r.expect(r.ask(ann, "define meltdown as temperature above 30"), "Defined")
	replace := r.ask(ann, "define meltdown as temperature above 35")
	r.Join(school, ann.ID)
	r.expect(r.press(ann, replace, "Replace it"), "may not define")
	catalogue, err := r.site.Catalogue()
	check(t, err)
	r.equal("definition", catalogue.Virtuals[0].Program, "filter_sensor[temperature] above[30]")
}

func TestPeopleAreRateLimited(t *testing.T) {
	r := newRig(t)
	r.configure(strings.Replace(listed, "questions_per_minute = 1000", "questions_per_minute = 1", 1))
	r.start()
	answer := r.ask(ann, howWarm)
	r.expect(answer, "26 °C")
	for range 5 {
		r.Say(ann, mention+howWarm, nil)
	}
	r.expect(r.Posts(general, 1)[0], "limit of 1 a minute")
	r.expectPrivate(r.press(ann, answer, "Refresh"), "limit of 1 a minute")
	r.expectPrivate(r.ask(ann.InDM(), howWarm), "limit of 1 a minute")
	r.expect(r.ask(ben, howWarm), "26 °C")
	r.stop()
	r.equal("warnings in the channel", len(r.Posts(general, 0)), 1)
}

func TestWorkInHandIsBounded(t *testing.T) {
	r := newRig(t).start()
	for range MaxPending {
		r.bot.pending <- struct{}{}
	}
	r.expectPrivate(r.ask(ann, howWarm), "too many questions in hand")
	<-r.bot.pending
	r.expect(r.ask(ann, howWarm), "26 °C")

	ctx, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	m, _ := r.bot.perform(ctx, origin{user: ann.ID}, func(ctx context.Context, _ assistant.Turn) (*message, error) { return nil, ctx.Err() })
	if !strings.Contains(m.Embeds[0].Description, "took too long") {
		t.Errorf("a question past its time gave %q", m.Embeds[0].Description)
	}
}

func TestOnePersonsSlowQuestionsHoldUpNobodyElse(t *testing.T) {
	r := newRig(t).start()
	r.ask(ben, howWarm)
	r.reads.Lock()
	var slow []*discordtest.Interaction
	for i := range 2 * cap(r.bot.answering) {
		slow = append(slow, r.Command(discordtest.Person{ID: ann.ID, Guild: school, Channel: fmt.Sprint(general, i)}, "ask", howWarm))
	}
	func() {
		defer r.reads.Unlock()
		for range 3 {
			r.expect(r.Command(ben, "watches", "").Message(1), "no watches")
		}
	}()
	for _, i := range slow {
		r.expect(i.Message(1), "26 °C")
	}
}

func TestSetupSaysWhatToDo(t *testing.T) {
	r := newRig(t)
	invite := "https://discord.com/oauth2/authorize?client_id=" + discordtest.BotID + "&scope=bot+applications.commands&permissions=274878024704"
	for _, c := range []struct{ token, tables, want string }{
		{"", listed, "DISCORD_TOKEN is not set"},
		{"", "", "client_id=APPLICATION_ID"},
		{"a-client-secret", listed, "holds no bot token"},
		{discordtest.Token, "", invite},
		{discordtest.Token, "[discord]\nservers = []", "Copy Server ID"},
		{discordtest.Token, "[discord]\nservers = [\"My Server\"]", `"My Server" is not a Discord ID`},
		{discordtest.Token, listed + "plate_roles = []", `unknown key "discord.plate_roles"`},
	} {
		r.configure(c.tables)
		config := r.config()
		config.Token = c.token
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), c.want) || c.token != "" && strings.Contains(err.Error(), c.token) {
			t.Errorf("with %q, wanted %q in: %v", c.tables, c.want, err)
		}
	}
	r.configure(listed)
	config := r.config()
	config.Token = "\"Bot " + discordtest.Token + "\"\r\n" // as it comes from a careless .env file
	r.launch(config)
	r.Connected(1)
}
