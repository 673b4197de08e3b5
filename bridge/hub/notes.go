package hub

import (
	"cmp"
	"time"

	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/model"
)

// savedNotes keeps a browser's notes across restarts of the hub. They are void
// once its run has ended.
type savedNotes struct {
	store.Format
	Run   string      `json:"run"`
	Notes model.Notes `json:"notes"`
}

func (h *Hub) notesFile(id string) string { return h.Paths.InState("notes", id+".json") }

// notesTopic is the topic of the problem that a browser's notes could not be read.
func notesTopic(id string) string { return "notes of " + id }

// loadNotes returns an empty mirror with what was noted in this run.
func (h *Hub) loadNotes(id, run string) (*model.Browser, error) {
	var saved savedNotes
	_, err := load(h.notesFile(id), &saved)
	if err != nil || saved.Run != run {
		saved.Notes = model.Notes{}
	}
	return &model.Browser{ID: id, Run: run, Notes: saved.Notes}, err
}

// editNotes lets edit change the mirror's notes with mu held, tells the clients,
// and returns once the notes are on disk.
func (b *browser) editNotes(edit func(*model.Browser)) error {
	b.View(func(m *model.Browser) {
		edit(m)
		b.publishNotes()
	})
	return b.saveNotes()
}

// publishNotes tells the clients of changed notes. The caller holds mu.
func (b *browser) publishNotes() {
	e := model.NewEvent(model.NotesChanged, b.mirror.Notes)
	e.Time = time.Now().UnixMilli()
	b.publish(e)
}

func (b *browser) saveNotes() error {
	b.hub.saving.Lock()
	defer b.hub.saving.Unlock()
	var path string
	saved := savedNotes{Format: store.Current}
	b.hub.locked(func() {
		// Work that outlasts its connection must not save its stale notes over a later one's.
		m := cmp.Or(b.hub.browsers[b.mirror.ID], b).mirror
		path, saved.Run, saved.Notes = b.hub.notesFile(m.ID), m.Run, m.Notes.Lasting(m)
	})
	refused, err := load(path, &savedNotes{})
	if !refused {
		err = store.Write(path, saved)
	}
	b.hub.locked(func() { b.hub.report("saving "+path, err) })
	return err
}
