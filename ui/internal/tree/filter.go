package tree

import (
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/query"
)

// Filter returns the filter as it was typed, or "" if there is none.
func (t *Tree) Filter() string { return t.filterText }

// Query returns the filter.
func (t *Tree) Query() query.Query { return t.filter }

// SetFilter shows only the tabs that match. A bad query changes nothing.
func (t *Tree) SetFilter(text string) error {
	q, err := query.Parse(text)
	if err != nil {
		return err
	}
	before := t.filter.Phrases()
	t.filter = q
	t.filterText = text
	if q.Empty() {
		t.filterText = ""
	}
	clear(t.filterFolds)
	if phrases := q.Phrases(); len(phrases) == 0 {
		t.hits = query.Hits{}
	} else if t.SearchText != nil && !slices.Equal(phrases, t.hits.Phrases) {
		t.SearchText(q, len(before) > 0)
	}
	t.rebuild(true)
	return nil
}

// SetHits takes the answers to the filter's text: terms, and reports whether they are still for those.
func (t *Tree) SetHits(hits query.Hits) bool {
	current := slices.Equal(hits.Phrases, t.filter.Phrases())
	if current {
		t.hits = hits
	}
	return current
}

// Refilter makes the rows anew for hits that the person is waiting for.
func (t *Tree) Refilter() {
	if !t.rebuild(true) {
		t.FirstTab()
	}
}

// Unsearched counts the tabs that the filter hides only because their text is not known, and
// those of them that could be loaded.
func (t *Tree) Unsearched() (all, asleep int) { return t.unsearched, t.asleep }

// matcher returns the filter's test of a browser's tabs, which also counts the unsearched.
func (t *Tree) matcher(b *model.Browser, now time.Time) func(*model.Tab) bool {
	t.hits.Attach(b)
	judge := t.filter.Judge(b, now)
	return func(tab *model.Tab) bool {
		verdict := judge(tab)
		if verdict == query.Unsearched {
			t.unsearched++
			if (tab.Asleep() || tab.Frozen) && !tab.Incognito {
				t.asleep++
			}
		}
		return verdict == query.Match
	}
}
