package launch

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
)

// ErrClosed is the error of a call to a browser that has quit.
var ErrClosed = errors.New("the browser has quit")

var errDetached = errors.New("the target has gone")

type object = map[string]any

type request struct {
	ID        int64  `json:"id"`
	SessionID string `json:"sessionId,omitempty"`
	Method    string `json:"method"`
	Params    any    `json:"params,omitempty"`
}

type reply struct {
	result json.RawMessage
	err    error
}

type waiter struct {
	sessionID string
	reply     chan reply
}

// pipe speaks the DevTools protocol: JSON messages, each ended by a NUL.
type pipe struct {
	lastID  atomic.Int64
	waiting sync.Map // request id to waiter
	out     chan []byte
	closed  chan struct{}
}

func newPipe(r io.Reader, w io.Writer) *pipe {
	p := &pipe{out: make(chan []byte), closed: make(chan struct{})}
	go p.read(bufio.NewReader(r))
	go p.write(w)
	return p
}

// write runs apart from the callers so that a stuck browser cannot hold one past its deadline.
func (p *pipe) write(w io.Writer) {
	for {
		select {
		case message := <-p.out:
			_, _ = w.Write(message) // read reports a broken pipe
		case <-p.closed:
			return
		}
	}
}

func (p *pipe) read(r *bufio.Reader) {
	defer close(p.closed)
	for {
		data, err := r.ReadBytes(0)
		if err != nil {
			return
		}
		var message struct {
			ID     int64
			Result json.RawMessage
			Error  *struct{ Message string }
			Method string
			Params struct{ SessionID string }
		}
		if json.Unmarshal(data[:len(data)-1], &message) != nil {
			continue
		}
		switch {
		case message.Error != nil:
			p.answer(message.ID, reply{err: errors.New(message.Error.Message)})
		case message.ID != 0:
			p.answer(message.ID, reply{result: message.Result})
		case message.Method == "Target.detachedFromTarget":
			// Chrome never answers the calls that a detached session had in flight.
			for id, w := range p.waiting.Range {
				if w.(waiter).sessionID == message.Params.SessionID {
					p.answer(id.(int64), reply{err: errDetached})
				}
			}
		}
	}
}

func (p *pipe) answer(id int64, r reply) {
	if w, ok := p.waiting.LoadAndDelete(id); ok {
		w.(waiter).reply <- r
	}
}

func (p *pipe) call(ctx context.Context, sessionID, method string, params any) (json.RawMessage, error) {
	id := p.lastID.Add(1)
	message, err := json.Marshal(request{id, sessionID, method, params})
	if err != nil {
		return nil, err
	}
	message = append(message, 0)
	w := waiter{sessionID, make(chan reply, 1)}
	p.waiting.Store(id, w)
	defer p.waiting.Delete(id)
	for out := p.out; ; {
		select {
		case out <- message:
			out = nil
		case r := <-w.reply:
			return r.result, r.err
		case <-p.closed:
			return nil, ErrClosed
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// CDP makes one DevTools protocol call and decodes its reply into result,
// unless that is nil. An empty sessionID addresses the browser itself. CDP is
// safe for concurrent use.
func (b *Browser) CDP(ctx context.Context, sessionID, method string, params, result any) error {
	raw, err := b.pipe.call(ctx, sessionID, method, params)
	if err == nil && result != nil {
		err = json.Unmarshal(raw, result)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	return nil
}
