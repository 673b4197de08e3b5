package wire

import (
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/own"
)

// The ops of sessions and guided adoption. OpGuide's progress reports are model.Adoption.
const (
	OpSessions Op[Target, []own.Summary]     = "sessions"
	OpRename   Op[RenameRequest, None]       = "session.rename"
	OpFinish   Op[FinishRequest, own.Report] = "session.finish"
	OpBorrow   Op[DoRequest, intent.Outcome] = "session.borrow"
	OpGuide    Op[GuideRequest, model.TabID] = "guide"
	OpSteer    Op[SteerRequest, None]        = "guide.steer"
	OpSetSite  Op[SiteRequest, None]         = "session.site"
	OpAnswer   Op[AnswerRequest, None]       = "prompt.answer"
)

// RenameRequest gives the target's session another name.
type RenameRequest struct {
	Target
	Name   string `json:"name"`
	DryRun bool   `json:"dryRun,omitempty"`
}

// FinishRequest ends the target's session.
type FinishRequest struct {
	Target
	Finish
}

// Finish says how to end a session.
type Finish struct {
	// Keep lists tabs of its own that stay open, as the person's.
	Keep   []model.TabID `json:"keep,omitempty"`
	DryRun bool          `json:"dryRun,omitempty"`
	// Unrecorded keeps it out of the undo history.
	Unrecorded bool `json:"unrecorded,omitempty"`
	// OnlyLeftOver refuses unless the session's agent has gone.
	OnlyLeftOver bool `json:"onlyLeftOver,omitempty"`
}

// SiteRequest allows the target's session a site, or takes it away.
type SiteRequest struct {
	Target
	Site  string `json:"site"`
	Allow bool   `json:"allow"`
}

// GuideRequest waits for the person to lend a tab to the target's session.
type GuideRequest struct {
	Target
	Reason string `json:"reason,omitempty"`
}

// SteerRequest does one thing to a guided adoption.
type SteerRequest struct {
	ID     string      `json:"id"`
	Pick   model.TabID `json:"pick,omitempty"`
	Wake   bool        `json:"wake,omitempty"`
	Cancel bool        `json:"cancel,omitempty"`
}

// AnswerRequest answers a site prompt.
type AnswerRequest struct {
	ID    string `json:"id"`
	Allow bool   `json:"allow"`
}
