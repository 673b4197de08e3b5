package hub

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/devtools"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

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
	err = h.debugging(r, req.Browser, req.Tab, req.Timeout, func(a *attachment) error {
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
		switch {
		case err == nil && answer.Exception != nil:
			return model.Errorf(model.BrowserError, "%s", answer.Exception)
		case model.CodeOf(err) == model.BrowserError && devtools.Navigated(err.Error()):
			return model.Errorf(model.BrowserError, "the page navigated before it gave a result (%v)", err)
		}
		return err
	}
	// replMode allows await and a second let, but leaves a promise as it is. The
	// timeout ends a script that would hang the page, once nobody waits for it.
	err := step("Runtime.evaluate", map[string]any{
		"expression": req.Expression, "uniqueContextId": doc.world, "replMode": true, "awaitPromise": true, "userGesture": true,
		"timeout": (patience(req.Timeout) + time.Second).Milliseconds(),
	})
	if err == nil && answer.Result.Subtype == "promise" {
		err = step("Runtime.callFunctionOn", map[string]any{"objectId": answer.Result.ObjectID, "functionDeclaration": "function () { return this }", "awaitPromise": true})
	}
	if err == nil && answer.Result.Data() {
		err = step("Runtime.callFunctionOn", map[string]any{"objectId": answer.Result.ObjectID, "functionDeclaration": devtools.ToData, "returnByValue": true})
	}
	return answer.Result, err
}
