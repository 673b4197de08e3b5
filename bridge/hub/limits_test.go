package hub_test

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/hub"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/modeltest"
)

// inProcess runs a hub in the test, and checks at the end that it leaked no goroutine.
func inProcess(tb testing.TB) *browsertest.World {
	tb.Helper()
	before := goleak.IgnoreCurrent()
	tb.Cleanup(func() { goleak.VerifyNone(tb, before) })
	w := browsertest.New(tb, nil)
	log, err := os.Create(w.Paths.Log()) // The world fails the test at an error in it.
	browsertest.Must(tb, err)
	tb.Cleanup(func() { log.Close() })
	ctx, stop := context.WithCancel(context.Background())
	ready, ended := make(chan struct{}), make(chan error)
	go func() {
		ended <- hub.Run(ctx, hub.Options{Paths: w.Paths, Log: slog.New(slog.NewTextHandler(log, nil)), Ready: func() { close(ready) }})
	}()
	tb.Cleanup(func() { stop(); browsertest.Must(tb, <-ended) })
	<-ready
	return w
}

func TestTwentyThousandTabsAndAClientThatFallsBehind(t *testing.T) {
	w, b := inProcess(t), modeltest.Generate(7, modeltest.Shape{Tabs: 20_000, Windows: 100, Groups: 400})
	feeder := w.Feed(t, b, wire.Protocol)
	w.Connected(t, 1)
	first, err := w.Client.Next(t.Context(), false)
	if err != nil || first.State.Browsers[0].TabCount() != 20_000 {
		t.Fatalf("the snapshot did not pass: %v", err)
	}
	const events = 12_000
	for i := range events {
		feeder.Retitle(*b.Windows[0].Tabs[1], fmt.Sprint("title number ", i+1))
	}
	browsertest.Eventually(t, func() error {
		if tabs, err := w.Client.Tabs(t.Context(), fmt.Sprintf(`"title number %d"`, events)); len(tabs) == 0 {
			return fmt.Errorf("the hub is held up: %w", err)
		}
		return nil
	})
	if behind, err := w.Client.Next(t.Context(), false); err != nil || behind.State == nil || behind.Lost != events {
		t.Errorf("a client that missed %d events was told of %d: %v", events, behind.Lost, err)
	}
}

func TestEqualIDsInTwoBrowsersAreNeverConfused(t *testing.T) {
	w := inProcess(t)
	for _, name := range []string{"home", "work"} {
		b := modeltest.Generate(1, modeltest.Shape{Tabs: 4, Windows: 1, Groups: 1})
		b.ID, b.Name = name, name
		w.Feed(t, b, wire.Protocol)
	}
	w.Connected(t, 2)
	for _, args := range [][]any{{"close", 1_000_000_001}, {"adopt", 1_000_000_001}, {"peek", 1_000_000_001}, {"ungroup", "--group", 100}, {"sort", "--window", 5000}, {"call", "tabs.query"}} {
		w.Fails(t, 2, "say which with --browser", args...)
	}
	w.Fails(t, 0, "tabs.remove", "close", 1_000_000_001, "--browser", "work", "--dry-run")
}

func TestPastALimitComesAClearRefusal(t *testing.T) {
	w := inProcess(t)
	for range 400 {
		idle, err := net.Dial("tcp", w.Setup.Address())
		browsertest.Must(t, err)
		defer idle.Close()
	}
	w.Run(t, "bridge", "status")

	greedy := w.Dial(t, wire.RoleClient)
	for id := range int64(1026) {
		send(greedy, wire.Header{ID: id + 1, Op: string(wire.OpFollow)}, nil)
	}
	for refused := false; !refused; {
		_, answer, err := greedy.ReadMessage()
		browsertest.Must(t, err)
		refused = strings.Contains(string(answer), "1024 requests waiting, which is the limit")
	}

	// A frame that announces too much is refused before any of it is read.
	boaster := w.Dial(t, wire.RoleClient)
	_, err := boaster.NetConn().Write([]byte{0x81, 0xff, 0, 0, 0, 0, 0x10, 0, 0, 0, 1, 2, 3, 4})
	browsertest.Must(t, err)
	if _, _, err := boaster.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseMessageTooBig) {
		t.Errorf("a message of 256 MiB got %v", err)
	}

	for n := 0; ; n++ {
		client := bridge.New(bridge.Options{Paths: w.Paths, NoStart: true})
		defer client.Close()
		if _, err := client.Status(t.Context(), false); model.CodeOf(err) == model.LimitExceeded && n >= 250 {
			break
		} else if err != nil || n > 256 {
			t.Fatalf("client %d got %v", n, err)
		}
	}
}

// No message, however malformed, may crash or wedge the hub.
func FuzzRequests(f *testing.F) {
	for _, seed := range []string{
		"", "{}", "{\"id\":1}\n", "{\"id\":1,\"op\":\"list\"}\n{\"of\":\"tabs\",\"columns\":[\"x\"]}", "{\"id\":1,\"op\":\"nope\"}\n[",
		"{\"id\":1,\"op\":\"do\"}\n{\"intent\":{\"kind\":\"move\",\"tabs\":[1000000002],\"index\":-9,\"into\":\"100\",\"dryRun\":true}}",
		"{\"id\":1,\"op\":\"do\"}\n{\"intent\":{\"kind\":\"arrange\",\"edit\":{\"to\":{\"strips\":[null]}}}}",
		"{\"id\":1,\"op\":\"do\"}\n{\"intent\":{\"kind\":\"arrange\",\"edit\":{\"to\":{\"strips\":[{\"slots\":[{\"t\":1000000002,\"g\":5}]}]}}}}",
		"{\"id\":1,\"op\":\"restore\"}\n{\"layout\":{\"windows\":[{\"tabs\":[{\"url\":\"a.b\",\"group\":3}]}]},\"dryRun\":true}",
		"{\"id\":1,\"op\":\"do\"}\n{\"intent\":{\"kind\":\"nudge\",\"query\":\"e\",\"steps\":-9223372036854775808}}",
	} {
		f.Add([]byte(seed))
	}
	w := inProcess(f)
	w.Feed(f, modeltest.Generate(1, modeltest.Shape{Tabs: 12, Windows: 2, Groups: 2}), wire.Protocol)
	w.Connected(f, 1)
	f.Fuzz(func(t *testing.T, message []byte) {
		header, _, malformed := wire.Decode(message)
		if strings.EqualFold(header.Op, string(wire.OpStop)) {
			t.Skip("that one is meant to end the hub")
		}
		conn := w.Dial(t, wire.RoleClient)
		_ = conn.WriteMessage(websocket.TextMessage, message)
		send(conn, wire.Header{ID: header.ID + 1 | 1<<40, Op: string(wire.OpStatus)}, nil)
		if _, _, err := conn.ReadMessage(); err != nil && malformed == nil {
			t.Errorf("the hub hung up: %v", err)
		}
		_, err := w.Client.Tabs(browsertest.Context(t), "")
		browsertest.Must(t, err)
	})
}
