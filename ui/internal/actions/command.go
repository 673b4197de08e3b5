package actions

import (
	"cmp"
	"context"
	"strings"

	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/dialog"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

// runLine runs a line of the : prompt. What it prints goes to the status line
// or, if it is longer, to a dialog.
func (b *Browse) runLine(line string) {
	switch line {
	case "q", "quit":
		b.Do("quit")
		return
	case "edit":
		b.Do("edit")
		return
	}
	b.StartJob(func(ctx context.Context, _ func(intent.Progress)) state.Callback {
		output, err := b.host.Run(ctx, line)
		output = strings.ReplaceAll(strings.TrimRight(output, "\n"), "\t", "  ")
		return func() {
			table := strings.Contains(output, "  ")
			if strings.Count(output, "\n") > 2 || len(output) > 200 || table || err != nil && output != "" {
				dialog.Open(b.App, &dialog.Dialog{Title: ":" + line, Lines: strings.Split(output, "\n")})
				output = ""
			}
			b.showResult(cmp.Or(strings.ReplaceAll(output, "\n", " · "), "Ran "+line), err)
		}
	})
}
