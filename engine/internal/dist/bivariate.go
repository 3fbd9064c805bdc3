package dist

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"
)

const bivariateNodes = 40

// A Bivariate is the standard bivariate normal distribution at one correlation.
type Bivariate struct {
	rho          float64
	sine, weight [bivariateNodes]float64
}

// NewBivariate prepares the distribution for a correlation between -1 and 1.
func NewBivariate(rho float64) *Bivariate {
	b := &Bivariate{rho: rho}
	quad.Legendre{}.FixedLocations(b.sine[:], b.weight[:], 0, 1)
	angle := math.Asin(rho)
	for i, node := range b.sine {
		b.sine[i] = math.Sin(angle * node)
		b.weight[i] = b.weight[i] * angle / (2 * math.Pi)
	}
	return b
}

// CDF returns P(X < x, Y < y), by Sheppard's integral over the correlation's angle.
func (b *Bivariate) CDF(x, y float64) float64 {
	p := Normal(x) * Normal(y)
	if math.IsInf(x, 0) || math.IsInf(y, 0) {
		return p
	}
	for i, sine := range b.sine {
		p += b.weight[i] * math.Exp((x*y*sine-(x*x+y*y)/2)/(1-sine*sine))
	}
	return p
}

// Slopes returns the derivatives of CDF by x, y and the correlation.
func (b *Bivariate) Slopes(x, y float64) (byX, byY, byRho float64) {
	switch {
	case math.IsInf(x, -1) || math.IsInf(y, -1):
		return 0, 0, 0
	case math.IsInf(x, 1) || math.IsInf(y, 1):
		return Density(x), Density(y), 0
	}
	spread := math.Sqrt(1 - b.rho*b.rho)
	given := (y - b.rho*x) / spread
	return Density(x) * Normal(given), Density(y) * Normal((x-b.rho*y)/spread), Density(x) * Density(given) / spread
}
