package topics

import "slices"

// node is a cluster while it grows. The first nodes are the tabs, and the person's groups follow.
type node struct {
	// sum is the sum of its tabs' vectors, and nil once it is merged into its parent.
	sum    vector
	size   float32
	parent int32
	group  int
	// usual is the sum of its tabs' mean likeness to all tabs.
	usual float32
	// boost makes up for how varied its tabs are, which lowers their mean likeness to anything.
	boost float32
	// places has the bits of the places that much of it is about.
	places uint64
	// searched is set once its neighbours have been queued.
	searched bool
}

// merger merges the most alike nodes first. The mean likeness of two nodes' tabs
// is the product of their mean vectors, so it needs no table of all pairs.
type merger struct {
	nodes []node
	terms []term
	queue queue
	index *index
	sum   *accumulator
	// usual is the mean likeness of all tabs.
	usual float32
	// least is the likeness below which no grain merges.
	least float32
	// merges counts those since the last search.
	merges int
}

func newMerger(a *Analysis) *merger {
	m := &merger{nodes: make([]node, 0, len(a.pages)+len(a.groups)), terms: a.terms, sum: newAccumulator(len(a.terms))}
	for _, p := range a.pages {
		m.sum.add(p.blended, 1/float32(len(a.pages)))
	}
	add := func(sum vector, size float32, group int) {
		n := node{sum: slices.Clone(sum), size: size, parent: int32(len(m.nodes)), group: group, boost: 1}
		n.usual = m.sum.dot(sum)
		m.locate(&n)
		m.nodes = append(m.nodes, n)
	}
	for _, p := range a.pages {
		m.usual += m.sum.dot(p.blended) / float32(len(a.pages))
		if p.group == 0 {
			add(p.blended, 1, 0)
		} else {
			add(nil, 1, 0)
		}
	}
	for i, g := range a.groups {
		add(g.sum, g.size(), i+1)
	}
	m.sum.clear()
	m.least = a.threshold(Coarsest)
	m.index = newIndex(len(a.terms), len(m.nodes))
	return m
}

// search queues the neighbours of each node that is new or has grown.
func (m *merger) search() {
	m.merges = 0
	m.index.fill(m.nodes)
	for i := range m.nodes {
		n := &m.nodes[i]
		if n.searched || len(n.sum) == 0 {
			continue
		}
		n.searched = true
		for _, near := range m.index.nearest(n, int32(i)) {
			m.consider(int32(i), near.term)
		}
	}
}

// consider queues two nodes if they may be merged at some grain.
func (m *merger) consider(i, j int32) {
	x, y := &m.nodes[i], &m.nodes[j]
	if i == j || x.group != 0 && y.group != 0 {
		return
	}
	chance := x.usual * y.usual / max(m.usual, usualPrior)
	chance = min(chance, maxChance*x.size*y.size)
	likeness := (m.sum.product(x.sum, y.sum) - chanceWeight*chance) / (x.size * y.size) * x.boost * y.boost
	// Trips to two countries have much in common, and are two projects.
	if x.places != 0 && y.places != 0 && x.places&y.places == 0 {
		likeness *= otherPlace
	}
	if likeness > m.least {
		m.queue.push(candidate{likeness: likeness, x: i, y: j, size: x.size + y.size})
	}
}

// mergeDownTo merges nodes that are at least so alike.
func (m *merger) mergeDownTo(likeness float32) {
	// Many queued pairs come to stand for the same two nodes.
	seen := map[candidate]bool{}
	for len(m.queue) > 0 && m.queue[0].likeness >= likeness {
		c := m.queue.pop()
		i, j := m.root(c.x), m.root(c.y)
		now := candidate{x: min(i, j), y: max(i, j), size: m.nodes[i].size + m.nodes[j].size}
		switch {
		case i == j:
		case now.size == c.size:
			m.merge(now.x, now.y)
		case !seen[now]:
			seen[now] = true
			m.consider(i, j)
		}
	}
}

func (m *merger) root(i int32) int32 {
	for m.nodes[i].parent != i {
		m.nodes[i].parent = m.nodes[m.nodes[i].parent].parent
		i = m.nodes[i].parent
	}
	return i
}

func (m *merger) merge(i, j int32) {
	x, y := &m.nodes[i], &m.nodes[j]
	m.sum.add(x.sum, 1)
	m.sum.add(y.sum, 1)
	x.sum = append(x.sum[:0], m.sum.drain().heaviest(maxClusterTerms)...)
	x.size += y.size
	x.usual += y.usual
	x.group = max(x.group, y.group)
	x.boost = pow(x.size, sizeBoost)
	x.searched = false
	m.locate(x)
	y.sum = nil
	y.parent = i
	m.merges++
}

func (m *merger) locate(n *node) {
	least := placeWeight * n.size
	for _, e := range n.sum {
		if m.terms[e.term].place != 0 {
			least = max(least, e.weight/2)
		}
	}
	n.places = 0
	for _, e := range n.sum {
		if e.weight >= least {
			n.places |= m.terms[e.term].place
		}
	}
}
