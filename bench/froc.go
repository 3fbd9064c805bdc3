package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func frocWorkloads() []Workload {
	return []Workload{
		frocWorkload("small", 100), usual(2000, func(n int) Workload { return frocWorkload("large", n) }),
		{Name: "froc/coverage", About: "how often intervals cover, and tests reject equal detectors", Long: true, Go: frocCoverage},
	}
}

func frocWorkload(name string, patients int) Workload {
	return Workload{
		Name: "froc/" + name, About: fmt.Sprintf("read, trace and resample 2,000 times: %d images", 2*patients),
		Files: func(*B) { writeRatings(twoDetectors(seed.New(1, "froc"), patients, 2.2)[0]) },
		Go: func(b *B) {
			var e froc.Estimate
			b.Time(func() {
				ratings := must(froc.LoadRatings(b.Ctx, "marks.csv", "truth.csv", froc.RatingTable{}))
				e = must(must(froc.New(b.Ctx, ratings, froc.Options{})).At(b.Ctx, 1))
			})
			b.Report("sensitivity", e.Value)
			b.Report("se", e.SE)
		},
		Cell:  `froc(loadRatings("marks.csv", "truth.csv")).At(1).Low`,
		Peers: []Peer{Python("files.py", "froc")},
	}
}

// twoDetectors simulates equally good detectors on two views of each patient, half
// of whom have a lesion. A patient's conspicuity and clutter hold for both views
// and both detectors.
func twoDetectors(random *rand.Rand, patients int, contrast float64) (marks [2]*mammogram.Marks) {
	var films []mammogram.Film
	var byImage [2][][]mammogram.Mark
	for p := range patients {
		conspicuity, clutter := random.NormFloat64(), random.NormFloat64()
		for view := range 2 {
			film := mammogram.Film{Name: fmt.Sprint(p, "-", view), Patient: strconv.Itoa(p), Width: 100, Height: 100}
			if p%2 == 1 {
				film.Lesions = []mammogram.Lesion{{X: 10, Y: 10, Radius: 5}}
			}
			films = append(films, film)
			for k := range byImage {
				var found []mammogram.Mark
				if p%2 == 1 && random.Float64() < 0.98 {
					found = append(found, mammogram.Mark{X: 10, Y: 10, Score: contrast + 0.8*conspicuity + 0.6*random.NormFloat64()})
				}
				for wait := random.ExpFloat64(); wait < 4*math.Exp(clutter/2); wait += random.ExpFloat64() {
					found = append(found, mammogram.Mark{X: 50, Y: 50, Score: 0.3*clutter + random.NormFloat64()})
				}
				byImage[k] = append(byImage[k], found)
			}
		}
	}
	described := mammogram.Describe(films)
	return [2]*mammogram.Marks{must(mammogram.NewMarks(described, byImage[0], 0)), must(mammogram.NewMarks(described, byImage[1], 0))}
}

func writeRatings(marks *mammogram.Marks) {
	truth, rated := []byte("case,patient,lesion\n"), []byte("case,lesion,rating\n")
	for i, film := range marks.Films.List() {
		truth = fmt.Appendf(truth, "%d,%s,%d\n", i, film.Patient, len(film.Lesions))
		for _, mark := range marks.ByImage[i] {
			rated = fmt.Appendf(rated, "%d,%d,%v\n", i, map[float64]int{10: 1}[mark.X], mark.Score)
		}
	}
	check(os.WriteFile("truth.csv", truth, 0o600))
	check(os.WriteFile("marks.csv", rated, 0o600))
}

func frocCoverage(b *B) {
	const runs, resamples, rate = 2000, 200, 1
	b.Printf("| patients with lesions | sensitivity | covered | weighted AFROC | covered | sensitivities differ | areas differ |\n|---|---|---|---|---|---|---|")
	for _, contrast := range []float64{1.2, 2.5} {
		population := must(froc.New(b.Ctx, twoDetectors(seed.New(0, "population"), 200_000, contrast)[0], froc.Options{}))
		truths := []float64{must(population.Sensitivity(rate)), population.WeightedAFROC}
		for _, positives := range []int{30, 100} {
			var covered, rejected [2]float64
			for run := range runs {
				marks := twoDetectors(seed.New(run, "coverage", positives), 2*positives, contrast)
				first, second := must(froc.New(b.Ctx, marks[0], froc.Options{})), must(froc.New(b.Ctx, marks[1], froc.Options{}))
				summary := must(must(first.Bootstrap(b.Ctx, resamples, run)).Summary(b.Ctx, rate))
				lows, highs := must(summary.Column("low")), must(summary.Column("high"))
				for k, at := range []float64{rate, 0} {
					if lows[2*k] <= truths[k] && truths[k] <= highs[2*k] {
						covered[k] += 100.0 / runs
					}
					if must(froc.Compare(b.Ctx, first, second, roc.Comparison{At: at, Count: resamples, Seed: run})).P < 0.05 {
						rejected[k] += 100.0 / runs
					}
				}
			}
			b.Printf("| %d | %.2f | %.1f%% | %.2f | %.1f%% | %.1f%% | %.1f%% |", positives, truths[0], covered[0], truths[1], covered[1], rejected[0], rejected[1])
		}
	}
}

func init() { register(frocWorkloads) }
