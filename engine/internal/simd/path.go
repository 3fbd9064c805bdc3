// Package simd holds the vector routines, each with a plain Go twin that serves
// other processors and is the tests' oracle. AVX2, AVX-512 and NEON give identical
// bits. Each subject has a generator under gen, which go generate runs.
package simd

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// A Path is one implementation of the routines, which are its methods.
type Path int

// The paths. NEON has the network, search and raster routines, and runs plain Go for the rest.
const (
	Plain Path = iota
	AVX2
	AVX512
	NEON
)

// Best returns the fastest path that this processor runs. On x86, GODEBUG=cpu.avx512f=off
// or cpu.avx2=off chooses a slower one.
func Best() Path {
	switch x := &cpu.X86; {
	case runtime.GOARCH == "arm64": // every such processor has it
		return NEON
	case runtime.GOARCH != "amd64" || !x.HasAVX2 || !x.HasFMA:
		return Plain
	case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL:
		return AVX512
	}
	return AVX2
}

// Paths lists the paths that this processor runs, slowest first.
func Paths() []Path {
	if Best() == NEON {
		return []Path{Plain, NEON}
	}
	return []Path{Plain, AVX2, AVX512}[:Best()+1]
}

func (p Path) x86() bool { return p == AVX2 || p == AVX512 }

func (p Path) String() string { return [...]string{"plain Go", "AVX2", "AVX-512", "NEON"}[p] }
