package model

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// The characters that end a URL's authority, which is its user, host and port.
const (
	// typedEnds is for an address that someone typed.
	typedEnds = "/?#"
	// chromeEnds is for one that Chrome loads. It reads a backslash as a slash.
	chromeEnds = typedEnds + `\`
	// textEnds is for one in the middle of other text.
	textEnds = chromeEnds + "\" \t\n"
)

// cutAuthority cuts what follows a URL's scheme at the first of ends.
func cutAuthority(afterScheme, ends string) (authority, rest string) {
	if end := strings.IndexAny(afterScheme, ends); end >= 0 {
		return afterScheme[:end], afterScheme[end:]
	}
	return afterScheme, ""
}

// HostPort returns a URL's host and port as they are written, without the user.
// It reads URLs that Chrome has already normalised, many of which net/url refuses.
func HostPort(address string) string {
	scheme, rest, ok := strings.Cut(address, "://")
	if !ok || strings.ContainsAny(scheme, "/?#,") {
		return ""
	}
	authority, _ := cutAuthority(rest, chromeEnds)
	return authority[strings.LastIndexByte(authority, '@')+1:]
}

// Host returns a URL's HostPort in lower case, without the port.
func Host(address string) string {
	host := HostPort(address)
	if port := strings.LastIndexByte(host, ':'); port > strings.LastIndexByte(host, ']') {
		host = host[:port]
	}
	return strings.ToLower(host)
}

// CutHost cuts an address, whose scheme may be left out, into its Host and what
// follows that: the port and the path, without a final slash.
func CutHost(address string) (host, portAndPath string) {
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	authority, path := cutAuthority(address, typedEnds)
	// A colon in a password or in an IPv6 address starts no port.
	tail := authority[strings.LastIndexAny(authority, "@]")+1:]
	port := ""
	if colon := strings.IndexByte(tail, ':'); colon >= 0 {
		port = tail[colon:]
	}
	return Host("x://" + authority), port + strings.TrimSuffix(path, "/")
}

// Site returns the registrable domain of a host: example.co.uk for
// docs.example.co.uk. An address, a bare name or a SiteLabel with a port is its own site.
func Site(host string) string {
	if isIP(host) || strings.Contains(host, ":") {
		return host
	}
	ascii, _ := idna.Punycode.ToASCII(host) // The list is in ASCII. A bad label stays as it is.
	site, err := publicsuffix.EffectiveTLDPlusOne(ascii)
	if err != nil {
		return host
	}
	labels := strings.Split(host, ".")
	return strings.Join(labels[len(labels)-1-strings.Count(site, "."):], ".")
}

func isIP(host string) bool {
	_, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return err == nil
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
		authority, _ := cutAuthority(part, textEnds)
		colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
		if colon >= 0 && colon < at {
			parts[i+1] = part[:colon] + ":***" + part[at:]
		}
	}
	return strings.Join(parts, "://")
}

// WithoutPassword returns an address without its user and password, and with the
// passwords of any URLs inside it hidden.
func WithoutPassword(address string) string {
	if !strings.Contains(address, "@") {
		return address
	}
	scheme, rest, _ := strings.Cut(address, "://")
	if authority, path := cutAuthority(rest, chromeEnds); HostPort(address) != "" {
		address = scheme + "://" + authority[strings.LastIndexByte(authority, '@')+1:] + path
	}
	return Redact(address)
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

// Canonical returns address without its tracking parameters or an empty fragment. Two tabs show
// the same page when these are equal.
func Canonical(address string) string {
	if strings.HasSuffix(address, "#") && strings.Count(address, "#") == 1 {
		address = address[:len(address)-1]
	}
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

// PageKey is the same for a URL as someone wrote it, as Chrome reports it, and wrapped.
func PageKey(address string) string {
	address = Unwrap(address)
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
	// In "localhost:3000", what looks like a scheme is a host.
	port, _ := cutAuthority(rest, typedEnds)
	_, portErr := strconv.ParseUint(port, 10, 16)
	hasPort := portErr == nil
	switch {
	case hasScheme && (scheme == "javascript" || scheme == "vbscript"):
		return refuse("scripts are not pages")
	case hasScheme && !hasPort && !strings.ContainsAny(scheme, "/?#. ["):
		address = scheme + ":" + rest
	default:
		host := Host("http://" + address)
		switch {
		case isIP(host) || Within(host, "localhost") || hasPort && !strings.Contains(host, "."):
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
