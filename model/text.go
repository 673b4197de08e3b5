package model

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Text is a page's title and address, ready to show and to search.
type Text struct {
	// Title and URL are clean and hold no password. Title is never empty.
	Title, URL string
	// Inner is the URL of the page that a wrapper holds, and otherwise the URL.
	Inner string
	// Host is the SiteLabel of that.
	Host string

	title, url        string
	plain, lower, key string
}

// NewText returns the text of a page.
func NewText(title, address string) Text {
	text := Text{title: title, url: address, Title: Clean(Redact(title)), URL: Clean(Redact(address))}
	text.Inner = text.URL
	if inner := Unwrap(address); inner != address {
		text.Inner = Clean(Redact(inner))
		// A wrapper escapes the password with the rest, where Redact cannot see it.
		if Redact(inner) != inner {
			text.URL = text.Inner
		}
	}
	text.Host = SiteLabel(text.Inner)
	if strings.TrimSpace(text.Title) == "" {
		text.Title = cmp.Or(text.Inner, "(untitled)")
	}
	return text
}

// Text returns the tab's text, worked out again whenever its title or URL changed.
func (t *Tab) Text() *Text {
	url, title := t.Address(), t.Title
	if t.Restored != nil && t.Asleep() && t.Restored.URL == url {
		title = t.Page().Title // It may have slept before its page had set one.
	}
	if t.text == nil || t.text.title != title || t.text.url != url {
		t.text = new(NewText(title, url))
	}
	return t.text
}

// Readable returns the Inner URL with its host and its escapes as people write them.
func (x *Text) Readable() string {
	address := x.Inner
	if strings.Contains(address, "xn--") {
		address = strings.Replace(address, Host(address), DisplayHost(Host(address)), 1)
	}
	if strings.Contains(address, "%") {
		address = Clean(Unescape(address))
	}
	return address
}

// Searchable is the title and then, on a line of its own, the URL. It is without accents,
// and in lower case if asked.
func (x *Text) Searchable(lower bool) string {
	switch {
	case lower && x.lower == "":
		x.lower = strings.ToLower(x.searchable())
	case !lower && x.plain == "":
		x.plain = x.searchable()
	}
	if lower {
		return x.lower
	}
	return x.plain
}

func (x *Text) searchable() string {
	text := x.Title + "\n" + x.Readable()
	if host := Host(x.URL); x.URL != x.Inner {
		text += " " + Unescape(x.URL)
	} else if strings.Contains(host, "xn--") {
		text += " " + host
	}
	return Unaccent(text)
}

// Key is the same for every copy of a page: wrapped or not, and with or without a
// password, tracking parameters, escapes or an empty fragment.
func (x *Text) Key() string {
	if x.key == "" {
		x.key = Unescape(Canonical(WithoutPassword(Unwrap(x.url))))
		if Web(x.key) && strings.Count(x.key, "/") == 2 {
			x.key += "/"
		}
	}
	return x.key
}

// KeyOf returns the Text.Key of an address.
func KeyOf(address string) string { return (&Text{url: address}).Key() }

// Fold drops case and accents, for comparing names.
func Fold(s string) string { return strings.ToLower(Unaccent(s)) }

// Unaccent drops the accents of Latin, Greek and Cyrillic letters.
func Unaccent(s string) string {
	if printableASCII(s, '\n') {
		return s
	}
	return strings.Map(BaseRune, s)
}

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
