// A heap calls the cell's methods at every step, which is quicker from a cell's own code than from
// compiled code. It makes the same calls as the compiled package, so ties leave in the same order.
package heap

type Interface interface {
	Len() int
	Less(i, j int) bool
	Swap(i, j int)
	Push(x any)
	Pop() any
}

func Init(h Interface) {
	size := h.Len()
	for parent := size/2 - 1; parent >= 0; parent-- {
		siftDown(h, parent, size)
	}
}

func Push(h Interface, x any) {
	h.Push(x)
	siftUp(h, h.Len()-1)
}

func Pop(h Interface) any {
	last := h.Len() - 1
	h.Swap(0, last)
	siftDown(h, 0, last)
	return h.Pop()
}

func Remove(h Interface, i int) any {
	if last := h.Len() - 1; i != last {
		h.Swap(i, last)
		restore(h, i, last)
	}
	return h.Pop()
}

func Fix(h Interface, i int) { restore(h, i, h.Len()) }

func restore(h Interface, at, size int) {
	if siftDown(h, at, size) == at {
		siftUp(h, at)
	}
}

func siftUp(h Interface, at int) {
	for parent := (at - 1) / 2; parent != at && h.Less(at, parent); parent = (at - 1) / 2 {
		h.Swap(parent, at)
		at = parent
	}
}

// siftDown returns where the element ends.
func siftDown(h Interface, at, size int) int {
	for child := 2*at + 1; 0 < child && child < size; child = 2*at + 1 {
		if child+1 < size && h.Less(child+1, child) {
			child++
		}
		if !h.Less(child, at) {
			break
		}
		h.Swap(at, child)
		at = child
	}
	return at
}
