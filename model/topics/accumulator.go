package topics

// accumulator is a dense vector of positive weights that is cheap to clear.
type accumulator struct {
	weights []float32
	touched []int32
	drained vector
}

func newAccumulator(size int) *accumulator { return &accumulator{weights: make([]float32, size)} }

func (a *accumulator) add(v vector, factor float32) {
	if factor <= 0 {
		return
	}
	for _, e := range v {
		if a.weights[e.term] == 0 {
			a.touched = append(a.touched, e.term)
		}
		a.weights[e.term] += e.weight * factor
	}
}

func (a *accumulator) dot(v vector) float32 {
	var sum float32
	for _, e := range v {
		sum += a.weights[e.term] * e.weight
	}
	return sum
}

func (a *accumulator) clear() {
	for _, term := range a.touched {
		a.weights[term] = 0
	}
	a.touched = a.touched[:0]
}

// drain clears a and returns what it held, which is valid until the next drain.
func (a *accumulator) drain() vector {
	a.drained = a.drained[:0]
	for _, term := range a.touched {
		if a.weights[term] > 0 {
			a.drained = append(a.drained, entry{term, a.weights[term]})
		}
		a.weights[term] = 0
	}
	a.touched = a.touched[:0]
	return a.drained
}

// product returns the dot product of x and y. The accumulator must be clear, and stays so.
func (a *accumulator) product(x, y vector) float32 {
	for _, e := range x {
		a.weights[e.term] = e.weight
	}
	sum := a.dot(y)
	for _, e := range x {
		a.weights[e.term] = 0
	}
	return sum
}
