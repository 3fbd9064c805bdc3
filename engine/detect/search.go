package detect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/option"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// The methods of the first stage.
const (
	methodBand      = "band"
	methodPaper     = "paper"
	methodBilateral = "bilateral"
)

const (
	bandPixelMM   = 0.4
	bandThreshold = 0.3
)

// A search is the settings of the first stage, with every default filled in.
type search struct {
	Method     string  `json:"method"`
	Threshold  float64 `json:"threshold"`
	MinAreaMM2 float64 `json:"minAreaMM2"`

	linear  bool    // as in version 1 of a detector: grey levels are only scaled, and the rings are fewer
	display display // a change to each image, for training
}

func newSearch(method string, threshold, minAreaMM2 float64) (search, error) {
	method, err := suggest.Choose("Method", method, methodBand, methodPaper, methodBilateral)
	switch {
	case err != nil:
		return search{}, err
	case !(threshold >= 0 && threshold < 1) && threshold != option.Zero:
		return search{}, fmt.Errorf("the Threshold is %v, but must be between 0 and 1", threshold)
	case !(minAreaMM2 >= 0) && minAreaMM2 != option.Zero || math.IsInf(minAreaMM2, 0):
		return search{}, fmt.Errorf("MinAreaMM2 is %v, but must be an area in square millimetres", minAreaMM2)
	}
	usual := map[string]search{
		methodBand:      {Threshold: bandThreshold},
		methodPaper:     {Threshold: paperThreshold, MinAreaMM2: 4}, // more than one point of the grid
		methodBilateral: {Threshold: bilateralThreshold, MinAreaMM2: 20},
	}[method]
	threshold, minAreaMM2 = option.Or(threshold, usual.Threshold), option.Or(minAreaMM2, usual.MinAreaMM2)
	return search{Method: method, Threshold: threshold, MinAreaMM2: minAreaMM2}, nil
}

// changed returns the settings with any that are not 0 replaced, and checks them.
func (c search) changed(threshold, minAreaMM2 float64) (search, error) {
	threshold, minAreaMM2 = cmp.Or(threshold, c.Threshold, option.Zero), cmp.Or(minAreaMM2, c.MinAreaMM2, option.Zero)
	checked, err := newSearch(c.Method, threshold, minAreaMM2)
	checked.linear = c.linear
	return checked, err
}

func (c search) pixelMM() float64 {
	if c.Method == methodBand {
		return bandPixelMM
	}
	return paperPixelMM
}

// featureNames lists a candidate's features. The band method's own come first, and
// the paper's, which take longer, follow only if all is set.
func (c search) featureNames(all bool) []string {
	if c.Method != methodBand {
		return paperFeatures()
	}
	names := bandFeatures()
	if !c.linear {
		names = append(names, furtherFeatures()...)
		for _, name := range standingFeatures() {
			names = append(names, "standing_"+name)
		}
	}
	if all {
		names = append(names, paperFeatures()...)
	}
	return names
}

// needsAll reports whether some of the names are missing from the short list.
func (c search) needsAll(names []string) bool {
	short := c.featureNames(false)
	return slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(short, name) })
}

// A candidate is a mark of the first stage, with its features.
type candidate struct {
	mammogram.Mark
	features []float64
}

// A pass is the first stage at work on one scene.
type pass struct {
	*scene
	index     plane.Plane // the filter's output
	indexGrid grid
	peaks     []peak        // the highest first
	flat      plane.Plane   // for the band method
	rings     []plane.Plane // likewise: the index at each radius
	flood     *flood        // for the others
}

// start reads image i, and its other breast if the method needs that, and filters it.
func (c search) start(ctx context.Context, films *mammogram.Films, i int) (*pass, error) {
	s, err := c.readScene(ctx, films, i)
	if err != nil {
		return nil, err
	}
	if c.Method == methodBand {
		return c.bandPass(s), nil
	}
	p := &pass{scene: s, flood: s.newFlood()}
	if c.Method == methodPaper {
		p.index, p.indexGrid, err = s.rgiFilter(ctx, p.flood)
	} else {
		p.index, p.indexGrid, err = c.subtractOpposite(ctx, films, i, s)
	}
	if err != nil {
		return nil, err
	}
	p.peaks = s.regionPeaks(p.index, p.indexGrid, c.Threshold, c.MinAreaMM2)
	slices.SortStableFunc(p.peaks, byScore)
	return p, nil
}

func byScore(a, b peak) int { return cmp.Compare(b.score, a.score) }

func (c search) bandPass(s *scene) *pass {
	p := &pass{scene: s, flat: s.flattened(), indexGrid: s.coarse}
	var radius plane.Plane
	if !c.linear {
		s.evenContrast(p.flat)
	}
	p.index, radius, p.rings = s.bandFilter(p.flat, c.rings(), math.Sqrt(c.MinAreaMM2/math.Pi))
	p.peaks = s.bandPeaks(p.index, radius, c.Threshold, c.rings().most)
	return p
}

