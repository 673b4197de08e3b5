package hub

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/devtools"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func (h *Hub) installPages() {
	handle(h, wire.OpPeek, h.peek)
	handle(h, wire.OpEval, h.eval)
	handle(h, wire.OpCDP, h.cdp)
}

// findTab returns the browser that has a tab, and the tab's id by now.
func (h *Hub) findTab(ctx context.Context, ref string, id model.TabID) (*browser, model.TabID, error) {
	browsers, err := h.ready(ctx, ref)
	if err != nil {
		return nil, 0, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	b, err := holder(browsers, id)
	if err != nil {
		return nil, 0, err
	}
	return b, b.mirror.Tab(id).ID, nil
}

// expect refuses a document that is not where the request thinks. It does not
// say where it is, since the asker may have no right to know.
func expect(req wire.PageRequest, origin string) error {
	if req.Origin != "" && req.Origin != origin {
		return model.Errorf(model.SiteNotAllowed, "tab %d is no longer at %s", req.Tab, req.Origin)
	}
	return nil
}

func (h *Hub) peek(r request, req wire.PageRequest) (page wire.Page, err error) {
	b, id, err := h.findTab(r, req.Browser, req.Tab)
	if err != nil {
		return page, err
	}
	raw, err := b.inPage(r, id, "peek")
	if err == nil {
		err = json.Unmarshal(raw, &page)
	}
	if err == nil {
		err = expect(req, page.Origin)
	}
	if err != nil {
		return wire.Page{}, err
	}
	return page, nil
}

// debugging runs use while the debugger is on a tab.
func (h *Hub) debugging(ctx context.Context, ref string, id model.TabID, timeout time.Duration, use func(*attachment) error) error {
	b, id, err := h.findTab(ctx, ref, id)
	if err != nil {
		return err
	}
	var a *attachment
	h.locked(func() { a, err = b.attach(id) })
	if err != nil {
		return err
	}
	defer h.locked(a.release)
	if err = use(a); timeout > 0 && errors.Is(err, context.Canceled) {
		// The client's deadline passed before its own command was sent.
		err = b.pageFailure(ctx, id, model.Errorf(model.OutcomeUnknown, "no answer in time"))
	}
	return err
}

// run sends the command that a client asked for, which may take its time.
func (a *attachment) run(ctx context.Context, timeout time.Duration, method string, params, result any) error {
	reply, err := relay(ctx, a.browser, a.command(method, params), timeout)
	if err == nil {
		return json.Unmarshal(reply, result)
	}
	if closed := a.browser.closedMidway(ctx, a.tab, err); closed != nil {
		return closed
	}
	// Chrome wraps the protocol's errors in JSON.
	var wrapped struct{ Message, Data string }
	if json.Unmarshal([]byte(err.Error()), &wrapped) == nil && wrapped.Message != "" {
		return model.Errorf(model.BrowserError, "%s", strings.TrimSuffix(wrapped.Message+": "+wrapped.Data, ": "))
	}
	return err
}

func (h *Hub) cdp(r request, req wire.CDPRequest) (result json.RawMessage, err error) {
	var params any
	if len(req.Params) > 0 && string(req.Params) != "null" {
		params = req.Params
	}
	err = h.debugging(r, req.Browser, req.Tab, req.Timeout, func(a *attachment) (err error) {
		if devtools.Frees(req.Method) {
			err = a.ready(r)
		} else {
			_, err = a.ping(r)
		}
		if err != nil {
			return err
		}
		return a.run(r, req.Timeout, req.Method, params, &result)
	})
	return result, err
}
