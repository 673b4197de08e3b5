package query

import (
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
)

// Verdict is how a tab or a page stands with a query.
type Verdict uint8

// The verdicts. One that is Unsearched is never taken for a match, negated or not.
const (
	Mismatch Verdict = iota
	// Unsearched would depend on text that is not known.
	Unsearched
	Match
)

// judge returns the query as a test of some kind of thing, given each term as one.
func judge[T any](q Query, compile func(term) func(T) model.Answer) func(T) Verdict {
	// Page text is the slowest to search, so it comes last.
	clauses := slices.Clone(q.clauses)
	slices.SortStableFunc(clauses, func(x, y clause) int { return len(x.phrases()) - len(y.phrases()) })
	tests := make([][]func(T) model.Answer, len(clauses))
	for i, c := range clauses {
		for _, t := range c.terms {
			tests[i] = append(tests[i], compile(t))
		}
	}
	return func(subject T) Verdict {
		all := Match
		for i := 0; i < len(tests) && all != Mismatch; i++ {
			not, some := clauses[i].not, Mismatch
			for _, test := range tests[i] {
				some = max(some, verdictOf(test(subject), not))
			}
			if not {
				some = Match - some
			}
			all = min(all, some)
		}
		return all
	}
}

// verdictOf returns the verdict on a term, before its clause is negated.
func verdictOf(answer model.Answer, negated bool) Verdict {
	switch {
	case answer == model.Present:
		return Match
	case answer == model.Unknown, answer == model.NotInPart && negated:
		return Unsearched
	}
	return Mismatch
}

func answer(holds bool) model.Answer {
	if holds {
		return model.Present
	}
	return model.Absent
}

// Judge returns the query as a test of b's tabs. It holds until b changes.
func (q Query) Judge(b *model.Browser, now time.Time) func(*model.Tab) Verdict {
	return judge(q, func(t term) func(*model.Tab) model.Answer {
		if t.field == "text" {
			return func(tab *model.Tab) model.Answer {
				if b.SearchText == nil {
					return model.Unknown
				}
				return b.SearchText(tab, t.value)
			}
		}
		if test := t.tabTest(b, now); test != nil {
			return func(tab *model.Tab) model.Answer { return answer(test(tab)) }
		}
		return func(tab *model.Tab) model.Answer { return answer(t.matchesText(tab.Text())) }
	})
}

// Matcher is Judge for those who only ask whether a tab is a Match.
func (q Query) Matcher(b *model.Browser, now time.Time) func(*model.Tab) bool {
	judge := q.Judge(b, now)
	return func(tab *model.Tab) bool { return judge(tab) == Match }
}

// Select returns b's matching tabs in strip order.
func (q Query) Select(b *model.Browser, now time.Time) (tabs []*model.Tab) {
	matches := q.Matcher(b, now)
	for t := range b.Tabs() {
		if matches(t) {
			tabs = append(tabs, t)
		}
	}
	return tabs
}

// each yields every term, with whether it is negated.
func (q Query) each(yield func(term, bool) bool) {
	for _, c := range q.clauses {
		for _, t := range c.terms {
			if !yield(t, c.not) {
				return
			}
		}
	}
}

func (c clause) phrases() (phrases []string) {
	for _, t := range c.terms {
		if t.field == "text" {
			phrases = append(phrases, t.value)
		}
	}
	return phrases
}

// Phrases returns what the query looks for in pages' text, or wants to be absent from it.
func (q Query) Phrases() (phrases []string) {
	for _, c := range q.clauses {
		phrases = append(phrases, c.phrases()...)
	}
	return phrases
}

// SearchesText reports whether a query can be read, and has a text: term.
func SearchesText(text string) bool {
	q, _ := Parse(text) // Whoever uses it says what is wrong.
	return len(q.Phrases()) > 0
}

// Check refuses a negated group, window or session that b does not have. Such a
// term, if misspelt, would match the very tabs that it was meant to spare.
func (q Query) Check(b *model.Browser) error {
	for t, negated := range q.each {
		if !negated {
			continue
		}
		var err error
		switch t.field {
		case "group":
			_, err = b.FindGroup(t.value)
		case "window":
			_, err = b.FindWindow(t.value)
		case "session":
			err = findSession(b, t.value)
		}
		if err != nil && model.CodeOf(err) != model.Usage {
			return err
		}
	}
	return nil
}

func findSession(b *model.Browser, name string) error {
	for other := range b.Notes.Sessions {
		if strings.EqualFold(other, name) {
			return nil
		}
	}
	return model.Errorf(model.SessionNotFound, "there is no session %q: `tabtiller session list` shows them", name)
}

// Spares returns the states that keep a tab out of a close or sleep by this
// query: all but those that it asks for.
func (q Query) Spares() model.Protection {
	asks := map[string]model.Protection{
		"pinned": model.Pinned, "audible": model.Playing, "playing": model.Playing, "edited": model.Edited,
	}
	spares := model.AllProtections
	for t, negated := range q.each {
		if t.field == "is" && !negated {
			spares &^= asks[t.value]
		}
	}
	return spares
}

// DescribeUnsearched says that the text of some tabs is not known.
func DescribeUnsearched(tabs int) string {
	return "The text of " + model.Count(tabs, "tab") + " is not known, and could not be searched"
}
