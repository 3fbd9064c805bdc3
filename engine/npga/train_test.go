package npga

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func draw(model simulate.Model, rows, seed int) *data.Dataset {
	return must(simulate.Sample(context.Background(), model, rows, seed))
}

var (
	small   = Options{Population: 300, Generations: 15}
	three   = simulate.Gaussians{Mean: []float64{0, -2, 2}}
	product = Custom{Low: []float64{-4}, High: []float64{4}, Call: productBelow}
)

func productBelow(_ context.Context, w, x []float64) (bool, error) {
	x[0] *= x[1] // Call may change what it is given
	return x[0] < w[0], nil
}

func TestEveryMemberGivesItsPointAndNoneIsDominated(t *testing.T) {
	xor := draw(simulate.XOR{Prior: []float64{0.7, 0.3}}, 150, 1)
	for _, c := range []struct {
		d      *data.Dataset
		family Family
	}{
		{xor, Linear{}}, {xor, Network{Hidden: 3}}, {xor, Rules{}}, {xor, product},
		{draw(three, 60, 1), Linear{}}, {draw(three, 60, 1), Network{}},
	} {
		for _, o := range []Options{
			small, {Method: "paper", Population: 101, Generations: 9},
			{Complexity: true, Population: 100, Generations: 10},
		} {
			f := must(Train(t.Context(), c.d, c.family, o))
			truth, counts := c.d.Truth(), c.d.Counts()
			for i, m := range f.Members {
				s, right := must(m.Score(t.Context(), c.d)), make([]float64, len(counts))
				for row, class := range truth {
					if s.Posterior == nil && (s.Value[row] >= 0.5) == (class == 1) ||
						s.Posterior != nil && s.Posterior[row][class] == slices.Max(s.Posterior[row]) {
						right[class]++
					}
				}
				for k, count := range counts {
					if right[k]/float64(count) != f.Points[i].Accuracy[k] {
						t.Fatalf("%T, %+v: member %d gets %v right, but its point is %v",
							c.family, o, i, right, f.Points[i])
					}
				}
				for j, other := range f.Points {
					beaten := i != j && other.Complexity <= m.Point.Complexity
					for k, accuracy := range other.Accuracy {
						beaten = beaten && accuracy >= m.Point.Accuracy[k]
					}
					if beaten {
						t.Fatalf("%T, %+v: %v dominates %v", c.family, o, other, m.Point)
					}
				}
			}
			again := must(f.Test(t.Context(), c.d))
			if !reflect.DeepEqual(again.Points, f.Points) || len(counts) > 2 && math.Abs(again.Area-f.Area) > 1e-12 {
				t.Errorf("%T, %+v: Test on the training data gives other points, or the volume %v",
					c.family, o, again.Area)
			}
			if len(f.History) != o.Generations || f.History[o.Generations-1].Area != f.Area {
				t.Errorf("%T, %+v: the history is %v, and the area %v", c.family, o, f.History, f.Area)
			}
			if want := coveredShare(f.Points, counts); math.Abs(f.Area-want) > 1e-12 {
				t.Errorf("%T, %+v: the area is %v, want %v", c.family, o, f.Area, want)
			}
		}
	}
}

// coveredShare tests the centre of every cell of the lattice of accuracies.
func coveredShare(points []Point, counts []int) float64 {
	cells, covered := 1, 0.0
	for _, count := range counts {
		cells *= count
	}
	for cell := range cells {
		if slices.ContainsFunc(points, func(p Point) bool {
			rest := cell
			for k, count := range counts {
				if p.Accuracy[k] < (float64(rest%count)+0.5)/float64(count) {
					return false
				}
				rest /= count
			}
			return true
		}) {
			covered++
		}
	}
	return covered / float64(cells)
}

