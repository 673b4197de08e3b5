package picker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/finder"
)

// matcher ranks a list by what was typed, as the finder ranks pages.
type matcher struct {
	words finder.Words
}

// rank returns the items that have every word, the best first and otherwise in their order.
func (m *matcher) rank(typed string, items []Item) (order []int) {
	m.words.All = nil
	for word := range strings.FieldsSeq(model.Fold(typed)) {
		m.words.All = append(m.words.All, []string{word})
	}
	scores := make([]byte, len(items))
	for i, item := range items {
		scores[i] = m.words.Score(model.Fold(item.Text+"\n"+item.Keywords), "")
		if scores[i] > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(scores[y], scores[x]) })
	return order
}
