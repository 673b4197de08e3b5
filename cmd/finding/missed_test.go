package finding

import (
	"errors"
	"slices"
	"testing"

	bt "github.com/tabtiller/tabtiller/bridge/browsertest"
	"github.com/tabtiller/tabtiller/bridge/extension"
)

// closeWithTheWorkerStopped closes a tab that the extension's next worker has never seen.
func closeWithTheWorkerStopped(t *testing.T, w *bt.World, name string) {
	t.Helper()
	type target struct{ TargetID, URL string }
	var all struct{ TargetInfos []target }
	ctx := bt.Context(t)
	bt.Must(t, w.Browser.CDP(ctx, "", "Target.getTargets", nil, &all))
	i := slices.IndexFunc(all.TargetInfos, func(page target) bool { return page.URL == w.Address(name) })
	bt.Must(t, w.Browser.StopWorker(ctx, extension.ID))
	bt.Must(t, w.Browser.CDP(ctx, "", "Target.closeTarget", map[string]any{"targetId": all.TargetInfos[i].TargetID}, nil))
}

func TestATabThatClosesWhileTheWorkerIsStoppedIsArchived(t *testing.T) {
	w := shared(t, "").Arrange(t, "a report")
	t.Run("with no hub", func(t *testing.T) {
		w.Run(t, "bridge", "stop")
		bt.Eventually(t, func() error {
			var noted bool
			w.Chrome(t, &noted, `return /report/.test(JSON.stringify(await chrome.storage.session.get(null)))`)
			if !noted {
				return errors.New("the extension has not noted the tab")
			}
			return nil
		})
		closeWithTheWorkerStopped(t, w, "report")
		w.Connected(t, 1)
		finds(t, w, "closed:report", "report")
	})
	t.Run("under a hub", func(t *testing.T) {
		w.Arrange(t, "a memo")
		// This leaves it to the hub.
		w.Chrome(t, nil, `chrome.storage.session.set = async () => {};
			await chrome.storage.session.remove((await chrome.storage.session.getKeys()).filter((key) => key.startsWith("open ")))`)
		closeWithTheWorkerStopped(t, w, "memo")
		finds(t, w, "closed:memo", "memo")
	})
}
