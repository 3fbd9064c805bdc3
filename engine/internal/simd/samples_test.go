package simd

import (
	"fmt"
	"testing"

	"github.com/cadxlab/cadxlab/internal/seed"
)

// Each result has a guard cell at either end, which is compared too.
func TestSamplesAgreeWithPlainGo(t *testing.T) {
	random := seed.New(0, "samples")
	for n := range 70 {
		stored := make([]byte, 2*n)
		for i := range stored {
			stored[i] = byte(random.IntN(256))
		}
		run := func(p Path) string {
			guarded, values := make([]uint16, n+2), make([]float32, n+2)
			samples := guarded[1 : n+1]
			p.Widen8(samples, stored)
			results := fmt.Sprint(guarded)
			for _, bigEndian := range []bool{false, true} {
				p.Widen16(samples, stored, bigEndian)
				p.Values(values[1:], samples, -1024.3, 0.7)
				results += fmt.Sprint(guarded, values)
				p.Values(values[1:], samples, 1<<25, -3)
				results += fmt.Sprint(values)
			}
			p.Field(samples, 2, 0xfff, 0x800)
			return results + fmt.Sprint(guarded)
		}
		for _, p := range Paths()[1:] {
			if got, want := run(p), run(Plain); got != want {
				t.Fatalf("%v gives %s for %d samples; want %s", p, got, n, want)
			}
		}
	}
}
