// Package numeric says which arithmetic this processor gets.
//
// The engine's inner loops use vector instructions where the processor has them, and plain Go
// elsewhere. The two round differently, so a seeded result can differ between machines. A program
// that stores results, as a journal does, should store [Path] with them.
package numeric

import (
	"runtime"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// Path names the arithmetic. One build gives identical results wherever the name
// is the same, so AVX2 and AVX-512 share one.
func Path() string {
	if simd.Best() == simd.Plain {
		return runtime.GOARCH + "/plain"
	}
	return runtime.GOARCH + "/vector"
}

// Instructions names the routines in use, for reports: "AVX-512", "AVX2", "NEON" or "plain Go".
func Instructions() string { return simd.Best().String() }
