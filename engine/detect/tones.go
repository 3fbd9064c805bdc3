package detect

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// A toneCurve maps grey levels by straight lines between its points, of which the
// first and the last continue beyond them.
type toneCurve struct{ from, to []float64 }

func (c toneCurve) apply(p plane.Plane) {
	type line struct{ start, level, slope float32 }
	lines := make([]line, len(c.from)-1)
	for k := range lines {
		slope := (c.to[k+1] - c.to[k]) / (c.from[k+1] - c.from[k])
		lines[k] = line{float32(c.from[k]), float32(c.to[k]), float32(slope)}
	}
	k := 0 // neighbouring pixels are mostly on one line
	for i, v := range p.V {
		for k > 0 && v < lines[k].start {
			k--
		}
		for k+1 < len(lines) && v >= lines[k+1].start {
			k++
		}
		p.V[i] = lines[k].level + float32((v-lines[k].start)*lines[k].slope)
	}
}

// standardTones returns the curve that takes the breast's 10th and 90th percentiles to where
// a typical film has them, which undoes any window. Between them it is straight, unless the
// median lies where no film has it. Then it bends there, which undoes most of a gamma.
// Matching more percentiles than these distorts masses in dense tissue.
func (s *scene) standardTones() toneCurve {
	const (
		insetMM     = 4          // the thin rim does not count
		dim, bright = 0.66, 1.25 // a typical film's 10th and 90th percentiles
		mostGain    = 6          // more would turn noise into texture

		lowestMedian, highestMedian = 0.45, 0.78 // where films have it, from dim at 0 to bright at 1
	)
	a := s.anatomy
	levels := s.grey.Half().Quantiles(s.edge.Above(insetMM/s.coarse.mm), 0.1, 0.5, 0.9)
	low, high := levels[0], levels[2]
	if mostGain*(high-low) <= (bright-dim)*(a.tissue-a.air) { // the tissue is even, as in a drawing
		return toneCurve{[]float64{a.air, a.tissue}, []float64{0, 1}}
	}
	c := toneCurve{[]float64{low, high}, []float64{dim, bright}}
	if median := (levels[1] - low) / (high - low); median > 0.02 && median < 0.98 {
		level := dim + (bright-dim)*min(max(median, lowestMedian), highestMedian)
		c = toneCurve{[]float64{low, levels[1], high}, []float64{dim, level, bright}}
	}
	// Below that the line goes on down to 0, wherever a window has left the air.
	foot := low - dim*(c.from[1]-low)/(c.to[1]-dim)
	return toneCurve{slices.Concat([]float64{2*foot - low, foot}, c.from), slices.Concat([]float64{0, 0}, c.to)}
}

// withoutGamma finds the air's level. It returns p with the air at 0 and bright tissue
// at 1, raised to the power that gives the tissue's texture the contrast of a typical
// film, and the levels that then tell tissue from air.
func (a *anatomy) withoutGamma(p plane.Plane, mm float64) (plane.Plane, tissueLevels) {
	const (
		surelyTissue   = 0.15  // of the range from the air to the brightest levels
		brightShare    = 0.75  // the quantile of the tissue that counts as bright
		typicalTexture = 0.018 // on a film, the median detail as a share of its level
		faintest       = 1e-4  // the least noise that is assumed, as a share of the range

		leastPower, mostPower = 0.15, 1.2
	)
	onFilm := plane.NewMask(p.W, p.H)
	for y := a.film.Min.Y; y < a.film.Max.Y; y++ {
		row := onFilm.Row(y)[a.film.Min.X:a.film.Max.X]
		for x := range row {
			row[x] = true
		}
	}
	levels := p.Quantiles(onFilm, 0.01, 0.05, 0.98)
	a.air = levels[1]
	// The noise reaches three times as far above the 5th percentile as the 1st lies below it.
	limit := a.air + max(3*min(a.air-levels[0], 0.03*(levels[2]-a.air)), faintest*(levels[2]-a.air))
	tissue, out := p.Above(a.air+surelyTissue*(levels[2]-a.air)).Erode(3/mm), plane.New(p.W, p.H)
	span := p.Quantiles(tissue, brightShare)[0] - a.air
	if !(span > 0) || !slices.Contains(tissue.V, true) {
		return out, tissueLevelsFor(0, 1)
	}
	texture := details(p, mm)
	for i, in := range tissue.V {
		if in {
			texture.V[i] /= p.V[i] - float32(a.air)
		}
	}
	power := min(max(typicalTexture/texture.Quantiles(tissue, 0.5)[0], leastPower), mostPower)
	// A table over the square root follows the steep start of the curve.
	const steps, highest = 512, 2
	var table [steps + 1]float32
	for k := range table {
		table[k] = float32(math.Pow(highest*float64(k)/steps, 2*power))
	}
	for i, v := range p.V {
		if share := (float64(v) - a.air) / span; share > 0 {
			out.V[i] = table[int(min(math.Sqrt(share), highest)*(steps/highest))]
		}
	}
	return out, tissueLevelsFor((limit-a.air)/span, power)
}

