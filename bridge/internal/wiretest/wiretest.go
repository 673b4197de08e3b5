// Package wiretest connects WebSockets in memory, so that tests of what speaks
// the wire need no port and can run on the fake clock of testing/synctest.
package wiretest

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/tabtiller/tabtiller/bridge/wire"
)

// Pipe returns the two ends of a WebSocket, which are closed when the test ends.
// It has no buffer: a write waits until the other end reads.
func Pipe(tb testing.TB) (client, server *websocket.Conn) {
	tb.Helper()
	clientEnd, serverEnd := net.Pipe()
	tb.Cleanup(func() {
		clientEnd.Close()
		serverEnd.Close()
	})
	upgraded := make(chan error, 1)
	go func() {
		var err error
		server, err = upgrade(serverEnd)
		upgraded <- err
	}()
	dialer := websocket.Dialer{
		NetDialContext: func(context.Context, string, string) (net.Conn, error) { return clientEnd, nil },
	}
	client, _, err := dialer.Dial("ws://pipe.invalid/", nil) //nolint:bodyclose // The library closes it.
	if err == nil {
		err = <-upgraded
	}
	if err != nil {
		tb.Fatal(err)
	}
	return client, server
}

// Serve runs a peer until the test ends, and gives its requests and notices to handle.
func Serve(tb testing.TB, p *wire.Peer, handle wire.Listener) {
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		_ = p.Serve(0, handle) // It always ends in the error of a closed connection.
	}()
	tb.Cleanup(func() {
		p.Close()
		<-stopped
	})
}

func upgrade(conn net.Conn) (*websocket.Conn, error) {
	buffered := bufio.NewReadWriter(bufio.NewReader(conn), bufio.NewWriter(conn))
	request, err := http.ReadRequest(buffered.Reader)
	if err != nil {
		return nil, err
	}
	return new(websocket.Upgrader).Upgrade(hijacker{httptest.NewRecorder(), conn, buffered}, request, nil)
}

// hijacker is the http.ResponseWriter that hands a connection to the Upgrader.
type hijacker struct {
	http.ResponseWriter
	conn     net.Conn
	buffered *bufio.ReadWriter
}

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) { return h.conn, h.buffered, nil }
