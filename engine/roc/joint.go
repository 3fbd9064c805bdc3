package roc

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// jointCategories is the most categories that either curve has in the joint fit.
const jointCategories = 20

// A joint is the bivariate binormal model of two ratings of the same cases (Metz,
// Wang and Kronman, 1984). Its parameters are a and b of each curve, each
// class's correlation as an inverse tanh, and then each curve's cuts.
type joint struct {
	sizes  [2]int       // categories of each curve
	counts [2][]float64 // of each class, in each pair of categories
	totals [2]float64
}

const (
	firstCorrelation = 4
	firstCut         = 6
)

// newJoint tallies the pairs of categories, and starts from each curve's own fit.
// It also reports whether every case has the same category in both.
func newJoint(ctx context.Context, curves [2]*Curve) (j *joint, start []float64, same bool, err error) {
	j = new(joint)
	start = make([]float64, firstCut)
	var category [2][]int
	for side, c := range curves {
		runs, runOf := c.runs()
		group := runs.groups(jointCategories)
		t := runs.grouped(group)
		if len(t) < 3 || t.coarse(len(t)).degenerate(false) != nil {
			return nil, nil, false, errNoJointMaximum
		}
		f := fitBinormal(ctx, t)
		start[2*side] = f.a
		start[2*side+1] = f.b
		j.sizes[side] = len(t)
		j.totals = t.totals()
		start = slices.Concat(start, f.cuts)
		for _, point := range c.pointOfRows() {
			category[side] = append(category[side], group[runOf[point]])
		}
	}
	cells := j.sizes[0] * j.sizes[1]
	j.counts = [2][]float64{make([]float64, cells), make([]float64, cells)}
	for i, class := range curves[0].sample.class {
		j.counts[class][category[0][i]*j.sizes[1]+category[1][i]]++
	}
	return j, start, slices.Equal(category[0], category[1]), ctx.Err()
}

// maximise returns the maximum-likelihood parameters and their covariance, by Fisher scoring with step halving.
func (j *joint) maximise(ctx context.Context, x []float64) ([]float64, *mat.SymDense, error) {
	const (
		iterations = 200
		halvings   = 30
		strongest  = 3.8 // the limit on a correlation's inverse tanh; tanh 3.8 is 0.999
	)
	logL, gradient, information := j.evaluate(x)
	for range iterations {
		var factors mat.Cholesky
		var step mat.VecDense
		if ctx.Err() != nil || !factors.Factorize(information) || factors.SolveVecTo(&step, gradient) != nil {
			break
		}
		improved := false
		for size, halved := 1.0, 0; halved < halvings; size, halved = size/2, halved+1 {
			trial := slices.Clone(x)
			for i := range trial {
				trial[i] += size * step.AtVec(i)
			}
			for i := firstCorrelation; i < firstCut; i++ {
				trial[i] = min(max(trial[i], x[i]-1, -strongest), x[i]+1, strongest)
			}
			trialLogL, trialGradient, trialInformation := j.evaluate(trial)
			if trialLogL > logL {
				improved = trialLogL-logL > 1e-9
				x, logL = trial, trialLogL
				gradient, information = trialGradient, trialInformation
				break
			}
		}
		if !improved {
			var covariance mat.SymDense
			// A step that still promises a gain, and gives none, has met the limit on a correlation.
			if mat.Dot(&step, gradient) > 0.1 || factors.InverseTo(&covariance) != nil {
				break
			}
			return x, &covariance, nil
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	return nil, nil, errNoJointMaximum
}

// An edge is one side of a category, on a class's own normal scale.
type edge struct {
	at, cut float64
	index   int // of the cut among the parameters, or -1 at infinity
}

func (j *joint) edges(x []float64, side, class int) []edge {
	edges := []edge{{at: math.Inf(-1), index: -1}}
	first := firstCut + side*(j.sizes[0]-1)
	for i := first; i < first+j.sizes[side]-1; i++ {
		e := edge{at: x[i], cut: x[i], index: i}
		if class == 1 {
			e.at = x[2*side] + x[2*side+1]*x[i]
		}
		edges = append(edges, e)
	}
	return append(edges, edge{at: math.Inf(1), index: -1})
}

// evaluate returns the log likelihood, its gradient and the expected information.
func (j *joint) evaluate(x []float64) (logL float64, gradient *mat.VecDense, information *mat.SymDense) {
	gradient = mat.NewVecDense(len(x), nil)
	information = mat.NewSymDense(len(x), nil)
	slope := mat.NewVecDense(len(x), nil)
	for class := range 2 {
		corners := j.corners(x, class)
		width := j.sizes[1] + 1
		for cell, n := range j.counts[class] {
			k := cell/j.sizes[1]*width + cell%j.sizes[1]
			p := 0.0
			slope.Zero()
			// A cell's probability, by inclusion and exclusion of its four corners.
			for i, corner := range []int{k, k + width + 1, k + 1, k + width} {
				sign := float64(1 - 2*(i/2))
				p += sign * corners[corner].p
				slope.AddScaledVec(slope, sign, corners[corner].slope)
			}
			if p < 1e-13 { // what is left is rounding
				if n > 0 || p < -1e-9 {
					return math.Inf(-1), gradient, information
				}
				continue
			}
			logL += n * math.Log(p)
			gradient.AddScaledVec(gradient, n/p, slope)
			information.SymRankOne(information, j.totals[class]/p, slope)
		}
	}
	return logL, gradient, information
}

// A corner is the share of a class above a pair of cuts, with its derivatives.
type corner struct {
	p     float64
	slope *mat.VecDense
}

func (j *joint) corners(x []float64, class int) (corners []corner) {
	rho := math.Tanh(x[firstCorrelation+class])
	normal := dist.NewBivariate(rho)
	across := j.edges(x, 1, class)
	for _, u := range j.edges(x, 0, class) {
		for _, v := range across {
			slope := make([]float64, len(x))
			byU, byV, byRho := normal.Slopes(u.at, v.at)
			slope[firstCorrelation+class] = byRho * (1 - rho*rho)
			for side, e := range []edge{u, v} {
				by := [2]float64{byU, byV}[side]
				switch {
				case e.index < 0:
				case class == 0:
					slope[e.index] = by
				default:
					slope[e.index] = by * x[2*side+1]
					slope[2*side] = by
					slope[2*side+1] = by * e.cut
				}
			}
			corners = append(corners, corner{normal.CDF(u.at, v.at), mat.NewVecDense(len(x), slope)})
		}
	}
	return corners
}
