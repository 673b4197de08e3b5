// Package topics proposes groups for a browser's tabs by what they are about.
//
// Each tab becomes a sparse vector of terms: its words, the subjects that they
// point to, and its repository and ticket keys. It borrows some of the vectors
// of its opener and neighbours. Clusters are then merged by average likeness,
// and each grain is a point at which the merging stops. The same tabs always
// give the same answer.
package topics

import "time"

// Tab is what is known of a tab.
type Tab struct {
	Title, URL string
	// Text is the start of the page's text, or "".
	Text string
	// Opener is the index+1 of the tab that opened it, or 0.
	Opener int
	// Opened and Used are zero if they are unknown.
	Opened, Used time.Time
	// Window tells windows apart. Tabs are given in strip order, window by window.
	Window int
	// Group is the index+1 of its group, or 0 for a loose tab.
	Group int
}

// Proposal is a group to make, or an addition to one that exists.
type Proposal struct {
	Title string
	// Into is the index+1 of an existing group, or 0 for a new one.
	Into int
	// Members are loose tabs, in strip order.
	Members []Member
}

// Member is a tab that belongs in a group.
type Member struct {
	// Tab is the tab's index.
	Tab int
	// Why is a short reason, such as "same repository". It is safe to show in a terminal.
	Why string
}

// The range of grains. The default is 0.
const (
	Coarsest = -3
	Finest   = 3
)

// Analysis is what Analyze found. It never changes, and is safe for concurrent use.
type Analysis struct {
	pages  []page
	terms  []term
	groups []group
	// clusters holds the tabs of each cluster, for each grain from the Coarsest.
	clusters [Finest - Coarsest + 1][]cluster
}

// group is one of the person's groups.
type group struct {
	title string
	tabs  []int
	// sum is the sum of its tabs' vectors, each with the words of the group's title.
	// own is that without what they borrow, by which a neighbour would vouch for itself.
	sum, own vector
}

// Analyze reads the tabs and the titles of the person's groups. It keeps neither slice.
func Analyze(tabs []Tab, groups []string) *Analysis {
	vocabulary := newVocabulary(len(tabs))
	a := &Analysis{pages: readPages(tabs, vocabulary)}
	titles := make([]vector, len(groups))
	for i, title := range groups {
		a.groups = append(a.groups, group{title: title})
		titles[i] = vocabulary.read(nil, clip(title, maxTitle), 1)
	}
	a.terms = vocabulary.terms
	a.weigh(titles)
	a.borrow(tabs)
	a.sumGroups(titles)
	a.cluster()
	return a
}
