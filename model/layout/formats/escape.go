package formats

import (
	"html"
	"strings"
)

const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// entity decodes a character reference at the start of s. Unlike package html
// it wants the semicolon, which keeps "?a=1&copy=2" whole.
func entity(s string) (text string, n int) {
	if s[0] != '&' {
		return "", 0
	}
	n = strings.IndexAny(s[1:min(len(s), 34)], ";& ") + 2
	if n < 3 || s[n-1] != ';' {
		return "", 0
	}
	text = html.UnescapeString(s[:n])
	if len(text) > 1 && strings.HasSuffix(text, ";") {
		return "", 0
	}
	return text, n
}

func unescapeMarkdown(s string) string { return unescape(s, true) }

// unescape decodes character references and, if asked, backslash escapes.
func unescape(s string, backslashes bool) string {
	if !strings.ContainsAny(s, `\&`) {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		if text, n := entity(s[i:]); n > 0 {
			out = append(out, text...)
			i += n - 1
			continue
		}
		if backslashes && s[i] == '\\' && i+1 < len(s) && strings.IndexByte(punctuation, s[i+1]) >= 0 {
			i++
		}
		out = append(out, s[i])
	}
	return string(out)
}

// escapeMarkdown also breaks up addresses, which many renderers turn into links.
func escapeMarkdown(s string) string {
	s = backslash(s, "\\`*_[]<>#|~$@")
	return strings.ReplaceAll(strings.ReplaceAll(s, "://", `\://`), "www.", `www\.`)
}

// backslash escapes the special bytes, and each "&" that would start an entity.
func backslash(s, special string) string {
	out := make([]byte, 0, len(s))
	for i := range len(s) {
		if strings.IndexByte(special, s[i]) >= 0 {
			out = append(out, '\\')
		}
		out = append(out, s[i])
		// Some renderers decode an entity in a URL even after a backslash.
		if _, n := entity(s[i:]); n > 0 {
			out = append(out, "amp;"...)
		}
	}
	return string(out)
}
