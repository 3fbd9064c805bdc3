package roc

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// A shape is a curve that can be read anywhere.
type shape interface {
	tpfAt(fpf float64) float64
	fpfAt(tpf float64) float64
	area(from, to float64) float64      // under it, between two FPFs
	areaRight(from, to float64) float64 // to its right, between two TPFs
}

// A model is the binormal curve FPF = Φ(z), TPF = Φ(a + bz). The proper model
// (Metz and Pan, J Math Psychol 43:1, 1999) thresholds the likelihood ratio of
// the same two normals, which adds the far tail of each.
type model struct {
	a, b   float64
	proper bool
}

// A term is sign × Φ(sign × (a g(b) + slope z)), one tail of one class.
type term struct {
	sign, slope float64
	g, dg, ddg  float64 // g and its derivatives by b
}

// folded reports whether the far tails count. At b = 1 they have no weight.
func (m model) folded() bool { return m.proper && math.Abs(m.b-1) > 1e-9 }

// terms returns what adds up to the share of a class that z calls positive.
func (m model) terms(class int) (terms [2]term, count int) {
	b := m.b
	sign := math.Copysign(1, 1-b)
	q := 1 / (1 - b*b)
	// The far tail starts at the mirror image of z about the fold, which is 2abq - z.
	if class == 0 {
		terms[0] = term{sign: 1, slope: 1}
		terms[1] = term{
			sign: sign, slope: 1,
			g:   -2 * b * q,
			dg:  -2 * (1 + b*b) * q * q,
			ddg: -4 * b * (3 + b*b) * q * q * q,
		}
	} else {
		terms[0] = term{sign: 1, slope: b, g: 1}
		terms[1] = term{
			sign: sign, slope: b,
			g:   1 - 2*q,
			dg:  -4 * b * q * q,
			ddg: -4 * (1 + 3*b*b) * q * q * q,
		}
	}
	return terms, 1 + one(m.folded())
}

// fraction returns the FPF (class 0) or the TPF at z. Past the proper model's
// fold it goes on rising, beyond 0 or 1.
func (m model) fraction(class int, z float64) (sum float64) {
	terms, count := m.terms(class)
	for _, t := range terms[:count] {
		sum += t.sign * dist.Normal(t.sign*(m.a*t.g+t.slope*z))
	}
	return sum
}

// fold is the z at which the proper model's likelihood ratio turns.
func (m model) fold() float64 { return m.a * m.b / (1 - m.b*m.b) }

func (m model) tpfAt(fpf float64) float64 {
	if fpf <= 0 || fpf >= 1 {
		return min(max(fpf, 0), 1)
	}
	z := dist.NormalQuantile(fpf)
	if m.folded() {
		z = dist.Solve(func(z float64) float64 { return m.fraction(0, z) }, fpf, -40, 40)
	}
	return min(max(m.fraction(1, z), 0), 1)
}

// mirrored is the curve with the classes swapped and the scores reversed.
func (m model) mirrored() model { return model{m.a / m.b, 1 / m.b, m.proper} }

func (m model) fpfAt(tpf float64) float64 { return 1 - m.mirrored().tpfAt(1-tpf) }

func (m model) areaRight(from, to float64) float64 { return m.mirrored().area(1-to, 1-from) }

// area integrates over the normal deviate of the FPF, by composite Gauss-Legendre quadrature.
func (m model) area(from, to float64) (sum float64) {
	if from == 0 && to == 1 {
		return m.auc()
	}
	const (
		tail   = 8 // standard deviations, beyond which lies under 1e-15 of the area
		panels = 16
		nodes  = 12
	)
	left := max(dist.NormalQuantile(from), -tail)
	right := min(dist.NormalQuantile(to), tail)
	f := func(z float64) float64 { return m.tpfAt(dist.Normal(z)) * dist.Density(z) }
	for i, width := 0.0, (right-left)/panels; i < panels && width > 0; i++ {
		sum += quad.Fixed(f, left+i*width, left+(i+1)*width, nodes, quad.Legendre{}, 0)
	}
	return sum
}

// auc is Φ(a/√(1+b²)). The proper model adds a bivariate normal term (Metz and Pan).
func (m model) auc() float64 {
	distance := m.a / math.Hypot(1, m.b)
	if !m.folded() {
		return dist.Normal(distance)
	}
	distance = math.Abs(distance)
	return dist.Normal(distance) + 2*dist.NewBivariate(-2*m.b/(1+m.b*m.b)).CDF(-distance, 0)
}

// aucSlopes returns the area's derivatives by a and b.
func (m model) aucSlopes() [2]float64 {
	norm := math.Hypot(1, m.b)
	distance := m.a / norm
	byDistance := dist.Density(distance)
	byRho := 0.0 // rho is the correlation of the proper model's term
	if m.folded() {
		byX, _, slope := dist.NewBivariate(-2*m.b/(norm*norm)).Slopes(-math.Abs(distance), 0)
		byDistance = math.Copysign(1, m.a) * (byDistance - 2*byX)
		byRho = 2 * slope
	}
	byA := byDistance / norm
	byB := -byDistance*distance*m.b/(norm*norm) - byRho*2*(1-m.b*m.b)/math.Pow(norm, 4)
	return [2]float64{byA, byB}
}

// smooth reports whether the model is a curve and not one of its square limits.
func (m model) smooth() bool { return isFinite(m.a) && isFinite(m.b) && m.b > 0 }

func isFinite(x float64) bool { return x-x == 0 }

// points returns enough of the curve to draw it.
func (m model) points() polyline {
	const steps = 100
	var line polyline
	for i := 1; i < steps; i++ {
		at := (1 - math.Cos(math.Pi*float64(i)/steps)) / 2 // closer together near the corners
		line.x = append(line.x, at, m.fpfAt(at))
		line.y = append(line.y, m.tpfAt(at), at)
	}
	line, _ = throughPoints(line.x, line.y) // they are all fractions
	return line
}

func (c *Curve) shape() shape {
	if m := (model{c.A, c.B, c.proper}); m.smooth() {
		return m
	}
	return polyline{c.FPF, c.TPF}
}

func (c *Curve) setModel(m model) {
	if m.folded() {
		m.a = math.Abs(m.a)
	}
	c.A = m.a
	c.B = m.b
	c.proper = m.proper
	c.C = 1 - 2/(m.b+1)
	c.Da = math.Sqrt2 * m.a / math.Hypot(1, m.b)
	if m.smooth() {
		line := m.points()
		c.FPF = line.x
		c.TPF = line.y
		c.AUC = m.auc()
	}
}
