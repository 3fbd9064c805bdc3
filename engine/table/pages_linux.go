package table

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// useLargePages asks for fresh memory to come in large pages. Faulting in small
// ones takes over a third of the time to read a large table.
func useLargePages[T any](start *T, count int) {
	const worthwhile = 4 << 20
	if size := count * int(unsafe.Sizeof(*start)); size >= worthwhile {
		toPage := int(-uintptr(unsafe.Pointer(start)) % uintptr(os.Getpagesize()))
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(start)), size)[toPage:], unix.MADV_HUGEPAGE) // only a hint
	}
}
