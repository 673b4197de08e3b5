package drive

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/runner"
	"github.com/tabtiller/tabtiller/model"
)

// blank hides all that a document draws. As the user's style it beats any of the page's.
const blank = ":root{opacity:0!important}*,::before,::after,::backdrop{visibility:hidden!important;transition:none!important}"

func (r *run) screenshot(ctx context.Context) (err error) {
	if r.allowed == nil {
		return r.capture(ctx)
	}
	return poll(ctx, r.timeout(targetTime), func() (bool, error) {
		err := r.captureAllowed(ctx)
		if err != nil {
			r.out.Image = nil
		}
		return errors.Is(err, errGone), err
	})
}

func (r *run) capture(ctx context.Context) error {
	var shot struct {
		Data []byte `json:"data"`
	}
	err := r.attachment.Run(ctx, stepTime, "Page.captureScreenshot", object{"optimizeForSpeed": true}, &shot)
	r.out.Image = shot.Data
	return err
}

// captureAllowed takes a picture in which the frames that are not allowed are blank. It returns
// errGone if any document came or went meanwhile.
func (r *run) captureAllowed(ctx context.Context) error {
	frames, err := r.frames(ctx)
	if err != nil {
		return err
	}
	top, err := r.top(ctx)
	if err != nil {
		return err
	}
	var hiding errgroup.Group
	for _, f := range frames {
		isAllowed := func(id string) bool {
			return slices.ContainsFunc(top.all(), func(d *document) bool { return d.id == id })
		}
		if f.Failed || isAllowed(f.Document) || !isAllowed(f.Parent) {
			continue
		}
		style := object{"target": object{"tabId": r.Tab, "documentIds": []string{f.Document}}, "css": blank, "origin": "USER"}
		defer func() { r.conn.Send("scripting.removeCSS", style).Abandon() }()
		hiding.Go(func() error {
			_, err := runner.Wait(ctx, r.conn.Send("scripting.insertCSS", style), frameTime)
			if err == nil {
				_, err = r.step(ctx, &document{id: f.Document, parent: top}, "drawn", nil, nil)
			}
			return err
		})
	}
	if hiding.Wait() != nil {
		return model.Errorf(model.SiteNotAllowed, "the page has a frame of another site that could not be left out of the picture")
	}
	if err := r.capture(ctx); err != nil {
		return err
	}
	after, err := r.frames(ctx)
	same := func(x, y frame) bool { return x.Document == y.Document }
	if err == nil && (!slices.EqualFunc(frames, after, same) || !slices.ContainsFunc(after, func(f frame) bool { return f.Document == top.id })) {
		return errGone
	}
	return err
}
