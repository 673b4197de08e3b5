package wire

import "github.com/segmentio/encoding/json"

// Bodies go through a JSON library that is several times faster than the standard
// one. It is kept to this package and to the mirror, since it knows no omitzero and
// misjudges omitempty behind an embedded pointer.

// Unmarshal reads a message's body. Raw messages in v may point into it.
func Unmarshal(body []byte, v any) error {
	rest, err := json.Parse(body, v, json.DontCopyRawMessage)
	if err == nil && len(rest) > 0 {
		return json.Unmarshal(body, v) // It says what is wrong with the rest.
	}
	return err
}

// Append adds v, as JSON, to a body.
func Append(body []byte, v any) ([]byte, error) { return json.Append(body, v, json.TrustRawMessage) }

// Quote returns text as a JSON string.
func Quote(text string) []byte { return json.AppendEscape(nil, text, 0) }
