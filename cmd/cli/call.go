package cli

import (
	"github.com/segmentio/encoding/json"
	"github.com/spf13/cobra"
)

func (a *app) callCommands() []*cobra.Command {
	return []*cobra.Command{{
		Use: "call METHOD [JSON-ARRAY]", Short: "Make any chrome.* call and print its result as JSON",
		Example: `  tabtiller call tabs.query '[{"audible":true}]'`,
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, words []string) error {
			args, err := parseArguments(append(words, "[]")[1])
			if err != nil {
				return err
			}
			result, err := a.client().Call(cmd.Context(), words[0], args...)
			if err != nil {
				return err
			}
			return a.printJSON(result)
		},
	}}
}

// parseArguments reads positional arguments from a JSON array.
func parseArguments(text string) (args []any, err error) {
	var raw []json.RawMessage
	if err := json.Unmarshal([]byte(text), &raw); err != nil {
		return nil, usage(`the arguments must be one JSON array, such as '[{"active":true}]': %v`, err)
	}
	for _, arg := range raw {
		args = append(args, arg)
	}
	return args, nil
}
