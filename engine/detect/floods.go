package detect

import (
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// floods gives the same contours as flood, for eight neighbouring seeds of the
// filter's grid at once. In place of a queue, it relaxes each pixel toward the
// highest threshold at which a path joins it to the seed.
type floods struct {
	vector      simd.Path
	side, width int
	// The image, with the columns of each row sorted by their remainder modulo the
	// grid's stride, so that neighbouring seeds see neighbouring values.
	grey, gx, gy, size []float32
	window             []simd.WindowPixel
	edge               []int
	limit, joined      []simd.Levels // each with a spare row before and after the window
	tallies            simd.MarginTallies
}

func newFloods(f *flood) *floods {
	group, height := f.width/paperStride+simd.Lanes+1, len(f.samples)/f.width
	v := &floods{vector: simd.Best(), side: f.side, width: paperStride * group, window: slices.Clone(f.window)}
	place := func(x, y int) int { return y*v.width + x%paperStride*group + x/paperStride }
	for _, values := range []*[]float32{&v.grey, &v.gx, &v.gy, &v.size} {
		*values = make([]float32, v.width*height)
	}
	for i, s := range f.samples {
		k := place(i%f.width, i/f.width)
		v.grey[k], v.size[k] = s.level, s.size
		v.gx[k], v.gy[k] = s.gx, s.gy
	}
	for k := range v.window {
		v.window[k].Offset = int32(place(k%f.side+1, k/f.side))
		if f.onEdge[k] {
			v.edge = append(v.edge, f.side+k)
		}
	}
	v.limit, v.joined = make([]simd.Levels, f.side*(f.side+2)), make([]simd.Levels, f.side*(f.side+2))
	return v
}

// runEach is floods.run by the queue, which is the faster without vector routines.
func (f *flood) runEach(i, j, least int) (best [simd.Lanes]float32) {
	for lane := range best {
		if x := (i+lane)*paperStride + 1; x < f.width-2*f.reach {
			best[lane] = roundest(f.run(x, j*paperStride+1), least).rgi
		}
	}
	return best
}

// run returns the largest index among contours of at least least pixels, for the
// seeds from column i in row j of the grid.
func (v *floods) run(i, j, least int) (best [simd.Lanes]float32) {
	corner, seed := (j*paperStride+1)*v.width+i, len(v.joined)/2
	var scale [simd.Lanes]float32
	for lane := range scale {
		scale[lane] = floodScale(v.grey[corner+int(v.window[len(v.window)/2].Offset)+lane])
	}
	v.vector.Constrain(v.limit[v.side:], v.grey[corner:], v.window, &scale)
	clear(v.joined)
	for lane := range scale {
		v.limit[seed][lane], v.joined[seed][lane] = floodLevels, floodLevels
	}
	v.relax(seed)
	var spilt simd.Levels // the threshold at which each region meets the window's edge
	for _, k := range v.edge {
		for lane, level := range &v.joined[k] {
			spilt[lane] = max(spilt[lane], level)
		}
	}
	v.vector.Margins(&v.tallies, v.joined, v.side, v.gx[corner:], v.gy[corner:], v.size[corner:], v.window)
	for lane := range best {
		var radial, total, area float64
		found := false
		for level := int32(floodLevels); level > spilt[lane]; level-- {
			t := &v.tallies[lane][level]
			radial += float64(t.Inward)
			total += float64(t.Size)
			area += float64(t.Area)
			index := gradientIndex(radial, total, scale[lane])
			if area >= float64(least) && (!found || index > best[lane]) {
				best[lane], found = index, true
			}
		}
	}
	return best
}

// relax sweeps each quadrant away from the seed, which settles most pixels, then
// the whole window from each corner in turn until nothing changes.
func (v *floods) relax(seed int) {
	reach, corners := v.side/2, [...][2]int{{1, v.side}, {-1, -v.side}, {-1, v.side}, {1, -v.side}}
	for _, step := range corners {
		v.vector.Spread(v.joined, v.limit, seed, step[0], step[1], reach+1)
	}
	for turn, changed := 0, true; changed; turn++ {
		step := corners[turn%len(corners)]
		changed = v.vector.Spread(v.joined, v.limit, seed-reach*(step[0]+step[1]), step[0], step[1], v.side)
	}
}
