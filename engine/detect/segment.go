package detect

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// leastLesionMM is the radius of the smallest contour that segmentation returns.
const leastLesionMM = 2.5

// Segmentation holds the options of segmentLesion and segmentLesions.
//
//cadxlab:options Segmentation
type Segmentation struct {
	Method string // "rgi" by default, "probabilistic" or "growing"
	// SigmaMM is the width of the Gaussian constraint, 6.25 by default. A contour reaches at most 2.56 times as far.
	SigmaMM float64
}

func (o Segmentation) filled() (_ Segmentation, err error) {
	if o.SigmaMM = cmp.Or(o.SigmaMM, paperSigmaMM); !(o.SigmaMM >= 2 && o.SigmaMM <= 40) {
		return o, fmt.Errorf("SigmaMM is %v, but must be from 2 to 40", o.SigmaMM)
	}
	o.Method, err = suggest.Choose("Method", o.Method, "rgi", "probabilistic", "growing")
	return o, err
}

// A Segment is the region grown from one seed.
//
//cadxlab:type Segment
type Segment struct {
	Image   *mammogram.Image
	Method  string
	X, Y    float64 // the seed
	Outline []mammogram.Point
	AreaMM2 float64
	RGI     float64 // the contour's radial gradient index, about the seed

	features []float64
}

// SegmentLesion outlines the lesion at column x and row y, on pixels of 0.5 mm.
// Every method grows nested regions from that seed, and chooses one: "rgi" by the
// radial gradient index, "probabilistic" by the likelihood of the grey levels
// inside and outside, and "growing", with no constraint, just before it leaks.
//
//	image := phantoms(2, 1).At(0)
//	mass := image.Lesions[0]
//	segmentLesion(image, mass.X, mass.Y).Overlap(mass)
//
//cadxlab:verb segmentLesion
func SegmentLesion(ctx context.Context, image *mammogram.Image, x, y float64, options Segmentation) (*Segment, error) {
	films, err := mammogram.FilmsOf(image)
	if err != nil {
		return nil, err
	}
	if options, err = options.filled(); err != nil {
		return nil, err
	}
	if !(x >= -0.5 && x < float64(image.Width)-0.5 && y >= -0.5 && y < float64(image.Height)-0.5) {
		return nil, fmt.Errorf("the seed at column %v, row %v is outside the image, which is %d by %d pixels",
			x, y, image.Width, image.Height)
	}
	p, err := readPositive(ctx, films, 0)
	if err != nil {
		return nil, err
	}
	s := p.segment(mammogram.Point{X: x, Y: y}, options)
	s.Image = image.Clone()
	return s, nil
}

// readPositive reads an image in the file's units, raised if any is negative.
func readPositive(ctx context.Context, films *mammogram.Films, i int) (picture, error) {
	p, err := display{}.read(ctx, films, i, paperPixelMM)
	if err != nil {
		return p, err
	}
	p.raiseToZero()
	return p, nil
}

func (p picture) raiseToZero() {
	lowest := min(slices.Min(p.grey.V), 0)
	for k := range p.grey.V {
		p.grey.V[k] -= lowest
	}
}

func (p picture) segment(seed mammogram.Point, options Segmentation) *Segment {
	const spare = 8 // pixels for the smoothing to settle in
	sigma, reach := options.SigmaMM/p.mm, int(options.SigmaMM*paperReachMM/paperSigmaMM/p.mm+1e-9)
	if options.Method == "growing" {
		sigma = math.Inf(1)
	}
	fx, fy := p.fromFilm(seed)
	x, y := int(math.Round(fx)), int(math.Round(fy))
	half := reach + spare
	f := newFlood(p.grey.Window(x-half, y-half, 2*half+1, 2*half+1).Blur(paperGrainMM/p.mm), sigma, reach)
	contours, least := f.run(half, half), discArea(leastLesionMM/p.mm)
	chosen := roundest(contours, least)
	if contours = slices.DeleteFunc(contours, func(c contour) bool { return c.area < least }); len(contours) > 0 {
		switch options.Method {
		case "probabilistic":
			chosen = likeliest(contours, f.order, p.grey.Window(x-reach, y-reach, f.side, f.side))
		case "growing":
			chosen = beforeLeak(contours, len(f.window))
		}
	}
	region := f.shape(x, y, chosen.area)
	return &Segment{
		Method: options.Method, X: seed.X, Y: seed.Y, Outline: region.outlineOn(p.grid),
		AreaMM2: float64(region.Count()) * p.mm * p.mm, RGI: float64(chosen.rgi), features: p.measure(region),
	}
}

