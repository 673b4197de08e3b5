package wire

import (
	"context"
	"time"

	"github.com/segmentio/encoding/json"
)

// Reply is the answer to a request. It may have both a body and an error.
type Reply struct {
	Header
	Body json.RawMessage
	// Took is the time from sending to the answer.
	Took time.Duration
}

// Err returns the reply's error, if it has one.
func (r Reply) Err() error {
	if r.Error == nil {
		return nil
	}
	return r.Error
}

// Pending is a request that is on its way.
type Pending struct {
	peer  *Peer
	id    int64
	reply chan Reply
	err   error
}

// Ask sends a request without waiting for its reply. Progress may be nil.
func (p *Peer) Ask(op string, body any, progress func([]byte)) *Pending {
	pending := &Pending{peer: p, reply: make(chan Reply, 1)}
	sent := time.Now()
	pending.id, pending.err = p.Start(op, body, func(header Header, body []byte) {
		if header.Op == "" {
			select {
			case pending.reply <- Reply{header, body, time.Since(sent)}:
			default:
			}
		} else if progress != nil {
			progress(body)
		}
	})
	return pending
}

// Refused returns a request that was not sent, for the reason given.
func Refused(err error) *Pending { return &Pending{err: err} }

// Wait returns the reply. If ctx ends first it returns ctx's error, and Wait
// may be called again, or else Abandon.
func (r *Pending) Wait(ctx context.Context) (Reply, error) {
	if r.err != nil {
		return Reply{}, r.err
	}
	select {
	case reply := <-r.reply:
		return reply, reply.Err()
	case <-ctx.Done():
		return Reply{}, ctx.Err()
	}
}

// Cancel asks the other end to stop. It still replies.
func (r *Pending) Cancel() {
	if r.err == nil {
		_ = r.peer.Send(Header{ID: r.id, Op: OpCancel}, nil) // A closed connection has cancelled it.
	}
}

// Abandon gives up on the reply.
func (r *Pending) Abandon() {
	if r.err == nil {
		r.peer.Forget(r.id)
	}
}
