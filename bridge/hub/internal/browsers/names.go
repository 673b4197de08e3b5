package browsers

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/settings"
	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

const namesFile = "browsers.json"

// names is the lasting name of every browser that has ever connected.
type names struct {
	store.Format
	ByID map[string]string `json:"names"`
	// Expected lists the browsers that were connected last. A new hub gives them a
	// moment to find it, so that its first answer is not half the truth.
	Expected []string `json:"expected"`

	// readOnly is why the file must be left as it is, or nil.
	readOnly error
}

// load reads one of the hub's files. A damaged one is set aside, and the error says
// so. With readOnly set, the file must not be overwritten.
func load(path string, v any) (readOnly bool, err error) {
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

func loadNames(paths settings.Paths) (n names, err error) {
	readOnly, err := load(paths.InState(namesFile), &n)
	if readOnly {
		n.readOnly = err
	}
	if n.ByID == nil {
		n.ByID = map[string]string{}
	}
	return n, err
}

func (tx *Tx) saveNamesSoon() {
	// A hub that is stopping sees every browser leave, and the next one should expect them.
	if tx.registry.ctx.Err() == nil {
		tx.namesUnsaved = true
		tx.registry.unsaved.Trigger()
	}
}

func (r *Registry) saveNames() (err error) {
	r.saving.Lock()
	defer r.saving.Unlock()
	saved := names{Format: store.Current}
	r.Do(func(tx *Tx) {
		tx.namesUnsaved = false
		err = tx.names.readOnly
		saved.ByID = maps.Clone(tx.names.ByID)
		for _, b := range tx.browsers {
			if b.connected || r.ctx.Err() != nil && time.Since(b.leftAt) < returnTime {
				saved.Expected = append(saved.Expected, b.ID)
			}
		}
	})
	if err == nil {
		err = store.Write(r.paths.InState(namesFile), saved)
	}
	r.Do(func(tx *Tx) { tx.Report("saving browser names", err) })
	return err
}

// assign returns a browser's name, giving it its brand's if it has none.
func (n names) assign(id, brand string) string {
	brand = cmp.Or(fmt.Sprintf("%.40s", model.Clean(brand)), "Browser")
	name := brand
	for number := 2; n.ByID[id] == ""; number++ {
		if n.idOf(name) == "" {
			n.ByID[id] = name
		}
		name = fmt.Sprintf("%s %d", brand, number)
	}
	return n.ByID[id]
}

// idOf returns the id of the browser that has a name, or "".
func (n names) idOf(name string) string {
	for id, given := range n.ByID {
		if strings.EqualFold(given, name) {
			return id
		}
	}
	return ""
}

// Name returns the name of a browser that has ever connected, or "".
func (tx *Tx) Name(id string) string { return tx.names.ByID[id] }

// Absent returns the ids of the browsers that have connected at some time, and are not connected now.
func (tx *Tx) Absent() []string {
	connected := func(id string) bool { return tx.browsers[id] != nil && tx.browsers[id].connected }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(tx.names.ByID)), connected)
}

// Rename answers wire.OpName.
func (r *Registry) Rename(req rpc.Request, rename wire.NameRequest) (none wire.None, err error) {
	name := strings.TrimSpace(model.Clean(rename.Name))
	if name == "" || len(name) > 100 {
		return none, model.Errorf(model.Usage, "a browser's name is 1 to 100 bytes long")
	}
	c, err := r.FindOne(req, rename.Browser)
	if err != nil {
		return none, err
	}
	err = r.Try(func(tx *Tx) error {
		otherID := tx.names.idOf(name)
		if other := tx.browsers[otherID]; other != nil && other != c.Browser && other.connected {
			return model.Errorf(model.Usage, "another connected browser is called %q", name)
		}
		// A profile that is gone, or was set up afresh, must not hold its name for ever.
		delete(tx.names.ByID, otherID)
		tx.names.ByID[c.Browser.ID] = name
		c.Mirror(tx).Name = name
		tx.republish()
		return nil
	})
	if err != nil {
		return none, err
	}
	return none, r.saveNames()
}
