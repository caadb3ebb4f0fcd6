package bot

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"askcity/assistant"
	"askcity/assistant/chart"
	"askcity/assistant/say"
	"askcity/internal/discordtest"
	"askcity/planner/frame"
	"askcity/sensors"
)

func TestVerdictsAreColouredAndWorded(t *testing.T) {
	r := newRig(t).start()
	r.equal("commands", r.Commands(), "[ask help sensors watch watches]")
	for _, c := range []struct {
		question, title, says string
		colour                int
	}{
		{howWarm, "", "26 °C", blue},
		{"is the temperature in the Server Room above 20 degrees?", "Yes", "26 °C", green},
		{"is the temperature in the Server Room above 30 degrees?", "No", "26 °C", red},
		{"is the humidity in the Sports Hall above 40?", "Undecided", "last reading", amber},
		{"what is the humidity in the Server Room?", "No answer", "temperature", grey},
	} {
		m := r.ask(ann, c.question)
		r.expectPublic(m, c.question, c.says)
		r.equal(c.question, []any{m.Embeds[0].Title, m.Embeds[0].Color, len(m.Files), m.Pings}, []any{c.title, c.colour, 0, "[]"})
	}
}

func TestChartAndButtons(t *testing.T) {
	r := newRig(t).start()
	m := r.ask(ann, peak)
	r.expectPublic(m, "22 °C", "readings")
	r.equal("buttons", m.Labels(), "[Why Program Refresh CSV Readings]")
	if len(m.Files) != 1 || m.Embeds[0].Image == nil {
		t.Fatalf("no chart in %s", m.Text())
	}
	_, err := png.Decode(bytes.NewReader(m.Files[0].Data))
	check(t, err)

	// A day later, "yesterday" is another day for Refresh alone.
	r.now.Store(morning.Add(24 * time.Hour).UnixMilli())
	r.expectPrivate(r.press(ben, m, "Why"), "22 °C", "Sensor server at Server Room")
	r.expectPrivate(r.press(ben, m, "Program"), "```\nfilter_location[Server Room] filter_sensor[temperature] filter_time[yesterday] max")
	r.expectPrivate(r.press(ben, m, "CSV"), "value (°C)", ",22,")
	r.expectPrivate(r.press(ben, m, "Readings"), "2026-03-18T12:00:00Z,Server Room,,server,temperature,22,°C", "!2026-03-19T09")
	r.expectPrivate(r.press(ben, m, "Refresh"), "26 °C")
	fresh := r.press(ann, m, "Refresh")
	r.expectPublic(fresh, "26 °C", peak)
	r.equal("refreshed in place, with one chart", []any{fresh.ID, len(fresh.Files)}, []any{m.ID, 1})
}

func TestAPatternIsAGridOrAMap(t *testing.T) {
	r := newRig(t).start()
	grid, regions := &say.Grid{Title: "Congestion", Slots: []string{"Monday"}}, &say.Regions{}
	for i := range 41 {
		grid.Places, grid.Cells = append(grid.Places, fmt.Sprint("Road ", i)), append(grid.Cells, []say.Cell{{Verdict: frame.Yes, Held: 1, Observed: 1}})
		grid.Positions, regions.Yes = append(grid.Positions, &sensors.Position{Latitude: 56 + float64(i)/100, Longitude: 10}), grid.Places
		var want bytes.Buffer
		switch len(grid.Places) {
		case 40:
			check(t, chart.GridPNG(&want, grid))
		case 41:
			check(t, chart.MapPNG(&want, grid, regions))
		default:
			continue
		}
		m := r.bot.render(t.Context(), assistant.Reply{Repeatable: true, Answer: say.Answer{Text: "Roads.", Grid: grid, Regions: regions}}, ann.ID)
		if r.bot.draw(t.Context(), m); len(m.Attachments) != 1 || !bytes.Equal(m.Attachments[0].data, want.Bytes()) {
			t.Errorf("%d places got the wrong picture", len(grid.Places))
		}
	}
}

