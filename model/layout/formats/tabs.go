package formats

import (
	"encoding/json"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
)

// TabFormats lists the ways in which Tabs writes open tabs. The first is the default.
var TabFormats = []string{"urls", "markdown", "json"}

// Tab is an open tab as another program gets it.
type Tab struct {
	ID    model.TabID `json:"id"`
	URL   string      `json:"url"`
	Title string      `json:"title"`
	Group string      `json:"group"`
}

// TabOf returns one of b's tabs as a Tab.
func TabOf(b *model.Browser, t *model.Tab) Tab {
	tab := Tab{ID: t.ID, URL: t.Address(), Title: t.Title}
	if g := b.Groups[t.GroupID]; g != nil {
		tab.Group = g.Title
	}
	return tab
}

// Tabs writes tabs as a line for each, or as a JSON array. A Markdown link is for others to
// read, so it is to the page itself and has no password.
func Tabs(tabs []Tab, format string) string {
	if format == "json" {
		text, _ := json.Marshal(append([]Tab{}, tabs...)) // Strings and numbers always encode.
		return string(text) + "\n"
	}
	var text strings.Builder
	for _, t := range tabs {
		line := model.Clean(t.URL)
		if format == "markdown" {
			line = "- " + markdownLink(layout.Tab{URL: model.WithoutPassword(model.Unwrap(t.URL)), Title: model.Redact(t.Title)})
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}
