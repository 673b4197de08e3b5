package topics

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/model"
)

// address is the parts of a URL that say what a page is about.
type address struct {
	// host is without "www.".
	host, path string
	// search is what was searched for.
	search string
}

// parseAddress reports false for the browser's own pages and for others that have no topic.
func parseAddress(location string) (address, bool) {
	location = clip(location, maxURL)
	if !model.Web(location) && !strings.HasPrefix(location, "file://") {
		return address{}, false
	}
	parsed := address{host: strings.TrimPrefix(model.Host(location), "www.")}
	_, rest, _ := strings.Cut(location, "://")
	rest, _, _ = strings.Cut(rest, "#")
	rest, query, _ := strings.Cut(rest, "?")
	_, path, _ := strings.Cut(rest, "/")
	parsed.path = model.Unescape(path)
	for parameter := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(parameter, "=")
		switch name {
		case "q", "query", "search", "search_query", "k", "keyword", "keywords", "wd", "term":
			parsed.search, _ = url.QueryUnescape(value) // A malformed search is left out.
		}
	}
	return parsed, !model.Blank(location)
}

// findRepository returns "host/owner/name" if the page is part of a repository on a code host.
func findRepository(at address, title string) string {
	owner, rest, _ := strings.Cut(at.path, "/")
	name, rest, _ := strings.Cut(rest, "/")
	if owner == "" || name == "" {
		return ""
	}
	section, _, _ := strings.Cut(rest, "/")
	sections := []string{"-", "pull", "pulls", "issues", "blob", "tree", "commit", "commits", "pull-requests"}
	repository := at.path[:len(owner)+1+len(name)]
	if !slices.Contains(sections, section) && !strings.Contains(title, repository) {
		return ""
	}
	if strings.Contains(title, "://") || strings.HasPrefix(title, at.host) || owner == "r" {
		return ""
	}
	return at.host + "/" + strings.ToLower(repository)
}

// findTickets appends the keys in text that look like ABC-123.
func findTickets(keys []string, text string) []string {
	for dash := range len(text) {
		if text[dash] != '-' {
			continue
		}
		start := len(strings.TrimRightFunc(text[:dash], isCapital))
		end := len(text) - len(strings.TrimLeftFunc(text[dash+1:], isDigit))
		if dash-start < 2 || dash-start > 10 || end == dash+1 || end-dash > 7 {
			continue
		}
		switch text[start:dash] {
		case "UTF", "ISO", "SHA", "COVID", "GPT", "CVE", "RFC", "AES", "USB":
		default:
			keys = append(keys, text[start:end])
		}
	}
	return keys
}

func isCapital(r rune) bool { return r >= 'A' && r <= 'Z' }

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// hostName returns the part of a host that names it: "docs.example" for docs.example.co.uk.
func hostName(host string) string {
	site := model.Site(host)
	if dot := strings.IndexByte(site, '.'); dot >= 0 {
		return host[:len(host)-len(site)+dot]
	}
	return host
}

// generalSite reports whether a hostName is that of a well-known site with pages about anything.
func generalSite(name string) bool {
	switch name[strings.LastIndexByte(name, '.')+1:] {
	case "google", "bing", "duckduckgo", "baidu", "yahoo", "youtube", "youtu", "vimeo", "bilibili", "wikipedia",
		"github", "gitlab", "reddit", "quora", "zhihu", "medium", "substack", "wordpress", "blogspot":
		return true
	}
	return false
}
