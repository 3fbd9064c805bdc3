package detect

import (
	"context"
	"errors"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/engine/mammogram"
)

// A Breast is the part of an image that detection searches.
//
//cadxlab:type Breast
type Breast struct {
	Image       *mammogram.Image
	Outline     []mammogram.Point
	Muscle      []mammogram.Point // the pectoral muscle's outline, or nil if none was found
	ChestWall   string            // the side of the image that it is on: "left", "right", "top" or "bottom"
	AreaMM2     float64           // with the muscle
	MuscleMM2   float64
	Air, Tissue float64 // the grey levels of the background and of typical tissue
	Inverted    bool    // the air is the brighter, so the image was read inverted

	grid           grid
	breast, muscle plane.Mask
}

// SegmentBreast finds the breast, without labels, tape or scanner bars, and the
// pectoral muscle in its upper corner.
//
//	segmentBreast(phantoms(2, 1).At(0))
//
//cadxlab:verb segmentBreast
func SegmentBreast(ctx context.Context, image *mammogram.Image) (*Breast, error) {
	films, err := mammogram.FilmsOf(image)
	if err != nil {
		return nil, err
	}
	s, err := search{Method: methodBand}.readScene(ctx, films, 0)
	if err != nil {
		return nil, err
	}
	a, pixel := s.anatomy, s.coarse.mm*s.coarse.mm
	muscle := plane.MaskOf(a.breast.W, a.breast.H, func(i int) bool { return a.breast.V[i] && s.muscle.V[i] < 0 })
	b := &Breast{
		Image: image.Clone(), Outline: s.coarse.outline(a.breast), Muscle: s.coarse.outline(muscle),
		ChestWall: "right",
		AreaMM2:   float64(a.breast.Count()) * pixel, MuscleMM2: float64(muscle.Count()) * pixel,
		Air: a.air, Tissue: a.tissue,
		grid: s.coarse, breast: a.breast, muscle: muscle,
	}
	switch {
	case s.turn.Transposed && a.chestLeft:
		b.ChestWall = "top"
	case s.turn.Transposed:
		b.ChestWall = "bottom"
	case a.chestLeft:
		b.ChestWall = "left"
	}
	if b.Inverted = s.inverted; s.inverted {
		b.Air, b.Tissue = -b.Air, -b.Tissue
	}
	return b, nil
}

// Contains reports whether column x, row y is in the breast or the muscle.
func (b *Breast) Contains(x, y float64) bool { return b.breast.At(b.grid.nearest(x, y)) }

// InMuscle reports whether column x, row y is in the pectoral muscle.
func (b *Breast) InMuscle(x, y float64) bool { return b.muscle.At(b.grid.nearest(x, y)) }

// A Filtered image is the first stage's output on one image: a grid of values
// over the breast, and the candidates that stand out of it.
//
//cadxlab:type Filtered
type Filtered struct {
	Image         *mammogram.Image
	Method        string
	Threshold     float64
	Width, Height int
	Values        []float64       // row by row
	Corner        mammogram.Point // where in the image the first value lies
	StepMM        float64         // between values
	Marks         []mammogram.Mark
}

// Filter shows the radial gradient index over one image, and its candidates. The
// Method is "band" by default, or "paper".
//
//	rgiFilter(phantoms(2, 1).At(0), Detection{Method: "paper", Threshold: 0.8})
//
//cadxlab:verb rgiFilter
func Filter(ctx context.Context, image *mammogram.Image, options Options) (*Filtered, error) {
	c, err := options.search()
	if err != nil {
		return nil, err
	}
	if c.Method == methodBilateral {
		return nil, errors.New("bilateral subtraction takes two images; use subtractBreasts")
	}
	return c.filter(ctx, image)
}

// Subtract aligns the other breast with the first, thresholds both at ten levels,
// and shows where the first is the brighter.
//
//	films := phantoms(2, 1)
//	subtractBreasts(films.At(0), films.At(1))
//
//cadxlab:verb subtractBreasts
func Subtract(ctx context.Context, image, other *mammogram.Image, options Options) (*Filtered, error) {
	if options.Method == "" {
		options.Method = methodBilateral
	}
	c, err := options.search()
	switch {
	case err != nil:
		return nil, err
	case c.Method != methodBilateral:
		return nil, errors.New("its only Method is \"bilateral\"; rgiFilter has the others")
	case image == nil || other == nil:
		return nil, errors.New("it needs two images; get them with films.At")
	}
	first, second := *image, *other
	second.Name, second.Patient = other.Name+" (the other breast)", first.Patient
	second.Study, second.View = first.Study, first.View
	first.Side, second.Side = "", ""
	if first.Patient == "" {
		first.Patient, second.Patient = "patient", "patient"
	}
	return c.filter(ctx, &first, &second)
}

func (c search) filter(ctx context.Context, images ...*mammogram.Image) (*Filtered, error) {
	films, err := mammogram.FilmsOf(images...)
	if err != nil {
		return nil, err
	}
	p, err := c.start(ctx, films, 0)
	if err != nil {
		return nil, err
	}
	index, g := p.index, p.indexGrid
	corner := g.toFilm(0, 0)
	if g.turn.UpsideDown { // the values lie as the image does
		index, corner = index.UpsideDown(), g.toFilm(0, float64(index.H-1))
	}
	if g.turn.Transposed {
		index = index.Transposed()
	}
	f := &Filtered{
		Image: images[0].Clone(), Method: c.Method, Threshold: c.Threshold, Width: index.W, Height: index.H,
		Values: make([]float64, len(index.V)), Corner: corner, StepMM: g.mm,
	}
	for i, v := range index.V {
		f.Values[i] = float64(v)
	}
	for _, found := range c.candidates(p, false) {
		f.Marks = append(f.Marks, found.Mark)
	}
	return f, nil
}

// At returns the value nearest to column x and row y of the image, or 0 beyond the grid.
func (f *Filtered) At(x, y float64) float64 {
	if f.Image == nil || len(f.Values) != f.Width*f.Height {
		return 0
	}
	width, height := f.Image.PixelSize()
	i, j := (x-f.Corner.X)*width/f.StepMM+0.5, (y-f.Corner.Y)*height/f.StepMM+0.5
	if !(i >= 0 && j >= 0 && i < float64(f.Width) && j < float64(f.Height)) {
		return 0
	}
	return f.Values[int(j)*f.Width+int(i)]
}
