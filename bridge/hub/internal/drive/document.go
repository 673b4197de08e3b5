package drive

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/chromeerr"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/page"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/own"
)

// stepTime is how long a page has for one step. A large one takes seconds to outline.
const stepTime = 10 * time.Second

// frameTime is how long a frame has. One that hangs must not hold back the page around it.
const frameTime = 2 * time.Second

// errGone says that a document was left during a step.
var errGone = errors.New("the page went to another one meanwhile")

// document is one that is allowed, as it described itself.
type document struct {
	Token   string `json:"token"`
	URL     string `json:"url"`
	Origin  string `json:"origin"`
	Title   string `json:"title"`
	Type    string `json:"type"`
	Ready   string `json:"ready"`
	Closing bool   `json:"closing"`
	// Index is that of its frame in its parent.
	Index int `json:"index"`

	id       string
	parent   *document
	children []*document
}

type object = map[string]any

// step runs one of the extension's steps in a document, or with nil in whichever the top
// frame has. It returns that document's id.
func (r *run) step(ctx context.Context, in *document, name string, argument object, result any) (string, error) {
	request, timeout := wire.DriveStep{Tab: r.Tab, Step: name, Argument: argument}, stepTime
	if in != nil {
		request.Document, request.Token = in.id, in.Token
		if in.parent != nil {
			timeout = frameTime
		}
	}
	if argument == nil {
		request.Argument = object{}
	}
	var answer struct {
		Document string          `json:"documentId"`
		Value    json.RawMessage `json:"value"`
		Error    string          `json:"error"`
	}
	reply, err := runner.Wait(ctx, r.conn.Ask(wire.ExtDrive, request), timeout)
	switch {
	case chromeerr.Is(err, chromeerr.DocumentGone):
		return "", errGone
	case err != nil:
		return "", r.attachment.Explain(ctx, err)
	}
	if err := wire.Unmarshal(reply.Body, &answer); err != nil || result == nil {
		return answer.Document, err
	}
	if answer.Error != "" {
		_, cause, _ := strings.Cut(answer.Error, "': ")
		return "", model.Errorf(model.Usage, "%s", cmp.Or(cause, answer.Error))
	}
	return answer.Document, wire.Unmarshal(answer.Value, result)
}

// numbering runs a step that gives out refs. Result gets the number of the next one.
func (r *run) numbering(ctx context.Context, in *document, name string, argument object, result any, next *int) error {
	key := tabOf{r.conn.Browser, r.Tab}
	r.registry.Do(func(tx *browsers.Tx) { argument["nextRef"] = max(1, (*r.refs.In(tx))[key]) })
	_, err := r.step(ctx, in, name, argument, result)
	r.registry.Do(func(tx *browsers.Tx) {
		if refs := *r.refs.In(tx); *next > refs[key] && r.conn.Mirror(tx).Tab(r.Tab) != nil {
			refs[key] = *next
		}
	})
	return err
}

// top returns the top frame's document with those of its frames, as far as they are allowed.
func (r *run) top(ctx context.Context) (top *document, err error) {
	err = poll(ctx, page.AnswerTime, func() (bool, error) {
		top, err = r.documents(ctx)
		return errors.Is(err, errGone), err
	})
	return top, err
}

// frame is what Chrome says of one.
type frame struct {
	Document string `json:"documentId"`
	Parent   string `json:"parentDocumentId"`
	URL      string `json:"url"`
	Failed   bool   `json:"errorOccurred"`
}

func (r *run) frames(ctx context.Context) (frames []frame, err error) {
	return frames, r.conn.Call(ctx, &frames, "webNavigation.getAllFrames", object{"tabId": r.Tab})
}

func (r *run) documents(ctx context.Context) (top *document, err error) {
	if err := r.checkTop(); err != nil {
		return nil, err
	}
	top = &document{}
	if top.id, err = r.step(ctx, nil, "where", nil, top); err != nil {
		return nil, err
	}
	if !r.allows(top.URL) {
		return nil, r.notAllowed(top.URL)
	}
	frames, err := r.frames(ctx)
	r.addFrames(ctx, top, frames)
	return top, cmp.Or(ctx.Err(), err)
}

// checkTop says from the mirror why the tab's page cannot be read.
func (r *run) checkTop() (err error) {
	r.conn.View(func(m *model.Browser) {
		if t := m.Tab(r.Tab); t == nil {
			err = model.Errorf(model.TabClosed, "tab %d has closed", r.Tab)
		} else {
			err = page.CheckReadable(r.conn, t)
		}
	})
	return err
}

func (r *run) notAllowed(address string) error {
	const format = "tab %d is at %s, which the person has not allowed this session: request_site asks them"
	return model.Errorf(model.SiteNotAllowed, format, r.Tab, own.Origin(address))
}

func (r *run) addFrames(ctx context.Context, parent *document, frames []frame) {
	var asking sync.WaitGroup
	found := make([]*document, len(frames))
	for i, f := range frames {
		if f.Parent != parent.id || f.Failed || model.Web(f.URL) && !r.allows(f.URL) {
			continue
		}
		asking.Go(func() {
			child := &document{id: f.Document, parent: parent}
			// What a srcdoc says, its parent wrote.
			if _, err := r.step(ctx, child, "where", nil, child); err == nil && (child.URL == "about:srcdoc" || r.allows(child.Origin)) {
				r.addFrames(ctx, child, frames)
				found[i] = child
			}
		})
	}
	asking.Wait()
	parent.children = slices.DeleteFunc(found, func(d *document) bool { return d == nil })
}

// all returns the document and those inside it.
func (d *document) all() []*document {
	all := []*document{d}
	for _, child := range d.children {
		all = append(all, child.all()...)
	}
	return all
}

// child returns the document in the frame with an index, or nil. Frames in shadow roots all
// have one index, so those can be told apart only by their origins.
func (d *document) child(index int, origin string) (found *document) {
	for _, child := range d.children {
		if child.Index == index && (index >= 0 || origin == "" || origin == "null" || origin == child.Origin) {
			if found != nil {
				return nil
			}
			found = child
		}
	}
	return found
}
