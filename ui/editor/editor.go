// Package editor hands tabs to the person's text editor and reads the edit
// back. The UI and the edit commands share it.
package editor

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/outline"
)

// Draft is an edit in progress, in a file that only the person can read.
type Draft struct {
	Path    string
	Outline *outline.Outline
}

// pattern names drafts' files. Beside one that was kept lies its outline, with outlineSuffix.
const pattern, outlineSuffix = "tabtiller-*.tabs", ".json"

// New writes tabs of b to a file. Incognito tabs never reach the disk, so they
// are left out.
func New(b *model.Browser, tabs []*model.Tab) (*Draft, error) {
	tabs = slices.DeleteFunc(slices.Clone(tabs), func(t *model.Tab) bool { return t.Incognito })
	if len(tabs) == 0 {
		return nil, model.Errorf(model.TabNotFound, "there are no tabs to edit; incognito tabs are never written to a file")
	}
	return create(outline.New(b, tabs))
}

// OfLayout writes a layout to a file.
func OfLayout(l layout.Layout) (*Draft, error) { return create(outline.OfLayout(l)) }

func create(o *outline.Outline) (*Draft, error) {
	file, err := os.CreateTemp("", pattern)
	if err != nil {
		return nil, fmt.Errorf("making the file to edit: %w", err)
	}
	d := &Draft{Path: file.Name(), Outline: o}
	_, err = file.WriteString(o.Text)
	if err = errors.Join(err, file.Close()); err != nil {
		d.Discard()
		return nil, fmt.Errorf("writing the file to edit: %w", err)
	}
	return d, nil
}

// Resume returns the draft that was kept last of those whose outline fits, or nil.
func Resume(fits func(*outline.Outline) bool) (newest *Draft) {
	names, _ := fs.Glob(os.DirFS(os.TempDir()), pattern) // The pattern is well formed.
	var kept time.Time
	for _, name := range names {
		d := &Draft{Path: filepath.Join(os.TempDir(), name), Outline: &outline.Outline{}}
		data, _ := os.ReadFile(d.Path + outlineSuffix) // Without it, the draft was not kept.
		info, err := os.Stat(d.Path + outlineSuffix)
		// Another user's file could be read only if it were not private.
		private := err == nil && (runtime.GOOS == "windows" || info.Mode().Perm()&0o077 == 0)
		if private && json.Unmarshal(data, d.Outline) == nil && fits(d.Outline) && info.ModTime().After(kept) {
			newest, kept = d, info.ModTime()
		}
	}
	return newest
}

func program(fallback string) string {
	return cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), fallback)
}

// Command returns the editor's command. As for git, the setting is a line for
// the shell, so that it may have arguments.
func (d *Draft) Command() *exec.Cmd {
	if runtime.GOOS == "windows" {
		return exec.Command("cmd", slices.Concat([]string{"/c"}, strings.Fields(program("notepad")), []string{d.Path})...)
	}
	return exec.Command("sh", "-c", program("vi")+` "$1"`, "sh", d.Path)
}

// Read returns what parse makes of a draft's text, given how the editor ended.
// Decode turns the file into text. The file is kept after any error that may leave
// work in it, and after an *outline.Mistake it can be edited again.
func Read[Edit any](d *Draft, ran error, decode func([]byte) (string, error), parse func(string) (Edit, error)) (edit Edit, err error) {
	data, err := os.ReadFile(d.Path)
	if err != nil {
		return edit, fmt.Errorf("reading the edit: %w", err)
	}
	if ran != nil {
		err = fmt.Errorf("nothing was changed: the editor %s failed (%w); $VISUAL or $EDITOR chooses another",
			program("vi"), ran)
		if string(data) != d.Outline.Text {
			return edit, fmt.Errorf("%w; %s", err, d.Keep())
		}
		d.Discard()
		return edit, err
	}
	text, err := decode(data)
	if err != nil {
		return edit, fmt.Errorf("reading the edit: %w; %s", err, d.Keep())
	}
	edit, err = parse(text)
	if errors.Is(err, outline.ErrEmpty) {
		d.Discard()
	}
	return edit, err
}

// Keep lets an edit that is given up with work in it be resumed, and says so.
func (d *Draft) Keep() string {
	command := "edit --resume"
	if d.Outline.Layout != nil {
		command = "layout edit --resume NAME"
	}
	d.Abandon()
	data, _ := json.Marshal(d.Outline) // It holds only strings, numbers and times.
	file, err := os.OpenFile(d.Path+outlineSuffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_, err = file.Write(data)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return "your text is kept in " + d.Path
	}
	return "`tabtiller " + command + "` goes on with it: your text is kept in " + d.Path
}

// Abandon leaves the text where it is, but no longer offers to resume it.
func (d *Draft) Abandon() {
	_ = os.Remove(d.Path + outlineSuffix) // It is seldom there.
}

// Discard removes the file.
func (d *Draft) Discard() {
	d.Abandon()
	_ = os.Remove(d.Path) // It is in the folder that the system clears.
}
