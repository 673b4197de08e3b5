package query

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/fulltext"
)

// Highlights returns the byte ranges of a title or an address that the query's terms
// match, in order and without overlap.
func (q Query) Highlights(text string) (spans [][2]int) {
	for t, negated := range q.each {
		switch {
		case negated:
		case t.field == "site":
			spans = append(spans, Find(text, model.Fold(model.DisplayHost(t.value)), LowerRune)...)
		case t.field == "regex":
			for _, span := range t.pattern.FindAllStringIndex(text, -1) {
				spans = append(spans, [2]int(span))
			}
		case t.field != "" && t.field != "title" && t.field != "url":
		case t.lower:
			spans = append(spans, Find(text, t.value, LowerRune)...)
		default:
			spans = append(spans, Find(text, t.value, model.BaseRune)...)
		}
	}
	return Merge(spans)
}

// SnippetHighlights is Highlights for a part of a page's text.
func (q Query) SnippetHighlights(text string) (spans [][2]int) {
	for _, phrase := range q.Phrases() {
		spans = append(spans, find(text, phrase, fulltext.AppendFolded)...)
	}
	return Merge(spans)
}

// Merge sorts byte ranges, and joins those that touch.
func Merge(spans [][2]int) [][2]int {
	slices.SortFunc(spans, func(x, y [2]int) int { return x[0] - y[0] })
	merged := spans[:0]
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span[0] <= merged[last][1] {
			merged[last][1] = max(merged[last][1], span[1])
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// LowerRune folds one rune as model.Fold does.
func LowerRune(r rune) rune { return unicode.ToLower(model.BaseRune(r)) }

// Find returns the byte ranges of text that are a word once fold has mapped their runes.
func Find(text, word string, fold func(rune) rune) (spans [][2]int) {
	return find(text, word, func(folded []byte, r rune) ([]byte, bool) {
		plain := fold(r)
		if plain < 0 {
			return folded, true
		}
		return utf8.AppendRune(folded, plain), plain != r
	})
}

// find is Find for a fold like fulltext.AppendFolded, which may turn one rune into several.
func find(text, word string, appendFolded func([]byte, rune) ([]byte, bool)) (spans [][2]int) {
	folded := make([]byte, 0, len(text))
	origin := make([]int, 0, len(text)+1) // for each folded byte, where it came from
	for at, r := range text {
		folded, _ = appendFolded(folded, r)
		for len(origin) < len(folded) {
			origin = append(origin, at)
		}
	}
	searched := string(folded)
	origin = append(origin, len(text))
	for from := 0; word != ""; {
		i := strings.Index(searched[from:], word)
		if i < 0 {
			break
		}
		spans = append(spans, [2]int{origin[from+i], origin[from+i+len(word)]})
		from += i + len(word)
	}
	return spans
}
