package topics

// These numbers were tuned together. BenchmarkTopicScores in cmd/bench shows what a change does.

// What a term weighs by where it is found. A word of the title weighs 1.
const (
	pathWeight  = 0.7
	textWeight  = 0.75
	hostWeight  = 0.5
	brandWeight = 0.4
	// groupTitleWeight is what a group's title adds to each of its tabs.
	groupTitleWeight = 0.4
)

// What a term weighs by what it is. A rare word weighs 1.
const (
	familiarWeight = 0.8
	commonWeight   = 0.5
	fillerWeight   = 0.1
	pairWeight     = 0.7
	subjectWeight  = 0.8
	broaderWeight  = 0.5
	siteWeight     = 0.8
	keyWeight      = 1.2
)

// How the rest of the browser changes those weights.
const (
	// rarityPower flattens the advantage of terms that few tabs have.
	rarityPower = 0.5
	// uniqueWeight is for a term of one tab, which only makes that tab less like all others.
	uniqueWeight = 0.8
	// lengthPrior is added to a vector's squared length, so that a lone weak word stays weak.
	lengthPrior = 0.5
	// focusedSite is the mean likeness of its pages at which a site counts in full.
	focusedSite = 0.12
	// fewPagesTrust is the least that a site of two pages counts. It falls with more pages.
	fewPagesTrust = 0.8
)

// How much of related tabs' vectors a tab borrows.
const (
	openerWeight    = 0.4
	neighbourWeight = 0.2
	maxBorrowed     = 0.8
	// borrowShrink scales a vector back by this much of what it borrowed.
	borrowShrink = 0.2
)

// When clusters merge.
const (
	// mergeThreshold is the least likeness at grain 0. Each finer grain multiplies it by grainStep.
	mergeThreshold = 0.1
	grainStep      = 1.45
	// crowdedEase is how much more a likeness counts in a large browser.
	crowdedEase = 0.75
	// chanceWeight is how much of the likeness that two clusters would have by chance is taken off.
	chanceWeight = 0.6
	// maxChance caps that likeness, for a browser with few topics, and usualPrior steadies it in a varied one.
	maxChance  = 0.13
	usualPrior = 0.02
	// A cluster's likeness to others grows with its size to the power sizeBoost, up to maxBoost times.
	sizeBoost = 0.1
	maxBoost  = 1.4
)

// Which tabs of a cluster are proposed, by their mean likeness to the others.
const (
	memberThreshold = 0.07
	// memberShare is the least likeness as a share of the cluster's mean.
	memberShare = 0.4
	// openedThreshold is enough for a tab that was opened from the cluster.
	openedThreshold = 0.005
	// pairThreshold is what a group of two needs beyond memberThreshold. Larger ones need less.
	pairThreshold = 0.27
	// belongThreshold is the likeness to an existing group at which a tab belongs in it.
	belongThreshold = 0.1
)
