package bann

import (
	"math"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// Where the rows say nothing, every move must leave the prior as it is. A wrong
// Jacobian or conditional would shift these moments.
func TestChainReproducesThePrior(t *testing.T) {
	shape := mlp.Shape{Inputs: 2, Direct: 6, Tanh: 2, Hyperbola: 2, Outputs: 1}
	batches := must(mlp.NewBatches(t.Context(), shape, func(simd.Tile, int, int) {}, []int{0}))
	clear(batches[0].Lines)
	p := newPrior(shape, []term{{}, {Reshape: mlp.Reshape{Width: 1}}})
	c := newGibbsChain(p, mlp.NewLoss(shape, batches, simd.Best()), 0, seed.New(1, "test"))
	if err := c.start(t.Context()); err != nil {
		t.Fatal(err)
	}
	c.stepsize = 0.4
	standard := make([]mlp.Moments, len(c.log)+2)
	for i := range 30000 {
		if err := c.update(t.Context(), i, 4, 0); err != nil {
			t.Fatal(err)
		}
		for scale, x := range c.log {
			standard[scale].Add((x - c.priorOf(scale).mean) / c.priorOf(scale).sd)
		}
		standard[len(c.log)].Add((c.logSpread - spreadPrior().mean) / spreadPrior().sd)
		standard[len(c.log)+1].Add(c.current.w[5] / math.Sqrt(c.variance(c.groups[c.groupOf[5]])))
	}
	for i, m := range standard {
		if sd := math.Sqrt(m.Scatter / m.Count); math.Abs(m.Mean) > 0.1 || math.Abs(sd-1) > 0.07 {
			t.Errorf("variable %d has mean %.3f and deviation %.3f in units of its prior", i, m.Mean, sd)
		}
	}
}

// With a constant feature the network is one number with a broad prior, so the
// posterior of its probability is close to Beta(positives, negatives).
func TestConstantFeatureGivesTheBetaPosterior(t *testing.T) {
	labels := make([]int, 400)
	for i := range 100 {
		labels[i] = 1
	}
	d := must(data.New(data.Parts{Features: [][]float64{make([]float64, 400)}, Truth: labels}))
	n := must(Train(t.Context(), d, Options{Effort: 4}))
	score, interval := must(n.Score(t.Context(), d)).Value[0], must(n.Interval(t.Context(), d, Credible{Level: 0.9}))
	halfWidth := dist.NormalQuantile(0.95) * math.Sqrt(0.25*0.75/401)
	if math.Abs(score-0.25) > 0.004 || math.Abs(interval.Low[0]-0.25+halfWidth) > 0.007 ||
		math.Abs(interval.High[0]-0.25-halfWidth) > 0.007 {
		t.Errorf("got %v (%v to %v), want 0.25 ± %v", score, interval.Low[0], interval.High[0], halfWidth)
	}
}

func TestAgreementSeesChainsThatDiffer(t *testing.T) {
	d := sample(t, paperModel(), 160, 1)
	n := must(Train(t.Context(), d, Options{}))
	var moved [][]float32
	for _, w := range n.draws[60:120] {
		w = slices.Clone(w)
		w[n.shape.Output(0)]++
		moved = append(moved, w)
	}
	apart := diagnose(must(n.monitor(t.Context(), d, [][][]float32{n.draws[:60], moved})))
	if !n.Converged || n.RHat > usableRHat || apart.converged() || apart.ess > n.ESS/4 {
		t.Errorf("one posterior has R-hat %v and ESS %v, and two have %+v", n.RHat, n.ESS, apart)
	}
}

func TestHardProblemExtendsTheRun(t *testing.T) {
	d := drawn(500, 2, 1, func(x []float64) float64 { return 4 * math.Sin(3*x[0]) * math.Sin(3*x[1]) })
	hard := must(Train(t.Context(), d, Options{}))
	easy := must(Train(t.Context(), drawn(500, 2, 1, func(x []float64) float64 { return x[0] }), Options{}))
	if hard.Gradients < easy.Gradients*7/5 || hard.Draws != easy.Draws {
		t.Errorf("the hard problem took %d gradients for %d draws, the easy one %d for %d",
			hard.Gradients, hard.Draws, easy.Gradients, easy.Draws)
	}
}
