package formats

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
)

// ExportFormats lists the formats that Export writes.
func ExportFormats() []Format { return []Format{JSON, Markdown, OneTab, HTML} }

// Export writes a layout in one of ExportFormats; for another it writes nothing.
//
// JSON keeps everything, and HTML all but the time of saving. Markdown keeps
// names and group titles but no pins, colours or states, and OneTab text only
// each window's URLs and titles. Outside JSON, text goes through model.Clean.
func Export(w io.Writer, l layout.Layout, format Format) error {
	var write func(*bufio.Writer, layout.Layout)
	switch format {
	case JSON:
		return layout.Encode(w, l)
	case Markdown:
		write = writeMarkdown
	case OneTab:
		write = writeOneTab
	case HTML:
		write = writeBookmarks
	default:
		return fmt.Errorf("cannot export as %q: choose json, markdown, onetab or html", format)
	}
	buffered := bufio.NewWriter(w)
	write(buffered, l.Normalized())
	return buffered.Flush()
}

// put leaves errors to Flush, which returns the first.
func put(w *bufio.Writer, parts ...string) {
	for _, part := range parts {
		_, _ = w.WriteString(part)
	}
}

func plainText(s string) string { return strings.TrimSpace(model.Clean(s)) }

func windowLabel(w layout.Window, index int) string {
	if plainText(w.Name) == "" {
		return unnamedWindow(index)
	}
	return w.Name
}

func unnamedWindow(index int) string { return "Window " + strconv.Itoa(index+1) }
