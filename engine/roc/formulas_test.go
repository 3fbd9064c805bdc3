package roc

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// unequalClasses has 10 negatives, and 40 positives that vary twice as much.
func unequalClasses() (s data.Scores, negatives, positives []float64) {
	s = binormalScores(seed.New(1, "unequal"), 40, 1.5, 0.5)
	s = s.Subset(s.Row[30:])
	return s, s.Value[:10], s.Value[10:]
}

// placementValues returns each row's share of the other class that it is in order with.
func placementValues(negatives, positives []float64) (ofNegatives, ofPositives []float64) {
	ofNegatives = make([]float64, len(negatives))
	ofPositives = make([]float64, len(positives))
	for i, x := range negatives {
		for j, y := range positives {
			ofNegatives[i] += kernel(x, y) / float64(len(positives))
			ofPositives[j] += kernel(x, y) / float64(len(negatives))
		}
	}
	return ofNegatives, ofPositives
}

func TestHanleyMcNeilWithUnequalClasses(t *testing.T) {
	s, negatives, positives := unequalClasses()
	ofNegatives, ofPositives := placementValues(negatives, positives)
	// Without ties, Q1 - A² and Q2 - A² are the variances of the placement values.
	area := pairwiseArea(s)
	variance := (area*(1-area) + 39*stat.PopVariance(ofNegatives, nil) + 9*stat.PopVariance(ofPositives, nil)) / 400
	near(t, "SE", must(must(New(s, Options{})).HanleyMcNeil()), math.Sqrt(variance), 1e-12)
}

// With normal resamples and no bias, Efron's limit lies z/(1 - az) standard errors from the estimate.
func TestTheBootstrapIsAcceleratedByTheSkewnessOfTheArea(t *testing.T) {
	s, negatives, positives := unequalClasses()
	c := must(New(s, Options{}))
	ofNegatives, ofPositives := placementValues(negatives, positives)
	second := stat.Moment(2, ofNegatives, nil)/10 + stat.Moment(2, ofPositives, nil)/40
	third := stat.Moment(3, ofNegatives, nil)/(10*10) + stat.Moment(3, ofPositives, nil)/(40*40)
	acceleration := third / (6 * math.Pow(second, 1.5))

	const se, count = 0.01, 20_000
	resamples := make([]float64, count)
	for i := range resamples {
		resamples[i] = c.AUC + se*dist.NormalQuantile((float64(i)+0.5)/count)
	}
	low, high := c.bcaInterval(resamples)
	near(t, "low", (low-c.AUC)/se, -1.96/(1+acceleration*1.96), 0.005)
	near(t, "high", (high-c.AUC)/se, 1.96/(1-acceleration*1.96), 0.005)
}

// pointWith has 100 rows of each class, of which so many are called rightly.
func pointWith(truePositives, trueNegatives int) *OperatingPoint {
	c := rated([]int{trueNegatives, 100 - trueNegatives}, []int{100 - truePositives, truePositives})
	return must(c.At(1))
}

func TestLimitsAndAccuracyAtAStatedPrevalence(t *testing.T) {
	p := must(pointWith(80, 90).AtPrevalence(0.2))
	near(t, "accuracy", p.Accuracy, 0.2*0.8+0.8*0.9, 1e-15)
	// The odds of disease after a call are the odds before it, 1/4, times the call's likelihood ratio.
	near(t, "PPV, low", p.PPVLow/(1-p.PPVLow), p.PositiveLRLow/4, 1e-12)
	near(t, "PPV, high", p.PPVHigh/(1-p.PPVHigh), p.PositiveLRHigh/4, 1e-12)
	near(t, "NPV, low", (1-p.NPVLow)/p.NPVLow, p.NegativeLRHigh/4, 1e-12)
	near(t, "NPV, high", (1-p.NPVHigh)/p.NPVHigh, p.NegativeLRLow/4, 1e-12)
	if !slices.IsSorted([]float64{0.8, p.AccuracyLow, p.Accuracy, p.AccuracyHigh, 0.95}) {
		t.Errorf("the accuracy's interval is from %v to %v", p.AccuracyLow, p.AccuracyHigh)
	}
}

func TestAVerdictOnTwoPointsIsAboutBothMeasures(t *testing.T) {
	sensitive, specific := pointWith(95, 70), pointWith(75, 80)
	d := must(ComparePoints(t.Context(), sensitive, specific, Comparison{Pairing: "unpaired"}))
	near(t, "Bonferroni's p", d.P, 2*d.Sensitivity.P, 0)

	d = must(ComparePoints(t.Context(), sensitive, specific, Comparison{Pairing: "unpaired", Margin: 0.05}))
	if !d.Sensitivity.NonInferior || d.Specificity.NonInferior || d.NonInferior {
		t.Errorf("non-inferior in sensitivity %v, in specificity %v, and in all %v",
			d.Sensitivity.NonInferior, d.Specificity.NonInferior, d.NonInferior)
	}
	near(t, "p of both claims", d.P, d.Specificity.P, 0)
}
