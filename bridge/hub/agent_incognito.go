package hub

import (
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/plan"
)

// private reports whether one of the mirror's events may be about an incognito window.
func private(m *model.Browser, e wire.Entry) bool {
	if e.Tab != 0 {
		t := m.Tab(e.Tab)
		return t == nil || t.Incognito
	}
	// An event that cannot be read names no window, and so counts as private.
	var about struct{ ID, WindowID model.WindowID }
	switch event := (model.Event{Args: e.Args}); e.Event {
	case model.WindowRemoved, model.WindowFocused:
		_ = event.Decode(&about.WindowID)
	case model.WindowCreated:
		_ = event.Decode(&about)
		about.WindowID = about.ID
	default:
		_ = event.Decode(&about)
	}
	w := m.Window(about.WindowID)
	return about.WindowID != model.NoWindow && (w == nil || w.Incognito)
}

// draftInPublic works an intent out as if the browser had no incognito windows,
// so that neither its result nor its errors say anything of them.
func draftInPublic(b *browser, in intent.Intent) ([]*part, error) {
	m, public := b.mirror, *b.mirror
	public.SetWindows(slices.DeleteFunc(slices.Clone(m.Windows), func(w *model.Window) bool { return w.Incognito }))
	public.Groups = map[model.GroupID]*model.Group{}
	for _, g := range m.Groups {
		if public.Window(g.WindowID) != nil {
			public.SetGroup(g)
		}
	}
	p := &part{browser: b, base: plan.Of(m)}
	var err error
	if p.Draft, err = intent.Resolve(&public, plan.Of(&public), in, time.Now()); err != nil {
		return nil, err
	}
	for _, s := range p.base.Clone().Strips {
		if s.Incognito {
			p.Strips = append(p.Strips, s)
		}
	}
	for id, look := range p.base.Looks {
		if public.Groups[id] == nil {
			p.Looks[id] = look
		}
	}
	return []*part{p}, nil
}
