package extension

import (
	"slices"

	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/model"
)

// publicKey fixes the extension's ID wherever its folder is. It signs nothing.
const publicKey = "MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAxWml/Od7ftb68QeDlBxRG7MaM4YIHqVe5yciw+XCA+ug7+xeJv/ltfmFohQmA1Yucc4aUxVW7pKwNlKvRO3cv0OBJJI0rnmZRzuFQ610C/SOd/64IcHRZnctqrylqhsntJ6olIenmZyufOmJ/Tpu8ul40X2AbWh1wo8YWFy+ECLYzH4hWtOzdDUsjZpTFyQ5udD3preFbUugNdwTxNgSaI7dj1j5rwEzlute32VIWrJGdODPgtXcSh2ptvTeIJHRZEmFfdvMOVdMkQ/iRKNfc/WifO/isbsokZsmWOjIBSuf3GyOFw8ej/gB0r8ap/FAjmVC5okRlMLR4WYIFKX2qQIDAQAB"

// ID is the extension's id in every browser, and Origin that of its worker.
const (
	ID     = "jhjjgbomiclgacjfgggfilmgkibdeboc"
	Origin = "chrome-extension://" + ID
)

// Permissions returns what the extension declares under a set-up.
func Permissions(s settings.Setup) []string {
	permissions := append([]string{"alarms", "sessions", "storage", "tabGroups", "tabs"}, s.Permissions...)
	if !s.NoPages {
		permissions = append(permissions, "debugger", "scripting", "webNavigation")
	}
	slices.Sort(permissions)
	return slices.Compact(permissions)
}

func manifest(s settings.Setup) map[string]any {
	m := map[string]any{
		"manifest_version":       3,
		"name":                   "tabtiller",
		"description":            "Lets the tabtiller program on this computer see and arrange your tabs.",
		"version":                "1.0",
		"key":                    publicKey,
		"minimum_chrome_version": "137",
		"background":             map[string]any{"service_worker": "worker.js", "type": "module"},
		"icons":                  map[string]string{"16": "icon16.png", "32": "icon32.png", "48": "icon48.png", "128": "icon128.png"},
		"action":                 map[string]any{"default_popup": "popup.html"},
		"permissions":            Permissions(s),
		// No page and no other extension may send it messages.
		"externally_connectable": map[string]any{"ids": []string{ID}},
	}
	declared := func(name string) bool { return slices.Contains(s.Permissions, name) }
	m["optional_permissions"] = slices.DeleteFunc([]string{"bookmarks", "history"}, declared)
	if !s.NoPages {
		m["host_permissions"] = []string{"<all_urls>"}
		m["content_scripts"] = []map[string]any{{
			"js": []string{"guard.js", "fields.js"}, "matches": []string{"<all_urls>"}, "run_at": "document_start",
			"all_frames": true, "match_about_blank": true, "match_origin_as_fallback": true,
		}}
	}
	return m
}

// AskPage is the extension's page that asks the person for a tab or a site. All that
// it says is in the query that follows.
const AskPage = Origin + "/ask.html?"

// GrantPage is the extension's page that asks for the bookmarks and the history.
const GrantPage = Origin + "/grant.html"

// WorthReopening reports whether an address is neither blank nor one of the extension's own.
func WorthReopening(address string) bool { return !model.Blank(address) && model.Host(address) != ID }
