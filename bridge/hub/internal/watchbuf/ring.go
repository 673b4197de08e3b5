// Package watchbuf is the buffer behind a watch: bounded by count and by size, read
// by cursor, and exact about what it has lost. It is not safe for concurrent use.
package watchbuf

import (
	"crypto/rand"
	"slices"
	"strconv"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// Ring retains the latest entries.
type Ring struct {
	id       string
	capacity int
	records  []record
	size     int
	// first counts the records that have been pushed out.
	first int
	epoch epoch
	// ended is why it was closed.
	ended string
}

// epoch is the time between two resets, with the reason for the one that began it.
type epoch struct {
	number int
	reason string
}

type record struct {
	wire.Entry
	epoch epoch
	size  int
}

// New returns a ring for this many entries, and wire.MaxWatchBytes.
func New(capacity int) *Ring {
	return &Ring{id: strings.ToLower(rand.Text()[:10]), capacity: capacity}
}

// ID tells this ring from any other.
func (r *Ring) ID() string { return r.id }

// Start is the cursor before the first entry.
func (r *Ring) Start() string { return r.cursor(0, 0) }

// Add records an entry, and pushes out the oldest ones to make room.
func (r *Ring) Add(e wire.Entry) {
	if r.ended != "" {
		return
	}
	e = fit(e)
	added := record{e, r.epoch, sizeOf(e)}
	r.records = append(r.records, added)
	r.size += added.size
	for len(r.records) > r.capacity || r.size > wire.MaxWatchBytes {
		r.size -= r.records[0].size
		r.records[0] = record{}
		r.records = r.records[1:]
		r.first++
	}
}

// Reset marks a gap of unknown size after the entries so far.
func (r *Ring) Reset(reason string) { r.epoch = epoch{r.epoch.number + 1, reason} }

// Close ends the ring. What it retains can still be read.
func (r *Ring) Close(reason string) {
	if r.ended == "" {
		r.ended = reason
	}
}

// Closed reports whether Close was called.
func (r *Ring) Closed() bool { return r.ended != "" }

// Entries returns all that is retained.
func (r *Ring) Entries() []wire.Entry {
	entries := make([]wire.Entry, len(r.records))
	for i, record := range r.records {
		entries[i] = record.Entry
	}
	return entries
}

// Read returns the entries after a cursor. It stops before a reset, so that a
// batch's Reset always comes before all of its entries.
func (r *Ring) Read(options wire.ReadOptions) (wire.Batch, error) {
	batch := wire.Batch{Entries: []wire.Entry{}}
	if i := slices.IndexFunc(options.Levels, func(l string) bool { return !slices.Contains(wire.Levels, l) }); i >= 0 {
		return batch, model.Errorf(model.Usage, "%.40q is not a level: they are %s", options.Levels[i], strings.Join(wire.Levels, ", "))
	}
	if options.Limit < 0 {
		return batch, model.Errorf(model.Usage, "a limit cannot be negative")
	}
	seen, position, ours, err := r.parse(options.Cursor)
	if err != nil {
		return batch, err
	}
	batch.Dropped = max(0, r.first-position)
	position += batch.Dropped
	unread, now := r.records[position-r.first:], r.epoch
	if len(unread) > 0 {
		now = unread[0].epoch
	}
	if now.number > seen {
		batch.Reset = true
		batch.Reason = now.reason
	} else if !ours {
		batch.Reset = true
		batch.Reason = "the connection to the hub broke, and the watch was set up again"
	}
	match := matcher{ReadOptions: options}
	for _, record := range unread {
		if record.epoch.number != now.number || options.Limit > 0 && len(batch.Entries) == options.Limit {
			break
		}
		position++
		if match.takes(record.Entry) {
			record.Cursor = r.cursor(now.number, position)
			batch.Entries = append(batch.Entries, record.Entry)
		}
	}
	batch.Cursor = r.cursor(now.number, position)
	batch.HasMore = position < r.first+len(r.records) || now.number < r.epoch.number
	if !batch.HasMore && r.Closed() {
		batch.Closed = true
		batch.Reason = r.ended
	}
	return batch, nil
}

func (r *Ring) cursor(epoch, position int) string {
	return r.id + "." + strconv.Itoa(epoch) + "." + strconv.Itoa(position)
}

// parse reads a cursor. That of another ring, which this one has replaced,
// stands for the beginning.
func (r *Ring) parse(cursor string) (epoch, position int, ours bool, err error) {
	if parts := strings.Split(cursor, "."); len(parts) == 3 {
		epoch, badEpoch := strconv.Atoi(parts[1])
		position, badPosition := strconv.Atoi(parts[2])
		switch {
		case badEpoch != nil || badPosition != nil || min(epoch, position) < 0:
		case parts[0] != r.id:
			return 0, 0, false, nil
		case epoch <= r.epoch.number && position <= r.first+len(r.records):
			return epoch, position, true, nil
		}
	}
	return 0, 0, false, model.Errorf(model.Usage, "%.60q is not a cursor that a watch gave", cursor)
}
