package roc

import (
	"fmt"
	"math"
	"testing"
)

// The values are pROC 1.19.1's.
func TestASAHAgreesWithPROC(t *testing.T) {
	table, curves := reference(t, "asah.csv"), map[string]*Curve{}
	for marker, want := range map[string][6]float64{
		"s100b": {.7313685637, .002668682457, .6301182118, .8326189156, .03275745257, .01376355014},
		"ndka":  {.6119579946, .003190810549, .5012449993, .7226709899, .01070460705, .00379403794},
		"wfns":  {.8236788618, .001469914709, .7485348878, .8988228358, .03344173442, .04009993225},
	} {
		curves[marker] = curveOf(table[marker], table["outcome"])
		c := must(New(curves[marker].sample.scores(), Options{Interval: "wald"}))
		for i, got := range []float64{c.AUC, c.SE * c.SE, c.Low, c.High, must(c.Partial(0, 0.1)), must(c.PartialTPF(0.9, 1))} {
			near(t, fmt.Sprint(marker, " figure ", i), got, want[i], 5e-11)
		}
	}
	for marker, want := range map[string][2]float64{"ndka": {1.390770026, .1642951752}, "wfns": {-2.208983591, .02717578223}} {
		d := must(Compare(t.Context(), curves["s100b"], curves[marker], Comparison{}))
		near(t, "Z against "+marker, d.Z, want[0], 5e-10)
		near(t, "p against "+marker, d.P, want[1], 5e-11)
	}
}

// Hanley and McNeil, Radiology 143:29, Table I.
func TestHanleyAndMcNeilsTable(t *testing.T) {
	c := rated([]int{33, 6, 6, 11, 2}, []int{3, 2, 2, 11, 33})
	near(t, "AUC", c.AUC, .8931710615, 5e-11)
	near(t, "DeLong's SE", c.SE, .0307244084, 5e-11)
	near(t, "Hanley and McNeil's SE", must(c.HanleyMcNeil()), .032, 5e-4)
}

func TestBinormalAgreesWithJROCFIT(t *testing.T) {
	table := reference(t, "jrocfit_barnes.csv")
	c := must(curveOf(table["rating"], table["truth"]).Binormal(t.Context()))
	near(t, "a", c.A, 1.3204, 5e-5)
	near(t, "b", c.B, .6075, 5e-5)
}

func vanDyke(t *testing.T, treatment, reader float64) *Curve {
	table := reference(t, "vandyke.csv")
	var values, truth []float64
	for i, rating := range table["rating"] {
		if table["treatment"][i] == treatment && table["reader"][i] == reader {
			values, truth = append(values, rating), append(truth, table["truth"][i])
		}
	}
	return curveOf(values, truth)
}

// Empirical areas are from OR-DBM MRMC 2.51, and binormal fits from MRMCaov.
func TestVanDykesReaders(t *testing.T) {
	for i, want := range [][3]float64{
		{.91964573, 1.70, .537}, {.85877617, 1.40, .561}, {.90386473, 1.74, .635}, {.97310789, 1.93, .202}, {.82979066, 1.06, .464},
		{.94782609, 1.85, .503}, {.90531401, 1.66, .447}, {.92173913, 1.62, .488}, {.99935588}, {.92995169, 1.73, .422},
	} {
		c := vanDyke(t, float64(i/5+1), float64(i%5+1))
		near(t, fmt.Sprint("area ", i), c.AUC, want[0], 5e-9)
		f := must(c.Binormal(t.Context()))
		if want[1] == 0 {
			if f.AUC != 1 || len(f.Notes) == 0 || !(f.Low < 1) {
				t.Errorf("the degenerate reading gave %v with notes %q", f, f.Notes)
			}
			continue
		}
		near(t, fmt.Sprint("a ", i), f.A, want[1], 5e-3)
		near(t, fmt.Sprint("b ", i), f.B, want[2], 5e-4)
	}
	f := must(vanDyke(t, 1, 1).Binormal(t.Context()))
	near(t, "a", f.A, 1.7021509, 5e-8)
	near(t, "b", f.B, .53677324, 5e-9)
	near(t, "AUC", f.AUC, .93316046, 5e-9)
	near(t, "SE", f.SE, .029863299, 5e-10)
}

func TestProperAgreesWithPROPROC(t *testing.T) {
	want := reference(t, "vandyke_proproc.csv")
	for i, area := range want["area"] {
		f := must(vanDyke(t, want["T"][i], want["R"][i]).Proper(t.Context()))
		near(t, fmt.Sprint("area ", i), f.AUC, area, 5e-6)
		if area == 1 {
			continue
		}
		near(t, fmt.Sprint("c ", i), f.C, want["c"][i], 5e-6)
		if boundary := want["d_a"][i] < 0.01; boundary != (f.Da == 0 && len(f.Notes) == 1) || math.IsNaN(f.SE) {
			t.Errorf("reading %d has Da %v, SE %v and notes %q", i, f.Da, f.SE, f.Notes)
		} else if !boundary {
			near(t, fmt.Sprint("Da ", i), f.Da, want["d_a"][i], 5e-6)
		}
	}
}
