package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"time"

	"github.com/tabtiller/tabtiller/model"
)

// Host is all that JavaScript can reach outside its engine. An error is thrown there.
type Host interface {
	// Send starts a call, which Process.Settle answers.
	Send(id int, op, params string) error
	// SetTimer asks for a Process.Fire.
	SetTimer(id int, delay time.Duration) error
	ClearTimer(id int)
	Log(line string)
	// End says how the code of a Process.Evaluate ended.
	End(id int, value json.RawMessage, err error)
}

// dispatch passes on one message of runtime.js.
func dispatch(h Host, m message) error {
	switch m.Verb {
	case verbSend:
		return h.Send(m.ID, m.First, m.Second)
	case verbSetTimer:
		delay, err := time.ParseDuration(m.First)
		if err != nil {
			return err
		}
		return h.SetTimer(m.ID, delay)
	case "clearTimer":
		h.ClearTimer(m.ID)
	case "log":
		h.Log(m.First)
	case "returned":
		if m.First == "" || json.Valid([]byte(m.First)) {
			h.End(m.ID, json.RawMessage(m.First), nil)
		} else {
			h.End(m.ID, nil, errors.New("the value is nested too deeply to be sent"))
		}
	case "threw":
		h.End(m.ID, nil, &model.Error{Code: cmp.Or(model.Code(m.First), model.Failed), Message: m.Second})
	case "full":
		h.End(m.ID, nil, ErrMemory)
	}
	return nil
}
