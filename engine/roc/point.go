package roc

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/casewise"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// An OperatingPoint is the performance at one threshold. Its intervals are score
// intervals, with the number of rows reduced for clustering, for cross-validation and
// for the spread between the sites of CV{By}. A fraction of no rows is NaN.
//
//cadxlab:type OperatingPoint
type OperatingPoint struct {
	Name           string  // the curve's
	Threshold      float64 // a score at or above it is positive
	TP, FP, TN, FN int     // rows

	Sensitivity, SensitivityLow, SensitivityHigh float64
	Specificity, SpecificityLow, SpecificityHigh float64
	PPV, PPVLow, PPVHigh                         float64
	NPV, NPVLow, NPVHigh                         float64
	Accuracy, AccuracyLow, AccuracyHigh          float64
	PositiveLR, PositiveLRLow, PositiveLRHigh    float64 // the likelihood ratio of a positive call
	NegativeLR, NegativeLRLow, NegativeLRHigh    float64 // and of a negative one

	Prevalence float64 // at which PPV, NPV and Accuracy hold
	Stated     bool    // Rescale or AtPrevalence stated it; otherwise it is the share of positive rows
	Apparent   bool    // the classifier has seen these cases, or the threshold was chosen on them

	Level float64
	Cases int
	Notes []string

	curve *Curve // only its sample and counts
	calls calls
	right [2]dist.Proportion // the specificity and the sensitivity
}

// At applies a threshold. Predictive values hold at the prevalence that Rescale
// stated, or else at the data's own. If Cutoff chose the threshold on these cases,
// the result is labelled apparent, and if on some of them, it is refused.
func (c *Curve) At(threshold float64) (*OperatingPoint, error) {
	c, err := c.thresholds()
	if err != nil {
		return nil, err
	}
	if math.IsNaN(threshold) {
		return nil, errors.New("the threshold is NaN")
	}
	s := c.sample
	chosenHere, err := s.judgeThreshold(threshold)
	if err != nil {
		return nil, err
	}
	p := &OperatingPoint{Name: c.Name, Threshold: threshold, Level: c.Level, Cases: c.Cases}
	p.curve = &Curve{Kind: KindEmpirical, Level: c.Level}
	p.curve.setSample(s)
	p.calls = s.callsAt(threshold)
	p.setRates()
	p.Apparent = s.apparent || chosenHere != ""
	p.Notes = s.addNotes(casewise.SiteNotes(s.validation()))
	if chosenHere != "" {
		p.Notes = append(p.Notes, chosenHere)
	}
	if s.prevalence > 0 {
		return p.AtPrevalence(s.prevalence)
	}
	return p, nil
}

func (p *OperatingPoint) setRates() {
	n := p.calls.total
	p.TN, p.FP = n[0][0], n[0][1]
	p.FN, p.TP = n[1][0], n[1][1]
	p.Prevalence = float64(p.TP+p.FN) / float64(p.curve.Rows)
	withLimits := func(r casewise.Rate) (share, low, high float64) {
		low, high = r.Limits(p.Level)
		return r.Share, low, high
	}
	of := func(r rate) casewise.Rate { return p.calls.estimate(r, p.Level) }
	specificity, sensitivity := of(rightIn(0)), of(rightIn(1))
	p.right = [2]dist.Proportion{specificity.Proportion, sensitivity.Proportion}
	p.Specificity, p.SpecificityLow, p.SpecificityHigh = withLimits(specificity)
	p.Sensitivity, p.SensitivityLow, p.SensitivityHigh = withLimits(sensitivity)
	p.PPV, p.PPVLow, p.PPVHigh = withLimits(of(rightWhenCalled(1)))
	p.NPV, p.NPVLow, p.NPVHigh = withLimits(of(rightWhenCalled(0)))
	p.Accuracy, p.AccuracyLow, p.AccuracyHigh = withLimits(of(rightOverall))
	p.PositiveLR, p.PositiveLRLow, p.PositiveLRHigh = p.likelihoodRatio(1)
	p.NegativeLR, p.NegativeLRLow, p.NegativeLRHigh = p.likelihoodRatio(0)
}

