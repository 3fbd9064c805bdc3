package detect

import (
	"cmp"
	"errors"
	"image"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

var errNoBreast = errors.New("no breast was found: nothing bright is over 10 mm wide; check PixelMM")

// An anatomy is where the breast lies in a plane.
type anatomy struct {
	film      image.Rectangle // the plane without the constant borders that pad it
	breast    plane.Mask
	chestLeft bool
	air       float64 // the grey level of the background
	tissue    float64 // the median grey level well inside the breast
}

// findBreast takes the bulkiest bright region, since labels are short and bars
// narrow, and grows it downhill to the skin. Whatever is bright but lies
// beyond a valley stays out. It works on levels from which the display's gamma is gone.
func findBreast(original plane.Plane, mm float64) (anatomy, error) {
	const (
		// Fat's texture rises by less than this share of bright tissue's level, and a label's edge by more.
		climb = 0.12

		leastRadiusMM = 5
		coreRadiusMM  = 12 // more than half the width of a label or a scanner's bar
		bridgeMM      = 4  // half the width of the fat that a narrow window shows as black as air
		smoothingMM   = 3  // half the width of tape
	)
	a := anatomy{film: unpadded(original)}
	p, levels := a.withoutGamma(original, mm)
	bright := p.Above(levels.core)
	whole := image.Rect(0, 0, p.W, p.H)
	// The outermost pixels count as dark, so that depth is also the distance from the image's edge.
	depth := closed(bright, bridgeMM/mm).Window(whole.Inset(1)).Window(whole.Sub(image.Pt(1, 1))).Not().Distance()
	widest := slices.Max(depth.V)
	if float64(widest)*mm < leastRadiusMM {
		return a, errNoBreast
	}
	radius := min(coreRadiusMM/mm, float64(widest)/2)
	centre := bulkiest(depth, radius)
	core := depth.Above(radius).Around(centre)
	if a.tissue = original.Quantiles(core, 0.5)[0]; a.tissue <= a.air {
		return a, errNoBreast
	}
	core = core.Dilate(radius)
	a.findChest(p, core)
	a.addChestWall(core, bright)
	grown := growDownhill(p, core, float32(levels.skin), climb)
	filled := a.filled(withRim(grown, p, float32(levels.skin), mm))
	a.breast = opened(filled, min(smoothingMM/mm, radius-1)).Around(centre)
	return a, nil
}

// withRim adds the tissue in the mask's narrow bays and just beyond its edge. Processing
// makes the skin and the ligaments brighter than the fat, so going downhill misses them.
// What is brighter than bright tissue is the film's border, and stays out.
func withRim(grown plane.Mask, p plane.Plane, floor float32, mm float64) plane.Mask {
	const rimMM = 3
	near := grown.Dilate(rimMM / mm)
	for i, v := range p.V {
		near.V[i] = grown.V[i] || near.V[i] && v > floor && v < 1
	}
	return near
}

// bulkiest returns the deepest pixel of the region, deeper than radius, whose
// depths add up to the most.
func bulkiest(depth plane.Plane, radius float64) (centre int) {
	var most float32
	for _, region := range depth.Above(radius).Regions() {
		var bulk float32
		for _, i := range region {
			bulk += depth.V[i]
		}
		if bulk > most {
			deepest := slices.MaxFunc(region, func(i, j int32) int { return cmp.Compare(depth.V[i], depth.V[j]) })
			most, centre = bulk, int(deepest)
		}
	}
	return centre
}

// unpadded strips the outer rows and columns that hold little but the darkest level.
func unpadded(p plane.Plane) image.Rectangle {
	const share = 20 // one pixel in this many makes a line part of the film
	darkest := slices.Min(p.V)
	rows, columns := make([]int, p.H), make([]int, p.W)
	for y := range p.H {
		count := 0
		for x, v := range p.Row(y) {
			if v > darkest {
				count++
				columns[x]++
			}
		}
		rows[y] = count
	}
	var film image.Rectangle
	film.Min.X, film.Max.X = extent(columns, p.H/share)
	film.Min.Y, film.Max.Y = extent(rows, p.W/share)
	if film.Empty() {
		return image.Rect(0, 0, p.W, p.H)
	}
	return film
}

// extent returns the first count above a limit, and the position after the last.
func extent(counts []int, limit int) (first, end int) {
	for k, count := range counts {
		if count > limit {
			if end == 0 {
				first = k
			}
			end = k + 1
		}
	}
	return first, end
}

// findChest takes the side on which the core ends in a long bright wall, and
// makes that the film's edge.
func (a *anatomy) findChest(p plane.Plane, core plane.Mask) {
	const columns = 4
	bounds, balance := core.Bounds(), 0.0
	wall := func(x, y int) float64 {
		if !core.At(x, y) {
			return 0
		}
		return float64(p.At(x, y))
	}
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for d := range columns {
			balance += wall(bounds.Min.X+d, y) - wall(bounds.Max.X-1-d, y)
		}
	}
	if a.chestLeft = balance >= 0; a.chestLeft {
		a.film.Min.X = bounds.Min.X
	} else {
		a.film.Max.X = bounds.Max.X
	}
}

