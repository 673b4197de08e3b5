package eventlog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
)

// Description says what happened. Its text is clean and holds no password.
type Description struct {
	// Subject is what it happened to, and Detail the rest of the sentence.
	Subject, Detail string
	// Was, if set, is what the Detail replaced. It goes before it, where there is room.
	Was string
	// Why is who or what caused it, if that is known.
	Why string
	// Calls are the native calls of an action.
	Calls []Call

	searchable string
}

// Call is a native call, and how long it took or why it failed.
type Call struct {
	Method, Text, Result string
	Failed               bool
}

// maxTextBytes is the most bytes of one text that are kept for a line.
const maxTextBytes = 600

func sanitize(text string) string {
	text = model.Redact(text)
	return model.Clean(strings.ToValidUTF8(text[:min(len(text), maxTextBytes)], ""))
}

func name(title, url string) string {
	return sanitize((&model.Tab{Title: title, URL: url}).Text().Title)
}

// Description returns the record's description, which is computed once.
func (r *Record) Description() *Description {
	if r.description == nil {
		w := &Description{}
		w.Subject, w.Detail = r.describe(w)
		w.Subject = sanitize(w.Subject)
		w.Detail = sanitize(w.Detail)
		w.Why = sanitize(r.why())
		r.description = w
	}
	return r.description
}

// Searchable is the record's kind, name and description, after model.Fold.
func (r *Record) Searchable() string {
	w := r.Description()
	if w.searchable == "" {
		parts := []string{string(r.Kind), r.Name, r.Level, w.Subject, w.Was, w.Detail, w.Why, sanitize(r.Who), sanitize(r.url)}
		for _, call := range w.Calls {
			parts = append(parts, call.Method)
		}
		w.searchable = model.Fold(strings.Join(parts, " "))
	}
	return w.searchable
}

func (r *Record) describe(w *Description) (subject, detail string) {
	var tab model.Tab
	switch {
	case r.title+r.url != "":
		subject = name(r.title, r.url)
	case r.Name == model.TabCreated && r.Decode(&tab) == nil,
		r.Name == model.TabUpdated && r.Decode(new(int), &struct{}{}, &tab) == nil:
		subject = name(tab.Title, tab.Address())
	case r.Tab != 0:
		subject = "tab " + strconv.Itoa(int(r.Tab))
	}
	if r.navigation != nil {
		return w.changed(subject, addressChange(r.url, r.navigation.URL))
	}
	switch r.Kind {
	case Lost, Note:
		return r.Text, ""
	case Console:
		return r.Text, "· " + subject
	case Watched:
		args := make([]string, len(r.Args))
		for i, arg := range r.Args {
			args[i] = strings.Join(strings.Fields(plainJSON(arg, "")), " ")
		}
		return r.Name, strings.TrimPrefix(subject+" · "+strings.Join(args, ", "), " · ")
	case Action:
		return r.action(w), ""
	case "title":
		return w.changed(titleChange(subject, name(*r.change().Title, r.url)))
	case "url":
		return w.changed(subject, addressChange(r.url, *r.change().URL))
	case "joined":
		return subject, "→ " + cmp.Or(r.place, "a new group")
	case "left":
		return subject, "← " + cmp.Or(r.place, "its group")
	case "moved":
		return subject, r.move()
	case "new-id":
		var id, old model.TabID
		_ = r.Decode(&id, &old) // The mirror reports an event that cannot be read.
		return fmt.Sprintf("tab %d", old), fmt.Sprintf("→ %d", id)
	case "selected":
		return r.place, ""
	case "group":
		return r.group()
	case "window":
		return r.window()
	}
	return subject, ""
}

// changed sets Was, and returns the subject and the detail of a change.
func (w *Description) changed(to string, c change) (subject, detail string) {
	w.Was = sanitize(c.was)
	return to, c.now
}

func (r *Record) action(w *Description) (label string) {
	var o intent.Outcome
	_ = r.Decode(&o) // The hub wrote it.
	for _, call := range o.Calls {
		took := fmt.Sprintf("%.0f ms", call.Millis)
		if call.Millis < 10 {
			took = fmt.Sprintf("%.1f ms", call.Millis)
		}
		w.Calls = append(w.Calls, Call{
			Method: sanitize(call.Method),
			Text:   sanitize(cmp.Or(call.Error, call.Text)),
			Result: took,
			Failed: call.Error != "",
		})
	}
	return o.Label
}

func (r *Record) move() string {
	var info struct{ FromIndex, ToIndex int }
	_ = r.Decode(new(int), &info)
	switch r.Name {
	case model.TabAttached:
		return "→ " + r.place
	case model.TabDetached:
		return "← " + r.place
	}
	return fmt.Sprintf("place %d → %d", info.FromIndex+1, info.ToIndex+1)
}

func (r *Record) group() (subject, detail string) {
	var g model.Group
	_ = r.Decode(&g)
	switch {
	case r.Name == model.GroupCreated:
		return g.Label(), "was made"
	case r.Name == model.GroupRemoved:
		return g.Label(), "is gone"
	case r.Name == model.GroupMoved:
		return g.Label(), "was moved"
	case g.Title != r.look.Title:
		return r.look.Label(), "→ " + g.Label()
	case g.Color != r.look.Color:
		return g.Label(), string(r.look.Color) + " → " + string(g.Color)
	case g.Collapsed != r.look.Collapsed:
		return g.Label(), string(either(g.Collapsed, "collapsed", "expanded"))
	}
	return g.Label(), "was updated"
}

func (r *Record) window() (subject, detail string) {
	switch {
	case r.Name == model.WindowCreated:
		return "A new window", "opened"
	case r.Name == model.WindowRemoved:
		return cmp.Or(r.place, "A window"), "closed"
	case r.place == "":
		return "The browser", "lost the focus"
	}
	return r.place, "has the focus"
}

// Raw is the event as indented JSON, with passwords hidden. Its lines are clean.
func (r *Record) Raw() []string {
	raw, err := json.Marshal(struct {
		model.Event
		Level string `json:"level,omitempty"`
		Text  string `json:"text,omitempty"`
	}{r.Event, r.Level, r.Text})
	if err != nil {
		return []string{model.Clean(err.Error())}
	}
	return strings.Split(plainJSON(raw, "  "), "\n")
}

// plainJSON writes JSON anew, because an escape such as \u0026 inside a password
// would keep it from being found. What could steer a terminal is escaped.
func plainJSON(raw []byte, indent string) string {
	var value any
	var out, text strings.Builder
	decoder := json.NewDecoder(bytes.NewReader(raw))
	encoder := json.NewEncoder(&out)
	decoder.UseNumber()
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if decoder.Decode(&value) != nil || encoder.Encode(value) != nil {
		return "(not JSON)"
	}
	for _, r := range model.Redact(strings.TrimSpace(out.String())) {
		if r != '\n' && model.Unsafe(r) {
			fmt.Fprintf(&text, `\u%04x`, r)
		} else {
			text.WriteRune(r)
		}
	}
	return text.String()
}

// SubjectTab returns the record's tab or, of an action, the first that it acted on; or 0.
func (r *Record) SubjectTab() model.TabID {
	if tabs := r.actedOn(); len(tabs) > 0 {
		return tabs[0]
	}
	return r.Tab
}

// actedOn returns the tabs of an action.
func (r *Record) actedOn() []model.TabID {
	var o struct{ Tabs []model.TabID }
	if r.Kind == Action {
		_ = r.Decode(&o) // The hub wrote it.
	}
	return o.Tabs
}
