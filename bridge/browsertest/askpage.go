package browsertest

import (
	"errors"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/extension"
)

// OnAskPage waits for the extension's page that asks the person, and returns what
// an expression comes to there, which must be a string.
func (w *World) OnAskPage(tb testing.TB, expression string) string {
	tb.Helper()
	var answer struct{ Result struct{ Value string } }
	Eventually(tb, func() error {
		ctx := Context(tb)
		var all struct {
			TargetInfos []struct{ TargetID, URL string }
		}
		Must(tb, w.Browser.CDP(ctx, "", "Target.getTargets", nil, &all))
		for _, target := range all.TargetInfos {
			var attached struct{ SessionID string }
			if strings.HasPrefix(target.URL, extension.Origin+"/ask.html") {
				if err := w.Browser.CDP(ctx, "", "Target.attachToTarget", map[string]any{"targetId": target.TargetID, "flatten": true}, &attached); err != nil {
					return err
				}
				return w.Browser.CDP(ctx, attached.SessionID, "Runtime.evaluate", map[string]any{"expression": expression}, &answer)
			}
		}
		return errors.New("no page asks the person")
	})
	return answer.Result.Value
}
