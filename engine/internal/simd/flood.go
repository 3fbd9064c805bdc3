package simd

// The flood routines grow regions from several seeds at once, one a lane.
const (
	Lanes       = 8
	FloodLevels = 512 // the highest threshold
)

// Levels are one pixel's thresholds, from 0 to FloodLevels.
type Levels [Lanes]int32

// A WindowPixel is one pixel of the square around a seed.
type WindowPixel struct {
	Offset           int32   // of the first lane's value in the image; the other lanes' follow
	Weight           float32 // of the constraint
	TowardX, TowardY float32 // the unit vector to the seed
}

// MarginTallies hold, for each lane and threshold, how a region's area and the
// gradient on its margin change on lowering the threshold to there.
type MarginTallies [Lanes][FloodLevels + 1]struct{ Inward, Size, Area, _ float32 }

// checkWindow panics, as plain Go would, if the window reaches outside an image.
func checkWindow(window []WindowPixel, images ...[]float32) {
	var furthest uint32
	for k := range window {
		furthest = max(furthest, uint32(window[k].Offset))
	}
	for _, image := range images {
		_ = image[uint64(furthest)+Lanes-1]
	}
}

// Constrain sets dst to the whole part of grey times the window's weight times
// scale, or FloodLevels if that is less. None of them may be negative.
func (p Path) Constrain(dst []Levels, grey []float32, window []WindowPixel, scale *[Lanes]float32) {
	if _ = dst[len(window)-1]; p != Plain {
		checkWindow(window, grey)
		p.constrainRoutine(&dst[0][0], &grey[0], &window[0].Offset, &scale[0], len(window))
		return
	}
	for k, w := range window {
		for lane, level := range grey[w.Offset:][:Lanes] {
			dst[k][lane] = int32(min(level*w.Weight*scale[lane], FloodLevels))
		}
	}
}

// Spread visits n by n pixels from start, by steps of across (1 or -1) within rows
// that are down apart. It raises each to the highest of its four neighbours, but
// not above its limit, and reports whether any rose.
func (p Path) Spread(joined, limit []Levels, start, across, down, n int) bool {
	if p != Plain {
		for _, row := range [...]int{start - down, start + n*down} {
			_ = joined[row]
			_ = joined[row+(n-1)*across]
			_ = limit[len(joined)-1]
		}
		return p.spreadRoutine(&joined[start][0], &limit[start][0], 4*Lanes*across, 4*Lanes*down, n) != 0
	}
	rose := false
	for row := range n {
		for k, left := start+row*down, n; left > 0; k, left = k+across, left-1 {
			for lane, old := range &joined[k] {
				joined[k][lane] = min(max(old, highestAround(joined, k, down, lane)), limit[k][lane])
				rose = rose || joined[k][lane] != old
			}
		}
	}
	return rose
}

func highestAround(joined []Levels, k, side, lane int) int32 {
	return max(joined[k-1][lane], joined[k+1][lane], joined[k-side][lane], joined[k+side][lane])
}

// Margins fills the tallies. joined has the threshold at which each pixel of the
// window joins the region, with a spare row of side pixels before and after. A
// pixel is on the margin from when a neighbour joins until it does so itself.
func (p Path) Margins(t *MarginTallies, joined []Levels, side int, gx, gy, size []float32, window []WindowPixel) {
	clear(t[:])
	if _ = joined[len(window)+2*side-1]; p != Plain {
		checkWindow(window, gx, gy, size)
		p.marginsRoutine(&t[0][0].Inward, &joined[side][0], &gx[0], &gy[0], &size[0],
			&window[0].Offset, 4*Lanes*side, len(window))
		return
	}
	for k, w := range window {
		for lane, own := range &joined[side+k] {
			leaves := &t[lane][own]
			leaves.Area++
			if around := highestAround(joined, side+k, side, lane); around > own {
				i, enters := int(w.Offset)+lane, &t[lane][around]
				inward := gx[i]*w.TowardX + gy[i]*w.TowardY
				enters.Inward, enters.Size = enters.Inward+inward, enters.Size+size[i]
				leaves.Inward, leaves.Size = leaves.Inward-inward, leaves.Size-size[i]
			}
		}
	}
}
