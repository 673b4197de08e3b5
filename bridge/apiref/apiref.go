// Package apiref is the reference of Chrome's extension methods and events:
// their signatures, fields and documentation links. It needs no browser.
//
// The data is generated from the structure of @types/chrome (DefinitelyTyped,
// MIT licence), at the version pinned in gen/package.json.
package apiref

import (
	_ "embed"
	"encoding/json"
	"strings"
)

//go:generate npm --prefix gen ci --no-audit --no-fund
//go:generate npm --prefix gen run generate

// members has a line "name TAB kind TAB JSON" for each member, sorted by name,
// so that a lookup decodes one line and process start decodes none.
//
//go:embed members.tsv
var members string

//go:embed permissions.txt
var permissions string

// Kind tells a method from an event.
type Kind string

// The kinds of member.
const (
	Method Kind = "method"
	Event  Kind = "event"
)

// Member is a method or an event of the chrome object.
type Member struct {
	// Name is the path below chrome, such as "storage.local.get".
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// Signatures has every overload of a method, or an event's addListener.
	Signatures []string `json:"signatures"`
	// Params are a method's arguments but for its callback, or the filter
	// arguments that follow an event's listener.
	Params []Field `json:"params,omitempty"`
	// Result is what a method answers, or the arguments an event's listener gets.
	Result []Field `json:"result,omitempty"`
	DocURL string  `json:"docUrl"`
	// Permissions are those that the member's namespace lists. Where there are
	// several, a given member may need only one of them.
	Permissions []string `json:"permissions,omitempty"`
	// CallbackOnly marks a method that answers through a last callback argument
	// and has no promise form.
	CallbackOnly bool `json:"callbackOnly,omitempty"`
	// NeedsAnswer marks an event that is no plain notification: its listener
	// must respond or is handed a Port, or it takes rules instead of listeners.
	NeedsAnswer bool `json:"needsAnswer,omitempty"`
}

// Field is an argument, a result, or a property of either.
type Field struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Optional bool   `json:"optional,omitempty"`
	// Enum has the allowed strings, of the value or of its items.
	Enum []string `json:"enum,omitempty"`
	// Fields has the properties of the value or of its items, three levels deep.
	Fields []Field `json:"fields,omitempty"`
}

// Lookup finds a member by its name, with or without "chrome." in front.
func Lookup(name string) (Member, bool) {
	name = trimChrome(name)
	for rest := members; rest != ""; {
		start := strings.LastIndexByte(rest[:len(rest)/2], '\n') + 1
		line, after, _ := strings.Cut(rest[start:], "\n")
		switch m, body := split(line); {
		case name < m.Name:
			rest = rest[:start]
		case name > m.Name:
			rest = after
		default:
			err := json.Unmarshal([]byte(body), &m)
			return m, err == nil
		}
	}
	return Member{}, false
}

// Names lists the members of one kind in order, or all of them for "".
func Names(kind Kind) []string {
	var names []string
	for line := range strings.Lines(members) {
		if m, _ := split(line); kind == "" || m.Kind == kind {
			names = append(names, m.Name)
		}
	}
	return names
}

// Permissions lists the names that a manifest's "permissions" may hold, in order.
func Permissions() []string { return strings.Fields(permissions) }

func split(line string) (m Member, body string) {
	name, rest, _ := strings.Cut(line, "\t")
	kind, body, _ := strings.Cut(rest, "\t")
	return Member{Name: name, Kind: Kind(kind)}, body
}

func trimChrome(name string) string { return strings.TrimPrefix(name, "chrome.") }
