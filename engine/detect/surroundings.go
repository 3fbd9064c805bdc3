package detect

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// A measurements value gathers named features. The names are kept only when it is asked for them.
type measurements struct {
	values []float64
	names  *[]string
}

func (m *measurements) add(name string, value float64) {
	if m.values = append(m.values, value); m.names != nil {
		*m.names = append(*m.names, name)
	}
}

// addNumbered adds one of a series, such as "ring_3".
func (m *measurements) addNumbered(name string, k int, value float64) {
	if m.names != nil {
		name = fmt.Sprintf("%s_%d", name, k+1)
	}
	m.add(name, value)
}

// Scales, as standard deviations in millimetres, at which the breast is smoothed.
func blobScalesMM() []float64 { return []float64{0.8, 1.6, 3.2, 6.4, 12.8} }

// surroundings holds the further maps that the features of version 2 need, on the coarse grid.
type surroundings struct {
	*survey
	rings   []plane.Plane // the band index at each radius
	blurred []plane.Plane // the flattened breast at each of blobScalesMM
	grey    plane.Plane   // not flattened
	levels  []float64     // 21 even quantiles of the flattened tissue
	fine    [2]float64    // the median strength of the thin and the thick lines
	body    silhouette
	nipple  [2]float64 // on the coarse grid
}

func newSurroundings(v *survey, rings []plane.Plane) *surroundings {
	const quantiles = 21
	c := &surroundings{survey: v, rings: rings, grey: v.grey.Half().Blur(1), body: v.silhouette()}
	level, done := v.half, 0.0
	for _, mm := range blobScalesMM() {
		level = level.Blur(math.Sqrt(mm*mm-done*done) / v.coarse.mm)
		c.blurred, done = append(c.blurred, level), mm
	}
	tissue, shares := v.tissue(), make([]float64, quantiles)
	for k := range shares {
		shares[k] = float64(k) / (quantiles - 1)
	}
	c.levels = c.blurred[1].Quantiles(tissue, shares...)
	c.fine, c.nipple = v.typicalLines(tissue), v.findNipple()
	return c
}

// typicalLines returns the median strength of the thin and the thick lines in a mask of the coarse grid.
func (c *survey) typicalLines(tissue plane.Mask) (strengths [2]float64) {
	for k, lines := range c.lines {
		strengths[k] = lines.strength.Half().Quantiles(tissue, 0.5)[0] + 1e-5
	}
	return strengths
}

// tissue returns the breast without its rim and its muscle.
func (s *scene) tissue() plane.Mask {
	const rimMM = 4
	tissue := s.edge.Above(rimMM)
	for i, distance := range s.muscle.V {
		if distance <= 0 {
			tissue.V[i] = false
		}
	}
	return tissue
}

// depth returns how far a coarse pixel is from the muscle's edge or, if there is none, from the chest wall.
func (s *scene) depth(x, y float64) float64 {
	if s.hasMuscle {
		return s.muscle.Sample(x, y)
	}
	return math.Abs(x-float64(s.anatomy.fromChest(0))) * s.coarse.mm
}

// findNipple takes the middle of the deepest part of the breast for the nipple.
func (s *scene) findNipple() (nipple [2]float64) {
	const tipMM = 2
	breast, deepest := s.anatomy.breast, math.Inf(-1)
	type point struct{ x, y, depth float64 }
	var front []point
	for y := range breast.H {
		row := breast.V[y*breast.W:][:breast.W]
		x := slices.Index(row, true)
		for k := len(row) - 1; s.anatomy.chestLeft && k > x && x >= 0; k-- {
			if row[k] {
				x = k
			}
		}
		if x >= 0 {
			// Leaning on the chest wall too keeps a steep muscle from choosing the breast's underside.
			depth := (s.depth(float64(x), float64(y)) + math.Abs(float64(x-s.anatomy.fromChest(0)))*s.coarse.mm) / 2
			front, deepest = append(front, point{float64(x), float64(y), depth}), max(deepest, depth)
		}
	}
	var total float64
	for _, p := range front {
		weight := math.Exp((p.depth - deepest) / tipMM)
		nipple[0], nipple[1] = nipple[0]+weight*p.x, nipple[1]+weight*p.y
		total += weight
	}
	return [2]float64{nipple[0] / total, nipple[1] / total}
}

// furtherFeatures names what describeFurther adds, by describing an empty picture.
var furtherFeatures = sync.OnceValue(func() (names []string) {
	const side = 8
	empty := plane.New(side, side)
	s := &scene{picture: picture{grid: grid{mm: bandPixelMM}, grey: empty.Double(2*side, 2*side)}}
	s.coarse, s.anatomy.breast = s.coarser(2), plane.NewMask(side, side).Not()
	s.edge, s.skin = empty, empty
	s.muscle = empty
	around := newSurroundings(newSurvey(s, s.grey), slices.Repeat([]plane.Plane{empty}, len(search{}.rings().radiiMM)))
	around.describeFurther(&measurements{names: &names}, newPolar(s.grey, peak{radius: 1}))
	return names
})

