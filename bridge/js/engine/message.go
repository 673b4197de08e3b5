package engine

import "errors"

// message is what passes between the host and the engine's process, in either direction.
type message struct {
	Verb          string
	ID            int
	First, Second string
}

// The verbs that both ends look at. Others pass to or from runtime.js as they are.
const (
	// The host sends a step, and the engine ends it with verbDone and its failure.
	verbEvaluate  = "evaluate"
	verbMakeRoom  = "makeRoom"
	verbInterrupt = "interrupt"
	verbDone      = "done"
	// The engine waits for verbAnswer, with the failure, after these two.
	verbSend     = "send"
	verbSetTimer = "setTimer"
	verbAnswer   = "answer"
)

// messageOf reads the arguments of host() in runtime.js.
func messageOf(args []any) (m message) {
	args = append(args, nil, nil, nil, nil)
	m.Verb, _ = args[0].(string)
	m.ID, _ = args[1].(int)
	m.First, _ = args[2].(string)
	m.Second, _ = args[3].(string)
	return m
}

func (m message) needsAnswer() bool { return m.Verb == verbSend || m.Verb == verbSetTimer }

// outcome is a message that carries a failure, or none.
func outcome(verb string, err error) message {
	if err == nil {
		return message{Verb: verb}
	}
	return message{Verb: verb, First: err.Error()}
}

func (m message) failure() error {
	switch m.First {
	case "":
		return nil
	case ErrMemory.Error():
		return ErrMemory
	}
	return errors.New(m.First)
}
