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
		for i, got := range []float64{
			c.AUC, c.SE * c.SE, c.Low, c.High, must(c.Partial(0, 0.1)), must(c.PartialTPF(0.9, 1)),
		} {
			near(t, fmt.Sprint(marker, " figure ", i), got, want[i], 5e-11)
		}
	}
	for marker, want := range map[string][2]float64{
		"ndka": {1.390770026, .1642951752}, "wfns": {-2.208983591, .02717578223},
	} {
		d := must(Compare(t.Context(), curves["s100b"], curves[marker], Comparison{}))
		near(t, "Z against "+marker, d.Z, want[0], 5e-10)
		near(t, "p against "+marker, d.P, want[1], 5e-11)
	}
	c := curves["s100b"]
	near(t, "standardised partial area", must(c.StandardPartial(0, 0.1)), .6460918557, 5e-11)
	near(t, "standardised partial area by TPF", must(c.StandardPartialTPF(0.9, 1)), .5461239481, 5e-11)
	for marker, want := range map[string][3]float64{
		"s100b": {.3902439024, .2305555556, .8055555556}, "wfns": {.5170731707, .5625, .8333333333},
	} {
		c := curves[marker]
		for i, got := range []float64{
			must(c.Sensitivity(0.9)), must(c.Specificity(0.9)),
			must(c.At(must(c.Cutoff(Cutoff{})))).Specificity,
		} {
			near(t, fmt.Sprint(marker, " point ", i), got, want[i], 5e-11)
		}
	}
	early := curveOf(table["s100b"][:56], table["outcome"][:56])
	late := curveOf(table["wfns"][56:], table["outcome"][56:])
	d := must(Compare(t.Context(), early, late, Comparison{Pairing: "unpaired"}))
	near(t, "unpaired t", d.Z, -.7417968141, 5e-11)
	near(t, "unpaired p", d.P, .4599119386, 5e-11)
}

// Hanley and McNeil, Radiology 143:29, Table I.
func TestHanleyAndMcNeilsTable(t *testing.T) {
	c := rated([]int{33, 6, 6, 11, 2}, []int{3, 2, 2, 11, 33})
	near(t, "AUC", c.AUC, .8931710615, 5e-11)
	near(t, "DeLong's SE", c.SE, .0307244084, 5e-11)
	near(t, "Hanley and McNeil's SE", must(c.HanleyMcNeil()), .032, 5e-4)
}

// JROCFIT prints 1.3204 and .6075. The longer figures are the peak as Newton's
// method finds it in R, from the likelihood written out there.
func TestBinormalAgreesWithJROCFIT(t *testing.T) {
	table := reference(t, "jrocfit_barnes.csv")
	c := must(curveOf(table["rating"], table["truth"]).Binormal(t.Context()))
	near(t, "a", c.A, 1.3204513361, 1e-9)
	near(t, "b", c.B, .6074932492, 1e-9)
}

func vanDyke(t *testing.T, treatment, reader float64) *Curve {
	table := reference(t, "vandyke.csv")
	var values, truth []float64
	for i, rating := range table["rating"] {
		if table["treatment"][i] == treatment && table["reader"][i] == reader {
			values = append(values, rating)
			truth = append(truth, table["truth"][i])
		}
	}
	return curveOf(values, truth)
}

// Empirical areas are from OR-DBM MRMC 2.51, and binormal fits from MRMCaov.
func TestVanDykesReaders(t *testing.T) {
	for i, want := range [][3]float64{
		{.91964573, 1.70, .537}, {.85877617, 1.40, .561}, {.90386473, 1.74, .635}, {.97310789, 1.93, .202},
		{.82979066, 1.06, .464},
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
	// MRMCaov stops 2e-10 short of the greatest log likelihood, so its digits hold
	// to 1e-5. The second row is the peak as Newton's method finds it in R.
	for within, want := range map[float64][4]float64{
		1e-5: {1.7021509, .53677324, .93316046, .029863299},
		1e-8: {1.7021569368, .5367768461, .9331608540, .0298631162},
	} {
		for i, got := range []float64{f.A, f.B, f.AUC, f.SE} {
			near(t, fmt.Sprint("figure ", i), got, want[i], within)
		}
	}
}

// Where the parameters differ from PROPROC's, in the fifth decimal, ours must be the likelier.
func TestProperAgreesWithPROPROC(t *testing.T) {
	want := reference(t, "vandyke_proproc.csv")
	for i, area := range want["area"] {
		f := must(vanDyke(t, want["T"][i], want["R"][i]).Proper(t.Context()))
		near(t, fmt.Sprint("area ", i), f.AUC, area, 5e-6)
		if area == 1 {
			continue
		}
		near(t, fmt.Sprint("c ", i), f.C, want["c"][i], 1e-4)
		if boundary := want["d_a"][i] < 0.01; boundary != (f.Da == 0 && len(f.Notes) == 1) || math.IsNaN(f.SE) {
			t.Errorf("reading %d has Da %v, SE %v and notes %q", i, f.Da, f.SE, f.Notes)
		} else if !boundary {
			near(t, fmt.Sprint("Da ", i), f.Da, want["d_a"][i], 1e-4)
		}
		b := (1 + want["c"][i]) / (1 - want["c"][i])
		runs, _ := f.empirical.runs()
		theirs := maximise(t.Context(), runs, model{want["d_a"][i] * math.Hypot(1, b) / math.Sqrt2, b, true}, [2]bool{})
		if !theirs.converged || theirs.logL > f.LogLikelihood+1e-12 {
			t.Errorf("reading %d has log likelihood %v, but PROPROC's parameters give %v",
				i, f.LogLikelihood, theirs.logL)
		}
	}
}

// The values are from a separate fit in R: nlminb on cell probabilities by
// integrate, with the expected information from numDeriv's Jacobian.
func TestMetzsTestAgreesWithR(t *testing.T) {
	var first, second, truth []float64
	for class, table := range [][]int{
		{30, 9, 3, 1, 8, 14, 6, 1, 2, 5, 9, 3, 1, 1, 3, 4},
		{3, 2, 1, 0, 3, 5, 3, 1, 2, 6, 10, 4, 1, 4, 11, 24},
	} {
		for cell, count := range table {
			for range count {
				first = append(first, float64(cell/4))
				second = append(second, float64(cell%4))
				truth = append(truth, float64(class))
			}
		}
	}
	d := must(Compare(t.Context(), curveOf(first, truth), curveOf(second, truth), Comparison{Method: "binormal"}))
	for i, want := range []float64{0.8248276903, 0.7573056294, 0.0320899702, 0.0353655000, 0.1048958517} {
		near(t, "figure", []float64{d.First, d.Second, d.SE, d.P, d.PCurve}[i], want, 1e-5)
	}
}
