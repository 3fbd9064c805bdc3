package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func testDiameters() []Diameter {
	return []Diameter{
		{[3]int{-150, 3, 0}, [2]float32{0.6, -0.8}},
		{[3]int{7, 8, 41}, [2]float32{-1, 0}},
		{[3]int{20, -9, 90}, [2]float32{0, 0.1}},
	}
}

// The plain Go twin is the oracle. The cells on each side of dst must not change.
func TestRasterRoutinesMatchPlainGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	gx, gy := make([]float32, 600), make([]float32, 600)
	for i := range gx {
		gx[i], gy[i] = random.Float32()-0.5, random.Float32()-0.5
	}
	routines := map[string]func(Path, []float32){
		"Taps": func(p Path, dst []float32) { p.Taps(dst, gx, []int32{0, 7, 7, 299}, gy[:4]) },
		"Ring": func(p Path, dst []float32) { p.Ring(dst, gx, gy, 150, testDiameters()) },
		"Normalize": func(p Path, dst []float32) {
			x, y := slices.Clone(gx[:len(dst)]), slices.Clone(gy)
			p.Normalize(x, y, dst, 0.1)
			for i := range dst {
				dst[i] += x[i] - 2*y[i]
			}
		},
	}
	for name, routine := range routines {
		for _, p := range Paths() {
			for n := range 201 {
				want, got := make([]float32, n+2), make([]float32, n+2)
				routine(Plain, want[1:n+1])
				routine(p, got[1:n+1])
				for i := range want {
					if math.Abs(float64(got[i]-want[i])) > 1e-5 {
						t.Fatalf("%s on %v, %d values: cell %d is %v, want %v", name, p, n, i, got[i], want[i])
					}
				}
			}
		}
	}
}
