package detect

import (
	"math"
	"testing"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func roughPlane(seedValue, w, h int) plane.Plane {
	p, random := plane.New(w, h), seed.New(seedValue, "rough")
	for i := range p.V {
		p.V[i] = random.Float32()
	}
	return p.Blur(0.7)
}

// byDefinition thresholds the constrained image at every level, and measures the
// region that holds the seed, with no queue or running sum.
func byDefinition(p plane.Plane, x, y int, sigma float64, reach, least int) float64 {
	side := 2*reach + 1
	grey, product := p.Window(x-reach, y-reach, side, side), plane.New(side, side)
	gx, gy := p.Sobel()
	for k, v := range grey.V {
		d := math.Hypot(float64(k%side-reach), float64(k/side-reach))
		product.V[k] = v * float32(math.Exp(-d*d/(2*sigma*sigma))) * floodScale(p.At(x, y))
	}
	product.V[len(product.V)/2] = floodLevels
	best := math.Inf(-1)
	for level := float32(floodLevels); level > 0; level-- {
		region := plane.MaskOf(side, side, func(k int) bool { return product.V[k] >= level }).Around(len(product.V) / 2)
		if b := region.Bounds(); b.Min.X == 0 || b.Min.Y == 0 || b.Max.X == side || b.Max.Y == side {
			break
		}
		var radial, total float64
		for k, in := range region.V {
			i, j := k%side, k/side
			if !in && (region.At(i-1, j) || region.At(i+1, j) || region.At(i, j-1) || region.At(i, j+1)) {
				dx, dy := float64(gx.At(x+i-reach, y+j-reach)), float64(gy.At(x+i-reach, y+j-reach))
				radial += (dx*float64(reach-i) + dy*float64(reach-j)) / math.Hypot(float64(reach-i), float64(reach-j))
				total += math.Hypot(dx, dy)
			}
		}
		if region.Count() >= least {
			best = max(best, radial/total)
		}
	}
	return best
}

func TestFloodsFollowTheDefinition(t *testing.T) {
	const sigma, reach, least = 5, 12, 10
	for trial := range 4 {
		p := roughPlane(trial, 64, 40)
		f := newFlood(p, sigma, reach)
		several := newFloods(f)
		for lane := range simd.Lanes {
			x, y := (5+lane)*paperStride+1, 6*paperStride+1
			want := byDefinition(p, x, y, sigma, reach, least)
			if got := f.runEach(5, 6, least)[lane]; math.Abs(float64(got)-want) > 1e-4 {
				t.Errorf("seed %d, %d: the queue gives %v, want %v", x, y, got, want)
			}
			for _, several.vector = range simd.Paths() {
				if got := several.run(5, 6, least)[lane]; math.Abs(float64(got)-want) > 1e-4 {
					t.Errorf("seed %d, %d: %v gives %v, want %v", x, y, several.vector, got, want)
				}
			}
		}
	}
}

func TestIndexOfKnownSurfaces(t *testing.T) {
	for name, c := range map[string]struct {
		level func(dx, dy float64) float64
		want  float64
	}{
		"flat": {func(_, _ float64) float64 { return 1 }, 0},
		"dome": {func(dx, dy float64) float64 { return 2 - (dx*dx+dy*dy)/4000 }, 1},
		"bowl": {func(dx, dy float64) float64 { return 2 + (dx*dx+dy*dy)/4000 }, -1},
		"ramp": {func(dx, _ float64) float64 { return 1 + dx/4000 }, 0},
		// Across a faint ridge the gradient is proportional to cos, so the index is mean cos² over mean |cos|.
		"ridge": {func(dx, _ float64) float64 { return 1 - dx*dx/40000 }, math.Pi / 4},
	} {
		p := plane.New(81, 81)
		for k := range p.V {
			p.V[k] = float32(c.level(float64(k%81-40), float64(k/81-40)))
		}
		if got := roundest(newFlood(p, 12.5, 32).run(40, 40), 200).rgi; math.Abs(float64(got)-c.want) > 0.03 {
			t.Errorf("%s: the index is %v, want %v", name, got, c.want)
		}
	}
}
