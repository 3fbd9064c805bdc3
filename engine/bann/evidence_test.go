package bann

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

// The reference is the published network written out in float64: its gradient must
// vanish, and its Gauss-Newton Hessian must give the reported figures.
func TestEvidenceFiguresFollowFromTheWeights(t *testing.T) {
	const hidden, inputs = 4, 5
	d := sample(t, paperModel(), 400, 1)
	n := must(Train(t.Context(), d, Options{Method: Evidence, Hidden: hidden}))
	w, size := n.draws[0], (inputs+2)*hidden+1
	if n.Weights != size || !n.Converged {
		t.Fatalf("got %+v", n)
	}
	features, output := must(n.inputs.Standardise(d)), (inputs+1)*hidden
	hessian := mat.NewSymDense(size, nil)
	gradient := mat.NewVecDense(size, nil)
	evidence := 0.0
	for i, class := range d.Truth() {
		x := []float64{1}
		slopes := make([]float64, size)
		logit := float64(w[output])
		for _, feature := range features {
			x = append(x, feature[i])
		}
		slopes[output] = 1
		for h := range hidden {
			a, v := 0.0, float64(w[output+1+h])
			for j := range x {
				a += float64(w[j*hidden+h]) * x[j]
			}
			z := math.Tanh(a)
			logit, slopes[output+1+h] = logit+v*z, z
			for j := range x {
				slopes[j*hidden+h] = v * (1 - z*z) * x[j]
			}
		}
		p := 1 / (1 + math.Exp(-logit))
		hessian.SymRankOne(hessian, p*(1-p), mat.NewVecDense(size, slopes))
		gradient.AddScaledVec(gradient, p-float64(class), mat.NewVecDense(size, slopes))
		evidence += float64(class)*logit - math.Log1p(math.Exp(logit))
	}
	decays := make([]float64, size)
	for i := range decays {
		decays[i] = n.Decay[0]
		if i < hidden {
			decays[i] = n.Decay[1]
		} else if i >= output {
			decays[i] = n.Decay[2]
		}
		hessian.SetSym(i, i, hessian.At(i, i)+decays[i])
		gradient.SetVec(i, gradient.AtVec(i)+decays[i]*float64(w[i]))
		evidence += (math.Log(decays[i]) - decays[i]*float64(w[i]*w[i])) / 2
	}
	var covariance mat.Dense
	if err := covariance.Inverse(hessian); err != nil {
		t.Fatal(err)
	}
	effective := 0.0
	for i, decay := range decays {
		effective += 1 - decay*covariance.At(i, i)
	}
	evidence -= math.Log(mat.Det(hessian)) / 2
	if factor := mat.Inner(gradient, &covariance, gradient) / 2; factor > 1e-3 {
		t.Errorf("a Newton step would still gain %v", factor)
	}
	if math.Abs(effective-n.EffectiveParameters) > 1e-2 || math.Abs(evidence-n.LogEvidence) > 1e-2 {
		t.Errorf("got %v parameters and evidence %v, want %v and %v",
			n.EffectiveParameters, n.LogEvidence, effective, evidence)
	}
}

// The strong first decay alone leaves a constant network here.
func TestFaintSignalSurvivesTheFirstDecay(t *testing.T) {
	model := simulate.XOR{Offset: 0.5}
	n, test := must(Train(t.Context(), sample(t, model, 1000, 1), Options{Method: Evidence})), sample(t, model, 4000, 1)
	if area := must(roc.New(must(n.Score(t.Context(), test)), roc.Options{})).AUC; area < 0.56 {
		t.Errorf("the area is %v, and the ideal observer's 0.61", area)
	}
}
