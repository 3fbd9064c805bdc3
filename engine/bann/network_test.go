package bann

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func TestLogLRFollowsFromPosterior(t *testing.T) {
	for _, model := range []simulate.Model{simulate.Features{Total: 20, Good: 5, AzGood: 0.75}, threeClasses(0.1)} {
		train, test := sample(t, model, 100, 1), sample(t, model, 300, 2)
		n, counts := must(Train(t.Context(), train, Options{})), train.Counts()
		ratios := must(n.LogLR(t.Context(), test))
		for i, row := range must(n.Posterior(t.Context(), test)) {
			for k := range row {
				want := math.Log(row[k]/row[0]) - math.Log(float64(counts[k])/float64(counts[0]))
				if !(math.Abs(ratios[i][k]-want) < 1e-9) {
					t.Fatalf("%v: row %d has LogLR %v, and Posterior implies %v", model, i, ratios[i][k], want)
				}
			}
		}
	}
}

// The draws' log-odds are z and 2z in turn, so the mean probability's are known.
func TestConfidentScoresKeepTheirLogOdds(t *testing.T) {
	d := must(data.FromRows([][]float64{{-1}, {-1}, {1}, {1}}, []int{0, 0, 0, 1}))
	n := must(Train(t.Context(), d, Options{}))
	for i, w := range n.draws {
		clear(w)
		w[n.shape.Output(0)+1] = float32(1 + i%2)
	}
	z := []float64{-5000, -500, -61, -59, 59, 61, 500, 5000}
	rows := must(simulate.Lattice(z))
	ratios, s := must(n.LogLR(t.Context(), rows)), must(n.Score(t.Context(), rows))
	for i, x := range z {
		want := x + math.Copysign(math.Ln2, x)
		if math.Abs(s.LogOdds[i]-want) > 1e-4 || math.Abs(ratios[i][1]-want-math.Log(3)) > 1e-4 {
			t.Errorf("at %v the log-odds are %v and LogLR %v, want %v", x, s.LogOdds[i], ratios[i], want)
		}
		if i > 0 && s.Value[i] <= s.Value[i-1] {
			t.Errorf("the scores %v do not rank as the log-odds do", s.Value)
		}
	}
	wild := must(n.Score(t.Context(), must(simulate.Lattice([]float64{1e300})))).Value[0]
	if !(wild >= 0 && wild <= 1) {
		t.Errorf("an enormous value scores %v", wild)
	}
}

// repeated gives each row of d some noisy copies, as one case.
func repeated(d *data.Dataset, copies int, noise float64) *data.Dataset {
	random := seed.New(1, "copies")
	p := data.Parts{Features: make([][]float64, len(d.Names()))}
	for i, row := range d.Rows() {
		for range copies {
			for j, x := range row {
				p.Features[j] = append(p.Features[j], x+noise*random.NormFloat64())
			}
			p.Truth = append(p.Truth, d.Parts().Truth[i])
			p.Case = append(p.Case, fmt.Sprint(i))
		}
	}
	return must(data.New(p))
}

// Counted as independent, the copies raise the sampled network's log loss by about
// 0.2, and the evidence method's by more.
func TestCopiesOfARowCountOnce(t *testing.T) {
	const sets = 4
	model := simulate.Features{Total: 8, Good: 3, AzGood: 0.7}
	test := sample(t, model, 1000, 99)
	for _, method := range []string{Sampling, Evidence} {
		logLoss := func(n *Network) float64 {
			s := must(n.Score(t.Context(), test))
			return must(calibration.Assess(t.Context(), s, calibration.Options{})).LogLoss
		}
		rise := 0.0
		for set := range sets {
			d := sample(t, model, 50, set)
			one := must(Train(t.Context(), d, Options{Method: method}))
			five := must(Train(t.Context(), repeated(d, 5, 0.2), Options{Method: method}))
			rise += (logLoss(five) - logLoss(one)) / sets
			if one.EffectiveRows != 0 || five.EffectiveRows < 50 || five.EffectiveRows > 56 {
				t.Errorf("%s: the effective rows are %v and %v", method, one.EffectiveRows, five.EffectiveRows)
			}
		}
		if rise > 0.02 {
			t.Errorf("%s: five rows per case raise the log loss by %.3f", method, rise)
		}
	}
}

func TestFailureToConvergeTravelsWithTheScores(t *testing.T) {
	hard := drawn(500, 2, 1, func(x []float64) float64 { return 8 * math.Sin(3*x[0]) * math.Sin(3*x[1]) })
	n := must(Train(t.Context(), hard, Options{Effort: 0.01}))
	notes := must(n.Score(t.Context(), hard)).Notes
	if n.Converged || len(notes) != 1 || !strings.Contains(notes[0], "did not converge") {
		t.Errorf("Converged is %v at an R-hat of %v, and the notes are %q", n.Converged, n.RHat, notes)
	}
	easy := sample(t, simulate.Binormal{A: 1}, 100, 1)
	if notes := must(must(Train(t.Context(), easy, Options{})).Score(t.Context(), easy)).Notes; notes != nil {
		t.Errorf("a good fit has the notes %q", notes)
	}
}

func TestChangingResultsChangesNoScore(t *testing.T) {
	d := sample(t, threeClasses(0.25), 60, 1)
	n := must(Train(t.Context(), d, Options{}))
	before := must(n.Score(t.Context(), d))
	want := before.Clone()
	clear(before.Prior)
	clear(before.Classes)
	clear(before.Posterior[0])
	clear(n.Names())
	clear(n.Classes())
	*n = Network{inputs: n.inputs, labels: n.labels, terms: n.terms, shape: n.shape, draws: n.draws}
	got := must(n.Score(t.Context(), d))
	if !slices.Equal(got.Value, want.Value) || !slices.Equal(got.Prior, want.Prior) ||
		!slices.Equal(got.Classes, want.Classes) {
		t.Errorf("the scores changed from %+v to %+v", want, got)
	}
	must(n.Interval(t.Context(), d, Credible{}))
}