func TestLinearFrontNearsTheExhaustiveOne(t *testing.T) {
	for seed := range 10 {
		d := draw(simulate.XOR{}, 200, seed)
		gap := must(LinearRegion(t.Context(), d)).Area - must(Train(t.Context(), d, Linear{}, Options{Seed: seed})).Area
		if gap < 0 || gap > 0.005 {
			t.Errorf("seed %d: the front is %v below the exhaustive one", seed, gap)
		}
	}
}

// On a 4 by 4 grid, whole-number normals up to 7 reach every way of cutting it with a line.
func TestRegionMatchesEnumerationOnAGrid(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		var rows [][]float64
		labels := []int{0, 1}
		for i := range 14 {
			rows = append(rows, []float64{0.1 * float64(r.IntN(4)), 0.7 + 0.3*float64(r.IntN(4))})
			if i >= 2 {
				labels = append(labels, r.IntN(2))
			}
		}
		d := must(data.FromRows(rows, labels))
		counts := d.Counts()
		most := make([]float64, counts[0]+1)
		for n := range 15 * 15 {
			for cut := -43.5; cut < 44; cut++ {
				var called [2]int
				for i, x := range rows {
					if float64(n/15-7)*x[0]/0.1+float64(n%15-7)*(x[1]-0.7)/0.3 > cut {
						called[labels[i]]++
					}
				}
				for wrong := called[0]; wrong < len(most); wrong++ {
					most[wrong] = max(most[wrong], float64(called[1])/float64(counts[1]))
				}
			}
		}
		if got := must(LinearRegion(t.Context(), d)).High; !slices.Equal(got, most) {
			t.Fatalf("the region reaches %v, want %v", got, most)
		}
	}
}

// The areas are those of pymoo's NSGA-II on the same rows, by `go run ./bench pareto/areas`.
func TestNetworkFrontMatchesThePeer(t *testing.T) {
	for i, peer := range []float64{0.8977, 0.9018, 0.8857, 0.9102} {
		if f := must(Train(t.Context(), draw(simulate.XOR{}, 200, i+1), Network{}, Options{})); f.Area < peer {
			t.Errorf("seed %d: the area is %v, and NSGA-II's %v", i+1, f.Area, peer)
		}
	}
}

func TestLinearFrontOfManyFeaturesBeatsLogisticRegression(t *testing.T) {
	d := draw(simulate.Features{Total: 60, Good: 10, AzGood: 0.6, AzRest: 0.53}, 600, 1)
	s := must(must(classify.TrainLogistic(t.Context(), d, classify.Logistic{})).Score(t.Context(), d))
	got, conventional := must(Train(t.Context(), d, Linear{}, Options{})).Area, new(roc.Ranker).AUC(s.Value, s.Truth)
	if got < conventional {
		t.Errorf("the front's area is %v, and logistic regression's %v", got, conventional)
	}
}

func TestNoiseTestsAtOneHalf(t *testing.T) {
	const runs = 20
	var train, test float64
	for seed := range runs {
		noise := simulate.Features{Total: 4}
		f := must(Train(t.Context(), draw(noise, 80, seed), Network{}, small))
		train, test = train+f.Area/runs, test+must(f.Test(t.Context(), draw(noise, 400, seed))).Area/runs
	}
	if train < 0.7 || math.Abs(test-0.5) > 0.015 {
		t.Errorf("the mean areas are %v in training and %v on new noise", train, test)
	}
}

// Guessing gives accuracies that add up to 1, a plane that bounds a volume of 1/6.
// A staircase with its corners on that plane holds less.
func TestThreeClassesOfNoiseTestNoBetterThanGuessing(t *testing.T) {
	const runs = 10
	var train, test float64
	for seed := range runs {
		noise := simulate.Gaussians{Mean: []float64{0, 0, 0}}
		f := must(Train(t.Context(), draw(noise, 90, seed), Network{}, small))
		train, test = train+f.Area/runs, test+must(f.Test(t.Context(), draw(noise, 1500, seed))).Area/runs
	}
	if train < 0.2 || !(test > 0 && test <= 1.0/6) {
		t.Errorf("the mean volumes are %v in training and %v on new noise", train, test)
	}
}

