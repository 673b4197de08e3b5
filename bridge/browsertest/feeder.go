package browsertest

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// Dial makes a connection that has proved itself to the running hub.
func (w *World) Dial(tb testing.TB, role wire.Role) (conn *websocket.Conn) {
	tb.Helper()
	header := http.Header{}
	if role == wire.RoleBrowser {
		header.Set("Origin", extension.Origin)
	}
	Eventually(tb, func() (err error) {
		conn, _, err = wire.Dial(Context(tb), w.Setup.URL(), w.Setup.Secret, header)
		return err
	})
	tb.Cleanup(func() { conn.Close() })
	return conn
}

// Feeder gives the hub a generated snapshot and events over the wire, for sizes
// that no real browser here can hold. It refuses every change.
type Feeder struct{ peer *wire.Peer }

// Feed connects a feeder that shows b and speaks a protocol, to the running hub.
func (w *World) Feed(tb testing.TB, b *model.Browser, protocol int) *Feeder {
	tb.Helper()
	return w.FeedPages(tb, b, protocol, nil)
}

// FeedPages is Feed for a browser whose pages have text, unless texts is nil.
func (w *World) FeedPages(tb testing.TB, b *model.Browser, protocol int, texts map[model.TabID]wire.PageText) *Feeder {
	tb.Helper()
	f := &Feeder{wire.NewPeer(w.Dial(tb, wire.RoleBrowser))}
	answers := map[string]any{
		"windows.getLastFocused": model.Window{ID: b.LastFocused}, "windows.getAll": b.Windows,
		"tabGroups.query": slices.Collect(maps.Values(b.Groups)), "sessions.getRecentlyClosed": []any{},
	}
	go f.peer.Serve(0, func(header wire.Header, body []byte) { //nolint:errcheck // It ends with the test.
		reply, answer := wire.Header{ID: header.ID}, any(nil)
		var call wire.NativeCall
		if header.Op == wire.ExtAbout {
			answer = wire.About{Protocol: protocol, ID: b.ID, Run: b.Run, Brand: b.Name, Pages: texts != nil, Archives: texts != nil}
		} else if id, err := strconv.Atoi(string(body)); header.Op == wire.ExtText && err == nil {
			answer = texts[model.TabID(id)]
		} else if header.Op == wire.ExtCall && json.Unmarshal(body, &call) == nil {
			answer = answers[call.Method]
			if answer == nil {
				reply.Error = &model.Error{Code: model.BrowserError, Message: "a generated browser cannot do " + call.Method}
			}
		}
		_ = f.peer.Send(reply, answer)
	})
	return f
}

// Retitle sends the event of a tab getting a new title.
func (f *Feeder) Retitle(t model.Tab, title string) {
	t.Title = title
	e := model.NewEvent(model.TabUpdated, t.ID, model.Change{Title: &title}, t)
	_ = f.peer.Send(wire.Header{Op: wire.ExtEvent}, wire.NativeEvent{Key: e.Name, Args: e.Args, Time: time.Now().UnixMilli()}) // Whoever awaits the title notices.
}

// Close disconnects the feeder.
func (f *Feeder) Close() { f.peer.Close() }
