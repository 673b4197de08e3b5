package requests

import (
	"slices"
	"strconv"

	"github.com/tabtiller/tabtiller/keymap"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/ui/internal/paint"
)

// View draws the banner in at most a height. Short of room, the steps go first.
func (r *Requests) View(th *paint.Theme, width, height int) (banner string) {
	if p := r.prompt; p != nil && height >= 3 {
		box := paint.Box{Width: width, Title: "“" + model.Clean(p.Session) + "” asks for a site", Raised: true}
		box.Lines = th.Paragraph(th.Warn, model.Clean("It wants to open "+p.Page+" with your logins."), width-2)
		banner = r.frame(th, box, min(height, 4), r.promptSeen, r.desk.Keys.Hint("answers", "answer"))
	}
	if height -= paint.Height(banner); r.adoption != nil && height >= 3 {
		banner = paint.Stack(banner, r.drawAdoption(th, width, height))
	}
	return banner
}

func (r *Requests) drawAdoption(th *paint.Theme, width, height int) string {
	a, keys := r.adoption, r.desk.Keys
	box := paint.Box{Width: width, Title: "Lend a tab to “" + model.Clean(a.Session) + "”", Raised: true}
	var why, steps []string
	if !r.isMine(a) {
		text := a.Asker + " asks for a tab."
		if a.Reason != "" {
			text = a.Asker + " asks: “" + a.Reason + "”"
		}
		why = th.Paragraph(th.Owned, model.Clean(text), width-2)
	}
	for i, step := range a.Steps {
		number := " " + strconv.Itoa(i+1) + " "
		for _, line := range th.Wrap(model.Clean(step), width-6) {
			steps, number = append(steps, th.Line(width-2, paint.Plain).Add(th.Accent.Bold(true), number).Add(th.Text, line).String()), "   "
		}
	}
	state := th.Paragraph(th.Warn.Bold(true), "● "+model.Clean(a.State), width-2)
	why = why[:max(0, min(len(why), height-2-len(state)))]
	if len(why)+len(steps)+len(state) > height-2 {
		steps = nil
	}
	box.Lines = slices.Concat(why, steps, state)
	hints := []keymap.Hint{keys.Hint("lends the cursor's tab", "adopt"), keys.Hint("cancels", "back")}
	if a.Wakeable {
		hints = slices.Insert(hints, 0, keys.Hint("wakes it", "wake"))
	}
	return r.frame(th, box, height, r.adoptionSeen, hints...)
}

// frame draws a request's box. Its keys are shown only once they work.
func (r *Requests) frame(th *paint.Theme, box paint.Box, height int, seen notice, hints ...keymap.Hint) string {
	for _, hint := range hints {
		if !seen.armed {
			break
		}
		if box.Note != "" {
			box.Note += " · "
		}
		box.Note += hint.Key + " " + hint.Text
	}
	if r.more > 0 {
		box.Corner = strconv.Itoa(r.more) + " more waiting"
	}
	return th.Box(box.Sized(min(len(box.Lines), height-2)))
}
