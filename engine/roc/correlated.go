package roc

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// errNoJointMaximum arises with few cases, or when a correlation runs to 1.
var errNoJointMaximum = errors.New("the joint binormal likelihood has no peak")

// correlatedBinormal is Metz's paired test, from the joint fit of both curves.
func (c *comparer) correlatedBinormal(ctx context.Context) (*Difference, error) {
	j, start, same, err := newJoint(ctx, c.curves)
	if err != nil {
		return nil, err
	}
	x := start
	covariance := mat.NewSymDense(len(start), nil)
	if !same {
		if x, covariance, err = j.maximise(ctx, start); err != nil {
			return nil, err
		}
	}
	first := model{a: x[0], b: x[1]}
	second := model{a: x[2], b: x[3]}
	parameters := covariance.SliceSym(0, firstCorrelation) // a and b of each curve
	covarianceOf := func(p, q []float64) float64 {
		return mat.Inner(mat.NewVecDense(len(p), p), parameters, mat.NewVecDense(len(q), q)) * c.inflation()
	}

	// The variance of the difference in area, by the delta method.
	ofFirst, ofSecond := first.aucSlopes(), second.aucSlopes()
	area := []float64{ofFirst[0], ofFirst[1], -ofSecond[0], -ofSecond[1]}
	se := math.Sqrt(max(covarianceOf(area, area), 0))
	d, err := Test(first.auc(), second.auc(), se, c.freedom([2]float64{}), c.options)
	if err != nil {
		return nil, err
	}

	// Wald's test that the curves have the same a and the same b.
	contrastA := []float64{1, 0, -1, 0}
	contrastB := []float64{0, 1, 0, -1}
	gapA := first.a - second.a
	gapB := first.b - second.b
	varA := covarianceOf(contrastA, contrastA)
	varB := covarianceOf(contrastB, contrastB)
	covAB := covarianceOf(contrastA, contrastB)
	chiSquared := (varB*gapA*gapA - 2*covAB*gapA*gapB + varA*gapB*gapB) / (varA*varB - covAB*covAB)
	d.PCurve = dist.FTail(chiSquared/2, 2, d.DF)
	d.Method = "Metz's correlated binormal test"
	if max(len(c.curves[0].FPF), len(c.curves[1].FPF)) > jointCategories+1 {
		d.Notes = append(d.Notes, fmt.Sprintf("The joint fit groups each curve's scores into at most %d categories.",
			jointCategories))
	}
	return d, nil
}
