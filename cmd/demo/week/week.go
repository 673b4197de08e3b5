// Package week is an invented browser after a busy week: a dozen interleaved
// projects and some strays, over four windows. A model wrote and labelled it.
package week

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"
)

//go:embed tabs.tsv
var table string

// Tab is one of the browser's tabs.
type Tab struct {
	// Host is a name under .localhost. Path starts with a slash, and includes the query.
	Host, Path string
	// Text is the start of the page's text.
	Title, Text string
	// Opener is the index+1 of the tab that opened it, which comes earlier, or 0.
	Opener int
	// Minutes is how long ago it was opened.
	Minutes int
	// Window counts from 1.
	Window int
	// Label names its project, and is empty for a stray.
	Label string
}

// URL is the tab's address, without a port.
func (t Tab) URL() string { return "http://" + t.Host + t.Path }

// Tabs returns the tabs in strip order, window by window.
func Tabs() []Tab {
	var tabs []Tab
	for line := range strings.Lines(table) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 9 || number(fields[0]) != len(tabs)+1 {
			panic(fmt.Sprintf("tabs.tsv: tab %d is misnumbered or lacks a field", len(tabs)+1))
		}
		tabs = append(tabs, Tab{
			Window:  number(fields[1]),
			Minutes: number(fields[2]),
			Opener:  number(fields[3]),
			Label:   strings.TrimPrefix(fields[4], "-"),
			Host:    fields[5],
			Path:    fields[6],
			Title:   fields[7],
			Text:    fields[8],
		})
	}
	return tabs
}

func number(field string) int {
	n, err := strconv.Atoi(field)
	if err != nil {
		panic(fmt.Sprintf("tabs.tsv: %v", err))
	}
	return n
}
