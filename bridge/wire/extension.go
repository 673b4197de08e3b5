package wire

import (
	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/model"
)

// What the hub asks of the extension.
const (
	// ExtAbout returns About.
	ExtAbout = "about"
	// ExtNewID has the browser draw and store another id, and returns it.
	ExtNewID = "newID"
	// ExtCall takes a NativeCall and returns Chrome's result.
	ExtCall = "call"
	// ExtWatch takes a NativeWatch, and answers once it is listening.
	ExtWatch = "watch"
	// ExtUnwatch takes a NativeWatch's key.
	ExtUnwatch = "unwatch"
	// ExtPage takes a PageCall and returns what the page function does.
	ExtPage = "page"
	// ExtPing is answered at once. It is how each end notices a dead socket.
	ExtPing = "ping"
)

// ExtEvent is the notice by which the extension sends a NativeEvent.
const ExtEvent = "event"

// About is what an extension says of itself and its browser.
type About struct {
	Protocol int `json:"protocol"`
	// Files is the fingerprint of the extension's code as it was loaded.
	Files   string `json:"files"`
	ID      string `json:"id"`
	Run     string `json:"run"`
	Brand   string `json:"brand"`
	Version string `json:"version"`
	// Pages says whether the extension has access to pages.
	Pages bool `json:"pages"`
	// Replaced holds the run's latest changes of tab id, as [old, new].
	Replaced [][2]model.TabID `json:"replaced"`
}

// NativeCall is one chrome.* call.
type NativeCall struct {
	Method string `json:"method"`
	Args   []any  `json:"args"`
	// Callback marks a method that answers through a callback only.
	Callback bool `json:"callback,omitempty"`
}

// NativeWatch is one listener on a chrome.* event.
type NativeWatch struct {
	Key   string `json:"key"`
	Event string `json:"event"`
	// Args follow the listener in addListener.
	Args []any `json:"args,omitempty"`
}

// NativeEvent is one firing of a watched event.
type NativeEvent struct {
	Key  string            `json:"key"`
	Args []json.RawMessage `json:"args"`
	Time int64             `json:"time"`
}

// PageCall runs one of the extension's fixed functions in a tab.
type PageCall struct {
	Function string      `json:"function"`
	Tab      model.TabID `json:"tabId"`
}
