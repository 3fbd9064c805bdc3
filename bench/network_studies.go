package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/engine/validate"
)

func networkStudies() []Workload {
	heldOut := longStudy("bann/held-out", "log loss on other distributions and on real tables", heldOutLoss)
	heldOut.Files, heldOut.Peers = writeHeldOut, []Peer{Python("bann.py", "held_out")}
	return []Workload{
		longStudy("bann/accuracy", "error against the ideal observer, over 100 training sets", networkAccuracy),
		longStudy("bann/three-classes", "log likelihood ratios at a prior of 0.005", threeClassRatios),
		longStudy("bann/noise", "leave-one-out area on pure noise", noiseArea),
		heldOut,
	}
}

func meanAndError(values []float64) string {
	mean, sd := stat.MeanStdDev(values, nil)
	return fmt.Sprintf("%.4f ± %.4f", mean, stat.StdErr(sd, float64(len(values))))
}

func networkAccuracy(b *B) {
	model := paperModel(5)
	for _, rows := range []int{160, 1000} {
		for _, method := range []string{bann.Evidence, bann.Sampling} {
			var misses, coverage []float64
			for set := range 100 {
				train := must(simulate.Sample(b.Ctx, model, rows, set))
				net := must(bann.Train(b.Ctx, train, bann.Options{Method: method, Seed: set}))
				if misses = append(misses, idealError(b, net, model, set)); method == bann.Sampling {
					coverage = append(coverage, covered(b, net, model, set))
				}
			}
			b.Printf("- %d rows, %s: error %s", rows, method, meanAndError(misses))
			if coverage != nil {
				b.Printf("  - 95%% intervals cover %s of the true probabilities", meanAndError(coverage))
			}
		}
	}
}

func covered(b *B, net *bann.Network, model simulate.Model, seed int) (share float64) {
	test := must(simulate.Sample(b.Ctx, model, 500, seed))
	intervals := must(net.Interval(b.Ctx, test, bann.Credible{}))
	for i, p := range must(must(simulate.Ideal(model)).Score(b.Ctx, test)).Value {
		if intervals.Low[i] <= p && p <= intervals.High[i] {
			share += 1 / float64(test.Len())
		}
	}
	return share
}

type ratioModel interface {
	LogLR(context.Context, *data.Dataset) ([][]float64, error)
}

func threeClassRatios(b *B) {
	even := simulate.Gaussians{Mean: []float64{0, -1, 1.5}, SD: []float64{1, 0.5, 2.5}}
	model := simulate.Gaussians{Mean: even.Mean, SD: even.SD, Prior: []float64{0.99, 0.005, 0.005}}
	var independent, sampled, family []ratioModel
	for set := range 10 {
		train := must(simulate.Sample(b.Ctx, model, 3000, set))
		options := bann.Options{Outputs: bann.Independent, Seed: set}
		independent = append(independent, must(bann.Train(b.Ctx, train, options)))
		sampled = append(sampled, must(bann.Train(b.Ctx, train, bann.Options{Seed: set})))
		x, fitted := must(train.Column("x1")), simulate.Gaussians{}
		for _, count := range train.Counts() {
			mean, sd := stat.MeanStdDev(x[:count], nil)
			fitted.Mean = append(fitted.Mean, mean)
			fitted.SD = append(fitted.SD, sd)
			x = x[count:]
		}
		family = append(family, must(simulate.Ideal(fitted)))
	}
	b.Printf("| test rows | independent outputs | default | known family |\n|---|---|---|---|")
	axis := func(high float64) *data.Dataset {
		return must(simulate.Lattice(floats.Span(make([]float64, 161), -6, high)))
	}
	for _, test := range []struct {
		name string
		rows *data.Dataset
	}{
		{"evenly from -6 to 10", axis(10)},
		{"evenly from -6 to 6", axis(6)},
		{"equally from each class", must(simulate.Sample(b.Ctx, even, 3000, 99))},
		{"at the training prior", must(simulate.Sample(b.Ctx, model, 3000, 99))},
	} {
		truth := must(must(simulate.Ideal(model)).LogLR(b.Ctx, test.rows))
		median := func(models []ratioModel) float64 {
			var misses []float64
			for _, m := range models {
				for r, row := range must(m.LogLR(b.Ctx, test.rows)) {
					misses = append(misses, math.Abs(row[1]-truth[r][1]), math.Abs(row[2]-truth[r][2]))
				}
			}
			slices.Sort(misses)
			return misses[len(misses)/2]
		}
		b.Printf("| %s | %.2f | %.2f | %.2f |", test.name, median(independent), median(sampled), median(family))
	}
}

func noiseArea(b *B) {
	const rows = 40
	for _, method := range []string{bann.Evidence, bann.Sampling} {
		var areas []float64
		for set := range 100 {
			d := must(simulate.Sample(b.Ctx, simulate.Features{Total: 3}, rows, set))
			trainer := func(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
				return bann.Train(ctx, d, bann.Options{Method: method})
			}
			s := must(validate.CrossValidate(b.Ctx, d, trainer, validate.CV{Folds: rows}))
			areas = append(areas, must(roc.New(s, roc.Options{})).AUC)
		}
		b.Printf("- %s, %d rows of 3 features: %s", method, rows, meanAndError(areas))
	}
}

// writeRows writes a table without a header, the class last.
func writeRows(path string, d *data.Dataset) {
	var text strings.Builder
	for i, row := range d.Rows() {
		for _, x := range row {
			fmt.Fprint(&text, x, ",")
		}
		fmt.Fprintln(&text, d.Parts().Truth[i])
	}
	check(os.WriteFile(path, []byte(text.String()), 0o666))
}
