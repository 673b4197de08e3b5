package drive

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tabtiller/tabtiller/model"
)

const (
	// noTime is the time of all our input, by which guard.js knows it. A page sees it as 0.
	noTime = 1
	// maxTyped is the most characters that are typed key by key.
	maxTyped = 200
)

// landing is what became of input.
type landing struct {
	// Arrived says that it reached the document that it was meant for, and Missed that a click was beside its target.
	Arrived bool `json:"arrived"`
	Missed  bool `json:"missed"`
	// Empty and Checked are the target's state afterwards.
	Empty   bool `json:"empty"`
	Checked bool `json:"checked"`
}

// send sends input that has been aimed at an element's document, and says what became of it.
func (r *run) send(ctx context.Context, at element, method string, events []object) (l landing, err error) {
	for _, event := range events {
		event["timestamp"] = noTime
	}
	r.sent = true
	if err := r.attachment.RunAll(ctx, method, events); err != nil {
		return l, err
	}
	if _, err = r.step(ctx, at.in, "landed", object{"ref": at.ref()}, &l); errors.Is(err, errGone) {
		return landing{Arrived: true}, nil // The input has taken the page elsewhere.
	} else if err == nil && l.Missed {
		// Only now is it certain that the input did nothing, and so may be sent again.
		r.sent = false
		err = model.Errorf(model.TargetBlocked, "%s moved, or was covered, as the click arrived", at.text)
	}
	return l, err
}

// sendToTarget is send for input that is of no use anywhere else.
func (r *run) sendToTarget(ctx context.Context, at element, method string, events []object) (landing, error) {
	l, err := r.send(ctx, at, method, events)
	if err == nil && !l.Arrived {
		err = model.Errorf(model.TargetBlocked, "the input was not seen to reach %s, and was not sent again: a frame or an open list may be in the way", at.text)
	}
	return l, err
}

func (r *run) click(ctx context.Context) error {
	return r.onTarget(ctx, func(e element) error {
		_, err := r.clickOn(ctx, e)
		return err
	})
}

func (r *run) clickOn(ctx context.Context, e element) (landing, error) {
	var at struct {
		readiness
		X float64 `json:"x"`
		Y float64 `json:"y"`
	}
	aim := func() error {
		_, err := r.step(ctx, e.in, "aim", object{"ref": e.ref()}, &at)
		return err
	}
	err := aim()
	if err == nil && e.in.parent != nil {
		// Chrome knows where a frame has scrolled to only once that is drawn.
		for in := e.in; in != nil; in = in.parent {
			_, _ = r.step(ctx, in, "drawn", nil, nil) // Aiming says what is wrong.
		}
		err = aim()
	}
	for in := e.in; in.parent != nil && err == nil && at.Problem == ""; in = in.parent {
		_, err = r.step(ctx, in.parent, "through", object{"index": in.Index, "x": at.X, "y": at.Y}, &at)
	}
	if err := cmp.Or(err, at.err(e)); err != nil {
		return landing{}, err
	}
	return r.sendToTarget(ctx, e, "Input.dispatchMouseEvent", []object{
		{"type": "mouseMoved", "x": at.X, "y": at.Y},
		{"type": "mousePressed", "x": at.X, "y": at.Y, "button": "left", "buttons": 1, "clickCount": 1},
		{"type": "mouseReleased", "x": at.X, "y": at.Y, "button": "left", "clickCount": 1},
	})
}

// ready runs a step that gets an element ready, or changes it.
func (r *run) ready(ctx context.Context, e element, step string, argument object) error {
	var answer readiness
	argument["ref"] = e.ref()
	_, err := r.step(ctx, e.in, step, argument, &answer)
	return cmp.Or(err, answer.err(e))
}

