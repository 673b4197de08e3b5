package actions

import (
	"cmp"
	"context"
	"strings"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/ui/internal/dialog"
	"github.com/tabtiller/tabtiller/ui/internal/picker"
	"github.com/tabtiller/tabtiller/ui/internal/state"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

func (b *Browse) help() {
	var items []picker.Item
	for _, binding := range b.Desk.Keys.Bindings {
		if b.handlers[binding.Action] == nil {
			continue
		}
		keys := strings.Join(binding.Keys, " ")
		switch {
		case keys == "":
		case binding.Modes == keymap.Tidy:
			keys = b.key("tidy") + " then " + keys
		case binding.Modes&keymap.Browse == 0:
			keys = b.key("next_pane") + ", " + keys
		}
		items = append(items, picker.Item{
			Keys: keys, Text: binding.Help, Detail: string(binding.Action), Also: string(binding.Action) + " " + keys,
			Choose: func() {
				if binding.Modes&keymap.Panes == keymap.Browse || binding.Modes&keymap.Panes == 0 || binding.Modes&keymap.Move != 0 {
					b.Panes.Leave()
				}
				b.Do(binding.Action)
			},
			Dim: binding.On != 0 && binding.On&b.Tree.Aim(binding.On&keymap.Marks != 0) == 0,
		})
	}
	picker.Open(b.Desk, &picker.Picker{
		Source: picker.Items(items), Title: "Keys", Note: tree.Legend, Hint: "search", Verb: "run",
		Width: 104, KeysWidth: 14, DetailWidth: 17, Spare: true,
	})
}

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
	b.Start(func(ctx context.Context, _ func(intent.Progress)) state.Then {
		output, err := b.host.Run(ctx, line)
		output = strings.ReplaceAll(strings.TrimRight(output, "\n"), "\t", "  ")
		return func() {
			table := strings.Contains(output, "  ")
			if strings.Count(output, "\n") > 2 || len(output) > 200 || table || err != nil && output != "" {
				dialog.Open(b.Desk, &dialog.Dialog{Title: ":" + line, Lines: strings.Split(output, "\n")})
				output = ""
			}
			b.tell(cmp.Or(strings.ReplaceAll(output, "\n", " · "), "Ran "+line), err)
		}
	})
}
