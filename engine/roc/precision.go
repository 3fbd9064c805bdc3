package roc

import "slices"

// A PrecisionRecall is the positive predictive value at each sensitivity, from
// the highest threshold down.
//
//cadxlab:type PrecisionRecall
type PrecisionRecall struct {
	Name                         string
	Recall, Precision, Threshold []float64
	AveragePrecision             float64 // each precision weighted by its gain in recall, without interpolation
	Prevalence                   float64 // that the precisions assume, which is also the precision of guessing
	Rows, Cases                  int
	Apparent                     bool // the classifier was trained on these cases
	Notes                        []string
}

// PrecisionRecall returns the precision-recall curve of the same scores, at the
// prevalence that Rescale stated, or else at the data's own.
func (c *Curve) PrecisionRecall() (*PrecisionRecall, error) {
	c, err := c.thresholds()
	if err != nil {
		return nil, err
	}
	p := &PrecisionRecall{
		Name:       c.Name,
		Recall:     slices.Clone(c.TPF[1:]),
		Threshold:  slices.Clone(c.Threshold[1:]),
		Precision:  make([]float64, len(c.TPF)-1),
		Prevalence: c.prevalence(),
		Rows:       c.Rows,
		Cases:      c.Cases,
		Apparent:   c.sample.apparent,
		Notes:      c.sample.addNotes(nil),
	}
	for k, recall := range p.Recall {
		hits := recall * p.Prevalence
		p.Precision[k] = hits / (hits + c.FPF[k+1]*(1-p.Prevalence))
		p.AveragePrecision += (recall - c.TPF[k]) * p.Precision[k]
	}
	return p, nil
}
