package table

import (
	"syscall"
	"unsafe"
)

// large is make for a slice that will be filled at once. Huge pages spare most of the cost of its first touch.
func large[T byte | float64](n int) []T {
	const hugePage = 2 << 20
	values := make([]T, n)
	if size := uintptr(n) * unsafe.Sizeof(T(0)); size >= 2*hugePage { // so it starts on a page
		_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size), syscall.MADV_HUGEPAGE) // only advice
	}
	return values
}
