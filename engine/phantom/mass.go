package phantom

import (
	"math"
	"math/rand/v2"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// A mass is a lobulated ellipsoid seen in projection, perhaps with spicules. Its
// lengths are in millimetres, and its contrast is a share of the tissue's level.
type mass struct {
	x, y, radius   float64
	contrast       float64
	stretch, angle float64
	lobes          [6]struct{ size, phase float64 } // harmonics 2 to 7 of the outline
	blur           float64                          // the margin's width, as a share of the radius
	spicules       []strand
}

// randomMass draws a mass of 7 to 32 mm at a position. Two in five are
// spiculated, and larger ones have more contrast.
func randomMass(random *rand.Rand, x, y float64) mass {
	m := mass{x: x, y: y, radius: min(max(7*math.Exp(0.4*random.NormFloat64()), 3.5), 16)}
	m.contrast = 0.18 * math.Sqrt(m.radius/7) * math.Exp(0.3*random.NormFloat64())
	m.stretch, m.angle = between(random, 1, 1.25), between(random, 0, math.Pi)
	m.blur = between(random, 0.05, 0.3)
	roughness := between(random, 0.02, 0.1)
	if random.Float64() < 0.4 {
		m.blur += 0.15
		m.contrast *= 0.85
		roughness += 0.05
		for range 12 + random.IntN(24) {
			direction := between(random, 0, 2*math.Pi)
			m.spicules = append(m.spicules, strand{
				x: x + 0.5*m.radius*math.Cos(direction), y: y + 0.5*m.radius*math.Sin(direction),
				direction: direction + 0.12*random.NormFloat64(), bend: 0.015 * random.NormFloat64(),
				length: 0.5*m.radius + between(random, 5, 18),
				width:  between(random, 0.25, 0.55), contrast: between(random, 0.015, 0.05),
			})
		}
	}
	for k := range m.lobes {
		m.lobes[k].size = roughness * random.NormFloat64() * 1.5 / float64(k+2)
		m.lobes[k].phase = between(random, 0, 2*math.Pi)
	}
	return m
}

func between(random *rand.Rand, low, high float64) float64 { return low + (high-low)*random.Float64() }

// spiculated reports whether the mass has spicules.
func (m mass) spiculated() bool { return m.spicules != nil }

// reach bounds the distance from the centre at which the body adds anything.
func (m mass) reach() float64 { return m.radius * m.stretch * (1.4 + 2*m.blur) }

// depth is 0 at the centre and 1 on the outline.
func (m mass) depth(x, y float64) float64 {
	sin, cos := math.Sincos(m.angle)
	u, v := ((x-m.x)*cos+(y-m.y)*sin)/m.stretch, ((y-m.y)*cos-(x-m.x)*sin)*m.stretch
	direction, outline := math.Atan2(v, u), 1.0
	for k, lobe := range m.lobes {
		outline += lobe.size * math.Cos(float64(k+2)*direction+lobe.phase)
	}
	return math.Hypot(u, v) / (m.radius * max(outline, 0.5))
}

// contains reports whether a position is in the body of the mass.
func (m mass) contains(x, y float64) bool { return m.depth(x, y) <= 1 }

// draw adds the mass to a plane whose pixel (i, j) lies at (i*mm, j*mm).
func (m mass) draw(p plane.Plane, mm float64) {
	reach := m.reach()
	for j := max(int((m.y-reach)/mm), 0); j < min(int((m.y+reach)/mm)+1, p.H); j++ {
		for i := max(int((m.x-reach)/mm), 0); i < min(int((m.x+reach)/mm)+1, p.W); i++ {
			// The chord through a sphere, with its rim softened.
			d := m.depth(float64(i)*mm, float64(j)*mm)
			soft := m.blur / 2 * math.Log1p(math.Exp((1-d*d)/(m.blur/2)))
			p.V[j*p.W+i] += float32(m.contrast * math.Sqrt(soft))
		}
	}
	for _, s := range m.spicules {
		s.draw(p, mm)
	}
}
