package mcpserver_test

import (
	"fmt"
	"testing"
	"time"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/model"
)

func oneSitePrompt(n model.Notes) bool { return len(n.Prompts) == 1 }

func oneAnchor(n model.Notes) bool { return len(n.Adoptions) == 1 && n.Adoptions[0].Anchor != 0 }

func TestThePersonCanChangeTheirMind(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "*mail@bank")
	a := start(t, w, "--allow-site", "given.localhost", "--session", "s")
	a.fails(model.Usage, "request_site", args{"site": "*.localhost", "reason": "all of them"})
	a.fails(model.Usage, "request_site", args{"site": "shop.localhost", "reason": " "})
	wait := a.begin("request_site", args{"site": w.Address("x@shop"), "reason": "to <b>compare</b> prices"})
	bt.Eventually(t, func() error {
		const says = "document.querySelector('b') ? 'markup' : quote.textContent + ' / ' + about.textContent.split('.')[0]"
		if text := w.OnAskPage(t, says); text != "to <b>compare</b> prices / Asked by: the agent “s” in test" {
			return fmt.Errorf("the page says %q", text)
		}
		return nil
	})
	bt.Must(t, w.Client.Answer(bt.Context(t), notes(t, w, oneSitePrompt).Prompts[0].ID, false))
	wait(model.SiteNotAllowed).says(t, "the person refused shop.localhost")
	a.fails(model.SiteNotAllowed, "open_tab", args{"url": w.Address("x@shop")}).says(t, "the person refused")
	w.Run(t, "session", "allow", "s", "shop.localhost")
	a.does("open_tab", args{"url": w.Address("x@shop")})
	w.Run(t, "session", "revoke", "s", "shop.localhost")
	a.fails(model.SiteNotAllowed, "peek", nil).says(t, "the person refused")

	// The command answers a question that is open.
	wait = a.begin("open_tab", args{"url": w.Address("y@news")})
	notes(t, w, oneSitePrompt)
	w.Run(t, "session", "allow", "s", "news.localhost")
	wait("")

	// A loan gives its site only while it lasts.
	mail := w.ID(t, "mail@bank")
	w.Run(t, "adopt", mail, "--session", "s")
	onBank := a.does("open_tab", args{"url": w.Address("z@bank")}).Tab
	w.Fails(t, 0, "news.localhost,bank.localhost", "session", "list")
	w.Run(t, "release", mail)
	a.fails(model.SiteNotAllowed, "peek", args{"tabId": onBank}).says(t, "has not allowed")
	w.Open(t, "bill@bank")
	w.Loaded(t)
	w.Run(t, "adopt", w.ID(t, "bill@bank"), "--session", "s")
	w.Close(t, "bill@bank")
	w.Mirrored(t)
	a.fails(model.SiteNotAllowed, "peek", nil)
	w.Run(t, "adopt", mail, "--session", "s")
	w.Run(t, "session", "revoke", "s", "bank.localhost")
	a.fails(model.SiteNotAllowed, "peek", args{"tabId": mail})

	// Finishing does not bring back a site that it was started with.
	w.Run(t, "session", "revoke", "s", "given.localhost")
	a.does("finish", nil)
	a.fails(model.SiteNotAllowed, "open_tab", args{"url": w.Address("x@given")}).says(t, "the person refused")
	a.does("finish", nil)
	w.Is(t, "mail@bank")

	w.Fails(t, 1, "no session", "session", "allow", "nobody", "a.localhost")
	w.Fails(t, 2, "not a host", "session", "allow", "s", "http://a.localhost/")
	all := start(t, w, "--allow", "all", "--session", "all")
	all.does("list_tabs", nil)
	w.Fails(t, 1, "--allow all", "session", "revoke", "all", "a.localhost")
}

func TestAQuestionOutlastsItsCall(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "*mail@bank")
	a := start(t, w, "--session", "s")
	site, tab := args{"url": w.Address("x@shop")}, args{"reason": "the invoice"}
	forTab := a.beginWithin(time.Minute, "request_tab", tab)
	adoption := notes(t, w, oneAnchor).Adoptions[0]
	forSite := a.beginWithin(time.Minute, "open_tab", site)
	prompt := notes(t, w, oneSitePrompt).Prompts[0]
	forSite(model.StillWaiting).says(t, "still waiting")
	forTab(model.StillWaiting).says(t, "still waiting")

	forSite = a.begin("open_tab", site)
	bt.Must(t, w.Client.Answer(bt.Context(t), prompt.ID, true))
	forSite("")
	// This one is answered while no call waits.
	mail := w.ID(t, "mail@bank")
	bt.Must(t, w.Client.Pick(bt.Context(t), adoption.ID, mail))
	notes(t, w, func(n model.Notes) bool { return len(n.Adoptions) == 0 })
	if lent := a.does("request_tab", tab); lent.Tab != mail {
		t.Errorf("the loan is %s", lent.text)
	}

	forTab = a.begin("request_tab", tab)
	bt.Must(t, w.Client.CancelAdoption(bt.Context(t), notes(t, w, oneAnchor).Adoptions[0].ID))
	forTab(model.Cancelled).says(t, "the person refused")
	forSite = a.begin("open_tab", args{"url": w.Address("x@late")})
	notes(t, w, oneSitePrompt)
	a.does("finish", nil)
	forSite(model.Cancelled)
	w.Is(t, "mail@bank")
}

func TestFinishingWhatIsLeftOver(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "*mine")
	for _, name := range []string{"gone", "lost", "busy"} {
		a := start(t, w, "--allow-site", "localhost", "--session", name)
		a.does("open_tab", args{"url": w.Address(name)})
		if name == "busy" {
			defer a.does("finish", nil)
		} else {
			bt.Must(t, a.stdin.Close())
			notes(t, w, func(n model.Notes) bool { return n.Sessions[name].LeftOver() })
		}
	}
	w.Fails(t, 2, "takes no session", "session", "finish", "--left-over", "busy")
	w.Fails(t, 0, `"session":"lost"`, "session", "finish", "--left-over", "--dry-run", "--json")
	// Under a new hub, an agent that has yet to reconnect looks as if it had gone.
	w.KillHub(t)
	w.Run(t, "session", "finish", "--left-over")
	w.Is(t, "mine [busy: busy]")
}
