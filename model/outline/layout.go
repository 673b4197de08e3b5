package outline

import (
	"strings"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/plan"
)

// OfLayout writes out a layout.
func OfLayout(l layout.Layout) *Outline {
	b := l.Browser()
	o := &Outline{Base: plan.Of(b), Layout: &l}
	o.write(layoutHelp, func(id model.TabID) string { return pageLine(b.Tab(id)) })
	return o
}

func pageLine(t *model.Tab) string {
	return strings.TrimSpace(written(model.Redact(t.Title)) + "  <" + t.Text().URL + ">")
}

// ParseLayout reads the edited text of a layout. The error is as for Parse.
func (o *Outline) ParseLayout(text string) (layout.Layout, error) {
	b := o.Layout.Browser()
	pages := map[model.TabID]model.Page{}
	p := &parser{readPage: func(id model.TabID, line string) (err error) {
		old := b.Tab(id)
		if old != nil && (line == "" || line == pageLine(old)) {
			return nil
		}
		page := cutPage(line)
		if old != nil && page.URL == old.Text().URL {
			page.URL = old.URL // Its password was not shown.
		} else if page.URL, err = model.ParseAddress(page.URL); err != nil {
			return err
		}
		pages[id] = page
		return nil
	}}
	if err := p.parse(o.Base, text); err != nil {
		return layout.Layout{}, err
	}
	if len(p.wish.Strips) == 0 {
		return layout.Layout{}, ErrEmpty
	}
	return o.Layout.Arranged(p.wish.Arrangement, pages), nil
}

// cutPage reads "title <address>", or an address and then a title.
func cutPage(line string) model.Page {
	if at := strings.LastIndex(" "+line, " <"); at >= 0 && strings.HasSuffix(line, ">") {
		return model.Page{Title: strings.TrimSpace(line[:at]), URL: line[at+1 : len(line)-1]}
	}
	address, title := cutWord(line)
	return model.Page{URL: address, Title: title}
}
