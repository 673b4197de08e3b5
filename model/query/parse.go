// Package query is the one language of the filter, the finder, --query and rules.
package query

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/net/idna"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/fulltext"
)

// MaxLength is the longest query, in bytes.
const MaxLength = 4096

// Fields lists the prefixes that a term may have.
var Fields = []string{"text", "site", "group", "window", "session", "title", "url", "regex", "older", "newer", "is"}

// States lists what may follow "is:".
var States = []string{
	"active", "focused", "pinned", "audible", "playing", "edited", "muted", "loading", "asleep", "sleeping",
	"duplicate", "grouped", "ungrouped", "collapsed", "incognito", "owned", "adopted",
}

// Query is a list of clauses that must all hold. The zero Query has none.
type Query struct{ clauses []clause }

// clause holds if one of its terms does or, with not, if none does.
type clause struct {
	not   bool
	terms []term
}

type term struct {
	field string // empty for a word or phrase
	value string
	lower bool // ignore case
	age   time.Duration
	// portAndPath is what follows a site's host.
	portAndPath string
	pattern     *regexp.Regexp
}

// Empty reports whether the query has no terms.
func (q Query) Empty() bool { return len(q.clauses) == 0 }

// Parse reads a query. Its error names the bad term and what would do instead.
func Parse(text string) (Query, error) {
	if len(text) > MaxLength {
		return Query{}, model.Errorf(model.Usage, "a query may be %d bytes long at most", MaxLength)
	}
	words := split(text, unicode.IsSpace)
	if strings.Count(text, `"`)%2 == 1 {
		return Query{}, model.Errorf(model.Usage, "%s needs its closing quote", model.Clean(words[len(words)-1]))
	}
	var q Query
	for _, word := range words {
		c, advice := parseClause(word)
		if advice != "" {
			return Query{}, model.Errorf(model.Usage, "%s: %s", model.Clean(word), advice)
		}
		q.clauses = append(q.clauses, c)
	}
	return q, nil
}

// split cuts text at the separators that are outside quotes.
func split(text string, separator func(rune) bool) []string {
	quoted := false
	return strings.FieldsFunc(text, func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && separator(r)
	})
}

// parseClause reads one word of a query, or says what is wrong with it.
func parseClause(word string) (c clause, advice string) {
	word, c.not = strings.CutPrefix(word, "!")
	field, value := cutField(word)
	choices := split(value, func(r rune) bool { return r == '|' })
	// A bar means "or" only between two words, and a regular expression has its own.
	if field == "regex" || value == "" || strings.Join(choices, "|") != value {
		choices = []string{value}
	}
	for i, choice := range choices {
		if other, rest := cutField(choice); i > 0 && other != "" {
			field, choice = other, rest
		}
		t, advice := parseTerm(field, choice)
		if advice != "" {
			return c, advice
		}
		c.terms = append(c.terms, t)
	}
	return c, ""
}

// cutField returns the field that a word starts with, if any, and the rest.
func cutField(word string) (field, value string) {
	if field, value, ok := strings.Cut(word, ":"); ok && slices.Contains(Fields, strings.ToLower(field)) {
		return strings.ToLower(field), value
	}
	return "", word
}

func parseTerm(field, value string) (t term, advice string) {
	if name, rest, ok := strings.Cut(value, ":"); ok && field == "" && misspeltField(name, rest) {
		return t, "no such field; use " + strings.Join(Fields, ": ") + ": or put the text in quotes"
	}
	t = term{field: field, value: strings.ReplaceAll(value, `"`, "")}
	switch field {
	case "is":
		t.value = strings.ToLower(t.value)
		if !slices.Contains(States, t.value) {
			return t, "follow is: with " + strings.Join(States, ", ")
		}
	case "older", "newer":
		t.age = ParseAge(t.value)
		if t.age < 0 {
			return t, "give an age such as 90s, 30m, 12h, 3d or 2w"
		}
	case "site":
		var err error
		t.value, t.portAndPath = model.CutHost(t.value)
		if t.value != "" && t.value[0] != '[' {
			t.value, err = idna.Punycode.ToASCII(strings.Trim(strings.ToLower(t.value), "*."))
		}
		if err != nil || strings.ContainsAny(t.value, " ,*") {
			return t, "give one host, such as site:example.com"
		}
	case "regex":
		return parsePattern(t)
	case "text":
		t.value = fulltext.Fold(t.value)
	case "", "title", "url":
		t.value = model.Unaccent(t.value)
		t.lower = t.value == strings.ToLower(t.value)
	}
	if t.value == "" {
		return t, "something must follow"
	}
	return t, ""
}

// escapes are the parts of a regular expression whose capitals are not letters to match.
var escapes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\[pP]\{\w*\}|\\.`) })

func parsePattern(t term) (_ term, advice string) {
	expression := model.Unaccent(t.value)
	if _, err := regexp.Compile(expression); err != nil {
		return t, model.Clean(strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	if expression == "" {
		return t, "something must follow"
	}
	if letters := escapes().ReplaceAllString(expression, ""); letters == strings.ToLower(letters) {
		expression = "(?i)" + expression
	}
	t.pattern = regexp.MustCompile(expression)
	return t, ""
}

// misspeltField tells "stie:x" from text that merely holds a colon, such as
// "https://x", "localhost:3000", "std::map" and "Re:". Negated, a misspelt
// field would match every tab.
func misspeltField(field, value string) bool {
	switch field {
	case "about", "data", "blob", "mailto":
		return false
	}
	letters := field != "" && !strings.ContainsFunc(field, func(r rune) bool { return r < 'a' || r > 'z' })
	port, _, _ := strings.Cut(value, "/")
	return letters && strings.Trim(port, "0123456789") != "" && value[0] != ':'
}

// ParseAge reads an age such as "90s" or "1.5w". It is negative for anything else.
func ParseAge(text string) time.Duration {
	units := map[string]time.Duration{
		"s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour, "w": 7 * 24 * time.Hour,
	}
	digits := strings.TrimRight(text, "smhdw")
	n, err := strconv.ParseFloat(digits, 64)
	unit := units[text[len(digits):]]
	if age := n * float64(unit); err == nil && unit != 0 && age >= 0 && age < 1<<62 {
		return time.Duration(age)
	}
	return -1
}
