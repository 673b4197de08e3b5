package hub

import (
	"cmp"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/apiref"
	"github.com/tabtiller/tabtiller/bridge/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
)

func (h *Hub) installCalls() { handle(h, wire.OpCall, h.call) }

// call passes one native call on. It does not take the turn and cannot be undone.
func (h *Hub) call(r request, req wire.CallRequest) (json.RawMessage, error) {
	b, err := h.one(r, req.Browser)
	if err != nil {
		return nil, err
	}
	member, _ := apiref.Lookup(req.Method)
	native := wire.NativeCall{Method: strings.TrimPrefix(req.Method, "chrome."), Callback: member.CallbackOnly}
	for _, arg := range req.Args {
		native.Args = append(native.Args, arg)
	}
	reply, err := runner.Wait(r, b.peer.Ask(wire.ExtCall, native, nil), cmp.Or(req.Timeout, runner.CallTime))
	return reply.Body, err
}
