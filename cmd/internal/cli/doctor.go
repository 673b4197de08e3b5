package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/cmd/internal/doctor"
	"github.com/tabtiller/tabtiller/model"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Find what is wrong, and say how to mend it", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			findings := doctor.Examine(cmd.Context(), a.paths, a.client())
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			healthy := !slices.ContainsFunc(findings, func(f doctor.Finding) bool { return !f.OK })
			if err := a.printFindings(findings, healthy); err != nil || healthy {
				return err
			}
			return exitCode(1)
		},
	}
}

func (a *app) printFindings(findings []doctor.Finding, healthy bool) error {
	if a.json {
		return a.printValue(map[string]any{"ok": healthy, "checks": findings})
	}
	text := ""
	for _, f := range findings {
		if f.OK {
			text += fmt.Sprintf("✓ %-11s  %s\n", f.Check, model.Clean(f.Detail))
		} else {
			text += fmt.Sprintf("✗ %-11s  %s\n  %11s  → %s\n", f.Check, model.Clean(f.Detail), "", model.Clean(f.Cure))
		}
	}
	_, err := fmt.Fprint(a.stdout, text)
	return err
}
