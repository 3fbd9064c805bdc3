package detect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/ibsi"
	"github.com/cadxlab/cadxlab/engine/internal/plane"
	"github.com/cadxlab/cadxlab/engine/mammogram"
)

// Measurement holds the options of measure.
//
//cadxlab:options Measurement
type Measurement struct {
	PixelMM float64 // to resample to for IBSI's features; by default each image keeps its own pixels
	Bins    int     // of equal width, into which a lesion's grey levels are cut; 32 by default
}

// Measure returns a row of features for each true lesion, with its severity as the class and
// its patient as the case. The features are the paper's 40, those of the margin and the
// tissue around it, and IBSI's 2-D shape, intensity and co-occurrence features.
//
// IBSI's are of the region as it is given. For a lesion given as a box or a circle, the
// paper's are of an outline that is traced there.
//
//	measure(phantoms(4, 1))
//
//cadxlab:verb measure
func Measure(ctx context.Context, films *mammogram.Films, options Measurement) (*data.Dataset, error) {
	const usualBins, mostBins, finestMM, coarsestMM = 32, 256, 0.02, 2
	if options.Bins = cmp.Or(options.Bins, usualBins); options.Bins < 2 || options.Bins > mostBins {
		return nil, fmt.Errorf("Bins is %d, but must be from 2 to %d", options.Bins, mostBins)
	}
	if options.PixelMM != 0 && !(options.PixelMM >= finestMM && options.PixelMM <= coarsestMM) {
		return nil, fmt.Errorf("PixelMM is %v, but must be from %v to %v", options.PixelMM, finestMM, coarsestMM)
	}
	if err := films.Check(); err != nil {
		return nil, err
	}
	if films.Masses() == 0 {
		return nil, errors.New("there is no lesion to measure; give loadImages a Truth with outlines or boxes")
	}
	byImage, err := eachImage(ctx, films, "measuring", func(ctx context.Context, i int) ([]measuredLesion, error) {
		return measureImage(ctx, films, i, options)
	})
	if err != nil {
		return nil, err
	}
	return lesionDataset(slices.Concat(byImage...), options)
}

type measuredLesion struct {
	mammogram.Lesion
	film   mammogram.Film
	names  []string
	values []float64
}

func measureImage(ctx context.Context, films *mammogram.Films, i int, options Measurement) ([]measuredLesion, error) {
	const beyondMM = 16 // the surroundings that features look at, past twice the lesion's size
	film := films.FilmAt(i)
	if len(film.Lesions) == 0 {
		return nil, nil
	}
	if _, err := gridOf(film, bandPixelMM); err != nil {
		return nil, err
	}
	width, height := film.PixelSize()
	windows := make([]image.Rectangle, len(film.Lesions))
	for k, l := range film.Lesions {
		box := l.Box()
		x, y := l.Radius+beyondMM/width, l.Radius+beyondMM/height
		window := image.Rect(int(box.Left-x), int(box.Top-y), int(box.Right+x)+2, int(box.Bottom+y)+2)
		if windows[k] = window.Intersect(image.Rect(0, 0, film.Width, film.Height)); windows[k].Empty() {
			return nil, fmt.Errorf("a lesion of %s lies outside it", film.Name)
		}
	}
	crops, err := films.Crops(ctx, i, windows)
	if err != nil {
		return nil, err
	}
	measured := make([]measuredLesion, len(crops))
	for k, c := range crops {
		around := crop{film, windows[k].Min, plane.Plane{W: c.Width, H: c.Height, V: c.Pixels}}
		if measured[k], err = around.measure(film.Lesions[k], options); err != nil {
			return nil, err
		}
	}
	return measured, nil
}

// A crop is a part of a film in its own pixels.
type crop struct {
	film   mammogram.Film
	corner image.Point
	grey   plane.Plane
}

// resampled returns the crop with square pixels of a size.
func (c crop) resampled(mm float64) picture {
	width, height := c.film.PixelSize()
	g := grid{mm: mm, across: mm / width, down: mm / height}
	g.left, g.top = float64(c.corner.X)/g.across, float64(c.corner.Y)/g.down
	resampler := plane.NewStretcher(c.grey.W, c.grey.H, g.across, g.down)
	for y := range c.grey.H {
		resampler.Add(c.grey.Row(y))
	}
	return picture{grid: g, grey: resampler.Plane}
}

// maskOf returns the picture's pixels whose centres are in a lesion.
func (p picture) maskOf(l mammogram.Lesion) plane.Mask {
	const nudge = 1e-6 // takes a pixel's centre back to a whole number
	region := l.Region()
	return plane.MaskOf(p.grey.W, p.grey.H, func(i int) bool {
		at := p.toFilm(float64(i%p.grey.W), float64(i/p.grey.W))
		return region.Contains(at.X+nudge, at.Y+nudge)
	})
}

