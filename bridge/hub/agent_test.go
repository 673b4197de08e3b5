package hub_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/modeltest"
)

func newAgent(t *testing.T, w *bt.World, declared wire.Agent) *bridge.Client {
	declared.Session, declared.Sites = "robot", []string{"localhost"}
	agent := w.Client.NewAgent(declared)
	t.Cleanup(func() { agent.Close() })
	return agent
}

func acts(t *testing.T, agent *bridge.Client, act wire.Act, code model.Code) wire.AgentView {
	t.Helper()
	view, err := agent.Act(bt.Context(t), act)
	if model.CodeOf(err) != code {
		t.Fatalf("%s should end with %q: %v", act.Verb, code, err)
	}
	return view
}

// heard returns all that a watch tells, up to some text.
func heard(t *testing.T, watch *bridge.Watch, last string) (all string) {
	t.Helper()
	for ctx := bt.Context(t); !strings.Contains(all, last); {
		batch, err := watch.Read(ctx, bridge.ReadOptions{Wait: time.Second})
		if err != nil {
			t.Fatalf("%v, without %q in %s", err, last, all)
		}
		text, _ := json.Marshal(batch.Entries)
		all += string(text)
	}
	return all
}

func lacks(t *testing.T, text string, secrets ...string) {
	t.Helper()
	for _, secret := range secrets {
		if strings.Contains(text, secret) {
			t.Errorf("%q is in %s", secret, text)
		}
	}
}

