package hub

import (
	"github.com/tabtiller/tabtiller/bridge/hub/internal/agent"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model/intent"
)

// routes is all that the person's clients can ask.
func (h *hub) routes() rpc.Table {
	return rpc.NewTable(
		rpc.Handle(wire.OpStatus, h.status),
		rpc.Handle(wire.OpStop, h.shutDown),
		rpc.Handle(wire.OpActivity, h.activity),
		rpc.Handle(wire.OpName, h.registry.Rename),
		rpc.HandleEncoded(wire.OpState, h.registry.State),
		rpc.HandleEncoded(wire.OpFollow, h.registry.Follow),
		rpc.Handle(wire.OpList, h.lists.List),

		rpc.Handle(wire.OpDo, h.do),
		rpc.Handle(wire.OpHistory, h.finder.History),
		rpc.Handle(wire.OpCapture, h.actions.Capture),
		rpc.Handle(wire.OpRestore, h.actions.Restore),
		rpc.Handle(wire.OpSend, h.actions.Send),
		rpc.Handle(wire.OpDelete, h.actions.DeleteLayout),
		rpc.Handle(wire.OpFlush, h.flushBackups),
		rpc.Handle(wire.OpDismiss, h.backups.Dismiss),

		rpc.Handle(wire.OpSuggest, h.projects.Suggest),
		rpc.Handle(wire.OpSwitch, h.projects.Switch),
		rpc.Handle(wire.OpStashes, h.projects.Stashes),

		rpc.Handle(wire.OpFind, h.finder.Find),
		rpc.Handle(wire.OpReopen, h.finder.Reopen),
		rpc.Handle(wire.OpIndex, h.finder.Index),
		rpc.Handle(wire.OpForget, h.finder.Forget),
		rpc.Handle(wire.OpSearchText, h.texts.Search),
		rpc.Handle(wire.OpKnownText, h.texts.Known),

		rpc.Handle(wire.OpPresence, h.calls.Presence),
		rpc.Handle(wire.OpPeek, h.pages.Peek),
		// These four can open tabs, which are then the target's session's.
		rpc.Handle(wire.OpCall, h.sessions.Call),
		rpc.Handle(wire.OpEval, h.sessions.Eval),
		rpc.Handle(wire.OpCDP, h.sessions.CDP),
		rpc.Handle(wire.OpDrive, h.sessions.Drive),

		rpc.Handle(wire.OpWatch, h.watches.Open),
		rpc.Handle(wire.OpReadWatch, h.watches.Read),
		rpc.Handle(wire.OpCloseWatch, h.watches.Close),

		rpc.Handle(wire.OpSessions, h.sessions.List),
		rpc.Handle(wire.OpBorrow, h.sessions.Borrow),
		rpc.Handle(wire.OpAdopt, h.sessions.Adopt),
		rpc.Handle(wire.OpRelease, h.sessions.Release),
		rpc.Handle(wire.OpRename, h.scripts.Rename),
		rpc.Handle(wire.OpFinish, h.sessions.Finish),
		rpc.Handle(wire.OpGuide, h.sessions.Guide),
		rpc.Handle(wire.OpSteer, h.sessions.Steer),
		rpc.Handle(wire.OpAnswer, h.sessions.Answer),
		rpc.Handle(wire.OpSetSite, h.agents.SetSite),
		rpc.Handle(wire.OpAgent, h.declareAgent),

		rpc.Handle(wire.OpJS, h.scripts.Run),
		rpc.Handle(wire.OpJSReset, h.scripts.Reset),
		rpc.Handle(wire.OpJSReport, h.scripts.Report),
		rpc.Handle(wire.OpJSStatus, h.scripts.Status),
	)
}

// agentRoutes is all that an agent can ask.
func (h *hub) agentRoutes(a *agent.Agent) rpc.Table {
	routes := []rpc.Route{
		rpc.Handle(wire.OpAct, a.Act),
		rpc.Handle(wire.OpFind, a.Find),
		rpc.Handle(wire.OpPeek, a.Peek),
		rpc.Handle(wire.OpEval, a.Eval),
		rpc.Handle(wire.OpDrive, a.Drive),
		rpc.Handle(wire.OpWatch, a.Watch),
		// Only a client's own watches can be named.
		rpc.Handle(wire.OpReadWatch, h.watches.Read),
		rpc.Handle(wire.OpCloseWatch, h.watches.Close),
		rpc.Handle(wire.OpJSReport, h.scripts.Report),
	}
	if a.Level == wire.All {
		routes = append(routes,
			rpc.Handle(wire.OpCall, a.Call),
			rpc.Handle(wire.OpCDP, a.CDP),
			rpc.Handle(wire.OpPresence, a.Presence),
		)
	}
	return rpc.NewTable(routes...)
}

func (h *hub) declareAgent(r rpc.Request, declared wire.Agent) (wire.None, error) {
	a, err := h.agents.Declare(r.Client, declared)
	if err == nil {
		r.Client.Restrict(h.agentRoutes(a))
		r.Client.SetAgent(declared.ID)
	}
	return wire.None{}, err
}

func (h *hub) do(r rpc.Request, req wire.DoRequest) (intent.Outcome, error) {
	if req.Session != "" && req.Intent.Kind == intent.Open {
		return h.sessions.Open(r, req)
	}
	if kind := req.Intent.Kind; (kind == intent.Undo || kind == intent.Redo) && !req.Intent.DryRun {
		defer h.projects.Undone()
	}
	return h.actions.Do(r, req)
}
