package formats

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/html"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
)

// An export keeps what bookmarks lack in attributes that browsers pass over.
const (
	attrWindow    = "data-window"
	attrColor     = "data-color"
	attrCollapsed = "data-collapsed"
	attrPinned    = "data-pinned"
	attrActive    = "data-active"
	attrURL       = "data-url"
)

func looksLikeBookmarks(data []byte) bool {
	for line := range bytes.Lines(head(data)) {
		line = bytes.TrimSpace(line)
		if bytes.HasPrefix(line, []byte("<")) &&
			(bytes.Contains(line, []byte("<!doctype netscape-bookmark-file")) || bytes.Contains(line, []byte("<dt><a "))) {
			return true
		}
	}
	return false
}

// element is an H1 (the file's name), an H3 (a folder's name) or an A.
type element struct {
	tag   string
	line  int
	attrs map[string]string
}

func (e *element) has(attr string) bool {
	_, ok := e.attrs[attr]
	return ok
}

// bookmarkReader follows the nested DL lists of a Netscape bookmark file.
type bookmarkReader struct {
	builder
	open element
	text []byte
	// next is the group that the coming list fills, and outer has the groups to
	// go back to as lists close.
	next  layout.GroupID
	outer []layout.GroupID
}

// readBookmarks makes a group of every folder. Groups do not nest, so a folder's
// subfolders follow it as groups of their own.
func (im *importer) readBookmarks(data []byte) error {
	im.report.Format = HTML
	r := bookmarkReader{builder: builder{report: &im.report}, open: element{attrs: map[string]string{}}}
	// This lexer, unlike x/net/html, builds no table when the process starts.
	input := parse.NewInputBytes(data)
	lexer := html.NewLexer(input)
	line := 1
	counted := 0
	wanted := false
	for kind, _ := lexer.Next(); kind != html.ErrorToken; kind, _ = lexer.Next() {
		switch {
		case kind == html.StartTagToken || kind == html.EndTagToken:
			line += bytes.Count(data[counted:input.Offset()], []byte("\n"))
			counted = input.Offset()
			wanted = r.tag(string(bytes.ToLower(lexer.Text())), kind == html.StartTagToken, line)
		case kind == html.TextToken && r.open.tag != "":
			r.text = append(r.text, lexer.Text()...)
		// Icons are most of a browser's export.
		case kind == html.AttributeToken && wanted && string(lexer.AttrKey()) != "icon":
			r.open.attrs[string(lexer.AttrKey())] = unescape(unquote(lexer.AttrVal()), false)
		}
	}
	if !errors.Is(lexer.Err(), io.EOF) {
		return fmt.Errorf("read bookmarks: %w", lexer.Err())
	}
	r.closeElement()
	if len(r.outer) > 0 {
		im.report.skipLine(line, "", "the file ends inside a list, so it may have been cut short")
	}
	im.add(r.finish())
	return nil
}

func unquote(value []byte) string {
	if len(value) > 0 && (value[0] == '"' || value[0] == '\'') {
		value = bytes.TrimSuffix(value[1:], value[:1])
	}
	return string(value)
}

// tag follows a start or end tag, and reports whether it opened an element.
func (r *bookmarkReader) tag(name string, start bool, line int) bool {
	switch name {
	case "dt", "dd":
		r.closeElement()
	case "dl":
		r.closeElement()
		if start {
			r.outer = append(r.outer, r.group)
			r.group = r.next
		} else if last := len(r.outer) - 1; last >= 0 {
			r.group = r.outer[last]
			r.outer = r.outer[:last]
		}
		r.next = r.group
	case "a", "h1", "h3":
		r.closeElement()
		if start {
			r.open.tag = name
			r.open.line = line
		}
		return start
	}
	return false
}

func (r *bookmarkReader) closeElement() {
	e := &r.open
	text := unescape(strings.TrimSpace(string(r.text)), false)
	switch {
	case e.tag == "a":
		url := strings.TrimSpace(cmp.Or(e.attrs["href"], e.attrs[attrURL]))
		r.addTab(e.line, layout.Tab{URL: url, Title: text, Pinned: e.has(attrPinned), Active: e.has(attrActive)})
	case e.tag == "h1":
		r.Name = text
	case e.tag == "":
	case e.has(attrWindow):
		r.startWindow(e.attrs[attrWindow])
		r.next = layout.NoGroup
		clear(r.outer)
	case e.has("personal_toolbar_folder") || e.has("unfiled_bookmarks_folder"):
		// The browser's own roots are places, not something the person grouped.
		r.next = layout.NoGroup
	default:
		parent := r.group
		r.startGroup(layout.Group{Title: text, Color: model.Color(e.attrs[attrColor]), Collapsed: e.has(attrCollapsed)})
		r.next = r.group
		r.group = parent
	}
	e.tag = ""
	r.text = r.text[:0]
	clear(e.attrs)
}
