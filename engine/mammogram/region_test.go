package mammogram

import (
	"math"
	"testing"

	"github.com/cadxlab/cadxlab/internal/seed"
)

// Two unit circles d apart share 2 acos(d/2) - (d/2) sqrt(4 - d²).
func TestOverlapOfCircles(t *testing.T) {
	const radius = 150
	for _, d := range []float64{0, 0.3, 1, 1.9, 2.1} {
		shared := 0.0
		if d < 2 {
			shared = 2*math.Acos(d/2) - d/2*math.Sqrt(4-d*d)
		}
		mark := Mark{Outline: Lesion{X: 200 + d*radius, Y: 200.3, Radius: radius}.Outline()}
		got := Lesion{X: 200, Y: 200.3, Radius: radius}.Overlap(mark)
		if want := shared / (2*math.Pi - shared); math.Abs(got-want) > 0.003 {
			t.Errorf("%v radii apart: the overlap is %v, want %v", d, got, want)
		}
	}
}

func TestRegionsAgreeWithTheirPixels(t *testing.T) {
	random := seed.New(1, "regions")
	for range 50 {
		var a, b [81]bool
		shared := 0
		for i := range a {
			if a[i], b[i] = random.IntN(2) == 0, random.IntN(3) > 0; a[i] && b[i] {
				shared++
			}
		}
		first := RegionOf(0, 0, 9, 9, func(x, y int) bool { return a[9*y+x] })
		second := RegionOf(0, 0, 9, 9, func(x, y int) bool { return b[9*y+x] })
		if got := first.Shared(second); got != shared {
			t.Fatalf("%d pixels are shared, want %d", got, shared)
		}
		for i, in := range a {
			if first.Contains(float64(i%9)+0.4, float64(i/9)-0.4) != in {
				t.Fatalf("pixel %d: want %v", i, in)
			}
		}
	}
}

func TestAMaskIsTheInsideOfItsOutline(t *testing.T) {
	disc := Disc(20.2, 31.7, 9.3)
	if got := disc.Overlap(Fill(LesionOf(disc).Outline())); got != 1 {
		t.Errorf("the overlap is %v", got)
	}
}
