//go:build unix

package table

import (
	"os"
	"syscall"
)

// mapFile returns nil for a file that cannot be mapped.
func mapFile(file *os.File, size int) []byte {
	mapped, _ := syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ, syscall.MAP_SHARED)
	return mapped
}

func unmapFile(mapped []byte) {
	_ = syscall.Munmap(mapped) // it fails only for what was not mapped
}