// likelihoodRatio returns that of a call, with Koopman's interval.
func (p *OperatingPoint) likelihoodRatio(call int) (ratio, low, high float64) {
	given := p.right
	given[1-call].Share = 1 - given[1-call].Share
	low, high = dist.RatioInterval(given[1], given[0], dist.NormalQuantile((1+p.Level)/2))
	ratio = given[1].Share / given[0].Share
	// Koopman takes the two shares as independent, but they may vary together between sites.
	spread := p.calls.spread(func(n confusion) float64 { return math.Log(n.likelihoodRatio(call)) })
	if factor := math.Exp(spread.HalfWidth(p.Level)); factor > 1 {
		low, high = min(low, ratio/factor), max(high, ratio*factor)
	}
	return ratio, low, high
}

// AtPrevalence returns the point with the predictive values and accuracy that it
// has where the positive class has another share, as in screening. The predictive
// values and their limits follow from the likelihood ratios by Bayes' rule.
//
//	roc(simulate(Binormal{A: 2}, 400, 1).Scores("x1")).At(1).AtPrevalence(0.005)
func (p *OperatingPoint) AtPrevalence(prevalence float64) (*OperatingPoint, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	if !(prevalence > 0 && prevalence < 1) {
		return nil, fmt.Errorf("the prevalence is %v, but must be a fraction between 0 and 1, such as 0.005",
			prevalence)
	}
	moved := *p
	moved.Notes = slices.Clone(p.Notes)
	moved.Prevalence, moved.Stated = prevalence, true
	positive := func(ratio float64) float64 { return 1 / (1 + (1-prevalence)/(prevalence*ratio)) }
	moved.PPV = positive(p.PositiveLR)
	moved.PPVLow, moved.PPVHigh = positive(p.PositiveLRLow), positive(p.PositiveLRHigh)
	moved.NPV = 1 - positive(p.NegativeLR)
	moved.NPVLow, moved.NPVHigh = 1-positive(p.NegativeLRHigh), 1-positive(p.NegativeLRLow)
	// The limits of a sum come from those of its parts (Zou and Donner, Statistics in Medicine 27:1693, 2008).
	spread := p.calls.spread(func(n confusion) float64 {
		return prevalence*n.given(1, 1) + (1-prevalence)*n.given(0, 0)
	})
	halfWidth := func(sensitivity, specificity float64) float64 {
		ofParts := math.Hypot(prevalence*(sensitivity-p.Sensitivity), (1-prevalence)*(specificity-p.Specificity))
		return max(ofParts, spread.HalfWidth(p.Level))
	}
	moved.Accuracy = prevalence*p.Sensitivity + (1-prevalence)*p.Specificity
	moved.AccuracyLow = max(moved.Accuracy-halfWidth(p.SensitivityLow, p.SpecificityLow), 0)
	moved.AccuracyHigh = min(moved.Accuracy+halfWidth(p.SensitivityHigh, p.SpecificityHigh), 1)
	return &moved, nil
}

// Check reports an operating point that did not come from At.
//
//cadxlab:hide
func (p *OperatingPoint) Check() error {
	if p == nil || p.curve == nil {
		return errors.New("the operating point is empty; make one with a curve's At")
	}
	return nil
}

// Calls returns an operating point's calls as scores of 0 and 1, with the rows' identity.
//
//cadxlab:hide
func (p *OperatingPoint) Calls() (data.Scores, error) {
	if err := p.Check(); err != nil {
		return data.Scores{}, err
	}
	called, err := p.curve.sample.scores().Derive(func(s data.Scores) (data.Scores, []int, error) {
		s = s.Clone()
		for i, x := range s.Value {
			s.Value[i] = float64(one(x >= p.calls.threshold))
		}
		return s, nil, nil
	})
	if p.Stated {
		called.Prevalence = p.Prevalence
	}
	if p.Apparent {
		called.Seen = slices.Repeat([]bool{true}, called.Len())
	}
	return called, err
}

// wilson returns the score interval of a fraction.
func wilson(share, trials, level float64) (low, high float64) {
	return dist.Wilson(share, trials, dist.NormalQuantile((1+level)/2))
}
