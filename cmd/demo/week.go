package demo

import (
	"context"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/cmd/demo/week"
	"github.com/tabtiller/tabtiller/model"
)

// weekSite serves the pages of package week, whatever their hosts.
var weekSite = site{Color: "#3b6ea5", Layout: "article"}

// weekPage returns the HTML of one of the week's pages, or "".
func (s *Sites) weekPage(host, path string) string {
	for _, t := range s.week {
		if t.Host == host+".localhost" && model.Unescape(t.Path) == model.Unescape(path) {
			served := weekSite
			served.Host, served.Name = host, strings.ToUpper(host[:1])+host[1:]
			return served.html(page{Title: t.Title, Lead: t.Text})
		}
	}
	return ""
}

func weekRef(t week.Tab) string {
	return strings.TrimSuffix(t.Host, ".localhost") + t.Path
}

// weekSample is a window of loose tabs from several of the week's projects, as they were interleaved.
func (s *Sites) weekSample() (tabs []tab) {
	const projects, each, strays = 7, 7, 3
	var labels []string
	counts := map[string]int{"": each - strays}
	for _, t := range s.week {
		if t.Label != "" && len(labels) < projects && !slices.Contains(labels, t.Label) {
			labels = append(labels, t.Label)
		}
		if counts[t.Label] < each && (t.Label == "" || slices.Contains(labels, t.Label)) {
			counts[t.Label]++
			tabs = append(tabs, s.weekTab(t))
		}
	}
	return tabs
}

func (s *Sites) weekTab(t week.Tab) tab {
	made := tab{ref: weekRef(t)}
	if t.Opener != 0 {
		made.opener = weekRef(s.week[t.Opener-1])
	}
	return made
}

// OpenWeek fills a fresh browser with all of the week's tabs.
func OpenWeek(ctx context.Context, c Caller, sites *Sites) error {
	var scene [][]tab
	for _, t := range sites.week {
		scene = append(scene, make([][]tab, t.Window-len(scene))...)
		scene[t.Window-1] = append(scene[t.Window-1], sites.weekTab(t))
	}
	return open(ctx, c, sites, scene, nil)
}
