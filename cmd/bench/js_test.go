package bench

import (
	"fmt"
	"testing"
	"time"
)

// javascript times `js` beside the same work by command.
func (s stage) javascript(b *testing.B) {
	const calls = 50
	defer s.Run(b, "js", "--reset")
	beside := func(work string, rounds int, ours, theirs func() time.Duration, other string) {
		t := sample(rounds, ours, theirs)
		row(s.name(work), ms(t[0].median()), other+" takes "+ms(t[1].median()))
	}
	fresh := func() time.Duration {
		s.Run(b, "js", "--reset")
		return command(b, s.World, "2", "js", "1 + 1")()
	}
	beside("js, a new session", 20, fresh, command(b, s.World, "2", "js", "1 + 1"), "one that is running")

	s.Run(b, "js", fmt.Sprintf("const tabs = await chrome.tabs.query({}), tab = await browser.tabs.get(%d)", s.live))
	beside("js, a sum over tabs in a variable", 20,
		command(b, s.World, "", "js", "tabs.filter(t => t.discarded).length"),
		command(b, s.World, "discarded", "call", "tabs.query", "[{}]"), "asking the browser again")
	beside("js, one evaluate", 20,
		command(b, s.World, "2", "js", "tab.evaluate('1 + 1')"),
		command(b, s.World, "2", "eval", s.live, "1 + 1"), "`eval`")

	one := command(b, s.World, "windowId", "call", "tabs.get", fmt.Sprintf("[%d]", s.live))
	each := func() (took time.Duration) {
		for range calls {
			took += one()
		}
		return took
	}
	loop := fmt.Sprintf("for (let i = 0; i < %d; i++) await chrome.tabs.get(tab.id)", calls)
	beside(fmt.Sprintf("js, %d calls in turn", calls), 5, command(b, s.World, "windowId", "js", loop), each, "`call` for each")
}
