package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The plain Go twin is the oracle. The cells on each side of dst must not change.
func TestRasterRoutinesMatchPlainGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	gx, gy := make([]float32, 400), make([]float32, 400)
	for i := range gx {
		gx[i], gy[i] = random.Float32()-0.5, random.Float32()-0.5
	}
	routines := map[string]func(Path, []float32){
		"Taps":     func(p Path, dst []float32) { p.Taps(dst, gx, []int32{0, 7, 7, 299}, gy[:4]) },
		"Diameter": func(p Path, dst []float32) { p.Diameter(dst, gx, gy, 150, [3]int{-150, 3, 41}, [2]float32{0.6, -0.8}) },
	}
	for name, routine := range routines {
		for _, p := range Paths() {
			for n := range 101 {
				want, got := make([]float32, n+2), make([]float32, n+2)
				routine(Plain, want[1:n+1])
				routine(p, got[1:n+1])
				for i := range want {
					if math.Abs(float64(got[i]-want[i])) > 1e-6 {
						t.Fatalf("%s on %v, %d values: cell %d is %v, want %v", name, p, n, i, got[i], want[i])
					}
				}
			}
		}
	}
}
