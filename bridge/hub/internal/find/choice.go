package find

import (
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/fulltext"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/query"
)

// choice works out what a query means to forget, from records that may disagree about a page's
// title, group or time. A page is chosen if any record of it matches and none is excepted by a
// negated term. All its records then go, except those of another age than the query's.
type choice struct {
	judges, exceptions []func(*query.Page) query.Verdict
	ages               func(*query.Page) query.Verdict
	// These go by key. Unsearched pages might match if their text were known.
	pages              map[string]*wire.ForgottenPage
	spared, unsearched map[string]bool
}

// newChoice takes each version of the pages' texts.
func newChoice(q query.Query, texts ...map[string]*fulltext.Doc) *choice {
	now := time.Now()
	c := &choice{
		ages:       q.Ages().PageJudge(now, texts[0]),
		pages:      map[string]*wire.ForgottenPage{},
		spared:     map[string]bool{},
		unsearched: map[string]bool{},
	}
	for _, docs := range texts {
		c.judges = append(c.judges, q.PageJudge(now, docs))
		c.exceptions = append(c.exceptions, q.Exceptions().PageJudge(now, docs))
	}
	return c
}

// judge returns the query's best verdict on one record.
func (c *choice) judge(page *query.Page) (best query.Verdict) {
	for _, judge := range c.judges {
		best = max(best, judge(page))
	}
	return best
}

// weigh takes one record into account. As an intent.Purge, it removes nothing.
func (c *choice) weigh(t *intent.ClosedTab) bool {
	page := t.Page()
	key := page.Key()
	for _, judge := range c.exceptions {
		if judge(&page) == query.Mismatch {
			c.spared[key] = true
			delete(c.pages, key)
		}
	}
	if c.spared[key] || c.pages[key] != nil {
		return false
	}
	verdict := c.judge(&page)
	if verdict == query.Match {
		c.pages[key] = &wire.ForgottenPage{Title: page.Title, URL: page.Inner}
	} else if verdict == query.Unsearched && !page.Unplaced {
		c.unsearched[key] = true
	}
	return false
}

// takes reports whether a record is to go, once all have been weighed.
func (c *choice) takes(t *intent.ClosedTab) bool {
	return c.pages[model.KeyOf(t.URL)] != nil && c.ages(new(t.Page())) == query.Match
}

func (c *choice) countUnsearched() (n int) {
	for key := range c.unsearched {
		if c.pages[key] == nil && !c.spared[key] {
			n++
		}
	}
	return n
}
