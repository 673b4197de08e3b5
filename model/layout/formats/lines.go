package formats

import (
	"bufio"
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/tabtiller/tabtiller/model/layout"
)

// lines yields each line, trimmed, with its number, whichever way lines end.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		n := 0
		for chunk := range strings.Lines(text) {
			for line := range strings.SplitSeq(strings.TrimRight(chunk, "\r\n"), "\r") {
				// Files that were joined keep their byte order marks.
				n++
				if !yield(n, strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))) {
					return
				}
			}
		}
	}
}

// readLines reads OneTab text, a URL list or Markdown, whichever most lines are.
func (im *importer) readLines(text string) error {
	var plain, marked int
	im.report.Format = URLList
	for _, line := range lines(text) {
		switch {
		case scheme(withScheme(line)) != "":
			plain++
			if strings.Contains(line, " |") {
				im.report.Format = OneTab
			}
		case strings.Contains(line, "](") || scheme(strings.TrimLeft(trimListMarks(line), "<`")) != "":
			marked++
		case plain+marked == 0 && isCSVHeader(line):
			return errors.New("it is a CSV table; keep only its column of URLs, or export it as JSON")
		}
	}
	b := builder{report: &im.report}
	if marked > plain {
		im.report.Format = Markdown
		b.readMarkdown(text)
	} else {
		b.readList(text, im.report.Format == OneTab)
	}
	im.add(b.finish())
	return nil
}

// isCSVHeader guards against reading "URL,Title" rows as long URLs.
func isCSVHeader(line string) bool {
	if len(line) > 200 || !strings.ContainsAny(line, ",;") {
		return false
	}
	return slices.ContainsFunc(strings.FieldsFunc(line, func(r rune) bool { return r == ',' || r == ';' }),
		func(cell string) bool { return strings.EqualFold(strings.Trim(cell, `" `), "url") })
}

// readList reads a tab from each line. Only in OneTab text does an empty line
// mean something: each set becomes a window.
func (b *builder) readList(text string, sets bool) {
	for n, line := range lines(text) {
		if line != "" {
			b.readLine(n, line)
		} else if sets {
			b.startWindow("")
		}
	}
}

// readLine adds the tabs on a line that is no heading, in any of the list formats.
func (b *builder) readLine(n int, line string) {
	item := withScheme(trimListMarks(line))
	if scheme(item) != "" {
		b.readBareURL(n, item)
		return
	}
	found := false
	for t := range markdownLinks(item) {
		b.addTab(n, t)
		found = true
	}
	switch {
	case found:
	case strings.Contains(line, "://"):
		b.report.skipLine(n, line, "the line does not start with its URL")
	default:
		b.report.skipLine(n, line, notURL)
	}
}

// readBareURL reads "URL", "URL | Title", "URL Title" or "URL URL".
func (b *builder) readBareURL(n int, line string) {
	end := strings.IndexFunc(line, unicode.IsSpace)
	if name := scheme(line); name == "file" || name == "data" {
		// These may hold spaces.
		end = strings.Index(line, " |")
		if end < 0 {
			end = strings.IndexByte(line, '\t')
		}
	}
	if end < 0 {
		end = len(line)
	}
	url := strings.TrimSpace(line[:end])
	rest := strings.TrimSpace(line[end:])
	title, piped := strings.CutPrefix(rest, "|")
	if piped || scheme(rest) == "" {
		b.addTab(n, layout.Tab{URL: url, Title: strings.TrimSpace(title)})
		return
	}
	b.addTab(n, layout.Tab{URL: url})
	for word := range strings.FieldsSeq(rest) {
		b.addTab(n, layout.Tab{URL: word})
	}
}

func writeOneTab(w *bufio.Writer, l layout.Layout) {
	for i, window := range l.Windows {
		if i > 0 {
			put(w, "\n")
		}
		for _, t := range window.Tabs {
			url := escapeURL(t.URL, "")
			if refusal(url) != "" {
				// OneTab makes a link of whatever starts a line.
				put(w, "not a link: ")
			}
			put(w, url, " | ", plainText(t.Title), "\n")
		}
	}
}
