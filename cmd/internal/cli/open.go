package cli

import (
	"github.com/spf13/cobra"

	"github.com/tabtiller/tabtiller/model/intent"
)

func (a *app) openCommand() *cobra.Command {
	c := a.intentCommand(intent.Open, "open URL...", "Open tabs and print their ids")
	c.Args = cobra.MinimumNArgs(1)
	wait := c.Flags().String("wait", "", "with `load`, return only when the pages have loaded")
	timeout := c.Flags().Duration("timeout", loadTime, "how long --wait waits")
	c.prepare = func(args []string) error {
		c.in.URLs = args
		if c.in.Reuse && a.session != "" {
			return usage("a session cannot --reuse your tabs: `tabtiller adopt` lends it one")
		}
		if *wait == "load" {
			c.in.WaitLoad = *timeout
		} else if *wait != "" {
			return usage(`--wait takes "load"`)
		}
		return nil
	}
	c.Flags().BoolVar(&c.in.Background, "background", false, "do not show the tab")
	c.Flags().BoolVar(&c.in.Reuse, "reuse", false, "for a page that is open already, show that tab instead")
	c.text(&c.in.To, "window", "in this `WINDOW`, or \"new\"").text(&c.in.Into, "group", "in this `GROUP`, which is made if there is none")
	return a.sessionFlag(c.Command, "as tabs of this `SESSION`, in its group")
}
