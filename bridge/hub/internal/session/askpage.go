package session

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/act"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// askPageID returns the id of the adoption or prompt whose page a tab shows, or "".
func askPageID(t *model.Tab) string {
	query, ours := strings.CutPrefix(t.Address(), extension.AskPage)
	if !ours {
		return ""
	}
	query, _, _ = strings.Cut(query, "#")
	values, _ := url.ParseQuery(query) // One that cannot be read has no id.
	return values.Get("id")
}

// openAskPage is the intent that opens and shows the page that says these things.
func openAskPage(says url.Values) intent.Intent {
	return intent.Intent{Kind: intent.Open, URLs: []string{extension.AskPage + says.Encode()}}
}

// frontTab returns the tab that the person has in front, or 0.
func frontTab(m *model.Browser) model.TabID {
	if w := m.CurrentWindow(); w != nil {
		if i := slices.IndexFunc(w.Tabs, func(t *model.Tab) bool { return t.Active }); i >= 0 {
			return w.Tabs[i].ID
		}
	}
	return 0
}

// closeAskPage adds to a draft the closing of an adoption's or a prompt's page. If
// that is in front, the tab next takes its place.
func closeAskPage(m *model.Browser, p *act.Part, id string, next model.TabID) {
	for t := range m.Tabs() {
		if askPageID(t) != id {
			continue
		}
		p.Close = append(p.Close, t.ID)
		if strip := p.Strip(t.WindowID); t.Active && strip.Index(m.Follow(next)) >= 0 {
			strip.Active = m.Follow(next)
		}
	}
}

// closeAskPages is arrange for clearing up, which goes on when the asker has gone.
func (s *Service) closeAskPages(b *browsers.Browser, edit func(*browsers.Tx, *model.Browser, *act.Part)) {
	_, err := s.arrange(s.registry.Context(), b, func(tx *browsers.Tx, m *model.Browser, p *act.Part) error {
		p.Label = "Closed a page that asked you"
		edit(tx, m, p)
		return nil
	})
	if err != nil {
		s.registry.Log.Info("a page could not be cleared away", "code", model.CodeOf(err))
	}
}

// cancelQuestions ends all that a session is asking the person, and waits until the
// pages are closed.
func (s *Service) cancelQuestions(ctx context.Context, conns []*browsers.Conn, name string) error {
	cause := model.Errorf(model.Cancelled, "the session was finished")
	return s.registry.Await(ctx, func(tx *browsers.Tx) bool {
		state, none := s.state.In(tx), true
		for _, c := range conns {
			notes := c.Mirror(tx).Notes
			for _, a := range notes.Adoptions {
				if g := state.guides[a.ID]; g != nil && a.Session == name {
					g.cancel(cause)
					none = false
				}
			}
			for _, asked := range notes.Prompts {
				if p := state.prompts[asked.ID]; p != nil && asked.Session == name {
					p.cancel(cause)
					none = false
				}
			}
		}
		return none
	})
}
