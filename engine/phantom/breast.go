package phantom

import (
	"math"
	"math/rand/v2"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// The film's size, in millimetres.
const filmWidth, filmHeight = 160, 204.8

// A breast is an oblique view with the chest wall on the left. Its lengths are in
// millimetres, and its contrasts are shares of the level of fat.
type breast struct {
	depth, level    float64 // the nipple's column and row
	below, shoulder float64 // the height beneath the nipple, and the width at the top
	rim             float64 // over which the breast thins toward the skin
	muscleWidth     float64
	muscleHeight    float64
	muscle, gland   float64 // contrasts
	glandSize       float64 // as a share of the breast
	roughness       float64
}

func randomBreast(random *rand.Rand) breast {
	depth := between(random, 55, 120)
	return breast{
		depth:        depth,
		level:        between(random, 110, 125),
		below:        between(random, 58, 75),
		shoulder:     depth * between(random, 0.5, 0.65),
		rim:          between(random, 12, 22),
		muscleWidth:  depth * between(random, 0.28, 0.42),
		muscleHeight: between(random, 65, 125),
		muscle:       between(random, 0.2, 0.4),
		gland:        between(random, 0.03, 0.45),
		glandSize:    between(random, 0.6, 0.95),
		roughness:    between(random, 0.7, 1.3),
	}
}

// varied returns the same patient's other breast.
func (b breast) varied(random *rand.Rand) breast {
	for _, value := range []*float64{&b.depth, &b.shoulder, &b.muscleWidth, &b.muscleHeight, &b.gland, &b.glandSize} {
		*value *= between(random, 0.95, 1.05)
	}
	b.level += between(random, -3, 3)
	return b
}

// skin returns the breast's width at row y.
func (b breast) skin(y float64) float64 {
	if t := (y - b.level) / b.below; t > 0 {
		return b.depth * math.Sqrt(max(1-t*t, 0))
	}
	rise := math.Sin(math.Pi / 2 * y / b.level)
	return b.shoulder + (b.depth-b.shoulder)*rise*rise
}

// inMuscle returns how far a position lies within the pectoral muscle.
func (b breast) inMuscle(x, y float64) float64 {
	return (1 - x/b.muscleWidth - y/b.muscleHeight) / math.Hypot(1/b.muscleWidth, 1/b.muscleHeight)
}

// inGland is 1 at the middle of the gland and 0 at its border.
func (b breast) inGland(x, y float64) float64 {
	u, v := (x-0.55*b.depth)/(0.5*b.depth), (y-b.level+8)/(1.05*b.below)
	return 1 - math.Sqrt(u*u+v*v)/b.glandSize
}

// site draws a position well inside the breast, more often in the gland.
func (b breast) site(random *rand.Rand, margin float64) (x, y float64) {
	for {
		x, y = between(random, margin/3, b.depth), between(random, 25, b.level+b.below)
		inside := x+margin < min(b.skin(y-margin), b.skin(y+margin))
		if inside && b.inMuscle(x, y) < 0 && (b.inGland(x, y) > 0 || random.Float64() < 0.4) {
			return x, y
		}
	}
}

func smoothStep(x float32) float32 {
	x = min(max(x, 0), 1)
	return x * x * (3 - 2*x)
}

// tissue returns the attenuation of a breast of full thickness, with fat at 1.
// The patient's stream lays out the gland, much alike on both sides.
func (b breast) tissue(random, patient *rand.Rand, w, h int, mm float64) plane.Plane {
	const beta = 3 // as in mammograms (Burgess, Jacobson and Judy, 2001)
	p, patches := powerLaw(random, w, h, mm, 10, beta), powerLaw(random, w, h, mm, 20, beta)
	shared, fibres := powerLaw(patient, w, h, mm, 20, beta), plane.New(w, h)
	b.drawFibres(random, fibres, mm)
	for j := range h {
		y := float64(j) * mm
		for i := range min(int(b.skin(y)/mm)+2, w) {
			x, k := float64(i)*mm, j*w+i
			muscle := smoothStep(float32(b.inMuscle(x, y)/3 + 0.5))
			gland := smoothStep(float32(0.9*b.inGland(x, y)+0.25)+0.07*patches.V[k]+0.085*shared.V[k]) * (1 - muscle)
			gain := float32(b.roughness) * (0.8 + 4*float32(b.gland)*gland) * (1 - 0.6*muscle)
			texture := gain * (0.012*p.V[k] + fibres.V[k])
			p.V[k] = 1 + float32(b.gland)*gland + texture + muscle*float32(b.muscle*(0.6+b.inMuscle(x, y)/40))
		}
	}
	return p
}

// drawFibres adds ducts, which run toward the nipple, and ligaments and vessels,
// which curve in any direction.
func (b breast) drawFibres(random *rand.Rand, p plane.Plane, mm float64) {
	for k := range int(7 * b.depth) {
		s := strand{
			y:        between(random, 0, b.level+b.below),
			length:   between(random, 10, 45),
			contrast: 0.022 * math.Exp(0.5*random.NormFloat64()),
		}
		s.x, s.width = between(random, 0, b.skin(s.y)), 0.4*math.Exp(0.5*random.NormFloat64())
		s.direction, s.bend = math.Atan2(b.level-s.y, b.depth-s.x)+0.3*random.NormFloat64(), 0.015*random.NormFloat64()
		if k%3 == 0 {
			s.direction, s.bend = between(random, 0, 2*math.Pi), 0.05*random.NormFloat64()
		}
		s.draw(p, mm)
	}
}

// expose turns attenuation into 12-bit grey levels: the breast thins toward the
// skin, the film saturates, and a label and a scanner's bar lie outside.
func (b breast) expose(random *rand.Rand, p plane.Plane, mm float64) {
	const air, white, shoulder = 120, 4095, 1.25
	gain, grain := between(random, 2100, 2600), powerLaw(random, p.W, p.H, 1, 1, 2)
	widths := make([]float64, p.H)
	for j := range widths {
		widths[j] = b.skin(float64(j)*mm) / mm
	}
	toSkin := plane.MaskOf(p.W, p.H, func(k int) bool { return float64(k%p.W) >= widths[k/p.W] }).Distance()
	for k, attenuation := range p.V {
		x, y := float64(k%p.W)*mm, float64(k/p.W)*mm
		thin := 1 - min(float64(toSkin.V[k])*mm/b.rim, 1)
		level := float64(attenuation) * (1 - thin*thin)
		if over := level - shoulder; over > 0 {
			level = shoulder + over/(1+over)
		}
		if x > filmWidth-30 && x < filmWidth-12 && y > 8 && y < 32 || x > filmWidth-4 {
			level = 1.5
		}
		p.V[k] = float32(min(max(math.Round(air+gain*level+25*float64(grain.V[k])), 0), white))
	}
}
