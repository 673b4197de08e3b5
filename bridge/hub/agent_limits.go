package hub

import (
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/devtools"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// held returns a tab of the agent's session. Of any other it does not even say
// whether it exists. The caller holds mu.
func (a *agent) held(m *model.Browser, id model.TabID) (*model.Tab, error) {
	t := m.Tab(id)
	switch {
	case t != nil && own.Holds(m, a.Session, id):
		return t, nil
	case t == nil && a.known[id]:
		return nil, model.NoTab(id)
	}
	return nil, model.Errorf(model.NotOwned, "this session does not hold tab %d: request_tab asks the person for one of theirs", id)
}

// allowed reports whether the agent may use the page at an address. The caller holds mu.
func (a *agent) allowed(m *model.Browser, address string) bool {
	return a.Level == wire.All || own.Allowed(m, a.Session, a.Sites, address)
}

// mayRead returns the origin at which the agent may read a tab now. The caller holds mu.
func (a *agent) mayRead(m *model.Browser, id model.TabID) (origin string, err error) {
	t, err := a.held(m, id)
	if err != nil {
		return "", err
	}
	if origin = own.Origin(t.Address()); !a.allowed(m, t.Address()) {
		return "", model.Errorf(model.SiteNotAllowed, "tab %d is at %s, which the person has not allowed this session: open_tab asks them for an http(s) site", id, origin)
	}
	return origin, nil
}

// view returns what the agent may know of its tabs, and with others of the rest.
// The caller holds mu.
func (a *agent) view(m *model.Browser, view *wire.AgentView, others bool) {
	view.Session, view.Tabs = a.Session, []wire.AgentTab{}
	for _, t := range own.Held(m, a.Session) {
		view.Tabs, a.known[t.ID] = append(view.Tabs, a.row(m, t)), true
	}
	if current := own.Current(m, a.Session); current != 0 {
		view.Current = &current
	}
	if !others || a.Level == wire.OwnTabs {
		return
	}
	for t := range m.Tabs() {
		if !own.Holds(m, a.Session, t.ID) && (!t.Incognito || a.Level == wire.All) {
			view.Others = append(view.Others, a.row(m, t))
		}
	}
}

func (a *agent) row(m *model.Browser, t *model.Tab) wire.AgentTab {
	row := wire.AgentTab{
		ID: t.ID, Title: t.Text().Title, URL: t.Text().URL, Status: t.Status, Muted: t.MutedInfo.Muted,
		Adopted: m.Notes.Claims[t.ID].Adopted, SiteAllowed: a.allowed(m, t.Address()),
	}
	if a.Level != wire.OwnTabs {
		row.Window, row.Pinned = t.WindowID, t.Pinned
		if g := m.Groups[t.GroupID]; g != nil {
			row.Group, row.GroupTitle = g.ID, model.Clean(g.Title)
		}
	} else if !row.SiteAllowed {
		// A redirect can leave a name in the title, or a token in the URL.
		if row.Title = ""; t.Address() != "about:blank" {
			row.URL = own.Origin(t.Address())
		}
	}
	return row
}

// watch opens a watch on what the agent may see.
func (a *agent) watch(r request, req wire.WatchRequest) (info wire.WatchInfo, err error) {
	b, target, err := a.enter(r)
	if err != nil {
		return info, err
	}
	h := a.sessions.hub
	if req.Target = target; req.Resumes != nil {
		req.Resumes.Browser = target.Browser
	}
	foreign := func(event string) bool {
		return !slices.Contains(model.MirrorEvents, strings.TrimPrefix(event, "chrome."))
	}
	switch {
	case a.Level == wire.All:
		return h.openWatch(r, req)
	case req.Source == wire.SourceConsole:
		if b.View(func(m *model.Browser) { _, err = a.mayRead(m, req.Tab) }); err != nil {
			return info, err
		}
		if info, err = h.openWatch(r, req); err != nil {
			err = a.discreet(b, req.Tab, err)
		}
		return info, err
	case req.Source != wire.SourceEvents || len(req.Args) > 0 || slices.ContainsFunc(req.Events, foreign):
		return info, model.Errorf(model.NotOwned, "this agent may watch only its tabs' consoles, and without filters these events: %s", strings.Join(model.MirrorEvents, ", "))
	}
	return h.openWatch(r, req)
}

// sift decides whether an entry goes into the agent's watch, and takes the
// passwords out of its URLs. The caller holds mu.
func (a *agent) sift(b *browser, e *wire.Entry) bool {
	if !a.sees(b.mirror, *e) {
		return false
	}
	e.Args = slices.Clone(e.Args) // Other watches share them.
	for i, arg := range e.Args {
		e.Args[i] = json.RawMessage(model.Redact(string(arg)))
	}
	return true
}

func (a *agent) sees(m *model.Browser, e wire.Entry) bool {
	ofTabs := slices.Contains(model.MirrorEvents, e.Event)
	switch {
	case ofTabs && a.Level != wire.OwnTabs:
		return own.Holds(m, a.Session, e.Tab) || !private(m, e)
	case !own.Holds(m, a.Session, e.Tab):
		return false
	case !ofTabs:
		// The browser's own messages name whole URLs of any site, such as where a redirect led.
		return e.Event != devtools.BrowserMessage && a.allowed(m, e.Origin)
	}
	for _, arg := range e.Args {
		var page struct{ URL, PendingURL string }
		_ = json.Unmarshal(arg, &page) // An id says nothing of a page.
		for _, address := range []string{page.URL, page.PendingURL} {
			if address != "" && address != "about:blank" && !a.allowed(m, address) {
				return false
			}
		}
	}
	return true
}

// earlyEvent is an event of a tab that nobody held yet.
type earlyEvent struct {
	browser *browser
	entry   wire.Entry
}

const maxEarly = 1000

// keepEarly keeps an event for the agent that may be opening its tab: Chrome
// tells of a tab before it says whose call made it. The caller holds mu.
func (s *sessions) keepEarly(b *browser, e model.Event) {
	if len(s.busy)+len(s.drives) == 0 {
		s.early = nil
	} else if id := e.Tab(); id != 0 && b.mirror.Notes.Claims[id].Session == "" && len(s.early) < maxEarly {
		s.early = append(s.early, earlyEvent{b, wire.Entry{Event: e.Name, Args: e.Args, Time: e.Time, Tab: id}})
	}
}

// claim gives a session a tab that it has opened, and its agents' watches what
// they could not be shown until now. The caller holds mu.
func (s *sessions) claim(b *browser, id model.TabID, claim model.Claim) {
	if b = b.latest(); !own.Take(b.mirror, id, claim) {
		return
	}
	for _, w := range s.hub.watching.watches {
		if a := w.client.agent; a == nil || a.Level != wire.OwnTabs || w.taps[b] == nil {
			continue
		}
		for _, early := range s.early {
			if early.browser == b && early.entry.Tab == id && slices.Contains(w.taps[b].mirrored, early.entry.Event) {
				w.record(b, early.entry)
			}
		}
	}
}
