package events

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/eventlog"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// maxCalls is how many of an action's calls are listed under it. The raw event has them
// all.
const maxCalls = 4

func linesOf(r *eventlog.Record) int {
	if r.Kind != eventlog.Action {
		return 1
	}
	return 1 + min(len(r.Description().Calls), maxCalls+1)
}

// View draws the pane, border included. Only the records in view are described.
func (p *Pane) View(th *paint.Theme, width, height int, focused bool) string {
	box := paint.Box{Width: width, Title: "Events", Focused: focused}
	inner := width - 2
	room := height - 2
	var records []*eventlog.Record
	var cursor *eventlog.Record
	if at := p.paused; at != nil {
		records = at.inView(room)
		box.Offset = max(0, at.last+1-room)
		box.Total = len(at.records)
		box.BottomRight = "paused"
		if p.log.total > at.total {
			box.BottomRight += " · " + strconv.Itoa(p.log.total-at.total) + " new"
		}
		if at.cursor >= 0 {
			cursor = at.records[at.cursor]
		}
		if at.cursor == 0 && p.log.truncated {
			box.BottomLeft = "older ones were let go"
		}
	} else {
		records = p.following(room)
		box.BottomRight = "following"
		if len(records) > 0 {
			cursor = records[len(records)-1]
		}
	}
	p.drawn = p.drawn[:0]
	for _, r := range records {
		lines := draw(th, inner, r, focused && r == cursor)
		for _, line := range lines[:min(len(lines), room)] {
			box.Lines = append(box.Lines, line)
			p.drawn = append(p.drawn, r)
		}
	}
	over := max(0, len(box.Lines)-room)
	box.Lines = box.Lines[over:]
	p.drawn = slices.Delete(p.drawn, 0, over)
	p.label(&box)
	if len(records) == 0 {
		empty := "Nothing has happened yet. What changes in the browser is listed here as it happens."
		if box.TopRight != "" {
			empty = "No event matches yet."
		}
		box.Lines = th.Paragraph(th.Dim, empty, inner)
	}
	return th.Box(box.Sized(room))
}

// inView scrolls just enough to show the cursor, and returns the records in view.
func (at *pause) inView(room int) []*eventlog.Record {
	if len(at.records) == 0 {
		return nil
	}
	used := 0
	end := at.cursor
	for ; end < len(at.records) && used+linesOf(at.records[end]) <= room; end++ {
		used += linesOf(at.records[end])
	}
	at.last = max(at.cursor, min(at.last, end-1))
	return at.records[max(0, at.last+1-room) : at.last+1]
}

func (p *Pane) label(box *paint.Box) {
	var filters []string
	if p.filter.cursor {
		filters = append(filters, "the cursor's tab")
	}
	if p.filter.typed != "" {
		filters = append(filters, "/"+p.filter.typed)
	}
	box.TopRight = strings.Join(filters, " · ")
	if n := len(p.watches); n > 0 && box.BottomLeft == "" {
		box.BottomLeft = "+ " + p.watches[n-1].label
		if n > 1 {
			box.BottomLeft += " and " + strconv.Itoa(n-1) + " more"
		}
	}
}

func styles(th *paint.Theme, r *eventlog.Record) (kind, text lipgloss.Style) {
	switch {
	case r.Kind == eventlog.Action:
		return th.Owned.Bold(true), th.Text.Bold(true)
	case r.Kind == eventlog.Lost, r.Level == "error":
		return th.Bad, th.Bad
	case r.Level == "warning":
		return th.Warn, th.Warn
	case r.By != "" && r.Name != model.TabNavigated:
		// An action caused it, and that has a line of its own.
		return th.Dim, th.Dim
	}
	switch r.Kind {
	case "opened", "loaded", "playing", "awake":
		return th.Good, th.Text
	case "closed":
		return th.Bad, th.Text
	case "group", "joined", "left", "moved", "window":
		return th.Warn, th.Text
	case "loading", "icon", "changed", eventlog.Note:
		return th.Dim, th.Text
	}
	return th.Accent, th.Text
}

func draw(th *paint.Theme, width int, r *eventlog.Record, cursor bool) []string {
	const kindWidth = 9
	clock := time.TimeOnly
	if width < 46 {
		clock = "15:04"
	}
	w := r.Description()
	l := th.FastLine(width, paint.Plain).Add(paint.Plain, " ")
	count := " "
	if cursor {
		l = th.FastLine(width, th.Cursor).Add(th.Accent.Bold(true), "›")
	}
	if r.Count > 1 {
		count = " ×" + strconv.Itoa(r.Count) + " "
	}
	kind, text := styles(th, r)
	l.Add(th.Dim, time.UnixMilli(r.Time).Format(clock)+" ")
	reserve := l.Room() - kindWidth
	l.Add(kind, string(r.Kind)).Pad(reserve)
	// The cause gives way to the start of the subject and the detail.
	const leastSubject, leastDetail = 8, 14
	needed := leastSubject + min(th.Width(w.Detail), leastDetail) + th.Width(w.Why+count) + 2
	why := ""
	if w.Why != "" && l.Room() >= needed {
		why = " " + w.Why
	}
	end := th.Width(why + count)
	detail := th.Dim
	rest := " " + w.Detail
	most := (l.Room() - end) * 3 / 5
	if whole := " " + w.Was + rest; w.Was != "" && th.Width(whole) <= max(most, l.Room()-end-leastSubject) {
		rest = whole
		most = th.Width(whole)
	}
	share := min(th.Width(rest), most)
	if w.Detail == "" || r.Kind == eventlog.Console || r.Kind == eventlog.Watched {
		share = 0
	} else if r.Kind == "title" || r.Kind == "url" || r.Name == model.TabNavigated {
		text, detail = th.Dim, text
	}
	l.Fit(text, w.Subject, end+share, nil)
	if l.Room() > end+3 {
		l.Fit(detail, rest, end, nil)
	}
	l.Pad(end).Add(th.Owned, why)
	lines := []string{l.Right(th.Warn, count).String()}
	for i, call := range w.Calls[:linesOf(r)-1] {
		l := th.FastLine(width, paint.Plain).Pad(width - len(clock) - 2)
		branch := "├ "
		style := th.Dim
		if i == linesOf(r)-2 {
			branch = "╰ "
		}
		l.Add(th.Border, branch)
		if call.Failed {
			style = th.Bad
		}
		if i == maxCalls && len(w.Calls) > maxCalls+1 {
			l.Add(th.Dim, "and "+model.Count(len(w.Calls)-maxCalls, "more call"))
		} else {
			l.Fit(th.Owned, call.Method, len(call.Result)+2, nil)
			if l.Room() > 36 || call.Failed {
				l.Fit(style, "  "+call.Text, len(call.Result)+2, nil)
			}
			l.Right(style, call.Result+" ")
		}
		lines = append(lines, l.String())
	}
	return lines
}

// Hints lists the pane's keys, the most useful first.
func (p *Pane) Hints() []keymap.Hint {
	keys := p.app.Keys
	pause := "pause"
	if p.paused != nil {
		pause = "follow"
	}
	return []keymap.Hint{
		keys.Hint("its tab", "accept"),
		keys.Hint("raw", "raw"),
		keys.Hint(pause, "pause"),
		keys.Hint("filter", "filter"),
		keys.Hint("noisiest", "noisiest"),
		keys.Hint(
			"watch",
			"watch",
		),
		keys.Hint("console", "console"),
		keys.Hint("this tab", "only_tab"),
		keys.Hint("kind", "only_kind"),
		keys.Hint("scroll", "down", "up"),
		keys.Hint("clear", "clear_events"),
	}
}
