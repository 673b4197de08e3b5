// Package adoption decides, from one reading of a group after another, which
// tab the person means to lend. Only ids and time decide.
package adoption

import (
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

const (
	// Dwell is how long a tab must stay. One that is dragged past a group joins
	// it on the way.
	Dwell = 300 * time.Millisecond
	// retryDelay is how soon a tab that failed the probe is probed again.
	retryDelay = time.Second
)

// Phase is how an adoption stands.
type Phase string

// The phases. Only Cancelled is final: success is a Probing that the tab answers.
const (
	Waiting    Phase = "waiting"
	Dragging   Phase = "dragging"
	Settling   Phase = "settling"
	Crowded    Phase = "crowded"
	Probing    Phase = "probing"
	Unreadable Phase = "unreadable"
	Cancelled  Phase = "cancelled"
)

// Anchor is what has become of the page that holds the group open.
type Anchor int

// The anchor's fates.
const (
	Holding Anchor = iota
	Closed
	Ungrouped
)

// Reading is one look at the browser.
type Reading struct {
	At       time.Time
	Dragging bool
	Anchor   Anchor
	// Newcomers are the tabs that have come into the group.
	Newcomers []model.Tab
	// Picked is the tab that the person chose in the terminal, if any.
	Picked *model.Tab
}

// Verdict is what a reading means.
type Verdict struct {
	Phase     Phase
	Candidate model.TabID
	Wakeable  bool
	// Text says it in clean words. It names tabs that are not lent, so it is for the person only.
	Text string
}

// Machine is one adoption. Its zero value is one that has just begun.
type Machine struct {
	candidate model.Tab
	since     time.Time
	// refusal is why the candidate could not be adopted at refusedAt.
	refusal   string
	refusedAt time.Time
}

// Steps says what the person is to do.
func Steps(group string) []string {
	return []string{
		"Find the tab that you want to lend, and log in there if need be.",
		"Drag it into the group “" + group + "”, or right-click it and choose “Add tab to group”, or pick it in tabtiller.",
		"It stays yours: it is never closed for you, and releasing it puts it back.",
	}
}

// Read takes the next reading. After Probing, the caller probes the candidate,
// and either adopts it or calls Refused.
func (m *Machine) Read(r Reading) Verdict {
	tabs := slices.DeleteFunc(slices.Clone(r.Newcomers), blank)
	if r.Picked != nil {
		tabs = []model.Tab{*r.Picked}
	}
	if r.Dragging || len(tabs) != 1 {
		*m = Machine{}
	} else if tabs[0].ID != m.candidate.ID {
		*m = Machine{since: r.At}
	}
	switch {
	case r.Anchor == Closed:
		return Verdict{Phase: Cancelled, Text: "the page that held the group open was closed, so the adoption is cancelled"}
	case r.Dragging:
		return Verdict{Phase: Dragging, Text: "A tab is being dragged: let go of it inside the group"}
	case r.Anchor == Ungrouped:
		return Verdict{
			Phase: Cancelled,
			Text:  "the page that held the group open was taken out of it, so the adoption is cancelled",
		}
	case len(tabs) == 0:
		return Verdict{Phase: Waiting, Text: "Waiting for a tab"}
	case len(tabs) > 1:
		return crowded(tabs)
	}
	t := tabs[0]
	m.candidate = t
	if m.refusal != "" && r.At.Sub(m.refusedAt) < retryDelay {
		return m.unreadable()
	}
	v := Verdict{Phase: Probing, Candidate: t.ID, Text: "Checking " + describe(t)}
	if r.Picked == nil && r.At.Sub(m.since) < Dwell {
		v.Phase = Settling
	}
	return v
}

// Refused says why the candidate could not be adopted. The wait goes on.
func (m *Machine) Refused(reason string, at time.Time) Verdict {
	if t := m.candidate; t.Address() != "" {
		reason = strings.ReplaceAll(reason, model.Redact(t.Address()), own.Page(t.Address()))
	}
	m.refusal = model.Clean(reason)
	m.refusedAt = at
	return m.unreadable()
}

func (m *Machine) unreadable() Verdict {
	t := m.candidate
	return Verdict{
		Phase:     Unreadable,
		Candidate: t.ID,
		Wakeable:  t.Asleep() || t.Frozen,
		Text:      describe(t) + " cannot be adopted: " + m.refusal,
	}
}

func crowded(tabs []model.Tab) Verdict {
	var pages []string
	for _, t := range tabs[:min(len(tabs), 3)] {
		pages = append(pages, describe(t))
	}
	if len(tabs) > len(pages) {
		pages = append(pages, "…")
	}
	arrived := model.Count(len(tabs), "tab") + " came into the group (" + strings.Join(pages, ", ") + ")"
	return Verdict{Phase: Crowded, Text: arrived + ": take out all but one"}
}

// describe names a tab by its title, origin and path. Chrome titles a page that has no
// title with its address, query and all, so such a title is left out.
func describe(t model.Tab) string {
	const longest = 60
	page := own.Page(t.Address())
	title := []rune(strings.TrimSpace(model.Clean(model.Redact(t.Title))))
	host := model.Host(t.Address())
	isAddress := func(host string) bool {
		first, _, _ := strings.Cut(t.Title, " ")
		return strings.Contains(first, strings.TrimPrefix(host, "www.")) && strings.ContainsAny(first, "/?#")
	}
	if len(title) == 0 || isAddress(host) || isAddress(model.DisplayHost(host)) {
		return page
	}
	if len(title) > longest {
		title = append(title[:longest-1], '…')
	}
	return "“" + string(title) + "” at " + page
}

// blank reports whether a tab shows nothing, and is on its way to nothing.
func blank(t model.Tab) bool {
	empty := func(address string) bool {
		host := model.Host(address)
		newTab := !model.Web(address) && (host == "newtab" || host == "new-tab-page")
		return address == "" || address == "about:blank" || newTab
	}
	return empty(t.URL) && empty(t.PendingURL)
}
