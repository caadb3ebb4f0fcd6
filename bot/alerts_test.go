package bot

import (
	"net/http"
	"testing"
	"time"

	"askcity/internal/discordtest"
)

func (r *rig) watch(p discordtest.Person) {
	r.t.Helper()
	r.expectPublic(r.Command(p, "watch", tooHot).Message(1), "is set")
}

func TestAWatchPingsItsOwnerAlone(t *testing.T) {
	r := newRig(t).start()
	r.watch(ann)
	r.heat(31)
	check(t, r.deliver())
	fired := r.Posts(general, 1)[0]
	r.expect(fired, "Watch 1 fired", "31 °C")
	r.equal("pings", fired.Pings, "[<@"+ann.ID+">]")
	r.heat(20)
	check(t, r.deliver())
	r.expect(r.Posts(general, 2)[1], "Watch 1 cleared")
	r.expectPrivate(r.press(ann, fired, "Why"), "31 °C")
	r.expectPrivate(r.press(ann, fired, "Refresh"), "20 °C")

	r.expectPrivate(r.Command(ben, "watches", "").Message(1), "no watches")
	r.expectPrivate(r.press(ben, fired, "Cancel"), "for the person who asked")
	list := r.Command(ann, "watches", "").Message(1)
	r.expectPrivate(list, "1. "+tooHot)
	r.expectPrivate(r.press(ann, list, "Cancel watch 1"), "Cancelled watch 1")
	r.watch(ann) // may take the same number
	r.expectPrivate(r.press(ann, fired, "Cancel"), "already cancelled")
	r.expect(r.Command(ann, "watches", "").Message(1), "You have 1 watch")
}

func TestADigestIsPostedWithoutItsPlates(t *testing.T) {
	r := newRig(t).start()
	r.Join(school, ann.ID, wardens)
	r.expect(r.ask(ben, "every day at 10:35, tell me "+whichPlate), "No answer", "!is set")
	r.expectPrivate(r.ask(ann, "every day at 10:35, tell me "+whichPlate), "Watch 1 is set")
	r.expectPublic(r.Command(ann, "watch", "every day at 10:40, tell me "+howWarm).Message(1), "Watch 2 is set")
	r.heat(31)
	check(t, r.deliver())
	posts := r.Posts(general, 2)
	r.expect(posts[0], "Watch 1 is due", "personal data", "!"+plate)
	r.expect(posts[1], "Watch 2 is due", "31 °C")

	r.Join(school, ann.ID)
	r.now.Add((24 * time.Hour).Milliseconds())
	check(t, r.deliver())
	r.expect(r.Posts(general, 3)[2], "Watch 2 is due")
}

func TestAlertsOutlastAnOutageAndARestart(t *testing.T) {
	r := newRig(t).start()
	r.watch(ann)
	r.heat(31)
	r.Upset(discordtest.Upset{Suffix: "/messages", Status: http.StatusServiceUnavailable})
	if r.deliver() == nil {
		t.Fatal("an alert that Discord refused counts as sent")
	}
	r.stop()
	r.heat(20) // while nothing runs
	r.heat(20)
	r.restart()
	r.sendAlerts()
	posts := r.Posts(general, 2)
	r.expect(posts[0], "Watch 1 fired", "31 °C")
	r.expect(posts[1], "Watch 1 cleared")
}

func TestAnAlertWhoseReceiptIsLostComesOnce(t *testing.T) {
	r := newRig(t).start()
	r.watch(ann)
	r.heat(31)
	r.Upset(discordtest.Upset{Suffix: "/messages"})
	if r.deliver() == nil {
		t.Fatal("the connection was not cut")
	}
	r.now.Add(time.Minute.Milliseconds())
	check(t, r.deliver())
	r.equal("alerts", len(r.Posts(general, 0)), 1)
}

func TestAccessIsCheckedAtEachAlert(t *testing.T) {
	r := newRig(t).start()
	r.watch(ann)
	r.watch(ben.InDM())
	r.heat(31)
	r.Upset(discordtest.Upset{Suffix: "/members/" + ann.ID, Status: http.StatusForbidden}) // a proxy's, with no code
	if r.deliver() == nil {
		t.Fatal("a failed check of membership dropped the alert")
	}
	r.now.Add(time.Minute.Milliseconds())
	check(t, r.deliver())

	r.Leave(school, ann.ID)
	r.heat(20)
	check(t, r.deliver())
	r.configure("[discord]\nservers = [\"" + elsewhere + "\"]\n")
	r.heat(31)
	check(t, r.deliver())
	r.equal("alerts", []int{len(r.Posts(general, 0)), len(r.Posts(ben.InDM().Channel, 0))}, []int{1, 2})
}

func TestAnAlertFallsBackToADirectMessage(t *testing.T) {
	r := newRig(t).start()
	r.watch(ann)
	r.Lock(general)
	r.heat(31)
	check(t, r.deliver())
	r.expect(r.Posts(ann.InDM().Channel, 1)[0], "Watch 1 fired", "can't post in the channel")
}