// describeFurther adds the features that version 2 brought.
func (c *surroundings) describeFurther(m *measurements, p *polar) {
	x, y := p.x/2-0.25, p.y/2-0.25
	c.scales(m, p, x, y)
	contrast := c.profile(m, p)
	c.margin(m, p, contrast)
	c.texture(m, p, c.fine)
	c.neighbourhood(m, p, x, y, contrast)
	c.position(m, x, y)
}

// scales measures the place at every size, not only at its own.
func (c *surroundings) scales(m *measurements, p *polar, x, y float64) {
	i, j := int(x+0.5), int(y+0.5)
	for k, index := range c.rings {
		reach, best := 1+k/3, float32(-1)
		for n := range 9 {
			best = max(best, index.At(i+reach*(n%3-1), j+reach*(n/3-1)))
		}
		m.addNumbered("ring", k, float64(best))
	}
	for k, level := range c.blurred[1:] {
		m.addNumbered("blob", k, compress(c.blurred[k].Sample(x, y)-level.Sample(x, y)))
		// The curvatures along the two principal axes, as falls over this scale.
		step := blobScalesMM()[k] * 1.5 / c.coarse.mm
		at := func(dx, dy float64) float64 { return c.blurred[k].Sample(x+dx*step, y+dy*step) }
		xx, yy := 2*at(0, 0)-at(1, 0)-at(-1, 0), 2*at(0, 0)-at(0, 1)-at(0, -1)
		xy := (at(1, -1) + at(-1, 1) - at(1, 1) - at(-1, -1)) / 4
		mean, spread := (xx+yy)/2, math.Hypot((xx-yy)/2, xy)
		m.addNumbered("least_curvature", k, compress(mean-spread))
		m.addNumbered("roundness", k, mean/(math.Abs(mean)+spread+1e-4))
	}
	m.add("log_ring_radius", math.Log(p.radius*c.mm))
}

// profile describes the fall from the centre outward, and returns the whole of it.
func (c *survey) profile(m *measurements, p *polar) (contrast float64) {
	bands := [...][2]float64{{0, 0.3}, {0.3, 0.6}, {0.6, 0.85}, {0.85, 1.15}, {1.15, 1.5}, {1.5, 2.2}}
	var levels [len(bands)]tally
	for a := range rays {
		for k, band := range bands {
			levels[k].add(p.mean(a, band[0], band[1]))
		}
	}
	outside := levels[4].mean()
	contrast = max(levels[1].mean()-outside, 0) + 0.01
	for k, level := range levels {
		if k != 4 {
			m.addNumbered("profile", k, math.Asinh((level.mean()-outside)/contrast))
		}
		m.addNumbered("unevenness", k, math.Log((level.sd()+0.002)/contrast))
	}
	m.add("contrast_for_size", math.Log(contrast/math.Sqrt(p.radius*c.mm)))
	return contrast
}

// margin describes the outline and the edge along it.
func (c *survey) margin(m *measurements, p *polar, contrast float64) {
	var radii, slopes, wobble, inward tally
	var drops [rays]float64
	var ovalX, ovalY float64
	for a := range rays {
		edge := float64(p.edge[a])
		radii.add(edge)
		wobble.add(math.Abs(edge - float64(p.edge[(a+1)%rays])))
		ovalX, ovalY = ovalX+edge*p.cos[2*a%rays], ovalY+edge*p.sin[2*a%rays]
		gx, gy := c.gx.Sample(p.point(a, edge)), c.gy.Sample(p.point(a, edge))
		slopes.add(-(gx*p.cos[a] + gy*p.sin[a]) / c.mm)
		gx, gy = c.gx.Sample(p.point(a, 0.6*edge)), c.gy.Sample(p.point(a, 0.6*edge))
		inward.add(-(gx*p.cos[a] + gy*p.sin[a]) / (math.Sqrt(gx*gx+gy*gy) + 1e-3))
		drops[a] = p.mean(a, 0, 0.6) - p.mean(a, 1.3, 2)
	}
	slices.Sort(drops[:])
	m.add("edge_slope", compress(slopes.mean()))
	m.add("edge_sharpness", math.Asinh(5*slopes.mean()/contrast))
	m.add("edge_evenness", slopes.mean()/(slopes.sd()+1e-3))
	m.add("inner_agreement", inward.mean())
	m.add("radius_spread", radii.sd()/radii.mean())
	m.add("radius_to_ring", radii.mean()/stepsPerRing)
	m.add("ovality", math.Hypot(ovalX, ovalY)/(rays*radii.mean()))
	m.add("wobble", wobble.mean()/radii.mean())
	for k, rank := range [...]int{1, rays / 4, rays / 2} {
		m.addNumbered("drop", k, compress(drops[rank]))
	}
}

