package finder

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tabtiller/tabtiller/model"
)

// Result is a page that was found. Its text is clean, and holds no password.
type Result struct {
	Kind Kind `json:"kind"`
	// Ref names it for reopening.
	Ref   string `json:"ref"`
	Title string `json:"title"`
	URL   string `json:"url"`
	Group string `json:"group"`
	// Time is when it was last used, saved, closed, bookmarked or visited.
	Time time.Time `json:"time"`
	// Snippet is the part of its text that a text: term found.
	Snippet string      `json:"snippet"`
	Color   model.Color `json:"color,omitempty"`
	// Folder is the layout or the bookmarks' folder that holds it.
	Folder string `json:"folder,omitempty"`
	// Browser is the id of its browser. Tab and Asleep are for an open page.
	Browser string      `json:"browserId,omitempty"`
	Tab     model.TabID `json:"tabId,omitempty"`
	Asleep  bool        `json:"asleep,omitempty"`
}

// Result returns the entry as a result of a kind.
func (e *Entry) Result(kind Kind, now time.Time) Result {
	r := Result{
		Kind:    kind,
		Ref:     Ref{kind, Digest(e.Key()), e.Tab}.String(),
		Title:   e.Title,
		URL:     e.Inner,
		Time:    time.UnixMilli(min(e.Time, now.UnixMilli())),
		Folder:  model.Clean(e.Folder),
		Browser: e.Place.Browser,
		Tab:     e.Tab,
		Asleep:  e.Asleep,
	}
	if e.Group != nil {
		r.Group = model.Clean(e.Group.Title)
		r.Color = e.Group.Color
	}
	return r
}

// Ref names a page by its address, so it lasts through restarts and never means another.
type Ref struct {
	Kind   Kind
	Digest string
	// Tab says which copy of an open page is meant.
	Tab model.TabID
}

const digestBytes = 6

// Digest returns the part of a Ref that stands for a model.Text.Key.
func Digest(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:digestBytes])
}

func (r Ref) String() string {
	text := string(r.Kind) + ":" + r.Digest
	if r.Tab != 0 {
		text += ":" + strconv.Itoa(int(r.Tab))
	}
	return text
}

// ParseRef reads a Ref.
func ParseRef(text string) (Ref, error) {
	kind, rest, _ := strings.Cut(text, ":")
	digest, tab, _ := strings.Cut(rest, ":")
	id, _ := strconv.Atoi(tab) // Without it, any copy will do.
	if !slices.Contains(Kinds, Kind(kind)) || len(digest) != 2*digestBytes {
		return Ref{}, model.Errorf(model.Usage, "%.60q is not a ref: `tabtiller find` prints them", text)
	}
	return Ref{Kind(kind), digest, model.TabID(id)}, nil
}

// ParseKinds reads the kinds to search; with none, that is all.
func ParseKinds(names []string) (kinds []Kind, err error) {
	for _, name := range names {
		if !slices.Contains(Kinds, Kind(name)) {
			return nil, model.Errorf(model.Usage, "%.40q is not a place to look: use open, saved, closed, bookmarks or history", name)
		}
	}
	unwanted := func(kind Kind) bool { return len(names) > 0 && !slices.Contains(names, string(kind)) }
	return slices.DeleteFunc(slices.Clone(Kinds), unwanted), nil
}
