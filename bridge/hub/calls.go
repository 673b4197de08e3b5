package hub

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/apiref"
	"github.com/tabtiller/tabtiller/bridge/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func (h *Hub) installCalls() {
	handle(h, wire.OpCall, h.call)
	handle(h, wire.OpPresence, h.presence)
	handle(h, wire.OpActivity, h.activity)
	h.installWatches()
	h.installDebugger()
	h.installPages()
}

// call passes one native call on. It does not take the turn and cannot be undone.
func (h *Hub) call(r request, req wire.CallRequest) (json.RawMessage, error) {
	method := strings.TrimPrefix(req.Method, "chrome.")
	member, _ := apiref.Lookup(method)
	if member.Kind == apiref.Event {
		return nil, model.Errorf(model.Usage, "%s is an event, not a method: use `tabtiller watch`", method)
	}
	b, err := h.one(r, req.Browser)
	if err != nil {
		return nil, err
	}
	result, err := relay(r, b, wire.NativeCall{Method: method, Args: anys(req.Args), Callback: member.CallbackOnly}, req.Timeout)
	return result, b.explainMissing(method, err)
}

func patience(timeout time.Duration) time.Duration { return cmp.Or(timeout, runner.CallTime) }

// relay makes a client's own call, once.
func relay(ctx context.Context, b *browser, call wire.NativeCall, timeout time.Duration) (json.RawMessage, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	reply, err := runner.Wait(ctx, b.peer.Ask(wire.ExtCall, call, nil), patience(timeout))
	if timeout > 0 && errors.Is(err, context.Canceled) {
		// The client's clock started first, so its deadline arrives as a cancellation.
		err = model.Errorf(model.OutcomeUnknown, "the browser did not answer in time, and may be waiting for you; the call was not sent again")
	}
	return reply.Body, err
}

// explainMissing adds the cure to the extension's word that a member is not there.
func (b *browser) explainMissing(name string, err error) error {
	if model.CodeOf(err) != model.BrowserError || !strings.HasPrefix(err.Error(), "this browser has no ") {
		return err
	}
	member, known := apiref.Lookup(name)
	cure := "see `tabtiller describe " + name + "`"
	switch {
	case !known:
		cure = apiref.Advice(name)
	case !b.about.Pages && (slices.Contains(member.Permissions, "debugger") || slices.Contains(member.Permissions, "scripting")):
		cure = noPages
	case len(member.Permissions) > 0:
		cure = "if its permission is missing, " + apiref.Grant(member.Permissions[0])
	}
	return model.Errorf(model.BrowserError, "%v: %s", err, cure)
}

func (h *Hub) presence(r request, req wire.PresenceRequest) ([]wire.Presence, error) {
	browsers, err := h.ready(r, req.Browser)
	if err != nil {
		return nil, err
	}
	all := make([]wire.Presence, len(browsers))
	for i, b := range browsers {
		var manifest, granted struct {
			Permissions, Origins []string
			Hosts                []string `json:"host_permissions"`
		}
		p := &all[i]
		for target, pending := range map[any]*wire.Pending{
			&p.Exists: b.peer.Ask(wire.ExtHas, strings.TrimPrefix(req.Name, "chrome."), nil),
			&manifest: b.Send("runtime.getManifest"),
			&granted:  b.Send("permissions.getAll"),
		} {
			reply, failure := runner.Wait(r, pending, silenceTime)
			err = cmp.Or(err, failure, json.Unmarshal(reply.Body, target))
		}
		if err != nil {
			return nil, err
		}
		b.View(func(m *model.Browser) { p.Browser = m.Name })
		p.Declared, p.Granted = slices.Concat(manifest.Permissions, manifest.Hosts), slices.Concat(granted.Permissions, granted.Origins)
		slices.Sort(p.Declared)
		slices.Sort(p.Granted)
	}
	return all, nil
}

func (h *Hub) activity(request, wire.Target) (wire.Activity, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	open := wire.Activity{Watches: []wire.OpenWatch{}, Attachments: []wire.Attachment{}}
	for _, w := range h.watching.watches {
		if !w.ring.Closed() {
			open.Watches = append(open.Watches, wire.OpenWatch{WatchSpec: w.WatchSpec, Session: w.session})
		}
	}
	for b, attachments := range h.watching.attachments {
		for _, a := range attachments {
			open.Attachments = append(open.Attachments, wire.Attachment{Browser: b.mirror.Name, Tab: a.tab, Users: a.users})
		}
	}
	slices.SortFunc(open.Attachments, func(x, y wire.Attachment) int { return cmp.Compare(x.Tab, y.Tab) })
	return open, nil
}
