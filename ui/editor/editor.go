// Package editor hands tabs to the person's text editor and reads the edit
// back. The UI and the edit command share it.
package editor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/outline"
)

// Draft is an edit in progress, in a file that only the person can read.
type Draft struct {
	Path    string
	outline *outline.Outline
}

// New writes tabs of b to a file. Incognito tabs never reach the disk, so they
// are left out.
func New(b *model.Browser, tabs []*model.Tab) (*Draft, error) {
	tabs = slices.DeleteFunc(slices.Clone(tabs), func(t *model.Tab) bool { return t.Incognito })
	if len(tabs) == 0 {
		return nil, model.Errorf(model.TabNotFound, "there are no tabs to edit; incognito tabs are never written to a file")
	}
	file, err := os.CreateTemp("", "tabtiller-*.tabs")
	if err != nil {
		return nil, fmt.Errorf("making the file to edit: %w", err)
	}
	d := &Draft{Path: file.Name(), outline: outline.New(b, tabs)}
	_, err = file.WriteString(d.outline.Text)
	if err = errors.Join(err, file.Close()); err != nil {
		d.Discard()
		return nil, fmt.Errorf("writing the file to edit: %w", err)
	}
	return d, nil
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

// Read returns the intent that makes the edit, given how the editor ended.
// Decode turns the file into text. The file is kept after any error that may leave
// work in it, and after an *outline.Mistake it can be edited again.
func (d *Draft) Read(ran error, decode func([]byte) (string, error)) (in intent.Intent, err error) {
	data, err := os.ReadFile(d.Path)
	if err != nil {
		return in, fmt.Errorf("reading the edit: %w", err)
	}
	if ran != nil {
		err = fmt.Errorf("nothing was changed: the editor %s failed (%w); $VISUAL or $EDITOR chooses another",
			program("vi"), ran)
		if string(data) != d.outline.Text {
			return in, fmt.Errorf("%w; %s", err, d.Kept())
		}
		d.Discard()
		return in, err
	}
	text, err := decode(data)
	if err != nil {
		return in, fmt.Errorf("reading the edit: %w; %s", err, d.Kept())
	}
	in, err = d.outline.Parse(text)
	if errors.Is(err, outline.ErrEmpty) {
		d.Discard()
	}
	return in, err
}

// Kept says where the text is, for when an edit is given up with work in it.
func (d *Draft) Kept() string { return "your text is kept in " + d.Path }

// Discard removes the file.
func (d *Draft) Discard() {
	_ = os.Remove(d.Path) // It is in the folder that the system clears.
}
