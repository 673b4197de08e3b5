// Package finder ranks pages, open or not, by how well they fit what someone typed. It
// scans plain lists, which at 100,000 pages takes a few milliseconds.
package finder

import (
	"bytes"
	"cmp"
	"iter"
	"runtime"
	"slices"
	"sync"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/query"
)

// Kind says where a page was found.
type Kind string

// The kinds.
const (
	Open     Kind = "open"
	Saved    Kind = "saved"
	Closed   Kind = "closed"
	Bookmark Kind = "bookmarks"
	History  Kind = "history"
)

// Kinds lists them in the order of the results.
var Kinds = []Kind{Open, Saved, Closed, Bookmark, History}

// Entry is a page that can be found.
type Entry struct {
	query.Page
	// Place says where it was, and how to open it.
	Place *intent.ClosedTab
	// Tab is set for an open page, and Folder is the layout or the folder that holds one.
	Tab    model.TabID
	Asleep bool
	Folder string

	// names are the group's title and the Folder, folded.
	names string
}

// NewEntry returns the entry of a page that is not open.
func NewEntry(place *intent.ClosedTab, folder string) Entry {
	return Entry{Page: place.Page(), Place: place, Folder: folder}.prepared()
}

// OpenEntries returns the entries of a browser's tabs. They share nothing with it that changes.
func OpenEntries(b *model.Browser) []Entry {
	entries := make([]Entry, 0, b.TabCount())
	place := &intent.ClosedTab{Browser: b.ID}
	looks := map[model.GroupID]*model.Look{}
	for id, g := range b.Groups {
		looks[id] = new(g.Look)
	}
	for t := range b.Tabs() {
		// Worked out before the copy, these stay with the tab.
		t.Text().Searchable(true)
		t.Text().Key()
		page := query.Page{Text: *t.Text(), Group: looks[t.GroupID], Time: int64(b.LastUse(t))}
		entries = append(entries, Entry{Page: page, Place: place, Tab: t.ID, Asleep: t.Asleep()}.prepared())
	}
	// Of tabs that were last used at one time, the first in its window ranks first.
	slices.Reverse(entries)
	return entries
}

// prepared returns the entry with all worked out that ranking needs.
func (e Entry) prepared() Entry {
	e.Searchable(true)
	e.Key()
	switch {
	case e.Group == nil:
		e.names = model.Fold(e.Folder)
	case e.Folder == "":
		e.names = model.Fold(e.Group.Title)
	default:
		e.names = model.Fold(e.Group.Title + " " + e.Folder)
	}
	return e
}

// List is the entries of one kind, the oldest first.
type List struct {
	entries []Entry
	// letters has the letterSet of each entry. Kept apart, they are scanned in a fraction of the time.
	letters []letterSet
}

// Add adds entries.
func (l *List) Add(entries []Entry) {
	byTime := func(x, y Entry) int { return cmp.Compare(x.Time, y.Time) }
	if !slices.IsSortedFunc(entries, byTime) {
		slices.SortStableFunc(entries, byTime)
	}
	from := len(l.entries)
	if from == 0 {
		l.entries = entries
	} else {
		l.entries = append(l.entries, entries...)
	}
	if from > 0 && len(entries) > 0 && byTime(l.entries[from-1], entries[0]) > 0 {
		from, _ = slices.BinarySearchFunc(l.entries[:from], entries[0], byTime)
		slices.SortStableFunc(l.entries[from:], byTime)
	}
	l.letters = append(l.letters[:from], make([]letterSet, len(l.entries)-from)...)
	Parallel(len(l.entries)-from, func(i int) {
		e := &l.entries[from+i]
		l.letters[from+i] = lettersOf(e.Searchable(true)).with(lettersOf(e.names))
	})
}

// Entries returns the entries, the oldest first.
func (l *List) Entries() []Entry { return l.entries }

// Parallel calls work for each number below n, on every core if there are many.
func Parallel(n int, work func(i int)) {
	const fewest = 1000
	share := max(fewest, n/runtime.GOMAXPROCS(0)+1)
	do := func(from int) {
		for i := from; i < min(n, from+share); i++ {
			work(i)
		}
	}
	var others sync.WaitGroup
	for from := share; from < n; from += share {
		others.Go(func() { do(from) })
	}
	do(0)
	others.Wait()
}

const (
	// batch is about how many of the newest matches are ranked together. Words that fit more are
	// too common for an old page to be the one that was meant.
	batch = 2000
	// looseEntries is how many of the newest entries are tried as abbreviated, which is slow.
	looseEntries = 10_000
)

// Rank yields the entries that have the words, the best first and otherwise the newest.
func (l *List) Rank(words Words) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		oldest := 0
		if words.Loose {
			oldest = max(0, len(l.entries)-looseEntries)
		}
		scores := make([]byte, len(l.entries))
		for end := len(scores); end > oldest; {
			start := end
			for matches, step := 0, looseEntries; matches < batch && start > oldest; step += looseEntries / 2 {
				next := max(oldest, start-step)
				matches += l.score(words, scores[:start], next)
				start = next
			}
			for i := range byScore(scores[start:end]) {
				if !yield(&l.entries[start+i]) {
					return
				}
			}
			end = start
		}
	}
}

// score fills in scores from an index on, and counts the matches.
func (l *List) score(words Words, scores []byte, from int) (matches int) {
	needed := words.letters()
	Parallel(len(scores)-from, func(i int) {
		i += from
		if l.letters[i].has(needed) {
			scores[i] = words.Score(l.entries[i].Searchable(true), l.entries[i].names)
		}
	})
	return len(scores) - from - bytes.Count(scores[from:], []byte{0})
}

// byScore yields the indexes of the scores that are not 0, the highest first and otherwise the last.
func byScore(scores []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		var given [256]bool
		for _, score := range scores {
			given[score] = true
		}
		for score := byte(255); score > 0; score-- {
			for i := len(scores); given[score]; {
				i = bytes.LastIndexByte(scores[:i], score)
				if i < 0 {
					break
				}
				if !yield(i) {
					return
				}
			}
		}
	}
}
