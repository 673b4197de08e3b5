package actions

import (
	"strings"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/ui/internal/picker"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

func (b *Browse) help() {
	var items []picker.Item
	for _, binding := range b.App.Keys.Bindings {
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
			Keys: keys, Text: binding.Help, Detail: string(binding.Action), Keywords: string(binding.Action) + " " + keys,
			Choose: func() {
				panes := binding.Modes & keymap.Panes
				if panes == keymap.Browse || panes == 0 || binding.Modes&keymap.Move != 0 {
					b.Panes.Leave()
				}
				b.Do(binding.Action)
			},
			Dim: binding.On != 0 && binding.On&b.Tree.Target(binding.On&keymap.Marks != 0) == 0,
		})
	}
	picker.Open(b.App, &picker.Picker{
		Items: items, Title: "Keys", Note: tree.Legend, Hint: "search", Verb: "run",
		Width: 104, KeysWidth: 14, DetailWidth: 17, HideDetailIfNarrow: true,
	})
}
