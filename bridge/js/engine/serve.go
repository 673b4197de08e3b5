package engine

import (
	"context"
	"encoding/gob"
	"fmt"
	"os"
)

// argument makes the program an engine.
const argument = "--serve-js-engine"

// ServeIfAsked never returns in a process that Start has started. Main calls it first.
func ServeIfAsked() {
	if len(os.Args) != 2 || os.Args[1] != argument {
		return
	}
	s := &server{out: gob.NewEncoder(os.Stdout), steps: make(chan step, 1), answers: make(chan message, 1)}
	go s.read()
	m, err := newMachine(s.tell)
	if err != nil {
		fmt.Fprintln(os.Stderr, "starting JavaScript:", err)
		os.Exit(1)
	}
	for next := range s.steps {
		_ = s.tell(outcome(verbDone, m.do(next.ctx, next.message))) // Without a host, read ends the process.
		next.stop()
	}
}

// server is the engine's end of the pipes.
type server struct {
	out     *gob.Encoder
	steps   chan step
	answers chan message
}

type step struct {
	message
	ctx  context.Context
	stop context.CancelFunc
}

// read takes the host's messages, and ends the process with them, whatever the code is doing.
func (s *server) read() {
	in := gob.NewDecoder(os.Stdin)
	current := step{stop: func() {}}
	for {
		var m message
		if in.Decode(&m) != nil {
			os.Exit(0)
		}
		switch m.Verb {
		case verbInterrupt:
			current.stop()
		case verbAnswer:
			s.answers <- m
		default:
			current.message = m
			current.ctx, current.stop = context.WithCancel(context.Background())
			s.steps <- current
		}
	}
}

func (s *server) tell(m message) error {
	if err := s.out.Encode(m); err != nil || !m.needsAnswer() {
		return err
	}
	return (<-s.answers).failure()
}
