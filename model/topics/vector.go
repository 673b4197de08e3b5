package topics

import (
	"cmp"
	"math"
	"slices"
)

// entry is the weight of one term.
type entry struct {
	term   int32
	weight float32
}

// vector is a sparse vector, in no particular order.
type vector []entry

func (v vector) length() float32 {
	var squares float32
	for _, e := range v {
		squares += e.weight * e.weight
	}
	return sqrt(squares)
}

func (v vector) scale(factor float32) {
	for i := range v {
		v[i].weight *= factor
	}
}

// normalize gives v the length 1, unless it is empty.
func (v vector) normalize() {
	if length := v.length(); length > 0 {
		v.scale(1 / length)
	}
}

// heaviest returns the n heaviest entries of v, which it may reorder.
func (v vector) heaviest(n int) vector {
	if len(v) <= n {
		return v
	}
	// Quickselect, which is several times faster here than a sort.
	low, high := 0, len(v)-1
	for low < high {
		pivot := v[(low+high)/2]
		left, right := low, high
		for left <= right {
			for v[left].before(pivot) {
				left++
			}
			for pivot.before(v[right]) {
				right--
			}
			if left <= right {
				v[left], v[right] = v[right], v[left]
				left++
				right--
			}
		}
		if n <= right {
			high = right
		} else {
			low = max(left, low+1)
			if n < left {
				break
			}
		}
	}
	return v[:n]
}

func (e entry) before(other entry) bool {
	return e.weight > other.weight || e.weight == other.weight && e.term < other.term
}

// sort puts the heaviest entries first.
func (v vector) sort() {
	slices.SortFunc(v, func(x, y entry) int {
		return cmp.Or(cmp.Compare(y.weight, x.weight), cmp.Compare(x.term, y.term))
	})
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func pow(x, y float32) float32 { return float32(math.Pow(float64(x), float64(y))) }

// ramp rises from 0 at low to 1 at high.
func ramp(x, low, high float32) float32 { return min(max((x-low)/(high-low), 0), 1) }
