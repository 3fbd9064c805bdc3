package plane

import (
	"math"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/internal/seed"
)

func surface(w, h int, f func(x, y float64) float64) Plane {
	p := New(w, h)
	for i := range p.V {
		p.V[i] = float32(f(float64(i%w), float64(i/w)))
	}
	return p
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, within)
	}
}

func TestDistanceAndDilationMatchExhaustiveSearch(t *testing.T) {
	for trial := range 30 {
		random := seed.New(trial, "mask")
		sparse := func(i int) bool { return i == 0 || random.IntN(trial+2) == 0 }
		m := MaskOf(1+random.IntN(20), 1+random.IntN(20), sparse)
		radius := float64(trial) / 4
		dilated := m.Dilate(radius)
		for i, got := range m.Distance().V {
			want := math.Inf(1)
			for k, in := range m.V {
				if in {
					want = min(want, math.Hypot(float64(i%m.W-k%m.W), float64(i/m.W-k/m.W)))
				}
			}
			near(t, "the distance", float64(got), want, 1e-5)
			if dilated.V[i] != (want <= radius+1e-9) {
				t.Errorf("at a distance of %v, dilating by %v gives %v", want, radius, dilated.V[i])
			}
		}
	}
}

func TestResamplingKeepsARampInPlace(t *testing.T) {
	ramp := func(x, y float64) float64 { return 2*x + 3*y }
	p := surface(120, 90, ramp)
	for _, ratio := range []float64{0.4, 1, 2, 2.5, 5.7} {
		r := NewResampler(p.W, p.H, ratio)
		for y := range p.H {
			r.Add(p.Row(y))
		}
		for _, at := range [][2]int{{2, 2}, {r.W / 2, r.H - 3}, {r.W - 3, 5}} {
			want := ramp((float64(at[0])+0.5)*ratio-0.5, (float64(at[1])+0.5)*ratio-0.5)
			near(t, "a resampled pixel", float64(r.At(at[0], at[1])), want, 0.3)
		}
	}
	near(t, "halved and doubled", float64(p.Half().Double(p.W, p.H).At(31, 40)), ramp(31, 40), 1e-4)
	near(t, "a sample", p.Sample(3.25, 7.5), ramp(3.25, 7.5), 1e-4)
}

// Blurring x² adds the kernel's variance, and derivatives of a quadratic are exact.
func TestFiltersOnAQuadratic(t *testing.T) {
	p := surface(201, 201, func(x, y float64) float64 { return (x-100)*(x-100) + 5*(y-100) })
	for _, sigma := range []float64{1.5, 6, 20} {
		near(t, "the blur's width", math.Sqrt(float64(p.Blur(sigma).At(100, 100))), sigma, 0.02*sigma)
	}
	bell := Gaussian(2, 0)
	near(t, "the second derivative", float64(p.Filter(Gaussian(2, 2), bell).At(103, 100)), 2, 1e-3)
	near(t, "the first derivative", float64(p.Filter(bell, Gaussian(2, 1)).At(103, 100)), 5, 1e-3)
	gx, gy := p.Sobel()
	near(t, "Sobel's x", float64(gx.At(103, 100)), 6, 1e-4)
	near(t, "Sobel's y", float64(gy.At(103, 100)), 5, 1e-4)
}

func TestRegionsHolesAndOutlines(t *testing.T) {
	const drawing = "" +
		"###..." +
		"#.#..#" +
		"###.#." +
		"......"
	m := MaskOf(6, 4, func(i int) bool { return drawing[i] == '#' })
	if regions := m.Regions(); len(regions) != 2 || len(regions[0]) != 8 || len(regions[1]) != 2 {
		t.Errorf("the regions are %v", regions)
	}
	if filled, around := m.Filled().Count(), m.Around(11).Count(); filled != 11 || around != 1 {
		t.Errorf("%d pixels when filled and %d around a corner, want 11 and 1", filled, around)
	}
	if xs, ys := m.Outline(); len(xs) != 12 || xs[0] != 0 || ys[0] != -0.5 {
		t.Errorf("the outline is %v, %v", xs, ys)
	}
}

func TestQuantilesMatchSorting(t *testing.T) {
	random := seed.New(1, "levels")
	p := surface(90, 80, func(_, _ float64) float64 { return random.NormFloat64() })
	for share, step := range map[float64]int{0.2: 1, 0.7: 2, 1: 3} { // of 7,200 pixels, at most 3,000 are sampled
		m := MaskOf(p.W, p.H, func(int) bool { return random.Float64() < share })
		var sample []float64
		seen := 0
		for i, in := range m.V {
			if in {
				if seen++; seen%step == 0 {
					sample = append(sample, float64(p.V[i]))
				}
			}
		}
		slices.Sort(sample)
		want := []float64{sample[0], sample[len(sample)/2], sample[len(sample)-1]}
		if got := p.Quantiles(m, 0, 0.5, 1); !slices.Equal(got, want) {
			t.Errorf("of a share of %v, the quantiles are %v, want %v", share, got, want)
		}
	}
}

// Spreading each pixel's least label to its neighbours, until nothing changes, finds the regions too.
func TestRegionsMatchLabelPropagation(t *testing.T) {
	for trial := range 30 {
		random := seed.New(trial, "regions")
		m := MaskOf(1+random.IntN(25), 1+random.IntN(12), func(int) bool { return random.IntN(30) < trial })
		label := make([]int32, len(m.V))
		for i := range label {
			label[i] = int32(i)
		}
		for range len(m.V) {
			for k := range 9 * len(m.V) {
				i := k / 9
				if x, y := i%m.W+k%3-1, i/m.W+k/3%3-1; m.V[i] && m.At(x, y) {
					label[i] = min(label[i], label[y*m.W+x])
				}
			}
		}
		count := 0
		for _, region := range m.Regions() {
			count += len(region)
			if slices.ContainsFunc(region, func(i int32) bool { return !m.V[i] || label[i] != region[0] }) {
				t.Fatalf("trial %d has the wrong region %v", trial, region)
			}
		}
		near(t, "the pixels in regions", float64(count), float64(m.Count()), 0)
	}
}
