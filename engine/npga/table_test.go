package npga

import (
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func TestAMembersTestPointCountsItsCalls(t *testing.T) {
	ctx := t.Context()
	model := simulate.Binormal{D: 2, A: 1, Prior: []float64{0.6, 0.4}}
	train := must(simulate.Sample(ctx, model, 50, 1))
	test := must(simulate.Sample(ctx, model, 100, 2))
	front := must(Train(ctx, train, Linear{}, Options{Population: 50, Generations: 5}))
	middle := len(front.Members) / 2
	member := front.Members[middle]
	var right [2]float64
	for i, called := range must(member.Classify(ctx, test)) {
		if called == test.Truth()[i] {
			right[called]++
		}
	}
	want := map[string]float64{"sensitivity": right[1] / 40, "specificity": right[0] / 60}
	sharedtest.CheckRow(t, must(PointTable([]Point{must(member.Test(ctx, test))})), 0, want)
	sharedtest.CheckRow(t, must(must(front.Test(ctx, test)).Table()), middle, want)
}

// Two hidden units can learn XOR, but not from every start.
func TestRestartsCountTheRunsFarBelowTheBest(t *testing.T) {
	d := must(simulate.Sample(t.Context(), simulate.XOR{Offset: 2}, 100, 1))
	r := must(RestartANN(t.Context(), d, 20, classify.ANN{Hidden: 2}))
	best := must(roc.Area(must(r.Best.Score(t.Context(), d))))
	worst := must(roc.Area(must(r.Worst.Score(t.Context(), d))))
	trapped := slices.DeleteFunc(slices.Clone(r.AUC), func(area float64) bool { return area >= best-0.05 })
	if best != slices.Max(r.AUC) || worst != slices.Min(r.AUC) {
		t.Errorf("the best and worst networks have %v and %v, among %v", best, worst, r.AUC)
	}
	if r.Trapped != float64(len(trapped))/20 || r.Trapped == 0 {
		t.Errorf("%v are trapped among %v", r.Trapped, r.AUC)
	}
}
