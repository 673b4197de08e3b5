package browsers

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// The topics of the problems that keep a browser from joining.
const (
	protocolTopic = "protocol"
	greetingTopic = "greeting"
)

// After a failed greeting the browser is kept waiting, twice as long each time.
const (
	firstBackoff = 250 * time.Millisecond
	maxDoublings = 6
)

// greet learns who a new connection is, starts the mirror's events, and reads the
// browser. It leaves Browser nil for an extension of another protocol.
func (c *Conn) greet() error {
	r := c.registry
	r.Do(func(tx *Tx) {
		tx.greeting++
		tx.lastGreeted = time.Now()
	})
	defer r.Do(func(tx *Tx) {
		tx.greeting--
		tx.Notify()
	})
	if err := c.Request(r.ctx, wire.ExtAbout, nil, &c.About); err != nil {
		return err
	}
	if c.About.Protocol != wire.Protocol {
		// It stays connected, and unused, so that it does not dial again and again.
		r.Do(func(tx *Tx) { tx.Report(protocolTopic, wrongProtocol(c.About)) })
		return nil
	}
	c.Can = Capabilities{
		ReadPages:  c.About.Pages,
		Debug:      c.About.Pages,
		Extras:     c.About.KeepsExtras,
		ReadText:   c.About.Pages && c.About.Archives,
		NoteClosed: c.About.Archives,
	}
	if err := c.identify(); err != nil {
		return err
	}
	for _, o := range r.observers {
		if o.Greeting != nil {
			o.Greeting(c)
		}
	}
	if err := c.watchMirrorEvents(); err != nil {
		return err
	}
	if err := c.read(); err != nil {
		return err
	}
	for _, o := range r.observers {
		if o.Greeted != nil {
			o.Greeted(c)
		}
	}
	return nil
}

func wrongProtocol(about wire.About) error {
	if about.Protocol > wire.Protocol {
		return fmt.Errorf("the extension in %.40s is newer than this tabtiller: upgrade tabtiller", about.Brand)
	}
	const advice = "run `tabtiller setup`, then reload it at chrome://extensions"
	return fmt.Errorf("the extension in %.40s is too old: %s", about.Brand, advice)
}

// identify finds the connection's Browser, or makes it with all that is known of its run.
func (c *Conn) identify() error {
	r, run := c.registry, c.About.Run
	id, err := c.uniqueID()
	if err != nil {
		return err
	}
	if id == "" || run == "" || strings.Trim(id, "0123456789abcdefghijklmnopqrstuvwxyz-") != "" {
		return fmt.Errorf("its id %.40q is not one that the extension makes", id)
	}
	notes, notesErr := r.loadNotes(id, run)
	r.Do(func(tx *Tx) {
		b := tx.browsers[id]
		if b == nil || b.Run != run {
			mirror := &model.Browser{ID: id, Run: run, Notes: notes}
			b = &Browser{ID: id, Run: run, NotesErr: notesErr, registry: r, mirror: mirror}
			tx.Report("notes of "+id, notesErr)
		}
		for _, pair := range c.About.Replaced {
			b.mirror.Replace(pair[0], pair[1])
		}
		b.mirror.Name = tx.names.assign(id, c.About.Brand)
		c.Browser = b
	})
	return r.ctx.Err()
}

// uniqueID returns the browser's id. A copied profile has the same one as its
// original, so while that is connected the newcomer has to draw another.
func (c *Conn) uniqueID() (string, error) {
	r, id := c.registry, c.About.ID
	var other *Conn
	r.Do(func(tx *Tx) {
		if b := tx.browsers[id]; b != nil && b.Run != c.About.Run {
			other = b.conn
		}
	})
	if other == nil {
		return id, nil
	}
	if _, gone := runner.Wait(r.ctx, other.Ask(wire.ExtPing, nil), time.Second); gone != nil {
		return id, nil
	}
	err := c.Request(r.ctx, wire.ExtNewID, nil, &id)
	return id, err
}

func (c *Conn) watchMirrorEvents() error {
	for _, event := range optionalEvents {
		c.Ask(wire.ExtWatch, wire.NativeWatch{Key: event, Event: event}).Abandon()
	}
	var asked []*wire.Pending
	for _, event := range model.MirrorEvents {
		watch := wire.NativeWatch{Key: event, Event: event}
		if strings.HasPrefix(event, "windows.") {
			watch.Args = []any{map[string]any{"windowTypes": windowTypes}}
		}
		asked = append(asked, c.Ask(wire.ExtWatch, watch))
	}
	for _, pending := range asked {
		if _, err := runner.Wait(c.registry.ctx, pending, wire.CallTimeout); err != nil {
			return err
		}
	}
	return nil
}

// backOff reports that a browser could not be read, and waits before it may dial again.
func (c *Conn) backOff(cause error) {
	if c.Closed() || c.registry.ctx.Err() != nil {
		return // The connection broke, which is no fault of the greeting.
	}
	var pause time.Duration
	c.registry.Do(func(tx *Tx) {
		name := cmp.Or(c.About.Brand, "a browser")
		tx.Report(greetingTopic, fmt.Errorf("%.40s is connected, but cannot be read: %w", name, cause))
		pause = firstBackoff << min(tx.failedGreetings, maxDoublings)
		tx.failedGreetings++
		if c.Live(tx) {
			tx.leave(c)
		}
	})
	select {
	case <-time.After(pause):
	case <-c.peer.Done():
	}
}
