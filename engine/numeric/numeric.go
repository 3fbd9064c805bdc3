// Package numeric says which arithmetic this processor gets.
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
