package plan

import "github.com/tabtiller/tabtiller/model"

// Reverse returns the wish that takes the change back in b, which is in the
// arrangement now. Unfinished says that the change, or an earlier reversal of
// it, may have stopped anywhere.
func (c Change) Reverse(b *model.Browser, now Arrangement, unfinished bool) (Wish, Conflicts) {
	var w Wish
	var conflicts Conflicts
	w.Arrangement, conflicts = Edit{From: c.After, To: c.Before, Force: unfinished}.Rebase(now)
	w.Open = map[model.TabID]Page{}
	w.Reused = map[model.TabID]Page{}
	for id, page := range c.Closed {
		page.Asleep = page.Asleep || len(c.Closed) > AwakeLimit
		if b.Tab(id) == nil {
			w.Open[id] = page
		} else {
			w.Reused[id] = page
		}
	}
	live := now.places()
	for _, s := range c.After.Strips {
		for i, slot := range s.Slots {
			page, opened := c.Opened[slot.Tab]
			t := b.Tab(slot.Tab)
			if !opened || t == nil {
				continue
			}
			inPlace := live[t.ID].sameApartFromIndex(place{slot, s.Window, i}) || unfinished && (slot.Pinned || !t.Pinned)
			if inPlace && !t.Edited && sameSite(page.URL, t.Page().URL) {
				w.Close = append(w.Close, t.ID)
			} else {
				// The person has made this tab their own.
				conflicts.Moved = append(conflicts.Moved, t.ID)
			}
		}
	}
	for _, id := range c.Slept {
		if t := b.Tab(id); t != nil && t.Asleep() {
			w.Reload = append(w.Reload, id)
		}
	}
	for _, id := range c.Woke {
		if t := b.Tab(id); CanSleep(t) && InUse(t) {
			conflicts.Moved = append(conflicts.Moved, id)
		} else if CanSleep(t) {
			w.Sleep = append(w.Sleep, id)
		}
	}
	return w, conflicts
}

// CanSleep reports whether a tab can be discarded. One whose URL has not
// committed would come back empty.
func CanSleep(t *model.Tab) bool { return t != nil && !t.Shown() && !t.Asleep() && t.URL != "" }

// InUse reports whether discarding a tab would lose typed text or stop a sound.
func InUse(t *model.Tab) bool { return t.Edited || t.Audible }

func sameSite(a, b string) bool { return model.Site(model.Host(a)) == model.Site(model.Host(b)) }
