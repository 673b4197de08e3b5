package model

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// Host returns a URL's host in lower case, without user or port. It reads
// URLs that Chrome has already normalised, many of which net/url refuses.
func Host(address string) string {
	scheme, rest, ok := strings.Cut(address, "://")
	if !ok || strings.ContainsAny(scheme, "/?#,") {
		return ""
	}
	if end := strings.IndexAny(rest, `/?#\`); end >= 0 {
		rest = rest[:end]
	}
	rest = rest[strings.LastIndexByte(rest, '@')+1:]
	if port := strings.LastIndexByte(rest, ':'); port > strings.LastIndexByte(rest, ']') {
		rest = rest[:port]
	}
	return strings.ToLower(rest)
}

// Site returns the registrable domain of a host: example.co.uk for
// docs.example.co.uk. An address or a bare name is its own site.
func Site(host string) string {
	if _, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return host
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}

// Within reports whether host is domain or one of its subdomains.
func Within(host, domain string) bool {
	rest, ok := strings.CutSuffix(host, domain)
	return ok && (rest == "" || strings.HasSuffix(rest, "."))
}

// Redact hides the password of every URL in text.
func Redact(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	parts := strings.Split(text, "://")
	for i, part := range parts[1:] {
		authority := part
		if end := strings.IndexAny(part, "/?#\\\" \t\n"); end >= 0 {
			authority = part[:end]
		}
		colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
		if colon >= 0 && colon < at {
			parts[i+1] = part[:colon] + ":***" + part[at:]
		}
	}
	return strings.Join(parts, "://")
}

// Unescape decodes a URL's percent escapes for reading, if they are well formed.
func Unescape(address string) string {
	if plain, err := url.PathUnescape(address); err == nil {
		return plain
	}
	return address
}

// Web reports whether address is an http or https URL.
func Web(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}

// Canonical returns address without its tracking parameters. Two tabs show
// the same page when these are equal.
func Canonical(address string) string {
	if !Web(address) || !strings.Contains(address, "?") {
		return address
	}
	page, fragment, hasFragment := strings.Cut(address, "#")
	page, search, _ := strings.Cut(page, "?")
	if kept := strings.Join(slices.DeleteFunc(strings.Split(search, "&"), tracking), "&"); kept != "" {
		page += "?" + kept
	}
	if hasFragment {
		page += "#" + fragment
	}
	return page
}

// PageKey is the same for a URL as someone wrote it and as Chrome reports it.
func PageKey(address string) string {
	if parsed, err := url.Parse(address); err == nil && Web(address) {
		parsed.Host = strings.ToLower(parsed.Host)
		parsed.Path = cmp.Or(parsed.Path, "/")
		address = parsed.String()
	}
	return Canonical(Unescape(address))
}

// Blank reports whether an address is that of an empty tab.
func Blank(address string) bool {
	return address == "" || address == "about:blank" || Host(address) == "newtab"
}

func tracking(parameter string) bool {
	name, _, _ := strings.Cut(strings.ToLower(parameter), "=")
	switch name {
	case "fbclid", "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "msclkid", "yclid", "twclid", "ttclid",
		"igshid", "mc_cid", "mc_eid", "_ga", "_gl", "_hsenc", "_hsmi", "mkt_tok", "srsltid", "gad_source":
		return true
	}
	return strings.HasPrefix(name, "utm_")
}

// ParseAddress turns what someone typed into a URL to open. Chrome would take
// anything and guess, so what it cannot open as meant is refused here.
func ParseAddress(typed string) (string, error) {
	address := strings.TrimSpace(typed)
	refuse := func(why string) (string, error) {
		return "", Errorf(Usage, "cannot open %q: %s", Redact(typed), why)
	}
	if address == "" || strings.ContainsFunc(address, Unsafe) {
		return refuse("it is not a URL")
	}
	if strings.HasPrefix(address, "/") {
		return (&url.URL{Scheme: "file", Path: address}).String(), nil
	}
	scheme, rest, hasScheme := strings.Cut(address, ":")
	scheme = strings.ToLower(scheme)
	port := rest[:strings.IndexAny(rest+"/", "/?#")]
	_, notPort := strconv.ParseUint(port, 10, 16)
	switch {
	case hasScheme && (scheme == "javascript" || scheme == "vbscript"):
		return refuse("scripts are not pages")
	case hasScheme && notPort != nil && !strings.ContainsAny(scheme, "/?#. ["):
		address = scheme + ":" + rest
	default:
		host := Host("http://" + address)
		_, notIP := netip.ParseAddr(strings.Trim(host, "[]"))
		switch {
		case notIP == nil || Within(host, "localhost") || notPort == nil && !strings.Contains(host, "."):
			address = "http://" + address
		case strings.Contains(host, "."):
			address = "https://" + address
		default:
			return refuse("it has no scheme or domain, as https://example.com has")
		}
	}
	if host := Host(address); strings.HasPrefix(address, "http") && (host == "" || strings.ContainsAny(host, " <>")) {
		return refuse("its host is not valid")
	}
	return address, nil
}
