package launch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
)

// EvalInWorker evaluates a JavaScript expression in an extension's service
// worker, waiting for the worker if it is not running yet. It awaits a promise,
// and decodes the value into result unless that is nil or the value undefined.
func (b *Browser) EvalInWorker(ctx context.Context, extensionID, js string, result any) error {
	session, err := b.attachWorker(ctx, extensionID)
	if err != nil {
		return err
	}
	defer b.detach(ctx, session) // an attached worker never goes to sleep
	return b.eval(ctx, session, js, result)
}

// StopWorker stops an extension's service worker, as Chrome does with an idle
// one. The next event that the worker listens for starts it again.
func (b *Browser) StopWorker(ctx context.Context, extensionID string) error {
	id, err := b.awaitWorker(ctx, extensionID)
	if err != nil {
		return err
	}
	if err := b.CDP(ctx, "", "Target.closeTarget", object{"targetId": id}, nil); err != nil {
		return err
	}
	return poll(ctx, func() (bool, error) {
		running, err := b.findTarget(ctx, "service_worker", origin(extensionID))
		return running != id, err
	})
}

// attachWorker returns a session on a worker that has its extension APIs: a
// worker is listed a moment before they are installed.
func (b *Browser) attachWorker(ctx context.Context, extensionID string) (string, error) {
	var attached struct{ SessionID string }
	err := poll(ctx, func() (bool, error) {
		id, err := b.awaitWorker(ctx, extensionID)
		if err != nil {
			return false, err
		}
		if b.CDP(ctx, "", "Target.attachToTarget", object{"targetId": id, "flatten": true}, &attached) != nil {
			return false, nil // it stopped in between
		}
		var ready bool
		if b.eval(ctx, attached.SessionID, "!!globalThis.chrome?.runtime?.id", &ready) != nil || !ready {
			b.detach(ctx, attached.SessionID)
		}
		return ready, nil
	})
	return attached.SessionID, err
}

func (b *Browser) detach(ctx context.Context, session string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = b.CDP(ctx, "", "Target.detachFromTarget", object{"sessionId": session}, nil) // it may be gone already
}

func (b *Browser) eval(ctx context.Context, session, js string, result any) error {
	var got struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct {
			Text      string
			Exception struct{ Description string }
		}
	}
	params := object{"expression": js, "awaitPromise": true, "returnByValue": true}
	if err := b.CDP(ctx, session, "Runtime.evaluate", params, &got); err != nil {
		return err
	}
	if thrown := got.ExceptionDetails; thrown != nil {
		return errors.New(cmp.Or(thrown.Exception.Description, thrown.Text))
	}
	if result == nil || got.Result.Value == nil {
		return nil
	}
	return json.Unmarshal(got.Result.Value, result)
}

func origin(extensionID string) string { return "chrome-extension://" + extensionID + "/" }

func (b *Browser) awaitWorker(ctx context.Context, extensionID string) (string, error) {
	id, err := b.awaitTarget(ctx, "service_worker", origin(extensionID))
	if err != nil {
		return "", fmt.Errorf("wait for the worker of extension %s: %w", extensionID, err)
	}
	return id, nil
}

func (b *Browser) awaitTarget(ctx context.Context, kind, urlPrefix string) (id string, err error) {
	err = poll(ctx, func() (bool, error) {
		id, err = b.findTarget(ctx, kind, urlPrefix)
		return id != "", err
	})
	return id, err
}

// findTarget returns the id of the first matching target, or "" if there is none.
func (b *Browser) findTarget(ctx context.Context, kind, urlPrefix string) (string, error) {
	var got struct {
		TargetInfos []struct{ TargetID, URL string }
	}
	if err := b.CDP(ctx, "", "Target.getTargets", object{"filter": []object{{"type": kind}}}, &got); err != nil {
		return "", err
	}
	for _, target := range got.TargetInfos {
		if strings.HasPrefix(target.URL, urlPrefix) {
			return target.TargetID, nil
		}
	}
	return "", nil
}

// poll calls check until it reports true or fails, or the context ends.
func poll(ctx context.Context, check func() (bool, error)) error {
	for {
		if ok, err := check(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}
