package formats

import (
	"bufio"
	"strings"

	"github.com/tabtiller/tabtiller/model/layout"
)

// writeBookmarks writes a folder for each window, with one inside for each group.
// Chrome reads such a file by lines, and wants its tags in capitals.
func writeBookmarks(w *bufio.Writer, l layout.Layout) {
	// Chrome decodes only a few entities; html.EscapeString's &#34; is not one of them.
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;").Replace
	text := func(s string) string { return escape(plainText(s)) }

	put(w, "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n",
		`<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">`, "\n",
		"<TITLE>", text(l.Name), "</TITLE>\n<H1>", text(l.Name), "</H1>\n<DL><p>\n")
	for i, window := range l.Windows {
		put(w, "    <DT><H3", attr(attrWindow, text(window.Name)), ">",
			text(windowLabel(window, i)), "</H3>\n    <DL><p>\n")
		for group, tabs := range window.Runs() {
			indent := "        "
			end := ""
			if group.ID != layout.NoGroup {
				put(w, indent, "<DT><H3", attr(attrColor, string(group.Color)), attrIf(attrCollapsed, group.Collapsed), ">",
					text(group.Title), "</H3>\n", indent, "<DL><p>\n")
				end = indent + "</DL><p>\n"
				indent += "    "
			}
			for _, t := range tabs {
				url := escapeURL(t.URL, "")
				key := attrURL
				if linkable(url) {
					key = "HREF"
				}
				put(w, indent, "<DT><A", attr(key, escape(url)),
					attrIf(attrPinned, t.Pinned), attrIf(attrActive, t.Active), ">", text(t.Title), "</A>\n")
			}
			put(w, end)
		}
		put(w, "    </DL><p>\n")
	}
	put(w, "</DL><p>\n")
}

func attr(name, escaped string) string { return " " + name + `="` + escaped + `"` }

func attrIf(name string, set bool) string {
	if !set {
		return ""
	}
	return attr(name, "true")
}
