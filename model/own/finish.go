package own

import (
	"slices"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/plan"
)

// Report says what finishing a session did with each of its tabs.
type Report struct {
	Closed   []model.TabID `json:"closed"`
	Kept     []model.TabID `json:"kept"`
	Released []model.TabID `json:"released"`
	// Failed are its own tabs that stayed open. The session goes on holding them.
	Failed []model.TabID `json:"failed"`
}

// NewReport returns a report of nothing.
func NewReport() Report {
	return Report{[]model.TabID{}, []model.TabID{}, []model.TabID{}, []model.TabID{}}
}

// String says the report in words.
func (r Report) String() string {
	text := "closed " + model.Count(len(r.Closed), "tab")
	if len(r.Kept) > 0 {
		text += ", kept " + model.Count(len(r.Kept), "tab")
	}
	if len(r.Released) > 0 {
		text += ", released " + model.Count(len(r.Released), "tab")
	}
	if len(r.Failed) > 0 {
		text += ", could not close " + model.Count(len(r.Failed), "tab")
	}
	return text
}

// Finish returns the wish that ends a session, and adds to report what that
// will do. It never closes an adopted tab, nor one that the person has typed into.
func Finish(b *model.Browser, base plan.Arrangement, name string, keep []model.TabID, report *Report) plan.Wish {
	w := plan.From(base)
	kept := plan.SetOf(plan.NewIDs().In(b).Tabs(keep))
	var staying, closing []*model.Tab
	for _, t := range Held(b, name) {
		switch {
		case b.Notes.Claims[t.ID].Adopted:
			staying = append(staying, t)
			report.Released = append(report.Released, t.ID)
		case kept[t.ID] || t.Edited:
			staying = append(staying, t)
			report.Kept = append(report.Kept, t.ID)
		default:
			closing = append(closing, t)
		}
	}
	w.Close = plan.CloseOrder(closing)
	report.Closed = append(report.Closed, w.Close...)
	(&Returner{Wish: &w, Browser: b}).Release(staying)
	return w
}

// keptTurnovers is how many of the sessions' steps bring ownership back when reversed.
const keptTurnovers = 20

// Snapshot returns the session's hold on some tabs as it is now. It goes to
// disk, so it leaves out whatever is incognito.
func Snapshot(b *model.Browser, name string, tabs []model.TabID) model.OwnershipChange {
	t := model.OwnershipChange{Name: name, Claims: map[model.TabID]model.Claim{}}
	if s := b.Notes.Sessions[name]; s != nil {
		t.Was = model.Session{Agent: s.Agent, Refused: s.Refused}
	}
	if g := Managed(b, name); g != nil && !b.Notes.Sessions[name].Group.Incognito {
		t.Was.Group = b.Notes.Sessions[name].Group
	}
	for _, id := range tabs {
		if tab := b.Tab(id); tab != nil && !tab.Incognito && Holds(b, name, id) {
			t.Claims[tab.ID] = b.Notes.Claims[tab.ID]
		}
	}
	return t
}

// Remember keeps a change of ownership, and forgets the oldest.
func Remember(n *model.Notes, t model.OwnershipChange) {
	n.OwnershipChanges = append(n.OwnershipChanges[max(0, len(n.OwnershipChanges)-keptTurnovers+1):], t)
}

// Reverse ends or brings back the ownership that a step changed, after that step has
// been undone or redone. currentIDs maps the step's ids to the current ones.
func Reverse(b *model.Browser, step int, undone bool, currentIDs plan.Renaming) {
	i := slices.IndexFunc(b.Notes.OwnershipChanges, func(t model.OwnershipChange) bool { return t.Step == step })
	if i < 0 {
		return
	}
	t := b.Notes.OwnershipChanges[i]
	if t.Ended != undone {
		for id := range t.Claims {
			id = currentIDs.Tab(id)
			if t.Ended && Holds(b, t.Name, id) {
				delete(b.Notes.Claims, id)
			}
		}
		if s := b.Notes.Sessions[t.Name]; s != nil && !s.Attended && len(Held(b, t.Name)) == 0 {
			delete(b.Notes.Sessions, t.Name)
		}
		return
	}
	if b.Notes.Sessions[t.Name] == nil {
		s := b.Notes.NeedSession(t.Name)
		s.Agent = t.Was.Agent
		s.Refused = t.Was.Refused
	}
	for id, claim := range t.Claims {
		id = currentIDs.Tab(id)
		if _, owned := b.Notes.Claims[id]; owned || b.Tab(id) == nil {
			continue
		}
		claim.Session = t.Name
		if claim.ReturnPlace != nil {
			claim.ReturnPlace = &model.ReturnPlace{
				From:   claim.ReturnPlace.From,
				Window: currentIDs.Window(claim.ReturnPlace.Window),
				Group:  currentIDs.Group(claim.ReturnPlace.Group),
			}
		}
		b.Notes.Claim(id, claim)
	}
	if Managed(b, t.Name) == nil {
		Manage(b, t.Name, currentIDs.Group(t.Was.Group.ID))
	}
}
