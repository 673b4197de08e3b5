// Package query is the one language of the filter, --query and rules.
package query

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/idna"

	"github.com/tabtiller/tabtiller/model"
)

// MaxLength is the longest query, in bytes.
const MaxLength = 4096

// Fields lists the prefixes that a term may have.
var Fields = []string{"site", "group", "window", "session", "older", "is"}

// States lists what may follow "is:".
var States = []string{
	"active", "pinned", "audible", "playing", "edited", "muted", "sleeping", "duplicate", "ungrouped", "adopted",
}

// Query is a list of terms that must all hold. The zero Query has none.
type Query struct{ terms []term }

type term struct {
	not   bool
	field string // empty for a word or phrase
	value string
	lower bool // ignore case
	age   time.Duration
	// portAndPath is what follows a site's host.
	portAndPath string
}

// Empty reports whether the query has no terms.
func (q Query) Empty() bool { return len(q.terms) == 0 }

// Parse reads a query. Its error names the bad term and what would do instead.
func Parse(text string) (Query, error) {
	if len(text) > MaxLength {
		return Query{}, model.Errorf(model.Usage, "a query may be %d bytes long at most", MaxLength)
	}
	words, err := split(text)
	if err != nil {
		return Query{}, err
	}
	var q Query
	for _, word := range words {
		t, err := parseTerm(word)
		if err != nil {
			return Query{}, err
		}
		q.terms = append(q.terms, t)
	}
	return q, nil
}

func split(text string) ([]string, error) {
	quoted := false
	words := strings.FieldsFunc(text, func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && unicode.IsSpace(r)
	})
	if quoted {
		return nil, model.Errorf(model.Usage, "%s needs its closing quote", model.Clean(words[len(words)-1]))
	}
	return words, nil
}

func parseTerm(word string) (term, error) {
	bad := func(advice string) (term, error) {
		return term{}, model.Errorf(model.Usage, "%s: %s", model.Clean(word), advice)
	}
	var t term
	t.value, t.not = strings.CutPrefix(word, "!")
	if field, value, ok := strings.Cut(t.value, ":"); ok && slices.Contains(Fields, strings.ToLower(field)) {
		t.field = strings.ToLower(field)
		t.value = value
	} else if ok && misspeltField(field, value) {
		return bad("no such field; use " + strings.Join(Fields, ": ") + ": or put the text in quotes")
	}
	t.value = strings.ReplaceAll(t.value, `"`, "")
	switch t.field {
	case "is":
		t.value = strings.ToLower(t.value)
		if !slices.Contains(States, t.value) {
			return bad("follow is: with " + strings.Join(States, ", "))
		}
	case "older":
		t.age = parseAge(t.value)
		if t.age < 0 {
			return bad("give an age such as 90s, 30m, 12h, 3d or 2w")
		}
	case "site":
		var err error
		t.value, t.portAndPath = model.CutHost(t.value)
		if t.value != "" && t.value[0] != '[' {
			t.value, err = idna.Punycode.ToASCII(strings.Trim(strings.ToLower(t.value), "*."))
		}
		if err != nil || strings.ContainsAny(t.value, " ,*") {
			return bad("give one host, such as site:example.com")
		}
	case "":
		t.value = model.Unaccent(t.value)
		t.lower = t.value == strings.ToLower(t.value)
	}
	if t.value == "" {
		return bad("something must follow")
	}
	return t, nil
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

func parseAge(text string) time.Duration {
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
