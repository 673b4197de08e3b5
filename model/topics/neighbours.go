package topics

// Bounds that keep the search for neighbours linear in the number of tabs.
const (
	// maxPostings is how many of the clusters that have a term are looked at.
	maxPostings = 24
	// maxSearchTerms is how many of a cluster's terms are indexed.
	maxSearchTerms = 12
	maxNeighbours  = 5
)

// index lists the nodes that have each term.
type index struct {
	// postings holds, for each term, entries whose "terms" are nodes, in order.
	postings []vector
	scores   *accumulator
}

func newIndex(terms, nodes int) *index {
	return &index{postings: make([]vector, terms), scores: newAccumulator(nodes)}
}

// fill indexes the nodes that have not been merged into others.
func (x *index) fill(nodes []node) {
	for term := range x.postings {
		x.postings[term] = x.postings[term][:0]
	}
	for i := range nodes {
		n := &nodes[i]
		if !n.searched {
			n.sum.heaviest(maxSearchTerms)
		}
		for _, e := range n.searchTerms() {
			x.postings[e.term] = append(x.postings[e.term], entry{int32(i), e.weight / n.size})
		}
	}
}

// searchTerms returns the node's heaviest terms, which fill has put first.
func (n *node) searchTerms() vector { return n.sum[:min(len(n.sum), maxSearchTerms)] }

// nearest returns nodes that are likely to be most like n, which is node i. It may include i.
func (x *index) nearest(n *node, i int32) vector {
	for _, e := range n.searchTerms() {
		x.scores.add(around(x.postings[e.term], i), e.weight)
	}
	return x.scores.drain().heaviest(maxNeighbours + 1)
}

// around returns at most maxPostings of the postings, from around node i.
func around(postings vector, i int32) vector {
	low, high := 0, len(postings)
	if high <= maxPostings {
		return postings
	}
	for low < high {
		if middle := (low + high) / 2; postings[middle].term < i {
			low = middle + 1
		} else {
			high = middle
		}
	}
	start := min(max(low-maxPostings/2, 0), len(postings)-maxPostings)
	return postings[start : start+maxPostings]
}