// likeliest returns the contour that makes the window's grey levels most likely,
// when those inside follow their own histogram and those outside the window's.
// It first levels the window, or the higher half of a slope would pass for a lesion.
func likeliest(contours []contour, order []int32, window plane.Plane) contour {
	const bins = 32
	place := func(k int) (x, y float32) { return float32(k%window.W - window.W/2), float32(k/window.W - window.H/2) }
	var slopeX, slopeY, spread float32
	for k, level := range window.V {
		x, y := place(k)
		slopeX += x * (level - window.V[0])
		slopeY += y * (level - window.V[0])
		spread += x * x
	}
	for k := range window.V {
		x, y := place(k)
		window.V[k] -= (slopeX*x + slopeY*y) / spread
	}
	low, high := slices.Min(window.V), slices.Max(window.V)
	bin := func(level float32) int { return min(int(bins*(level-low)/max(high-low, 1e-20)), bins-1) }
	var inside, whole [bins]float64
	for _, level := range window.V {
		whole[bin(level)]++
	}
	density := func(count float64, n int) float64 { return (count + 0.5) / (float64(n) + 0.5*bins) }
	best, most := contours[0], math.Inf(-1)
	joined := 0
	for _, c := range contours {
		for ; joined < c.area; joined++ {
			inside[bin(window.V[order[joined]])]++
		}
		gain := 0.0 // over taking every pixel as outside
		for b, count := range inside {
			gain += count * math.Log(density(count, c.area)/density(whole[b], len(window.V)))
		}
		if gain > most {
			best, most = c, gain
		}
	}
	return best
}

// beforeLeak returns the contour after which the area jumps by the largest
// factor. The last one leaks to the window's edge.
func beforeLeak(contours []contour, window int) contour {
	best, most := contours[0], 0.0
	for k, c := range contours {
		next := window / 2
		if k+1 < len(contours) {
			next = contours[k+1].area
		}
		if jump := float64(next) / float64(c.area); jump > most {
			best, most = c, jump
		}
	}
	return best
}

// Overlap returns the intersection over the union of the region and a true lesion.
func (s *Segment) Overlap(lesion mammogram.Lesion) float64 {
	return lesion.Overlap(mammogram.Mark{Outline: s.Outline})
}

// Features lists the paper's 40 features of the region, in the file's units.
func (s *Segment) Features() (*frame.Frame, error) {
	return frame.New(frame.Text("feature", paperFeatures()), frame.Numbers("value", slices.Clone(s.features)))
}

// Feature returns one of the 40 features by name.
func (s *Segment) Feature(name string) (float64, error) {
	j := slices.Index(paperFeatures()[:len(s.features)], name)
	if j < 0 {
		return 0, suggest.Unknown("feature", name, paperFeatures())
	}
	return s.features[j], nil
}

// SegmentLesions seeds a segmentation at the centre of every true lesion, and
// tabulates image, kind, true_mm2, area_mm2, rgi and overlap.
//
//	segmentLesions(phantoms(4, 1), Segmentation{Method: "probabilistic"}).Mean("overlap")
//
//cadxlab:verb segmentLesions
func SegmentLesions(ctx context.Context, films *mammogram.Films, options Segmentation) (*frame.Frame, error) {
	options, err := options.filled()
	if err == nil {
		films, err = films.WithMasses()
	}
	if err != nil {
		return nil, err
	}
	rows, err := eachImage(ctx, films, "segmenting", func(ctx context.Context, i int) (rows []frame.Row, err error) {
		p, err := readPositive(ctx, films, i)
		if err != nil {
			return nil, err
		}
		film := films.FilmAt(i)
		width, height := film.PixelSize()
		for _, lesion := range film.Lesions {
			s := p.segment(mammogram.Point{X: lesion.X, Y: lesion.Y}, options)
			rows = append(rows, frame.Row{
				"image": film.Name, "kind": lesion.Kind, "true_mm2": float64(lesion.Region().Area()) * width * height,
				"area_mm2": s.AreaMM2, "rgi": s.RGI, "overlap": s.Overlap(lesion),
			})
		}
		return rows, nil
	})
	if err != nil {
		return nil, err
	}
	table, err := frame.FromRows(slices.Concat(rows...)...)
	if err != nil {
		return nil, err
	}
	return table.Select("image", "kind", "true_mm2", "area_mm2", "rgi", "overlap")
}
