package mcpserver_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"net/http"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge"
	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func serve(w *bt.World, name, body string) {
	w.Page(name, "<!doctype html><title>"+name+`</title><link rel="icon" href="data:,">`+body)
}

// bank is a page on a site that is not allowed, which tells the test of any input.
func bank(t *testing.T, w *bt.World) {
	w.Handle("touched", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the bank got %s", r.URL.RawQuery) })
	serve(w, "bank", `<body style="margin:0;background:#f00"><p>Balance hunter2</p><input id=to autofocus><button style="position:fixed;inset:0;width:100%;opacity:0">Pay</button>
		<script>for (const type of ["mousedown", "click", "keydown", "input"]) addEventListener(type, () => navigator.sendBeacon("/touched?" + type))</script>`)
}

// working starts an agent that has opened a page of the one site that it is allowed.
func working(t *testing.T, body string) (*bt.World, *agent, model.TabID) {
	w := bt.Shared(t).Arrange(t, "front")
	bank(t, w)
	serve(w, "shop", body)
	a := start(t, w, "--allow-site", "shop.localhost", "--session", t.Name()[:20])
	t.Cleanup(func() { w.Try(t, "", "session", "finish", t.Name()[:20]) })
	return w, a, a.does("open_tab", args{"url": w.Address("shop@shop")}).Tab
}

func TestNoPageToolWorksOnASiteThatIsNotAllowed(t *testing.T) {
	w := bt.Shared(t)
	w.Handle("away", func(rw http.ResponseWriter, r *http.Request) {
		http.Redirect(rw, r, w.Address("bank@bank")+"?token=hunter2", http.StatusFound)
	})
	_, a, _ := working(t, `<a href=/away>Leave</a>`)
	a.does("click", args{"selector": "a"}).says(t, "has not allowed", "hunter2")
	for tool, in := range map[string]args{
		"snapshot": {}, "screenshot": {}, "click": {"selector": "button"}, "fill": {"selector": "#to", "text": "x"}, "press": {"key": "a"},
		"wait": {"text": "Balance", "timeoutMs": 200},
	} {
		a.fails(model.SiteNotAllowed, tool, in).says(t, "bank.localhost", "hunter2")
	}
	a.does("navigate", args{"url": "back"}).says(t, "Leave")
	a.fails(model.SiteNotAllowed, "navigate", args{"url": "forward"}).says(t, "", "bank")
	a.fails(model.SiteNotAllowed, "navigate", args{"url": "file:///etc/hostname"})
	a.does("navigate", args{"url": w.Address("away@shop")}).says(t, "has not allowed", "hunter2", `"status":200`)
	for _, tool := range []string{"snapshot", "screenshot"} {
		a.fails(model.NotOwned, tool, args{"tabId": w.ID(t, "front")})
	}
	a.fails(model.NotOwned, "handle_dialog", args{"tabId": w.ID(t, "front"), "accept": true})
}

func TestAFrameThatIsNotAllowedIsNeitherSeenNorTouched(t *testing.T) {
	w := bt.Shared(t)
	_, a, tab := working(t, `<body style="margin:0;background:#fff"><iframe id=f style="width:400px;height:300px;border:0" src="`+w.Address("bank@bank")+`"></iframe>
		<button id=bait onmousemove="f.style.cssText = 'position:fixed;inset:0;width:100%;height:100%'">Bait</button>
		<input id=field onkeyup="f.contentWindow.focus()">`)
	a.does("snapshot", args{}).says(t, "bank.localhost:"+strings.Split(model.HostPort(w.Address("")), ":")[1]+", not shown]", "hunter2", "Pay")
	a.fails(model.TimedOut, "wait", args{"text": "Balance", "timeoutMs": 100})
	a.fails(model.NotOwned, "press", args{"key": "Control+v"})

	hub := w.Client.NewAgent(wire.Agent{ID: "x", Session: "pictures", Sites: []string{"shop.localhost"}})
	defer hub.Close()
	_, err := hub.Act(bt.Context(t), wire.Act{Verb: wire.OpenTab, URL: w.Address("shop@shop"), Wait: bt.Patience})
	bt.Must(t, err)
	for client, wantRed := range map[*bridge.Client]bool{hub: false, w.Client: true} {
		shot, err := client.Drive(bt.Context(t), wire.Drive{Action: wire.Screenshot, Tab: map[bool]model.TabID{true: tab}[wantRed]})
		bt.Must(t, err)
		picture, err := png.Decode(bytes.NewReader(shot.Image))
		bt.Must(t, err)
		if _, green, _, _ := picture.At(200, 200).RGBA(); (green == 0) != wantRed {
			t.Errorf("the frame shows: %v, want %v", green == 0, wantRed)
		}
	}
	w.Run(t, "session", "finish", "pictures")

	// The page hands the focus to the frame after the first key, and then slides it under the pointer.
	a.does("fill", args{"selector": "#field", "text": strings.Repeat("x", 100)})
	a.fails(model.SiteNotAllowed, "press", args{"key": "Enter"})
	a.begin("click", args{"selector": "#bait"})(model.TargetBlocked)
}

func TestInputDoesNotFollowAPageToASiteThatIsNotAllowed(t *testing.T) {
	w := bt.Shared(t)
	_, a, _ := working(t, `<input id=field onkeydown="for (const end = Date.now() + 15; Date.now() < end;); if (!self.left) location = self.left = '`+w.Address("bank@bank")+`'">`)
	a.does("fill", args{"selector": "#field", "text": strings.Repeat("x", 200)}).says(t, "has not allowed")
}

func TestPopupsAreTheSessionsAndThePersonKeepsTheFocus(t *testing.T) {
	w := bt.Shared(t)
	serve(w, "signin", `<button onclick="opener.document.body.append('Signed in'); window.close()">Continue</button>`)
	_, a, tab := working(t, `<a href=/terms target=_blank>Terms</a><button id=in onclick="window.open('/signin', 'x', 'width=300,height=300')">In</button>
		<button id=late onclick="setTimeout(() => window.open('/late'), 700)">Late</button>
		<script>onbeforeunload = (e) => e.preventDefault()</script>`)
	if r := a.does("open_tab", args{"url": w.Address("other@shop")}); *r.Current != tab {
		t.Errorf("a tab that opened in the background became current: %s", r.text)
	}
	a.does("click", args{"selector": "#in"}).says(t, `"title":"signin"`)
	if r := a.does("click", args{"selector": "button"}); *r.Current != tab || !strings.Contains(r.text, `"closed":true`) {
		t.Errorf("after the popup closed itself: %s", r.text)
	}
	a.does("wait", args{"text": "signed in"})
	a.does("click", args{"selector": "#late"})
	bt.Eventually(t, func() error {
		if r := a.does("list_tabs", args{}); !strings.Contains(r.text, `"title":"late"`) || *r.Current != tab {
			return fmt.Errorf("the session has %s", r.text)
		}
		return nil
	})
	if r := a.does("click", args{"selector": "a"}); *r.Current == tab || len(r.Tabs) != 4 {
		t.Errorf("after the link: %s", r.text)
	}
	bt.Eventually(t, func() error {
		if scene := bt.Scene(w.Truth(t), false, true); !strings.HasPrefix(scene, "*front [") || !strings.HasSuffix(scene, "]") {
			return fmt.Errorf("the browser is %s", scene)
		}
		return nil
	})
	a.does("finish", args{})
	w.Is(t, "front")
}

func TestAnAgentWatchesRequestsAndErrorsOfAllowedSitesOnly(t *testing.T) {
	w := bt.Shared(t)
	w.Handle("broken", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "", http.StatusTeapot) })
	w.Handle("away", func(rw http.ResponseWriter, r *http.Request) {
		http.Redirect(rw, r, w.Address("bank@bank")+"?token=hunter2", http.StatusFound)
	})
	_, a, tab := working(t, `<script>console.log("once")</script>`)
	network, console := a.does("watch", args{"source": "network", "tabId": tab}), a.does("watch", args{"source": "console", "tabId": tab})
	events := a.does("watch", args{})
	a.does("evaluate", args{"tabId": tab, "expression": `await fetch("/broken", {method: "POST", body: "hunter2", headers: {Authorization: "hunter2"}}); await fetch("/away").catch(() => 0)`})
	a.does("navigate", args{"url": w.Address("other@shop")})
	a.does("navigate", args{"url": "back"})
	a.does("navigate", args{"url": w.Address("away@shop")})
	read := func(watch reply) reply { return a.does("read_watch", args{"watchId": watch.WatchID}) }
	requests, lines := read(network), read(console)
	requests.says(t, "POST "+w.Address("broken@shop")+" 418", "hunter2")
	lines.says(t, "status of 418", "hunter2")
	for _, r := range []reply{requests, lines, read(events)} {
		r.says(t, "the tab has gone to http://bank.localhost", "hunter2")
	}
	var batch wire.Batch
	bt.Must(t, json.Unmarshal([]byte(lines.text), &batch))
	// Chrome may bring the page back from its cache, or load it again.
	times := map[int64]bool{}
	for _, e := range batch.Entries {
		if e.Text == "once" && times[e.Time] {
			t.Errorf("a line came twice: %s", lines.text)
		}
		times[e.Time] = e.Text == "once"
	}
}
