package tree

import (
	"strconv"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// The signs of a tab's states.
const (
	signPinned  = "⚲"
	signActive  = "●"
	signMarked  = "✓"
	signPlaying = "♪"
	signLoading = "↻"
	signAsleep  = "☾"
	signEdited  = "✎"
	signOwned   = "◆"
)

// Legend explains the signs.
const Legend = signActive + " active  " + signPinned + " pinned  " + signPlaying + " playing  " +
	signEdited + " edited  " + signLoading + " loading  " + signAsleep + " asleep  " + signOwned + " owned"

type badge struct {
	style lipgloss.Style
	text  string
}

// label adds a name and its badges, shortening the name so that the badges fit.
func label(th *paint.Theme, l *paint.Line, style lipgloss.Style, name string, find paint.Finder, reserve int,
	badges []badge,
) {
	need := 0
	for _, b := range badges {
		need += th.Width(b.text)
	}
	l.Fit(style, name, reserve+min(need, (l.Room()-reserve)*2/3), find)
	for _, b := range badges {
		l.Fit(b.style, b.text, reserve, nil)
	}
}

func (t *Tree) drawTab(th *paint.Theme, l *paint.Line, r *Row, marked bool, now time.Time) {
	ageWidth := 6
	ageStyle := th.Dim
	age := model.Age(r.Tab.Idle(now))
	if t.Status != nil {
		ageWidth = 11
		ageStyle, age = t.Status(th, r.Tab)
	}
	tab := r.Tab
	text := r.Tab.Text()
	style := th.Text
	siteWidth := min(24, l.Room()*3/10)
	wide := l.Room() >= 110
	if wide {
		siteWidth = l.Room() * 2 / 5
	} else if l.Room() < 44 {
		siteWidth = 0
	}
	switch {
	case r.Group != nil:
		l.Add(th.GroupText(r.Group.Color), "  ┃ ")
	case tab.Pinned:
		l.Add(th.Accent, "  "+signPinned+" ")
	default:
		l.Add(paint.Plain, "    ")
	}
	switch {
	case marked:
		l.Add(th.Mark, signMarked+" ")
	case tab.Active:
		l.Add(th.Good, signActive+" ")
	default:
		l.Add(paint.Plain, "  ")
	}
	if tab.Active {
		style = style.Bold(true)
	} else if tab.Asleep() {
		style = th.Dim
	}
	var find paint.Finder
	if t.filterText != "" {
		find = t.filter.Highlights
	}
	site, findInSite := t.hits.Of(r.Browser, tab).Snippet, find
	if site != "" {
		siteWidth = max(siteWidth, (l.Room()-ageWidth)*3/5)
		findInSite = t.filter.SnippetHighlights
	} else {
		site = siteOf(text, wide)
	}
	label(th, l, style, text.Title, find, siteWidth+ageWidth+2, tabBadges(th, r))
	l.Pad(siteWidth+ageWidth).Fit(th.Dim, site, ageWidth, findInSite)
	l.Right(ageStyle, age+" ")
}

// siteOf names a page's site, and with wide its path too.
func siteOf(text *model.Text, wide bool) string {
	switch {
	case strings.HasPrefix(text.Inner, "chrome-extension:"):
		return "extension" // Its host is 32 random letters.
	case !wide || !model.Web(text.Inner):
		return text.Host
	}
	_, path, _ := strings.Cut(text.Readable(), text.Host)
	return text.Host + strings.TrimSuffix(strings.TrimLeft(path, ":0123456789"), "/")
}

func tabBadges(th *paint.Theme, r *Row) (badges []badge) {
	if r.Tab.MutedInfo.Muted {
		badges = append(badges, badge{th.Warn, " muted"})
	} else if r.Tab.Audible {
		badges = append(badges, badge{th.Good, " " + signPlaying})
	}
	if r.Tab.Edited {
		badges = append(badges, badge{th.Warn, " " + signEdited})
	}
	if r.Tab.Redirected() && r.Tab.URL != "about:blank" && model.Host(r.Tab.URL) != model.Host(r.Tab.Restored.URL) {
		badges = append(badges, badge{th.Warn, "  for " + model.Clean(model.Host(r.Tab.Restored.URL))})
	}
	if r.Tab.Asleep() {
		badges = append(badges, badge{th.Dim, " " + signAsleep})
	} else if r.Tab.Loading() {
		badges = append(badges, badge{th.Accent, " " + signLoading})
	}
	if claim, owned := r.Browser.Notes.Claims[r.Tab.ID]; owned {
		badges = append(badges, badge{th.Owned, "  " + signOwned + " " + model.Clean(claim.Session)})
		if s := r.Browser.Notes.Sessions[claim.Session]; s != nil && s.LeftOver() {
			badges = append(badges, badge{th.Warn, " left over"})
		}
	}
	return badges
}

func (t *Tree) drawHeading(th *paint.Theme, l *paint.Line, r *Row, marked int) {
	arrow := "▾ "
	style := th.Text.Bold(true)
	name := r.Label()
	if r.Folded {
		arrow = "▸ "
	}
	var badges []badge
	note := func(when bool, style lipgloss.Style, text string) {
		if when {
			badges = append(badges, badge{style, "  " + text})
		}
	}
	switch r.Kind {
	case GroupRow:
		l.Add(th.GroupText(r.Group.Color), "  "+arrow)
		style = th.GroupLabel(r.Group.Color)
		name = " " + name + " "
		note(th.Colorless(), th.Dim, string(r.Group.Color))
		note(r.Group.Collapsed, th.Dim, "collapsed")
		note(r.Group.Shared, th.Warn, "shared")
	case WindowRow:
		l.Add(th.Dim, arrow)
		note(r.Window.ID == r.Browser.LastFocused, th.Good, "focused")
		note(r.Window.Incognito, th.Owned, "incognito")
		note(!r.Window.Normal(), th.Warn, model.Clean(r.Window.Type))
	default:
		l.Add(th.Dim, arrow)
		style = th.Accent.Bold(true)
	}
	note(marked > 0 && r.Folded, th.Mark, signMarked+" "+strconv.Itoa(marked))
	count := " " + model.Count(int(r.to-r.from), "tab") + " "
	if t.filterText != "" {
		count = " " + strconv.Itoa(int(r.to-r.from)) + " of " + strconv.Itoa(size(r)) + " "
	}
	label(th, l, style, name, nil, len(count), badges)
	if r.Kind != GroupRow && l.Room() > len(count) {
		l.Add(paint.Plain, " ").Fill(th.Border, "─", len(count))
	}
	l.Right(th.Dim, count)
}

// size counts a heading's tabs, shown or not.
func size(r *Row) int {
	switch r.Kind {
	case GroupRow:
		return len(r.Browser.Members(r.Group))
	case WindowRow:
		return len(r.Window.Tabs)
	}
	return r.Browser.TabCount()
}
