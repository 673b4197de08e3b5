package own

import (
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"github.com/tabtiller/tabtiller/model"
)

// ParseSite reads a host that someone typed: example.com, or *.example.com for
// its subdomains too. It returns the host as Chrome writes it.
func ParseSite(typed string) (string, error) {
	host, wild := strings.CutPrefix(strings.ToLower(strings.TrimSpace(typed)), "*.")
	ascii, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(host)
	if err != nil || !isHost(ascii) {
		return "", model.Errorf(model.Usage,
			"%.80q is not a host: give one such as example.com or *.example.com, with no scheme, port or path", typed)
	}
	if wild {
		ascii = "*." + ascii
	}
	return ascii, nil
}

// isHost reports whether lower-case ASCII text is a host and nothing more.
func isHost(text string) bool {
	const hostChars = "abcdefghijklmnopqrstuvwxyz0123456789.-_[]:"
	return text != "" && len(text) <= 253 && model.Host("http://"+text) == text && strings.Trim(text, hostChars) == ""
}

// Allow adds a site to those that a session may use.
func Allow(s *model.Session, site string) {
	if !slices.Contains(s.Sites, site) {
		s.Sites = append(slices.Clone(s.Sites), site)
	}
}

// Allowed reports whether a session may use the page at an address, given the
// sites that its agent was started with. Only http(s) pages ever are.
func Allowed(b *model.Browser, name string, given []string, address string) bool {
	if !model.Web(address) {
		return false
	}
	host := model.Host(address)
	covers := func(site string) bool {
		if domain, wild := strings.CutPrefix(site, "*."); wild {
			return model.Within(host, domain)
		}
		// A host does not cover its subdomains, or lending example.com would allow mail.example.com.
		return site != "" && strings.TrimPrefix(site, "www.") == strings.TrimPrefix(host, "www.")
	}
	if s := b.Notes.Sessions[name]; slices.ContainsFunc(given, covers) || s != nil && slices.ContainsFunc(s.Sites, covers) {
		return true
	}
	for _, claim := range b.Notes.Claims {
		if claim.Session == name && covers(claim.Site) {
			return true
		}
	}
	return false
}

// Origin returns the scheme, host and port of an http(s) address, and only the
// scheme of any other.
func Origin(address string) string {
	scheme, _, _ := strings.Cut(address, ":")
	if !model.Web(address) {
		return model.Clean(scheme) + ":"
	}
	return model.Clean(scheme + "://" + model.HostPort(address))
}

// Page returns an address as its origin and path only, clean and cut short.
func Page(address string) string {
	const longest = 100
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	if _, rest, _ := strings.Cut(address, "://"); model.Web(address) {
		_, path, _ := strings.Cut(rest, "/")
		address = Origin(address) + "/" + path
	}
	page := []rune(model.Clean(model.Redact(address)))
	if len(page) > longest {
		page = append(page[:longest-1], '…')
	}
	return string(page)
}
