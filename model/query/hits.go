package query

import (
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
)

// Hits is the hub's search of pages' text, for matching a query where that text is not at hand.
type Hits struct {
	Phrases []string `json:"phrases"`
	// Tabs has the tabs whose text is known, by their browser's id and their own.
	Tabs map[string]map[model.TabID]Hit `json:"tabs"`
}

// Hit is what one page's text has.
type Hit struct {
	// Key is the model.Text.Key of the page that was searched.
	Key string `json:"key"`
	// Answers has one for each of the Phrases.
	Answers []model.Answer `json:"answers"`
	// Snippet is clean.
	Snippet string `json:"snippet,omitempty"`
}

// Of returns the hit of the page that a tab shows. It is zero if there is none.
func (h Hits) Of(b *model.Browser, t *model.Tab) Hit {
	if hit, ok := h.Tabs[b.ID][t.ID]; ok && hit.Key == t.Text().Key() {
		return hit
	}
	return Hit{}
}

// Attach has b answer text: terms from the hits.
func (h Hits) Attach(b *model.Browser) {
	b.SearchText = func(t *model.Tab, phrase string) model.Answer {
		answers := h.Of(b, t).Answers
		if i := slices.Index(h.Phrases, phrase); i >= 0 && i < len(answers) {
			return answers[i]
		}
		return model.Unknown
	}
}

// Unsearched returns those of b's tabs that might match, if their text were known.
func (q Query) Unsearched(b *model.Browser, now time.Time) (tabs []*model.Tab) {
	if len(q.Phrases()) == 0 {
		return nil
	}
	judge := q.Judge(b, now)
	for t := range b.Tabs() {
		if judge(t) == Unsearched {
			tabs = append(tabs, t)
		}
	}
	return tabs
}
