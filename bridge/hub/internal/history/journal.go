package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/model/plan"
)

// The journal is a line with the format version, then one record a line.
// Appending costs microseconds where replacing a file costs a disk sync, and
// only a step that closes tabs has to wait for one.
type journal struct {
	path string
	file *os.File // nil when the journal has to be written afresh
	size int
	// refusal is why the file on disk must be left as it is.
	refusal error
}

type record struct {
	Put    *Step     `json:"put,omitempty"`
	Drop   int       `json:"drop,omitempty"`
	Run    string    `json:"run,omitempty"`
	Remade *plan.IDs `json:"remade,omitempty"`
}

func encode(v any) []byte {
	line, _ := json.Marshal(v) // Records hold only numbers, strings and times.
	return append(line, '\n')
}

// Open reads the history at path. The log is always usable; an error says what
// could not be read, and where that was kept.
func Open(path string) (*Log, error) {
	l := &Log{journal: journal{path: path}, remade: map[string]plan.IDs{}}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	}
	if err == nil {
		err = l.replay(data)
	}
	if errors.Is(err, store.ErrDamaged) {
		aside, failure := store.SetAside(path)
		if failure == nil {
			return l, errors.Join(fmt.Errorf("%w; it is kept as %s, and the steps that could be read can be undone", err, aside), l.rewrite())
		}
	}
	l.journal.refusal = err
	if err == nil && bytes.HasSuffix(data, []byte("\n")) {
		l.journal.size = len(data)
		l.journal.file, _ = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0) // The first write tries again, and reports.
	}
	return l, err
}

func (l *Log) replay(data []byte) error {
	head, rest, _ := bytes.Cut(data, []byte("\n"))
	damage := store.CheckFormat(l.journal.path, head)
	if errors.Is(damage, store.ErrNewer) {
		return damage
	}
	for line := range bytes.Lines(rest) {
		var r record
		switch err := json.Unmarshal(line, &r); {
		case err != nil && !bytes.HasSuffix(line, []byte("\n")):
			// A crash tore the last record, so what it announced never began.
		case err != nil || r.Put != nil && !r.Put.wellFormed():
			damage = fmt.Errorf("%s %w: a record cannot be read", l.journal.path, store.ErrDamaged)
		case r.Put != nil:
			l.put(entry{*r.Put, append(bytes.TrimSpace(bytes.Clone(line)), '\n')})
		case r.Remade != nil:
			l.ids(r.Run).Add(*r.Remade)
		default:
			l.drop(r.Drop)
		}
	}
	return damage
}

func (s Step) wellFormed() bool {
	return !slices.ContainsFunc(s.Parts, func(p Part) bool {
		return slices.Contains(p.Change.Before.Strips, nil) || slices.Contains(p.Change.After.Strips, nil)
	})
}

func (l *Log) write(line []byte, durable bool) error {
	j := &l.journal
	if j.refusal != nil {
		return j.refusal
	}
	if j.file == nil || j.size > 4*maxBytes {
		return l.rewrite()
	}
	n, err := j.file.Write(line)
	j.size += n
	if err == nil && durable {
		// A file that was deleted would take the record and sync it without complaint.
		named, _ := os.Stat(j.path)
		if open, _ := j.file.Stat(); !os.SameFile(named, open) {
			return l.rewrite()
		}
		err = j.file.Sync()
	}
	if err != nil {
		return l.rewrite()
	}
	return nil
}

// encodeAll returns a journal that holds only what is in memory.
func (l *Log) encodeAll() []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	data, runs := encode(store.Current), map[string]bool{}
	for _, e := range l.entries {
		data = append(data, e.line...)
		for _, part := range e.Parts {
			runs[part.Run] = true
		}
	}
	maps.DeleteFunc(l.remade, func(run string, _ plan.IDs) bool { return !runs[run] })
	for run, ids := range l.remade {
		data = append(data, encode(record{Run: run, Remade: &ids})...)
	}
	return data
}

// rewrite replaces the journal with encodeAll.
func (l *Log) rewrite() error {
	l.closeFile()
	err := store.WriteFile(l.journal.path, l.encodeAll())
	if err == nil {
		l.journal.size = 0
		l.journal.file, err = os.OpenFile(l.journal.path, os.O_WRONLY|os.O_APPEND, 0)
	}
	return err
}

func (l *Log) closeFile() {
	if l.journal.file != nil {
		l.journal.file.Close()
		l.journal.file = nil
	}
}

// Close closes the journal.
func (l *Log) Close() {
	l.disk.Lock()
	defer l.disk.Unlock()
	l.closeFile()
}
