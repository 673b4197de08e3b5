package mcpserver_test

import (
	"errors"
	"net/http"
	"slices"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func lent(t *testing.T, body string) (*bt.World, *agent, model.TabID, string) {
	w, name := bt.Shared(t), t.Name()[4:20]
	serve(w, "mail", body)
	w.Arrange(t, "front mail")
	a := start(t, w, "--session", name)
	t.Cleanup(func() { w.Try(t, "", "session", "finish", name) })
	a.does("list_tabs", args{})
	id := w.ID(t, "mail")
	w.Run(t, "adopt", id, "--session", name)
	return w, a, id, name
}

// attached waits until an action has begun in a tab.
func attached(t *testing.T, w *bt.World, tab model.TabID) {
	t.Helper()
	bt.Eventually(t, func() error {
		activity, err := w.Client.Activity(bt.Context(t))
		if err == nil && !slices.ContainsFunc(activity.Attachments, func(a wire.Attachment) bool { return a.Tab == tab && a.Users > 1 }) {
			err = errors.New("nothing has begun")
		}
		return err
	})
}

func TestRedirectWithinAnotherSiteIsNotTold(t *testing.T) {
	w := bt.Shared(t)
	w.Handle("me", func(rw http.ResponseWriter, r *http.Request) {
		http.Redirect(rw, r, "/account?token=hunter2", http.StatusFound)
	})
	_, a, tab := working(t, `<button onclick="new Image().src = '`+w.Address("me@bank")+`'">Go</button>`)
	watch := a.does("watch", args{"source": "network", "tabId": tab})
	a.does("click", args{"selector": "button"})
	a.does("evaluate", args{"expression": "new Promise((done) => { const i = new Image(); i.onerror = () => done(0); i.src = '" + w.Address("me@bank") + "' })"})
	a.does("read_watch", args{"watchId": watch.WatchID}).says(t, "/me 302", "hunter2")
}

func TestPersonsPopupDuringAWaitIsTheirs(t *testing.T) {
	w, a, tab, _ := lent(t, `<a id=l href=/mine target=_blank>Mine</a>`)
	end := a.begin("wait", args{"tabId": tab, "text": "never", "timeoutMs": 2500})
	attached(t, w, tab)
	s := w.InPage(t, nil, "mail", "0")
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		bt.Must(t, w.Browser.CDP(bt.Context(t), s, "Input.dispatchMouseEvent", args{"type": kind, "x": 15, "y": 15, "button": "left", "clickCount": 1}, nil))
	}
	w.Detach(t, s)
	end(model.TimedOut)
	w.Tab(t, "mine")
	a.does("finish", args{})
	if len(w.Truth(t).Windows[0].Tabs) != 3 {
		t.Errorf("the person's tab was closed: %s", bt.Scene(w.Truth(t), false, true))
	}
}

func TestWaitTellsNothingOfAReleasedTab(t *testing.T) {
	w, a, tab, _ := lent(t, `<p>Mail`)
	bank(t, w)
	end := a.begin("wait", args{"tabId": tab, "text": "never", "timeoutMs": 3000})
	attached(t, w, tab)
	w.Run(t, "release", tab)
	w.Navigate(t, "mail", "bank@bank")
	end(model.NotOwned).says(t, "", "bank.localhost")
}

func TestDraftIsNotLostToAnAgent(t *testing.T) {
	w, a, tab, _ := lent(t, `<textarea id=note></textarea><a href=/other>Inbox</a><script>onbeforeunload = (e) => e.preventDefault()</script>`)
	w.Type(t, "mail", "note", "mine")
	w.Lists(t, "is:edited", "mail")
	a.fails(model.TabEdited, "navigate", args{"tabId": tab, "url": w.Address("other")})
	a.does("click", args{"tabId": tab, "selector": "a"})
	a.fails(model.TabEdited, "handle_dialog", args{"tabId": tab, "accept": true})
	a.does("handle_dialog", args{"tabId": tab, "accept": false}).says(t, "mine")
	a.does("evaluate", args{"tabId": tab, "expression": "onbeforeunload = null"})
}

func TestFinishWithAnOpenDialog(t *testing.T) {
	w, a, _ := working(t, `<input><a href=/other>Go</a><script>onbeforeunload = (e) => e.preventDefault()</script>`)
	a.does("fill", args{"selector": "input", "text": "x"})
	a.does("click", args{"selector": "a"}).says(t, "beforeunload")
	a.does("finish", args{})
	w.Is(t, "front")
}

func TestStayingOnAPageIsClean(t *testing.T) {
	w, a, _ := working(t, `<input><script>onbeforeunload = (e) => e.preventDefault()</script>`)
	a.does("fill", args{"selector": "input", "text": "x"})
	a.does("navigate", args{"url": w.Address("other@shop")}).says(t, "beforeunload")
	a.does("handle_dialog", args{"accept": false})
	a.does("navigate", args{"url": w.Address("other@shop")}).says(t, "beforeunload")
	a.does("handle_dialog", args{"accept": true}).says(t, "other")
}
