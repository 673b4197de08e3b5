package mcpserver

import (
	"bytes"
	"encoding/json"
	"slices"
)

// object is a JSON object whose fields keep their order.
type object []field

type field struct {
	name  string
	value json.RawMessage
}

// encode is json.Marshal without the escapes of HTML, which would only cost tokens.
func encode(value any) (json.RawMessage, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
}

// mustEncode is for values that hold only plain data, or JSON that has been checked.
func mustEncode(value any) json.RawMessage {
	text, err := encode(value)
	if err != nil {
		panic(err)
	}
	return text
}

// fieldsOf splits the JSON of an object. Any other value has no fields.
func fieldsOf(text json.RawMessage) (o object) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return nil
	}
	for decoder.More() {
		var f field
		name, _ := decoder.Token() // The Decode after it fails too.
		f.name, _ = name.(string)
		if decoder.Decode(&f.value) != nil {
			break
		}
		o = append(o, f)
	}
	return o
}

func (o object) encode() json.RawMessage {
	text := []byte{'{'}
	for i, f := range o {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, mustEncode(f.name)...)
		text = append(text, ':')
		text = append(text, f.value...)
	}
	return append(text, '}')
}

// take removes a field and returns its value, or nil.
func (o *object) take(name string) json.RawMessage {
	i := slices.IndexFunc(*o, func(f field) bool { return f.name == name })
	if i < 0 {
		return nil
	}
	value := (*o)[i].value
	*o = slices.Delete(*o, i, i+1)
	return value
}
