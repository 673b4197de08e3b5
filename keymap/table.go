// Package keymap is the one table of the terminal UI's actions. Dispatch, the
// footer, the help and the key reference all read it, with the user's overrides.
package keymap

// Action names something that a key does. It is the name used in config.toml.
type Action string

// Mode is a set of the states in which the screen takes keys.
type Mode uint

// The modes.
const (
	Browse     Mode = 1 << iota // the tree, with nothing open over it
	Move                        // choosing a drop point
	Tidy                        // the tidy menu
	Color                       // the colour picker
	Dialog                      // a question, or text to read
	Typing                      // a prompt, or a list that filters as you type
	Finder                      // the finder, which is typed into as well
	Events                      // the events pane
	Preview                     // the preview pane
	Layouts                     // the list of layouts and backups
	LayoutTabs                  // the tabs of one layout
	Sessions                    // the list of sessions
	Proposal                    // the groups that are proposed by topic
	Review                      // the tabs that are proposed for closing

	// Panes are the modes that share the main screen.
	Panes = Browse | Events | Preview
	// Text are the modes in which letters are text.
	Text = Typing | Finder
	// Lists are the modes with a cursor, whose moves take a count.
	Lists = Panes | Move | Tidy | Dialog | layoutScreens | Sessions | Proposal | Review

	trees         = Browse | LayoutTabs
	layoutScreens = Layouts | LayoutTabs
	cancellable   = Move | Tidy | Color | Dialog | Text | Events | layoutScreens | Sessions | Proposal | Review
)

// Rows is a set of the things that an action can be aimed at.
type Rows uint

// What the cursor can be on. Marks take the place of the cursor's row.
const (
	Nothing Rows = 1 << iota
	LooseTab
	GroupedTab
	GroupRow
	WindowRow
	BrowserRow
	Marks
	StashRow

	tab      = LooseTab | GroupedTab
	inGroup  = GroupedTab | GroupRow
	inWindow = tab | GroupRow | WindowRow
	anyRow   = inWindow | BrowserRow
	tabs     = anyRow | Marks
)

// Binding is one line of the table.
type Binding struct {
	Action Action
	Keys   []string
	Modes  Mode
	// On is what the action is aimed at; zero if it needs nothing. Without
	// Marks in it, the action looks at the cursor's row even when there are some.
	On Rows
	// Hint is its word in the footer, shown on the rows in HintOn.
	Hint   string
	HintOn Rows
	Help   string
	// Section is its heading in the help.
	Section string
	// Local says that it changes nothing in the browser.
	Local bool
	// GivesUpKey says that it loses its default key if the config gives that key to another
	// action. Set it on new actions, so that they break nobody's config.
	GivesUpKey bool
}

func keys(names ...string) []string { return names }

func section(name string, local bool, bindings ...Binding) []Binding {
	for i := range bindings {
		b := &bindings[i]
		b.Section = name
		b.Local = local
		if b.Modes == 0 {
			b.Modes = Browse
		}
	}
	return bindings
}

