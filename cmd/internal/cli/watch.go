package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/bridge"
	"github.com/tabtiller/tabtiller/bridge/apiref"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func (a *app) watchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "watch [EVENT...]", Short: "Print chrome.* events as they happen, one JSON line each",
		Long: "Print chrome.* events as they happen, one JSON line each.\nWith no EVENT it watches tabs, groups and windows.",
		Example: `  tabtiller watch tabs.onUpdated --filter '"audible":true'
  tabtiller watch tabtiller.onNavigated --query site:example.com --timeout 1m
  tabtiller watch --cdp 123 Network.responseReceived`,
		ValidArgsFunction: completeMembers(apiref.Event),
	}
	s := a.newStream(a.sessionFlag(cmd, "act for this `SESSION`"))
	var args, tab string
	cmd.Flags().VarP(filled{&s.spec.Query}, "query", "q", "only the events of tabs that match this `QUERY`, just before or after")
	cmd.Flags().Var(filled{&args}, "args", "a `JSON` array of the filter arguments that follow the listener in addListener")
	cmd.Flags().Var(filled{&tab}, "cdp", "watch DevTools protocol events or domains of this `TAB` instead")
	cmd.RunE = func(cmd *cobra.Command, events []string) (err error) {
		s.spec.Events = events
		if args != "" {
			s.spec.Args, err = parseArguments(args)
			if err != nil {
				return err
			}
		}
		if tab != "" {
			s.spec.Source = wire.SourceCDP
			s.spec.Tab, err = parseTab(tab)
			if err != nil {
				return err
			}
		}
		return s.run(cmd.Context(), a.client())
	}
	return cmd
}

func (a *app) consoleCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "console TAB", Short: "Follow a page's console", Args: cobra.ExactArgs(1)}
	s := a.newStream(cmd).leveled(cmd, wire.SourceConsole)
	return a.onTab(cmd, func(client *bridge.Client, tab model.TabID, _ []string) error {
		s.spec.Tab = tab
		return s.run(cmd.Context(), client)
	})
}

func (a *app) logsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "logs", Short: "Follow the extension's own log", Args: cobra.NoArgs}
	s := a.newStream(cmd).leveled(cmd, wire.SourceLogs)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return s.run(cmd.Context(), a.client()) }
	return cmd
}

func (a *app) newStream(cmd *cobra.Command) *stream {
	s := &stream{app: a}
	cmd.Annotations = ownTerminal()
	cmd.Flags().IntVar(&s.limit, "limit", 0, "exit after `N` lines")
	s.timeout = timeLimit{cmd, cmd.Flags().Duration("timeout", 0, "exit after this long; with exit 1 if --limit was not reached")}
	cmd.Flags().StringVar(&s.read.Filter, "filter", "", "print only lines that contain `TEXT`")
	cmd.Flags().IntVar(&s.spec.Buffer, "buffer", 0, "retain `N` entries for a slow reader (default watch_buffer)")
	return s
}

func (s *stream) leveled(cmd *cobra.Command, source wire.Source) *stream {
	s.spec.Source = source
	cmd.Flags().StringSliceVar(&s.read.Levels, "level", nil, "print only these `LEVELS`: "+strings.Join(wire.Levels, ", "))
	return s
}
