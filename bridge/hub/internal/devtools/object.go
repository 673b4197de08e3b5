// Package devtools reads what the DevTools protocol says of a page: its values,
// its console and its documents. It does no I/O.
package devtools

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/wire"
)

// Object is a Runtime.RemoteObject, or a property in the preview of one.
type Object struct {
	Type                string          `json:"type"`
	Subtype             string          `json:"subtype"`
	Value               json.RawMessage `json:"value"`
	UnserializableValue string          `json:"unserializableValue"`
	Description         string          `json:"description"`
	ObjectID            string          `json:"objectId"`
	Preview             *preview        `json:"preview"`
}

type preview struct {
	Overflow   bool `json:"overflow"`
	Properties []struct {
		Name  string `json:"name"`
		Type  string `json:"type"`
		Value string `json:"value"`
	} `json:"properties"`
}

// Exception is a Runtime.ExceptionDetails.
type Exception struct {
	Text      string  `json:"text"`
	Exception *Object `json:"exception"`
}

// Result is the answer to Runtime.evaluate and its like.
type Result struct {
	Result    Object     `json:"result"`
	Exception *Exception `json:"exceptionDetails"`
}

// plain reports whether o refers to an object whose properties say what it is,
// as those of a date, a DOM node or a function do not.
func (o Object) plain() bool {
	return o.ObjectID != "" && o.Type == "object" && (o.Subtype == "" || o.Subtype == "array" || o.Subtype == "typedarray" || o.Subtype == "proxy")
}

// Data reports whether o is an object to be fetched through ToData.
func (o Object) Data() bool {
	return o.plain() || o.Subtype == "date" || o.Subtype == "map" || o.Subtype == "set"
}

// ToData is a function that turns its receiver into JSON's values. Left to the
// protocol, a date, a map or an error would silently become {}.
const ToData = `function () {
	return JSON.parse(JSON.stringify(this, (_, v) =>
		typeof v === "bigint" ? v + "n" :
		typeof v === "number" && !Number.isFinite(v) || v instanceof Error || v instanceof RegExp ? String(v) :
		v instanceof Map || v instanceof Set || v instanceof NodeList || v instanceof HTMLCollection ? [...v] :
		v instanceof Node ? v.nodeName.toLowerCase() : v) ?? "null");
}`

// JSON is o's value: null for undefined, and a description of what JSON cannot hold.
func (o Object) JSON() json.RawMessage {
	switch {
	case len(o.Value) > 0:
		return o.Value
	case o.Type == "undefined" || o.Subtype == "null":
		return json.RawMessage("null")
	}
	return wire.Quote(o.String())
}

// String shows o as a console does.
func (o Object) String() string {
	var text string
	switch {
	case o.Type == "string" && json.Unmarshal(o.Value, &text) == nil:
		return text
	case o.Preview == nil || !o.plain():
		return cmp.Or(o.UnserializableValue, o.Description, string(o.Value), o.Subtype, o.Type)
	}
	var parts []string
	for _, p := range o.Preview.Properties {
		text = cmp.Or(p.Value, p.Type)
		if p.Type == "string" {
			text = string(wire.Quote(p.Value))
		}
		if o.Subtype != "array" {
			text = p.Name + ": " + text
		}
		parts = append(parts, text)
	}
	if o.Preview.Overflow {
		parts = append(parts, "…")
	}
	if o.Subtype == "array" {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// String says what was thrown, with its stack if it has one.
func (e Exception) String() string {
	if e.Exception == nil {
		return e.Text
	}
	// For a rejection the text may repeat the error's first line.
	lead := "Uncaught "
	if strings.HasPrefix(e.Text, "Uncaught (in promise)") {
		lead = "Uncaught (in promise) "
	}
	return lead + e.Exception.String()
}
