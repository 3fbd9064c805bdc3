package detect

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// A display is a random change of the kinds by which one unit's images differ from
// another's. Training on several keeps a classifier from leaning on any one. The zero
// value changes nothing.
type display struct{ number, seed int }

func (d display) random(purpose string, p mammogram.Fingerprint) *rand.Rand {
	return seed.New(d.seed, purpose, d.number, int(p.Sum()>>33))
}

// read reads image i, as if the breast were a little larger or smaller each way.
func (d display) read(ctx context.Context, films *mammogram.Films, i int, mm float64) (picture, error) {
	const sizes, shapes = 0.12, 0.06 // standard deviations of logarithms
	film := films.FilmAt(i)
	g, err := gridOf(film, mm)
	if err != nil {
		return picture{}, err
	}
	if d.number > 0 {
		random := seed.New(d.seed, "size of "+film.Name, d.number)
		size, shape := sizes*random.NormFloat64(), shapes*random.NormFloat64()
		g.across, g.down = g.across*math.Exp(size+shape), g.down*math.Exp(size-shape)
	}
	return readPicture(ctx, films, i, g)
}

// process does to a scene, while it is still in the file's units, what vendors do: it makes
// up for the breast's thinning, sharpens detail at two scales, and bends the tones.
func (d display) process(s *scene) {
	if d.number == 0 {
		return
	}
	const broadMM = 8
	random, a := d.random("processing", s.fingerprint), s.anatomy
	air, span := float32(a.air), float32(a.tissue-a.air)
	broad := s.grey.Half().BlurWithin(a.breast, broadMM/s.coarse.mm, float32(a.tissue)).Double(s.grey.W, s.grey.H)
	fine, medium := s.grey.Blur(0.6/s.mm), s.grey.Blur((1.5+2*random.Float64())/s.mm)
	evening, flattening := float32(random.Float64()), float32(0.4*random.Float64())
	fineGain, mediumGain := float32(2*random.Float64()-0.5), float32(0.9*random.Float64())
	gamma := math.Exp(0.5 * random.NormFloat64())
	for y := range s.grey.H {
		for x, v := range s.grey.Row(y) {
			i, level := y*s.grey.W+x, (v-air)/span
			if thickness := (broad.V[i] - air) / span; a.breast.At(x/2, y/2) {
				level += evening*max(0.9-thickness, 0) - flattening*max(thickness-0.9, 0)
				level += (fineGain*(v-fine.V[i]) + mediumGain*(fine.V[i]-medium.V[i])) / span
			}
			s.grey.V[i] = air + span*float32(math.Pow(float64(max(level, 0)), gamma))
		}
	}
}
