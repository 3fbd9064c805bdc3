package mrmc

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/roc"
)

// analyseCurves analyses a measure that is read from each reading's ROC curve.
func (l *layout) analyseCurves(ctx context.Context, o Readers) (*Study, error) {
	if l.clustered && o.Covariance == DeLong {
		return nil, errors.New(`cases have several rows in each reading, which needs Covariance: "jackknife"`)
	}
	covariance, err := l.chooseCovariance(o, o.wholeEmpiricalArea() && !l.clustered)
	if err != nil {
		return nil, err
	}
	o.Covariance = covariance
	g, err := l.measureEach(ctx, func(ctx context.Context, rows []int) (*reading, error) {
		return l.readCurve(ctx, rows, o)
	})
	if err != nil {
		return nil, err
	}
	m := measure{name: AUC, kind: wholeArea, most: 1, covariance: covariance}
	if o.Partial != nil || o.Specificity != 0 {
		m.kind = partOfCurve
	}
	if len(o.Partial) == 2 {
		m.most = o.Partial[1] - o.Partial[0]
	}
	for t, treatment := range g {
		for r, x := range treatment {
			if x == nil {
				continue
			}
			m.name = x.name
			if x.curve.Kind != roc.KindEmpirical && len(x.curve.Notes) > 0 {
				l.note("%s: %s", l.describe(t, r), x.curve.Notes[0])
			}
		}
	}
	tail := l.casesInTail(o)
	m.caseFreedom = freedomPerCaseInTail * tail
	if tail > 0 && tail < 2 {
		l.note("There are too few negative cases to reach this part of the curve, so its value is a rough one.")
	}
	l.notes = slices.Compact(l.notes)
	l.noteGaps(g)
	if l.clustered {
		l.note("A case's rows count as its regions, and the variance is that of whole cases.")
	}
	a, err := l.analyse(ctx, g, m, o)
	if err != nil {
		return nil, err
	}
	return a.study()
}

// noteGaps names the readings that have rows but no area.
func (l *layout) noteGaps(g grid) {
	for t, treatment := range g {
		for r, x := range treatment {
			if x == nil && len(l.rows[t][r]) > 0 {
				l.note("Left out, with cases of one class only: %s.", l.describe(t, r))
			}
		}
	}
}

// readCurve returns the reading of some rows, or nil if they lack a class.
func (l *layout) readCurve(ctx context.Context, rows []int, o Readers) (*reading, error) {
	s := l.scores.Subset(rows)
	if slices.Min(s.Truth) == slices.Max(s.Truth) {
		return nil, nil
	}
	trace := roc.NewUnclustered
	if l.clustered {
		trace = roc.New
	}
	c, err := trace(s, roc.Options{Level: o.Level})
	switch {
	case err != nil:
	case o.Curve == roc.KindBinormal:
		c, err = c.Binormal(ctx)
	case o.Curve != roc.KindEmpirical:
		c, err = c.Proper(ctx)
	}
	if err != nil {
		return nil, err
	}
	var r *reading
	switch {
	case o.Covariance == UStatistics:
		r = l.readPairs(rows, l.scoreOf)
		r.name = AUC
	case o.Specificity != 0 && o.Partial == nil && c.Kind == roc.KindEmpirical:
		r, err = l.readSensitivity(c, rows, o.Specificity)
	default:
		r, err = l.leaveCasesOut(ctx, c, rows, o)
	}
	if err != nil {
		return nil, err
	}
	r.curve = c
	r.weight = float64(c.Negatives) * float64(c.Positives)
	return r, nil
}

func (l *layout) leaveCasesOut(ctx context.Context, c *roc.Curve, rows []int, o Readers) (*reading, error) {
	j, err := c.Jackknife(ctx, roc.Comparison{Partial: o.Partial, Specificity: o.Specificity})
	if err != nil {
		return nil, err
	}
	r := &reading{name: j.Measure, value: j.Value, cases: l.casesOf(rows), errors: j.Without}
	if c.Kind != roc.KindEmpirical {
		r.name = c.Kind + " " + r.name
	}
	jackknifeErrors(r.errors)
	if o.Partial != nil && c.Kind == roc.KindEmpirical {
		if r.bias, err = partialBias(c, o.Partial[0], o.Partial[1]); err != nil {
			return nil, err
		}
	}
	if o.Covariance == DeLong { // which is the jackknife within each class
		shrinkage := func(n int) float64 { return math.Sqrt(float64(n-1) / float64(n)) }
		scale := [2]float64{shrinkage(c.Negatives), shrinkage(c.Positives)}
		for k, i := range rows {
			r.errors[k] *= scale[l.scores.Truth[i]] / shrinkage(c.Cases)
		}
	}
	return r, nil
}