func (c search) subtractOpposite(ctx context.Context, films *mammogram.Films, i int,
	s *scene,
) (plane.Plane, grid, error) {
	j, found := films.Opposite(i)
	if !found {
		return plane.Plane{}, grid{}, fmt.Errorf("%s has no single image of the other breast, of the same patient, "+
			"study and view; films.Paired() keeps those that do", films.FilmAt(i).Name)
	}
	other, err := c.readScene(ctx, films, j)
	if err != nil {
		return plane.Plane{}, grid{}, err
	}
	return s.subtract(other), s.coarse, nil
}

// candidates outlines and measures the peaks.
func (c search) candidates(p *pass, all bool) []candidate {
	found := make([]candidate, len(p.peaks))
	for k, at := range p.peaks {
		centre := p.toFilm(at.x, at.y)
		found[k].Mark = mammogram.Mark{X: centre.X, Y: centre.Y, Score: at.score}
	}
	if c.Method == methodBand {
		c.measureRings(p, found, all)
		return found
	}
	for k, at := range p.peaks {
		x, y := int(at.x+0.5), int(at.y+0.5)
		region := p.flood.shape(x, y, roundest(p.flood.run(x, y), discArea(leastLesionMM/p.mm)).area)
		found[k].Outline, found[k].features = region.outlineOn(p.grid), p.measure(region)
	}
	return found
}

// measureRings outlines and measures the band method's candidates.
func (c search) measureRings(p *pass, found []candidate, all bool) {
	v, names := newSurvey(p.scene, p.flat), c.featureNames(all)
	var around *surroundings
	if !c.linear {
		around = newSurroundings(v, p.rings)
	}
	outlines := make([][]mammogram.Point, len(found))
	for k, at := range p.peaks {
		view := newPolar(v.smooth, at)
		m := measurements{values: append(make([]float64, 0, len(names)), v.describe(view)...)}
		if around != nil {
			around.describeFurther(&m, view)
		}
		found[k].features, outlines[k] = m.values, view.outline()
		found[k].Outline = make([]mammogram.Point, len(outlines[k])/2)
		for a := range found[k].Outline {
			found[k].Outline[a] = p.toFilm(outlines[k][2*a].X, outlines[k][2*a].Y)
		}
	}
	if around != nil {
		addStanding(found, names)
	}
	for k := 0; all && k < len(found); k++ {
		found[k].features = append(found[k].features, p.measure(shapeOf(outlines[k]))...)
	}
}

// A result is what the first stage makes of one image.
type result struct {
	candidates  []candidate
	fingerprint mammogram.Fingerprint
	inverted    bool
}

type findKey struct {
	search
	all   bool
	other string
}

// find returns the candidates of image i.
func (c search) find(ctx context.Context, films *mammogram.Films, i int, all bool) (result, error) {
	key := findKey{search: c, all: all}
	if c.Method == methodBilateral { // whose result depends on the other image
		j, _ := films.Opposite(i)
		key.other = films.FilmAt(j).Name
	}
	return mammogram.Remember(films, i, key, func() (result, error) {
		p, err := c.start(ctx, films, i)
		if c.display.number > 0 && (errors.Is(err, errNoBreast) || errors.Is(err, errImplausible)) {
			return result{}, nil // the image itself was read, so only this copy is lost
		}
		if err != nil {
			return result{}, err
		}
		return result{c.candidates(p, all), p.fingerprint, p.inverted}, nil
	})
}

// pixelsInFlight limits the images at work at once, since some formats are held
// whole while they are decoded.
const pixelsInFlight = 200_000_000

// eachImage runs work on every image. It goes on past one that fails, so that
// its error names them all.
func eachImage[T any](
	ctx context.Context, films *mammogram.Films, label string, work func(ctx context.Context, i int) (T, error),
) ([]T, error) {
	if err := films.Check(); err != nil {
		return nil, err
	}
	task := parallel.Begin(ctx, label, films.Len())
	defer task.End()
	results, faults := make([]T, films.Len()), make([]error, films.Len())
	inFlight := semaphore.NewWeighted(pixelsInFlight)
	err := parallel.For(ctx, films.Len(), func(ctx context.Context, i int) error {
		film := films.FilmAt(i)
		pixels := min(int64(film.Width*film.Height), pixelsInFlight)
		if err := inFlight.Acquire(ctx, pixels); err != nil {
			return err
		}
		defer inFlight.Release(pixels)
		results[i], faults[i] = work(ctx, i)
		task.Advance(1)
		return ctx.Err()
	})
	if err == nil {
		err = mammogram.JoinFaults(faults)
	}
	if err != nil {
		return nil, err
	}
	return results, nil
}
