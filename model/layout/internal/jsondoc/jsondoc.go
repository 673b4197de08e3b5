// Package jsondoc reads JSON that people bring, with errors they can act on.
package jsondoc

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/model"
)

// Check says where data stops being JSON. It uses the standard library, which
// unlike the fast decoder gives a position and limits how deep values nest.
func Check(data []byte) error {
	if !utf8.Valid(data) {
		return errors.New("it is not UTF-8 text")
	}
	if stdjson.Valid(data) {
		return nil
	}
	err := stdjson.Unmarshal(data, new(struct{}))
	if syntax, ok := errors.AsType[*stdjson.SyntaxError](err); ok {
		line := bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")) + 1
		return fmt.Errorf("invalid JSON on line %d: %w", line, err)
	}
	return err
}

// Decode fills v from JSON that passed Check. Raw messages in v point into data.
// It uses the fast decoder because BenchmarkImport takes three times as long without.
func Decode(data []byte, v any) error {
	if _, err := json.Parse(data, v, json.DontCopyRawMessage); err != nil {
		// The fast decoder's own message quotes the input, whatever that holds.
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return fmt.Errorf("%.80q has the wrong type", wrong.Field)
		}
		return fmt.Errorf("unexpected value: %.120s", model.Clean(err.Error()))
	}
	return nil
}
