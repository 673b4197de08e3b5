package eventlog

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/model"
)

// shortTitle is the most characters of a title that is quicker read whole than in parts.
const shortTitle = 16

// change is what differs between two texts.
type change struct {
	// was is the part that has been replaced, if any. Now makes sense without it.
	was, now string
}

// titleChange describes a new title: whole if it is short or all new, and otherwise by
// the words that differ.
func titleChange(before, after string) (subject string, c change) {
	if max(utf8.RuneCountInString(before), utf8.RuneCountInString(after)) > shortTitle {
		if part, ok := difference(splitBefore(" "+before, unicode.IsSpace), splitBefore(" "+after, unicode.IsSpace)); ok {
			return after, part
		}
	}
	return before, change{now: "→ " + after}
}

// addressChange describes a new address: by the parts that differ within an origin, and
// otherwise whole. It is empty for the same address.
func addressChange(before, after string) change {
	if before == after {
		return change{}
	}
	// The password goes first: without its scheme, nothing could find it.
	before = model.Redact(before)
	after = model.Redact(after)
	if part, ok := difference(addressParts(before), addressParts(after)); ok {
		return part
	}
	return change{now: "→ " + strings.TrimPrefix(strings.TrimPrefix(after, "https://"), "http://")}
}

// addressParts cuts an address into its origin, segments, parameters and fragment. The
// parts name the origin, so that addresses of two origins have none in common.
func addressParts(address string) []part {
	scheme, rest, found := strings.Cut(address, "://")
	if !found {
		scheme, rest, _ = strings.Cut(address, ":")
	}
	parts := splitBefore(rest, func(r rune) bool { return strings.ContainsRune("/?&#", r) })
	for i := range parts {
		parts[i].scope = scheme + "://" + parts[0].text
	}
	return parts
}

// part is a piece of a text. Parts of different scopes are never the same.
type part struct{ scope, text string }

// splitBefore cuts a text before each character that starts a part.
func splitBefore(text string, starts func(rune) bool) (parts []part) {
	from := 0
	for i, r := range text {
		if i > from && starts(r) {
			parts = append(parts, part{text: text[from:i]})
			from = i
		}
	}
	return append(parts, part{text: text[from:]})
}

// difference describes what lies between the parts that two texts begin and end with.
// It is not ok if they share none, or all.
func difference(before, after []part) (c change, ok bool) {
	whole := len(before)
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before = before[1:]
		after = after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before = before[:len(before)-1]
		after = after[:len(after)-1]
	}
	switch {
	case len(before) == whole, len(before)+len(after) == 0:
		return change{}, false
	case len(before) == 0:
		return change{now: "+ " + join(after)}, true
	case len(after) == 0:
		return change{now: "− " + join(before)}, true
	}
	return change{shorten(join(before)), "→ " + join(after)}, true
}

// shorten cuts a text that must leave room for others on its line.
func shorten(text string) string {
	const longest = 20
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}

func join(parts []part) string {
	var text strings.Builder
	for _, p := range parts {
		text.WriteString(p.text)
	}
	return strings.TrimSpace(text.String())
}
