package browsers

import (
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
)

// Browser is one run of one profile: the time for which its tab ids keep their
// meaning. It outlasts its connections, which end whenever the extension's worker does.
type Browser struct {
	ID, Run string
	// NotesErr is why the notes that an earlier hub saved could not be read, or nil.
	NotesErr error

	registry     *Registry
	mirror       *model.Browser
	conn         *Conn
	connected    bool
	leftAt       time.Time
	notesUnsaved bool
}

// Mirror returns the browser's tabs and notes. A fresh reading replaces the value, so
// it must not be kept past the transaction.
func (b *Browser) Mirror(*Tx) *model.Browser { return b.mirror }

// Conn returns the browser's latest connection, which may have ended.
func (b *Browser) Conn(*Tx) *Conn { return b.conn }

// Connected reports whether the mirror is true: it has been read, and the connection holds.
func (b *Browser) Connected(*Tx) bool { return b.connected }

// Ended reports whether a later run of the profile has connected.
func (b *Browser) Ended(tx *Tx) bool { return tx.browsers[b.ID] != b }

// Called reports whether the browser has this id or name.
func (b *Browser) Called(_ *Tx, ref string) bool {
	return b.ID == ref || strings.EqualFold(b.mirror.Name, ref)
}

// Browser returns the latest run of the profile with an id, or nil.
func (tx *Tx) Browser(id string) *Browser { return tx.browsers[id] }

// Connected returns the connection of each connected browser, by name.
func (tx *Tx) Connected() (conns []*Conn) {
	for _, b := range tx.browsers {
		if b.connected {
			conns = append(conns, b.conn)
		}
	}
	slices.SortFunc(conns, func(x, y *Conn) int { return strings.Compare(x.Mirror(tx).Name, y.Mirror(tx).Name) })
	return conns
}

// LastLeft is when a browser last disconnected.
func (tx *Tx) LastLeft() time.Time { return tx.lastLeft }

// join shows a freshly read browser to everyone.
func (tx *Tx) join(c *Conn) {
	b := c.Browser
	if b.conn != c {
		if old := tx.browsers[b.ID]; old != nil && old.connected {
			old.conn.peer.Close()
			tx.leave(old.conn)
		}
		tx.log(slog.LevelInfo, "browser joined", "name", b.mirror.Name, "tabs", b.mirror.TabCount())
		tx.Report(protocolTopic, nil)
		tx.Report(greetingTopic, nil)
		tx.failedGreetings = 0
		tx.saveNamesSoon()
	}
	b.conn = c
	b.connected = true
	tx.browsers[b.ID] = b
	tx.republish()
	for _, o := range tx.registry.observers {
		if o.Synced != nil {
			o.Synced(tx, c)
		}
	}
}

// leave takes a browser whose connection has ended out of sight.
func (tx *Tx) leave(c *Conn) {
	b := c.Browser
	b.connected = false
	b.leftAt = time.Now()
	tx.lastLeft = b.leftAt
	tx.republish()
	for _, o := range tx.registry.observers {
		if o.Left != nil {
			o.Left(tx, c)
		}
	}
	tx.saveNamesSoon()
}
