package model

import (
	"slices"
	"strings"
)

// Unwrap returns the page inside an address of a tab suspender, a PDF viewer or a reader
// mode, and any other address as it is. Web pages never count as wrappers, since any
// site could then pass for another.
func Unwrap(address string) string {
	for !Web(address) {
		inner := wrapped(address)
		if inner == "" {
			break
		}
		address = inner
	}
	return address
}

// wrapped returns the address that a wrapper holds, or "".
func wrapped(address string) string {
	scheme, rest, _ := strings.Cut(address, ":")
	switch scheme {
	case "chrome-extension", "moz-extension", "extension":
		_, path := cutAuthority(strings.TrimPrefix(rest, "//"), typedEnds)
		if path = strings.TrimPrefix(path, "/"); isPage(path) {
			return path
		}
		// Other pages that name an address, such as a form that saves it, are not that page.
		file, _ := cutAuthority(strings.ToLower(path), "?#")
		parks := func(word string) bool { return strings.Contains(file, word) }
		if slices.ContainsFunc([]string{"suspend", "park", "discard", "dummy", "viewer", "reader"}, parks) {
			return addressParameter(path)
		}
	case "about":
		if strings.HasPrefix(rest, "reader?") {
			return addressParameter(rest)
		}
	case "read", "chrome-distiller":
		return addressParameter(rest)
	}
	return ""
}

// addressParameter returns the address in a wrapper's query or fragment, or "".
func addressParameter(rest string) string {
	for {
		at := strings.IndexAny(rest, "?#&")
		if at < 0 {
			return ""
		}
		rest = rest[at+1:]
		parameter, _ := cutAuthority(rest, "&#")
		name, value, _ := strings.Cut(parameter, "=")
		switch {
		case name == "uri" && isPage(value):
			// The Great Suspender and its forks put it last, as it is, with any & and # in it.
			return rest[len("uri="):]
		case !slices.Contains([]string{"url", "uri", "href", "file", "pdfurl"}, name):
		case isPage(value):
			return value
		case isPage(Unescape(value)) || wrapped(Unescape(value)) != "":
			return Unescape(value)
		}
	}
}

func isPage(address string) bool { return Web(address) || strings.HasPrefix(address, "file:///") }
