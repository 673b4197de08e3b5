package actions

import (
	"cmp"
	"context"
	"strings"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/dialog"
	"github.com/tabtiller/tabtiller/ui/internal/state"
)

// Marked is the marked tabs, for a line of the : prompt that names none.
type Marked struct {
	// Browser is the id of their browser, if they are all of one.
	Browser string
	Tabs    []model.TabID
	// Spared are those that were marked in bulk, and that a close or a sleep must leave alone.
	Spared []model.TabID
	// Used is set by a command that has taken them, and Step to the step of the history that it made.
	Used bool
	Step int
}

func (b *Browse) marked() *Marked {
	marked := &Marked{}
	if b.Tree.Target(true) != keymap.Marks {
		return marked
	}
	s := b.Tree.Selection()
	for _, part := range s {
		if len(s) == 1 {
			marked.Browser = part.Browser.ID
		}
		for _, tab := range part.Tabs {
			marked.Tabs = append(marked.Tabs, tab.ID)
			if tab.Protection()&b.Tree.Spares(part.Browser, tab) != 0 {
				marked.Spared = append(marked.Spared, tab.ID)
			}
		}
	}
	return marked
}

// runLine runs a line of the : prompt.
func (b *Browse) runLine(line string) {
	switch line {
	case "q", "quit":
		b.Do("quit")
		return
	case "edit":
		b.Do("edit")
		return
	}
	marked := b.marked()
	b.StartJob(func(ctx context.Context, _ func(intent.Progress)) state.Callback {
		output, err := b.host.Run(ctx, line, marked)
		return func() {
			if marked.Used && err == nil {
				if marks := b.Tree.ClearMarks(); marked.Step != 0 {
					b.marksOf[marked.Step] = marks
				}
				b.Tree.ClearLostTarget()
			}
			b.showOutput(":"+line, "Ran "+line, output, err)
		}
	})
}

// showOutput shows what a command printed on the status line or, if it is longer, in a dialog.
func (b *Browse) showOutput(title, done, output string, err error) {
	output = strings.ReplaceAll(strings.TrimRight(output, "\n"), "\t", "  ")
	table := strings.Contains(output, "  ")
	if strings.Count(output, "\n") > 2 || len(output) > 200 || table || err != nil && output != "" {
		dialog.Open(b.App, &dialog.Dialog{Title: title, Lines: strings.Split(output, "\n")})
		output = ""
	}
	b.showResult(cmp.Or(strings.ReplaceAll(output, "\n", " · "), done), err)
}
