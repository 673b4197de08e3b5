package model

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Text is a tab's title and address, ready to show and to search.
type Text struct {
	// Title and URL are clean and hold no password. Title is never empty.
	Title, URL string
	// Host is the URL's host without "www.", or its scheme if it has no host.
	Host string

	title, url   string
	plain, lower string
}

// Text returns the tab's text, worked out again whenever its title or URL changed.
func (t *Tab) Text() *Text {
	url, title := t.Address(), t.Title
	if t.Restored != nil && t.Asleep() && t.Restored.URL == url {
		title = t.Page().Title // It may have slept before its page had set one.
	}
	if t.text == nil || t.text.title != title || t.text.url != url {
		text := &Text{title: title, url: url, Title: Clean(Redact(title)), URL: Clean(Redact(url))}
		text.Host = strings.TrimPrefix(Host(text.URL), "www.")
		if text.Host == "" {
			text.Host, _, _ = strings.Cut(text.URL, ":")
		}
		if strings.TrimSpace(text.Title) == "" {
			text.Title = text.URL
		}
		if text.Title == "" {
			text.Title = "(untitled)"
		}
		t.text = text
	}
	return t.text
}

// Searchable is the title and URL without accents, in lower case if asked.
func (x *Text) Searchable(lower bool) string {
	if x.plain == "" {
		x.plain = Unaccent(x.Title) + "\n" + Unaccent(Unescape(x.URL))
		x.lower = strings.ToLower(x.plain)
	}
	if lower {
		return x.lower
	}
	return x.plain
}

// Fold drops case and accents, for comparing names.
func Fold(s string) string { return strings.ToLower(Unaccent(s)) }

// Unaccent drops the accents of Latin, Greek and Cyrillic letters.
func Unaccent(s string) string { return strings.Map(BaseRune, s) }

// BaseRune is the letter under r's accents, or -1 if r is itself an accent.
func BaseRune(r rune) rune {
	switch {
	case r < 0xc0 || r >= 0x2000 || r >= 0x530 && r < 0x1e00:
		return r
	case r >= 0x300 && r < 0x370:
		return -1
	}
	// A stroke is part of the letter to Unicode, but not to someone typing.
	if i := strings.IndexRune("øØłŁđĐ", r); i >= 0 {
		return rune("oOlLdD"[i/2])
	}
	if parts := norm.NFD.PropertiesString(string(r)).Decomposition(); parts != nil {
		r, _ = utf8.DecodeRune(parts)
	}
	return r
}
