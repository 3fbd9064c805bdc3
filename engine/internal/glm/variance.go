package glm

import (
	"gonum.org/v1/gonum/mat"

	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// A Contrast is a weighted sum of a fit's coefficients, such as one of them or the
// fitted log-odds at a point. It has one weight per term.
type Contrast []float64

// Term returns the contrast that picks one coefficient.
func (f *Fit) Term(term int) Contrast {
	c := make(Contrast, len(f.Coefficients))
	c[term] = 1
	return c
}

// centred states a contrast in the weights of the centred terms.
func (f *Fit) centred(c Contrast) *mat.VecDense {
	v := []float64{c[0]}
	for _, j := range f.terms {
		v = append(v, c[j+1]-c[0]*f.centre[j])
	}
	return mat.NewVecDense(len(v), v)
}

// Variance returns a contrast's variance if the model is right and the rows are independent.
func (f *Fit) Variance(c Contrast) float64 {
	v := f.centred(c)
	return mat.Inner(v, f.inverse, v)
}

// A Sandwich gives variances over cases, which hold whether or not the model is
// right (Liang and Zeger, Biometrika 73:13, 1986).
type Sandwich struct {
	fit    *Fit
	scores [][]float64 // of each centred term, summed by case
}

// Sandwich sums the fit's scores by case.
func (f *Fit) Sandwich(cases casewise.Cases) Sandwich {
	s := Sandwich{fit: f, scores: [][]float64{cases.Sums(f.Residuals)}}
	for _, j := range f.terms {
		scores := make([]float64, len(f.Residuals))
		for i, residual := range f.Residuals {
			scores[i] = residual * (f.problem.Columns[j][i] - f.centre[j])
		}
		s.scores = append(s.scores, cases.Sums(scores))
	}
	return s
}

// Variance returns a contrast's variance. For G cases it has the factor G/(G-1), as in R's
// sandwich::vcovCL. Its degrees of freedom are Satterthwaite's (Pan and Wall, Statistics in
// Medicine 21:1429, 2002), which fall where a few cases give most of the variance.
func (s Sandwich) Variance(c Contrast) (variance, freedom float64) {
	var direction mat.VecDense
	direction.MulVec(s.fit.inverse, s.fit.centred(c))
	influence := make([]float64, len(s.scores[0]))
	for k, scores := range s.scores {
		simd.Best().AddScaled(influence, direction.AtVec(k), scores)
	}
	var squares, fourths float64
	for _, x := range influence {
		squares += x * x
		fourths += x * x * x * x
	}
	cases := float64(len(influence))
	freedom = max(cases-float64(len(s.scores)), 1)
	if spread := fourths - squares*squares/cases; spread > 0 {
		freedom = min(freedom, 2*squares*squares/spread)
	}
	return squares * casewise.Bessel(len(influence)), freedom
}
