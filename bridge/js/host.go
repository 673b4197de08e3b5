package js

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/tabtiller/tabtiller/model"
)

// host is all that JavaScript can reach outside its engine.
type host interface {
	send(id int, op, params string) error
	setTimer(id int, delay time.Duration) error
	clearTimer(id int)
	log(line string)
	// end says how a run's code ended.
	end(id int, value json.RawMessage, err error)
}

// dispatch passes on one message of runtime.js: a verb, an id, and up to two strings.
func dispatch(h host, args []any) error {
	args = append(args, nil, nil, nil, nil)
	id, _ := args[1].(int)
	first, _ := args[2].(string)
	second, _ := args[3].(string)
	switch args[0] {
	case "send":
		return h.send(id, first, second)
	case "setTimer":
		delay, err := time.ParseDuration(first)
		if err != nil {
			return err
		}
		return h.setTimer(id, delay)
	case "clearTimer":
		h.clearTimer(id)
	case "log":
		h.log(first)
	case "returned":
		// The code may have replaced JSON.stringify's helpers with anything.
		if first != "" && !json.Valid([]byte(first)) {
			return fmt.Errorf("the value is not JSON")
		}
		h.end(id, json.RawMessage(first), nil)
	case "threw":
		h.end(id, nil, &model.Error{Code: cmp.Or(model.Code(first), model.Failed), Message: second})
	case "full":
		h.end(id, nil, errMemory)
	}
	return nil
}
