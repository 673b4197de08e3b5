package wire_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tabtiller/tabtiller/bridge/internal/wiretest"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

type message struct {
	wire.Header
	body string
}

// pair is two connected peers. What the server receives waits in inbox.
type pair struct {
	client, server *wire.Peer
	inbox          chan message
}

// withPair runs a test on a fake clock.
func withPair(t *testing.T, test func(*testing.T, pair)) {
	synctest.Test(t, func(t *testing.T) {
		client, server := wiretest.Pipe(t)
		p := pair{wire.NewPeer(client), wire.NewPeer(server), make(chan message, 100)}
		wiretest.Serve(t, p.client, func(h wire.Header, _ []byte) { t.Errorf("the client had to handle %+v", h) })
		wiretest.Serve(t, p.server, func(h wire.Header, body []byte) { p.inbox <- message{h, string(body)} })
		test(t, p)
	})
}

func send(t *testing.T, p *wire.Peer, header wire.Header, body any) {
	t.Helper()
	if err := p.Send(header, body); err != nil {
		t.Fatal(err)
	}
}

func TestMessagesArriveWholeAndInOrder(t *testing.T) {
	withPair(t, func(t *testing.T, p pair) {
		// These lie on both sides of the first piece that is read of a message.
		var bodies []string
		for size := 980; size < 1030; size++ {
			bodies = append(bodies, strings.Repeat("x", size))
		}
		bodies = append(bodies, strings.Repeat("y", 1<<20), "")
		for _, body := range bodies {
			send(t, p.client, wire.Header{Op: "notice"}, wire.Verbatim(body))
		}
		for _, want := range bodies {
			if got := <-p.inbox; got.body != want {
				t.Fatalf("got %d bytes, want %d", len(got.body), len(want))
			}
		}
	})
}

func TestRepliesFindTheirRequestsInAnyOrder(t *testing.T) {
	withPair(t, func(t *testing.T, p pair) {
		var reports []string
		first := p.client.Ask("first", nil, func(body []byte) { reports = append(reports, string(body)) })
		second := p.client.Ask("second", nil, nil)
		firstID := (<-p.inbox).ID
		secondID := (<-p.inbox).ID
		time.Sleep(time.Second)
		send(t, p.server, wire.Header{ID: secondID, Op: wire.OpProgress}, 0)
		send(t, p.server, wire.Header{ID: secondID, Error: &model.Error{Code: model.TabNotFound}}, "partly")
		send(t, p.server, wire.Header{ID: firstID, Op: wire.OpProgress}, 1)
		send(t, p.server, wire.Header{ID: firstID, Op: wire.OpProgress}, 2)
		send(t, p.server, wire.Header{ID: firstID}, "done")
		send(t, p.server, wire.Header{ID: firstID, Op: wire.OpProgress}, 3)
		synctest.Wait()

		reply, err := first.Wait(t.Context())
		if err != nil || string(reply.Body) != `"done"` || reply.Took != time.Second {
			t.Errorf("the first reply is %+v, %v", reply, err)
		}
		if !slices.Equal(reports, []string{"1", "2"}) {
			t.Errorf("its progress was %q", reports)
		}
		reply, err = second.Wait(t.Context())
		if model.CodeOf(err) != model.TabNotFound || string(reply.Body) != `"partly"` {
			t.Errorf("the second reply is %+v, %v", reply, err)
		}
	})
}

func TestACancelledRequestIsStillAnswered(t *testing.T) {
	withPair(t, func(t *testing.T, p pair) {
		call := p.client.Ask("slow", nil, nil)
		id := (<-p.inbox).ID
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := call.Wait(ctx); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		call.Cancel()
		if got := <-p.inbox; got.ID != id || got.Op != wire.OpCancel {
			t.Errorf("the server got %+v", got)
		}
		send(t, p.server, wire.Header{ID: id}, "stopped")
		if reply, err := call.Wait(t.Context()); string(reply.Body) != `"stopped"` {
			t.Errorf("got %+v, %v", reply, err)
		}
	})
}

func TestTheReplyToAnAbandonedRequestIsDropped(t *testing.T) {
	withPair(t, func(t *testing.T, p pair) {
		call := p.client.Ask("slow", nil, nil)
		call.Abandon()
		send(t, p.server, wire.Header{ID: (<-p.inbox).ID}, "late")
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if reply, err := call.Wait(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %+v, %v", reply, err)
		}
	})
}

func TestABreakTellsSentRequestsFromUnsentOnes(t *testing.T) {
	withPair(t, func(t *testing.T, p pair) {
		sent := p.client.Ask("sent", nil, nil)
		<-p.inbox
		p.server.Close()
		if _, err := sent.Wait(t.Context()); model.CodeOf(err) != model.OutcomeUnknown {
			t.Errorf("a request that was sent gives %v", err)
		}
		<-p.client.Done()
		if _, err := p.client.Ask("unsent", nil, nil).Wait(t.Context()); !errors.Is(err, wire.ErrClosed) {
			t.Errorf("a request after the break gives %v", err)
		}
	})
}

func TestSendingNeverBlocksButUnansweredRequestsAreLimited(t *testing.T) {
	conn, _ := wiretest.Pipe(t)
	p := wire.NewPeer(conn)
	var last *wire.Pending
	for range wire.MaxPending {
		last = p.Ask("unread", nil, nil)
	}
	if _, err := p.Start("too many", nil, nil); model.CodeOf(err) != model.LimitExceeded {
		t.Errorf("over the limit: %v", err)
	}
	last.Abandon()
	if _, err := p.Start("room again", nil, nil); err != nil {
		t.Error(err)
	}
}

func TestServeEndsAfterASilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := wiretest.Pipe(t)
		talker := wire.NewPeer(client)
		wiretest.Serve(t, talker, nil)
		go func() {
			for i := range 3 {
				time.Sleep(40 * time.Second)
				_ = talker.Send(wire.Header{Op: strconv.Itoa(i)}, nil) // A failure shows in the time below.
			}
		}()
		start := time.Now()
		err := wire.NewPeer(server).Serve(time.Minute, func(wire.Header, []byte) {})
		if took := time.Since(start); err == nil || took != 3*time.Minute {
			t.Errorf("it ended after %v with %v", took, err)
		}
	})
}
