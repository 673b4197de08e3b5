package hub

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/model/plan"
)

// askPage is the extension's page that asks the person for a tab or a site. All
// that it says is in its query, and it answers through its fragment.
const askPage = extension.Origin + "/ask.html?"

// pageID returns the id of the adoption or prompt whose page a tab shows, or "".
func pageID(t *model.Tab) string {
	query, ours := strings.CutPrefix(t.Address(), askPage)
	if !ours {
		return ""
	}
	query, _, _ = strings.Cut(query, "#")
	values, _ := url.ParseQuery(query) // One that cannot be read has no id.
	return values.Get("id")
}

// shown returns the tab that the person has in front, or 0.
func shown(m *model.Browser) model.TabID {
	if w := m.CurrentWindow(); w != nil {
		if i := slices.IndexFunc(w.Tabs, func(t *model.Tab) bool { return t.Active }); i >= 0 {
			return w.Tabs[i].ID
		}
	}
	return 0
}

// closePage adds to a draft the closing of an adoption's or a prompt's page. If
// that is in front, the tab next takes its place.
func (p *part) closePage(id string, next model.TabID) {
	m := p.browser.mirror
	for t := range m.Tabs() {
		if pageID(t) != id {
			continue
		}
		p.Close = append(p.Close, t.ID)
		if s := p.Strip(t.WindowID); t.Active && s.Index(m.Follow(next)) >= 0 {
			s.Active = m.Follow(next)
		}
	}
}

// sweep closes the pages that nothing waits on any more: those of a hub that was
// killed, or that the browser brought back.
func (s *sessions) sweep(b *browser) {
	stale := func(m *model.Browser) (tabs []*model.Tab) {
		for t := range m.Tabs() {
			if id := pageID(t); id != "" && s.guides[id] == nil && s.prompts[id] == nil {
				tabs = append(tabs, t)
			}
		}
		return tabs
	}
	found := 0
	if b.View(func(m *model.Browser) { found = len(stale(m)) }); found == 0 {
		return
	}
	s.clearAway(b, func(m *model.Browser, p *part) {
		for _, page := range stale(m) {
			p.Close = append(p.Close, page.ID)
			for name := range m.Notes.Sessions {
				if g := own.Untouched(m, name); g != nil && g.ID == page.GroupID {
					strangers := slices.DeleteFunc(model.IDs(m.Members(g)), func(id model.TabID) bool { return id == page.ID || own.Holds(m, name, id) })
					p.Each(plan.SetOf(strangers), func(slot *plan.Slot) { slot.Group = model.NoGroup })
				}
			}
		}
	})
}

// clearAway is arrange for tidying up, which goes on when the asker has gone.
func (s *sessions) clearAway(b *browser, wish func(*model.Browser, *part)) {
	_, err := s.arrange(s.hub.ctx, b, func(m *model.Browser, p *part) error {
		if p.Label = "Closed a page that asked you"; m.Run == b.about.Run {
			wish(m, p)
		}
		return nil
	})
	if err != nil {
		s.hub.Log.Info("a page could not be cleared away", "code", model.CodeOf(err))
	}
}

// callOff ends all that a session is waiting for, and waits until it is cleared away.
func (s *sessions) callOff(ctx context.Context, browsers []*browser, name string) error {
	cause := model.Errorf(model.Cancelled, "the session was finished")
	return s.hub.await(ctx, func() bool {
		idle := true
		for _, b := range browsers {
			for _, a := range b.mirror.Notes.Adoptions {
				if g := s.guides[a.ID]; g != nil && a.Session == name {
					g.cancel(cause)
					idle = false
				}
			}
			for _, asked := range b.mirror.Notes.Prompts {
				if p := s.prompts[asked.ID]; p != nil && asked.Session == name {
					p.cancel(cause)
					idle = false
				}
			}
		}
		return idle
	})
}
