package apiref_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tabtiller/tabtiller/bridge/apiref"
)

func lookup(t *testing.T, name string) apiref.Member {
	t.Helper()
	m, ok := apiref.Lookup(name)
	if !ok {
		t.Fatalf("%s is not in the reference", name)
	}
	return m
}

func TestEveryListedNameIsFound(t *testing.T) {
	for _, kind := range []apiref.Kind{apiref.Method, apiref.Event} {
		names := apiref.Names(kind)
		if len(names) < 100 || !slices.IsSorted(names) {
			t.Errorf("%d %s names, sorted: %v", len(names), kind, slices.IsSorted(names))
		}
		for _, name := range names {
			m := lookup(t, "chrome."+name)
			if m.Name != name || m.Kind != kind || len(m.Signatures) == 0 || !strings.Contains(m.DocURL, "#"+string(kind)+"-") {
				t.Errorf("%s: %+v", name, m)
			}
			for _, p := range m.Permissions {
				if !slices.Contains(apiref.Permissions(), p) {
					t.Errorf("%s needs %q, which is no manifest permission", name, p)
				}
			}
		}
	}
	for _, name := range []string{"", "a", "tabs", "tabs.quer", "tabs.query\tmethod", "_debugger.attach", "zzz"} {
		if _, ok := apiref.Lookup(name); ok {
			t.Errorf("found %q", name)
		}
	}
}

func TestLinksAndPermissions(t *testing.T) {
	for name, want := range map[string]string{
		"tabs.query":         "tabs#method-query []",
		"tabGroups.onMoved":  "tabGroups#event-onMoved [tabGroups]",
		"debugger.attach":    "debugger#method-attach [debugger]",
		"system.cpu.getInfo": "system/cpu#method-getInfo [system.cpu]",
		"storage.local.get":  "storage#method-StorageArea-get [storage]",
		"privacy.network.networkPredictionEnabled.set": "types#method-ChromeSetting-set [privacy]",
	} {
		m := lookup(t, name)
		if got := fmt.Sprint(m.DocURL, " ", m.Permissions); got != "https://developer.chrome.com/docs/extensions/reference/api/"+want {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestCallbackOnlyAndNeedsAnswer(t *testing.T) {
	for name, want := range map[string]bool{
		"desktopCapture.chooseDesktopMedia": true, "tabCapture.capture": true,
		"tabs.query": false, "runtime.getURL": false, "contextMenus.create": false,

		"runtime.onMessage": true, "runtime.onConnect": true, "omnibox.onInputChanged": true,
		"downloads.onDeterminingFilename": true, "printerProvider.onPrintRequested": true,
		"declarativeContent.onPageChanged": true,
		"tabs.onUpdated":                   false, "webRequest.onBeforeRequest": false, "webRequest.onAuthRequired": false,
	} {
		m := lookup(t, name)
		if m.CallbackOnly != (want && m.Kind == apiref.Method) || m.NeedsAnswer != (want && m.Kind == apiref.Event) {
			t.Errorf("%s: callback only %v, needs answer %v", name, m.CallbackOnly, m.NeedsAnswer)
		}
	}
}

func TestText(t *testing.T) {
	for name, wants := range map[string][]string{
		"tabs.update":               {"tabs.update(tabId?: number, updateProperties: UpdateProperties): Promise<Tab>", "Parameters tabId? number", "mutedInfo? MutedInfo"},
		"tabGroups.update":          {`color? string: "blue", "cyan"`, "Result result? TabGroup", "Permissions: tabGroups"},
		"webNavigation.onCompleted": {"Filter arguments filters?", "hostSuffix? string", "The listener gets details"},
		"runtime.onConnect":         {"cannot be watched"},
	} {
		page := lookup(t, name).Text()
		for _, want := range wants {
			if !strings.Contains(strings.Join(strings.Fields(page), " "), want) {
				t.Errorf("no %q in\n%s", want, page)
			}
		}
	}
}

func TestSuggest(t *testing.T) {
	for typed, want := range map[string]string{
		"tabs.qeury": "tabs.query", "chrome.tab.create": "tabs.create", "tabgroups.onupdated": "tabGroups.onUpdated",
		"tabs.captureVis": "tabs.captureVisibleTab", "getRecentlyClosed": "sessions.getRecentlyClosed",
	} {
		if got := apiref.Suggest(typed); len(got) == 0 || got[0] != want {
			t.Errorf("Suggest(%q) = %v, want %s first", typed, got, want)
		}
	}
	for _, typed := range []string{"", "nothing.likeThis"} {
		if got := apiref.Suggest(typed); len(got) > 0 {
			t.Errorf("Suggest(%q) = %v", typed, got)
		}
	}
}

func BenchmarkLookup(b *testing.B) {
	for b.Loop() {
		apiref.Lookup("tabs.query")
	}
}
