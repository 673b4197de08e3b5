package cli

import (
	"cmp"
	"crypto/rand"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/cmd/internal/mcpserver"
	"github.com/tabtiller/tabtiller/model/own"
)

func (a *app) mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "mcp", Short: "Serve an AI agent over MCP on stdio", Args: cobra.NoArgs, Annotations: ownTerminal(),
		Long: `Serve an AI agent over MCP on stdio.
The agent sees only the tabs that it opens and those that you lend it, and uses
only the sites that you allow: here, by lending a tab, or when it asks.`,
	}
	sites := cmd.Flags().StringSlice("allow-site", nil, "let it use this `HOST`; *.example.com takes in subdomains")
	level := cmd.Flags().String("allow", "", "`LEVEL` organize lets it list and arrange all tabs; all adds raw calls, CDP and any page")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		id := strings.ToLower(rand.Text())
		agent := wire.Agent{ID: id, Session: cmp.Or(a.session, "agent-"+id[:6]), Browser: a.browser, Level: wire.Level(*level)}
		if agent.Level != wire.OwnTabs && agent.Level != wire.Organize && agent.Level != wire.All {
			return usage(`--allow takes "organize" or "all"`)
		}
		for _, typed := range *sites {
			site, err := own.ParseSite(typed)
			if err != nil {
				return err
			}
			agent.Sites = append(agent.Sites, site)
		}
		if err := own.CheckName(agent.Session); err != nil {
			return err
		}
		return mcpserver.Serve(cmd.Context(), a.hub, agent, a.stdin, a.stdout)
	}
	return a.sessionFlag(cmd, "work in this `SESSION`, and not in a new one")
}