// tissueLevels are shares of the range from air to bright tissue.
type tissueLevels struct {
	skin float64 // anything darker is air
	core float64 // anything brighter is not
}

// tissueLevelsFor keeps the levels above the air's noise, which is given before the power is applied.
// A film's uneven haze overstates that noise, so its effect has limits.
func tissueLevelsFor(noise, power float64) tissueLevels {
	const (
		skinLevel = 0.09 // of the skin line on a typical film
		coreLevel = 0.35 // above any film's haze
		mostNoise = 0.04
		margin    = 3 // so that no speck of noise is in the core
	)
	raised := func(level float64) float64 { return math.Pow(min(level, mostNoise), power) }
	haze := min(math.Pow(noise, power), 2*skinLevel)
	return tissueLevels{skin: max(skinLevel, haze, raised(noise)), core: max(coreLevel, raised(margin*noise))}
}

// looksInverted reports whether the air is brighter than the breast. Air is the smoothest
// part of an image, and fills more of its margin than of its middle. Both signs must agree.
func looksInverted(p plane.Plane, mm float64) bool {
	const blockMM, leastBlocks = 6, 40
	type block struct {
		level, roughness float32
		marginal         bool
	}
	side := int(blockMM/mm) &^ 1
	grid := image.Rect(0, 0, p.W/side, p.H/side)
	inner := image.Rect(grid.Dx()/5, grid.Dy()/5, grid.Dx()-grid.Dx()/5, grid.Dy()-grid.Dy()/5)
	var blocks []block
	for j := range grid.Dy() {
		for i := range grid.Dx() {
			var quarters [4]float32
			for y := range side {
				row, quarter := p.Row(j*side + y)[i*side:][:side], 2*(2*y/side)
				quarters[quarter] += sumOf(row[:side/2])
				quarters[quarter+1] += sumOf(row[side/2:])
			}
			level := quarters[0] + quarters[1] + quarters[2] + quarters[3]
			roughness := slices.Max(quarters[:]) - slices.Min(quarters[:])
			blocks = append(blocks, block{level, roughness, !image.Pt(i, j).In(inner)})
		}
	}
	if len(blocks) < leastBlocks {
		return false
	}
	var smooth, rough, margin, middle []float32
	slices.SortStableFunc(blocks, func(a, b block) int { return cmp.Compare(a.roughness, b.roughness) })
	for k, b := range blocks {
		if 10*k < len(blocks) || b.roughness == 0 { // air may be only a tenth of a cropped image
			smooth = append(smooth, b.level)
		} else if 10*k >= 6*len(blocks) {
			rough = append(rough, b.level)
		}
		if b.marginal {
			margin = append(margin, b.level)
		} else {
			middle = append(middle, b.level)
		}
	}
	// Among 1,400 films and digital images the first chance stayed under 0.4, unless they were inverted.
	return len(rough) > 0 && chanceAbove(smooth, rough) > 0.75 && chanceAbove(margin, middle) > 0.3
}

func sumOf(values []float32) (sum float32) {
	for _, v := range values {
		sum += v
	}
	return sum
}

// chanceAbove returns the chance that one of a exceeds one of b, with ties as halves. It sorts b.
func chanceAbove(a, b []float32) float64 {
	slices.Sort(b)
	sum := 0
	for _, v := range a {
		below, _ := slices.BinarySearch(b, v)
		upTo, _ := slices.BinarySearch(b, math.Nextafter32(v, math.MaxFloat32))
		sum += below + upTo
	}
	return float64(sum) / float64(2*len(a)*len(b))
}

var errImplausible = errors.New("its outline is not that of a breast")

// checkPlausible refuses an outline that no breast has.
func (a anatomy) checkPlausible(mm float64) error {
	const (
		leastCM2, mostCM2 = 6, 1100 // the largest detectors, of 24 by 30 cm, have 720
		fullShare         = 0.97
	)
	const remedy = "check the image with plot, or name it in Images{Exclude}"
	pixels := float64(a.breast.Count())
	switch area := pixels * mm * mm / 100; {
	case area < leastCM2 || area > mostCM2:
		return fmt.Errorf("%w: it covers %.0f cm²; check PixelMM, or %s", errImplausible, area, remedy)
	case pixels > fullShare*float64(len(a.breast.V)):
		return fmt.Errorf("%w: it fills the image, as in a crop with no skin line; %s", errImplausible, remedy)
	}
	return nil
}
