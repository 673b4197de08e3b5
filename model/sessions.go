package model

// Claim is a session's hold on a tab. A tab has one at most.
type Claim struct {
	Session string `json:"session"`
	// Adopted marks a tab that is the person's and only lent.
	Adopted bool `json:"adopted,omitempty"`
	// Order is higher for a tab that the session got later.
	Order int `json:"order,omitempty"`
	// AutoMuted marks a tab that is muted only because it opened in the background.
	AutoMuted bool `json:"hushed,omitempty"`
	// Driven marks a tab in which the session has acted, so that its page may ask before it is left.
	Driven bool `json:"driven,omitempty"`
	// Site is the host that the tab was on when it was lent.
	Site string `json:"site,omitempty"`
	// ReturnPlace is set for a tab that was moved in order to be lent.
	ReturnPlace *ReturnPlace `json:"trip,omitempty"`
}

// ReturnPlace says where a lent tab was moved from, and to which Window and Group, so that
// it can be put back. It never changes.
type ReturnPlace struct {
	// From has no window if nobody saw where the tab came from.
	From   Place    `json:"from"`
	Window WindowID `json:"window"`
	Group  GroupID  `json:"group"`
}

// Place is where a tab stood. Its neighbours find the place again when the
// index has shifted.
type Place struct {
	Window WindowID `json:"window"`
	Index  int      `json:"index"`
	Left   TabID    `json:"left,omitempty"`
	Right  TabID    `json:"right,omitempty"`
	Pinned bool     `json:"pinned,omitempty"`
	Group  GroupID  `json:"group"`
	Look   Look     `json:"look"`
	// BeforeGroup says that the group which Left and Right leave out stood just after the tab.
	BeforeGroup bool `json:"beforeGroup,omitempty"`
}

// Session is a named owner of tabs. Which tabs it holds is in Notes.Claims.
type Session struct {
	// Current is the tab that it last showed, adopted or followed a popup to, and Earlier the one
	// before. They may have gone since; own.Current has the answer then.
	Current TabID        `json:"current,omitempty"`
	Earlier TabID        `json:"earlier,omitempty"`
	Group   ManagedGroup `json:"group"`
	// Agent identifies the agent that last worked in it, and Attended says that
	// one is connected.
	Agent    string `json:"agent,omitempty"`
	Attended bool   `json:"attended,omitempty"`
	// Sites are the hosts that the person has allowed it. It is replaced, never edited.
	Sites []string `json:"sites,omitempty"`
	// Refused are the hosts that the person has refused or revoked. It is replaced, never edited.
	Refused []string `json:"refused,omitempty"`
}

// LeftOver reports whether the session's agent has gone without finishing.
func (s *Session) LeftOver() bool { return s.Agent != "" && !s.Attended }

// ManagedGroup is a session's group as the session left it. It is zero when
// there is none, or when someone else has made it theirs.
type ManagedGroup struct {
	ID        GroupID  `json:"id"`
	WindowID  WindowID `json:"windowId"`
	Title     string   `json:"title"`
	Color     Color    `json:"color"`
	Incognito bool     `json:"incognito,omitempty"`
}

// OwnershipChange is the ownership that a step of the history began or ended. It never changes.
type OwnershipChange struct {
	Step   int             `json:"step"`
	Ended  bool            `json:"ended,omitempty"`
	Name   string          `json:"name"`
	Was    Session         `json:"was"`
	Claims map[TabID]Claim `json:"claims"`
}

// Adoption is a guided adoption that is under way. All its text is clean.
type Adoption struct {
	ID      string `json:"id"`
	Session string `json:"session"`
	// Asker says who asks, and Reason why.
	Asker  string   `json:"asker"`
	Reason string   `json:"reason,omitempty"`
	Steps  []string `json:"steps"`
	// State says in words how it stands. It names tabs that are not lent, so no agent may see it.
	State     string  `json:"state"`
	Anchor    TabID   `json:"anchor,omitempty"`
	Group     GroupID `json:"group,omitempty"`
	Candidate TabID   `json:"candidate,omitempty"`
	// Wakeable says that the candidate only needs waking.
	Wakeable bool `json:"wakeable,omitempty"`
}

// SitePrompt is an agent's wish for a site, waiting for the person's answer.
// All its text is clean.
type SitePrompt struct {
	ID      string `json:"id"`
	Session string `json:"session"`
	Site    string `json:"site"`
	// Page is the origin and path of what the agent wants to open, if it has said.
	Page string `json:"page"`
	// Asker says who asks, and Reason why.
	Asker  string `json:"asker,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Wish says in a sentence what the agent wants, and why.
func (p SitePrompt) Wish() string {
	if p.Page != "" {
		return "It wants to open " + p.Page
	}
	return "It wants " + p.Site + " (“" + p.Reason + "”)"
}
