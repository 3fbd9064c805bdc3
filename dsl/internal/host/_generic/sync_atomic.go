package atomic

import "sync"

type Pointer[T any] struct {
	mu sync.Mutex
	p  *T
}

func (x *Pointer[T]) Load() *T {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.p
}

func (x *Pointer[T]) Store(p *T) { x.Swap(p) }

func (x *Pointer[T]) Swap(p *T) (old *T) {
	x.mu.Lock()
	defer x.mu.Unlock()
	old, x.p = x.p, p
	return old
}

func (x *Pointer[T]) CompareAndSwap(old, p *T) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	swapped := x.p == old
	if swapped {
		x.p = p
	}
	return swapped
}
