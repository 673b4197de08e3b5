package events

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/eventlog"
	"github.com/tabtiller/tabtiller/ui/internal/picker"
)

// noise counts one open tab's events.
type noise struct {
	browser *model.Browser
	tab     *model.Tab
	total   int
	kinds   map[eventlog.Kind]int
}

// noisiest counts the listed events of each open tab, leaving out those that tabtiller
// caused. The tab with the most is first.
func (l *log) noisiest(state *model.State) (ranked []*noise) {
	byTab := map[*model.Tab]*noise{}
	for _, r := range l.records {
		b := state.Browser(r.Browser)
		if b == nil || b.Run != r.Run || b.Tab(r.Tab) == nil || r.Count == r.Caused {
			continue
		}
		tab := b.Tab(r.Tab)
		if byTab[tab] == nil {
			byTab[tab] = &noise{browser: b, tab: tab, kinds: map[eventlog.Kind]int{}}
			ranked = append(ranked, byTab[tab])
		}
		byTab[tab].total += r.Count - r.Caused
		byTab[tab].kinds[r.Kind] += r.Count - r.Caused
	}
	slices.SortStableFunc(ranked, func(a, b *noise) int { return b.total - a.total })
	return ranked
}

// summary names the commonest kinds, with their counts.
func (n *noise) summary() string {
	const most = 3
	kinds := slices.SortedFunc(maps.Keys(n.kinds), func(a, b eventlog.Kind) int {
		return cmp.Or(n.kinds[b]-n.kinds[a], cmp.Compare(a, b))
	})
	var counts []string
	for _, kind := range kinds[:min(len(kinds), most)] {
		counts = append(counts, strconv.Itoa(n.kinds[kind])+" "+string(kind))
	}
	return strings.Join(counts, ", ")
}

// pickNoisiest ranks the tabs by their events, and lists only those of the one chosen.
func (p *Pane) pickNoisiest() {
	var items []picker.Item
	for _, n := range p.log.noisiest(&p.app.Mirror.State) {
		items = append(items, picker.Item{
			Keys:     strconv.Itoa(n.total),
			Text:     n.tab.Text().Title,
			Keywords: n.tab.Text().Host,
			Detail:   n.summary(),
			Choose:   func() { p.showOnly(n.browser.ID, n.tab.ID) },
		})
	}
	if len(items) == 0 {
		p.app.ShowError("No open tab has an event of its own yet")
		return
	}
	picker.Open(p.app, &picker.Picker{
		Items: items, Title: "Noisiest tabs", Hint: "search", Verb: "its events",
		Width: 88, KeysWidth: len(items[0].Keys) + 2, DetailWidth: 36,
	})
}

func (p *Pane) showOnly(browser string, id model.TabID) {
	b := p.app.Mirror.State.Browser(browser)
	if b == nil || b.Tab(id) == nil {
		p.app.ShowError("That tab has closed")
		return
	}
	p.app.Tree.GoToTab(browser, b.Follow(id))
	p.filter = filter{cursor: true}
	p.paused = nil
}
