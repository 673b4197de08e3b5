package demo

import (
	_ "embed"
	"fmt"
	"html"
	"net/url"
	"os"
	"strconv"
	"strings"
)

//go:embed page.html
var pageTemplate string

// html fills in the page by plain substitution: html/template would make the
// whole binary larger, and every command slower to start.
func (s site) html(p page) string {
	var parts, links strings.Builder
	for _, part := range p.Parts {
		fmt.Fprintf(&parts, "<section><h2>%s</h2><p>%s</p></section>", html.EscapeString(part[0]), html.EscapeString(part[1]))
	}
	for _, other := range s.Pages {
		if other.Path != p.Path {
			fmt.Fprintf(&links, `<a href="%s">%s</a>`, html.EscapeString(other.Path), html.EscapeString(other.Title))
		}
	}
	markup := map[string]string{"parts": parts.String(), "links": links.String()}
	text := map[string]string{
		"site": s.Name, "color": s.Color, "layout": s.Layout, "icon": s.icon(), "title": p.Title,
		"lead": p.Lead, "live": strings.Join(p.Live, "|"), "seconds": strconv.Itoa(p.Seconds),
	}
	return os.Expand(pageTemplate, func(name string) string { return markup[name] + html.EscapeString(text[name]) })
}

// icon returns the site's initial on its colour, as a data URL.
func (s site) icon() string {
	return "data:image/svg+xml," + url.PathEscape(fmt.Sprintf(
		`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="%s"/>`+
			`<text x="8" y="12" font-family="sans-serif" font-size="11" font-weight="bold" text-anchor="middle" fill="#fff">%s</text></svg>`,
		s.Color, strings.ToUpper(s.Host[:1])))
}

var topics = [...]string{
	"sourdough", "type design", "night trains", "bird song", "query planning", "tide pools", "chess openings",
	"map making", "garbage collection", "film photography", "bicycle repair", "rate limiting", "house plants",
	"modular synths", "text editors", "star charts", "woodworking", "load balancing", "green tea", "bookbinding",
	"version control", "trail running", "paper planes", "lighthouses", "error handling", "pottery", "board games",
	"solar power", "data compression", "beekeeping", "calligraphy",
}

// generate makes up the site's nth further page. No two have the same title.
func (s site) generate(n int) page {
	topic, round := topics[n%len(topics)], n/len(topics)
	title := fmt.Sprintf(s.Generate[(n%len(topics)+round)%len(s.Generate)], topic)
	if part := round / len(s.Generate); part > 0 {
		title += fmt.Sprintf(", part %d", part+1)
	}
	return page{
		Path:  fmt.Sprintf("/%d/%s", n, strings.ReplaceAll(topic, " ", "-")),
		Title: title,
		Lead:  "There is more to " + topic + " than first meets the eye.",
		Parts: [][2]string{
			{"Where to begin", "An afternoon is enough to learn the basics of " + topic + "."},
			{"Going further", "Pick one small project, and finish it before you start another."},
			{"Related", "People who read this also looked into " + topics[(n+7)%len(topics)] + "."},
		},
	}
}
