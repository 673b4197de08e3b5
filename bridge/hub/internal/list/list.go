// Package list answers listings from the mirror, with only the rows and columns that
// are asked for.
package list

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/tabtiller/tabtiller/bridge/hub/internal/browsers"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/pagetext"
	"github.com/tabtiller/tabtiller/bridge/hub/internal/rpc"
	"github.com/tabtiller/tabtiller/bridge/wire"
	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/query"
)

// Service lists tabs, groups and windows.
type Service struct {
	registry *browsers.Registry
	texts    *pagetext.Service
}

// New returns the service.
func New(registry *browsers.Registry, texts *pagetext.Service) *Service {
	return &Service{registry, texts}
}

// List answers wire.OpList.
func (s *Service) List(r rpc.Request, req wire.ListRequest) (rows wire.Verbatim, err error) {
	q, err := query.Parse(req.Query)
	if err != nil {
		return nil, err
	}
	if req.Sort != "" && !slices.Contains(intent.Orders, req.Sort) {
		return nil, model.Errorf(model.Usage, "cannot sort by %q: use %s", req.Sort, strings.Join(intent.Orders, ", "))
	}
	conns, err := s.registry.Find(r, req.Browser)
	if err != nil {
		return nil, err
	}
	if len(q.Phrases()) > 0 {
		s.texts.Refresh(r, conns)
	}
	for _, c := range conns {
		c.Settle(r)
	}
	unsearched := false
	s.registry.Do(func(tx *browsers.Tx) {
		mirrors := make([]*model.Browser, len(conns))
		for i, c := range conns {
			mirrors[i] = c.Mirror(tx)
		}
		switch req.Of {
		case "tabs":
			rows, err = encodeRows(mirrors, req.Columns, tabColumn, sorted(tabRows(q, &unsearched), req.Sort))
		case "groups":
			rows, err = encodeRows(mirrors, req.Columns, groupColumn, groupRows)
		case "windows":
			rows, err = encodeRows(mirrors, req.Columns, windowColumn, windowRows)
		default:
			err = model.Errorf(model.Usage, "there is no list of %q", req.Of)
		}
	})
	if unsearched {
		r.Progress(s.texts.Unsearched(conns, q))
	}
	return rows, err
}

// column gives a row's cell as clean text.
type column[Row any] func(*model.Browser, *Row) string

func encodeRows[Row any](
	mirrors []*model.Browser, names []string, find func(string) column[Row], rowsOf func(*model.Browser) iter.Seq[Row],
) (wire.Verbatim, error) {
	columns := make([]column[Row], len(names))
	for i, name := range names {
		columns[i] = find(name)
		if columns[i] == nil {
			return nil, model.Errorf(model.Usage, "there is no column %q: --help lists them", name)
		}
	}
	out := []byte("[")
	if len(columns) > 0 {
		out = nil
	}
	for _, m := range mirrors {
		out = slices.Grow(out, 256*m.TabCount())
		var row Row
		var err error
		for row = range rowsOf(m) {
			for _, cell := range columns {
				out = append(append(out, cell(m, &row)...), '\t')
			}
			if len(columns) > 0 {
				out[len(out)-1] = '\n'
			} else if out, err = wire.Append(out, &row); err != nil {
				return nil, err
			} else {
				out = append(out, ',')
			}
		}
	}
	if len(columns) > 0 {
		return out, nil
	}
	return append(bytes.TrimSuffix(out, []byte(",")), ']'), nil
}
