package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const maxLine = 8 << 20

// transport is the SDK's stdio, except that a bad line gets an error in place of ending the
// server, and a cancelled call gets no answer.
type transport struct {
	mcp.Connection
	in  io.Reader
	out *lineWriter

	mu sync.Mutex
	// cancelled has the calls that are under way, and whether the client has cancelled each.
	cancelled map[jsonrpc.ID]bool
}

// lineWriter keeps apart the lines of its writers, each of which writes a whole one at a time.
type lineWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *lineWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(line)
}

func (*lineWriter) Close() error { return nil }

func newTransport(in io.Reader, out io.Writer) *transport {
	return &transport{in: in, out: &lineWriter{out: out}, cancelled: map[jsonrpc.ID]bool{}}
}

// Connect implements mcp.Transport.
func (t *transport) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	checked, feed := io.Pipe()
	t.Connection, err = (&mcp.IOTransport{Reader: checked, Writer: t.out}).Connect(ctx)
	if err == nil {
		go t.passLines(feed)
	}
	return t, err
}

// passLines gives the SDK the good lines, until the input ends.
func (t *transport) passLines(feed io.WriteCloser) {
	defer feed.Close()
	lines := bufio.NewReader(t.in)
	for {
		line, err := readLine(lines)
		if len(line) > 0 && t.check(line) {
			_, failure := feed.Write(append(line, '\n'))
			err = errors.Join(err, failure)
		}
		if err != nil {
			return
		}
	}
}

// readLine keeps only enough of a line to show that it is too long.
func readLine(r *bufio.Reader) (line []byte, err error) {
	for {
		chunk, err := r.ReadSlice('\n')
		if len(line) <= maxLine {
			line = append(line, chunk...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimSpace(line), err
		}
	}
}

// check answers a line that is no message, and reports whether it is one.
func (t *transport) check(line []byte) bool {
	switch {
	case len(line) > maxLine:
		t.refuse(nil, jsonrpc.CodeInvalidRequest, "the line is longer than 8 MiB")
		return false
	case !json.Valid(line):
		t.refuse(nil, jsonrpc.CodeParseError, "the line is not JSON")
		return false
	case line[0] == '[':
		return true // Read answers a bad batch.
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		fields := fieldsOf(line)
		t.refuse(fields.take("id"), jsonrpc.CodeInvalidRequest, "the line is not a JSON-RPC 2.0 message")
		return false
	}
	if request, ok := message.(*jsonrpc.Request); ok {
		t.track(request)
	}
	return true
}

func (t *transport) refuse(rawID json.RawMessage, code int64, message string) {
	var id any
	if json.Unmarshal(rawID, &id) == nil {
		if _, err := jsonrpc.MakeID(id); err != nil {
			id = nil
		}
	}
	line := mustEncode(map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc.Error{Code: code, Message: message}})
	_, _ = t.out.Write(append(line, '\n')) // A client that has gone ends the input too.
}

func (t *transport) track(request *jsonrpc.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if request.IsCall() {
		t.cancelled[request.ID] = false
		return
	}
	var params mcp.CancelledParams
	if request.Method != "notifications/cancelled" || json.Unmarshal(request.Params, &params) != nil {
		return
	}
	id, _ := jsonrpc.MakeID(params.RequestID) // A bad one is no call's.
	if _, underWay := t.cancelled[id]; underWay {
		t.cancelled[id] = true
	}
}

// Read implements mcp.Connection.
func (t *transport) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		message, err := t.Connection.Read(ctx)
		if err == nil || ctx.Err() != nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrClosedPipe) {
			return message, err
		}
		t.refuse(nil, jsonrpc.CodeInvalidRequest, "the line is not a batch of JSON-RPC 2.0 messages")
	}
}

// Write implements mcp.Connection.
func (t *transport) Write(ctx context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		t.mu.Lock()
		cancelled := t.cancelled[response.ID]
		delete(t.cancelled, response.ID)
		t.mu.Unlock()
		if cancelled {
			return nil
		}
	}
	return t.Connection.Write(ctx, message)
}
