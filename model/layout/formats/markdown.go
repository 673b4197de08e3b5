package formats

import (
	"bufio"
	"strings"

	"github.com/tabtiller/tabtiller/model/layout"
)

// readMarkdown reads links under headings. A lone level 1 heading at the top
// names the layout. Of the others the highest level starts windows, lower ones
// start groups, and a rule ("---") ends a group.
func (b *builder) readMarkdown(text string) {
	titleLine, windowLevel := outline(text)
	for n, line := range lines(text) {
		switch level, name := heading(line); {
		case line == "":
		case n == titleLine:
			b.Name = name
		case level == windowLevel:
			b.startWindow("")
			if name != unnamedWindow(len(b.Windows)) {
				b.window.Name = name
			}
		case level > 0:
			b.startGroup(layout.Group{Title: name})
		case len(line) >= 3 && strings.Trim(line, "-*_ ") == "":
			b.group = layout.NoGroup
		default:
			b.readLine(n, line)
		}
	}
}

// outline finds the line of the document's title, if it has one, and the level
// of its highest other heading.
func outline(text string) (titleLine, windowLevel int) {
	windowLevel = 6
	top := true
	for n, line := range lines(text) {
		level, _ := heading(line)
		switch {
		case level == 1 && top:
			titleLine = n
		case level == 1:
			return 0, 1
		case level > 0:
			windowLevel = min(windowLevel, level)
		}
		top = top && level == 0 && !strings.Contains(line, "://")
	}
	return titleLine, windowLevel
}

// heading returns the level and text of a "## Heading", or 0. One that holds a
// link is a tab, not a heading.
func heading(line string) (level int, text string) {
	text = strings.TrimLeft(line, "#")
	level = len(line) - len(text)
	if level == 0 || level > 6 || text != "" && text[0] != ' ' && text[0] != '\t' {
		return 0, ""
	}
	for t := range markdownLinks(text) {
		if scheme(t.URL) != "" {
			return 0, ""
		}
	}
	if open := strings.TrimRight(text, "#"); strings.HasSuffix(open, " ") {
		text = open
	}
	return level, unescapeMarkdown(strings.TrimSpace(text))
}

// trimListMarks removes a line's quote marks, bullet or number, and check box.
func trimListMarks(line string) string {
	line = strings.TrimLeft(line, "> \t")
	rest := strings.TrimLeft(line, "0123456789")
	marks := "-*+•"
	if len(rest) < len(line) {
		marks = ".)"
	}
	unmarked := strings.TrimLeft(rest, marks)
	item := strings.TrimLeft(unmarked, " \t")
	if len(unmarked) == len(rest) || len(item) == len(unmarked) {
		return line
	}
	for _, box := range []string{"[ ] ", "[x] ", "[X] "} {
		item = strings.TrimPrefix(item, box)
	}
	return item
}

func writeMarkdown(w *bufio.Writer, l layout.Layout) {
	put(w, headingLine("#", l.Name))
	for i, window := range l.Windows {
		put(w, "\n", headingLine("##", windowLabel(window, i)))
		first := true
		for group, tabs := range window.Runs() {
			if group.ID != layout.NoGroup {
				put(w, "\n", headingLine("###", group.Title))
			} else if !first {
				put(w, "\n---\n")
			}
			first = false
			put(w, "\n")
			for _, t := range tabs {
				put(w, "- ", markdownLink(t), "\n")
			}
		}
	}
}

func headingLine(marks, text string) string {
	return strings.TrimSpace(marks+" "+escapeMarkdown(plainText(text))) + "\n"
}

func markdownLink(t layout.Tab) string {
	url, title := escapeURL(t.URL, "<>`"), escapeMarkdown(plainText(t.Title))
	switch {
	case !linkable(url):
		return strings.TrimSpace("`" + url + "` " + title)
	case title == "":
		return "<" + url + ">"
	}
	return "[" + title + "](" + backslash(url, `\()`) + ")"
}