func TestButtonsOutlastARestartButNotForEver(t *testing.T) {
	r := newRig(t).start()
	m := r.ask(ann, howWarm)
	r.restart()
	r.expectPrivate(r.press(ann, m, "Why"), "26 °C")

	r.now.Store(morning.Add(ButtonLife + time.Hour).UnixMilli())
	r.ask(ann, peak)
	r.bot.saveQuestions(t.Context())
	r.expectPrivate(r.press(ann, m, "Refresh"), expired)
	m.Components[0].Components[0].CustomID = "2:why:of a later version"
	r.expectPrivate(r.press(ann, m, "Why"), expired)
}

func TestAQuestionBackOffersButtons(t *testing.T) {
	r := newRig(t).start()
	m := r.ask(ann, "what is the temperature?")
	r.equal("title", m.Embeds[0].Title, "A question back")
	r.expectPrivate(r.press(ben, m, "Sports Hall"), "for the person who asked")
	answer := r.press(ann, m, "Sports Hall")
	r.expectPublic(answer, "17 °C", "Why", "!Server Room")
	r.equal("answered in place", answer.ID, m.ID)
	r.expect(r.ask(ann, "in Fahrenheit"), "62.6 °F")
}

func TestFollowUpsAreKeptApart(t *testing.T) {
	r := newRig(t).start()
	annElsewhere := discordtest.Person{ID: ann.ID, Guild: school, Channel: other}
	server := r.ask(ann, howWarm)
	gym := r.ask(ben, "what is the temperature in the Sports Hall?")
	r.ask(annElsewhere, peak)
	r.press(ann, gym, "Why")
	r.expect(r.ask(ann, "in Fahrenheit"), "78.8 °F")
	r.expect(r.ask(ben, "in Fahrenheit"), "62.6 °F")
	r.expect(r.ask(annElsewhere, "in Fahrenheit"), "71.6 °F")

	r.Say(ben, "in Fahrenheit", &server) // a reply follows the answer that it replies to
	r.expect(r.Posts(general, 1)[0], "78.8 °F")
}

func TestMentionsAndDirectMessages(t *testing.T) {
	r := newRig(t).start()
	r.Say(ann, howWarm, nil)
	r.Say(discordtest.Person{ID: discordtest.BotID, Guild: school, Channel: general}, mention+howWarm, nil)
	r.Dispatch("MESSAGE_CREATE", map[string]any{"id": "1", "components": []map[string]int{{"type": 99}}})
	r.Dispatch("INTERACTION_CREATE", map[string]any{"id": "1", "type": 99})
	id := r.Say(ann, mention+howWarm, nil)
	answer := r.Posts(general, 1)[0]
	r.expect(answer, "26 °C", "!<@")
	r.equal("a reply without a ping", []any{answer.Reference.MessageID, answer.Pings}, []any{id, "[]"})

	r.Say(ann, mention, nil)
	r.expect(r.Posts(general, 2)[1], "What you can ask")
	r.Say(ann.InDM(), peak, nil)
	r.equal("charts in a DM", len(r.Posts(ann.InDM().Channel, 1)[0].Files), 1)
	r.expect(r.ask(ann.InDM(), howWarm), "26 °C")
	r.stop()
	r.equal("posts", len(r.Posts(general, 0)), 2)
}

func TestHelpSensorsAndCompletion(t *testing.T) {
	r := newRig(t).start()
	r.expectPrivate(r.Command(ann, "help", "").Message(1), "Ashby School", "/watch")
	r.expectPrivate(r.Command(ann, "sensors", "").Message(1), "4 of 5 sensors reporting", "humidity silent", "Server Room: temperature 26 °C", "Main Gate: camera 1 object")
	r.expect(r.ask(ann, "thanks"), "!No answer")
	r.expectPrivate(r.Command(ann, "sensors", "sports").Message(1), "1 of 2 sensors", "!26 °C")
	r.expectPrivate(r.Command(ann, "sensors", "moon").Message(1), "No sensor's")

	r.equal("choices", r.Type(ann, "ask", "how warm is the serv"), []string{"how warm is the serv", "how warm is the Server Room"})
	r.equal("choices in a DM", r.Type(ann.InDM(), "sensors", "spo"), []string{"spo", "Sports Hall"})
	r.equal("choices for a long line", r.Type(ann, "ask", strings.Repeat("very ", 20)+"serv"), "[]")
	if len(r.Type(ann, "ask", "")) == 0 {
		t.Error("no first questions are suggested")
	}
}

