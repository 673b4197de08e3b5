package events

import (
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/eventlog"
	"github.com/tabtiller/tabtiller/ui/internal/mirror"
)

const (
	// The log keeps the newest lines within both of these.
	maxLines, maxBytes = 5000, 6 << 20
	// A repeat is merged into a line that is at most this old, and this far back.
	mergeAge, mergeLines = 5 * time.Second, 200
)

// log is what has happened, oldest first. A record in it never changes.
type log struct {
	records []*eventlog.Record
	bytes   int
	// total counts every event. truncated says that old records were dropped.
	total     int
	truncated bool
}

func (l *log) add(r *eventlog.Record) {
	if r == nil {
		return
	}
	recent := max(0, len(l.records)-mergeLines)
	replaces, keep := r.Explain(l.records[recent:])
	if !keep {
		return
	}
	if replaces >= 0 {
		l.takeBack(recent + replaces)
	}
	if r.By != "" {
		r.Caused = 1
	}
	for i := len(l.records) - 1; i >= recent; i-- {
		if earlier := l.records[i]; r.Repeats(earlier) && r.Time-earlier.Time <= mergeAge.Milliseconds() {
			r.Count += earlier.Count
			r.Caused += earlier.Caused
			l.remove(i)
			break
		}
	}
	l.records = append(l.records, r)
	l.bytes += r.Size()
	l.total++
	for len(l.records) > maxLines || l.bytes > maxBytes && len(l.records) > 1 {
		l.bytes -= l.records[0].Size()
		l.records[0] = nil
		l.records = l.records[1:]
		l.truncated = true
	}
}

func (l *log) remove(i int) {
	l.bytes -= l.records[i].Size()
	l.records = slices.Delete(l.records, i, i+1)
}

// takeBack removes the last of the events that were merged into a record.
func (l *log) takeBack(i int) {
	l.total--
	if l.records[i].Count == 1 {
		l.remove(i)
		return
	}
	rest := *l.records[i]
	rest.Count--
	rest.Caused = min(rest.Caused, rest.Count)
	l.records[i] = &rest
}

func (l *log) addNote(kind eventlog.Kind, text string) {
	l.add(eventlog.NewNote(kind, text, time.Now().UnixMilli()))
}

// addGaps records the events that a batch says were missed. Call it before the batch is
// applied to m.
func (l *log) addGaps(batch mirror.Batch, m *mirror.Mirror) {
	switch {
	case !m.Answered:
	case batch.Err != nil && m.Err == nil:
		l.addNote(eventlog.Lost, "The hub went away: events are missed until it is back")
	case batch.Lost > 0:
		l.addNote(eventlog.Lost, model.Count(batch.Lost, "event")+" came too fast to be listed")
	case batch.State != nil:
		before := l.total
		for _, b := range m.State.Browsers {
			if batch.State.Browser(b.ID) == nil {
				l.addNote(eventlog.Lost, b.Name+" disconnected: its events are missed until it is back")
			}
		}
		for _, b := range batch.State.Browsers {
			if m.Only == "" && m.State.Browser(b.ID) == nil {
				l.addNote(eventlog.Note, b.Name+" connected")
			}
		}
		if l.total == before && len(m.State.Browsers) > 0 {
			l.addNote(eventlog.Lost, "The tabs were read afresh: events may have been missed")
		}
	}
}
