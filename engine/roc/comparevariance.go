package roc

import (
	"context"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// applyVarianceFloor raises each variance until its 95% margin of error is at least LeastError,
// and reports whether it had to. Paired curves may truly differ by little, so it raises
// theirs only if one of them has no variance of its own.
func (c *comparer) applyVarianceFloor(variances *[2]float64) (raised bool) {
	for side, curve := range c.curves {
		variance := &variances[side*one(!c.paired)]
		switch {
		case curve.sample.fewest() < 2:
			*variance = math.NaN()
		case !c.paired || *variance > noVariance && curve.SE*curve.SE <= noVariance:
			leastSE := c.measure.most * curve.LeastError(defaultLevel) / dist.NormalQuantile((1+defaultLevel)/2)
			floor := leastSE * leastSE
			raised = raised || floor > *variance
			*variance = max(*variance, floor)
		}
	}
	return raised
}

// varianceOfGap returns the variance of a paired difference, for fixed classifiers. It overwrites first.
func (c *comparer) varianceOfGap(first, second influence) float64 {
	for i, v := range second {
		first[i] = [2]float64{first[i][0] - v[0], first[i][1] - v[1]}
	}
	a, b := c.curves[0].sample.cases(), c.curves[1].sample.cases()
	return first.variance([2]int{max(a[0], b[0]), max(a[1], b[1])})
}

// allowForTraining measures, on the whole area, how far the training raises the
// variance of a paired difference. A side that was not trained adds nothing.
func (c *comparer) allowForTraining(ctx context.Context) error {
	if !c.paired || c.curves[0].sample.cv == nil && c.curves[1].sample.cv == nil {
		return nil
	}
	var trainings [2]data.Training
	var influences [2]influence
	var fixed [2]float64
	for side, curve := range c.curves {
		var err error
		if trainings[side], err = curve.sample.training(ctx, nil); err != nil {
			return err
		}
		_, influences[side] = curve.meanArea()
		fixed[side] = influences[side].variance(curve.sample.cases())
	}
	c.training = max(c.curves[0].sample.inflation(), c.curves[1].sample.inflation())
	if gap := c.varianceOfGap(influences[0], influences[1]); gap > noVariance {
		c.training = 1 + data.PairedTrainingVariance(trainings[0], trainings[1], fixed[0], fixed[1], gap)/gap
	}
	return nil
}

func (c *comparer) inflation() float64 { return c.training }

// freedom is Welch's for unpaired curves.
func (c *comparer) freedom(variances [2]float64) float64 {
	first, second := c.curves[0].sample, c.curves[1].sample
	if c.paired {
		few := ifFew(min(first.classFreedom(), second.classFreedom()))
		return min(first.caseFreedom(), second.caseFreedom(), few, casewise.TrainingFreedom(c.training))
	}
	var byCase, byClass [2]float64
	for side, curve := range c.curves {
		byCase[side] = min(float64(curve.sample.freedom()), float64(curve.Cases-1))
		byClass[side] = min(byCase[side], curve.sample.classFreedom())
	}
	return min(welch(variances, byCase), ifFew(welch(variances, byClass)))
}

// welch returns the Welch-Satterthwaite degrees of freedom of a sum of two independent variances.
func welch(variances, freedoms [2]float64) float64 {
	sum := variances[0] + variances[1]
	return sum * sum / (variances[0]*variances[0]/freedoms[0] + variances[1]*variances[1]/freedoms[1])
}
