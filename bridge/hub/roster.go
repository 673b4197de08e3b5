package hub

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/tabtiller/tabtiller/bridge/runner"
	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

// roster is the lasting name of every browser that has ever connected.
type roster struct {
	store.Format
	Names map[string]string `json:"names"`
	// Expected lists the browsers that were connected last. A new hub gives them
	// a moment to find it, so that its first answer is not half the truth.
	Expected []string `json:"expected"`

	refusal error // why the file must be left as it is
}

// load reads one of the hub's files. A damaged one is set aside, and the error
// says so. With refused set, the file must not be overwritten.
func load(path string, v any) (refused bool, err error) {
	err = store.Read(path, v)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if errors.Is(err, store.ErrDamaged) {
		if aside, failure := store.SetAside(path); failure == nil {
			return false, fmt.Errorf("%w; it is kept as %s", err, aside)
		}
	}
	return true, err
}

func (h *Hub) loadRoster() error {
	refused, err := load(h.Paths.InState("browsers.json"), &h.roster)
	if refused {
		h.roster.refusal = err
	}
	if h.roster.Names == nil {
		h.roster.Names = map[string]string{}
	}
	return err
}

func (h *Hub) saveRoster() error {
	h.saving.Lock()
	defer h.saving.Unlock()
	saved := roster{Format: store.Current, Names: map[string]string{}}
	h.locked(func() {
		maps.Copy(saved.Names, h.roster.Names)
		for _, b := range h.connected() {
			saved.Expected = append(saved.Expected, b.mirror.ID)
		}
	})
	err := h.roster.refusal
	if err == nil {
		err = store.Write(h.Paths.InState("browsers.json"), saved)
	}
	h.locked(func() { h.report("saving the roster", err) })
	return err
}

func (h *Hub) saveRosterSoon() {
	if h.ctx.Err() == nil {
		h.tasks.Go(func() { _ = h.saveRoster() }) // It reports its own failure.
	}
}

// identify gives a newcomer its id and name, and a mirror that holds all that is
// known of its run.
func (b *browser) identify() error {
	h, id := b.hub, b.about.ID
	var namesake *browser
	h.locked(func() { namesake = h.browsers[id] })
	if namesake != nil && namesake.about.Run != b.about.Run {
		// A copied profile has the same id, and both can be open at once.
		if _, err := runner.Wait(h.ctx, namesake.peer.Ask(wire.ExtPing, nil, nil), time.Second); err == nil {
			reply, err := runner.Wait(h.ctx, b.peer.Ask(wire.ExtNewID, nil, nil), runner.CallTime)
			if err = cmp.Or(err, json.Unmarshal(reply.Body, &id)); err != nil {
				return err
			}
			b.about.ID, namesake = id, nil
		}
	}
	if id == "" || b.about.Run == "" || strings.Trim(id, "0123456789abcdefghijklmnopqrstuvwxyz-") != "" {
		return fmt.Errorf("its id %.40q is not one that the extension makes", id)
	}
	known, err := h.loadNotes(id, b.about.Run)
	h.locked(func() {
		if namesake != nil && namesake.about.Run == b.about.Run {
			known = namesake.mirror
		} else {
			h.report(notesTopic(id), err)
		}
		for _, pair := range b.about.Replaced {
			known.Replace(pair[0], pair[1])
		}
		known.Name = h.nameFor(id, b.about.Brand)
		b.mirror = known
	})
	return h.ctx.Err()
}

func (h *Hub) nameFor(id, brand string) string {
	brand = cmp.Or(fmt.Sprintf("%.40s", model.Clean(brand)), "Browser")
	for n, name := 2, brand; h.roster.Names[id] == ""; n++ {
		if h.bearer(name) == "" {
			h.roster.Names[id] = name
		}
		name = fmt.Sprintf("%s %d", brand, n)
	}
	return h.roster.Names[id]
}

// bearer returns the id of the browser that has a name, or "".
func (h *Hub) bearer(name string) string {
	for id, given := range h.roster.Names {
		if strings.EqualFold(given, name) {
			return id
		}
	}
	return ""
}

// join shows a freshly read browser to everyone. The caller holds mu.
func (h *Hub) join(b *browser) {
	if old := h.browsers[b.mirror.ID]; old != b {
		if old != nil && old.live {
			old.peer.Close()
			h.leave(old)
		}
		h.Log.Info("browser joined", "name", b.mirror.Name, "tabs", b.mirror.TabCount())
		h.report("protocol", nil)
		h.report("greeting", nil)
		h.greetingFailures = 0
		defer h.saveRosterSoon()
	}
	h.browsers[b.mirror.ID], b.live = b, true
	h.republish()
	for _, hook := range h.hooks.synced {
		hook(b)
	}
}

// leave takes a browser whose connection has ended out of sight. The caller holds mu.
func (h *Hub) leave(b *browser) {
	b.live, b.leftAt, h.lastLeft = false, time.Now(), time.Now()
	h.republish()
	for _, hook := range h.hooks.left {
		hook(b)
	}
	h.saveRosterSoon()
}
