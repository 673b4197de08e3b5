package page

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/chromeerr"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/devtools"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/native"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// resultTime is how far the result of a script may trail the dialog that a timer of its opens.
const resultTime = 500 * time.Millisecond

// document is the one page that a tab shows now.
type document struct{ world, url, origin string }

// Eval answers wire.OpEval.
func (s *Service) Eval(r rpc.Request, req wire.EvalRequest) (out wire.Evaluation, err error) {
	err = s.withDebugger(r, req.Browser, req.Tab, req.Timeout, func(a *Attachment) (err error) {
		dialog, stop := a.UntilDialog(r)
		defer stop()
		ctx, cancel := context.WithCancel(r)
		defer cancel()
		defer context.AfterFunc(dialog, func() { time.AfterFunc(resultTime, cancel) })()
		defer func() {
			if err != nil {
				err = cmp.Or(s.checkDialog(a.conn, a.tab), err)
			}
		}()
		doc, err := a.document(ctx)
		if err != nil {
			return err
		}
		if err := checkOrigin(req.PageRequest, doc.origin); err != nil {
			return err
		}
		value, err := a.evaluate(ctx, doc, req)
		if err == nil {
			out = wire.Evaluation{Value: value.JSON(), Type: value.Type, URL: doc.url}
		}
		return err
	})
	return out, err
}

// document finds the top frame's main world, and asks it where it is: a page cannot
// redefine location.
func (a *Attachment) document(ctx context.Context) (doc document, err error) {
	for range 3 {
		doc.world, err = a.mainWorld(ctx)
		if err != nil {
			return doc, err
		}
		var where struct{ Result struct{ Value [2]string } }
		err = a.query(ctx, "Runtime.evaluate", map[string]any{
			"expression": "[location.href, location.origin]", "uniqueContextId": doc.world, "returnByValue": true,
		}, &where)
		doc.url = where.Result.Value[0]
		doc.origin = where.Result.Value[1]
		if model.CodeOf(err) != model.NotReadable {
			break // Only a page that has just navigated is worth asking again.
		}
	}
	if err == nil && strings.HasPrefix(doc.url, "chrome-error:") {
		err = explainFailure(ctx, a.conn, a.tab, model.Errorf(model.BrowserError, "it shows an error page"))
	}
	return doc, err
}

func (a *Attachment) mainWorld(ctx context.Context) (world string, err error) {
	topFrame, err := a.Ping(ctx)
	if err != nil {
		return "", err
	}
	err = a.service.registry.AwaitUntil(ctx, time.Now().Add(AnswerTime), func(tx *browsers.Tx) bool {
		world = a.state.In(tx).worlds[topFrame].ID
		return world != ""
	})
	if err != nil {
		return "", explainFailure(ctx, a.conn, a.tab, model.Errorf(model.BrowserError, "it runs no scripts"))
	}
	return world, nil
}

// evaluate runs an expression in one document or not at all.
func (a *Attachment) evaluate(ctx context.Context, doc document, req wire.EvalRequest) (devtools.Object, error) {
	group := rand.Text()
	defer func() { a.send("Runtime.releaseObjectGroup", map[string]any{"objectGroup": group}).Abandon() }()
	var answer devtools.Result
	step := func(method string, params map[string]any) error {
		answer = devtools.Result{}
		params["objectGroup"] = group
		err := a.Run(ctx, req.Timeout, method, params, &answer)
		switch {
		case err == nil && answer.Exception != nil:
			return model.Errorf(model.BrowserError, "%s", answer.Exception)
		case chromeerr.Is(err, chromeerr.Navigated):
			return model.Errorf(model.BrowserError, "the page navigated before it gave a result (%v)", err)
		}
		return err
	}
	// replMode allows await and a second let, but leaves a promise as it is. The
	// timeout ends a script that would hang the page, once nobody waits for it.
	err := step("Runtime.evaluate", map[string]any{
		"expression": req.Expression, "uniqueContextId": doc.world, "replMode": true, "awaitPromise": true,
		"userGesture": true, "timeout": (native.Timeout(req.Timeout) + time.Second).Milliseconds(),
	})
	if err == nil && answer.Result.Subtype == "promise" {
		err = step("Runtime.callFunctionOn", map[string]any{
			"objectId": answer.Result.ObjectID, "functionDeclaration": "function () { return this }", "awaitPromise": true,
		})
	}
	if err == nil && answer.Result.Data() {
		err = step("Runtime.callFunctionOn", map[string]any{
			"objectId": answer.Result.ObjectID, "functionDeclaration": devtools.ToData, "returnByValue": true,
		})
	}
	return answer.Result, err
}