func (r *run) fill(ctx context.Context) error {
	return r.onTarget(ctx, func(e element) error {
		var field struct {
			readiness
			Field   string `json:"field"`
			Kind    string `json:"kind"`
			Checked bool   `json:"checked"`
		}
		if _, err := r.step(ctx, e.in, "field", object{"ref": e.ref()}, &field); err != nil || field.Problem != "" {
			return cmp.Or(err, field.err(e))
		}
		e.text = field.Field
		switch field.Kind {
		case "tick":
			return r.tick(ctx, e, field.Checked)
		case "choice":
			if err := r.ready(ctx, e, "focus", object{}); err != nil {
				return err
			}
			return r.insert(ctx, e, r.Text)
		case "text":
			return r.typeInto(ctx, e)
		}
		return model.Errorf(model.Usage, "%s cannot be filled: click it instead", e.text)
	})
}

// insert puts in, by script, what has no keys.
func (r *run) insert(ctx context.Context, e element, text string) error {
	r.sent = true // The page may answer it with a dialog.
	err := r.ready(ctx, e, "insert", object{"text": text})
	r.sent = err == nil || ctx.Err() != nil
	return err
}

func (r *run) tick(ctx context.Context, e element, checked bool) error {
	want, known := map[string]bool{
		"true": true, "on": true, "yes": true, "checked": true, "1": true,
		"false": false, "off": false, "no": false, "unchecked": false, "0": false,
	}[strings.ToLower(r.Text)]
	switch {
	case !known:
		return model.Errorf(model.Usage, `%s is filled with "true" or "false"`, e.text)
	case want == checked:
		return nil
	case strings.HasPrefix(e.text, "["+e.ref()+" radio") && !want:
		return model.Errorf(model.Usage, "%s is switched off by choosing another", e.text)
	}
	l, err := r.clickOn(ctx, e)
	if err == nil && l.Checked != want {
		r.note("it was clicked, but had not changed at once")
	}
	return err
}

// typeInto replaces a field's text. Enter and Tab would do more than type, so text with those is inserted.
func (r *run) typeInto(ctx context.Context, e element) error {
	if err := r.ready(ctx, e, "focus", object{"select": true}); err != nil {
		return err
	}
	var events []object
	switch {
	case r.Text == "":
		events = namedKeys["delete"].events(0)
	case utf8.RuneCountInString(r.Text) > maxTyped || strings.ContainsFunc(r.Text, unicode.IsControl):
		if err := r.insert(ctx, e, r.Text); err != nil {
			return err
		}
		// Some pages look at a field only when a key comes up.
		events = namedKeys["shift"].events(0)
	default:
		for _, character := range r.Text {
			events = append(events, keyFor(character).events(0)...)
		}
	}
	l, err := r.sendToTarget(ctx, e, "Input.dispatchKeyEvent", events)
	if err == nil && l.Empty && strings.TrimSpace(r.Text) != "" {
		r.note("the field is empty again: the page took the text elsewhere, or refused it")
	}
	return err
}

func (r *run) press(ctx context.Context) error {
	k, modifiers, err := parseKey(r.Key)
	if err != nil {
		return err
	} else if r.allowed != nil && k.pastes(modifiers) {
		return model.Errorf(model.NotOwned, "the clipboard is the person's, so an agent cannot paste: use fill")
	}
	press := func(e element) error {
		_, err := r.send(ctx, e, "Input.dispatchKeyEvent", k.events(modifiers))
		return err
	}
	if r.Ref+r.Selector+r.Target != "" {
		return r.onTarget(ctx, func(e element) error {
			if err := r.ready(ctx, e, "focus", object{}); err != nil {
				return err
			}
			return press(e)
		})
	}
	return r.change(ctx, func(in *document) (*document, error) {
		for in != nil {
			var focus struct {
				Frame *int `json:"frame"`
			}
			if _, err := r.step(ctx, in, "focus", nil, &focus); err != nil {
				return nil, err
			} else if focus.Frame == nil {
				return in, press(element{in: in})
			}
			in = in.child(*focus.Frame, "")
		}
		return nil, model.Errorf(model.SiteNotAllowed, "the focus is in a frame that this session cannot use: give a target for the key")
	})
}
