package eventlog

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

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
// Keep is false for a record that would mislead.
func (r *Record) Explain(earlier []*Record) (replaces int, keep bool) {
	switch {
	case r.Kind == "loaded":
		return -1, !r.endsInPage(earlier)
	case r.navigation == nil:
		return -1, true
	}
	r.findActor(earlier)
	for i, before := range slices.Backward(earlier) {
		switch {
		case !r.sameTab(before):
		case before.navigation != nil:
			return -1, true
		case before.Kind == "loading", before.Kind == "url" && *before.change().URL == r.navigation.URL:
			r.title = before.title
			r.url = before.url
			r.loading = before.loading
			return i, true
		}
	}
	return -1, true
}

func (r *Record) sameTab(other *Record) bool {
	return r.Tab == other.Tab && r.Browser == other.Browser && r.Run == other.Run
}

// endsInPage reports whether a "loaded" is only the one that Chrome sends after an InPage.
func (r *Record) endsInPage(earlier []*Record) bool {
	for _, before := range slices.Backward(earlier) {
		ofLoad := before.navigation != nil || before.Kind == "url" || before.Kind == "loading" || before.Kind == "loaded"
		if ofLoad && r.sameTab(before) {
			return before.Kind == InPage && !before.loading
		}
	}
	return false
}

// actorTime is how long after an action opened or reloaded a tab its next page counts as
// that action's. The action has often ended by the time that the page comes.
const actorTime = 5 * time.Second

// sameActionTime is how long before a reload is listed its own page may have come.
const sameActionTime = 200 * time.Millisecond

// findActor gives a navigation the By and Who of the action that asked for it, if one did.
func (r *Record) findActor(earlier []*Record) {
	var actor *Record
	for _, before := range slices.Backward(earlier) {
		if r.Time-before.Time > actorTime.Milliseconds() {
			break
		}
		if before.navigation != nil && r.sameTab(before) {
			if actor != nil && before.By == actor.By && actor.Time-before.Time < sameActionTime.Milliseconds() {
				return
			}
			break
		}
		reloaded := r.Kind == "reload" && before.By == string(intent.Reload) && before.Browser == r.Browser &&
			(r.sameTab(before) || slices.Contains(before.actedOn(), r.Tab))
		if reloaded || before.Kind == "opened" && r.sameTab(before) {
			actor = before
		}
	}
	if actor != nil && r.navigation.Cause != "page" {
		r.By = actor.By
		r.Who = actor.Who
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