func (c crop) measure(l mammogram.Lesion, options Measurement) (measuredLesion, error) {
	const leastPixels = 4
	own, coarse := c.resampled(cmp.Or(options.PixelMM, c.film.PixelMM)), c.resampled(paperPixelMM)
	region := own.maskOf(l)
	if region.Count() < leastPixels {
		return measuredLesion{}, fmt.Errorf("the lesion of %s at column %.0f, row %.0f covers under %d pixels, "+
			"too few to measure; set a smaller PixelMM, or remove it", c.film.Name, l.X, l.Y, leastPixels)
	}
	names := paperFeatures()
	m := measurements{names: &names}
	traced := c.resampled(bandPixelMM).describeMargin(&m, l)
	outlined := shape{Mask: coarse.maskOf(l)}
	if l.Form() != mammogram.FormOutline || outlined.Count() < leastPixels {
		for k, p := range traced {
			traced[k].X, traced[k].Y = coarse.fromFilm(p)
		}
		outlined = shapeOf(traced)
	}
	coarse.raiseToZero()
	m.values = append(coarse.measure(outlined), m.values...)
	for _, f := range ibsi.Measure(own.grey, region, own.mm, options.Bins) {
		m.add(f.Name, f.Value)
	}
	return measuredLesion{l, c.film, names, m.values}, nil
}

// describeMargin traces a lesion's edge, and measures it and what lies around it as the
// detector does, at the contrast of the picture's own texture. It returns the edge on the film.
func (p picture) describeMargin(m *measurements, l mammogram.Lesion) []mammogram.Point {
	const leastRadiusMM, typicalDetail = 2, 0.03
	half := p.grey.Half()
	all := plane.NewMask(half.W, half.H).Not()
	s := &scene{picture: p, coarse: p.coarser(2), edge: plane.New(half.W, half.H)}
	for i := range s.edge.V { // the distance to the picture's edge
		x, y := i%half.W, i/half.W
		s.edge.V[i] = float32(float64(min(x, y, half.W-1-x, half.H-1-y)) * s.coarse.mm)
	}
	s.skin, s.muscle = s.edge, s.edge
	levels := half.Quantiles(all, 0, 0.5, 1)
	detail := max(details(half, s.coarse.mm).Quantiles(all, 0.75)[0], 1e-3*(levels[2]-levels[0]), 1e-20)
	toneCurve{[]float64{levels[1], levels[1] + detail}, []float64{0, typicalDetail}}.apply(p.grey)

	x, y := p.fromFilm(mammogram.Point{X: l.X, Y: l.Y})
	radius := l.Radius / math.Sqrt(p.across*p.down)
	if l.Form() != mammogram.FormOutline {
		radius *= 0.8 // a box or a circle is drawn around its lesion
	}
	v := newSurvey(s, p.grey)
	view := newPolar(v.smooth, peak{x: x, y: y, radius: max(radius, leastRadiusMM/p.mm)})
	for k, value := range v.describe(view) {
		if name := bandFeatures()[k]; !slices.Contains([]string{"band_index", "near_skin", "near_film_edge"}, name) {
			m.add(name, value)
		}
	}
	v.margin(m, view, v.profile(m, view))
	v.texture(m, view, v.typicalLines(all))
	outline := view.outline()
	for k, point := range outline {
		outline[k] = p.toFilm(point.X, point.Y)
	}
	return outline
}

func lesionDataset(lesions []measuredLesion, options Measurement) (*data.Dataset, error) {
	p := data.Parts{Names: lesions[0].names, Features: make([][]float64, len(lesions[0].names))}
	severities, sizes := map[string]bool{}, map[float64]bool{}
	for k := range lesions {
		l := &lesions[k]
		// CBIS-DDSM, for one, has a second kind of benign.
		if l.Severity = strings.ToLower(l.Severity); strings.HasPrefix(l.Severity, "benign") {
			l.Severity = "benign"
		}
		severities[l.Severity], sizes[l.film.PixelMM] = true, true
	}
	if all := len(lesions); severities[""] && len(severities) > 1 {
		lesions = slices.DeleteFunc(lesions, func(l measuredLesion) bool { return l.Severity == "" })
		p.Notes = append(p.Notes, fmt.Sprintf("%d lesions have no severity, and are left out.", all-len(lesions)))
		delete(severities, "")
	}
	if len(sizes) > 1 && options.PixelMM == 0 {
		p.Notes = append(p.Notes, "The images' pixels differ in size, which changes the co-occurrence features. "+
			"Resample them all with Measurement{PixelMM}.")
	}
	classes := severityClasses(severities)
	var images, kinds, sides, views []string
	var xs, ys []float64
	for _, l := range lesions {
		for j, value := range l.values {
			p.Features[j] = append(p.Features[j], value)
		}
		p.Truth, p.Case = append(p.Truth, max(slices.Index(classes, l.Severity), 0)), append(p.Case, l.film.Patient)
		images, kinds = append(images, l.film.Name), append(kinds, l.Kind)
		sides, views = append(sides, l.film.Side), append(views, l.film.View)
		xs, ys = append(xs, l.X), append(ys, l.Y)
	}
	p.Classes = classes
	p.Kept = []data.Column{
		{Name: "image", Text: images}, {Name: "side", Text: sides}, {Name: "view", Text: views},
		{Name: "kind", Text: kinds}, {Name: "x", Numbers: xs}, {Name: "y", Numbers: ys},
	}
	return data.New(p)
}

// severityClasses puts the reference class first.
func severityClasses(severities map[string]bool) []string {
	if severities[""] {
		return []string{data.NoTruth}
	}
	if len(severities) == 1 && (severities["benign"] || severities["malignant"]) {
		return []string{"benign", "malignant"}
	}
	classes := slices.Sorted(maps.Keys(severities))
	isReference := func(class string) bool {
		return slices.Contains([]string{"benign", "b", "normal", "negative", "no", "false", "non-cancer"}, class)
	}
	if k := slices.IndexFunc(classes, isReference); k > 0 {
		classes = slices.Concat(classes[k:k+1], classes[:k], classes[k+1:])
	}
	return classes
}
