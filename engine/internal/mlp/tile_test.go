package mlp

import (
	"testing"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// One tile of rows is short enough for bench's neon/estimate to trace.
func BenchmarkGradientOfATile(b *testing.B) {
	for name, inputs := range map[string]int{"narrow": 5, "wide": 30} {
		s := Shape{Inputs: inputs, Direct: 1 + 2*inputs, Tanh: 6, Hyperbola: 6}.WithClasses(2, false)
		for _, path := range simd.Paths() {
			b.Run(name+"/"+path.String(), func(b *testing.B) {
				p := newProblem(b, s, simd.Cases)
				loss, gradient := NewLoss(s, p.batches, path), make([]float64, len(p.w))
				for b.Loop() {
					if _, err := loss.Gradient(b.Context(), gradient, p.w); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
