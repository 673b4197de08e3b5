package act

import (
	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// who returns the model.Event.Who of the events that a request causes.
func who(tx *browsers.Tx, conns []*browsers.Conn, r rpc.Request, kind intent.Kind) string {
	switch {
	case r.Client == nil && kind == SessionKind:
		return "a session"
	case r.Client == nil:
		return "automatic"
	}
	agent, isAgent := r.Client.Agent()
	if !isAgent {
		return model.PersonsClient
	}
	for _, c := range conns {
		for name, session := range c.Mirror(tx).Notes.Sessions {
			if session.Attended && session.Agent == agent {
				return "agent " + name
			}
		}
	}
	return "an agent"
}
