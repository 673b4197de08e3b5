package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/tabtiller/tabtiller/model"
)

// prompt is the shell at a terminal. The terminal stays raw throughout, so Ctrl-C is a
// key that the shell reads, and never a signal that ends it.
type prompt struct {
	ctx      context.Context
	backend  Backend
	keys     *keyboard
	terminal *term.Terminal
}

// Prompt runs the shell on the process's terminal, until it is left or ctx ends.
func Prompt(ctx context.Context, b Backend, historyPath string) error {
	saved, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return fmt.Errorf("taking over the terminal: %w", err)
	}
	defer term.Restore(int(os.Stdin.Fd()), saved) //nolint:errcheck // It has gone, then.
	p := &prompt{ctx: ctx, backend: b, keys: newKeyboard(ctx, os.Stdin)}
	p.terminal = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{p.keys, os.Stdout}, "")
	history := loadHistory(historyPath)
	p.terminal.History = history
	p.terminal.AutoCompleteCallback = p.complete
	p.terminal.SetBracketedPasteMode(true)
	defer p.terminal.SetBracketedPasteMode(false)
	b.PrintTo(p.terminal)
	b.Say("JavaScript, with browser and chrome. .help lists the commands, and Ctrl-D leaves.")
	for {
		text, err := p.read(history)
		if err == nil {
			err = p.perform(text)
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, io.EOF):
			return nil
		}
	}
}

// read returns the next entry. Pasted lines run together, and only at Enter.
func (p *prompt) read(history *history) (string, error) {
	var pending entry
	for {
		label := model.Clean(p.backend.Session()) + "> "
		if len(pending.lines) > 0 {
			label = "... "
		}
		p.terminal.SetPrompt(label)
		if width, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
			_ = p.terminal.SetSize(width, height) // A terminal that has gone fails the read below.
		}
		line, err := p.terminal.ReadLine()
		switch {
		case err != nil && !errors.Is(err, term.ErrPasteIndicator):
			fmt.Fprintln(p.terminal)
			return "", io.EOF
		case p.keys.interrupted:
			return "", nil
		}
		if err := history.remember(line); err != nil {
			p.backend.Say("The history is not saved: " + err.Error())
		}
		if p.keys.pasting {
			pending.lines = append(pending.lines, line)
		} else if text, complete := pending.add(line); complete {
			return text, nil
		}
	}
}

// perform does an entry while it listens for Ctrl-C. Other keys wait for the next prompt,
// except in an adoption, which takes Enter and Ctrl-D.
func (p *prompt) perform(text string) error {
	ctx, cancel := context.WithCancel(p.ctx)
	defer cancel()
	adoptionKeys, pressed := io.Pipe()
	defer pressed.Close()
	done := make(chan error, 1)
	go func() {
		defer adoptionKeys.Close()
		done <- perform(ctx, p.backend, text, adoptionKeys)
	}()
	name, _ := commandOf(text)
	for incoming := p.keys.incoming; ; {
		if p.keys.takeInterrupt() {
			cancel()
		}
		if name == ".adopt" {
			typed := p.keys.takeAll()
			if strings.ContainsRune(typed, ctrlD) {
				cancel()
			} else if strings.ContainsAny(typed, "\r\n") {
				fmt.Fprintln(pressed)
			}
		}
		select {
		case err := <-done:
			return err
		case typed, open := <-incoming:
			p.keys.typed += typed
			if !open {
				incoming = nil
				cancel()
			}
		}
	}
}
