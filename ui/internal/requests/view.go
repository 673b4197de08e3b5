package requests

import (
	"slices"
	"strconv"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// View draws the banner in at most height rows. An adoption's steps are the first thing
// left out.
func (r *Requests) View(th *paint.Theme, width, height int) (banner string) {
	if p := r.prompt; p != nil && height >= 3 {
		box := paint.Box{Width: width, Title: "“" + model.Clean(p.Session) + "” asks for a site", Focused: true}
		box.Lines = th.Paragraph(th.Warn, model.Clean(p.Wish()+" with your logins."), width-2)
		banner = r.drawBox(th, box, min(height, 4), r.promptSeen, r.app.Keys.Hint("answers", "answer"))
	}
	height -= paint.Height(banner)
	if r.adoption != nil && height >= 3 {
		banner = paint.Stack(banner, r.drawAdoption(th, width, height))
	}
	return banner
}

func (r *Requests) drawAdoption(th *paint.Theme, width, height int) string {
	a := r.adoption
	keys := r.app.Keys
	box := paint.Box{Width: width, Title: "Lend a tab to “" + model.Clean(a.Session) + "”", Focused: true}
	var why, steps []string
	if !r.startedHere(a) {
		text := a.Asker + " asks for a tab."
		if a.Reason != "" {
			text = a.Asker + " asks: “" + a.Reason + "”"
		}
		why = th.Paragraph(th.Owned, model.Clean(text), width-2)
	}
	for i, step := range a.Steps {
		number := " " + strconv.Itoa(i+1) + " "
		for _, line := range th.Wrap(model.Clean(step), width-6) {
			steps = append(steps, th.Line(width-2, paint.Plain).Add(th.Accent.Bold(true), number).Add(th.Text, line).String())
			number = "   "
		}
	}
	progress := th.Paragraph(th.Warn.Bold(true), "● "+model.Clean(a.State), width-2)
	why = why[:max(0, min(len(why), height-2-len(progress)))]
	if len(why)+len(steps)+len(progress) > height-2 {
		steps = nil
	}
	box.Lines = slices.Concat(why, steps, progress)
	hints := []keymap.Hint{keys.Hint("lends the cursor's tab", "adopt"), keys.Hint("cancels", "back")}
	if a.Wakeable {
		hints = slices.Insert(hints, 0, keys.Hint("wakes it", "wake"))
	}
	return r.drawBox(th, box, height, r.adoptionSeen, hints...)
}

// drawBox draws a request's box. Its keys are shown only once they work.
func (r *Requests) drawBox(th *paint.Theme, box paint.Box, height int, seen visibility, hints ...keymap.Hint) string {
	for _, hint := range hints {
		if !seen.acceptsKeys {
			break
		}
		if box.BottomLeft != "" {
			box.BottomLeft += " · "
		}
		box.BottomLeft += hint.Key + " " + hint.Text
	}
	if r.more > 0 {
		box.TopRight = strconv.Itoa(r.more) + " more waiting"
	}
	return th.Box(box.Sized(min(len(box.Lines), height-2)))
}
