package keymap

// Far is more lines than any list has.
const Far = 1 << 30

// ScrollActions are the actions that Scroll knows.
var ScrollActions = []Action{"down", "up", "page_down", "page_up", "top", "bottom"}

// Scroll returns how many lines an action moves down, or up if negative, in a view
// of a height. It returns 0 for an action that does not scroll.
func (a Action) Scroll(height int) int {
	halfPage := max(1, height/2)
	switch a {
	case "down":
		return 1
	case "up":
		return -1
	case "page_down":
		return halfPage
	case "page_up":
		return -halfPage
	case "bottom":
		return Far
	case "top":
		return -Far
	}
	return 0
}