func TestSlowWorkIsDeferred(t *testing.T) {
	r := newRig(t)
	r.timing.patience = time.Millisecond
	r.Join(school, ann.ID, wardens)
	r.start()
	slowly := func(act func() *discordtest.Interaction) *discordtest.Interaction {
		r.reads.Lock()
		defer r.reads.Unlock()
		i := act().Acknowledged()
		r.equal("deferred", i.Deferred, true)
		return i
	}
	m := slowly(func() *discordtest.Interaction { return r.Command(ann, "ask", peak) }).Message(1)
	r.expectPublic(m, "22 °C")
	r.equal("charts", len(m.Files), 1)
	r.expectPrivate(slowly(func() *discordtest.Interaction { return r.Press(ann, m, "Readings") }).Message(1), "temperature,22")
	r.equal("refreshed in place", slowly(func() *discordtest.Interaction { return r.Press(ann, m, "Refresh") }).Message(1).ID, m.ID)

	// It was deferred in public, before anyone knew that the answer was a plate.
	secret := slowly(func() *discordtest.Interaction { return r.Command(ann, "ask", whichPlate) })
	r.expectPrivate(secret.Message(2), plate)
	r.expectPublic(secret.Message(1), "personal data", "!"+plate)
}

func TestAnAnswerOver449Places(t *testing.T) {
	r := newRig(t)
	var batch sensors.Batch
	for i := range 449 {
		id, at := fmt.Sprint("ozone", i), morning
		batch.Sensors = append(batch.Sensors, gauge(id, fmt.Sprintf("Søndre_Ringgade 🚦 from junction %d to junction %d (northbound)", 1000+i, 2000+i), "ozone", "µg/m³"))
		if i%3 == 0 {
			at = at.Add(-24 * time.Hour)
		}
		batch.Samples = append(batch.Samples, sample(id, at, float64(i)))
	}
	check(t, r.site.Append(t.Context(), batch))
	r.start()
	var names []string
	for _, sensor := range batch.Sensors {
		names = append(names, sensor.Place)
	}
	m := r.ask(ann, "which places have ozone above 200?")
	r.expect(m, append(names, "Yes (165)", "Undecided (150)", "No (134)", "more in answer.txt")...)
	for _, label := range []string{"Why", "Program", "CSV", "Readings"} {
		r.expectPrivate(r.press(ann, m, label), "!went wrong")
	}
	r.expect(r.Command(ann, "sensors", "").Message(1), names...)
	r.expect(r.ask(ann, "which sensors are offline?"), "With a silent sensor (151)", "!Yes (")
	r.equal("choices", len(r.Type(ann, "ask", "søndre")), 25)
}

// The loopback server fails the test if any of these is past a limit.
func TestAnyReplyFitsAMessage(t *testing.T) {
	r := newRig(t).start()
	random := rand.New(rand.NewPCG(1, 2))
	text := func(most int) string {
		alphabet := []string{"*", "\\", "🚦", "å", " ", "\n", "`", "word", "1. ", "\x00"}[random.IntN(4):]
		var out strings.Builder
		for range random.IntN(most) {
			out.WriteString(alphabet[random.IntN(1+random.IntN(len(alphabet)))])
		}
		return "x" + out.String()
	}
	names := func() (all []string) {
		for range random.IntN(3) * random.IntN(100) {
			all = append(all, text(1+random.IntN(600)))
		}
		return all
	}
	for i := range 100 {
		reply := assistant.Reply{Question: text(3000), Repeatable: i%2 == 0, At: morning, Answer: say.Answer{Status: say.Answered, Verdict: frame.Undecided,
			Text: text(9000), Program: text(9000), Regions: &say.Regions{Yes: names(), No: names(), Undecided: names(), Mixed: names()}}}
		for _, label := range names() {
			reply.Options = append(reply.Options, say.Option{Label: label, Program: "help"})
		}
		check(t, r.bot.post(t.Context(), general, fmt.Sprint("a", i), r.bot.render(t.Context(), reply, "18446744073709551615")))
		check(t, r.bot.post(t.Context(), general, fmt.Sprint("b", i), programPage(reply)))
	}
	r.equal("posts", len(r.Posts(general, 0)), 200)
}

