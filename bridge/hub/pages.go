package hub

import (
	"context"
	"crypto/rand"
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
func (h *Hub) debugging(ctx context.Context, ref string, id model.TabID, use func(*attachment) error) error {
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
	return use(a)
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
	err = h.debugging(r, req.Browser, req.Tab, func(a *attachment) (err error) {
		if frees(req.Method) {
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

// frees reports whether a command is a way out for a page that does not answer.
func frees(method string) bool {
	switch method {
	case "Page.handleJavaScriptDialog", "Page.navigate", "Page.reload", "Page.stopLoading", "Page.close", "Runtime.terminateExecution":
		return true
	}
	return strings.HasPrefix(method, "Fetch.") || strings.HasPrefix(method, "Debugger.")
}

// document is the one page that a tab shows now.
type document struct{ world, url, origin string }

// document finds the top frame's main world, and asks it where it is: a page
// cannot redefine location.
func (a *attachment) document(ctx context.Context) (doc document, err error) {
	h := a.browser.hub
	for range 3 {
		var top string
		if top, err = a.ping(ctx); err != nil {
			return doc, err
		}
		brief, stop := context.WithTimeout(ctx, pageTime)
		err = h.await(brief, func() bool { doc.world = a.worlds[top].ID; return doc.world != "" })
		if stop(); err != nil {
			return doc, a.browser.pageFailure(ctx, a.tab, model.Errorf(model.BrowserError, "it runs no scripts"))
		}
		var where struct{ Result struct{ Value [2]string } }
		err = a.ask(ctx, "Runtime.evaluate", map[string]any{"expression": "[location.href, location.origin]", "uniqueContextId": doc.world, "returnByValue": true}, &where)
		doc.url, doc.origin = where.Result.Value[0], where.Result.Value[1]
		if model.CodeOf(err) != model.NotReadable {
			break // Only a page that has just navigated is worth asking again.
		}
	}
	if err == nil && strings.HasPrefix(doc.url, "chrome-error:") {
		err = a.browser.pageFailure(ctx, a.tab, model.Errorf(model.BrowserError, "it shows an error page"))
	}
	return doc, err
}

func (h *Hub) eval(r request, req wire.EvalRequest) (out wire.Evaluation, err error) {
	err = h.debugging(r, req.Browser, req.Tab, func(a *attachment) error {
		doc, err := a.document(r)
		if err == nil {
			err = expect(req.PageRequest, doc.origin)
		}
		if err != nil {
			return err
		}
		value, err := a.evaluate(r, doc, req)
		if err == nil {
			out = wire.Evaluation{Value: value.JSON(), Type: value.Type, URL: doc.url}
		}
		return err
	})
	return out, err
}

// evaluate runs an expression in one document or not at all.
func (a *attachment) evaluate(ctx context.Context, doc document, req wire.EvalRequest) (devtools.Object, error) {
	group := rand.Text()
	defer func() { a.send("Runtime.releaseObjectGroup", map[string]any{"objectGroup": group}).Abandon() }()
	var answer devtools.Result
	step := func(method string, params map[string]any) error {
		answer, params["objectGroup"] = devtools.Result{}, group
		err := a.run(ctx, req.Timeout, method, params, &answer)
		if err == nil && answer.Exception != nil {
			err = model.Errorf(model.BrowserError, "%s", answer.Exception)
		}
		return err
	}
	// replMode allows await and a second let, but leaves a promise as it is. The
	// timeout ends a script that would hang the page, once nobody waits for it.
	err := step("Runtime.evaluate", map[string]any{
		"expression": req.Expression, "uniqueContextId": doc.world, "replMode": true, "awaitPromise": true, "userGesture": true,
		"timeout": (patience(req.Timeout) + time.Second).Milliseconds(),
	})
	const itself = "function () { return this }"
	if err == nil && answer.Result.Subtype == "promise" {
		err = step("Runtime.callFunctionOn", map[string]any{"objectId": answer.Result.ObjectID, "functionDeclaration": itself, "awaitPromise": true})
	}
	if err == nil && answer.Result.Plain() {
		err = step("Runtime.callFunctionOn", map[string]any{"objectId": answer.Result.ObjectID, "functionDeclaration": itself, "awaitPromise": true, "returnByValue": true})
	}
	return answer.Result, err
}
