package phantom

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/option"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// Options shape a set of phantoms.
//
//cadxlab:options Phantom
type Options struct {
	PixelMM  float64 // from 0.05 to 1; 0.4 by default
	Contrast float64 `zero:"honoured"` // multiplies every mass's contrast; 1 by default
}

const mostImages = 100_000

// New makes count synthetic oblique mammograms, in left and right pairs. Each has
// a breast outline, a pectoral muscle, power-law texture, ducts and a film label.
// Three patients in four have one or two masses, round or spiculated, with exact
// masks. Pixels are drawn when they are needed, the same each time.
//
//	phantoms(4, 1)
//
//cadxlab:verb phantoms
func New(ctx context.Context, count, seedValue int, options Options) (*mammogram.Films, error) {
	mm, contrast := cmp.Or(options.PixelMM, 0.4), option.Or(options.Contrast, 1)
	switch {
	case count < 1 || count > mostImages:
		return nil, fmt.Errorf("the number of images is %d, but must be from 1 to %d", count, mostImages)
	case !(mm >= 0.05 && mm <= 1):
		return nil, fmt.Errorf("PixelMM is %v, but must be from 0.05 to 1", mm)
	case !(contrast >= 0 && contrast <= 10):
		return nil, fmt.Errorf("the Contrast is %v, but must be from 0 to 10", contrast)
	}
	films, sources := make([]mammogram.Film, count), make([]mammogram.Source, count)
	err := parallel.For(ctx, count, func(_ context.Context, i int) error {
		v := planView(seedValue, i, mm)
		for k := range v.masses {
			v.masses[k].contrast *= contrast
		}
		films[i], sources[i] = v.describe(), v
		return nil
	})
	if err != nil {
		return nil, err
	}
	return mammogram.Generate(films, sources), nil
}

// A view is the plan of one image. Odd ones are right breasts.
type view struct {
	seed, index   int
	mm            float64
	width, height int
	breast        breast
	masses        []mass
}

func planView(seedValue, index int, mm float64) view {
	v := view{seed: seedValue, index: index, mm: mm}
	v.width, v.height = int(math.Round(filmWidth/mm)), int(math.Round(filmHeight/mm))
	patient, own := seed.New(seedValue, "phantom patient", index/2), seed.New(seedValue, "phantom plan", index)
	v.breast = randomBreast(patient).varied(own)
	if index/2%4 == 3 {
		return v
	}
	if index%2 == index/2%2 {
		v.addMass(own)
	}
	if own.Float64() < 0.15 {
		v.addMass(own)
	}
	return v
}

func (v *view) addMass(random *rand.Rand) {
	for range 100 {
		x, y := v.breast.site(random, 9)
		m := randomMass(random, x, y)
		touches := func(other mass) bool { return math.Hypot(other.x-x, other.y-y) < other.reach()+m.reach() }
		crowded := slices.ContainsFunc(v.masses, touches)
		if !crowded && x > m.radius/2 && x+m.radius < min(v.breast.skin(y-m.radius), v.breast.skin(y+m.radius)) {
			v.masses = append(v.masses, m)
			return
		}
	}
}

// column mirrors left breasts, whose chest wall is on the right.
func (v view) column(x int) int {
	if v.index%2 == 0 {
		return v.width - 1 - x
	}
	return x
}

func (v view) describe() mammogram.Film {
	patient, side := fmt.Sprintf("phantom%d-%03d", v.seed, v.index/2+1), [...]string{"L", "R"}[v.index%2]
	film := mammogram.Film{
		Name: patient + side, Patient: patient, Side: side, View: "MLO",
		Width: v.width, Height: v.height, PixelMM: v.mm,
	}
	for _, m := range v.masses {
		x, y := v.column(int(m.x/v.mm)), int(m.y/v.mm)
		reach := int(m.radius * m.stretch * 1.5 / v.mm)
		inside := func(x, y int) bool { return m.contains(float64(v.column(x))*v.mm, float64(y)*v.mm) }
		left, top := max(x-reach, 0), max(y-reach, 0)
		shape := mammogram.RegionOf(left, top, min(x+reach, v.width), min(y+reach, v.height), inside)
		lesion := mammogram.LesionOf(shape)
		if lesion.Kind = "CIRC"; m.spiculated() {
			lesion.Kind = "SPIC"
		}
		film.Lesions = append(film.Lesions, lesion)
	}
	return film
}

// Rows draws the image.
func (v view) Rows(ctx context.Context, visit func([]float32)) error {
	random := seed.New(v.seed, "phantom pixels", v.index)
	p := v.breast.tissue(random, seed.New(v.seed, "phantom gland", v.index/2), v.width, v.height, v.mm)
	if err := ctx.Err(); err != nil {
		return err
	}
	for _, m := range v.masses {
		m.draw(p, v.mm)
	}
	v.breast.expose(random, p, v.mm)
	for y := range p.H {
		if v.column(0) != 0 {
			slices.Reverse(p.Row(y))
		}
		visit(p.Row(y))
	}
	return ctx.Err()
}
