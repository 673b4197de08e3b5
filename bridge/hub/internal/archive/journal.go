package archive

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model/finder"
	"github.com/tabtiller/tabtiller/model/intent"
)

// maxBytes holds over half a million tabs. Past it the oldest go.
const maxBytes = 256 << 20

// journal is a line with the format version, and then a line for each tab. Lines stand
// alone, so one that is damaged costs no other.
type journal struct {
	path string
	// generation counts the times that it has been rewritten.
	generation int
	// oldest is the time of its oldest tab, once that is known.
	oldest time.Time
}

func encode(data []byte, v any) []byte {
	line, _ := json.Marshal(v) // Only a time beyond the year 9999 fails, and leaves an empty line.
	return append(append(data, line...), '\n')
}

func (j *journal) size() int64 {
	info, err := os.Stat(j.path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// open opens the file, unless a newer tabtiller wrote it.
func (j *journal) open(flag int) (*os.File, error) {
	const maxHead = 1000
	file, err := os.OpenFile(j.path, flag, 0o600)
	if err != nil {
		return nil, err
	}
	head, _ := bufio.NewReader(io.NewSectionReader(file, 0, maxHead)).ReadSlice('\n') // The lines behind a damaged first one are still good.
	if err := store.CheckFormat(j.path, head); errors.Is(err, store.ErrNewer) {
		file.Close()
		return nil, err
	}
	return file, nil
}

func (j *journal) append(tabs []intent.ClosedTab) error {
	if len(tabs) == 0 {
		return nil
	}
	file, err := j.open(os.O_RDWR | os.O_APPEND | os.O_CREATE)
	if err != nil {
		return err
	}
	defer file.Close()
	var data []byte
	last := make([]byte, 1)
	if size := j.size(); size == 0 {
		data = encode(nil, store.Current)
	} else if _, err := file.ReadAt(last, size-1); err != nil || last[0] != '\n' {
		data = []byte{'\n'} // It ends a line that a crash tore.
	}
	for _, t := range tabs {
		data = encode(data, t)
	}
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.Sync()
}

// read returns the tabs from an offset on, and the offset of the end.
func (j *journal) read(offset int64) (tabs []intent.ClosedTab, end int64, err error) {
	const pieceSize = 2 << 20
	file, err := j.open(os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	} else if err != nil {
		return nil, offset, err
	}
	defer file.Close()
	size := j.size() - offset
	tabs = make([]intent.ClosedTab, 0, size/250)
	lines := bufio.NewReaderSize(io.NewSectionReader(file, offset, size), int(min(size, pieceSize)))
	for end = offset; err == nil; {
		// A piece at a time, so that the whole file is never in memory beside its tabs.
		var piece [][]byte
		for limit := end + pieceSize; end < limit && err == nil; {
			var line []byte
			line, err = lines.ReadBytes('\n')
			end += int64(len(line))
			piece = append(piece, line)
		}
		tabs = append(tabs, decode(piece)...)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return tabs, end, err
}

// decode returns the tabs of those lines that can be read.
func decode(lines [][]byte) []intent.ClosedTab {
	tabs := make([]intent.ClosedTab, len(lines))
	finder.Parallel(len(lines), func(i int) {
		if wire.Unmarshal(bytes.TrimSpace(lines[i]), &tabs[i]) != nil {
			tabs[i].URL = ""
		}
	})
	return slices.DeleteFunc(tabs, func(t intent.ClosedTab) bool { return t.URL == "" })
}

// expire removes the tabs from before a time. It rewrites the file at most once a day,
// so readers must pass over those that it leaves.
func (j *journal) expire(before time.Time) error {
	if j.oldest.IsZero() {
		j.oldest = j.firstTime()
	}
	size := j.size()
	if size <= maxBytes && (j.oldest.IsZero() || j.oldest.After(before.Add(-24*time.Hour))) {
		return nil
	}
	tabs, _, err := j.read(0)
	if err != nil {
		return err
	}
	if size > maxBytes {
		tabs = tabs[len(tabs)/4:]
	}
	return j.rewrite(slices.DeleteFunc(tabs, func(t intent.ClosedTab) bool { return t.Time.Before(before) }))
}

// firstTime returns the time of the first tab, or zero if there is none.
func (j *journal) firstTime() time.Time {
	file, err := j.open(os.O_RDONLY)
	if err != nil {
		return time.Time{}
	}
	defer file.Close()
	for lines := bufio.NewReader(file); err == nil; {
		var line []byte
		line, err = lines.ReadBytes('\n')
		if tabs := decode([][]byte{line}); len(tabs) > 0 {
			return tabs[0].Time
		}
	}
	return time.Time{}
}

func (j *journal) purge(purge intent.Purge) error {
	tabs, _, err := j.read(0)
	all := len(tabs)
	tabs = slices.DeleteFunc(tabs, func(t intent.ClosedTab) bool { return purge(&t) })
	if err != nil || len(tabs) == all {
		return err
	}
	return j.rewrite(tabs)
}

// rewrite replaces the file with one that has these tabs, the oldest first.
func (j *journal) rewrite(tabs []intent.ClosedTab) error {
	slices.SortStableFunc(tabs, func(x, y intent.ClosedTab) int { return x.Time.Compare(y.Time) })
	data := encode(nil, store.Current)
	for _, t := range tabs {
		data = encode(data, t)
	}
	j.generation++
	j.oldest = time.Time{}
	return store.WriteFile(j.path, data)
}

func (j *journal) remove() error {
	err := os.Remove(j.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	j.generation++
	j.oldest = time.Time{}
	return err
}
