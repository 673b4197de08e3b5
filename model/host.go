package model

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
)

// DisplayHost returns a Host as people write it. A label stays in punycode if it could be
// taken for another: if it mixes scripts, or spells Latin letters with Cyrillic or Greek ones.
func DisplayHost(host string) string {
	if !strings.Contains(host, "xn--") {
		return host
	}
	labels := strings.Split(host, ".")
	top := labels[len(labels)-1]
	for i, label := range labels {
		written, err := idna.Lookup.ToUnicode(label)
		if err == nil && oneScript(written) && !passesForLatin(written, top) {
			labels[i] = written
		}
	}
	return strings.Join(labels, ".")
}

// scriptMixes are the scripts that are written together, by the "highly restrictive"
// level of Unicode's UTS 39.
var scriptMixes = [][]string{
	{"Latin", "Han", "Hiragana", "Katakana"}, {"Latin", "Han", "Bopomofo"}, {"Latin", "Han", "Hangul"},
}

// oneScript reports whether a label has only digits, hyphens and letters that are written together.
func oneScript(label string) bool {
	var scripts []string
	for _, r := range label {
		switch script := scriptOf(r); {
		case r == '-' || r == 'ー' || '0' <= r && r <= '9':
		case !unicode.In(r, unicode.L, unicode.M) || script == "Common" || script == "Inherited":
			return false
		case !slices.Contains(scripts, script):
			scripts = append(scripts, script)
		}
	}
	return len(scripts) <= 1 || slices.ContainsFunc(scriptMixes, func(mix []string) bool {
		return !slices.ContainsFunc(scripts, func(script string) bool { return !slices.Contains(mix, script) })
	})
}

func scriptOf(r rune) string {
	if unicode.Is(unicode.Latin, r) {
		return "Latin"
	}
	for name, table := range unicode.Scripts {
		if unicode.Is(table, r) {
			return name
		}
	}
	return ""
}

// passesForLatin reports whether every letter of a label looks like a Latin one, under a
// top-level domain where nobody expects its script.
func passesForLatin(label, top string) bool {
	const lookalikes = "аысԁеԍһіюјӏорԗԛѕԝхуъьҽпгѵѡ" + "αικνορτυχ" + "-0123456789"
	expected := strings.HasPrefix(top, "xn--") || slices.Contains(strings.Fields("bg by gr kz mk rs ru su ua"), top)
	return !expected && strings.Trim(label, lookalikes) == ""
}

// SiteLabel names the server of an address: its DisplayHost without "www.", and for a
// local one with the port. An address with no host goes by its scheme.
func SiteLabel(address string) string {
	host := Host(address)
	switch {
	case host == "":
		scheme, _, _ := strings.Cut(address, ":")
		return scheme
	case len(HostPort(address)) > len(host) && isLocal(host):
		return strings.ToLower(HostPort(address))
	}
	return DisplayHost(strings.TrimPrefix(host, "www."))
}

// isLocal reports whether a host is a machine, whose ports are different servers. A name
// under "localhost" is given to one server.
func isLocal(host string) bool {
	top := host[strings.LastIndexByte(host, '.')+1:]
	return top == host || isIP(host) || slices.Contains([]string{"local", "lan", "internal"}, top)
}
