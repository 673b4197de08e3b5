package plantest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Scene writes an arrangement as modeltest.Scene reads it, without sites and active tabs.
func Scene(a plan.Arrangement) string { return WishScene(plan.Wish{Arrangement: a}) }

// WishScene is Scene for a wish. It writes a tab that the wish opens at
// https://x.example/ as +x, and tab a as -a if the wish closes it.
func WishScene(w plan.Wish) string {
	strips := slices.Clone(w.Strips)
	// Windows that are yet to be made have negative ids, and come last.
	slices.SortFunc(strips, func(x, y *plan.Strip) int { return cmp.Compare(uint(x.Window), uint(y.Window)) })
	var windows []string
	for _, s := range strips {
		var blocks []string
		for _, block := range plan.Blocks(s.Slots) {
			blocks = append(blocks, blockScene(w, block))
		}
		windows = append(windows, strings.Join(blocks, " "))
	}
	return strings.Join(windows, " | ")
}

func blockScene(w plan.Wish, block []plan.Slot) string {
	var words []string
	for _, slot := range block {
		word := string(rune(slot.Tab))
		if page, opens := w.Open[slot.Tab]; opens {
			word = "+" + strings.TrimSuffix(model.Host(page.URL), ".example")
		}
		if slices.Contains(w.Close, slot.Tab) {
			word = "-" + word
		}
		if slot.Pinned {
			word = "^" + word
		}
		words = append(words, word)
	}
	if block[0].Group == model.NoGroup {
		return words[0]
	}
	look := w.Looks[block[0].Group]
	head := look.Title
	if look.Collapsed {
		head += "/" + string(look.Color) + "/collapsed"
	} else if look.Color != "blue" {
		head += "/" + string(look.Color)
	}
	return "[" + head + ": " + strings.Join(words, " ") + "]"
}
