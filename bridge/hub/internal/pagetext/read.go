package pagetext

import (
	"context"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/config"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/fulltext"
	"github.com/tabtiller/tabtiller/model/query"
)

const (
	readsAtOnce = 6
	// answerTime is how long a page has to give its text.
	answerTime = 4 * time.Second
	// maxForeign bounds the text of a page's frames of other origins, and maxOwn the rest.
	maxOwn, maxForeign = 1 << 20, 256 << 10
)

// reading is how the reading of one tab stands. The hub's lock guards it.
type reading struct {
	conn *browsers.Conn
	tab  model.TabID
	// queued says that a read has been asked for, and running counts those that have begun.
	queued  bool
	running int
	// began is when the latest read did, and loaded when the page last loaded.
	began, loaded time.Time
	// failed says that the latest read gave no text, and changed that the page has changed since it began.
	failed, changed bool
	// settles is when the text may count as whole, if the page does not change until then.
	settles time.Time
	// rereads counts the reads that changes have caused since the page loaded, and reread
	// is the timer of the next, or nil.
	rereads int
	reread  *time.Timer
}

func (r *reading) pending() bool { return r != nil && (r.queued || r.running > 0) }

// ask has a tab read after a delay.
func (s *Service) ask(tx *browsers.Tx, c *browsers.Conn, t *model.Tab, delay time.Duration) *reading {
	state, key := s.state.In(tx), tabKey{c.Browser, t.ID}
	r := state.tabs[key]
	if r == nil {
		r = &reading{tab: t.ID}
		state.tabs[key] = r
	}
	r.conn = c
	if !r.queued {
		r.queued = true
		state.queue = append(state.queue, r)
	}
	time.AfterFunc(delay, s.due.Trigger)
	return r
}

// dispatch starts the reads that are asked for, until the hub stops.
func (s *Service) dispatch() {
	var running errgroup.Group
	running.SetLimit(readsAtOnce)
	s.due.Run(s.registry.Context(), 0, func() {
		var queue []*reading
		s.registry.Do(func(tx *browsers.Tx) { queue, s.state.In(tx).queue = s.state.In(tx).queue, nil })
		for _, r := range queue {
			running.Go(func() error {
				s.read(r)
				return nil
			})
		}
	})
	_ = running.Wait() // None returns an error.
}

func (s *Service) read(r *reading) {
	config, _ := s.config.Get() // Even with a mistake, it says what is certain.
	unrecorded := config.Unrecorded()
	var c *browsers.Conn
	var page query.Page
	var loading bool
	began := time.Now()
	s.registry.Do(func(tx *browsers.Tx) {
		r.queued = false
		tx.Notify()
		m := r.conn.Mirror(tx)
		t := m.Tab(r.tab)
		if t == nil || !readable(r.conn, t) || m.Window(t.WindowID) == nil || !reads(config) {
			return
		}
		if page = pageOf(m, t); !unrecorded(&page) {
			c, loading = r.conn, t.Loading()
			r.running++
			s.begin(r, began)
		}
	})
	if c == nil {
		return
	}
	ctx, stop := context.WithTimeout(s.registry.Context(), answerTime)
	defer stop()
	var frames wire.PageText
	err := c.Request(ctx, wire.ExtText, r.tab, &frames)
	doc := docOf(frames, page.Key(), loading, unrecorded)
	s.registry.Do(func(tx *browsers.Tx) {
		r.running--
		tx.Notify()
		if r.began.Equal(began) {
			r.failed = doc == nil
		}
		if doc == nil {
			s.unsettle(tx, c, r.tab)
		} else {
			s.keep(tx, c, r.tab, &entry{page: page, browser: c.Browser.ID, doc: doc, read: began, unsettled: true}, config)
		}
		if err != nil && r.rereads == 0 {
			s.readLater(r)
		}
		s.settle(tx, r)
	})
}

// reads reports whether the config lets pages be read.
func reads(config config.Config) bool { return config.PageText != settings.TextOff && !config.Unsure }

// Stopped returns why no page is read although the config may allow it, or nil.
func (s *Service) Stopped() error {
	config, _ := s.config.Get() // Even with a mistake, it says what is certain.
	if !config.Unsure {
		return nil
	}
	return fmt.Errorf("no page is being read: %w", config.Mistake)
}

// docOf returns the text of a page's documents, or nil if there is none or the tab had gone
// to another page than that of a key.
func docOf(frames wire.PageText, key string, loading bool, unrecorded func(*query.Page) bool) *fulltext.Doc {
	if len(frames) == 0 || model.KeyOf(frames[0].URL) != key {
		return nil
	}
	source := fulltext.Source{Text: frames[0].Text, Partial: frames[0].Partial || loading}
	for _, frame := range frames[1:] {
		text, limit := &source.Foreign, maxForeign
		if frame.Origin == frames[0].Origin && frame.Origin != "null" {
			text, limit = &source.Text, maxOwn
		}
		// A frame that a script has written has only an origin.
		address := frame.URL
		if !model.Web(address) {
			address = frame.Origin
		}
		left := unrecorded(&query.Page{Text: model.NewText("", address)}) || len(*text)+len(frame.Text) > limit
		source.Partial = source.Partial || frame.Partial || left
		if !left {
			*text += "\n" + frame.Text
		}
	}
	// A PDF, or an app that draws on a canvas, says things that cannot be read.
	if strings.TrimSpace(source.Text) == "" && strings.TrimSpace(source.Foreign) == "" {
		return nil
	}
	source.Text, source.Foreign = model.Redact(source.Text), model.Redact(source.Foreign)
	return fulltext.New(source)
}

// keep stores a tab's text, unless it has been forgotten, or read again, since that was read.
func (s *Service) keep(tx *browsers.Tx, c *browsers.Conn, id model.TabID, e *entry, config config.Config) {
	state := s.state.In(tx)
	key := tabKey{c.Browser, c.Mirror(tx).Follow(id)}
	switch known := state.open[key]; {
	case e.read.Before(state.purged), known != nil && known.read.After(e.read):
	case c.Mirror(tx).Tab(id) == nil:
		state.keepClosed(e)
	case known != nil && known.page.Key() == e.page.Key() && known.doc.Equal(e.doc):
		known.read = e.read
	default:
		state.keepOpen(key, e)
	}
	s.evict(tx, config.PageTextMiB<<20)
	s.unsaved.Trigger()
}
