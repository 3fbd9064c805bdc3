package phantom

import (
	"math"
	"math/rand/v2"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// A strand is an arc that fades toward its ends: a duct, ligament or spicule.
type strand struct {
	x, y, direction float64
	bend            float64 // radians per millimetre
	length, width   float64 // width is the standard deviation across it
	contrast        float64
}

func (s strand) draw(p plane.Plane, mm float64) {
	sigma := math.Hypot(s.width/mm, 0.4) // a pixel's own blur
	step := sigma * mm
	reach, peak := int(2.5*sigma+1), s.contrast*s.width/step/math.Sqrt(2*math.Pi)
	across := make([]float32, 2*reach+1)
	for along := 0.0; along < s.length; along += step {
		sin, cos := math.Sincos(s.direction + s.bend*along)
		s.x, s.y = s.x+step*cos, s.y+step*sin
		left, top := int(s.x/mm+0.5)-reach, int(s.y/mm+0.5)-reach
		if left < 0 || top < 0 || left+2*reach >= p.W || top+2*reach >= p.H {
			continue
		}
		bell := func(d float64) float64 { return math.Exp(-d * d / (2 * sigma * sigma)) }
		for k := range across {
			across[k] = float32(bell(float64(left+k) - s.x/mm))
		}
		strength := peak * min(6*along/s.length, 1, 2*(1-along/s.length))
		for j := top; j <= top+2*reach; j++ {
			weight, row := float32(strength*bell(float64(j)-s.y/mm)), p.Row(j)[left:]
			for k, w := range across {
				row[k] += weight * w
			}
		}
	}
}

// powerLaw returns noise whose power falls as the frequency to the power -beta,
// for details up to about largest millimetres. It adds white noise octave by
// octave; the octave of 1 mm has a standard deviation of about 1.
func powerLaw(random *rand.Rand, w, h int, mm, largest, beta float64) plane.Plane {
	p := plane.New(w, h)
	if 2*mm < largest {
		p = powerLaw(random, (w+1)/2, (h+1)/2, 2*mm, largest, beta).Double(w, h)
	}
	size := float32(math.Pow(mm, (beta-2)/2) * math.Sqrt(12) / (1 << 16))
	for i := 0; i < len(p.V); {
		for bits, k := random.Uint64(), 0; k < 4 && i < len(p.V); bits, k, i = bits>>16, k+1, i+1 {
			p.V[i] += size * float32(int16(bits))
		}
	}
	return p.Blur(0.6)
}
