package shell

import (
	"os"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/store"
	"github.com/tabtiller/tabtiller/model"
)

const maxHistory = 1000

// history is a term.History in a file of lines, oldest first.
type history struct {
	path  string
	lines []string
	// unsaved says that the file could not be written, which is said only once.
	unsaved bool
}

func loadHistory(path string) *history { return &history{path: path, lines: readLines(path)} }

func readLines(path string) (lines []string) {
	text, _ := os.ReadFile(path) // At first there is none.
	for line := range strings.Lines(string(text)) {
		lines = append(lines, model.Clean(strings.TrimSuffix(line, "\n")))
	}
	return lines
}

// Add does nothing, as the editor also calls it for a line that was abandoned.
func (h *history) Add(string) {}

func (h *history) Len() int { return len(h.lines) }

func (h *history) At(age int) string { return h.lines[len(h.lines)-1-age] }

func (h *history) remember(line string) error {
	if strings.TrimSpace(line) == "" || h.Len() > 0 && h.At(0) == line {
		return nil
	}
	h.lines = append(h.lines, line)
	if h.unsaved {
		return nil
	}
	// Another shell may have added to the file.
	all := append(readLines(h.path), line)
	err := store.WriteFile(h.path, []byte(strings.Join(all[max(0, len(all)-maxHistory):], "\n")+"\n"))
	h.unsaved = err != nil
	return err
}
