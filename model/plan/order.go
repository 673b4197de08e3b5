package plan

import (
	"slices"
	"sort"

	"github.com/tabtiller/tabtiller/model"
)

// order sorts a strip whose tabs have the right pins and groups. No move here
// changes a membership: a tab inside a group stays among its own, and loose
// tabs and groups only land between other blocks.
func (p *planner) order(s, wanted *Strip) {
	rank := func(slot Slot) int { return p.slots[slot.Tab].index }
	blocks := Blocks(s.Slots)
	offset := 0
	for _, block := range blocks {
		if len(block) > 1 {
			ranks, sizes := make([]int, len(block)), make([]int, len(block))
			for i, slot := range block {
				ranks[i] = rank(slot)
				sizes[i] = 1
			}
			reorder(ranks, sizes, func(item, index int) {
				p.add(Step{Op: MoveTabs, Tabs: []model.TabID{block[item].Tab}, Window: s.Window, Index: offset + index})
			})
		}
		offset += len(block)
	}
	ranks, sizes := make([]int, len(blocks)), make([]int, len(blocks))
	for i, block := range blocks {
		ranks[i] = rank(block[0])
		sizes[i] = len(block)
	}
	reorder(ranks, sizes, func(item, index int) {
		if first := blocks[item][0]; first.Group == model.NoGroup {
			p.add(Step{Op: MoveTabs, Tabs: []model.TabID{first.Tab}, Window: s.Window, Index: index})
		} else {
			p.add(Step{Op: MoveGroup, Group: first.Group, Window: s.Window, Index: index})
		}
	})
	sorted := make([]Slot, len(wanted.Slots))
	for _, slot := range s.Slots {
		sorted[rank(slot)] = slot
	}
	s.Slots = sorted
}

// reorder sorts items by rank with the fewest moves: the longest run already
// in order stays, and each other item goes right behind its predecessor. It
// reports each move with the index at which the item's first tab ends up.
func reorder(ranks, sizes []int, move func(item, index int)) {
	if slices.IsSorted(ranks) {
		return
	}
	stays := longestRun(ranks)
	byRank := make([]int, len(ranks))
	for i := range byRank {
		byRank[i] = i
	}
	slices.SortFunc(byRank, func(x, y int) int { return ranks[x] - ranks[y] })

	// Give every item a cell for where it is, and every mover one for where it
	// goes. An index is then the number of tabs in the cells before.
	from, to := make([]int, len(ranks)), make([]int, len(ranks))
	cell := 0
	next := 0
	assignTargets := func() {
		for ; next < len(byRank) && !stays[byRank[next]]; next++ {
			to[byRank[next]] = cell
			cell++
		}
		next++
	}
	assignTargets()
	for i := range ranks {
		from[i] = cell
		cell++
		if stays[i] {
			assignTargets()
		}
	}
	tabs := make(fenwickTree, cell+1)
	for i, size := range sizes {
		tabs.add(from[i], size)
	}
	for _, i := range byRank {
		if !stays[i] {
			tabs.add(from[i], -sizes[i])
			move(i, tabs.before(to[i]))
			tabs.add(to[i], sizes[i])
		}
	}
}

// fenwickTree sums the cells before any cell in log time.
type fenwickTree []int

func (c fenwickTree) add(cell, n int) {
	for i := cell + 1; i < len(c); i += i & -i {
		c[i] += n
	}
}

func (c fenwickTree) before(cell int) (n int) {
	for i := cell; i > 0; i -= i & -i {
		n += c[i]
	}
	return n
}

// longestRun marks a longest increasing subsequence of ranks.
func longestRun(ranks []int) []bool {
	var tails []int
	previous := make([]int, len(ranks))
	for i, rank := range ranks {
		n := len(tails)
		if n == 0 || ranks[tails[n-1]] < rank {
			tails = append(tails, i)
		} else {
			n = sort.Search(n, func(j int) bool { return ranks[tails[j]] >= rank })
			tails[n] = i
		}
		previous[i] = -1
		if n > 0 {
			previous[i] = tails[n-1]
		}
	}
	run := make([]bool, len(ranks))
	if len(tails) > 0 {
		for i := tails[len(tails)-1]; i >= 0; i = previous[i] {
			run[i] = true
		}
	}
	return run
}
