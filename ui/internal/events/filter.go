package events

import (
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/eventlog"
)

// filter is words that must all be there, or with ! must not, and kind:NAME.
type filter struct {
	typed string
	terms []string
	// cursor keeps only the events of the tab that the tree's cursor is on.
	cursor bool
}

func (f *filter) set(text string) {
	f.typed = strings.TrimSpace(text)
	f.terms = strings.Fields(model.Fold(text))
}

// matches reports whether r passes. A record of lost events always does: any of them may
// have matched.
func (f *filter) matches(r *eventlog.Record, b *model.Browser, tab *model.Tab) bool {
	if r.Kind == eventlog.Lost {
		return true
	}
	if f.cursor && (tab == nil || r.Browser != b.ID || r.Run != b.Run || b.Follow(r.Tab) != tab.ID) {
		return false
	}
	for _, term := range f.terms {
		term, not := strings.CutPrefix(term, "!")
		var has bool
		if kind, ok := strings.CutPrefix(term, "kind:"); ok {
			has = strings.HasPrefix(string(r.Kind), kind)
		} else {
			has = strings.Contains(r.Searchable(), term)
		}
		if has == not && term != "" {
			return false
		}
	}
	return true
}
