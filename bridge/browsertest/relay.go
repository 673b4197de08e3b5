package browsertest

import (
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/wire"
)

// Fate is what a Relay does with a call.
type Fate int

// The fates.
const (
	Pass Fate = iota
	// Cut ends the connection instead, and PassAndCut once Chrome has the call.
	Cut
	PassAndCut
	// Refuse answers with an error, as if from Chrome.
	Refuse
)

// Relay stands between the extension and the hub, to see their calls and to
// break their connection.
type Relay struct {
	mu     sync.Mutex
	fate   func(wire.NativeCall) Fate
	silent map[*websocket.Conn]bool
}

// Relay has the extension dial a relay from now on. Call it before Start.
func (w *World) Relay(tb testing.TB) *Relay {
	tb.Helper()
	r := &Relay{silent: map[*websocket.Conn]bool{}}
	w.PairWith(tb, func(browser *websocket.Conn, request *http.Request) {
		hub, _, err := websocket.DefaultDialer.Dial(w.Setup.URL()+"?"+request.URL.RawQuery, http.Header{"Origin": {extension.Origin}}) //nolint:bodyclose // The library closes it.
		if err != nil {
			return
		}
		r.mu.Lock()
		r.silent[hub] = false
		r.mu.Unlock()
		r.carry(browser, hub)
	}, func() bool {
		conn, err := net.Dial("tcp", w.Setup.Address())
		return err == nil && conn.Close() == nil
	})
	return r
}

// PairWith points the extension at a server of the test's own, which answers its
// probes while up says so and hands its sockets to serve.
func (w *World) PairWith(tb testing.TB, serve func(*websocket.Conn, *http.Request), up func() bool) {
	tb.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if !up() {
			panic(http.ErrAbortHandler)
		}
		if r.URL.Path != wire.Path {
			return
		}
		if conn, err := (&websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}).Upgrade(rw, r, nil); err == nil {
			defer conn.Close()
			serve(conn, r)
		}
	}))
	tb.Cleanup(server.Close)
	pairing, _ := json.Marshal(map[string]any{"port": server.Listener.Addr().(*net.TCPAddr).Port, "secret": w.Setup.Secret})
	Must(tb, os.WriteFile(filepath.Join(w.Setup.ExtensionDir, "pairing.json"), pairing, 0o600))
}

// Judge has fate decide each native call from now on; with nil all pass. It is
// called with the relay locked.
func (r *Relay) Judge(fate func(wire.NativeCall) Fate) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fate = fate
}

// Silence has the present connections carry nothing more, yet never close: what
// is left of a socket after the machine has slept.
func (r *Relay) Silence() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for conn := range r.silent {
		r.silent[conn] = true
	}
}

func (r *Relay) carry(browser, hub *websocket.Conn) {
	pump := func(from, to *websocket.Conn) {
		for fate := Pass; fate == Pass || fate == Refuse; {
			_, message, err := from.ReadMessage()
			header, body, _ := wire.Decode(message)
			var call wire.NativeCall
			r.mu.Lock()
			fate = Pass
			if header.Op == wire.ExtCall && r.fate != nil && json.Unmarshal(body, &call) == nil {
				fate = r.fate(call)
			}
			silent := r.silent[hub]
			r.mu.Unlock()
			if fate == Refuse {
				message, _ = wire.Encode(header, wire.NativeCall{Method: "refused." + call.Method})
			}
			if err != nil && silent {
				return
			}
			if err != nil || fate == Cut {
				break
			}
			if !silent {
				_ = to.WriteMessage(websocket.TextMessage, message) // Its own reader sees it end.
			}
		}
		from.Close()
		to.Close()
	}
	var pumps sync.WaitGroup
	pumps.Go(func() { pump(hub, browser) })
	pump(browser, hub)
	pumps.Wait()
	hub.Close()
}
