// Package history keeps the undo steps that all clients share, in a journal
// that outlives the hub.
package history

import (
	"slices"
	"sync"
	"time"

	"github.com/tabtiller/tabtiller/model/plan"
)

// The oldest steps are forgotten past either limit.
const (
	maxSteps = 500
	maxBytes = 4 << 20
	// minSteps are kept however large they are.
	minSteps = 10
)

// Step is one intent that was carried out, or the undoing of one.
type Step struct {
	ID     int       `json:"id"`
	Label  string    `json:"label"`
	Time   time.Time `json:"time"`
	Undone bool      `json:"undone,omitempty"`
	// Unfinished marks a step that may have stopped anywhere between its
	// before and its after.
	Unfinished bool   `json:"unfinished,omitempty"`
	Parts      []Part `json:"parts"`
	// Unsent marks a send that stopped before it had closed the originals.
	Unsent bool `json:"unsent,omitempty"`
	// Deleted is the name of the layout or backup that the step deleted, if it is such a step.
	Deleted string `json:"deleted,omitempty"`
	// Secret marks a step whose label may speak of something incognito.
	Secret bool `json:"-"`
}

// Part is what a step last did in one browser.
type Part struct {
	Browser string      `json:"browser"`
	Run     string      `json:"run"`
	Change  plan.Change `json:"change"`
}

type entry struct {
	Step
	line []byte // as it stands in the journal
}

// Log is the history. It is safe for concurrent use.
type Log struct {
	// disk guards the journal, and is taken before mu. Readers need only mu, and so
	// never wait for the disk.
	disk    sync.Mutex
	journal journal

	mu      sync.Mutex
	entries []entry
	remade  map[string]plan.IDs // by run
	lastID  int
}

// NewID returns the id for a new step.
func (l *Log) NewID() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lastID++
	return l.lastID
}

// Put adds a step, which ends what could be redone, or replaces the one with its
// id. Public is the same step without what must not reach the disk. With durable,
// Put returns only once it is there. After an error the step is in memory only.
func (l *Log) Put(step, public Step, durable bool) error {
	line := encode(record{Put: &public})
	return l.change(line, durable, func() { l.put(entry{step, line}) })
}

// change edits the log in memory, and then appends the record that says so.
func (l *Log) change(line []byte, durable bool, edit func()) error {
	l.disk.Lock()
	defer l.disk.Unlock()
	l.mu.Lock()
	edit()
	l.mu.Unlock()
	return l.write(line, durable)
}

func (l *Log) put(e entry) {
	l.lastID = max(l.lastID, e.ID)
	if i := slices.IndexFunc(l.entries, func(old entry) bool { return old.ID == e.ID }); i >= 0 {
		l.entries[i] = e
		return
	}
	l.entries = append(slices.DeleteFunc(l.entries, func(old entry) bool { return old.Undone }), e)
	size := 0
	for i, kept := range slices.Backward(l.entries) {
		count := len(l.entries) - i
		size += len(kept.line)
		if count > maxSteps || size > maxBytes && count > minSteps {
			l.entries = slices.Delete(l.entries, 0, i+1)
			break
		}
	}
}

// Drop forgets a step that turned out to change nothing.
func (l *Log) Drop(id int) error {
	return l.change(encode(record{Drop: id}), false, func() { l.drop(id) })
}

func (l *Log) drop(id int) {
	l.entries = slices.DeleteFunc(l.entries, func(e entry) bool { return e.ID == id })
}

// Steps returns the steps, oldest first.
func (l *Log) Steps() []Step {
	l.mu.Lock()
	defer l.mu.Unlock()
	steps := make([]Step, len(l.entries))
	for i, e := range l.entries {
		steps[i] = e.Step
	}
	return steps
}

// Remade records the new ids of tabs, groups and windows that were brought back
// in a run, so that older steps still find them.
func (l *Log) Remade(run string, ids plan.IDs) error {
	kept := plan.NewIDs()
	kept.Add(ids)
	if len(kept.Tabs)+len(kept.Groups)+len(kept.Windows) == 0 {
		return nil
	}
	return l.change(encode(record{Run: run, Remade: &kept}), false, func() { l.ids(run).Add(kept) })
}

// IDs returns a copy of all that Remade has recorded for a run.
func (l *Log) IDs(run string) plan.IDs {
	l.mu.Lock()
	defer l.mu.Unlock()
	ids := plan.NewIDs()
	ids.Add(l.remade[run])
	return ids
}

func (l *Log) ids(run string) plan.IDs {
	if _, ok := l.remade[run]; !ok {
		l.remade[run] = plan.NewIDs()
	}
	return l.remade[run]
}
