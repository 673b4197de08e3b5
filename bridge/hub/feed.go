package hub

import (
	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// maxBacklog is how many bytes of events may wait for a client. One that falls
// further behind gets a new snapshot instead; it is never waited for.
const maxBacklog = 4 << 20

// feed is what a client has yet to be told.
type feed struct {
	// following says that it has had a snapshot, and current that the snapshot
	// and the backlog still add up to the truth.
	following, current bool
	backlog            []model.Event
	size, lost         int
}

func (h *Hub) installFeed() {
	handleEncoded(h, wire.OpFollow, h.follow)
	handleEncoded(h, wire.OpState, func(r request, target wire.Target) (encoded json.RawMessage, err error) {
		browsers, err := h.ready(r, target.Browser)
		if err == nil {
			h.locked(func() { encoded, err = json.Append(nil, stateOf(browsers), 0) })
		}
		return encoded, err
	})
}

func stateOf(browsers []*browser) *model.State {
	state := &model.State{Browsers: []*model.Browser{}}
	for _, b := range browsers {
		state.Browsers = append(state.Browsers, b.mirror)
	}
	return state
}

// publish passes an event on to every follower. The caller holds mu.
func (b *browser) publish(e model.Event) {
	h := b.hub
	e.Browser = b.mirror.ID
	size := 100
	for _, arg := range e.Args {
		size += len(arg)
	}
	for c := range h.clients {
		switch f := &c.feed; {
		case !f.current && f.lost > 0:
			f.lost++
		case !f.current:
		case f.size+size > maxBacklog:
			*f = feed{following: true, lost: len(f.backlog) + 1}
		default:
			f.backlog, f.size = append(f.backlog, e), f.size+size
		}
	}
	h.seq++
	h.signal()
}

// republish has every follower take a new snapshot. The caller holds mu.
func (h *Hub) republish() {
	for c := range h.clients {
		c.feed = feed{following: c.feed.following, lost: c.feed.lost + len(c.feed.backlog)}
	}
	h.seq++
	h.signal()
}

// follow takes the snapshot and starts the backlog under one lock, so that no
// event falls between them.
func (h *Hub) follow(r request, req wire.FollowRequest) (encoded json.RawMessage, err error) {
	f, first := &r.client.feed, false
	if h.locked(func() { first = !f.following }); first {
		h.gather(r, false)
	}
	var events wire.Update
	if failure := h.await(r, func() bool {
		switch {
		case req.Fresh || !f.current:
			encoded, err = json.Append(nil, wire.Update{State: stateOf(h.connected()), Lost: f.lost, Seq: h.seq}, 0)
		case len(f.backlog) > 0:
			events = wire.Update{Events: f.backlog, Seq: h.seq}
		default:
			return false
		}
		*f = feed{following: true, current: true}
		return true
	}); failure != nil {
		return nil, failure
	}
	if events.Events != nil {
		return json.Append(nil, events, json.TrustRawMessage)
	}
	return encoded, err
}
