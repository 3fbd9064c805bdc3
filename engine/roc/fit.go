package roc

import (
	"context"
	"errors"
	"fmt"
	"math"
)

// Binormal fits the binormal model, TPF = Φ(A + B Φ⁻¹(FPF)), by maximum likelihood.
// It uses only the order of the scores, whether they are ratings or continuous.
// For degenerate data it returns the limit of the model, with a note.
//
//	c := roc(simulate(Binormal{A: 1.5, B: 0.7}, 400, 1).Scores("x1")).Binormal()
//	fmt.Println(c.A, c.B, c.AUC, c.SE)
func (c *Curve) Binormal(ctx context.Context) (*Curve, error) { return c.fitted(ctx, KindBinormal) }

// Proper fits the proper binormal model by maximum likelihood. Its curve is
// concave, so it never hooks below the chance line.
//
//	c := roc(simulate(Binormal{A: 1.5, B: 0.7}, 400, 1).Scores("x1")).Proper()
//	fmt.Println(c.C, c.Da, c.AUC)
func (c *Curve) Proper(ctx context.Context) (*Curve, error) { return c.fitted(ctx, KindProper) }

// FitPoints fits a binormal curve to operating points, given the numbers of negative and
// positive rows on which they were measured. It constructs ratings that would give those
// points, and fits them. If TPF does not always rise with FPF, each list is sorted
// separately. If TPF falls throughout, that is an error.
//
//	fitPoints([]float64{0.05, 0.2, 0.5}, []float64{0.5, 0.75, 0.9}, 200, 100)
//
//cadxlab:verb fitPoints
func FitPoints(ctx context.Context, fpf, tpf []float64, negatives, positives int) (*Curve, error) {
	line, err := throughPoints(fpf, tpf)
	if err != nil {
		return nil, err
	}
	if negatives < 1 || positives < 1 {
		return nil, fmt.Errorf("there are %d negative and %d positive rows; the fit needs some of each",
			negatives, positives)
	}
	if fallThroughout(fpf, tpf) {
		return nil, errors.New("the TPFs fall as the FPFs rise; if those are specificities, pass 1 minus each")
	}
	points := blank(KindEmpirical)
	points.FPF = line.x
	points.TPF = line.y
	points.Negatives = negatives
	points.Positives = positives
	points.Rows = negatives + positives
	points.Cases = negatives + positives
	points.AUC = line.area(0, 1)
	c, _, err := points.fit(ctx, KindBinormal)
	if err != nil {
		return nil, err
	}
	c.note("The fit is to mock ratings; its interval assumes independent rows and a single classifier.")
	return c, nil
}

// fallThroughout reports three or more points, of which each further right is lower.
func fallThroughout(x, y []float64) bool {
	for i := range x {
		for j := range i {
			if (x[i]-x[j])*(y[i]-y[j]) >= 0 {
				return false
			}
		}
	}
	return len(x) > 2
}

func (c *Curve) fitted(ctx context.Context, kind string) (*Curve, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	source := c.intact().clone()
	switch {
	case c.Kind == kind:
		return source, nil
	case c.Kind == KindWithinSites:
		return nil, c.checkPooled()
	case c.empirical != nil:
		source = c.empirical
	case c.sample == nil:
		return nil, fmt.Errorf("a fit needs scores, but the curve is %s", c.Kind)
	}
	fitted, _, err := source.fit(ctx, kind)
	if err != nil {
		return nil, err
	}
	fitted.Name = c.Name
	return fitted, nil
}

// fit returns a fitted curve, and a function that gives each case's influence
// on its area. That is nil where the fit has no variance.
func (c *Curve) fit(ctx context.Context, kind string) (*Curve, func() influence, error) {
	t, runOf := c.runs()
	f, err := fitModel(ctx, t, kind == KindProper)
	if err != nil {
		return nil, nil, err
	}
	if !f.converged {
		return nil, nil, errors.New("the fit did not converge; the data are too close to degenerate, " +
			"so use the empirical curve")
	}
	out := blank(kind)
	out.Level, out.Method = c.Level, "maximum likelihood"
	out.LogLikelihood = f.logL
	out.sample, out.empirical = c.sample, c
	out.Rows, out.Cases = c.Rows, c.Cases
	out.Negatives, out.Positives = c.Negatives, c.Positives
	out.Apparent = c.Apparent
	out.Notes = c.sample.addNotes(nil)
	if f.remark != "" {
		out.note("%s", f.remark)
	}
	out.setModel(f.model)
	if f.limit.x != nil {
		out.FPF = f.limit.x
		out.TPF = f.limit.y
		out.AUC = f.limit.area(0, 1)
		out.setInterval(math.NaN())
		return out, nil, nil
	}
	p := newFitVariance(c, t, runOf, f)
	out.SEA = math.Sqrt(p.variance([2]float64{1, 0}) * c.sample.inflation())
	out.SEB = math.Sqrt(p.variance([2]float64{0, 1}) * c.sample.inflation())
	if p.clustered() {
		out.Method += ", sandwich by case"
	}
	out.setInterval(p.variance(f.aucSlopes()))
	if !p.ok {
		return out, nil, nil
	}
	return out, func() influence { return p.influence(f.aucSlopes()) }, nil
}
