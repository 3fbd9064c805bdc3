package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// A problem is training and test rows, several times over.
type problem struct {
	name   string
	splits [][2]*data.Dataset
}

func simulatedProblems(b *B) []problem {
	var problems []problem
	add := func(name string, rows int, model simulate.Model, change func(x []float64, class int, random *rand.Rand)) {
		p := problem{name: name}
		for set := range 10 {
			var split [2]*data.Dataset
			for side, size := range []int{rows, 4000} {
				d, random := must(simulate.Sample(b.Ctx, model, size, set)), seed.New(set, name, side)
				x, truth := d.Rows(), d.Truth()
				for i := range x {
					change(x[i], truth[i], random)
				}
				split[side] = must(data.FromRows(x, truth))
			}
			p.splits = append(p.splits, split)
		}
		problems = append(problems, p)
	}
	same := func([]float64, int, *rand.Rand) {}
	add("xor", 200, simulate.XOR{}, same)
	add("skewed", 300, paperModel(5), func(x []float64, _ int, _ *rand.Rand) {
		for j := range x {
			x[j] = math.Exp(x[j])
		}
	})
	add("heavy-tailed", 300, simulate.Features{Total: 5}, func(x []float64, class int, random *rand.Rand) {
		for j := range x { // Student's t with 2 degrees of freedom
			x[j] = x[j]/math.Sqrt(random.ExpFloat64()) + float64(class)
		}
	})
	add("correlated", 300, paperModel(5), func(x []float64, _ int, _ *rand.Rand) {
		for j := 1; j < len(x); j++ {
			x[j] += 0.8 * x[j-1]
		}
	})
	add("linear", 200, simulate.Features{Total: 10, Good: 10, AzGood: 0.64}, same)
	add("mostly-noise", 200, simulate.Features{Total: 40, Good: 3, AzGood: 0.74}, same)
	return problems
}

// realProblems has WDBC, and the other tables if they lie beside the checkout.
func realProblems(b *B) []problem {
	folded := func(name string, d *data.Dataset) problem {
		p, folds := problem{name: name}, must(data.GroupCases(nil, d.Truth()).Folds(5, 1))
		for fold := range 5 {
			outside, inside := data.Partition(folds, fold)
			p.splits = append(p.splits, [2]*data.Dataset{d.Subset(outside), d.Subset(inside)})
		}
		return p
	}
	folder := dataFolder("TABLES", "mammographic_masses.data, mammography.csv, synth.tr.csv and synth.te.csv")
	load := func(name, truth string) *data.Dataset {
		return must(table.Load(b.Ctx, folder+"/"+name, table.Options{Truth: truth, Missing: "drop"}))
	}
	return []problem{
		folded("wdbc", must(table.Example(b.Ctx, "wdbc"))),
		folded("masses", load("mammographic_masses.data", "x6")),
		folded("calcifications", load("mammography.csv", "x7")),
		{"ripley", [][2]*data.Dataset{{load("synth.tr.csv", "yc"), load("synth.te.csv", "yc")}}},
	}
}

func writeHeldOut(b *B) {
	for _, p := range append(simulatedProblems(b), realProblems(b)...) {
		for i, split := range p.splits {
			writeRows(fmt.Sprintf("%s.%d.train.csv", p.name, i), split[0])
			writeRows(fmt.Sprintf("%s.%d.test.csv", p.name, i), split[1])
		}
	}
}

func heldOutLoss(b *B) {
	problems := append(simulatedProblems(b), realProblems(b)...)
	b.Time(func() {
		for _, p := range problems {
			loss := 0.0
			for _, split := range p.splits {
				s := must(must(bann.Train(b.Ctx, split[0], bann.Options{})).Score(b.Ctx, split[1]))
				loss += must(calibration.Assess(b.Ctx, s, calibration.Options{})).LogLoss
			}
			b.Report(p.name, loss/float64(len(p.splits)))
		}
	})
}
