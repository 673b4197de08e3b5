package drive

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
)

func (r *run) wait(ctx context.Context) error {
	given := slices.DeleteFunc([]string{r.Text, r.Selector, r.URL}, func(text string) bool { return text == "" })
	if len(given) != 1 {
		return model.Errorf(model.Usage, "wait for one of a text, a selector and a part of the URL")
	}
	before, _ := r.outline(ctx, "") // The page that is waited for may be a later one.
	timeout := r.timeout(pageTime)
	err := poll(ctx, timeout, func() (bool, error) {
		there, err := r.look(ctx)
		if code := model.CodeOf(err); code == model.SiteNotAllowed || code == model.NotReadable || errors.Is(err, errGone) {
			return true, err // It may be on its way through a sign-in.
		} else if err != nil || there != r.Gone {
			return false, err
		}
		state := map[bool]string{false: "not there after", true: "still there after"}[r.Gone]
		return true, model.Errorf(model.TimedOut, "%.100q is %s %v", given[0], state, timeout)
	})
	if err != nil {
		return err
	}
	return r.report(ctx, before)
}

// look reports whether what is waited for is in the page.
func (r *run) look(ctx context.Context) (there bool, err error) {
	if r.Text != "" {
		o, err := r.outline(ctx, "")
		spaced := func(text string) string { return model.Fold(strings.Join(strings.Fields(text), " ")) }
		return strings.Contains(spaced(plainText(o.lines)), spaced(r.Text)), err
	}
	top, err := r.top(ctx)
	if err != nil || r.URL != "" {
		return err == nil && strings.Contains(model.WithoutPassword(top.URL), r.URL), err
	}
	for _, in := range top.all() {
		if _, err := r.step(ctx, in, "has", object{"selector": r.Selector}, &there); there || err != nil && in == top {
			return there, err
		}
	}
	return false, nil
}

var controlInLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[e\d+ \S+?(?: "((?:[^"\\]|\\.)*)")?(?: (?:[^"\]]|"(?:[^"\\]|\\.)*")*)?\]`)
})

// plainText returns an outline with only the names of its controls.
func plainText(lines []string) string {
	return strings.ReplaceAll(controlInLine().ReplaceAllString(strings.Join(lines, "\n"), "$1"), `\"`, `"`)
}

// AwaitParsed waits until a new tab's document is whole, or it has loaded.
func (s *Service) AwaitParsed(ctx context.Context, c *browsers.Conn, id model.TabID, timeout time.Duration) error {
	return poll(ctx, timeout, func() (again bool, _ error) {
		arrived := false
		c.View(func(m *model.Browser) {
			t := m.Tab(id)
			again, arrived = t != nil && (t.Loading() || t.URL == ""), t != nil && t.URL != ""
		})
		var answer struct {
			Value document `json:"value"`
		}
		if again && arrived && c.Request(ctx, wire.ExtDrive, wire.DriveStep{Tab: id, Step: "where"}, &answer) == nil {
			again = answer.Value.Ready == "loading" || answer.Value.URL == "about:blank"
		}
		if again {
			return true, model.Errorf(model.BrowserError, "tab %d is open, but its page has not loaded in %v", id, timeout)
		}
		return false, nil
	})
}
