// Package plantest makes and compares arrangements for tests of the planner.
package plantest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Shuffle returns a legal arrangement of the same tabs, a few or many random
// changes away from a.
func Shuffle(random *rand.Rand, a plan.Arrangement) plan.Arrangement {
	w := plan.From(a)
	for range 1 + random.IntN(1+random.IntN(20)) {
		from := w.Strips[random.IntN(len(w.Strips))]
		slot := from.Slots[random.IntN(len(from.Slots))]
		to := w.Strips[random.IntN(len(w.Strips))]
		moving := plan.Set{slot.Tab: true}
		if random.IntN(3) == 0 {
			for _, other := range from.Slots {
				moving[other.Tab] = other.Group == slot.Group
			}
		}
		if random.IntN(8) == 0 && len(w.Strips) < 4 {
			to = w.NewWindow(false)
		}
		block := w.Take(moving)
		groups := append(slices.Sorted(maps.Keys(w.Looks)), model.NoGroup)
		switch random.IntN(6) {
		case 0:
			block[0].Pinned = !block[0].Pinned
		case 1:
			title := "g" + strconv.Itoa(random.IntN(100))
			block[0].Group = w.NewGroup(model.Look{Title: title, Color: model.Colors[random.IntN(9)]})
		case 2, 3:
			block[0].Group = groups[random.IntN(len(groups))]
			block[0].Pinned = false
		}
		to.Slots = slices.Insert(to.Slots, random.IntN(len(to.Slots)+1), block...)
		w.Legalize()
	}
	return w.Arrangement
}

// Shape writes an arrangement without the ids of its windows and groups, which
// a plan may make anew.
func Shape(a plan.Arrangement) string {
	var strips []string
	for _, s := range a.Strips {
		var words []string
		for _, block := range plan.Blocks(s.Slots) {
			word := strings.Trim(fmt.Sprint(plan.Tabs(block)), "[]")
			if look, grouped := a.Looks[block[0].Group]; grouped {
				word = fmt.Sprintf("[%s/%s: %s]", look.Title, look.Color, word)
			} else if block[0].Pinned {
				word = "^" + word
			}
			words = append(words, word)
		}
		strips = append(strips, strings.Join(words, " "))
	}
	slices.Sort(strips)
	return strings.Join(strips, "\n")
}
