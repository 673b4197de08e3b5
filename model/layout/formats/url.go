package formats

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"

	"github.com/tabtiller/tabtiller/model"
)

const notURL = "not a URL with a scheme such as https://"

// scheme returns a URL's scheme in lower case, or "" for text such as
// "Note: later" that only has a colon in it.
func scheme(url string) string {
	end := strings.IndexFunc(url, func(r rune) bool {
		return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '+' && r != '-' && r != '.'
	})
	if end < 1 || url[end] != ':' || !unicode.IsLetter(rune(url[0])) {
		return ""
	}
	name := strings.ToLower(url[:end])
	rest := url[end+1:]
	switch name {
	case "about", "blob", "data", "file", "javascript", "vbscript", "view-source":
		if rest != "" && rest[0] != ' ' {
			return name
		}
	}
	if strings.HasPrefix(rest, "//") {
		return name
	}
	return ""
}

// withScheme completes a line such as "example.com/page | Title" as the address
// bar would. Only a real top-level domain counts, so "notes.txt" stays a heading.
func withScheme(line string) string {
	word, _, _ := strings.Cut(line, " |")
	host, _, _ := strings.Cut(word, "/")
	if !strings.Contains(host, ".") || strings.ContainsAny(host, `@:"[<`) || strings.ContainsFunc(word, unicode.IsSpace) {
		return line
	}
	if _, known := publicsuffix.PublicSuffix(strings.ToLower(host[strings.LastIndexByte(host, '.')+1:])); known {
		if url, err := model.ParseAddress(word); err == nil {
			return url + line[len(word):]
		}
	}
	return line
}

// refusal says why a URL cannot become a tab, or is "" if it can.
func refusal(url string) string {
	switch name := scheme(url); name {
	case "":
		return notURL
	case "javascript", "vbscript":
		return "a script, not a page"
	case "http", "https":
		if host := model.Host(url); host == "" || strings.ContainsAny(host, ` ,;|"<>`) {
			return "the URL has no valid host"
		}
	}
	// The decoder leaves U+FFFD in place of broken UTF-16.
	if strings.ContainsFunc(url, func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) }) {
		return "the URL has a damaged or control character"
	}
	return ""
}

// linkable tells whether an export may make a URL clickable. A data URL
// carries its own page, scripts and all, so it stays text.
func linkable(url string) bool { return refusal(url) == "" && scheme(url) != "data" }

// escapeURL percent-encodes blank and invisible characters, and those in also.
// The result is one visible word, and a browser takes it for the same address.
func escapeURL(url, also string) string {
	var b strings.Builder
	for _, r := range url {
		if r != ' ' && unicode.IsPrint(r) && r != utf8.RuneError && !strings.ContainsRune(also, r) {
			b.WriteRune(r)
			continue
		}
		for _, c := range utf8.AppendRune(nil, r) {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}
