// Package chromeerr tells Chrome's failures apart. Chrome gives them no codes, so
// this is the one place that reads their English.
package chromeerr

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/model"
)

// Kind is a kind of failure.
type Kind int

// The kinds that the hub acts on.
const (
	// Dragging means that Chrome takes no edits because a tab is being dragged.
	Dragging Kind = iota
	// NoWindow means that the call needs a normal window, and there is none.
	NoWindow
	// NoSuchMember means that chrome has no such method or event.
	NoSuchMember
	// ErrorPage means that the tab shows one of the browser's error pages.
	ErrorPage
	// PageGone means that the tab may have closed during the call.
	PageGone
	// Navigated means that the document that a script ran in has gone.
	Navigated
	// DocumentGone means the same of one of the extension's own functions.
	DocumentGone
	// ForeignFrame means that the page has a frame of another extension.
	ForeignFrame
)

// phrases are in lower case.
var phrases = map[Kind][]string{
	Dragging:     {"cannot be edited right now"},
	NoWindow:     {"no current window"},
	NoSuchMember: {"this browser has no "},
	ErrorPage:    {"showing error page"},
	PageGone:     {"closed", "removed", "detached", "not attached", "no tab", "destroyed", "no answer"},
	Navigated:    {"context", "navigated"},
	DocumentGone: {"no document with id", "was removed", "no frame with id", "the page gave no answer", "back/forward cache"},
	ForeignFrame: {"url of different extension"},
}

// Is reports whether err is a failure of this kind.
func Is(err error, kind Kind) bool {
	if code := model.CodeOf(err); code != model.BrowserError && code != model.OutcomeUnknown {
		return false
	}
	message := strings.ToLower(err.Error())
	return slices.ContainsFunc(phrases[kind], func(phrase string) bool { return strings.Contains(message, phrase) })
}

// Unwrap returns the DevTools protocol's own error, which Chrome passes on as JSON.
// Any other error is returned as it is.
func Unwrap(err error) error {
	var wrapped struct{ Message, Data string }
	if json.Unmarshal([]byte(err.Error()), &wrapped) != nil || wrapped.Message == "" {
		return err
	}
	return model.Errorf(model.BrowserError, "%s", strings.TrimSuffix(wrapped.Message+": "+wrapped.Data, ": "))
}
