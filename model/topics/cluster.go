package topics

// maxClusterTerms is how many terms a cluster's vector keeps.
const maxClusterTerms = 96

// cluster is loose tabs that are alike.
type cluster struct {
	tabs []int
	// group is the index+1 of the person's group that they are like, or 0.
	group int
}

// threshold is the likeness at which merging stops for a grain.
func (a *Analysis) threshold(grain int) float32 {
	likeness := [...]float32{0.004, 0.015, 0.035, 0.08, 0.14, 0.24, 0.38}[grain-Coarsest]
	if grain > 0 {
		return likeness
	}
	return likeness / a.crowding()
}

// crowding lowers the thresholds in a large browser, whose projects are larger and more varied.
func (a *Analysis) crowding() float32 {
	const few, many = 50, 250
	return 1 + crowdedEase*ramp(float32(len(a.pages)), few, many)
}

// cluster finds the clusters of every grain.
func (a *Analysis) cluster() {
	m := newMerger(a)
	m.search()
	for grain := Finest; grain >= Coarsest; grain-- {
		// Copies of a page are all of each other's neighbours, so what was merged searches again.
		m.mergeDownTo(a.threshold(grain))
		for m.merges > len(m.nodes)/16 {
			m.search()
			m.mergeDownTo(a.threshold(grain))
		}
		a.clusters[grain-Coarsest] = m.clusters(a.pages)
	}
}

// clusters lists the loose tabs of each node, in strip order.
func (m *merger) clusters(pages []page) []cluster {
	var clusters []cluster
	places := make([]int, len(m.nodes))
	for i := range pages {
		root := m.root(int32(i))
		if pages[i].group != 0 || m.nodes[root].size == 1 {
			continue
		}
		if places[root] == 0 {
			clusters = append(clusters, cluster{group: m.nodes[root].group})
			places[root] = len(clusters)
		}
		c := &clusters[places[root]-1]
		c.tabs = append(c.tabs, i)
	}
	return clusters
}
