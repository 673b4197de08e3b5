package topics

// These numbers were tuned together. BenchmarkTopicScores in cmd/bench shows what a change does.

// What a term weighs by where it is found. A word of the title weighs 1.
const (
	pathWeight  = 0.7
	textWeight  = 0.75
	hostWeight  = 0.5
	brandWeight = 0.5
	// compoundWeight is for a word that is run together with others in a host.
	compoundWeight = 0.4
	// groupTitleWeight is what a group's title adds to each of its tabs.
	groupTitleWeight = 0.4
)

// What a term weighs by what it is. A rare word weighs 1.
const (
	familiarWeight = 0.85
	commonWeight   = 0.8
	fillerWeight   = 0.1
	pairWeight     = 0.7
	subjectWeight  = 0.8
	broaderWeight  = 0.35
	siteWeight     = 0.8
	keyWeight      = 1.2
)

// How the rest of the browser changes those weights.
const (
	// rarityPower flattens the advantage of terms that few tabs have.
	rarityPower        = 0.5
	subjectRarityPower = 0.75
	// uniqueWeight is for a term of one tab, which only makes that tab less like all others.
	uniqueWeight = 0.8
	// uniqueOriginWeight further lowers such a term if it comes from the site.
	uniqueOriginWeight = 0.3
	// lengthPrior is added to a vector's squared length, so that a lone weak word stays weak.
	lengthPrior = 0.5
	// focusedSite is the mean likeness of its pages at which a site counts in full.
	focusedSite = 0.12
	// fewPagesTrust is the least that a site of two pages counts. It falls with more pages.
	fewPagesTrust = 0.8
)

// How much of related tabs' vectors a tab borrows.
const (
	openerWeight    = 0.5
	neighbourWeight = 0.2
	maxBorrowed     = 1
	// leastOpenerTrust is how far openers count in a browser that does not bear them out.
	leastOpenerTrust = 0.8
	// borrowShrink scales a vector back by this much of what it borrowed.
	borrowShrink = 0.2
)

// When clusters merge.
const (
	// crowdedEase is how much more a likeness counts in a large browser.
	crowdedEase = 1
	// chanceWeight is how much of the likeness that two clusters would have by chance is taken off.
	chanceWeight = 0.8
	// maxChance caps that likeness, for a browser with few topics, and usualPrior steadies it in a varied one.
	maxChance  = 0.24
	usualPrior = 0.05
	// A cluster's likeness to others grows with its size to the power sizeBoost.
	sizeBoost = 0.06
	// A cluster is about a place that has placeWeight in its mean. Its likeness to one about others counts by otherPlace.
	placeWeight = 0.04
	otherPlace  = 0.3
)

// Which tabs of a cluster are proposed, by their mean likeness to the others.
const (
	memberThreshold = 0.06
	// memberShare is the least likeness as a share of the cluster's mean.
	memberShare = 0.4
	// openedThreshold is enough for a tab that was opened from the cluster.
	openedThreshold = 0.005
	// pairThreshold is what a group of two needs beyond memberThreshold. Larger ones need less.
	pairThreshold = 0.31
	// coarseEase multiplies those thresholds for each grain below 0.
	coarseEase = 0.75
	// belongThreshold is the likeness to an existing group at which a tab belongs in it.
	belongThreshold = 0.1
	// offerThreshold is the likeness at which it is worth offering as the likeliest.
	offerThreshold = 0.08
)