// texture describes the lines inside the candidate, on its rim and around it. Fibres that run
// straight through are normal tissue, and lines that aim at it are spicules.
func (c *survey) texture(m *measurements, p *polar, typical [2]float64) {
	zones := [...]string{"inside", "rim", "outside"}
	for l, width := range [...]string{"thin", "thick"} {
		lines := &c.lines[l]
		for z, zone := range zones {
			var count, strength, alongX, alongY, radial float64
			for a := range rays {
				edge := float64(p.edge[a]) * p.step
				cos2, sin2 := p.cos[2*a%rays], p.sin[2*a%rays]
				from := [...]float64{0.15 * edge, 0.85 * edge, edge + 2/c.mm}[z]
				to := [...]float64{0.75 * edge, edge + 2/c.mm, edge + 10/c.mm}[z]
				for k := range 4 {
					r := from + (to-from)*float64(k)/3
					i, j := int(p.x+r*p.cos[a]+0.5), int(p.y+r*p.sin[a]+0.5)
					if c.edge.At(i/2, j/2) < 1 {
						continue
					}
					pixel := lines.strength.Index(i, j)
					size := float64(lines.strength.V[pixel])
					dx, dy := size*float64(lines.x.V[pixel]), size*float64(lines.y.V[pixel])
					count, strength = count+1, strength+size
					alongX, alongY = alongX+dx, alongY+dy
					radial -= dx*cos2 + dy*sin2
				}
			}
			count, strength = count+1, strength+typical[l]
			name := ""
			if m.names != nil {
				name = width + "_lines_" + zone
			}
			m.add(name, math.Log(strength/count/typical[l]))
			m.add(suffixed(name, "_parallel"), math.Hypot(alongX, alongY)/strength)
			m.add(suffixed(name, "_radial"), radial/strength)
		}
	}
}

func suffixed(name, suffix string) string {
	if name == "" {
		return ""
	}
	return name + suffix
}

// neighbourhood sets the candidate against the tissue within 20 mm, and against the whole breast.
func (c *surroundings) neighbourhood(m *measurements, p *polar, x, y, contrast float64) {
	smooth, radius := c.blurred[1], p.radius/2
	own := smooth.Sample(x, y)
	for k, gapMM := range [...]float64{5, 12, 20} {
		var around tally
		rivals, highest := 0.0, own-1
		for a := range rays {
			r := radius + gapMM/c.coarse.mm
			i, j := int(x+r*p.cos[a]+0.5), int(y+r*p.sin[a]+0.5)
			if c.edge.At(i, j) > 2 {
				level := float64(smooth.At(i, j))
				around.add(level - own)
				if highest = max(highest, level); level > own-contrast/2 {
					rivals++
				}
			}
		}
		m.addNumbered("above_around", k, compress(-around.mean()))
		m.addNumbered("above_around_in_sd", k, math.Asinh(-around.mean()/(around.sd()+0.005)))
		m.addNumbered("above_highest", k, compress(own-highest))
		m.addNumbered("rivals", k, rivals/(around.n+1))
	}
	rank, _ := slices.BinarySearch(c.levels, own)
	m.add("density_rank", float64(rank)/float64(len(c.levels)))
	m.add("above_median", compress(own-c.levels[len(c.levels)/2]))
	m.add("above_densest", compress(own-c.levels[len(c.levels)-1]))
	m.add("background", compress(c.blurred[4].Sample(x, y)-c.levels[len(c.levels)/2]))
	m.add("level", c.grey.Sample(x, y))
}

func (c *surroundings) position(m *measurements, x, y float64) {
	const nearMM = 30
	mm, chest := c.coarse.mm, float64(c.anatomy.fromChest(0))
	m.add("skin_mm", math.Log1p(min(c.skin.Sample(x, y), 2*nearMM)))
	m.add("edge_mm", math.Log1p(min(c.edge.Sample(x, y), 2*nearMM)))
	m.add("muscle_mm", min(max(c.muscle.Sample(x, y), -nearMM), nearMM))
	m.add("chest_mm", math.Log1p(math.Abs(x-chest)*mm))
	m.add("nipple_mm", math.Hypot(x-c.nipple[0], y-c.nipple[1])*mm)
	m.add("forward", math.Abs(x-chest)/max(math.Abs(c.nipple[0]-chest), 1))
	m.add("downward", (y-c.body.top)/(c.body.bottom-c.body.top))
	m.add("off_axis", math.Abs(y-c.nipple[1])/(c.body.bottom-c.body.top))
	m.add("width_here", c.body.width.Sample(y, 0)/max(math.Abs(c.nipple[0]-chest), 1))
}
