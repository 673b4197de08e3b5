package hub_test

import (
	"context"
	"log/slog"
	"os"
	"testing"
	"time"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/hub"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/modeltest"
)

func TestACloseMakesSureThatItsRecordIsOnDisk(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a b")
	w.Run(t, "pin", w.ID(t, "a"))
	bt.Must(t, os.Remove(w.Paths.InState("history.jsonl")))
	w.Run(t, "close", w.ID(t, "b"))
	w.KillHub(t)
	w.Connected(t, 1).Run(t, "undo")
	w.Is(t, "^a b")
}

func TestAnIntentFromAnEarlierRunIsRefused(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a b")
	stale := intent.Intent{Kind: intent.Close, Run: "an earlier run", Tabs: []model.TabID{w.ID(t, "b")}}
	if _, err := w.Client.Do(t.Context(), stale, nil); model.CodeOf(err) != model.TabNotFound {
		t.Errorf("the close ended with %v", err)
	}
}

func TestAStepUnderWayCannotBeUndone(t *testing.T) {
	w := bt.Shared(t).Arrange(t, "a draft")
	session := w.InPage(t, nil, "draft", `onbeforeunload = (e) => e.preventDefault(); 0`)
	bt.Must(t, w.Browser.CDP(t.Context(), session, "Page.enable", nil, nil))
	closing := intent.Intent{Kind: intent.Close, Tabs: []model.TabID{w.ID(t, "draft")}}
	waiting, closed := make(chan intent.Progress, 100), make(chan error, 1)
	go func() {
		_, err := w.Client.Do(bt.Context(t), closing, func(p intent.Progress) { waiting <- p })
		closed <- err
	}()
	select {
	case <-waiting:
	case err := <-closed:
		t.Fatalf("the close did not wait: %v", err)
	}
	w.Fails(t, 1, "still under way", "undo")
	bt.Must(t, w.Browser.CDP(t.Context(), session, "Page.handleJavaScriptDialog", map[string]any{"accept": true}, nil))
	bt.Must(t, <-closed)
}

func TestAnAgentCannotReadAPageThatArrivesDuringItsCall(t *testing.T) {
	w := bt.New(t, nil)
	relay := w.Relay(t)
	w.Start(t).Connected(t, 1).Arrange(t, "a")
	agent := w.Client.NewAgent(wire.Agent{ID: "reader", Session: "reader", Sites: []string{"shop.localhost"}})
	defer agent.Close()
	// Waiting for the page would attach the debugger.
	tab := acts(t, agent, wire.Act{Verb: wire.OpenTab, URL: w.Address("cart@shop")}, "").Tab
	w.Loaded(t)
	w.Mirrored(t)
	relay.Judge(func(call wire.NativeCall) bt.Fate {
		if call.Method == "debugger.attach" {
			w.Navigate(t, "cart@shop", "secret@bank")
		}
		return bt.Pass
	})
	if value, err := agent.Eval(t.Context(), tab, "document.title"); model.CodeOf(err) != model.SiteNotAllowed {
		t.Errorf("the agent got %+v, %v", value, err)
	}
	w.Tab(t, "secret@bank")
}

// lingering runs a hub that ends as soon as it is idle, and returns a channel that closes then.
func lingering(t *testing.T, w *bt.World) <-chan struct{} {
	ctx, stop := context.WithCancel(t.Context())
	ready, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		options := hub.Options{Paths: w.Paths, Log: slog.New(slog.DiscardHandler), Linger: time.Millisecond, Ready: func() { close(ready) }}
		if err := hub.Run(ctx, options); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() {
		stop()
		<-ended
	})
	select {
	case <-ready:
	case <-ended:
	}
	return ended
}

func TestAHubStaysWhileABrowserIsConnected(t *testing.T) {
	w := bt.New(t, nil)
	withBrowser := lingering(t, w)
	w.Feed(t, modeltest.Generate(1, modeltest.Shape{Tabs: 1, Windows: 1}), wire.Protocol)
	// By the time that two later hubs have gone, one after the other, the first would have too.
	for range 2 {
		select {
		case <-lingering(t, bt.New(t, nil)):
		case <-time.After(bt.Patience):
			t.Fatal("an idle hub stays")
		}
	}
	select {
	case <-withBrowser:
		t.Error("the hub has left its browser")
	default:
	}
}
