package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func init() { register(networkValidity) }

func networkValidity() []Workload {
	return []Workload{
		{
			Name: "validity/network-rows", About: "log loss with several rows per patient, and with one",
			Long: true, Go: severalRowsPerPatient,
		},
		{
			Name: "validity/network-ratios", About: "error of the log likelihood ratios as features are added",
			Long: true, Go: logRatioErrors,
		},
	}
}

// A patientRows is a design in which each patient has several rows of normal
// features. The first three features tell the classes apart.
type patientRows struct {
	name        string
	patients    int
	rows        []int     // per patient, in turn
	correlation []float64 // within a patient, of each feature
	// mixed is the chance that a row's class is drawn anew, and is not its patient's.
	mixed float64
	// byRow draws each row's class from its features, so that rows are alike but independent.
	byRow bool
}

// draw returns the rows of some patients, at most the given number of each.
func (p patientRows) draw(patients, most, seedValue int) *data.Dataset {
	const shift, informative = 0.742, 3
	random := seed.New(seedValue, p.name)
	parts := data.Parts{Features: make([][]float64, len(p.correlation))}
	for patient := range patients {
		shared := make([]float64, len(p.correlation))
		for j, correlation := range p.correlation {
			shared[j] = math.Sqrt(correlation) * random.NormFloat64()
		}
		for row := range p.rows[patient/2%len(p.rows)] {
			class := patient % 2
			if random.Float64() < p.mixed {
				class = random.IntN(2)
			}
			x := slices.Clone(shared)
			for j, correlation := range p.correlation {
				x[j] += math.Sqrt(1-correlation) * random.NormFloat64()
				if j < informative && !p.byRow {
					x[j] += shift * float64(class)
				}
			}
			if p.byRow {
				class = 0
				if random.Float64() < 1/(1+math.Exp(-x[0]-x[1]-x[2])) {
					class = 1
				}
			}
			if row >= most {
				continue
			}
			for j := range x {
				parts.Features[j] = append(parts.Features[j], x[j])
			}
			parts.Truth = append(parts.Truth, class)
			parts.Case = append(parts.Case, fmt.Sprint(patient))
		}
	}
	return must(data.New(parts))
}

func patientDesigns() []patientRows {
	all := func(correlation float64, features int) []float64 {
		return slices.Repeat([]float64{correlation}, features)
	}
	five := []int{5}
	return []patientRows{
		{name: "correlation 0.99", patients: 60, rows: five, correlation: all(0.99, 10)},
		{name: "correlation 0.9", patients: 60, rows: five, correlation: all(0.9, 10)},
		{name: "correlation 0.5", patients: 60, rows: five, correlation: all(0.5, 10)},
		{name: "correlation 0", patients: 60, rows: five, correlation: all(0, 10)},
		{name: "1 to 20 rows", patients: 60, rows: []int{1, 1, 2, 6, 20}, correlation: all(0.8, 10)},
		{name: "mixed classes", patients: 60, rows: five, correlation: all(0.8, 10), mixed: 0.4},
		{name: "classes drawn by row", patients: 60, rows: five, correlation: all(0.9, 10), byRow: true},
		{name: "signal per patient", patients: 60, rows: five, correlation: append(all(1, 3), all(0, 12)...)},
		{name: "noise per patient", patients: 60, rows: five, correlation: append(all(0, 7), all(1, 3)...)},
	}
}

func severalRowsPerPatient(b *B) {
	const sets = 30
	b.Printf("| design | method | one row | all rows | difference | taken as independent |\n|---|---|---|---|---|---|")
	for _, design := range patientDesigns() {
		test := design.draw(2000, 1, -1)
		for _, method := range []string{bann.Sampling, bann.Evidence} {
			logLoss := func(train *data.Dataset) float64 {
				net := must(bann.Train(b.Ctx, train, bann.Options{Method: method}))
				return must(calibration.Assess(b.Ctx, must(net.Score(b.Ctx, test)), calibration.Options{})).LogLoss
			}
			var one, all, independent float64
			var differences []float64
			for set := range sets {
				train := design.draw(design.patients, math.MaxInt, set)
				first, every := logLoss(design.draw(design.patients, 1, set)), logLoss(train)
				one += first / sets
				all += every / sets
				independent += logLoss(must(data.FromRows(train.Rows(), train.Truth()))) / sets
				differences = append(differences, every-first)
			}
			b.Printf("| %s | %s | %.3f | %.3f | %s | %.3f |",
				design.name, method, one, all, meanAndError(differences), independent)
		}
	}
}

func logRatioErrors(b *B) {
	for _, features := range []int{10, 50, 200} {
		model := simulate.Features{Total: features, Good: 5, AzGood: 0.75}
		test := must(simulate.Sample(b.Ctx, model, 400, -1))
		truth := must(must(simulate.Ideal(model)).LogLR(b.Ctx, test))
		var medians []float64
		for set := range 20 {
			net := must(bann.Train(b.Ctx, must(simulate.Sample(b.Ctx, model, 150, set)), bann.Options{}))
			var misses []float64
			for i, row := range must(net.LogLR(b.Ctx, test)) {
				misses = append(misses, math.Abs(row[1]-truth[i][1]))
			}
			slices.Sort(misses)
			medians = append(medians, misses[len(misses)/2])
		}
		b.Printf("- 150 rows, 5 informative features of %d: median error %s nats", features, meanAndError(medians))
	}
}
