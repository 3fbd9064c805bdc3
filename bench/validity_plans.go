package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/mrmc"
	"github.com/cadxlab/cadxlab/engine/power"
	"github.com/cadxlab/cadxlab/engine/roc"
)

func init() {
	register(func() []Workload {
		return []Workload{
			{Name: "validity/plans", About: "the power that plans for curves reach", Long: true, Go: curvePlanStudy},
			{Name: "validity/reader-plans", About: "the same for readers", Long: true, Go: readerPlanStudy},
		}
	})
}

// binormalOf returns the curve of a sample of a plan's size.
func binormalOf(random *rand.Rand, plan *power.Plan, area, slope float64) *roc.Curve {
	s := data.Scores{Value: make([]float64, plan.Cases), Truth: make([]int, plan.Cases)}
	intercept := distuv.UnitNormal.Quantile(area) * math.Hypot(1, slope)
	for i := range s.Value {
		if s.Value[i] = random.NormFloat64(); i >= plan.Negatives {
			s.Value[i], s.Truth[i] = (s.Value[i]+intercept)/slope, 1
		}
	}
	return must(roc.New(s, roc.Options{}))
}

func curvePlanStudy(b *B) {
	reached := func(d power.Design, slope float64) string {
		plan := must(power.SampleSize(d))
		share := percentOf(fmt.Sprint("plans", d, slope), 4000, func(random *rand.Rand, _ int) bool {
			first := binormalOf(random, plan, d.AUC, slope)
			if d.Second == 0 {
				return first.Low > cmp.Or(d.Null, 0.5)
			}
			second := binormalOf(random, plan, d.Second, slope)
			return must(roc.Compare(b.Ctx, first, second, roc.Comparison{Pairing: "unpaired"})).Low > -d.Margin
		})
		return fmt.Sprintf("%s of %.1f (%d)", share, 100*plan.Power, plan.Positives)
	}
	b.Printf("Power reached and planned, in percent, with the positive cases in brackets.\n")
	b.tableHead("design", "default, b = 0.5", "default, b = 1", "B: 0.5", "B: 0.75", "B: 1")
	for _, d := range []power.Design{
		{AUC: 0.75, Ratio: 3}, {AUC: 0.85, Ratio: 1}, {AUC: 0.92, Ratio: 5},
		{AUC: 0.85, Null: 0.7, Ratio: 6}, {AUC: 0.88, Null: 0.75, Ratio: 0.5},
		{AUC: 0.96, Null: 0.85, Ratio: 3}, {AUC: 0.98, Null: 0.9, Ratio: 2},
		{AUC: 0.93, Null: 0.8, Ratio: 2, Power: 0.9},
		{AUC: 0.95, Second: 0.6, Ratio: 3}, {AUC: 0.92, Second: 0.75, Ratio: 4},
		{AUC: 0.97, Second: 0.75, Ratio: 5}, {AUC: 0.85, Second: 0.55, Ratio: 1},
		{AUC: 0.9, Second: 0.88, Margin: 0.1, Ratio: 2},
	} {
		name := fmt.Sprintf("%v against %v, ratio %v", d.AUC, cmp.Or(d.Second, d.Null, 0.5), d.Ratio)
		if d.Margin > 0 {
			name += fmt.Sprint(", margin ", d.Margin)
		}
		row := []string{name, reached(d, 0.5), reached(d, 1)}
		for _, d.B = range []float64{0.5, 0.75, 1} {
			row = append(row, reached(d, d.B))
		}
		b.tableRow(row...)
	}
}

// readerPlanStudy takes its variances from a large pilot, so that what differs is the formula's error.
func readerPlanStudy(b *B) {
	calls := mrmc.Readers{Threshold: 0.6}
	better := readerTrial{Readers: calls, area: 0.88, readerVar: 0.0055}
	worse := readerTrial{Readers: calls, area: 0.8, readerVar: 0.0055}
	specificity := better
	specificity.Measure = mrmc.Specificity
	goals := power.Design{
		Sensitivity: better.truth(), SensitivityGoal: 0.76, Specificity: specificity.truth(), SpecificityGoal: 0.62,
	}
	model := mrmc.RoeMetz{AUC: []float64{better.area, worse.area}, Readers: 200, Negatives: 2500, Positives: 2500}
	pilot := must(mrmc.Simulate(b.Ctx, model, 1))
	b.tableHead("aim", "readers", "groups", "cases", "planned, %", "reached, %")
	for _, aim := range []struct {
		name    string
		options mrmc.Readers
		design  power.Design
	}{
		{"a gain in AUC", mrmc.Readers{}, power.Design{Difference: better.area - worse.area}},
		{"a gain in sensitivity", calls, power.Design{Difference: better.truth() - worse.truth()}},
		{"two goals", calls, goals},
	} {
		d := aim.design
		d.Pilot = must(mrmc.Analyse(b.Ctx, pilot, aim.options))
		for _, size := range [][2]int{{6, 1}, {6, 2}, {12, 4}} {
			d.Readers, d.Groups = size[0], size[1]
			plan := must(power.SampleSize(d))
			model.Readers, model.Groups = plan.Readers, plan.Groups
			model.Negatives, model.Positives = plan.Negatives, plan.Positives
			share := percentOf(fmt.Sprint(aim.name, size), readerRuns, func(random *rand.Rand, _ int) bool {
				s := must(mrmc.Analyse(b.Ctx, must(mrmc.Simulate(b.Ctx, model, random.Int())), aim.options))
				if d.Difference != 0 {
					return s.Low > 0
				}
				return s.Treatments[0].Low > d.SensitivityGoal && s.Specificity.Treatments[0].Low > d.SpecificityGoal
			})
			b.tableRow(aim.name, fmt.Sprint(plan.Readers), fmt.Sprint(plan.Groups), fmt.Sprint(plan.Cases),
				fmt.Sprintf("%.1f", 100*plan.Power), share)
		}
	}
}
