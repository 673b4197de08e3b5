package devtools

import (
	"encoding/json"
	"maps"
)

// World is the main JavaScript world of one document.
type World struct {
	// ID is never used again, not even by the frame's next document.
	ID     string `json:"uniqueId"`
	Origin string `json:"origin"`
}

// Worlds holds the main world of each frame of a tab, by the frame's id.
type Worlds map[string]World

// Cleared is the event that says that the tab's documents have all gone.
const Cleared = "Runtime.executionContextsCleared"

const created, destroyed = "Runtime.executionContextCreated", "Runtime.executionContextDestroyed"

// Follow keeps w true from the events of the Runtime domain, and reports
// whether this was one that changes it.
func (w Worlds) Follow(method string, params json.RawMessage) bool {
	var p struct {
		Gone    string `json:"executionContextUniqueId"`
		Context struct {
			World
			AuxData struct {
				IsDefault bool   `json:"isDefault"`
				FrameID   string `json:"frameId"`
			} `json:"auxData"`
		} `json:"context"`
	}
	switch method {
	case Cleared:
		clear(w)
	case created:
		if json.Unmarshal(params, &p) == nil && p.Context.AuxData.IsDefault {
			w[p.Context.AuxData.FrameID] = p.Context.World
		}
	case destroyed:
		if json.Unmarshal(params, &p) == nil {
			maps.DeleteFunc(w, func(_ string, world World) bool { return world.ID == p.Gone })
		}
	default:
		return false
	}
	return true
}

// Origins holds the origin of each of a tab's execution contexts, by its id.
type Origins map[int]string

// Follow keeps o true from the events of the Runtime domain.
func (o Origins) Follow(method string, params json.RawMessage) {
	var p struct {
		Gone    int `json:"executionContextId"`
		Context struct {
			ID     int    `json:"id"`
			Origin string `json:"origin"`
		} `json:"context"`
	}
	switch {
	case method == Cleared:
		clear(o)
	case method == created && json.Unmarshal(params, &p) == nil:
		o[p.Context.ID] = p.Context.Origin
	case method == destroyed && json.Unmarshal(params, &p) == nil:
		delete(o, p.Gone)
	}
}