func TestNamesAndQuestionsStayText(t *testing.T) {
	r := newRig(t).start()
	r.Say(ann, mention+"what is the noise level?", nil)
	m := r.Posts(general, 1)[0]
	r.expect(m, "40 dB")
	if want := `=Café \*\*Öst\*\* \@everyone \[a\](https\://b.example) \<\@400000000000000002\>`; !strings.Contains(m.Embeds[0].Description, want) {
		t.Errorf("the place is not escaped in %s", m.Embeds[0].Description)
	}
	rows, err := csv.NewReader(bytes.NewReader(r.press(ann, m, "Readings").Files[0].Data)).ReadAll()
	check(t, err)
	r.equal("cells", []string{rows[1][1], rows[1][3]}, []string{"'" + oddPlace, "'=cafe"})

	r.Say(ann, mention+"@everyone <@&"+wardens+"> **free** https://b.example", nil)
	m = r.Posts(general, 2)[1]
	r.equal("content and pings", []any{m.Content, m.Pings}, []any{"", "[]"})
	if description := m.Embeds[0].Description; strings.Contains(description, "**") || strings.Contains(description, "https://") {
		t.Errorf("the question is not escaped in %s", description)
	}
}

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"At 14:20 it was 21.5 °C: warm.": "At 14:20 it was 21.5 °C: warm.",
		"2. second\n5. fifth\n2.5 m":     "2\\. second\n5\\. fifth\n2.5 m",
		"# a\n- b\n> c\n-3 °C":           "\\# a\n\\- b\n\\> c\n\\-3 °C",
		":smile: ||x|| a\\_b":            `\:smile: \|\|x\|\| a\\\_b`,
	} {
		if got := escape(text); got != want {
			t.Errorf("escape(%q) = %q, want %q", text, got, want)
		}
	}
	if got := clip("it was 1,412 ppm", 11); got != "it was…" {
		t.Errorf("a number was cut: %q", got)
	}
}

func FuzzText(f *testing.F) {
	f.Add("1:why:400000000000000001:1773916200000:key")
	f.Add("``` **a** \\ <@1> 1. 🚦")
	f.Fuzz(func(t *testing.T, text string) {
		if bare := escapes.ReplaceAllString(escape(text), ""); strings.ContainsAny(bare, "\\*_~`|<>[]@") {
			t.Errorf("%q keeps its markup: %q", text, bare)
		}
		if block, _ := codeBlock(text, 40); strings.Count(block, "```") != 2 || length(block) > 40 {
			t.Errorf("%q breaks its block: %q", text, block)
		}
		if p, ok := parseButton(text); ok {
			if again, _ := parseButton(p.labelled("", 1).CustomID); again != p {
				t.Errorf("%q is read as %v, and then as %v", text, p, again)
			}
		}
	})
}

func TestLargeExportsAreZippedOrRefused(t *testing.T) {
	t.Parallel()
	data := slices.Repeat([]byte("0123456789"), maxUpload/10+1)
	m, err := fileMessage(page("Readings", ""), attachment{Name: "readings.csv", data: data})
	check(t, err)
	packed := m.Attachments[0].data
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	check(t, err)
	if entry := archive.File[0]; entry.Name != "readings.csv" || entry.UncompressedSize64 != uint64(len(data)) {
		t.Errorf("the archive holds %+v", entry.FileHeader)
	}
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	if m, err = fileMessage(page("Readings", ""), attachment{Name: "readings.csv", data: data}); err != nil || !m.aside || len(m.Attachments) > 0 {
		t.Errorf("a file that stays too large gave %v, with %d files", err, len(m.Attachments))
	}
}
