package eventlog

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// InPage is the kind of a change of address that loads no page.
const InPage Kind = "in-page"

func (r *Record) classifyNavigation() Kind {
	r.navigation = &model.Navigation{}
	if r.Decode(r.navigation) != nil {
		return ""
	}
	r.Tab = r.navigation.Tab
	if r.navigation.InPage() {
		return InPage
	}
	return Kind(sanitize(r.navigation.How))
}

// Explain relates a new record to the earlier ones, oldest first. A navigation takes the
// place of the update that announced it, whose index is returned; otherwise that is -1.
// Keep is false for a record that would mislead: Chrome says "loaded" after pushState too.
func (r *Record) Explain(earlier []*Record) (replaces int, keep bool) {
	replaces = -1
	if r.navigation == nil && r.Kind != "loaded" {
		return replaces, true
	}
	for i, before := range slices.Backward(earlier) {
		switch {
		case before.Browser != r.Browser || before.Run != r.Run:
		case before.Kind == Action:
			if r.Kind == "reload" && before.By == string(intent.Reload) && slices.Contains(before.actedOn(), r.Tab) {
				r.inheritActor(before)
			}
		case before.Tab != r.Tab:
		case before.navigation != nil:
			return replaces, r.navigation != nil || before.Kind != InPage || before.loading
		case r.navigation == nil && slices.Contains([]Kind{"url", "loading", "loaded"}, before.Kind):
			return replaces, true
		case r.navigation == nil:
		case replaces < 0 && (before.Kind == "loading" || before.Kind == "url" && *before.change().URL == r.navigation.URL):
			replaces = i
			r.title = before.title
			r.url = before.url
			r.loading = before.loading
			r.inheritActor(before)
		case before.Kind == "opened":
			r.inheritActor(before)
		}
	}
	return replaces, true
}

// inheritActor has a navigation be of the action that asked for it, which has often ended
// by the time that the page comes.
func (r *Record) inheritActor(from *Record) {
	if r.By == "" && r.navigation.Cause != "page" {
		r.By = from.By
		r.Who = from.Who
	}
}

// causes words the values of model.Navigation.Cause.
var causes = map[string]string{
	"typed": "you typed it", "bookmark": "a bookmark", "form": "a form", "history": "back/forward",
	"server": "the server", "page": "the page",
}

// why says who or what caused the event, if that is known and its line does not imply it.
func (r *Record) why() string {
	var closed struct{ IsWindowClosing bool }
	var muted struct{ MutedInfo struct{ Reason string } }
	switch n := r.navigation; {
	case n != nil && n.How == model.PushState && n.Cause == "page":
		return model.PushState
	case n != nil:
		return cmp.Or(causes[n.Cause], r.Who)
	case r.Kind == Action && r.Who != model.PersonsClient:
		return r.Who
	case r.By != "":
		// The action has a line of its own.
		return ""
	case r.Kind == "opened":
		return shorten(r.place)
	case r.Kind == "closed" && r.Decode(new(json.RawMessage), &closed) == nil && closed.IsWindowClosing:
		return "with its window"
	case r.Name == model.TabUpdated && r.Decode(new(json.RawMessage), &muted) == nil:
		return map[string]string{"user": "you", "extension": "an extension", "capture": "a capture"}[muted.MutedInfo.Reason]
	}
	return ""
}
