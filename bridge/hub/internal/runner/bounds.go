package runner

import (
	"context"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// newBounds returns the size and place of each window that the wish makes or reshapes.
func (j *Job) newBounds() map[model.WindowID]model.Bounds {
	bounds := map[model.WindowID]model.Bounds{}
	for _, s := range j.Want.Strips {
		if was := j.Base.Strip(s.Window); s.Bounds.Width > 0 && (was == nil || was.Bounds != s.Bounds) {
			bounds[s.Window] = s.Bounds
		}
	}
	return bounds
}

// placeWindows gives windows their size and place. Chrome refuses bounds that lie
// off the current screens, and the window then stays where it is.
func (j *Job) placeWindows(ctx context.Context, bounds map[model.WindowID]model.Bounds) {
	var calls []*wire.Pending
	for id, wanted := range bounds {
		j.Browser.View(func(b *model.Browser) { id = j.IDs.In(b).Window(id) })
		if id < 0 {
			continue // The job was cancelled before it made this one.
		}
		// The place comes first even for a maximized window, since it chooses the screen.
		place := map[string]int{"left": wanted.Left, "top": wanted.Top, "width": wanted.Width, "height": wanted.Height}
		calls = append(calls, j.Browser.Send("windows.update", id, place))
		if wanted.State == "maximized" || wanted.State == "fullscreen" {
			calls = append(calls, j.Browser.Send("windows.update", id, map[string]string{"state": wanted.State}))
		}
	}
	for _, call := range calls {
		_, _ = wait(ctx, call) // No tab depends on it.
	}
}
