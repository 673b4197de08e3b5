package wire

import (
	"errors"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/tabtiller/tabtiller/model"
)

// Limits on one connection, far above real use: a snapshot of 20,000 tabs is
// about 10 MiB.
const (
	MaxMessage = 128 << 20
	MaxPending = 50_000
	// maxQueued is how far a peer may fall behind before it is cut off.
	maxQueued = 2 * MaxMessage
)

// ErrClosed is the error of a request that was never sent.
var ErrClosed = errors.New("the connection is closed")

// Peer is one end of a connection. Sending never blocks, and messages leave in
// the order in which they were sent.
type Peer struct {
	conn *websocket.Conn
	done chan struct{}
	// notify tells the writer that queue has a message.
	notify chan struct{}

	mu      sync.Mutex
	closed  bool
	queue   [][]byte
	queued  int
	lastID  int64
	pending map[int64]Listener
}

// Listener is given each progress report and then the reply to a request. It
// runs on the reading goroutine, in order with all else that arrives.
type Listener func(Header, []byte)

// NewPeer takes over a connection. Nothing moves until Serve is called.
func NewPeer(conn *websocket.Conn) *Peer {
	return &Peer{conn: conn, done: make(chan struct{}), notify: make(chan struct{}, 1), pending: map[int64]Listener{}}
}

// Serve runs the connection until it ends, or until nothing has arrived for
// idleTimeout, if that is not zero. Requests and notices go to handle.
func (p *Peer) Serve(idleTimeout time.Duration, handle Listener) error {
	var writer sync.WaitGroup
	writer.Go(p.write)
	defer writer.Wait()
	defer p.failPending()
	for {
		deadline := time.Time{}
		if idleTimeout > 0 {
			deadline = time.Now().Add(idleTimeout)
		}
		_ = p.conn.SetReadDeadline(deadline) // A broken socket fails the read below.
		header, body, err := read(p.conn, MaxMessage)
		if err != nil {
			return err
		}
		answersRequest := header.ID != 0 && (header.Op == "" || header.Op == OpProgress)
		if !answersRequest {
			handle(header, body)
			continue
		}
		p.mu.Lock()
		listener := p.pending[header.ID]
		if header.Op == "" {
			delete(p.pending, header.ID)
		}
		p.mu.Unlock()
		if listener != nil {
			listener(header, body)
		}
	}
}

func (p *Peer) write() {
	for {
		select {
		case <-p.done:
			return
		case <-p.notify:
		}
		p.mu.Lock()
		queue := p.queue
		p.queue = nil
		p.queued = 0
		p.mu.Unlock()
		for _, message := range queue {
			if p.conn.WriteMessage(websocket.TextMessage, message) != nil {
				p.Close()
				return
			}
		}
	}
}

// failPending closes the connection and fails the requests that await a reply.
func (p *Peer) failPending() {
	p.Close()
	p.mu.Lock()
	pending := p.pending
	p.pending = nil
	p.mu.Unlock()
	lost := &model.Error{
		Code: model.OutcomeUnknown,
		Message: "the connection broke before the answer came, so it may or may not have happened; " +
			"it was not sent again",
	}
	for id, listener := range pending {
		listener(Header{ID: id, Error: lost}, nil)
	}
}

// Close ends the connection. It may be called again.
func (p *Peer) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closeLocked()
}

func (p *Peer) closeLocked() {
	if !p.closed {
		p.closed = true
		close(p.done)
		p.conn.Close()
	}
}

// Done is closed when the connection has ended.
func (p *Peer) Done() <-chan struct{} { return p.done }

// Send queues a reply or a notice.
func (p *Peer) Send(header Header, body any) error {
	message, err := Encode(header, body)
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queued += len(message)
	if p.queued > maxQueued {
		p.closeLocked()
	}
	if p.closed {
		return ErrClosed
	}
	p.queue = append(p.queue, message)
	select {
	case p.notify <- struct{}{}:
	default:
	}
	return nil
}

// Start sends a request and returns its id. After an error nothing was sent.
func (p *Peer) Start(op string, body any, listener Listener) (int64, error) {
	p.mu.Lock()
	if p.closed {
		p.mu.Unlock()
		return 0, ErrClosed
	}
	if len(p.pending) >= MaxPending {
		p.mu.Unlock()
		return 0, model.Errorf(model.LimitExceeded, "%d calls are waiting for an answer, which is the limit", MaxPending)
	}
	p.lastID++
	id := p.lastID
	p.pending[id] = listener
	p.mu.Unlock()
	err := p.Send(Header{ID: id, Op: op}, body)
	if err != nil {
		p.Forget(id)
	}
	return id, err
}

// Forget stops listening for a request's reply.
func (p *Peer) Forget(id int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.pending, id)
}
