package hub_test

import (
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/bridge"
	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/hub"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/modeltest"
)

func TestTheLinkHolds(t *testing.T) {
	w := bt.New(t, nil)
	w.KeepStorage().Start(t).Connected(t, 1).Arrange(t, "a b")
	mirror := func(t *testing.T) *model.Browser {
		state, err := w.Connected(t, 1).Client.State(bt.Context(t))
		bt.Must(t, err)
		return state.Browsers[0]
	}
	vouched := func(t *testing.T) {
		bt.Eventually(t, func() error {
			var noted bool
			if w.Chrome(t, &noted, `return (await chrome.storage.local.get()).witnesses.join().includes(%s)`, w.ID(t, "a")); !noted {
				return errors.New("no tab vouches for the run yet")
			}
			return nil
		})
	}
	first := mirror(t)

	t.Run("through what cannot be sent", func(t *testing.T) {
		watch, err := w.Client.Watch(t.Context(), bridge.WatchSpec{})
		bt.Must(t, err)
		w.Chrome(t, nil, `chrome.runtime.huge = () => "x".repeat(129 << 20)`)
		w.Fails(t, 1, "LIMIT_EXCEEDED", "call", "runtime.huge", "--json")
		w.Fails(t, 2, "UTF-8", "call", "tabs.query", "[{\"title\":\"\xff\"}]")
		w.Fails(t, 2, "UTF-8", "cdp", w.ID(t, "a"), "Runtime.evaluate", "{\"expression\":\"\xff\"}")
		w.Fails(t, 2, "UTF-8", "watch", "windows.onCreated", "--args", "[{\"windowTypes\":[\"\xff\"]}]")
		if batch, err := watch.Read(t.Context(), bridge.ReadOptions{}); err != nil || batch.Reset {
			t.Errorf("the link broke: %+v, %v", batch, err)
		}

		w.Chrome(t, nil, `chrome.idle = {onStateChanged: {addListener(tell) { tell("y".repeat(129 << 20)) }}}`)
		watch, err = w.Client.Watch(t.Context(), bridge.WatchSpec{Events: []string{"idle.onStateChanged"}})
		bt.Must(t, err)
		heard(t, watch, `"truncated":true`)
	})

	t.Run("not through a restart", func(t *testing.T) {
		vouched(t)
		bt.Must(t, w.Browser.Close())
		w.Connected(t, 0)
		w.Launch.Args = append(w.Launch.Args, "--restore-last-session")
		w.Start(t)
		if now := mirror(t); now.ID != first.ID || now.Run == first.Run {
			t.Errorf("%s in run %s became %s in run %s", first.ID, first.Run, now.ID, now.Run)
		}
	})

	t.Run("through a reload", func(t *testing.T) {
		first := mirror(t)
		w.Run(t, "set", "--window", 1, "--title", "Work")
		vouched(t)
		watch, err := w.Client.Watch(t.Context(), bridge.WatchSpec{})
		bt.Must(t, err)
		// Without developer mode, Chrome disables an unpacked extension that is reloaded.
		w.Chrome(t, nil, `await chrome.tabs.create({url: "chrome://extensions/"})`)
		w.Loaded(t)
		w.InPage(t, nil, "chrome://extensions/", `chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true})`)
		w.Chrome(t, nil, `setTimeout(() => chrome.runtime.reload(), 50)`)
		for batch, err := range watch.Follow(bt.Context(t), bridge.ReadOptions{}) {
			if bt.Must(t, err); batch.Reset {
				break
			}
		}
		if now := mirror(t); now.Run != first.Run || len(now.Notes.WindowNames) != 1 {
			t.Errorf("run %s became %s, with %+v", first.Run, now.Run, now.Notes)
		}
	})

	t.Run("and a copy takes another id", func(t *testing.T) {
		w.Run(t, "bridge", "stop")
		// The original's id is taken by the time that it connects.
		w.Chrome(t, nil, `globalThis.socket = WebSocket; WebSocket = undefined`)
		copied := modeltest.Generate(1, modeltest.Shape{Tabs: 1, Windows: 1})
		copied.ID = first.ID
		w.Connected(t, 0).Feed(t, copied, wire.Protocol)
		w.Connected(t, 1).Chrome(t, nil, `WebSocket = socket`)
		var id string
		w.Connected(t, 2).Chrome(t, &id, `return (await chrome.storage.local.get()).id`)
		if w.Fails(t, 0, id, "browsers", "--json"); id == first.ID {
			t.Error("the id is as it was")
		}
	})
}

func TestTheHubExitsAfterLingering(t *testing.T) {
	w, ctx := bt.New(t, nil), bt.Context(t)
	err := hub.Run(ctx, hub.Options{Paths: w.Paths, Log: slog.New(slog.DiscardHandler), Linger: time.Millisecond})
	if err != nil || ctx.Err() != nil {
		t.Errorf("the hub ended with %v, %v", err, ctx.Err())
	}
}

func TestTheHubLimitsWatches(t *testing.T) {
	w := inProcess(t)
	w.Feed(t, modeltest.Generate(1, modeltest.Shape{Tabs: 1, Windows: 1}), wire.Protocol)
	client := w.Connected(t, 1).Client
	for n := range wire.MaxWatches + 1 {
		if n%wire.MaxClientWatches == 0 {
			client = w.NewClient()
			defer client.Close()
		}
		if _, err := client.Watch(t.Context(), bridge.WatchSpec{}); (n == wire.MaxWatches) != (model.CodeOf(err) == model.LimitExceeded) {
			t.Fatalf("watch %d got %v", n+1, err)
		}
	}
}
