package find

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/history"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/query"
)

// forgetting is one request to forget that is being carried out.
type forgetting struct {
	*Service
	*choice
	all bool
	// names are the texts by which a label may name one of the chosen pages.
	names   map[string]bool
	damaged []string
}

// Forget answers wire.OpForget.
func (s *Service) Forget(r rpc.Request, req wire.Forget) (done wire.Forgotten, err error) {
	q, err := query.Parse(req.Query)
	if err != nil {
		return done, err
	}
	if q.Empty() != req.All {
		return done, model.Errorf(model.Usage, "say what to forget: a query that is not empty, or --all")
	}
	// A browser that connects first hands over its extension's copies.
	conns, _ := s.connected(r, "")
	f := &forgetting{Service: s, all: req.All, names: map[string]bool{}}
	s.registry.Do(func(tx *browsers.Tx) { f.choice = newChoice(q, s.texts.Docs(tx, ""), s.texts.ClosedDocs(tx, "")) })
	if err := f.each(r, func(string) intent.Purge { return f.weigh }, false); err != nil {
		return done, err
	}
	if err := f.each(r, f.locate, false); err != nil {
		return done, err
	}
	if !req.DryRun {
		err = f.forget(r, conns)
	}
	return f.report(err)
}

// each passes the pages of every record to the Purge that purgeOf gives for its name.
func (f *forgetting) each(ctx context.Context, purgeOf func(record string) intent.Purge, forGood bool) error {
	damaged, err := f.backups.Purge(purgeOf("backups"))
	f.damaged = damaged
	return errors.Join(
		err,
		f.archive.Purge(purgeOf("archive")),
		f.texts.Purge(purgeOf("text")),
		f.actions.EditHistory(ctx, func(log *history.Log) error {
			log.Purge(purgeOf("undo"), func(step history.Step) bool { return forGood && f.reveals(step) })
			if !forGood {
				return nil
			}
			if f.all {
				log.Clear()
			}
			return log.Compact()
		}),
	)
}

// locate notes which records hold the chosen pages, and under what titles.
func (f *forgetting) locate(record string) intent.Purge {
	return func(t *intent.ClosedTab) bool {
		if !f.takes(t) {
			return false
		}
		page := f.pages[model.KeyOf(t.URL)]
		if !slices.Contains(page.In, record) {
			page.In = append(page.In, record)
		}
		if !f.all {
			f.names[intent.Name([]*model.Tab{{Title: t.Title, URL: t.URL}})] = true
			f.names[page.URL] = true
		}
		return false
	}
}

func (f *forgetting) chosen(t *intent.ClosedTab) bool {
	return f.all || f.takes(t)
}

// reveals reports whether a step's label may speak of a page to forget.
func (f *forgetting) reveals(step history.Step) bool {
	label := step.Label
	_, title, _ := strings.Cut(label, "“")
	_, address, _ := strings.Cut(label, "Opened ")
	page := query.Page{Text: model.NewText(title, address), Time: step.Time.UnixMilli(), Unplaced: true}
	if f.ages(&page) == query.Mismatch {
		return false
	}
	for name := range f.names {
		if strings.Contains(label, name) {
			return true
		}
	}
	return title+address != "" && f.judge(&page) == query.Match
}

func (f *forgetting) forget(ctx context.Context, conns []*browsers.Conn) error {
	defer f.lists.clear()
	err := f.each(ctx, func(string) intent.Purge { return f.chosen }, true)
	for _, c := range conns {
		if c.Can.NoteClosed {
			err = errors.Join(err, c.Request(ctx, wire.ExtDropClosed, nil, nil))
		}
	}
	return errors.Join(err, f.backups.DropCopies(ctx), f.removeDamaged())
}

// removeDamaged removes the files that cannot be read, if they name a page to forget.
func (f *forgetting) removeDamaged() (err error) {
	aside, _ := fs.Glob(os.DirFS(f.paths.State), "history.jsonl.damaged-*") // The pattern is well formed.
	for _, name := range aside {
		f.damaged = append(f.damaged, f.paths.InState(name))
	}
	for _, path := range f.damaged {
		data, _ := os.ReadFile(path) // What cannot be opened is of no use to anyone else either.
		named := f.all
		for _, page := range f.pages {
			address, _, _ := strings.Cut(page.URL, "&") // JSON may escape that.
			named = named || bytes.Contains(data, []byte(address))
		}
		if named {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

func (f *forgetting) report(failure error) (done wire.Forgotten, err error) {
	f.registry.Do(func(tx *browsers.Tx) {
		for _, c := range tx.Connected() {
			for t := range c.Mirror(tx).Tabs() {
				if page := f.pages[t.Text().Key()]; page != nil && !page.Open {
					page.Open = true
					done.Open++
				}
			}
		}
		for _, id := range tx.Absent() {
			done.Away = append(done.Away, tx.Name(id))
		}
	})
	done.Unsearched = f.countUnsearched()
	done.Pages = []wire.ForgottenPage{}
	for _, key := range slices.Sorted(maps.Keys(f.pages)) {
		slices.Sort(f.pages[key].In)
		done.Pages = append(done.Pages, *f.pages[key])
	}
	names, err := f.library.Holding(func(t *intent.ClosedTab) bool { return f.chosen(t) || f.judge(new(t.Page())) == query.Match })
	done.Layouts = append([]string{}, names...)
	return done, errors.Join(failure, err)
}
