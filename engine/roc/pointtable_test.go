package roc

import (
	"math"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func TestAPointsTableHoldsEachMeasureInItsRow(t *testing.T) {
	p := pointWith(80, 90)
	table := must(p.Table())
	none := math.NaN()
	for measure, want := range map[string][5]float64{
		"sensitivity": {0.8, p.SensitivityLow, p.SensitivityHigh, 80, 100},
		"specificity": {0.9, p.SpecificityLow, p.SpecificityHigh, 90, 100},
		"PPV":         {80.0 / 90, p.PPVLow, p.PPVHigh, 80, 90},
		"NPV":         {90.0 / 110, p.NPVLow, p.NPVHigh, 90, 110},
		"accuracy":    {0.85, p.AccuracyLow, p.AccuracyHigh, 170, 200},
		"LR+":         {p.PositiveLR, p.PositiveLRLow, p.PositiveLRHigh, none, none},
		"LR-":         {p.NegativeLR, p.NegativeLRLow, p.NegativeLRHigh, none, none},
	} {
		sharedtest.CheckRow(t, table, slices.Index(must(table.Text("measure")), measure),
			map[string]float64{"value": want[0], "low": want[1], "high": want[2], "right": want[3], "rows": want[4]})
	}
}

func TestAComparisonsTableHoldsDifferencesAndRatios(t *testing.T) {
	d := must(ComparePoints(t.Context(), pointWith(95, 70), pointWith(75, 80), Comparison{Pairing: "unpaired"}))
	table := must(d.Table())
	if got := must(table.Text("measure")); !slices.Equal(got, []string{"sensitivity", "specificity", "LR+", "LR-"}) {
		t.Fatalf("the measures are %q", got)
	}
	s := d.Specificity
	sharedtest.CheckRow(t, table, 1, map[string]float64{
		"first value": 0.7, "second value": 0.8, "estimate": s.Difference, "low": s.Low, "high": s.High, "p": s.P,
	})
	r := d.Ratios[1]
	sharedtest.CheckRow(t, table, 3, map[string]float64{
		"first value": r.First, "second value": r.Second, "estimate": r.Ratio, "low": r.Low, "high": r.High, "p": r.P,
	})
}

func TestAScoreAtTheThresholdIsAPositiveCall(t *testing.T) {
	point := must(curveOf([]float64{1, 2, 3, 2}, []float64{0, 0, 1, 1}).At(2))
	if got, want := must(point.Calls()).Value, []float64{0, 1, 1, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
