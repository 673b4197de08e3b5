package topics

// candidate is two nodes that might be merged.
type candidate struct {
	likeness float32
	x, y     int32
	// size is that of both nodes when likeness was worked out. If they have grown since, it is stale.
	size float32
}

// queue is a heap with the most alike candidate first. Unlike container/heap, it does not allocate for each.
type queue []candidate

func (q *queue) push(c candidate) {
	*q = append(*q, c)
	heap := *q
	for at := len(heap) - 1; at > 0; {
		parent := (at - 1) / 2
		if heap[parent].likeness >= heap[at].likeness {
			break
		}
		heap[parent], heap[at] = heap[at], heap[parent]
		at = parent
	}
}

func (q *queue) pop() candidate {
	heap := *q
	first := heap[0]
	heap[0] = heap[len(heap)-1]
	heap = heap[:len(heap)-1]
	*q = heap
	for at := 0; ; {
		child := 2*at + 1
		if child+1 < len(heap) && heap[child+1].likeness > heap[child].likeness {
			child++
		}
		if child >= len(heap) || heap[at].likeness >= heap[child].likeness {
			return first
		}
		heap[child], heap[at] = heap[at], heap[child]
		at = child
	}
}
