// Package formats imports layouts from the files of other tab tools, which it
// recognizes by their content, and exports layouts for them.
package formats

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tabtiller/tabtiller/model/layout"
)

// Format is a kind of file. Its value is the name that users type and see.
type Format string

// Import reads all of these; ExportFormats lists those that Export writes.
const (
	JSON              Format = "json"
	Markdown          Format = "markdown"
	OneTab            Format = "onetab"
	HTML              Format = "html"
	URLList           Format = "urls"
	TabSessionManager Format = "tab-session-manager"
	SessionBuddy      Format = "session-buddy"
)

// MaxImportSize is the most bytes that Import reads. A caller that knows a
// file's size should refuse a larger one with ErrTooLarge before reading it.
const MaxImportSize = 256 << 20

// ErrTooLarge is the error for input past MaxImportSize.
var ErrTooLarge = errors.New("the file is larger than the import limit of 256 MiB")

const readable = "tabtiller reads its own JSON, OneTab text, lists of URLs or Markdown links, " +
	"Tab Session Manager and Session Buddy JSON, and bookmarks HTML"

// Import reads a file of any Format and returns a normalized layout for each
// session in it, at least one. Names are the file's: they may be empty or repeat.
// A file that yields no tab is an error.
func Import(r io.Reader) ([]layout.Layout, Report, error) {
	var im importer
	data, err := readText(r, MaxImportSize)
	if err == nil {
		err = im.read(data)
	}
	if err == nil && im.report.Tabs == 0 {
		err = im.report.nothingRead()
	}
	if err != nil {
		return nil, im.report, err
	}
	return im.layouts, im.report, nil
}

// importer gathers what the reader of a format finds.
type importer struct {
	layouts []layout.Layout
	report  Report
}

func (im *importer) read(data []byte) error {
	start := bytes.TrimSpace(data)
	heading, afterHeading, _ := bytes.Cut(start, []byte("\n"))
	switch {
	case len(start) == 0:
		return errors.New("the file is empty")
	case looksLikeJSON(start):
		return im.readJSON(data)
	case looksLikeBookmarks(start):
		return im.readBookmarks(data)
	case start[0] == '<' && bytes.Contains(head(start), []byte("<html")):
		return errors.New("it is a web page, not a browser's bookmarks export; " + readable)
	case looksLikeJSON(afterHeading) && !bytes.Contains(heading, []byte("://")):
		at := bytes.Index(data, heading)
		im.report.skipLine(lineAt(data, at), string(heading), "a heading above the JSON")
		copy(data[at:], bytes.Repeat([]byte(" "), len(heading))) // keeps the line numbers
		return im.readJSON(data)
	}
	return im.readLines(string(data))
}

func (im *importer) add(l layout.Layout) {
	l = l.Normalized()
	if len(l.Windows) > 0 {
		im.layouts = append(im.layouts, l)
		im.report.Tabs += l.TabCount()
	}
}

// readText returns r's content as UTF-8, going by its byte order mark if it has one.
func readText(r io.Reader, limit int64) ([]byte, error) {
	limited := &io.LimitedReader{R: r, N: limit + 1}
	data, err := io.ReadAll(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	switch {
	case limited.N == 0:
		return nil, ErrTooLarge
	case err != nil:
		return nil, fmt.Errorf("read the file: %w", err)
	case bytes.IndexByte(data, 0) >= 0:
		return nil, errors.New("it is not text: it has zero bytes, like an archive or UTF-16 without a byte order mark; " +
			"unpack it or save it as UTF-8")
	}
	n := 0
	for line := range bytes.Lines(data) {
		n++
		if !utf8.Valid(line) {
			return nil, fmt.Errorf("line %d is not valid UTF-8 text; save the file as UTF-8", n)
		}
	}
	return data, nil
}

// head returns the part of a file that shows its format, in lower case.
func head(data []byte) []byte { return bytes.ToLower(data[:min(len(data), 4096)]) }

func lineAt(data []byte, offset int) int { return bytes.Count(data[:offset], []byte("\n")) + 1 }