// table lists the actions in the order of the help and of the footer.
func table() [][]Binding {
	return [][]Binding{
		section("Organize", false,
			Binding{Action: "show", Keys: keys("enter"), On: anyRow | StashRow, Hint: "show", HintOn: tab | StashRow, Help: "Show the tab and raise its window, or open the stash"},
			Binding{Action: "group", Keys: keys("t"), On: tabs, Hint: "group", HintOn: tab | Marks, Help: "Group: type a new name or pick a group"},
			Binding{Action: "ungroup", Keys: keys("T"), On: tabs, Hint: "ungroup", HintOn: GroupRow | Marks, Help: "Ungroup: take out of the group"},
			Binding{Action: "rename", Keys: keys("r"), On: inGroup | WindowRow | BrowserRow | StashRow, Hint: "rename", HintOn: GroupRow | WindowRow | BrowserRow | StashRow, Help: "Rename the group, window, browser or stash"},
			Binding{Action: "color", Keys: keys("c"), On: inGroup, Hint: "color", HintOn: inGroup, Help: "Color the group: then 1 to 9"},
			Binding{Action: "collapse", Keys: keys("z"), On: inGroup | Marks, Hint: "collapse", HintOn: GroupRow, Help: "Collapse or expand the group, or the marked tabs' groups"},
			Binding{Action: "dissolve", Keys: keys("ctrl+t"), On: inGroup, Help: "Dissolve the whole group and keep its tabs"},
			Binding{Action: "name_window", Keys: keys("W"), On: inWindow, Help: "Name the window"},
			Binding{Action: "move", Keys: keys("m"), On: tabs, Hint: "move", HintOn: tab | GroupRow | Marks, Help: "Move: choose a drop point in the tree"},
			Binding{Action: "move_to", Keys: keys("M"), On: tabs, Hint: "move to", HintOn: WindowRow | Marks, Help: "Move to a window, a group, a new window or another browser"},
			Binding{Action: "nudge_down", Keys: keys("J", "shift+down"), On: tabs, Help: "Nudge down, into and out of groups"},
			Binding{Action: "nudge_up", Keys: keys("K", "shift+up"), On: tabs, Help: "Nudge up, into and out of groups"},
			Binding{Action: "close", Keys: keys("x"), On: tabs | StashRow, Hint: "close", HintOn: tabs | StashRow, Help: "Close, or delete the stash"},
			Binding{Action: "close_group", Keys: keys("X"), On: inGroup, Help: "Close the whole group"},
			Binding{Action: "tidy", Keys: keys("s"), On: tabs, Hint: "tidy", HintOn: tab | WindowRow | BrowserRow | Marks, Help: "Tidy menu: group by topic, sort, close clutter and more"},
			Binding{Action: "edit", Keys: keys("E"), On: tabs | StashRow, Hint: "edit", HintOn: WindowRow | BrowserRow | StashRow, Help: "Edit as text in $EDITOR"},
			Binding{Action: "undo", Keys: keys("u"), Help: "Undo"},
			Binding{Action: "redo", Keys: keys("ctrl+r"), Help: "Redo"},
			Binding{Action: "history", Keys: keys("H"), Help: "History, and closed tabs to reopen"},
			Binding{Action: "recover", Keys: keys("b"), GivesUpKey: true, Help: "Bring back the tabs that a crash or a quit took"},
			Binding{Action: "dismiss", Keys: keys("B"), GivesUpKey: true, Help: "Stop offering the tabs that a crash or a quit took"},
		),
		section("Projects", false,
			Binding{Action: "switch", Keys: keys("P"), GivesUpKey: true, Hint: "switch", HintOn: GroupRow | StashRow, Help: "Switch to a project: a group, a named window or a stash"},
			Binding{Action: "previous_tab", Keys: keys("`"), GivesUpKey: true, Help: "Show the tab that was in front before this one"},
			Binding{Action: "stash_project", Keys: keys("d"), GivesUpKey: true, On: inGroup | WindowRow, Hint: "stash", HintOn: GroupRow | WindowRow, Help: "Stash the group or the window under its own name"},
			Binding{Action: "mark_related", Keys: keys("F"), GivesUpKey: true, On: inGroup, Hint: "find its tabs", HintOn: GroupRow, Help: "Mark the loose tabs that belong in the group"},
		),
		section("Find and mark", true,
			Binding{Action: "filter", Keys: keys("/"), Modes: Browse | Events | layoutScreens, Hint: "filter", HintOn: anyRow | Nothing, Help: "Filter as you type"},
			Binding{Action: "mark", Keys: keys("space"), Modes: trees, On: anyRow, Hint: "mark", HintOn: tabs, Help: "Mark or unmark"},
			Binding{Action: "jump", Keys: keys("f"), Hint: "find", HintOn: anyRow, Help: "Find any tab: open, saved or closed, a bookmark or history"},
			Binding{Action: "mark_range", Keys: keys("v"), On: anyRow, Help: "Mark a range"},
			Binding{Action: "mark_all", Keys: keys("ctrl+a"), Modes: trees, Help: "Mark all that is shown"},
			Binding{Action: "invert_marks", Keys: keys("V", "*"), Modes: trees, Help: "Invert the marks of all that is shown"},
		),
		section("Tabs", false,
			Binding{Action: "adopt", Keys: keys("a"), On: tabs, Hint: "adopt", HintOn: tab, Help: "Adopt into the current session, or lend to a guided adoption"},
			Binding{Action: "guided_adoption", Keys: keys("A"), Help: "Guided adoption: hold a group open until you put a tab in it"},
			Binding{Action: "release", Keys: keys("R"), On: tabs, Help: "Release from its session"},
			Binding{Action: "open", Keys: keys("o"), Hint: "open", HintOn: WindowRow | Nothing, Help: "Open a URL in this window, or in the group whose heading this is"},
			Binding{Action: "open_background", Keys: keys("O"), Help: "Open a URL in the background"},
			Binding{Action: "pin", Keys: keys("p"), On: tabs, Hint: "pin", HintOn: LooseTab, Help: "Pin or unpin"},
			Binding{Action: "copy", Keys: keys("y"), On: tabs, Hint: "copy", HintOn: tab | Marks, Help: "Copy URLs"},
			Binding{Action: "copy_markdown", Keys: keys("Y"), GivesUpKey: true, On: tabs, Help: "Copy as Markdown links"},
			Binding{Action: "mute", Keys: keys("U"), On: tabs, Help: "Mute or unmute"},
			Binding{Action: "reload", Keys: keys(".", "f5"), On: tabs, Help: "Reload"},
			Binding{Action: "sleep", Keys: keys("Z"), On: tabs, Help: "Put to sleep, freeing memory"},
			Binding{Action: "index", Keys: keys("ctrl+l"), Modes: Browse | Finder, GivesUpKey: true, Help: "Load sleeping tabs a few at a time, to search their text"},
			Binding{Action: "duplicate", Keys: keys("D"), On: tabs, Help: "Duplicate"},
		),
		section("Tidy menu", false,
			Binding{Action: "topics", Keys: keys("p"), Modes: Tidy, GivesUpKey: true, On: tabs, Help: "Group by topic"},
			Binding{Action: "review", Keys: keys("c"), Modes: Tidy, GivesUpKey: true, On: tabs, Help: "Review clutter"},
			Binding{Action: "sort_site", Keys: keys("s"), Modes: Tidy, On: tabs, Help: "Sort by site"},
			Binding{Action: "sort_title", Keys: keys("t"), Modes: Tidy, On: tabs, Help: "Sort by title"},
			Binding{Action: "sort_recent", Keys: keys("r"), Modes: Tidy, On: tabs, Help: "Sort by last use"},
			Binding{Action: "group_by_site", Keys: keys("g"), Modes: Tidy, On: tabs, Help: "Group by site"},
			Binding{Action: "dedupe", Keys: keys("d"), Modes: Tidy, On: tabs, Help: "Close duplicates"},
			Binding{Action: "sleep_all", Keys: keys("z"), Modes: Tidy, On: tabs, Help: "Sleep background tabs"},
			Binding{Action: "merge", Keys: keys("m"), Modes: Tidy, On: tabs, Help: "Merge windows"},
			Binding{Action: "apply_rules", Keys: keys("a"), Modes: Tidy, On: tabs, Help: "Apply rules"},
		),
		section("Proposals", true,
			Binding{Action: "skip", Keys: keys("space", "x"), Modes: Proposal | Review, GivesUpKey: true, Help: "Skip the group or drop the tab from it; in the review, spare the tab"},
			Binding{Action: "skip_kind", Keys: keys("X"), Modes: Review, GivesUpKey: true, Help: "In the review: spare all tabs with this reason"},
			Binding{Action: "accept_group", Keys: keys("a"), Modes: Proposal, GivesUpKey: true, Help: "Make only this group, now"},
			Binding{Action: "rename_proposed", Keys: keys("r"), Modes: Proposal, GivesUpKey: true, Help: "Rename the group"},
			Binding{Action: "color_proposed", Keys: keys("c"), Modes: Proposal, GivesUpKey: true, Help: "Color the group"},
			Binding{Action: "move_proposed", Keys: keys("m"), Modes: Proposal, GivesUpKey: true, Help: "Merge the group into another, or move the tab to one"},
			Binding{Action: "coarser", Keys: keys("<"), Modes: Proposal, GivesUpKey: true, Help: "Fewer and larger groups"},
			Binding{Action: "finer", Keys: keys(">"), Modes: Proposal, GivesUpKey: true, Help: "More and smaller groups"},
		),
		section("Finder", true,
			Binding{Action: "finder_down", Keys: keys("ctrl+j"), Modes: Finder, GivesUpKey: true, Help: "Next result"},
			Binding{Action: "finder_up", Keys: keys("ctrl+k"), Modes: Finder, GivesUpKey: true, Help: "Previous result"},
			Binding{Action: "finder_cancel", Keys: keys("ctrl+g", "ctrl+q"), Modes: Finder, GivesUpKey: true, Help: "Leave the finder"},
			Binding{Action: "find_text", Keys: keys("ctrl+t"), Modes: Finder, GivesUpKey: true, Help: "Look for the words in the pages' text, or in their titles again"},
			Binding{Action: "grant", Keys: keys("ctrl+o"), Modes: Finder, GivesUpKey: true, Help: "Ask the browser for its bookmarks and history"},
		),
		section("Panes", true,
			Binding{Action: "events", Keys: keys("e"), Modes: Panes, Help: "Show or hide the events pane"},
			Binding{Action: "preview", Keys: keys("i"), Modes: Panes, Help: "Show or hide the preview of the cursor's page"},
			Binding{Action: "next_pane", Keys: keys("tab"), Modes: Panes | layoutScreens | Proposal, Help: "To the next pane"},
			Binding{Action: "previous_pane", Keys: keys("shift+tab"), Modes: Panes, Help: "To the previous pane"},
			Binding{Action: "reread", Keys: keys("r"), Modes: Preview, Help: "In the preview: read the page again"},
		),
		section("Events pane", true,
			Binding{Action: "pause", Keys: keys("space"), Modes: Events, Help: "Events: pause, or follow again"},
			Binding{Action: "raw", Keys: keys("r"), Modes: Events, Help: "Events: show one as raw JSON"},
			Binding{Action: "only_kind", Keys: keys("f"), Modes: Events, Help: "Events: only one kind"},
			Binding{Action: "only_tab", Keys: keys("t"), Modes: Events, Help: "Events: only those of the cursor's tab"},
			Binding{Action: "noisiest", Keys: keys("n"), Modes: Events, Help: "Events: rank the noisiest tabs"},
			Binding{Action: "console", Keys: keys("c"), Modes: Events, Help: "Events: show the console of the cursor's tab, or stop"},
			Binding{Action: "watch", Keys: keys("w"), Modes: Events, Help: "Events: watch any other chrome.* event"},
			Binding{Action: "unwatch", Keys: keys("W"), Modes: Events, Help: "Events: stop a watch"},
			Binding{Action: "clear_events", Keys: keys("ctrl+l"), Modes: Events, Help: "Events: clear the list"},
		),
		section("Layouts", true,
			Binding{Action: "layouts", Keys: keys("L"), Help: "Layouts and backups: save, stash, compare and restore"},
			Binding{Action: "restore", Keys: keys("r"), Modes: layoutScreens, Help: "Restore the layout, or the part that is marked or filtered"},
			Binding{Action: "save", Keys: keys("s"), Modes: layoutScreens, Help: "Save open tabs as a layout"},
			Binding{Action: "stash", Keys: keys("S"), Modes: layoutScreens, Help: "Stash: add open tabs to a layout, then close them"},
			Binding{Action: "delete_layout", Keys: keys("x"), Modes: Layouts, Help: "Delete the layout or backup"},
			Binding{Action: "rename_layout", Keys: keys("R"), Modes: Layouts, GivesUpKey: true, Help: "Rename the layout"},
			Binding{Action: "edit_layout", Keys: keys("E"), Modes: Layouts, GivesUpKey: true, Help: "Edit the layout as text in $EDITOR"},
			Binding{Action: "others", Keys: keys("o"), Modes: layoutScreens, Help: "List the open tabs that the layout does not have"},
			Binding{Action: "earlier", Keys: keys("<"), Modes: layoutScreens, Help: "To the layout's earlier version"},
			Binding{Action: "later", Keys: keys(">"), Modes: layoutScreens, Help: "To the layout's later version"},
		),
		section("Sessions", true,
			Binding{Action: "sessions", Keys: keys("S"), Help: "Sessions: switch, rename and finish"},
			Binding{Action: "answer", Keys: keys("!"), Modes: Panes, Help: "Answer an agent that asks for a site"},
			Binding{Action: "wake", Keys: keys("w"), Help: "Wake the sleeping candidate of a guided adoption"},
			Binding{Action: "cancel_adoption", Keys: keys("ctrl+x"), Help: "Cancel a guided adoption, as esc and ctrl+c do"},
			Binding{Action: "new_session", Keys: keys("n"), Modes: Sessions, Help: "Start a session"},
			Binding{Action: "rename_session", Keys: keys("r"), Modes: Sessions, Help: "Rename the session"},
			Binding{Action: "finish_session", Keys: keys("x"), Modes: Sessions, Help: "Finish the session: close its own tabs but the marked ones, release the rest"},
			Binding{Action: "session_tabs", Keys: keys("t"), Modes: Sessions, Help: "Filter the tree to the session's tabs"},
		),
		section("Cursor", true,
			Binding{Action: "down", Keys: keys("j", "down"), Modes: Lists, Help: "Down a line"},
			Binding{Action: "up", Keys: keys("k", "up"), Modes: Lists, Help: "Up a line"},
			Binding{Action: "top", Keys: keys("g", "home"), Modes: Lists &^ (Tidy | Sessions), Help: "To the top"},
			Binding{Action: "bottom", Keys: keys("G", "end"), Modes: Lists &^ (Tidy | Sessions), Help: "To the bottom"},
			Binding{Action: "page_down", Keys: keys("ctrl+d", "pgdown"), Modes: Lists, Help: "Down half a page"},
			Binding{Action: "page_up", Keys: keys("ctrl+u", "pgup"), Modes: Lists, Help: "Up half a page"},
			Binding{Action: "next_heading", Keys: keys("]"), Modes: trees | Move, Help: "To the next group or window"},
			Binding{Action: "previous_heading", Keys: keys("["), Modes: trees | Move, Help: "To the previous group or window"},
			Binding{Action: "fold", Keys: keys("h", "left"), Modes: trees | Color | Proposal, Help: "Fold, here only"},
			Binding{Action: "unfold", Keys: keys("l", "right"), Modes: trees | Layouts | Color | Proposal, Help: "Unfold, here only"},
			Binding{Action: "fold_all", Keys: keys("-"), Modes: trees, Help: "Fold every group, then every window"},
			Binding{Action: "unfold_all", Keys: keys("+", "="), Modes: trees, Help: "Unfold everything"},
		),
		section("General", true,
			Binding{Action: "command", Keys: keys(":"), Modes: Panes, Help: "Command line: run any tabtiller command"},
			Binding{Action: "help", Keys: keys("?"), Modes: Panes, Help: "Help"},
			Binding{Action: "back", Keys: keys("esc"), Modes: Panes | cancellable, Help: "Back out one layer: overlay, slow change, marks, filter"},
			Binding{Action: "suspend", Keys: keys("ctrl+z"), Modes: Panes | cancellable, Help: "Suspend to the shell"},
			Binding{Action: "quit", Keys: keys("q"), Modes: Panes | cancellable&^Text, Help: "Quit, or leave a menu"},
		),
		section("Prompts and questions", true,
			Binding{Action: "accept", Keys: keys("enter"), Modes: cancellable, Help: "Accept"},
			Binding{Action: "yes", Keys: keys("y"), Modes: Dialog | Review, Help: "Answer yes"},
			Binding{Action: "no", Keys: keys("n"), Modes: Dialog | Review, Help: "Answer no"},
			Binding{Action: "next", Keys: keys("down", "ctrl+n"), Modes: Text, Help: "Next choice"},
			Binding{Action: "previous", Keys: keys("up", "ctrl+p", "shift+tab"), Modes: Text, Help: "Previous choice"},
			Binding{Action: "complete", Keys: keys("tab"), Modes: Text, Help: "Complete; in the finder, only move the cursor there"},
		),
	}
}
