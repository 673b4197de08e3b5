package query

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// SoFar returns what stands for a query that is still being typed. An open quote is closed,
// and a last term that more keys could complete is left out. Any other mistake stays.
func SoFar(text string) string {
	if strings.Count(text, `"`)%2 == 1 {
		text += `"`
	}
	words := split(text, unicode.IsSpace)
	if len(words) == 0 || !strings.HasSuffix(text, words[len(words)-1]) {
		return text
	}
	last := words[len(words)-1]
	before := strings.TrimSuffix(text, last)
	field, _ := cutField(strings.TrimPrefix(last, "!"))
	if len(last) > 1 {
		last = strings.TrimSuffix(last, "|")
	}
	if _, advice := parseClause(last); advice == "" {
		return before + last
	}
	bar := strings.LastIndexByte(last, '|')
	other, value := cutField(strings.TrimPrefix(last[bar+1:], "!"))
	switch {
	case field == "regex":
		return before
	case !unfinished(cmp.Or(other, field), strings.ReplaceAll(value, `"`, "")):
		return text
	}
	return before + last[:max(0, bar)]
}

// unfinished reports whether more keys could make a value good for a field.
func unfinished(field, value string) bool {
	switch field {
	case "is":
		return slices.ContainsFunc(States, func(s string) bool { return strings.HasPrefix(s, strings.ToLower(value)) })
	case "older", "newer":
		return ParseAge(value+"0s") >= 0
	case "site":
		return !strings.ContainsAny(value, " ,")
	}
	return value == ""
}

// Words returns the plain words and phrases that the query asks for, each as the choices of
// which one will do, and the query without them. They are folded as by model.Fold.
func (q Query) Words() (words [][]string, rest Query) {
	for _, c := range q.clauses {
		if c.not || slices.ContainsFunc(c.terms, func(t term) bool { return t.field != "" }) {
			rest.clauses = append(rest.clauses, c)
			continue
		}
		var choices []string
		for _, t := range c.terms {
			choices = append(choices, strings.ToLower(t.value))
		}
		words = append(words, choices)
	}
	return words, rest
}

// InText returns a query as it was typed, but with each plain word turned into a text: term.
// If there is none, it turns the text: terms back.
func InText(text string) string {
	words := split(text, unicode.IsSpace)
	plain := func(word string) bool {
		field, _ := cutField(word)
		return field == "" && !strings.HasPrefix(word, "!")
	}
	back := !slices.ContainsFunc(words, plain)
	for i, word := range words {
		if back {
			words[i] = strings.TrimPrefix(word, "text:")
		} else if plain(word) {
			words[i] = "text:" + word
		}
	}
	if len(words) == 0 {
		return "text:"
	}
	return strings.Join(words, " ")
}
