package browsertest

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/extension"
	"github.com/tabtiller/tabtiller/model"
)

// Chrome runs the body of an async function in the extension's worker, through
// DevTools and so past the hub. It is formatted with args, each written as JSON
// for a %s. Result takes what it returns, and may be nil.
func (w *World) Chrome(tb testing.TB, result any, body string, args ...any) {
	tb.Helper()
	for i, arg := range args {
		encoded, err := json.Marshal(arg)
		Must(tb, err)
		args[i] = encoded
	}
	if len(args) > 0 {
		body = fmt.Sprintf(body, args...)
	}
	Must(tb, w.Browser.EvalInWorker(Context(tb), extension.ID, "(async () => {"+body+"})()", result))
}

// Truth asks Chrome for its windows, groups and tabs.
func (w *World) Truth(tb testing.TB) *model.Browser {
	tb.Helper()
	var truth struct {
		Windows []*model.Window
		Groups  []*model.Group
	}
	w.Chrome(tb, &truth, `const [windows, groups] = await Promise.all([chrome.windows.getAll({populate: true}), chrome.tabGroups.query({}).catch(() => [])]);
		return {windows, groups}`)
	b := &model.Browser{}
	b.SetWindows(slices.DeleteFunc(truth.Windows, func(w *model.Window) bool { return len(w.Tabs) == 0 }))
	for _, g := range truth.Groups {
		b.SetGroup(g)
	}
	return b
}

// Tab asks Chrome for the first tab that shows the page with this name.
func (w *World) Tab(tb testing.TB, name string) *model.Tab {
	tb.Helper()
	for t := range w.Truth(tb).Tabs() {
		if nameOf(t) == name {
			return t
		}
	}
	tb.Fatalf("no tab shows %q", name)
	return nil
}

// ID is the id of Tab.
func (w *World) ID(tb testing.TB, name string) model.TabID {
	tb.Helper()
	return w.Tab(tb, name).ID
}

// nameOf is the inverse of Site.Address. Other pages go by their URLs.
func nameOf(t *model.Tab) string {
	address, err := url.Parse(t.Address())
	if err != nil || !model.Within(address.Hostname(), "localhost") {
		return t.Address()
	}
	name, _ := strings.CutPrefix(address.RequestURI(), "/")
	if address.Fragment != "" {
		name += "#" + address.Fragment
	}
	if host, ok := strings.CutSuffix(address.Hostname(), ".localhost"); ok {
		name += "@" + host
	}
	return model.Unescape(name)
}

// Mirrored waits until the hub has a mirror that agrees with Chrome in
// everything that tabtiller shows or plans on.
func (w *World) Mirrored(tb testing.TB) {
	tb.Helper()
	Eventually(tb, func() error {
		// A new client, unlike an old one, starts a hub that was stopped.
		client := w.NewClient()
		defer client.Close()
		state, err := client.State(Context(tb))
		if err != nil {
			return err
		}
		truth, mirrors := Dump(w.Truth(tb)), ""
		for _, b := range state.Browsers {
			if Dump(b) == truth {
				return nil
			}
			mirrors += Dump(b)
		}
		return fmt.Errorf("the mirror has\n%s\nand Chrome\n%s", mirrors, truth)
	})
}

// Dump writes out a browser in full, for comparing.
func Dump(b *model.Browser) string {
	var text strings.Builder
	for _, w := range b.Windows {
		fmt.Fprintf(&text, "window %d %s\n", w.ID, w.Type)
		for _, t := range w.Tabs {
			fmt.Fprintf(&text, "  %d in %d %s %q group=%d pinned=%t active=%t muted=%t discarded=%t %s\n",
				t.ID, t.WindowID, t.Address(), t.Title, t.GroupID, t.Pinned, t.Active, t.MutedInfo.Muted, t.Discarded, t.Status)
		}
	}
	fmt.Fprintf(&text, "%d groups\n", len(b.Groups))
	for _, g := range b.OrderedGroups() {
		fmt.Fprintf(&text, "  %+v\n", *g)
	}
	return text.String()
}

// InPage evaluates JavaScript in the page with this name, through DevTools and as
// if after a click. It returns the DevTools session, which stays attached.
func (w *World) InPage(tb testing.TB, result any, name, js string) (session string) {
	tb.Helper()
	ctx := Context(tb)
	var targets struct {
		TargetInfos []struct{ TargetID, URL string }
	}
	Must(tb, w.Browser.CDP(ctx, "", "Target.getTargets", nil, &targets))
	i := slices.IndexFunc(targets.TargetInfos, func(t struct{ TargetID, URL string }) bool { return t.URL == w.Address(name) })
	if i < 0 {
		tb.Fatalf("no page shows %q", name)
	}
	var attached struct{ SessionID string }
	Must(tb, w.Browser.CDP(ctx, "", "Target.attachToTarget", map[string]any{"targetId": targets.TargetInfos[i].TargetID, "flatten": true}, &attached))
	evaluated := struct{ Result struct{ Value any } }{}
	evaluated.Result.Value = result
	Must(tb, w.Browser.CDP(ctx, attached.SessionID, "Runtime.evaluate", map[string]any{"expression": js, "userGesture": true, "awaitPromise": true, "returnByValue": true}, &evaluated))
	return attached.SessionID
}
