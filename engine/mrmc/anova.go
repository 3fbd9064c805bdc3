package mrmc

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// noVariance is the error term below which only rounding is left.
func (s *Study) noVariance() float64 { return 1e-24 + 1e-12*s.Var }

// analyse follows Hillis, Statistics in Medicine 26:596, 2007. The table has a
// row for each treatment and a column for each reader.
func (s *Study) analyse(table [][]reading, options Readers) error {
	t, r := float64(len(table)), float64(len(s.Readers))
	s.setMeanSquares()
	s.Var, s.Cov1, s.Cov2, s.Cov3 = covariances(table)
	for i := range s.Treatments {
		s.Treatments[i].estimate(table[i], s, options)
	}
	if len(table) == 1 {
		return nil
	}
	denominator, freedom := errorTerm(s.Fixed, s.MSTR, (t-1)*(r-1), s.Var-s.Cov1, s.Cov2-s.Cov3, r)
	s.DF1 = t - 1
	if denominator > s.noVariance() {
		s.F, s.DF2 = s.MST/denominator, freedom
		s.P = dist.FTail(s.F, s.DF1, s.DF2)
		if s.Fixed == FixedReaders {
			s.ChiSquare = s.F * s.DF1
		}
	} else {
		denominator = math.NaN()
		s.Notes = append(s.Notes, "The differences between treatments show no variance, so there is no test or interval.")
	}
	for i, first := range s.Treatments {
		for _, second := range s.Treatments[i+1:] {
			d, err := roc.Test(first.Mean, second.Mean, math.Sqrt(2*denominator/r), freedom, roc.Comparison{Margin: options.Margin, Level: s.Level})
			if err != nil {
				return err
			}
			d.Measure, d.Names, d.Paired, d.Method = s.Measure, [2]string{first.Name, second.Name}, true, "Obuchowski-Rockette"
			s.Differences = append(s.Differences, d)
		}
	}
	s.Difference, s.Low, s.High = s.Differences[0].Difference, s.Differences[0].Low, s.Differences[0].High
	return nil
}

// errorTerm returns the number of readers times the variance of a mean over
// them, and its degrees of freedom. It takes the mean square between readers,
// the variance of one reader's error and the covariance of two readers' errors.
func errorTerm(fixed string, meanSquare, freedom, variance, covariance, readers float64) (term, termFreedom float64) {
	if !(covariance > 0) {
		covariance = 0
	}
	switch fixed {
	case FixedReaders:
		return variance + (readers-1)*covariance, math.Inf(1)
	case FixedCases:
		return meanSquare, freedom
	}
	term = meanSquare + readers*covariance
	return term, freedom * (term / meanSquare) * (term / meanSquare)
}

func (s *Study) setMeanSquares() {
	t, r := float64(len(s.Treatments)), float64(len(s.Readers))
	grand, byReader := 0.0, make([]float64, len(s.Readers))
	for _, treatment := range s.Treatments {
		grand += treatment.Mean / t
		for j, x := range treatment.ByReader {
			byReader[j] += x / t
		}
	}
	for _, treatment := range s.Treatments {
		s.MST += r * square(treatment.Mean-grand) / (t - 1)
		for j, x := range treatment.ByReader {
			s.MSR += square(byReader[j]-grand) / (r - 1)
			s.MSTR += square(x-treatment.Mean-byReader[j]+grand) / ((t - 1) * (r - 1))
		}
	}
}

// covariances averages over each kind of pair of readings, from sums of errors
// over readers, over treatments and over both. A kind with no pair gives NaN.
func covariances(table [][]reading) (variance, cov1, cov2, cov3 float64) {
	var each, withinReader, withinTreatment, all float64
	byReader := make([]float64, len(table[0]))
	for k := range table[0][0].errors {
		total := 0.0
		clear(byReader)
		for _, row := range table {
			byTreatment := 0.0
			for j := range row {
				e := row[j].errors[k]
				each, byTreatment, byReader[j] = each+e*e, byTreatment+e, byReader[j]+e
			}
			withinTreatment, total = withinTreatment+square(byTreatment), total+byTreatment
		}
		for _, sum := range byReader {
			withinReader += square(sum)
		}
		all += square(total)
	}
	t, r := float64(len(table)), float64(len(table[0]))
	over := func(sum, partners float64) float64 {
		if partners == 0 {
			return math.NaN()
		}
		return sum / (t * r * partners)
	}
	return over(each, 1), over(withinReader-each, t-1), over(withinTreatment-each, r-1), over(all-withinReader-withinTreatment+each, (t-1)*(r-1))
}

// estimate gives a treatment's mean its interval, from that treatment's data alone.
func (t *Treatment) estimate(row []reading, s *Study, options Readers) {
	r, meanSquare := float64(len(row)), 0.0
	for _, x := range t.ByReader {
		meanSquare += square(x-t.Mean) / (r - 1)
	}
	variance, _, cov2, _ := covariances([][]reading{row})
	term, freedom := errorTerm(s.Fixed, meanSquare, r-1, variance, cov2, r)
	t.SE, t.DF, t.Low, t.High = math.Sqrt(term/r), freedom, math.NaN(), math.NaN()
	var down, up float64
	if term > s.noVariance() {
		down = t.SE * dist.TQuantile((1+s.Level)/2, freedom)
		up = down
	}
	if s.Fixed != FixedCases && options.Partial == nil && options.Specificity == 0 {
		unseen := roc.Unseen(row[0].curve, s.Level)
		if t.Mean >= 0.5 {
			down = max(down, unseen)
		}
		if t.Mean <= 0.5 {
			up = max(up, unseen)
		}
	}
	if down+up > 0 {
		t.Low, t.High = max(t.Mean-down, 0), min(t.Mean+up, 1)
	}
}

func square(x float64) float64 { return x * x }
