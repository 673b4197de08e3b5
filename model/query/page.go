package query

import (
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/fulltext"
)

// Page is a page as a query sees it when it is in no tab: closed, saved or visited.
type Page struct {
	model.Text
	// Group is the group that it was in, or nil, and Window the name of its window.
	Group  *model.Look
	Window string
	// Time is when it was closed, saved or visited, in Unix milliseconds.
	Time   int64
	Pinned bool
	// Unplaced says that Group, Window and Pinned are not known.
	Unplaced bool
}

// PageJudge returns the query as a test of pages. Texts has the known texts by model.Text.Key.
func (q Query) PageJudge(now time.Time, texts map[string]*fulltext.Doc) func(*Page) Verdict {
	return judge(q, func(t term) func(*Page) model.Answer {
		if t.field == "text" {
			return func(p *Page) model.Answer { return texts[p.Key()].Search(t.value) }
		}
		test := t.pageTest(now)
		aboutPlace := t.field == "group" || t.field == "window" || t.field == "is"
		return func(p *Page) model.Answer {
			if aboutPlace && p.Unplaced {
				return model.Unknown
			}
			return answer(test(p))
		}
	})
}

// Ages returns the part of the query that asks how old a page is.
func (q Query) Ages() Query { return q.only(clause.asksAge) }

// Exceptions returns the part of the query that names pages to leave out, other than by age.
func (q Query) Exceptions() Query {
	ungrouped := func(t term) bool { return t.field == "is" && t.value == "ungrouped" }
	return q.only(func(c clause) bool { return !c.asksAge() && c.not != slices.ContainsFunc(c.terms, ungrouped) })
}

func (c clause) asksAge() bool {
	return slices.ContainsFunc(c.terms, func(t term) bool { return t.field == "older" || t.field == "newer" })
}

func (q Query) only(keep func(clause) bool) Query {
	return Query{slices.DeleteFunc(slices.Clone(q.clauses), func(c clause) bool { return !keep(c) })}
}

func (t term) pageTest(now time.Time) func(*Page) bool {
	name := model.Fold(t.value)
	switch t.field {
	case "group":
		return func(p *Page) bool { return p.Group != nil && model.Fold(p.Group.Title) == name }
	case "window":
		return func(p *Page) bool { return model.Fold(p.Window) == name }
	case "older", "newer":
		return func(p *Page) bool { return t.matchesAge(now.Sub(time.UnixMilli(p.Time))) }
	case "session":
		return func(*Page) bool { return false }
	case "is":
		return func(p *Page) bool {
			return name == "pinned" && p.Pinned || name == "grouped" && p.Group != nil || name == "ungrouped" && p.Group == nil
		}
	}
	return func(p *Page) bool { return t.matchesText(&p.Text) }
}
