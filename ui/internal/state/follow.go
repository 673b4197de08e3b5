package state

import (
	"context"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/mirror"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

const (
	tintTime = 1200 * time.Millisecond
	// settleTime is how long the last rows stand in for an unsettled state.
	settleTime = 300 * time.Millisecond
	// ageTime is how often the ages on the screen are brought up to date.
	ageTime = 20 * time.Second
)

// rows says how the tree stands to the mirror.
type rows struct {
	// behind is when the rows fell behind; zero if they are up to date.
	behind time.Time
	// unfiltered says that tabs changed since the filter was last applied.
	unfiltered bool
	// cold are the tabs whose text has not been made ready for searching.
	cold []*model.Tab
}

// Follow keeps the mirror up to date, starting with the news that next returns.
func (d *Desk) Follow(next func() mirror.News) {
	d.Go(func(context.Context) Then {
		news := next()
		return func() { d.Hear(news) }
	})
}

// Hear applies news to the mirror and the tree, and waits for more.
func (d *Desk) Hear(news mirror.News) {
	if !d.Mirror.Heard && d.OnFirstNews != nil {
		defer d.OnFirstNews()
	}
	if d.OnNews != nil {
		d.OnNews(news)
	}
	news.Outside = slices.DeleteFunc(news.Outside, func(c mirror.Change) bool {
		b := d.Mirror.State.Browser(c.Browser)
		return c.Updated != nil && b != nil && b.Groups[c.Group] != nil && *b.Groups[c.Group] == *c.Updated
	})
	d.Mirror.Apply(news)
	d.Follow(d.Mirror.Next(d.ctx, d.Client))
	until := time.Now().Add(tintTime)
	for _, c := range news.Outside {
		key := tree.Key{Browser: c.Browser, Kind: tree.TabRow, ID: int(c.Tab)}
		if c.Tab == 0 {
			key.Kind, key.ID = tree.GroupRow, int(c.Group)
		}
		d.Tree.Tint(key, until)
	}
	if len(news.Outside) > 0 {
		d.fade()
	}
	if news.State != nil {
		d.rows.cold = nil
		for _, b := range d.Mirror.State.Browsers {
			d.rows.cold = slices.AppendSeq(d.rows.cold, b.Tabs())
		}
		d.After("warm", 20*time.Millisecond, d.warm)
		d.After("age", ageTime, d.age)
	}
	if news.Reshapes || !d.rows.behind.IsZero() {
		d.refresh()
	} else if d.Tree.Filter() != "" && len(news.Events) > 0 {
		// Any event may change what matches, but a flood must not hold up keys.
		d.After("filter", 25*time.Millisecond, d.refresh)
		d.rows.unfiltered = true
	}
}

func (d *Desk) refresh() {
	if d.rows.behind.IsZero() {
		d.rows.behind = time.Now()
	}
	if left := settleTime - time.Since(d.rows.behind); left > 0 && !d.Mirror.Settled() {
		d.After("settle", left, d.refresh)
		return
	}
	d.rows.behind, d.rows.unfiltered = time.Time{}, false
	d.Tree.Refresh()
	for _, m := range slices.Clone(d.modes) {
		if f, ok := m.(Follower); ok {
			f.Follow()
		}
	}
}

func (d *Desk) fade() {
	if d.Tree.Fade(time.Now()) {
		d.After("fade", tintTime/4, d.fade)
	}
}

// age wakes the screen now and then, as ages grow with no event to say so.
func (d *Desk) age() {
	if d.Tree.Filter() != "" {
		d.refresh()
	}
	d.After("age", ageTime, d.age)
}

// warm prepares tabs for searching a few at a time, so that neither the first
// frame nor the first key of a filter pays for all of them.
func (d *Desk) warm() {
	n := min(400, len(d.rows.cold))
	for _, tab := range d.rows.cold[:n] {
		tab.Text().Searchable(true)
	}
	if d.rows.cold = d.rows.cold[n:]; len(d.rows.cold) > 0 {
		d.After("warm", time.Millisecond, d.warm)
	} else {
		d.rows.cold = nil
	}
}
