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

// Covers reports whether a site takes in all of another, which may be a plain host.
func Covers(site, other string) bool {
	if domain, wild := strings.CutPrefix(site, "*."); wild {
		return model.Within(strings.TrimPrefix(other, "*."), domain)
	}
	// A host does not cover its subdomains, or lending example.com would allow mail.example.com.
	return site != "" && strings.TrimPrefix(site, "www.") == strings.TrimPrefix(other, "www.")
}

// without returns a copy of sites that lacks those which one site covers.
func without(sites []string, site string) []string {
	return slices.DeleteFunc(slices.Clone(sites), func(other string) bool { return Covers(site, other) })
}

// Allow lets a session use a site, even one that it was refused.
func Allow(s *model.Session, site string) {
	s.Sites = append(without(s.Sites, site), site)
	s.Refused = without(s.Refused, site)
}

// Refuse takes a site from a session, however it was given, until the person allows it or lends a tab on it.
func Refuse(n *model.Notes, name, site string) {
	s := n.NeedSession(name)
	s.Sites = without(s.Sites, site)
	s.Refused = append(without(s.Refused, site), site)
	for id, claim := range n.Claims {
		if claim.Session == name && Covers(site, claim.Site) {
			claim.Site = ""
			n.Claims[id] = claim
		}
	}
}

// refusals returns the sites that a session was refused which cover a host.
func refusals(b *model.Browser, name, host string) (sites []string) {
	if s := b.Notes.Sessions[name]; s != nil {
		sites = slices.DeleteFunc(slices.Clone(s.Refused), func(site string) bool { return !Covers(site, host) })
	}
	return sites
}

// Refused reports whether the person has refused a session the site of an address. Allowed
// has the last word, since a loan or a narrower site may have been given since.
func Refused(b *model.Browser, name, address string) bool {
	return len(refusals(b, name, model.Host(address))) > 0
}

// Allowed reports whether a session may use the page at an address, given the
// sites that its agent was started with. Only http(s) pages ever are.
func Allowed(b *model.Browser, name string, given []string, address string) bool {
	if !model.Web(address) {
		return false
	}
	host := model.Host(address)
	refused := refusals(b, name, host)
	if len(refused) == 0 && slices.ContainsFunc(given, func(site string) bool { return Covers(site, host) }) {
		return true
	}
	// Refuse takes away all that it covers, so a site within a refusal was given after it.
	grants := func(site string) bool {
		return Covers(site, host) && !slices.ContainsFunc(refused, func(refusal string) bool { return !Covers(refusal, site) })
	}
	if s := b.Notes.Sessions[name]; s != nil && slices.ContainsFunc(s.Sites, grants) {
		return true
	}
	for _, claim := range b.Notes.Claims {
		if claim.Session == name && grants(claim.Site) {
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