func TestRulesRecoverABox(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var rows [][]float64
	var labels []int
	for range 700 {
		x := []float64{float64(r.IntN(10)), r.NormFloat64(), 1e9 * float64(r.IntN(8)), 5}
		rows = append(rows, x)
		labels = append(labels, 0)
		if x[0] >= 4 && x[2] <= 4e9 {
			labels[len(labels)-1] = 1
		}
	}
	f := must(Train(t.Context(), must(data.FromRows(rows, labels)), Rules{}, Options{}))
	if got := must(f.At(1)).String(); f.Area != 1 || got != "abnormal if x1 ≥ 3.5 and x3 ≤ 4500000000" {
		t.Errorf("the area is %v, with %s", f.Area, got)
	}
	withComplexity := must(Train(t.Context(), must(data.FromRows(rows, labels)), Rules{}, Options{Complexity: true}))
	simple := must(withComplexity.Simpler(1))
	if m := must(simple.At(1)); len(m.Rules) != 1 || m.Point.FPF == 0 {
		t.Errorf("the simplest member is %v, at %v", m, m.Point)
	}
}

func TestUnitsDoNotMatter(t *testing.T) {
	d := draw(simulate.XOR{}, 100, 1)
	rows := d.Rows()
	for _, x := range rows {
		x[0], x[1] = 1e9*x[0]+3e10, 1e-7*x[1]
	}
	for _, family := range []Family{Linear{}, Network{}, Rules{}} {
		plain := must(Train(t.Context(), d, family, Options{Population: 1000}))
		scaled := must(Train(t.Context(), must(data.FromRows(rows, d.Truth())), family, Options{Population: 1000}))
		if math.Abs(plain.Area-scaled.Area) > 0.005 {
			t.Errorf("%T: the area is %v, and in other units %v", family, plain.Area, scaled.Area)
		}
	}
}

