package browsertest

import (
	"cmp"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/extension"
)

// Stir makes random changes in the browser, past the hub, and returns how many
// of them Chrome took. Only with churn does it open and close tabs.
func (w *World) Stir(tb testing.TB, random *rand.Rand, changes int, churn bool) (made int) {
	tb.Helper()
	dice := make([][4]uint16, changes)
	for i := range dice {
		for j := range dice[i] {
			dice[i][j] = uint16(random.Uint32())
		}
	}
	w.Chrome(tb, &made, `
		const [dice, churn, site] = [%s, %s, %s];
		let made = 0;
		for (const [kind, x, y, z] of dice) {
			const [tabs, groups] = [await chrome.tabs.query({}), await chrome.tabGroups.query({})];
			const pick = (list, n) => list[n %% list.length];
			const [tab, other, group] = [pick(tabs, x), pick(tabs, y), pick(groups, z)];
			const changes = [
				() => chrome.tabs.move(tab.id, {index: other.index}),
				() => chrome.tabs.move([tab.id, pick(tabs, z).id], {windowId: other.windowId, index: other.index}),
				() => chrome.tabs.group({tabIds: [tab.id, other.id], createProperties: {windowId: other.windowId}}),
				() => chrome.tabs.group({tabIds: tab.id, groupId: group.id}),
				() => chrome.tabs.ungroup(tab.id),
				() => chrome.tabs.update(tab.id, {pinned: !tab.pinned}),
				() => chrome.tabs.update(tab.id, {active: true}),
				() => chrome.tabs.update(tab.id, {muted: !tab.mutedInfo.muted}),
				() => chrome.tabGroups.move(group.id, {windowId: other.windowId, index: -1}),
				() => chrome.tabGroups.update(group.id, {title: "g" + y, color: pick(["red", "blue", "cyan"], x), collapsed: y %% 3 === 0}),
				() => new Set(tabs.map((t) => t.windowId)).size < 4 ? chrome.windows.create({tabId: tab.id}) : chrome.windows.update(tab.windowId, {focused: true}),
				() => tab.status === "complete" && !tab.active && chrome.tabs.discard(tab.id),
			];
			if (churn) changes.push(
				() => chrome.tabs.create({url: site + "n" + x, windowId: tab.windowId, index: tab.index, active: y %% 2 === 0}),
				() => tabs.length > 8 && chrome.tabs.remove(tab.id),
			);
			try {
				await pick(changes, kind)();
				made++;
			} catch {
				// Chrome refuses some, often after doing half.
			}
		}
		return made;`, dice, churn, w.Address(""))
	return made
}

// StopWorker stops the extension's worker, as Chrome may at any time, and wakes
// it again with a tab that opens and closes.
func (w *World) StopWorker(tb testing.TB) {
	tb.Helper()
	ctx := Context(tb)
	Must(tb, w.Browser.StopWorker(ctx, extension.ID))
	var target struct {
		TargetID string `json:"targetId"`
	}
	Must(tb, w.Browser.CDP(ctx, "", "Target.createTarget", map[string]any{"url": "about:blank", "background": true}, &target))
	Must(tb, w.Browser.CDP(ctx, "", "Target.closeTarget", target, nil))
}

// Seed is 0 unless TABTILLER_SEED asks for other random choices.
func Seed(tb testing.TB) uint64 {
	tb.Helper()
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("TABTILLER_SEED"), "0"), 10, 64)
	Must(tb, err)
	return seed
}
