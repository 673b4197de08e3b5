package adoption_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/adoption"
)

func TestMachine(t *testing.T) {
	const address = "https://me:pw@example.com/inbox?token=secret#secret"
	var (
		a      = model.Tab{ID: 1, URL: address, Title: "Inbox"}
		twin   = model.Tab{ID: 2, URL: address, Title: "Inbox"}
		moved  = model.Tab{ID: 1, URL: "https://example.org/", Title: "Other"}
		asleep = model.Tab{ID: 3, URL: address, Discarded: true}
		blank  = model.Tab{ID: 4, URL: "about:blank"}
		newTab = model.Tab{ID: 5, URL: "chrome://newtab/"}
		coming = model.Tab{ID: 6, PendingURL: address}
	)
	type tabs = []model.Tab
	type step struct {
		ms       int
		in       tabs
		dragging bool
		anchor   adoption.Anchor
		picked   *model.Tab
		// refusal, if set, is the probe's answer.
		refusal  string
		want     adoption.Phase
		says     string
		wakeable bool
	}
	for name, steps := range map[string][]step{
		"nothing comes": {{want: adoption.Waiting}, {ms: 9e6, want: adoption.Waiting}},
		"one tab stays": {
			{in: tabs{a}, want: adoption.Settling}, {ms: 299, in: tabs{a}, want: adoption.Settling},
			{ms: 300, in: tabs{a}, want: adoption.Probing, says: "https://example.com/inbox"},
		},
		"one reading is not enough, however late": {{want: adoption.Waiting}, {ms: 5000, in: tabs{a}, want: adoption.Settling}},
		"a tab passes through and returns": {
			{in: tabs{a}, want: adoption.Settling}, {ms: 200, want: adoption.Waiting}, {ms: 400, in: tabs{a}, want: adoption.Settling},
		},
		"a drag restarts the count": {
			{in: tabs{a}, want: adoption.Settling}, {ms: 400, in: tabs{a}, dragging: true, want: adoption.Dragging},
			{ms: 800, in: tabs{a}, want: adoption.Settling}, {ms: 1100, in: tabs{a}, want: adoption.Probing},
		},
		"the same page is not the same tab": {{in: tabs{a}, want: adoption.Settling}, {ms: 400, in: tabs{twin}, want: adoption.Settling}},
		"another page is the same tab":      {{in: tabs{a}, want: adoption.Settling}, {ms: 400, in: tabs{moved}, want: adoption.Probing}},
		"two wait until one leaves": {
			{in: tabs{a, twin}, want: adoption.Crowded, says: "2 tabs"}, {ms: 900, in: tabs{a, twin}, want: adoption.Crowded},
			{ms: 1000, in: tabs{twin}, want: adoption.Settling}, {ms: 1300, in: tabs{twin}, want: adoption.Probing},
		},
		"blank tabs are ignored": {
			{in: tabs{blank, newTab}, want: adoption.Waiting}, {ms: 400, in: tabs{blank, a}, want: adoption.Settling}, {ms: 700, in: tabs{a, newTab}, want: adoption.Probing},
		},
		"a page on its way is not blank": {{in: tabs{coming}, want: adoption.Settling}},
		"an unreadable tab is tried again": {
			{in: tabs{a}, want: adoption.Settling}, {ms: 300, in: tabs{a}, refusal: "no access to " + model.Redact(address), want: adoption.Unreadable, says: "no access"},
			{ms: 600, in: tabs{a}, want: adoption.Unreadable, says: "no access"}, {ms: 1300, in: tabs{a}, want: adoption.Probing},
		},
		"a refusal goes with its tab": {
			{in: tabs{asleep}, want: adoption.Settling}, {ms: 300, in: tabs{asleep}, refusal: "it is asleep", want: adoption.Unreadable, wakeable: true},
			{ms: 400, in: tabs{a}, want: adoption.Settling},
		},
		"a pick needs no dwell, and settles a crowd": {{in: tabs{a, twin}, picked: &moved, want: adoption.Probing, says: "example.org"}},
		"the anchor is closed":                       {{in: tabs{a}, want: adoption.Settling}, {ms: 400, in: tabs{a}, anchor: adoption.Closed, want: adoption.Cancelled, says: "closed"}},
		"the anchor leaves the group": {
			{anchor: adoption.Ungrouped, dragging: true, want: adoption.Dragging}, {anchor: adoption.Ungrouped, want: adoption.Cancelled, says: "taken out"},
		},
	} {
		var m adoption.Machine
		for i, s := range steps {
			at := time.UnixMilli(int64(s.ms))
			v := m.Read(adoption.Reading{At: at, Dragging: s.dragging, Anchor: s.anchor, Newcomers: s.in, Picked: s.picked})
			if s.refusal != "" && v.Phase == adoption.Probing {
				v = m.Refused(s.refusal, at)
			}
			if v.Phase != s.want || v.Wakeable != s.wakeable || !strings.Contains(v.Text, s.says) || strings.Contains(v.Text, "secret") || strings.Contains(v.Text, "@") {
				t.Errorf("%s, reading %d: got %+v, want %s saying %q", name, i, v, s.want, s.says)
			}
		}
	}
}

func TestCandidatesAreNamedWithoutTheirQuery(t *testing.T) {
	const page = "https://www.example.com/inbox"
	for title, want := range map[string]string{
		"Inbox":                          "“Inbox” at " + page,
		"Sign in to example.com":         "“Sign in to example.com” at " + page,
		"":                               page,
		"example.com/inbox?token=secret": page,
		strings.Repeat("é", 4096):        "“" + strings.Repeat("é", 59) + "…” at " + page,
	} {
		tab := model.Tab{ID: 1, URL: page + "?token=secret", Title: title}
		if got := new(adoption.Machine).Read(adoption.Reading{Newcomers: []model.Tab{tab}}).Text; got != "Checking "+want {
			t.Errorf("%.40q reads %q", title, got)
		}
	}
}