func TestWeightedSearchFindsTheOptimumOfEachSum(t *testing.T) {
	d, lambdas := draw(simulate.Binormal{A: 1}, 100, 1), []float64{0.2, 0.5, 0.8}
	f := must(Train(t.Context(), d, Linear{}, Options{Method: "weighted", Lambda: lambdas}))
	for _, lambda := range lambdas {
		want := 0.0
		for _, p := range must(LinearRegion(t.Context(), d)).Points {
			want = max(want, lambda*p.Sensitivity+(1-lambda)*p.Specificity)
		}
		p := must(f.Best(1-lambda, lambda)).Point
		if math.Abs(lambda*p.Sensitivity+(1-lambda)*p.Specificity-want) > 1e-12 {
			t.Errorf("lambda %v gave %v, but the best sum is %v", lambda, p, want)
		}
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	d := draw(simulate.XOR{}, 100, 1)
	for _, o := range []Options{
		{Population: 777, Generations: 12},
		{Method: "paper", Generations: 5},
		{Complexity: true, Generations: 3},
	} {
		for _, family := range []Family{Network{}, Rules{}} {
			one := must(Train(parallel.WithWorkers(t.Context(), 1), d, family, o))
			if many := must(Train(parallel.WithWorkers(t.Context(), 7), d, family, o)); !reflect.DeepEqual(one, many) {
				t.Errorf("%T, %+v: the fronts differ", family, o)
			}
		}
	}
}

func TestAtAndVotes(t *testing.T) {
	d := draw(simulate.Binormal{D: 2, A: 1}, 120, 1)
	f := must(Train(t.Context(), d, Linear{}, small))
	m := must(f.At(0.9))
	i := slices.IndexFunc(f.Points, func(p Point) bool { return p.TPF == m.Point.TPF })
	if m.Point.TPF < 0.9 || f.Points[i-1].TPF >= 0.9 {
		t.Errorf("At(0.9) is %v, after %v", m.Point, f.Points[i-1])
	}
	votes := make([]float64, d.Len())
	for _, m := range f.Members {
		for row, class := range must(m.Classify(t.Context(), d)) {
			votes[row] += float64(class)
		}
	}
	for row, got := range must(f.Score(t.Context(), d)).Value {
		if want := votes[row] / float64(len(f.Members)); got != want {
			t.Fatalf("row %d scores %v, want %v", row, got, want)
		}
	}
}

// With one feature the front is that feature's curve, whose true a and b are known.
func TestBinormalFitRecoversTheModel(t *testing.T) {
	model := simulate.Binormal{A: 1.5, B: 1}
	f := must(Train(t.Context(), draw(model, 4000, 1), Rules{}, Options{}))
	for _, c := range []*roc.Curve{
		must(f.Binormal(t.Context())),
		must(must(f.Test(t.Context(), draw(model, 4000, 2))).Binormal(t.Context())),
	} {
		if math.Abs(c.A-1.5) > 0.15 || math.Abs(c.B-1) > 0.1 {
			t.Errorf("a is %v, and b %v", c.A, c.B)
		}
	}
}

func TestInterruptStopsTheSearch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	last := 0
	_, err := Watch(ctx, draw(simulate.XOR{}, 100, 1), Network{}, Options{}, func(s Snapshot) {
		last = s.Generation
		if last == 3 && s.Front().Area > 0.5 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || last != 3 {
		t.Errorf("the search ran to generation %d, and gave %v", last, err)
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	d := draw(simulate.XOR{}, 20, 1)
	train := func(family Family, o Options) error { _, err := Train(t.Context(), d, family, o); return err }
	f := must(Train(t.Context(), d, Rules{}, small))
	failure := func(_ any, err error) error { return err }
	swapped := d.Parts()
	swapped.Classes = []string{"1", "0"}
	for want, err := range map[string]error{
		"Population is 1":   train(Linear{}, Options{Population: 1}),
		"Generations is -2": train(Linear{}, Options{Generations: -2}),
		"Crossover is 30":   train(Linear{}, Options{Crossover: 30}),
		"Mutation is NaN":   train(Linear{}, Options{Mutation: math.NaN()}),
		"TDom is 11":        train(Linear{}, Options{Population: 10, TDom: 11}),
		"SigmaShare is -1":  train(Linear{}, Options{SigmaShare: -1}),
		`mean "paper"`:      train(Linear{}, Options{Method: "papr"}),
		"Lambda holds 2":    train(Linear{}, Options{Method: "weighted", Lambda: []float64{2}}),
		"Range is -3":       train(Linear{Range: -3}, Options{}),
		"Hidden is -1":      train(Network{Hidden: -1}, Options{}),
		"is too large": failure(Train(t.Context(), draw(simulate.Features{Total: 2000}, 4, 1),
			Network{Hidden: 1000}, Options{Population: 100_000})),
		"needs Call":         train(Custom{}, Options{}),
		"Low and High":       train(Custom{Low: []float64{1}, Call: product.Call}, Options{}),
		"Low[0] is 2":        train(Custom{Low: []float64{2}, High: []float64{1}, Call: product.Call}, Options{}),
		"family is nil":      train((*Rules)(nil), Options{}),
		"is for two classes": failure(Train(t.Context(), draw(three, 30, 1), Rules{}, Options{})),
		"data is empty":      failure(Train(t.Context(), nil, Rules{}, Options{})),
		"sensitivity is 90":  failure(f.At(90)),
		"no generation 0":    failure(f.Generation(0)),
		"not an objective":   failure(f.Simpler(1)),
		"lacks features":     failure(f.Test(t.Context(), draw(simulate.Binormal{}, 10, 1))),
		"same order":         failure(f.Test(t.Context(), must(data.New(swapped)))),
		"no row of class":    failure(f.Test(t.Context(), d.Subset([]int{0}))),
		"front is empty":     failure(new(Front).Score(t.Context(), d)),
		"member is empty":    failure((*Member)(nil).Score(t.Context(), d)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
