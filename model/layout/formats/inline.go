package formats

import (
	"iter"
	"strings"

	"github.com/tabtiller/tabtiller/model/layout"
)

// This file is the part of CommonMark's inline syntax that a link list uses.
// Lines are scanned one at a time: a document tree of a large export would
// take many times the file's size.

// maxNesting bounds brackets and parentheses, which keeps the scan linear.
const maxNesting = 32

// markdownLinks yields a line's [title](url) and <url> links, a "[label]: url"
// definition, or a leading `url` with the title after it. Images are left out.
func markdownLinks(line string) iter.Seq[layout.Tab] {
	return func(yield func(layout.Tab) bool) {
		if code, ok := strings.CutPrefix(line, "`"); ok {
			if url, title, closed := strings.Cut(code, "`"); closed && scheme(url) != "" {
				yield(layout.Tab{URL: url, Title: unescapeMarkdown(strings.TrimSpace(title))})
				return
			}
		}
		var open []int
		afterImage := 0
		for i := 0; i < len(line); i++ {
			var t layout.Tab
			switch c := line[i]; {
			case c == '\\':
				i++
			case c == '[':
				open = append(open[max(0, len(open)-maxNesting):], i)
			case c == '<' && len(open) == 0:
				if n := strings.IndexAny(line[i+1:], "<> ") + 1; line[i+n] == '>' && scheme(line[i+1:i+n]) != "" {
					t.URL = line[i+1 : i+n]
					i += n
				}
			case c == ']' && len(open) > 0:
				start := open[len(open)-1]
				open = open[:len(open)-1]
				url, n := destination(line[i+1:], start == 0)
				if n > 0 && strings.HasSuffix(line[:start], "!") {
					afterImage = i + n
				} else if n > 0 {
					// A link cannot lie inside another, and an icon is no part of its title.
					title := strings.TrimSpace(line[max(start, afterImage)+1 : i])
					t = layout.Tab{URL: url, Title: unescapeMarkdown(title)}
					open = open[:0]
				}
				i += n
			}
			if t.URL != "" && !yield(t) {
				return
			}
		}
	}
}

// destination reads what follows a link's text, and says how many bytes that
// was: 0 if the brackets were no link.
func destination(s string, mayDefine bool) (url string, n int) {
	if rest, ok := strings.CutPrefix(s, ": "); ok && mayDefine {
		url, _, _ = strings.Cut(strings.TrimSpace(rest), " ")
		url = strings.Trim(url, "<>")
		if scheme(url) != "" {
			return unescapeMarkdown(url), len(s)
		}
	}
	if !strings.HasPrefix(s, "(") {
		return "", 0
	}
	for i, depth := 0, 0; i < len(s) && depth <= maxNesting; i++ {
		switch s[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				return unescapeMarkdown(trimTooltip(strings.TrimSpace(s[1:i]))), i + 1
			}
		}
	}
	return "", 0
}

// trimTooltip takes the URL from `url "tooltip"` or `<url>`.
func trimTooltip(s string) string {
	if inner, ok := strings.CutPrefix(s, "<"); ok {
		s, _, _ = strings.Cut(inner, ">")
		return s
	}
	s, _, _ = strings.Cut(s, ` "`)
	s, _, _ = strings.Cut(s, ` '`)
	return strings.TrimSpace(s)
}
