package browsers

import (
	"cmp"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// maxBacklog is how many bytes of events may wait for a client. One that falls
// further behind gets a new snapshot instead; it is never waited for.
const maxBacklog = 4 << 20

// feed is what a client that follows the browsers has yet to be told.
type feed struct {
	// current says that its snapshot and the backlog still add up to the truth.
	current bool
	backlog []model.Event
	// size is that of the backlog, and lost counts the events that were dropped from it.
	size, lost int
}

// Publish passes an event of a browser on to every follower.
func (tx *Tx) Publish(b *Browser, e model.Event) {
	e.Browser = b.ID
	size := 100
	for _, arg := range e.Args {
		size += len(arg)
	}
	for _, f := range tx.feeds {
		switch {
		case !f.current && f.lost > 0:
			f.lost++
		case !f.current:
		case f.size+size > maxBacklog:
			*f = feed{lost: len(f.backlog) + 1}
		default:
			f.backlog = append(f.backlog, e)
			f.size += size
		}
	}
	tx.registry.seq.Add(1)
	tx.Notify()
}

// republish has every follower take a new snapshot.
func (tx *Tx) republish() {
	for _, f := range tx.feeds {
		*f = feed{lost: f.lost + len(f.backlog)}
	}
	tx.registry.seq.Add(1)
	tx.Notify()
}

// Unfollow forgets a client that has left.
func (tx *Tx) Unfollow(client *rpc.Client) { delete(tx.feeds, client) }

func (tx *Tx) state(conns []*Conn) *model.State {
	state := &model.State{Browsers: []*model.Browser{}}
	for _, c := range conns {
		state.Browsers = append(state.Browsers, c.Mirror(tx))
	}
	for _, id := range tx.Absent() {
		state.Away = append(state.Away, tx.Name(id))
	}
	return state
}

// State answers wire.OpState.
func (r *Registry) State(req rpc.Request, target wire.Target) (encoded wire.Verbatim, err error) {
	conns, err := r.Find(req, target.Browser)
	if err != nil {
		return nil, err
	}
	r.Do(func(tx *Tx) { encoded, err = wire.Append(nil, tx.state(conns)) })
	return encoded, err
}

// Follow answers wire.OpFollow. It takes the snapshot and starts the backlog in one
// transaction, so that no event falls between them.
func (r *Registry) Follow(req rpc.Request, follow wire.FollowRequest) (wire.Verbatim, error) {
	var f *feed
	r.Do(func(tx *Tx) { f = tx.feeds[req.Client] })
	if f == nil {
		r.AwaitExpected(req)
		f = &feed{}
	}
	var snapshot []byte
	var events wire.Update
	var encodeErr error
	err := r.Await(req, func(tx *Tx) bool {
		switch {
		case follow.Fresh || !f.current:
			snapshot, encodeErr = wire.Append(nil, wire.Update{State: tx.state(tx.Connected()), Lost: f.lost, Seq: r.Seq()})
		case len(f.backlog) > 0:
			events = wire.Update{Events: f.backlog, Seq: r.Seq()}
		default:
			return false
		}
		*f = feed{current: true}
		tx.feeds[req.Client] = f
		return true
	})
	if err != nil || events.Events == nil {
		return snapshot, cmp.Or(err, encodeErr)
	}
	return wire.Append(nil, events)
}
