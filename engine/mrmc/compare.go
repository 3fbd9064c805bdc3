package mrmc

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// compareTreatments tests each difference, and then that all are zero.
func (a *analysis) compareTreatments(s *Study) error {
	contrasts := differences(len(a.treatments))
	var squares, variances, noise float64
	for _, c := range contrasts {
		e := a.estimate(c, s)
		first, second := s.Treatments[c.first], s.Treatments[c.second]
		if a.hasVariance(e, c) {
			variances += e.variance
			noise += e.variance / e.freedom
		} else {
			e.variance = math.NaN()
		}
		d, err := roc.Test(first.Mean, second.Mean, math.Sqrt(e.variance), e.freedom,
			roc.Comparison{Margin: a.options.Margin, Level: s.Level})
		if err != nil {
			return err
		}
		d.Measure = s.Measure
		d.Names = [2]string{first.Name, second.Name}
		d.Paired = a.sharesCases(c)
		d.Method = a.methodName()
		s.Differences = append(s.Differences, d)
		squares += square(d.Difference)
	}
	s.Difference = s.Differences[0].Difference
	s.Low, s.High = s.Differences[0].Low, s.Differences[0].High
	s.DF1 = float64(len(a.treatments) - 1)
	if variances == 0 {
		s.Notes = append(s.Notes,
			"The differences between treatments show no variance, so there is no test or interval.")
		return nil
	}
	s.F = squares / variances
	s.DF2 = variances / noise
	if !a.pooled() && len(contrasts) > 1 {
		s.DF1 = boxFreedom(s.Differences, len(a.treatments))
		s.DF2 *= s.DF1
	}
	s.P = dist.FTail(s.F, s.DF1, s.DF2)
	if s.Fixed == FixedReaders && math.IsInf(s.DF2, 1) {
		s.ChiSquare = s.F * s.DF1
	}
	return nil
}

// boxFreedom is the numerator's degrees of freedom where differences have unequal
// variances (Box, Annals of Mathematical Statistics 25:484, 1954).
func boxFreedom(all []*roc.Difference, treatments int) float64 {
	variances := newMatrix(treatments)
	rowMeans := make([]float64, treatments)
	for k, c := range differences(treatments) {
		if v := square(all[k].SE); v > 0 {
			variances[c.first][c.second], variances[c.second][c.first] = v, v
			rowMeans[c.first] += v / float64(treatments)
			rowMeans[c.second] += v / float64(treatments)
		}
	}
	grand := mean(rowMeans)
	var trace, squares float64
	for t, row := range variances {
		for u, v := range row {
			centred := (rowMeans[t] + rowMeans[u] - grand - v) / 2 // the covariance of two deviations from the mean
			squares += square(centred)
			if t == u {
				trace += centred
			}
		}
	}
	return max(square(trace)/squares, 1)
}