func TestAnAgentStaysWithinItsLimits(t *testing.T) {
	w := bt.New(t, nil)
	w.Launch.Incognito = true
	w.Start(t).Connected(t, 1).Arrange(t, "mine")
	agent := newAgent(t, w, wire.Agent{ID: "first", Level: wire.Organize})
	open := func(name string) model.TabID {
		return acts(t, agent, wire.Act{Verb: wire.OpenTab, URL: w.Address(name), Wait: bt.Patience}, "").Tab
	}

	t.Run("a released tab is no loan", func(t *testing.T) {
		tab := open("own")
		w.Chrome(t, nil, "await chrome.tabs.update(%s, {url: %s})", tab, w.Address("own@bank"))
		w.Loaded(t)
		lent := make(chan model.TabID, 1)
		go func() {
			view, _ := agent.Act(context.WithoutCancel(t.Context()), wire.Act{Verb: wire.RequestTab})
			lent <- view.Tab
		}()
		var group model.GroupID
		bt.Eventually(t, func() error {
			state, err := w.Client.State(t.Context())
			bt.Must(t, err)
			if a := state.Browsers[0].Notes.Adoptions; len(a) == 1 && a[0].Anchor != 0 {
				group = a[0].Group
				return nil
			}
			return fmt.Errorf("nothing waits")
		})
		// In a group that the person has made theirs, a released tab stays.
		w.Chrome(t, nil, "await chrome.tabGroups.update(%s, {color: 'grey'})", group)
		w.Mirrored(t)
		acts(t, agent, wire.Act{Verb: wire.ReleaseTab, Tab: tab}, "")
		mine := w.ID(t, "mine")
		w.Chrome(t, nil, "await chrome.tabs.update(%s, {url: %s}); await chrome.tabs.group({groupId: %s, tabIds: %[1]s})", mine, w.Address("mine@shop"), group)
		select {
		case got := <-lent:
			if got != mine {
				t.Fatalf("tab %d was lent, not %d", got, mine)
			}
		case <-time.After(bt.Patience):
			t.Fatal("the released tab counts as a candidate")
		}
		lacks(t, w.Run(t, "session", "list", "--json").Out, "bank")
		acts(t, agent, wire.Act{Verb: wire.ReleaseTab, Tab: mine}, "")
	})

	t.Run("a console tells only of allowed frames", func(t *testing.T) {
		// Two hosts of one site share a process, and so a console.
		w.Page("inner", `<script>console.log("SECRET"); throw new Error("SECRET")</script>`)
		w.Handle("away", func(rw http.ResponseWriter, r *http.Request) {
			http.Redirect(rw, r, w.Address("x?SECRET@bank"), http.StatusFound)
		})
		agent := w.Client.NewAgent(wire.Agent{ID: "reader", Session: "reader", Sites: []string{"a.site.localhost"}})
		defer agent.Close()
		tab := acts(t, agent, wire.Act{Verb: wire.OpenTab, URL: w.Address("outer@a.site"), Wait: bt.Patience}, "").Tab
		spec := bridge.WatchSpec{Source: wire.SourceConsole, Tab: tab}
		limited, err := agent.Watch(t.Context(), spec)
		bt.Must(t, err)
		whole, err := w.Client.Watch(t.Context(), spec)
		bt.Must(t, err)
		w.Run(t, "eval", tab, fmt.Sprintf(`await fetch("/away").catch(() => {});
			await new Promise((onload) => document.body.append(Object.assign(document.createElement("iframe"), {src: %q, onload})));
			setTimeout(() => { throw new Error("last") })`, w.Address("inner@b.site")))
		if all := heard(t, whole, "last"); !strings.Contains(all, `"text":"SECRET"`) || !strings.Contains(all, "x?SECRET") {
			t.Errorf("the person's console is %s", all)
		}
		lacks(t, heard(t, limited, "last"), "SECRET")
		acts(t, agent, wire.Act{Verb: wire.FinishWork}, "")
	})

	t.Run("incognito tabs and passwords are kept from it", func(t *testing.T) {
		watch, err := agent.Watch(t.Context(), bridge.WatchSpec{Events: model.MirrorEvents})
		bt.Must(t, err)
		w.Chrome(t, nil, `const {id, tabs} = await chrome.windows.create({incognito: true, url: %s});
			await chrome.tabGroups.update(await chrome.tabs.group({tabIds: tabs[0].id, createProperties: {windowId: id}}), {title: "HIDDEN"})`, w.Address("HIDDEN"))
		w.Loaded(t)
		w.Mirrored(t)
		hidden := w.Tab(t, "HIDDEN")
		acts(t, agent, wire.Act{Verb: wire.Arrange, Intent: intent.Intent{Kind: intent.Pin, Tabs: []model.TabID{hidden.ID}}}, model.TabNotFound)
		views, _ := json.Marshal([]wire.AgentView{
			acts(t, agent, wire.Act{Verb: wire.ListTabs}, ""),
			acts(t, agent, wire.Act{Verb: wire.Arrange, Intent: intent.Intent{Kind: intent.Pin, Query: "localhost"}}, ""),
		})
		if now := w.Tab(t, "HIDDEN"); now.Pinned || now.GroupID != hidden.GroupID || !w.Tab(t, "mine@shop").Pinned {
			t.Errorf("the browser is %s", bt.Dump(w.Truth(t)))
		}
		w.Chrome(t, nil, "await chrome.windows.remove(%s); await chrome.tabs.create({url: %s})", hidden.WindowID, strings.Replace(w.Address("last"), "//", "//me:PASSWORD@", 1))
		lacks(t, string(views)+heard(t, watch, "me:***@"), "HIDDEN", "PASSWORD", fmt.Sprint(hidden.ID), fmt.Sprint(hidden.WindowID))
	})

	t.Run("popups count", func(t *testing.T) {
		bt.Must(t, os.WriteFile(w.Paths.Config, []byte("session_tabs = 2\n"), 0o600))
		tab, before := open("opener"), w.Truth(t).TabCount()
		w.Fails(t, 1, "TAB_LIMIT_EXCEEDED", "eval", "--json", "--session", "robot", open("second"), "void open('/popup')")
		acts(t, agent, wire.Act{Verb: wire.CloseTab, Tab: tab}, "")
		if now := w.Truth(t).TabCount(); now != before {
			t.Errorf("there are %d tabs, not %d", now, before)
		}
	})

	t.Run("its sites do not pass to the next", func(t *testing.T) {
		w.Run(t, "session", "allow", "robot", "shop.localhost")
		w.Fails(t, 0, "shop.localhost", "session", "list", "--json")
		w.Run(t, "bridge", "stop")
		agent.Close()
		w.Connected(t, 1)
		acts(t, newAgent(t, w, wire.Agent{ID: "second"}), wire.Act{Verb: wire.ListTabs}, "")
		lacks(t, w.Run(t, "session", "list", "--json").Out, "shop.localhost")
	})
}

// A group can be shared only from a signed-in profile, so this browser is generated.
func TestAnAgentCannotEndASharedGroup(t *testing.T) {
	w, b := inProcess(t), modeltest.Generate(1, modeltest.Shape{Tabs: 6, Windows: 1, Groups: 1})
	g := b.OrderedGroups()[0]
	g.Shared = true
	w.Feed(t, b, wire.Protocol)
	w.Connected(t, 1)
	ungroup := intent.Intent{Kind: intent.Ungroup, Group: fmt.Sprint(g.ID)}
	acts(t, newAgent(t, w, wire.Agent{ID: "a", Level: wire.Organize}), wire.Act{Verb: wire.Arrange, Intent: ungroup}, model.NotOwned)
}
