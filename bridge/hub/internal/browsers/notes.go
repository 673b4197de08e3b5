package browsers

import (
	"time"

	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/model"
)

// notesFile keeps a browser's notes across restarts of the hub. They are void once
// its run has ended.
type notesFile struct {
	store.Format
	Run   string      `json:"run"`
	Notes model.Notes `json:"notes"`
}

func (r *Registry) notesPath(id string) string { return r.paths.InState("notes", id+".json") }

// loadNotes returns what an earlier hub noted in a run.
func (r *Registry) loadNotes(id, run string) (model.Notes, error) {
	var saved notesFile
	if _, err := load(r.notesPath(id), &saved); err != nil || saved.Run != run {
		return model.Notes{}, err
	}
	return saved.Notes, nil
}

// PublishNotes tells everyone of a change to the notes that does not need saving.
func (b *Browser) PublishNotes(tx *Tx) {
	// The ids and sessions of a run that has ended would mean others now.
	if b.Ended(tx) {
		tx.Notify()
		return
	}
	e := model.NewEvent(model.NotesChanged, b.mirror.Notes)
	e.Time = time.Now().UnixMilli()
	tx.Publish(b, e)
	for _, o := range b.registry.observers {
		if o.NotesChanged != nil {
			o.NotesChanged(tx, b)
		}
	}
}

// NotesChanged is PublishNotes, and has the notes saved soon.
func (b *Browser) NotesChanged(tx *Tx) {
	b.PublishNotes(tx)
	b.notesUnsaved = true
	b.registry.unsaved.Trigger()
}

// EditNotes lets edit change the notes in a transaction, tells everyone, and returns
// once they are on disk.
func (b *Browser) EditNotes(edit func(*Tx, *model.Browser)) error {
	b.registry.Do(func(tx *Tx) {
		edit(tx, b.mirror)
		b.PublishNotes(tx)
	})
	return b.saveNotes()
}

func (b *Browser) saveNotes() error {
	r := b.registry
	r.saving.Lock()
	defer r.saving.Unlock()
	var saved *notesFile
	r.Do(func(tx *Tx) {
		b.notesUnsaved = false
		// The file belongs to the profile's latest run.
		if !b.Ended(tx) {
			saved = &notesFile{store.Current, b.Run, b.mirror.Notes.Lasting(b.mirror)}
		}
	})
	if saved == nil {
		return nil
	}
	path := r.notesPath(b.ID)
	readOnly, err := load(path, &notesFile{})
	if !readOnly {
		err = store.Write(path, saved)
	}
	r.Do(func(tx *Tx) { tx.Report("saving "+path, err) })
	return err
}
