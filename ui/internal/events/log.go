package events

import (
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/eventlog"
	"github.com/tabtiller/tabtiller/ui/internal/mirror"
)

const (
	// The log keeps the newest lines within both of these.
	maxLines, maxBytes = 5000, 6 << 20
	// A repeat is folded into a line that is at most this old, and this far back.
	foldTime, foldLines = 5 * time.Second, 200
)

// log is what has happened, oldest first. A record in it never changes.
type log struct {
	records []*eventlog.Record
	bytes   int
	// total counts every event, and forgot says that old lines were let go.
	total  int
	forgot bool
}

func (l *log) add(r *eventlog.Record) {
	if r == nil {
		return
	}
	for i := len(l.records) - 1; i >= max(0, len(l.records)-foldLines); i-- {
		if earlier := l.records[i]; r.Repeats(earlier) && r.Time-earlier.Time <= foldTime.Milliseconds() {
			r.Count, l.bytes = earlier.Count+1, l.bytes-earlier.Size()
			l.records = slices.Delete(l.records, i, i+1)
			break
		}
	}
	l.records, l.bytes, l.total = append(l.records, r), l.bytes+r.Size(), l.total+1
	for len(l.records) > maxLines || l.bytes > maxBytes && len(l.records) > 1 {
		l.bytes -= l.records[0].Size()
		l.records[0], l.records, l.forgot = nil, l.records[1:], true
	}
}

func (l *log) remark(kind eventlog.Kind, text string) {
	l.add(eventlog.Remark(kind, text, time.Now().UnixMilli()))
}

// gaps notes what news says was missed. The mirror is as it was before the news.
func (l *log) gaps(news mirror.News, m *mirror.Mirror) {
	switch {
	case !m.Heard:
	case news.Err != nil && m.Err == nil:
		l.remark(eventlog.Lost, "The hub went away: events are missed until it is back")
	case news.Lost > 0:
		l.remark(eventlog.Lost, model.Count(news.Lost, "event")+" came too fast to be listed")
	case news.State != nil:
		told := l.total
		for _, b := range m.State.Browsers {
			if news.State.Browser(b.ID) == nil {
				l.remark(eventlog.Lost, b.Name+" disconnected: its events are missed until it is back")
			}
		}
		for _, b := range news.State.Browsers {
			if m.Only == "" && m.State.Browser(b.ID) == nil {
				l.remark(eventlog.Note, b.Name+" connected")
			}
		}
		if l.total == told && len(m.State.Browsers) > 0 {
			l.remark(eventlog.Lost, "The tabs were read afresh: events may have been missed")
		}
	}
}

// filter is words that must all be there, or with ! must not, and kind:NAME.
type filter struct {
	typed string
	terms []string
	// cursor keeps only the events of the tab that the tree's cursor is on.
	cursor bool
}

func (f *filter) set(text string) {
	f.typed, f.terms = strings.TrimSpace(text), strings.Fields(model.Fold(text))
}

// takes always takes a loss, which may have hidden any match.
func (f *filter) takes(r *eventlog.Record, b *model.Browser, tab *model.Tab) bool {
	if r.Kind == eventlog.Lost {
		return true
	}
	if f.cursor && (tab == nil || r.Browser != b.ID || r.Run != b.Run || b.Follow(r.Tab) != tab.ID) {
		return false
	}
	for _, term := range f.terms {
		term, not := strings.CutPrefix(term, "!")
		var has bool
		if kind, ok := strings.CutPrefix(term, "kind:"); ok {
			has = strings.HasPrefix(string(r.Kind), kind)
		} else {
			has = strings.Contains(r.Searchable(), term)
		}
		if has == not && term != "" {
			return false
		}
	}
	return true
}
