package drive

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/page"
	"github.com/tabtiller/tabtiller/model"
)

// briefChars is how much of a new page, or of the changes, an action answers with.
const briefChars = 3000

// outline is a page as a snapshot shows it.
type outline struct {
	*document
	lines []string
	// matches counts the elements that a selector chose.
	matches int
}

func (r *run) outline(ctx context.Context, selector string) (o outline, err error) {
	err = poll(ctx, page.AnswerTime, func() (bool, error) {
		o = outline{}
		if o.document, err = r.top(ctx); err == nil {
			err = r.addLines(ctx, &o, o.document, selector, "")
		}
		return errors.Is(err, errGone), err
	})
	return o, err
}

func (r *run) addLines(ctx context.Context, o *outline, in *document, selector, indent string) error {
	var read struct {
		Text   string `json:"text"`
		Frames []struct {
			Index  int    `json:"index"`
			Origin string `json:"origin"`
		} `json:"frames"`
		Matches int  `json:"matches"`
		Cut     bool `json:"cut"`
		NextRef int  `json:"nextRef"`
	}
	if err := r.numbering(ctx, in, "outline", object{"selector": selector}, &read, &read.NextRef); err != nil {
		return err
	}
	o.matches += read.Matches
	for line := range strings.Lines(model.Redact(read.Text)) {
		line = strings.TrimSuffix(line, "\n")
		number, isFrame := strings.CutPrefix(line, "\x01")
		at, err := strconv.Atoi(number)
		if !isFrame || err != nil || at < 0 || at >= len(read.Frames) {
			o.lines = append(o.lines, indent+line)
			continue
		}
		f := read.Frames[at]
		child := in.child(f.Index, f.Origin)
		if child == nil {
			o.lines = append(o.lines, indent+"[frame "+f.Origin+", not shown]")
			continue
		}
		o.lines = append(o.lines, indent+"[frame "+child.Origin+"]")
		if r.addLines(ctx, o, child, "", indent+"  ") != nil {
			o.lines = append(o.lines, indent+"  (it does not answer)")
		}
	}
	if read.Cut {
		o.lines = append(o.lines, indent+"(The page goes on: a selector chooses a part of it.)")
	}
	for _, child := range in.children {
		if selector != "" && read.Matches == 0 {
			_ = r.addLines(ctx, o, child, selector, indent) // One that does not answer has no match.
		}
	}
	return ctx.Err()
}

func (r *run) snapshot(ctx context.Context) error {
	o, err := r.outline(ctx, r.Selector)
	switch {
	case err != nil:
		return err
	case o.matches == 0 && r.Selector != "":
		return model.Errorf(model.TargetNotFound, "nothing in tab %d matches %.100q", r.Tab, r.Selector)
	case o.Type == "application/pdf":
		return page.NoText(r.Tab, o.Type)
	}
	r.show(o, r.Offset, r.MaxChars)
	return nil
}

// show answers with at most so many characters of an outline, or with 0 all of it.
func (r *run) show(o outline, offset, most int) {
	r.out.URL, r.out.Title = model.WithoutPassword(o.URL), model.Redact(o.Title)
	text := []rune(strings.Join(o.lines, "\n"))
	rest := text[min(max(offset, 0), len(text)):]
	r.out.Snapshot = string(rest)
	if most > 0 && len(rest) > most {
		part := string(rest[:most])
		// It ends with a line unless that would waste much of the room.
		if end := strings.LastIndexByte(part, '\n'); end > len(part)/2 {
			part = part[:end+1]
		}
		r.out.Snapshot = part
		r.out.NextOffset = len(text) - len(rest) + utf8.RuneCountInString(part)
	}
	if len(text) == 0 {
		r.note("there is no text or control to show")
	}
	if o.Ready == "loading" {
		r.note("the page is still loading")
	}
}

func (r *run) note(text string) {
	r.out.Note = strings.TrimPrefix(r.out.Note+"; "+text, "; ")
}

// report answers with how the page differs from an outline, or with the start of a new page.
func (r *run) report(ctx context.Context, before outline) error {
	after, err := r.outline(ctx, "")
	if code := model.CodeOf(err); code == model.SiteNotAllowed {
		r.note(err.Error())
		return nil
	} else if code == model.NotReadable {
		r.note("the page cannot be read: " + model.Reason(err))
		return nil
	} else if err != nil {
		return err
	}
	if after.Closing {
		r.await(ctx, time.Now().Add(page.AnswerTime), func(*activity) bool { return false })
		return nil
	}
	changes := compare(before.lines, after.lines)
	if before.document == nil || before.id != after.id {
		r.registry.Do(func(tx *browsers.Tx) { r.out.Status = r.activity.In(tx).status })
		r.show(after, 0, briefChars)
		return nil
	} else if len(changes) > briefChars && len(changes) > len(strings.Join(after.lines, "\n")) {
		r.show(after, 0, briefChars)
		return nil
	}
	if after.URL != before.URL || after.Title != before.Title {
		r.out.URL, r.out.Title = model.WithoutPassword(after.URL), model.Redact(after.Title)
	}
	r.out.Changes = changes
	if len(changes) > briefChars {
		r.out.Changes = strings.ToValidUTF8(changes[:briefChars], "")
		r.note("more has changed: take a snapshot")
	}
	return nil
}

var refInLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[e\d+ `)
})

// compare lists the lines that are new, and then those that have gone. A line whose first control
// is in a new one has only changed.
func compare(before, after []string) string {
	left := map[string]int{}
	for _, line := range before {
		left[line]++
	}
	var changes []string
	changed := map[string]bool{}
	for _, line := range after {
		if left[line] > 0 {
			left[line]--
			continue
		}
		changes = append(changes, "+ "+strings.TrimSpace(line))
		for _, ref := range refInLine().FindAllString(line, -1) {
			changed[ref] = true
		}
	}
	const mostGone = 10
	gone := 0
	for _, line := range before {
		if left[line]--; left[line] < 0 || changed[refInLine().FindString(line)] {
			continue
		}
		if gone++; gone <= mostGone {
			changes = append(changes, fmt.Sprintf("- %.80s", strings.TrimSpace(line)))
		}
	}
	if gone > mostGone {
		changes = append(changes, "- and "+model.Count(gone-mostGone, "more line"))
	}
	if changes == nil && len(before) == len(after) {
		changes = reordered(before, after)
	}
	return strings.Join(changes, "\n")
}

// reordered lists, in their new order, the stretch of lines that have only changed places.
func reordered(before, after []string) (lines []string) {
	start, end := 0, len(after)
	for start < end && before[start] == after[start] {
		start++
	}
	for end > start && before[end-1] == after[end-1] {
		end--
	}
	for _, line := range after[start:end] {
		lines = append(lines, "~ "+strings.TrimSpace(line))
	}
	return lines
}
