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
	return []Workload{frocWorkload(2000), {
		Name: "froc/coverage", About: "how often intervals cover, and tests reject equal detectors",
		Long: true, Go: frocCoverage,
	}}
}

func frocWorkload(patients int) Workload {
	return Workload{
		Name: "froc/study", About: fmt.Sprintf("an FROC curve of %d images, with 2,000 resamples", 2*patients),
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
		Peers: []Peer{Python("images.py", "froc")},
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
					score := contrast + 0.8*conspicuity + 0.6*random.NormFloat64()
					found = append(found, mammogram.Mark{X: 10, Y: 10, Score: score})
				}
				for wait := random.ExpFloat64(); wait < 4*math.Exp(clutter/2); wait += random.ExpFloat64() {
					found = append(found, mammogram.Mark{X: 50, Y: 50, Score: 0.3*clutter + random.NormFloat64()})
				}
				byImage[k] = append(byImage[k], found)
			}
		}
	}
	described := mammogram.Describe(films)
	for k := range marks {
		marks[k] = must(mammogram.NewMarks(described, byImage[k], 0))
	}
	return marks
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
	b.Printf("| patients with lesions | sensitivity | covered | weighted AFROC | covered " +
		"| sensitivities differ | areas differ |\n|---|---|---|---|---|---|---|")
	for _, contrast := range []float64{1.2, 2.5} {
		everyone := twoDetectors(seed.New(0, "population"), 200_000, contrast)[0]
		population := must(froc.New(b.Ctx, everyone, froc.Options{}))
		truths := [2]float64{must(population.Sensitivity(coverageRate)), population.WeightedAFROC}
		for _, positives := range []int{30, 100} {
			covered, rejected := frocStudies(b, positives, contrast, truths)
			b.Printf("| %d | %.2f | %.1f%% | %.2f | %.1f%% | %.1f%% | %.1f%% |",
				positives, truths[0], covered[0], truths[1], covered[1], rejected[0], rejected[1])
		}
	}
}

const coverageRate = 1 // false marks per image

// frocStudies returns the percentages of simulated studies whose interval covers the truth, and whose
// test rejects. Each pair is for the sensitivity, and then for the weighted AFROC area.
func frocStudies(b *B, positives int, contrast float64, truths [2]float64) (covered, rejected [2]float64) {
	const runs, resamples = 2000, 200
	for run := range runs {
		marks := twoDetectors(seed.New(run, "coverage", positives), 2*positives, contrast)
		first := must(froc.New(b.Ctx, marks[0], froc.Options{}))
		second := must(froc.New(b.Ctx, marks[1], froc.Options{}))
		summary := must(must(first.Bootstrap(b.Ctx, resamples, run)).Summary(b.Ctx, coverageRate))
		lows, highs := must(summary.Column("low")), must(summary.Column("high"))
		for k, at := range []float64{coverageRate, 0} {
			if lows[2*k] <= truths[k] && truths[k] <= highs[2*k] {
				covered[k] += 100.0 / runs
			}
			test := must(froc.Compare(b.Ctx, first, second, roc.Comparison{At: at, Count: resamples, Seed: run}))
			if test.P < 0.05 {
				rejected[k] += 100.0 / runs
			}
		}
	}
	return covered, rejected
}

func init() { register(frocWorkloads) }
