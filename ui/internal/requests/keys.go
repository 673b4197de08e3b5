package requests

import (
	"context"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
	"github.com/tabtiller/tabtiller/ui/internal/dialog"
	"github.com/tabtiller/tabtiller/ui/internal/state"
	"github.com/tabtiller/tabtiller/ui/internal/tree"
)

const tooSoon = "A request came just now, so that key did nothing: read it first"

// Guide begins a guided adoption for the current session, in the cursor's browser.
func (r *Requests) Guide() {
	app := r.app
	if r.started != nil {
		app.ShowError("A guided adoption is under way already: " + app.Keys.Key("back") + " cancels it")
		return
	}
	stop, cancel := context.WithCancel(context.Background())
	browser := app.CurrentBrowser().ID
	session := app.Session
	r.started = &startedAdoption{session, cancel}
	// Not StartJob: this lasts as long as the person takes, and keys must not wait for it.
	app.Go(func(ctx context.Context) state.Callback {
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		id, err := app.Client.On(browser).As(session).Guide(stop, "", nil)
		byKey := stop.Err() != nil
		return func() {
			r.started = nil
			switch b := app.Mirror.State.Browser(browser); {
			case err != nil && byKey:
				app.ShowInfo("The adoption was cancelled")
			case model.CodeOf(err) == model.Cancelled:
				app.ShowInfo(err.Error())
			case err != nil:
				app.ShowError(err.Error())
			case b != nil && b.Tab(id) != nil:
				r.showAdopted(b, b.Tab(id), session)
			}
		}
	})
}

// showAdopted puts the cursor on the adopted tab. The key that releases it is named only if
// it would: it acts on the marks, where there are any.
func (r *Requests) showAdopted(b *model.Browser, tab *model.Tab, session string) {
	app := r.app
	text := "Adopted " + intent.Name([]*model.Tab{tab}) + " into " + session
	// Under an overlay, the cursor's row may be what the person is about to act on.
	if app.Mode().Keys()&keymap.Panes != 0 {
		app.Tree.GoToTab(b.ID, tab.ID)
		if marked, _ := app.Tree.Marked(); marked == 0 && app.Mode().Keys()&keymap.Browse != 0 {
			text += " · " + app.Keys.Key("release") + " releases it"
		}
	}
	app.ShowSuccess(text)
}

// ready returns the adoption that a key is for, or says why there is none.
func (r *Requests) ready() *model.Adoption {
	switch {
	case r.started != nil && (r.adoption == nil || !r.startedHere(r.adoption)):
		r.app.ShowError("The group is still being opened")
	case r.adoption == nil:
		r.app.ShowError("No guided adoption is under way: " + r.app.Keys.Key("guided_adoption") + " begins one")
	case !r.adoptionSeen.acceptsKeys:
		r.app.ShowError(tooSoon)
	default:
		return r.adoption
	}
	return nil
}

func (r *Requests) send(done string, request func(context.Context) error) {
	r.app.StartJob(func(ctx context.Context, _ func(intent.Progress)) state.Callback {
		err := request(ctx)
		return func() {
			if err != nil {
				r.app.ShowJobError(err.Error())
			} else if done != "" {
				r.app.ShowSuccess(done)
			}
		}
	})
}

// Pick lends the selected tab to the adoption that waits, and reports whether one does.
func (r *Requests) Pick(s tree.Selection) bool {
	if r.adoption == nil && r.started == nil {
		return false
	}
	switch a, tabs := r.ready(), s.Tabs(); {
	case a == nil:
	case len(tabs) != 1:
		r.app.ShowError("“" + a.Session + "” waits for one tab, and that is " + model.Count(len(tabs), "tab"))
	case s[0].Browser != r.browser:
		r.app.ShowError("“" + a.Session + "” waits for a tab in " + r.browser.Name)
	default:
		r.lend(a, tabs[0])
	}
	return true
}

func (r *Requests) lend(a *model.Adoption, tab *model.Tab) {
	id := a.ID
	tabID := tab.ID
	name := intent.Name([]*model.Tab{tab})
	pick := func(ctx context.Context) error { return r.app.Client.Pick(ctx, id, tabID) }
	if r.startedHere(a) {
		r.send("", pick)
		return
	}
	dialog.Open(r.app, &dialog.Dialog{
		Title: "Lend " + name + " to “" + a.Session + "”?", Lines: []string{own.Page(tab.Address())}, Verb: "lend",
		Warnings: []string{"It can then read and drive this tab, and use its site with your logins."},
		Yes:      func() { r.send("Picked "+name+" for “"+a.Session+"”", pick) },
	})
}

// Wake wakes the adoption's sleeping candidate.
func (r *Requests) Wake() {
	if a := r.ready(); a != nil {
		id := a.ID
		r.send("", func(ctx context.Context) error { return r.app.Client.Wake(ctx, id) })
	}
}

// Cancel cancels the adoption.
func (r *Requests) Cancel() {
	if r.started != nil {
		r.started.cancel()
	} else if a := r.ready(); a != nil {
		id := a.ID
		r.send("Cancelled the adoption for “"+a.Session+"”", func(ctx context.Context) error {
			return r.app.Client.CancelAdoption(ctx, id)
		})
	}
}

// Answer asks whether an agent may use the site that it wants.
func (r *Requests) Answer() {
	switch {
	case r.prompt == nil:
		r.app.ShowError("No agent is asking for a site")
		return
	case !r.promptSeen.acceptsKeys:
		r.app.ShowError(tooSoon)
		return
	}
	p := *r.prompt
	answer := func(allow bool, done string) func() {
		return func() {
			r.send(done+p.Site+" for “"+p.Session+"”", func(ctx context.Context) error {
				return r.app.Client.Answer(ctx, p.ID, allow)
			})
		}
	}
	dialog.Open(r.app, &dialog.Dialog{
		Title:    "Let “" + p.Session + "” use this site?",
		Lines:    []string{p.Site, "", p.Wish(), "Asked by " + p.Asker},
		Wrap:     true,
		Warnings: []string{"Until its session ends, it can open, read and drive pages there, with your logins."},
		Verb:     "allow",
		Yes:      answer(true, "Allowed "),
		Refusal:  "refuse",
		No:       answer(false, "Refused "),
	})
}
