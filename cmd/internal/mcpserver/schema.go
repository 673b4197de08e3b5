package mcpserver

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

// schema describes the arguments of a tool.
type schema struct {
	exact    *jsonschema.Schema
	resolved func() (*jsonschema.Resolved, error)
}

func schemaOf[In any]() schema {
	exact, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // The type is one of this package's own.
	}
	return schema{exact, sync.OnceValues(func() (*jsonschema.Resolved, error) { return exact.Resolve(nil) })}
}

// published returns the schema in the shapes that every client takes: one type for each value,
// properties for each object, and an object for each schema.
func (s schema) published() map[string]any { return plain(s.exact) }

func plain(s *jsonschema.Schema) map[string]any {
	out := map[string]any{}
	kind := s.Type
	if i := slices.IndexFunc(s.Types, func(t string) bool { return t != "null" }); i >= 0 {
		kind = s.Types[i]
	}
	if kind != "" {
		out["type"] = kind
	}
	if s.Description != "" {
		out["description"] = s.Description
	}
	if len(s.Required) > 0 {
		out["required"] = s.Required
	}
	if s.Items != nil {
		out["items"] = plain(s.Items)
	}
	if kind == "object" {
		properties := map[string]any{}
		for name, property := range s.Properties {
			properties[name] = plain(property)
		}
		out["properties"] = properties
		// A struct forbids other properties, and a map has nothing else.
		if others := s.AdditionalProperties; others != nil && others.Not == nil {
			out["additionalProperties"] = true
		}
	}
	return out
}

// decode checks arguments and puts them in a tool's input. It returns the maxChars that any tool
// takes, or 0. A null stands for an argument that is left out, as some models must send them all.
func (s schema) decode(arguments json.RawMessage, in any) (maxChars int, err error) {
	var given map[string]any
	if len(bytes.TrimSpace(arguments)) > 0 && json.Unmarshal(arguments, &given) != nil {
		return 0, errors.New("the arguments are not an object")
	}
	if given == nil {
		given = map[string]any{}
	}
	dropNulls(given, s.exact)
	if value, named := given["maxChars"]; named {
		number, isNumber := value.(float64)
		if !isNumber || number < 0 {
			return 0, errors.New("maxChars is a number of characters")
		}
		maxChars = int(min(number, 1<<30))
		if s.exact.Properties["maxChars"] == nil {
			delete(given, "maxChars")
		}
	}
	resolved, err := s.resolved()
	if err == nil {
		err = resolved.Validate(given)
	}
	if err == nil {
		err = json.Unmarshal(mustEncode(given), in)
	}
	return maxChars, err
}

// dropNulls leaves alone what the schema does not describe, such as the arguments of a native call.
func dropNulls(value any, s *jsonschema.Schema) {
	if s == nil {
		return
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropNulls(item, s.Items)
		}
	case map[string]any:
		for name, property := range s.Properties {
			if value[name] == nil {
				delete(value, name)
			}
			dropNulls(value[name], property)
		}
	}
}
