package model

// TabNavigated comes from an extension that can reach pages, with a Navigation. It follows the
// TabUpdated that has the new address, and changes nothing in the mirror.
const TabNavigated = "tabtiller.onNavigated"

// Navigation says how a tab's top frame came to an address.
type Navigation struct {
	Tab TabID `json:"tabId"`
	// How is "load", "reload" or "redirect", or else one of the two that keep the document.
	How string `json:"how"`
	// Cause, where the browser says, is "typed", "bookmark", "form", "history" (back or
	// forward), "server" or "page".
	Cause string `json:"cause,omitempty"`
	URL   string `json:"url"`
}

// The values of Navigation.How that keep the document. Chrome does not tell replaceState
// from pushState.
const (
	PushState = "pushState"
	Fragment  = "fragment"
)

// InPage reports whether the address changed and no page was loaded.
func (n Navigation) InPage() bool { return n.How == PushState || n.How == Fragment }
