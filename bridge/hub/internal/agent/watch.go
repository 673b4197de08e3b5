package agent

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/devtools"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// Watch answers an agent's wire.OpWatch.
func (a *Agent) Watch(r rpc.Request, req wire.WatchRequest) (info wire.WatchInfo, err error) {
	b, target, err := a.enter(r)
	if err != nil {
		return info, err
	}
	req.Target = target
	if req.Resumes != nil {
		req.Resumes.Browser = target.Browser
	}
	s := a.service
	other := func(event string) bool {
		return !slices.Contains(model.MirrorEvents, strings.TrimPrefix(event, "chrome."))
	}
	switch {
	case a.Level == wire.All:
		return s.watches.Open(r, req)
	case req.Source == wire.SourceConsole, req.Source == wire.SourceNetwork:
		s.registry.Do(func(tx *browsers.Tx) { _, err = a.readableOrigin(tx, b.Mirror(tx), req.Tab) })
		if err != nil {
			return info, err
		}
		info, err = s.watches.OpenFiltered(r, req, a.filter)
		if err != nil {
			err = a.redactFailure(b, req.Tab, err)
		}
		return info, err
	case req.Source != wire.SourceEvents || len(req.Args) > 0 || slices.ContainsFunc(req.Events, other):
		return info, model.Errorf(model.NotOwned,
			"this agent may watch only its tabs' consoles and network, and without filters these events: %s",
			strings.Join(model.MirrorEvents, ", "))
	}
	return s.watches.OpenFiltered(r, req, a.filter)
}

// filter is the agent's watch.Filter. It also takes the passwords out of URLs.
func (a *Agent) filter(tx *browsers.Tx, c *browsers.Conn, e *wire.Entry) bool {
	m := c.Mirror(tx)
	if origin := a.leftFor(tx, m, *e); origin != "" {
		text := "the tab has gone to " + origin + ", which is not allowed: nothing is told of it there"
		*e = wire.Entry{Event: "tabtiller.onLeft", Time: e.Time, Browser: e.Browser, Tab: e.Tab, Origin: origin, Level: "warning", Text: text}
		return true
	}
	if e.Event == devtools.FrameNavigated || !a.seesEntry(tx, m, *e) {
		return false
	}
	if e.Event == devtools.BrowserMessage {
		// It may name whole URLs of any site, such as where a redirect led.
		e.Text = urlInText().ReplaceAllStringFunc(model.Redact(e.Text), func(address string) string {
			if a.siteAllowed(tx, m, address) {
				return address
			}
			return own.Origin(address)
		})
	}
	e.Who = ""                    // It may name another session.
	e.Args = slices.Clone(e.Args) // Other watches share them.
	for i, arg := range e.Args {
		e.Args[i] = json.RawMessage(model.Redact(string(arg)))
	}
	return true
}

var urlInText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[a-z][a-z0-9+.-]*://\S+`)
})

// leftFor returns the origin that one of the agent's tabs has gone to, if an entry tells of that
// and the agent will be told no more.
func (a *Agent) leftFor(tx *browsers.Tx, m *model.Browser, e wire.Entry) string {
	about, needed := subject{tab: e.Tab, address: e.Origin}, readable
	if e.Event == model.TabUpdated {
		var change struct{ URL string }
		_ = model.Event{Args: e.Args}.Decode(new(int), &change) // Without one it has not gone anywhere.
		about.address, needed = change.URL, listed
	} else if e.Event != devtools.FrameNavigated {
		return ""
	}
	held := own.Holds(m, a.state.In(tx).session, e.Tab)
	if !held || about.address == "" || about.address == "about:blank" || a.access(tx, m, about) >= needed {
		return ""
	}
	return own.Origin(about.address)
}

func (a *Agent) seesEntry(tx *browsers.Tx, m *model.Browser, e wire.Entry) bool {
	if !slices.Contains(model.MirrorEvents, e.Event) {
		return a.access(tx, m, subject{tab: e.Tab, address: e.Origin}) == readable
	}
	about := subject{tab: e.Tab, incognito: mayBeIncognito(m, e)}
	if a.access(tx, m, about) == hidden {
		return false
	}
	// An entry may be replayed later, so it is judged by the addresses in it.
	for _, arg := range e.Args {
		var page struct{ URL, PendingURL string }
		_ = json.Unmarshal(arg, &page) // An id says nothing of a page.
		for _, about.address = range []string{page.URL, page.PendingURL} {
			if about.address != "" && about.address != "about:blank" && a.access(tx, m, about) < listed {
				return false
			}
		}
	}
	return true
}

// mayBeIncognito reports whether one of the mirror's events may be about an incognito window.
func mayBeIncognito(m *model.Browser, e wire.Entry) bool {
	if e.Tab != 0 {
		t := m.Tab(e.Tab)
		return t == nil || t.Incognito
	}
	// An event that cannot be read names no window, and so counts as incognito.
	decoded, _ := model.DecodeEvent(model.Event{Name: e.Event, Args: e.Args})
	w := m.Window(decoded.WindowID)
	return decoded.WindowID != model.NoWindow && (w == nil || w.Incognito)
}