// fromChest returns the column that lies d pixels from the chest wall.
func (a anatomy) fromChest(d int) int {
	if a.chestLeft {
		return a.film.Min.X + d
	}
	return a.film.Max.X - 1 - d
}

// addChestWall extends the core upward along the chest wall, where the muscle
// is brighter than the breast and often narrow.
func (a anatomy) addChestWall(core, bright plane.Mask) {
	const inset = 2 // past the blur of the film's edge
	bounds := core.Bounds()
	reach := a.film.Dx()
	for y := (bounds.Min.Y + bounds.Max.Y) / 2; y >= a.film.Min.Y; y-- {
		d := inset
		for ; d < reach && bright.At(a.fromChest(d), y); d++ {
			core.V[y*core.W+a.fromChest(d)] = true
		}
		if d > inset {
			reach = min(d+1, a.film.Dx())
		} else if y < bounds.Min.Y {
			return
		}
	}
}

// growDownhill adds the pixels above floor that can be reached from the core
// without ever rising by more than climb.
func growDownhill(p plane.Plane, core plane.Mask, floor, climb float32) plane.Mask {
	grown := core.Clone()
	lowest := slices.Clone(p.V) // on the path from the core
	var queue []int32
	for _, run := range core.Runs() {
		for x := run.Left; x < run.Right; x++ {
			if x == run.Left || x == run.Right-1 || !core.At(x, run.Y-1) || !core.At(x, run.Y+1) {
				queue = append(queue, int32(run.Y*p.W+x))
			}
		}
	}
	step := func(from, to int) {
		if !grown.V[to] && p.V[to] > floor && p.V[to] <= lowest[from]+climb {
			grown.V[to] = true
			lowest[to] = min(p.V[to], lowest[from])
			queue = append(queue, int32(to))
		}
	}
	for next := 0; next < len(queue); next++ {
		i := int(queue[next])
		if i%p.W > 0 {
			step(i, i-1)
		}
		if i%p.W < p.W-1 {
			step(i, i+1)
		}
		if i >= p.W {
			step(i, i-p.W)
		}
		if i+p.W < len(p.V) {
			step(i, i+p.W)
		}
	}
	return grown
}

// filled adds the mask's holes, with those that lie against the chest wall. It changes the mask.
func (a anatomy) filled(m plane.Mask) plane.Mask {
	wall := a.fromChest(0)
	inColumn := m.Window(image.Rect(wall, 0, wall+1, m.H)).Bounds()
	for y := inColumn.Min.Y; y < inColumn.Max.Y; y++ {
		m.Row(y)[wall] = true
	}
	return m.Filled()
}

// closed fills the gaps that are narrower than a disc.
func closed(m plane.Mask, radius float64) plane.Mask { return m.Dilate(radius).Erode(radius) }

// opened removes what is narrower than a disc, such as tape and scratches.
func opened(m plane.Mask, radius float64) plane.Mask {
	whole := image.Rect(0, 0, m.W, m.H)
	padded := m.Window(whole.Inset(-1))
	kept := padded.Erode(radius).Dilate(radius + 0.5).Window(whole.Add(image.Pt(1, 1)))
	for i, in := range m.V {
		kept.V[i] = kept.V[i] && in
	}
	return kept
}
