package shell

import (
	"context"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const (
	ctrlC = '\x03'
	ctrlD = '\x04'
	// abandonLine is the keys that go to the end of the line, mark it, and leave it.
	abandonLine = "\x05^C\r"
)

// keyboard is the one reader of the terminal. The line editor reads from it a line at a
// time, so its fields describe the line that the editor has just returned.
type keyboard struct {
	ctx      context.Context
	incoming chan string
	// typed has come and not been used.
	typed string
	// interrupted says that Ctrl-C ended the line, and pasting that a pasted break did.
	interrupted, pasting bool
	// recent is the last bytes used, which may hold part of a paste's mark.
	recent string
}

func newKeyboard(ctx context.Context, in io.Reader) *keyboard {
	k := &keyboard{ctx: ctx, incoming: make(chan string)}
	go func() {
		defer close(k.incoming)
		for buffer := make([]byte, 4096); ; {
			n, err := in.Read(buffer)
			if err != nil {
				return
			}
			k.incoming <- string(buffer[:n])
		}
	}()
	return k
}

// Read gives the editor one byte. The editor would take Ctrl-C for the end of input, so it
// gets abandonLine instead.
func (k *keyboard) Read(buffer []byte) (int, error) {
	for k.typed == "" {
		select {
		case typed, open := <-k.incoming:
			if !open {
				return 0, io.EOF
			}
			k.typed = typed
		case <-k.ctx.Done():
			return 0, io.EOF
		}
	}
	key := k.typed[:1]
	k.typed = k.typed[1:]
	k.recent = k.recent[max(0, len(k.recent)-len(ansi.BracketedPasteStart)+1):] + key
	if k.recent == ansi.BracketedPasteStart || k.recent == ansi.BracketedPasteEnd {
		k.pasting = k.recent == ansi.BracketedPasteStart
	}
	k.interrupted = key[0] == ctrlC && !k.pasting
	switch {
	case k.interrupted:
		key = abandonLine
	case k.pasting && (key[0] == ctrlC || key[0] == ctrlD || key == "\t"):
		key = " "
	}
	return copy(buffer, key), nil
}

// takeInterrupt reports whether Ctrl-C was typed, and drops it with the keys before it.
func (k *keyboard) takeInterrupt() bool {
	at := strings.IndexByte(k.typed, ctrlC)
	k.typed = k.typed[at+1:]
	return at >= 0
}

func (k *keyboard) takeAll() string {
	typed := k.typed
	k.typed = ""
	return typed
}
