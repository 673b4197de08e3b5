package state

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

func TestProgressBarIsDrawnWhereTheTextLeavesRoom(t *testing.T) {
	app := New(t.Context(), nil, keymap.Default())
	app.jobs = []*job{{slow: true}}
	app.jobs[0].progress.Store(&intent.Progress{Text: "opening", Done: 15, Total: 60})
	const text = "⠋ Opening (15 of 60) · esc cancels"
	for cols, want := range map[int]string{80: text + " ━━━━━───────────────", 40: text} {
		f := paint.NewFrame(paint.NewTheme(paint.Terminal{}), cols, 24)
		app.DrawStatus(f)
		if got := strings.Join(strings.Fields(ansi.Strip(f.String())), " "); got != want {
			t.Errorf("in %d columns: got %q, want %q", cols, got, want)
		}
	}
}
