package preview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

type role uint8

const (
	prose role = iota
	heading
	remark
	warning
	entry // one line, with an aside
)

type paragraph struct {
	role        role
	text, aside string
}

// text is clean paragraphs, and as many of them as have been wrapped so far.
type text struct {
	paragraphs []paragraph
	count      string

	lines       []paragraph
	width, done int
}

func (t *text) add(role role, words, aside string) {
	clean := func(s string) string { return strings.TrimSpace(model.Clean(model.Redact(s))) }
	if role == heading && len(t.paragraphs) > 0 {
		t.paragraphs = append(t.paragraphs, paragraph{})
	}
	t.paragraphs = append(t.paragraphs, paragraph{role, clean(words), clean(aside)})
}

func pageText(page wire.Page) (t text) {
	headings := map[string]bool{}
	for _, h := range page.Headings {
		headings[h.Text] = true
	}
	for line := range strings.Lines(page.Text) {
		switch line = strings.TrimSpace(line); {
		case line == "", line == page.Title && len(t.paragraphs) == 0:
		case headings[line]:
			t.add(heading, line, "")
		default:
			t.add(prose, line, "")
		}
	}
	if page.Truncated {
		t.add(remark, "The page goes on.", "")
	} else if len(t.paragraphs) == 0 {
		t.add(remark, "The page has no more text.", "")
	}
	if len(page.Links) > 0 {
		t.add(heading, "Links", "")
	}
	for _, link := range page.Links {
		t.add(entry, cmp.Or(link.Text, link.URL), link.URL)
	}
	t.count = model.Count(len(strings.Fields(page.Text)), "word") + " · " + model.Count(len(page.Links), "link")
	return t
}

func problem(err error) (t text) {
	// The hub starts with the tab's name, which stands just above.
	const lead = " cannot be read: "
	why := err.Error()
	if at := strings.LastIndex(why, lead); at >= 0 {
		why = why[at+len(lead):]
	}
	t.add(warning, "No preview: "+why+".", "")
	return t
}

// summary tells which sites a heading's tabs are on.
func summary(tabs []*model.Tab) (t text) {
	sites, asleep := map[string]int{}, 0
	for _, tab := range tabs {
		if sites[tab.Text().Host]++; tab.Asleep() {
			asleep++
		}
	}
	for _, site := range slices.SortedFunc(maps.Keys(sites), func(x, y string) int { return cmp.Or(sites[y]-sites[x], cmp.Compare(x, y)) }) {
		t.add(entry, site, model.Count(sites[site], "tab"))
	}
	t.count = fmt.Sprintf("%s · %d asleep", model.Count(len(tabs), "tab"), asleep)
	return t
}

// wrap makes lines until there are enough, or no more.
func (t *text) wrap(th *paint.Theme, width, enough int) {
	if t.width != width {
		t.lines, t.width, t.done = nil, width, 0
	}
	for ; t.done < len(t.paragraphs) && len(t.lines) < enough; t.done++ {
		p := t.paragraphs[t.done]
		if p.role == entry {
			t.lines = append(t.lines, p)
			continue
		}
		for _, line := range th.Wrap(p.text, width) {
			t.lines = append(t.lines, paragraph{role: p.role, text: line})
		}
	}
}

// View draws the pane, border included.
func (p *Pane) View(th *paint.Theme, width, height int, focused bool) []string {
	box, inner := paint.Box{Width: width, Title: "Preview", Raised: focused}, width-2
	line := func(style paint.Style, text string) *paint.Line {
		return th.Line(inner, paint.Plain).Fit(style, " "+text, 1, nil)
	}
	if r := p.desk.Tree.Row(); r != nil {
		box.Lines = []string{line(th.Text+paint.Bold, r.Label()).String(), line(th.Accent, place(r)).String()}
		if height > 10 {
			box.Lines = append(box.Lines, line(paint.Plain, "").String())
		}
	}
	t, head := &p.text, len(box.Lines)
	p.height = max(1, height-2-head)
	t.wrap(th, inner-2, p.top+p.height)
	p.top = max(0, min(p.top, len(t.lines)-p.height))
	for _, part := range t.lines[p.top:min(len(t.lines), p.top+p.height)] {
		if part.role != entry {
			style := [...]paint.Style{th.Text, th.Owned + paint.Bold, th.Dim, th.Warn}[part.role]
			box.Lines = append(box.Lines, line(style, part.text).String())
			continue
		}
		aside := min(th.Width(part.aside), inner/2) + 1
		box.Lines = append(box.Lines, th.Line(inner, paint.Plain).Fit(th.Text, " "+part.text, aside+2, nil).Pad(aside).Fit(th.Dim, part.aside, 1, nil).String())
	}
	box.Count, box.Top, box.Total = t.count, p.top, head+len(t.lines)+len(t.paragraphs)-t.done
	return th.Box(box.Sized(height - 2))
}
