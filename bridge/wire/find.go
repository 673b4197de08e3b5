package wire

import (
	"time"

	"github.com/tabtiller/tabtiller/model"
	"github.com/tabtiller/tabtiller/model/finder"
	"github.com/tabtiller/tabtiller/model/fulltext"
	"github.com/tabtiller/tabtiller/model/intent"
	"github.com/tabtiller/tabtiller/model/query"
)

// The ops that find pages. The progress reports of OpReopen and OpIndex are intent.Progress.
const (
	OpFind       Op[FindRequest, Found]            = "find"
	OpReopen     Op[ReopenRequest, intent.Outcome] = "reopen"
	OpSearchText Op[SearchRequest, query.Hits]     = "text.search"
	OpKnownText  Op[PageRequest, KnownText]        = "text.get"
	OpIndex      Op[TabsRequest, intent.Outcome]   = "text.index"
	OpForget     Op[Forget, Forgotten]             = "forget"
)

// Search says what to find.
type Search struct {
	Query string `json:"query"`
	// In names the kinds to search; all if it is empty.
	In []string `json:"in,omitempty"`
	// Limit is the most results to give; 0 gives all.
	Limit int `json:"limit,omitempty"`
	// Again says that the last search was a key ago, so what that read will do.
	Again bool `json:"again,omitempty"`
	// Quick leaves out what is slow to reach, unless nothing else matches.
	Quick bool `json:"quick,omitempty"`
}

// FindRequest searches open, saved, closed, bookmarked and visited pages.
type FindRequest struct {
	Target
	Search
}

// Found is the results of a search, the best first.
type Found struct {
	Results []finder.Result `json:"results"`
	// More says that the limit cut them short, and Incomplete that a Quick search left something out.
	More       bool `json:"more,omitempty"`
	Incomplete bool `json:"incomplete,omitempty"`
	// Loose says that nothing had the words, so they were taken as abbreviations.
	Loose bool `json:"loose,omitempty"`
	Unsearched
	// Refused, if not empty, is the id of a browser that has not given access to its bookmarks
	// or its history. Opening GrantPage in it asks for that.
	Refused   string `json:"refused,omitempty"`
	GrantPage string `json:"grantPage,omitempty"`
	// Notes are clean remarks on what could not be read.
	Notes []string `json:"notes,omitempty"`
}

// Unsearched counts the open tabs whose text a search needed and did not have. It is the
// progress report of OpList.
type Unsearched struct {
	Unknown int `json:"unsearched,omitempty"`
	// Loadable are those of them that OpIndex would load.
	Loadable int `json:"loadable,omitempty"`
}

// ReopenRequest shows or opens pages that were found.
type ReopenRequest struct {
	Target
	Refs   []string `json:"refs"`
	DryRun bool     `json:"dryRun,omitempty"`
}

// SearchRequest searches the text of every open tab or, if there are any, of Pages.
type SearchRequest struct {
	Target
	Phrases []string `json:"phrases"`
	// Pages are the addresses of saved tabs. Their hits have no browser id.
	Pages map[model.TabID]string `json:"pages,omitempty"`
	// Again is as in a Search.
	Again bool `json:"again,omitempty"`
}

// KnownText is a page's text as it was last read. It is uncleaned.
type KnownText struct {
	fulltext.Source
	Read time.Time `json:"read"`
}

// Forget says which pages to remove from all that tabtiller has recorded by itself.
type Forget struct {
	Query  string `json:"query,omitempty"`
	All    bool   `json:"all,omitempty"`
	DryRun bool   `json:"dryRun,omitempty"`
}

// Forgotten is what was forgotten, or would be. Its text is clean.
type Forgotten struct {
	Pages []ForgottenPage `json:"pages"`
	// Open counts those that are still open, and Layouts names the saved layouts that hold any.
	Open    int      `json:"open"`
	Layouts []string `json:"layouts"`
	// Unsearched counts the pages that stay because a text: term could not judge them.
	Unsearched int `json:"unsearched,omitempty"`
	// Away names the browsers whose extensions could not be reached.
	Away []string `json:"away,omitempty"`
}

// ForgottenPage is a page, and where it was recorded.
type ForgottenPage struct {
	Title string   `json:"title"`
	URL   string   `json:"url"`
	In    []string `json:"in"`
	Open  bool     `json:"open"`
}
