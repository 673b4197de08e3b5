package formats

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/layout"
	"github.com/tabtiller/tabtiller/model/layout/internal/jsondoc"
)

// looksLikeJSON tells JSON, whole or damaged, from text that opens with a bracket.
func looksLikeJSON(data []byte) bool {
	data = bytes.TrimSpace(data)
	start := bytes.Join(bytes.Fields(data[:min(len(data), 256)]), nil)
	for _, opening := range []string{`{"`, `[{"`, `[[[`} {
		if bytes.HasPrefix(start, []byte(opening)) {
			return true
		}
	}
	return bytes.IndexAny(start, "{[") == 0 && jsondoc.Check(data) == nil
}

// document has the keys that tell the JSON formats apart.
type document struct {
	Version     json.RawMessage   `json:"version"`
	Name        json.RawMessage   `json:"name"`
	Windows     json.RawMessage   `json:"windows"`
	Folders     json.RawMessage   `json:"folders"`
	Sessions    []json.RawMessage `json:"sessions"`
	Collections []json.RawMessage `json:"collections"`
	History     []json.RawMessage `json:"history"`
}

// isLayout also claims a layout that is newer or damaged, so that it is refused
// as one and not read as another tool's file without its groups.
func (d document) isLayout() bool {
	_, err := strconv.Atoi(string(d.Version))
	return err == nil && (d.Windows != nil || d.Name != nil) || bytes.Contains(d.Windows, []byte(`"group":`))
}

// session is a Tab Session Manager session, or a Session Buddy session or collection.
type session struct {
	Name      string          `json:"name"`
	Title     string          `json:"title"`
	Date      any             `json:"date"`
	Created   any             `json:"created"`
	Windows   json.RawMessage `json:"windows"`
	Folders   json.RawMessage `json:"folders"`
	TabGroups []savedGroup    `json:"tabGroups"`
}

var errUnknownJSON = errors.New(`it is JSON, but has no "windows", "sessions" or "collections" of tabs; ` + readable)

func (im *importer) readJSON(data []byte) error {
	if err := jsondoc.Check(data); err != nil {
		return err
	}
	var doc document
	var target any = &doc
	if items, isList := bytes.CutPrefix(bytes.TrimSpace(data), []byte("[")); isList {
		if first := bytes.TrimSpace(items)[0]; first != '{' && first != ']' {
			return errUnknownJSON
		}
		target = &doc.Sessions
	}
	if jsondoc.Decode(data, target) != nil {
		return errUnknownJSON
	}
	sessions := slices.Concat(doc.Sessions, doc.Collections)
	switch {
	case doc.Sessions != nil || doc.Collections != nil:
	case doc.isLayout():
		im.report.Format = JSON
		l, err := layout.Decode(data)
		im.add(l)
		return err
	case doc.Windows != nil || doc.Folders != nil:
		sessions = append(sessions, data)
	default:
		return errUnknownJSON
	}
	for i, raw := range sessions {
		where := fmt.Sprintf("session %d", i+1)
		if err := im.readSession(where, raw); err != nil {
			im.report.skipEntry(where, "", err.Error())
		}
	}
	if len(doc.History) > 0 {
		im.report.skipEntry("history", "", model.Count(len(doc.History), "automatic snapshot")+", not saved as collections")
	}
	switch {
	case im.report.Format != "":
		return nil
	case len(sessions) == 0:
		return errors.New("no tabs found: the file's list of sessions is empty")
	}
	return errUnknownJSON
}

func (im *importer) readSession(where string, raw json.RawMessage) error {
	var s session
	if err := jsondoc.Decode(raw, &s); err != nil {
		return err
	}
	format := SessionBuddy
	list := s.Windows
	if list == nil {
		list = s.Folders
	}
	var windows []savedWindow
	var err error
	switch {
	case bytes.HasPrefix(list, []byte("{")):
		format = TabSessionManager
		windows, err = windowsByID(list)
	case bytes.HasPrefix(list, []byte("[")):
		err = jsondoc.Decode(list, &windows)
	default:
		return errors.New(`it has no "windows" or "folders"`)
	}
	im.report.Format = format
	if err != nil {
		return err
	}
	if len(windows) == 0 {
		return errors.New("it has no tabs")
	}
	l := layout.Layout{Name: cmp.Or(s.Name, s.Title), Saved: savedTime(s.Date, s.Created)}
	groups := make(map[number]savedGroup, len(s.TabGroups))
	for _, g := range s.TabGroups {
		groups[g.ID] = g
	}
	for i, w := range windows {
		l.Windows = append(l.Windows, w.convert(&im.report, fmt.Sprintf("%s, window %d", where, i+1), groups))
	}
	im.add(l)
	return nil
}

// savedTime reads Unix milliseconds, or the ISO text of the tools' older releases.
func savedTime(values ...any) time.Time {
	for _, value := range values {
		var t time.Time
		switch v := value.(type) {
		case float64:
			t = time.UnixMilli(int64(v))
		case string:
			t, _ = time.Parse(time.RFC3339, v) // the tabs matter more than their date
		}
		t = t.UTC()
		if t.Year() > 1970 && t.Year() < 10000 {
			return t
		}
	}
	return time.Time{}
}
