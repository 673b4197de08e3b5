package requests

import (
	"context"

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
	d := r.desk
	if r.mine != nil {
		d.Refuse("A guided adoption is under way already: " + d.Keys.Key("back") + " cancels it")
		return
	}
	stop, cancel := context.WithCancel(context.Background())
	browser, session := d.Here().ID, d.Session
	r.mine = &guiding{session, cancel}
	// It is no job: it lasts as long as the person takes, and keys must not wait for it.
	d.Go(func(ctx context.Context) state.Then {
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		id, err := d.Client.On(browser).As(session).Guide(stop, "", nil)
		byKey := stop.Err() != nil
		return func() {
			r.mine = nil
			switch b := d.Mirror.State.Browser(browser); {
			case err != nil && byKey:
				d.Say("The adoption was cancelled")
			case model.CodeOf(err) == model.Cancelled:
				d.Say(err.Error())
			case err != nil:
				d.Refuse(err.Error())
			case b != nil && b.Tab(id) != nil:
				d.Did("Adopted " + intent.Name([]*model.Tab{b.Tab(id)}) + " into " + session + " · " + d.Keys.Key("release") + " releases it")
			}
		}
	})
}

// ready returns the adoption that a key is for, or says why there is none.
func (r *Requests) ready() *model.Adoption {
	switch {
	case r.mine != nil && (r.adoption == nil || !r.isMine(r.adoption)):
		r.desk.Refuse("The group is still being opened")
	case r.adoption == nil:
		r.desk.Refuse("No guided adoption is under way: " + r.desk.Keys.Key("guided_adoption") + " begins one")
	case !r.adoptionSeen.armed:
		r.desk.Refuse(tooSoon)
	default:
		return r.adoption
	}
	return nil
}

func (r *Requests) send(done string, request func(context.Context) error) {
	r.desk.Start(func(ctx context.Context, _ func(intent.Progress)) state.Then {
		err := request(ctx)
		return func() {
			if err != nil {
				r.desk.Fail(err.Error())
			} else if done != "" {
				r.desk.Did(done)
			}
		}
	})
}

// Pick lends the selected tab to the adoption that waits, and reports whether one does.
func (r *Requests) Pick(s tree.Selection) bool {
	if r.adoption == nil && r.mine == nil {
		return false
	}
	switch a, tabs := r.ready(), s.Tabs(); {
	case a == nil:
	case len(tabs) != 1:
		r.desk.Refuse("“" + a.Session + "” waits for one tab, and that is " + model.Count(len(tabs), "tab"))
	case s[0].Browser != r.browser:
		r.desk.Refuse("“" + a.Session + "” waits for a tab in " + r.browser.Name)
	default:
		r.lend(a, tabs[0])
	}
	return true
}

func (r *Requests) lend(a *model.Adoption, tab *model.Tab) {
	id, tabID, name := a.ID, tab.ID, intent.Name([]*model.Tab{tab})
	pick := func(ctx context.Context) error { return r.desk.Client.Pick(ctx, id, tabID) }
	if r.isMine(a) {
		r.send("", pick)
		return
	}
	dialog.Open(r.desk, &dialog.Dialog{
		Title: "Lend " + name + " to “" + a.Session + "”?", Lines: []string{own.Page(tab.Address())}, Verb: "lend",
		Warnings: []string{"It can then read and drive this tab, and use its site with your logins."},
		Yes:      func() { r.send("Picked "+name+" for “"+a.Session+"”", pick) },
	})
}

// Wake wakes the adoption's sleeping candidate.
func (r *Requests) Wake() {
	if a := r.ready(); a != nil {
		id := a.ID
		r.send("", func(ctx context.Context) error { return r.desk.Client.Wake(ctx, id) })
	}
}

// Cancel cancels the adoption.
func (r *Requests) Cancel() {
	if r.mine != nil {
		r.mine.cancel()
	} else if a := r.ready(); a != nil {
		id := a.ID
		r.send("Cancelled the adoption for “"+a.Session+"”", func(ctx context.Context) error { return r.desk.Client.CancelAdoption(ctx, id) })
	}
}

// Answer asks whether an agent may use the site that it wants.
func (r *Requests) Answer() {
	switch {
	case r.prompt == nil:
		r.desk.Refuse("No agent is asking for a site")
		return
	case !r.promptSeen.armed:
		r.desk.Refuse(tooSoon)
		return
	}
	p := *r.prompt
	answer := func(allow bool, done string) func() {
		return func() {
			r.send(done+p.Site+" for “"+p.Session+"”", func(ctx context.Context) error { return r.desk.Client.Answer(ctx, p.ID, allow) })
		}
	}
	dialog.Open(r.desk, &dialog.Dialog{
		Title: "Let “" + p.Session + "” use this site?", Lines: []string{p.Site, "", "It wants to open " + p.Page}, Wrap: true,
		Warnings: []string{"Until its session ends, it can open, read and drive pages there, with your logins."},
		Verb:     "allow", Yes: answer(true, "Allowed "), Refusal: "refuse", No: answer(false, "Refused "),
	})
}
