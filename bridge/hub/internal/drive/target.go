package drive

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tabtiller/tabtiller/model"
)

// element is one in an allowed document.
type element struct {
	in *document
	// text is how a snapshot shows it, which starts with its ref.
	text string
}

func (e element) ref() string {
	ref, _, _ := strings.Cut(strings.TrimPrefix(e.text, "["), " ")
	return ref
}

// readiness is a step's answer about an element.
type readiness struct {
	// Problem, if set, is what the element is that keeps input from it, such as "covered".
	Problem string `json:"problem"`
	Detail  string `json:"detail"`
}

func (r readiness) err(e element) error {
	switch r.Problem {
	case "":
		return nil
	case "stale":
		return errGone
	case "covered":
		return model.Errorf(model.TargetBlocked, "%s is covered by %s", e.text, r.Detail)
	}
	return model.Errorf(model.TargetBlocked, "%s is %s", cmp.Or(r.Detail, e.text), r.Problem)
}

var isRef = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^e\d+$`)
})

// target returns the action's ref or selector.
func (r *run) target() (ref, selector string, err error) {
	given := slices.DeleteFunc([]string{r.Ref, r.Selector, r.Target}, func(text string) bool { return text == "" })
	switch {
	case len(given) != 1:
		return "", "", model.Errorf(model.Usage, "give one target: a snapshot's ref, such as e12, or a CSS selector")
	case isRef().MatchString(given[0]):
		return given[0], "", nil
	case r.Ref != "":
		return "", "", model.Errorf(model.Usage, "%.40q is not a ref, such as e12", r.Ref)
	}
	return "", given[0], nil
}

// find returns the one element that a ref or a selector means.
func (r *run) find(ctx context.Context, top *document, ref, selector string) (element, error) {
	var shown, hidden []element
	count := 0
	for _, in := range top.all() {
		var found struct {
			Shown   int      `json:"shown"`
			Listed  []string `json:"listed"`
			NextRef int      `json:"nextRef"`
		}
		err := r.numbering(ctx, in, "find", object{"ref": ref, "selector": selector}, &found, &found.NextRef)
		if err != nil && in == top {
			return element{}, err
		}
		count += found.Shown
		for _, text := range found.Listed {
			if found.Shown > 0 {
				shown = append(shown, element{in, text})
			} else {
				hidden = append(hidden, element{in, text})
			}
		}
	}
	switch {
	case count == 1:
		return shown[0], nil
	case count > 1:
		var texts []string
		for _, e := range shown[:min(len(shown), 5)] {
			texts = append(texts, e.text)
		}
		return element{}, model.Errorf(model.TargetAmbiguous, "%.100q matches %d elements, such as %s", selector, count, strings.Join(texts, " "))
	case hidden != nil:
		return element{}, readiness{Problem: "hidden"}.err(hidden[0])
	case ref != "":
		return element{}, model.Errorf(model.TargetStale, "%s is stale: it is not in the page any more, so take a new snapshot", ref)
	}
	return element{}, model.Errorf(model.TargetNotFound, "nothing in tab %d matches %.100q", r.Tab, selector)
}

// onTarget calls act with the action's target until that can take it, and answers with what has changed.
func (r *run) onTarget(ctx context.Context, act func(element) error) error {
	ref, selector, err := r.target()
	if err != nil {
		return err
	}
	return r.change(ctx, func(top *document) (*document, error) {
		var e element
		err := poll(ctx, r.timeout(targetTime), func() (again bool, err error) {
			if top == nil {
				top, err = r.top(ctx)
			}
			if err == nil {
				e, err = r.find(ctx, top, ref, selector)
			}
			if err == nil {
				err = act(e)
			}
			top = nil
			code := model.CodeOf(err)
			return !r.sent && (errors.Is(err, errGone) || code == model.TargetBlocked || code == model.TargetNotFound), err
		})
		return e.in, err
	})
}
