package intent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Orders lists what tabs can be sorted by. The first is the default.
var Orders = []string{"site", "title", "recent"}

// sort orders the tabs inside each group, then groups and loose tabs among each
// other. Pinned tabs, and tabs that were not asked about, keep their places.
func (d *drafter) sort() error {
	by := cmp.Or(d.in.By, Orders[0])
	if !slices.Contains(Orders, by) {
		return model.Errorf(model.Usage, "cannot sort by %q: use %s", by, strings.Join(Orders, ", "))
	}
	keys := make(map[model.TabID]string, len(d.tabs))
	for _, t := range filter(d.tabs, func(t *model.Tab) bool { return !t.Pinned }) {
		keys[t.ID] = SortKey(t, by)
	}
	asked := func(slot plan.Slot) bool {
		_, ok := keys[slot.Tab]
		return ok
	}
	compare := func(x, y plan.Slot) int {
		if by == "recent" {
			return d.b.ByRecency(d.b.Tab(x.Tab), d.b.Tab(y.Tab))
		}
		return strings.Compare(keys[x.Tab], keys[y.Tab])
	}
	for _, tabs := range byWindow(d.tabs) {
		s := d.Strip(tabs[0].WindowID)
		blocks := plan.Blocks(s.Slots)
		for _, block := range blocks {
			sortSome(block, asked, compare)
			// A group sorts as its first tab does, but by its own title if it has one.
			if first := slices.IndexFunc(block, asked); first >= 0 && by == "title" && d.Looks[block[0].Group].Title != "" {
				keys[block[first].Tab] = natural(model.Fold(d.Looks[block[0].Group].Title))
			}
		}
		anyAsked := func(block []plan.Slot) bool { return slices.ContainsFunc(block, asked) }
		sortSome(blocks, anyAsked, func(x, y []plan.Slot) int {
			return compare(x[slices.IndexFunc(x, asked)], y[slices.IndexFunc(y, asked)])
		})
		s.Slots = slices.Concat(blocks...)
	}
	d.setLabel("Sorted", d.tabs, " by "+strings.Replace(by, "recent", "last use", 1))
	d.Idle = "Already in order"
	return nil
}

// SortKey returns what a tab sorts as, by site or else by title.
func SortKey(t *model.Tab, by string) string {
	text := t.Text()
	if by == "site" {
		return natural(model.Site(text.Host) + "\x00" + text.Host)
	}
	return natural(model.Fold(text.Title))
}

// natural returns a key by which the numbers in a text sort by their values: each gets its
// length before it.
func natural(text string) string {
	const digits = "0123456789"
	var key strings.Builder
	for {
		at := strings.IndexAny(text, digits)
		if at < 0 {
			return key.String() + text
		}
		rest := strings.TrimLeft(text[at:], digits)
		number := strings.TrimLeft(text[at:len(text)-len(rest)], "0")
		key.WriteString(text[:at] + "0" + string(rune(len(number))) + number)
		text = rest
	}
}

// sortSome sorts the chosen items among the positions that they hold.
func sortSome[T any](items []T, chosen func(T) bool, compare func(x, y T) int) {
	if len(items) < 2 {
		return
	}
	var positions []int
	for i, item := range items {
		if chosen(item) {
			positions = append(positions, i)
		}
	}
	order := slices.Clone(positions)
	before := slices.Clone(items)
	slices.SortFunc(order, func(x, y int) int { return cmp.Or(compare(before[x], before[y]), x-y) })
	for i, at := range positions {
		items[at] = before[order[i]]
	}
}
