package browsers

import (
	"github.com/tabtiller/tabtiller/model"
)

// Observer is how another part of the hub follows the browsers. Any field may be nil.
type Observer struct {
	// Greeting is called once a new connection's browser is known and before it is
	// read, and Greeted after. These two run outside any transaction, and may wait.
	Greeting, Greeted func(*Conn)
	// Synced follows each fresh reading of a browser, and Left the end of its connection.
	Synced, Left func(*Tx, *Conn)
	// Before and After surround the applying of each event to the mirror.
	Before, After func(*Tx, *Conn, *Event)
	// Missed is called for each tab that a fresh reading lacks, while the mirror still has it.
	Missed func(*Tx, *Conn, *model.Tab)
	// NotesChanged follows each change to a browser's notes.
	NotesChanged func(*Tx, *Browser)
}

// Event is one of the mirror's events, decoded.
type Event struct {
	model.Decoded
	// Targeted says that the action in By was told to move just this tab.
	Targeted bool
}
