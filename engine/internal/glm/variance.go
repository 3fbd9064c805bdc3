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

// Sandwich returns a function that gives a contrast's variance over cases, whether or not
// the model is right (Liang and Zeger, Biometrika 73:13, 1986). For G cases it has the
// factor G/(G-1), as R's sandwich::vcovCL does.
func (f *Fit) Sandwich(cases casewise.Cases) func(Contrast) float64 {
	sums := [][]float64{cases.Sums(f.Residuals)} // of each term's score
	for _, j := range f.terms {
		scores := make([]float64, len(f.Residuals))
		for i, residual := range f.Residuals {
			scores[i] = residual * (f.problem.Columns[j][i] - f.centre[j])
		}
		sums = append(sums, cases.Sums(scores))
	}
	meat := mat.NewSymDense(len(sums), nil)
	for a := range sums {
		for b := a; b < len(sums); b++ {
			meat.SetSym(a, b, simd.Best().Dot(sums[a], sums[b])*casewise.Bessel(cases.Count))
		}
	}
	return func(c Contrast) float64 {
		var direction mat.VecDense
		direction.MulVec(f.inverse, f.centred(c))
		return mat.Inner(&direction, meat, &direction)
	}
}
