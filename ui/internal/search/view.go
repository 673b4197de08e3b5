package search

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/finder"
	"github.com/tabtiller/tabtiller/model/query"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// Decorate implements picker.Remote.
func (l *list) Decorate(box *paint.Box, cursor int) (hints []keymap.Hint, empty string) {
	keys, results := l.app.Keys, l.found.Results
	box.TopRight = l.tally()
	if cursor < len(results) {
		r := results[cursor]
		text := model.NewText("", r.URL)
		box.BottomLeft = text.Readable()
		box.BottomRight = r.Folder
		if r.Kind != finder.Open {
			hints = append(hints, keys.Hint("reopen", "accept"))
		} else {
			hints = append(hints, keys.Hint("show", "accept"))
		}
		if r.Kind == finder.Open && l.GoTo != nil {
			hints = append(hints, keys.Hint("go there", "complete"))
		}
	}
	if l.found.Loadable > 0 {
		hints = append(hints, keys.Hint("load "+strconv.Itoa(l.found.Loadable)+" to search", "index"))
	}
	inText := len(l.shown.Phrases()) > 0
	if inText {
		hints = append(hints, keys.Hint("titles", "find_text"))
	} else {
		hints = append(hints, keys.Hint("page text", "find_text"))
	}
	if l.grant.Refused != "" {
		hints = append(hints, keys.Hint("add bookmarks and history", "grant"))
	}
	hints = append(hints, keys.Hint("choose", "next", "previous"), keys.Hint("cancel", "back"))
	switch {
	case l.problem != nil:
		empty = model.Clean(l.problem.Error())
	case len(l.found.Notes) > 0:
		empty = l.found.Notes[0]
	case !l.answered:
	case inText || keys.Key("find_text") == "":
		empty = "Nothing matches."
	default:
		empty = "Nothing matches. " + keys.Key("find_text") + " looks in what the pages say."
	}
	return hints, empty
}

// tally counts the results, and the tabs that could not be searched.
func (l *list) tally() string {
	text := strconv.Itoa(len(l.found.Results))
	if l.found.More {
		text += "+"
	}
	text += " found"
	if l.found.Loose {
		text += " by abbreviation"
	}
	if l.found.Unknown > 0 {
		text += " · " + model.Count(l.found.Unknown, "tab") + " not searched"
	}
	return text
}

// DrawItem implements picker.Remote.
func (l *list) DrawItem(f *paint.Frame, line *paint.Line, i int) {
	const kindWidth, ageWidth = 9, 5
	r := &l.found.Results[i]
	kind, kindStyle, style := kindOf(f.Theme, r)
	line.Add(kindStyle, kind+strings.Repeat(" ", kindWidth-len(kind)))
	group := cmp.Or(r.Group, r.Folder)
	groupWidth, groupStyle := min(18, line.Room()/6), f.Dim
	if r.Color != "" {
		groupStyle = f.GroupText(r.Color)
	}
	if line.Room() < 40 {
		groupWidth = 0
	}
	var find paint.Finder
	if !l.shown.Empty() {
		find = l.highlights
	}
	detail, findInDetail := model.SiteLabel(r.URL), find
	detailWidth := min(24, (line.Room()-groupWidth)*3/10)
	if r.Snippet != "" {
		detail, findInDetail = r.Snippet, l.shown.SnippetHighlights
		detailWidth = (line.Room() - groupWidth - ageWidth) * 3 / 5
	} else if line.Room() < 50 {
		detailWidth = 0
	}
	right := groupWidth + ageWidth
	line.Fit(style, r.Title, detailWidth+right+1, find)
	line.Pad(detailWidth+right).Fit(f.Dim, detail, right+1, findInDetail)
	line.Pad(right).Fit(groupStyle, group, ageWidth, find)
	line.Right(f.Dim, model.Age(time.Since(r.Time))+" ")
}

func (l *list) highlights(text string) [][2]int {
	_, rest := l.shown.Words()
	return query.Merge(append(l.words.Highlights(text), rest.Highlights(text)...))
}

// kindOf returns the word for a result's kind, its style, and that of the title.
func kindOf(th *paint.Theme, r *finder.Result) (word string, style, title lipgloss.Style) {
	switch r.Kind {
	case finder.Open:
		if r.Asleep {
			return "asleep", th.Good, th.Dim
		}
		return "open", th.Good, th.Text
	case finder.Saved:
		return "saved", th.Accent, th.Text
	case finder.Closed:
		return "closed", th.Warn, th.Text
	case finder.Bookmark:
		return "bookmark", th.Owned, th.Text
	}
	return "history", th.Dim, th.Text
}
