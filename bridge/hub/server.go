package hub

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/wire"
)

// maxStrangers is how many connections may be open without having proved
// themselves. Past it the oldest is dropped, so that those who never finish the
// handshake cannot keep out one who takes a millisecond over it.
const maxStrangers = 128

type strangers struct {
	mu    sync.Mutex
	conns []net.Conn
}

func (s *strangers) add(conn net.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conns = append(s.conns, conn)
	if len(s.conns) > maxStrangers {
		s.conns[0].Close()
		s.conns = slices.Delete(s.conns, 0, 1)
	}
}

func (s *strangers) remove(conn net.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conns = slices.DeleteFunc(s.conns, func(other net.Conn) bool { return other == conn })
}

// serve takes connections until the hub stops.
func (h *hub) serve(listener net.Listener) error {
	var unproven strangers
	var handlers sync.RWMutex // Close does not wait for handlers, so they hold this.
	server := &http.Server{
		ReadHeaderTimeout: 5 * time.Second, IdleTimeout: time.Second, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(h.Log.Handler(), slog.LevelWarn),
		ConnState: func(conn net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				unproven.add(conn)
			case http.StateClosed:
				unproven.remove(conn)
			}
		},
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			handlers.RLock()
			defer handlers.RUnlock()
			if h.ctx.Err() == nil {
				h.accept(w, r, &unproven)
			}
		}),
	}
	defer context.AfterFunc(h.ctx, func() { server.Close() })()
	err := server.Serve(listener)
	h.stop()
	handlers.Lock()
	defer handlers.Unlock()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// accept refuses foreign hosts and web origins before the upgrade. That keeps
// pages and rebound DNS names away; only the handshake says who someone is.
func (h *hub) accept(w http.ResponseWriter, r *http.Request, unproven *strangers) {
	origin := r.Header.Get("Origin")
	ownHost := r.Host == h.setup.Address() || r.Host == "localhost:"+strconv.Itoa(h.setup.Port)
	switch {
	case !ownHost, origin != "" && origin != extension.Origin:
		w.WriteHeader(http.StatusForbidden)
		return
	case r.URL.Path != wire.Path:
		// The extension's probe needs any answer at all.
		w.WriteHeader(http.StatusNoContent)
		return
	}
	upgrader := websocket.Upgrader{
		WriteBufferSize: 64 << 10,
		WriteBufferPool: &writeBuffers,
		CheckOrigin:     func(*http.Request) bool { return true },
	}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	defer context.AfterFunc(h.ctx, func() { conn.Close() })()
	role := wire.RoleOf(r.Header)
	err = wire.Admit(conn, r, h.setup.Secret, h.registry.Started)
	unproven.remove(conn.NetConn())
	switch {
	case err != nil:
		h.Log.Debug("refused a connection", "role", role)
	case role == wire.RoleBrowser:
		h.registry.Serve(wire.NewPeer(conn))
	default:
		h.serveClient(wire.NewPeer(conn))
	}
}

var writeBuffers sync.Pool
