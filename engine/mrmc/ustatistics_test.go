package mrmc

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

// The values are iMRMC's for the VIPER study (Gallas and others, 2019).
func TestVIPER(t *testing.T) {
	path := sharedtest.Path(t, "data/readers/viper.csv")
	d := must(table.Load(t.Context(), path, table.Options{
		Truth: "cancerStatus455", Case: "caseID",
		Features: []string{"score"}, Keep: []string{"readerID", "modalityID", "subStudyLabel"},
	}))
	d = must(d.Where("subStudyLabel", "screeningLowP"))
	options := Readers{Score: "score", Reader: "readerID", Treatment: "modalityID"}
	areas := must(Analyse(t.Context(), d, options))
	options.Threshold = 101
	calls := must(Analyse(t.Context(), d, options))
	for published, s := range map[string]*Study{
		"0.70071898 0.00083763426 0.72924537 0.00089697678 -0.028526389 0.00059555878 35.64": areas,
		"0.68002840 0.0016874737 0.69257781 0.0019762836 -0.012549409 0.0011037609 30.66":    calls.Sensitivity,
		"0.61082904 0.0011011439 0.59469717 0.0013216615 0.016131872 0.00022040697 81.99":    calls.Specificity,
	} {
		a, b := s.Treatments[0], s.Treatments[1]
		gap := s.Differences[0]
		printed(t, published, a.Mean, square(a.SE), b.Mean, square(b.SE), gap.Difference, square(gap.SE), gap.DF)
	}
	if areas.Design.Kind != "split-plot" {
		t.Error(areas.Design)
	}
	// With one class, the calls are counted directly.
	var cancers []int
	for i, class := range d.Truth() {
		if class == 1 {
			cancers = append(cancers, i)
		}
	}
	s := must(Analyse(t.Context(), d.Subset(cancers), options))
	printed(t, "0.6795 0.6932", s.Treatments[0].Mean, s.Treatments[1].Mean)
}

// drawMarks returns a free-response study with equal treatments and tied scores.
// A reader reads a case under a treatment if read says so.
func drawMarks(random *rand.Rand, readers, normals, diseased int, read func(reader, image int) bool) []froc.Reading {
	difficulty := make([][]float64, normals+diseased)
	for k := range difficulty {
		for range 1 + min(k/normals, 1)*random.IntN(3) {
			difficulty[k] = append(difficulty[k], 0.7*random.NormFloat64())
		}
	}
	var readings []froc.Reading
	for i := range 2 * readers {
		x := froc.Reading{Treatment: fmt.Sprint(i / readers), Reader: fmt.Sprint(i % readers)}
		skill := 1.3 + 0.15*random.NormFloat64()
		for k, targets := range difficulty {
			if !read(i%readers, k) {
				continue
			}
			for j, score := range targets {
				n := float64(len(targets))
				target := froc.Target{Image: fmt.Sprint(k), Patient: fmt.Sprint(k), Lesion: k >= normals}
				target.Weight = float64(j+1) / (n * (n + 1) / 2)
				if target.Lesion {
					score += skill
				}
				target.Score = math.Round(2*score + 1.4*random.NormFloat64())
				if target.Score < 1 {
					target.Score = math.Inf(-1)
				}
				x.Targets = append(x.Targets, target)
			}
		}
		readings = append(readings, x)
	}
	return readings
}

// A trial is one reader's success on one pair of cases.
type trial struct {
	reader, negative, positive string
	success                    float64
}

func trialsUnder(treatment string, readings []froc.Reading) (trials []trial) {
	for _, x := range readings {
		for _, normal := range x.Targets {
			for k, lesion := range x.Targets {
				if x.Treatment != treatment || normal.Lesion || !lesion.Lesion {
					continue
				}
				pair := trial{x.Reader, normal.Image, lesion.Image, 0}
				if k > 0 && x.Targets[k-1].Image == lesion.Image { // another lesion of the last case
					pair, trials = trials[len(trials)-1], trials[:len(trials)-1]
				}
				if lesion.Score > normal.Score {
					pair.success += lesion.Weight
				} else if lesion.Score == normal.Score {
					pair.success += lesion.Weight / 2
				}
				trials = append(trials, pair)
			}
		}
	}
	return trials
}

// covarianceByDefinition visits every two trials.
func covarianceByDefinition(first, second []trial) float64 {
	var all, unrelated, count float64
	for _, a := range first {
		for _, b := range second {
			all += a.success * b.success
			if a.reader != b.reader && a.negative != b.negative && a.positive != b.positive {
				unrelated += a.success * b.success
				count++
			}
		}
	}
	return all/float64(len(first)*len(second)) - unrelated/count
}

func TestUStatisticsFollowTheirDefinition(t *testing.T) {
	for run, normals := range []int{6, 11, 20, blockSize + 9} {
		random := seed.New(run, "definition")
		readings := drawMarks(random, 5-min(run, 2), normals, 6, func(int, int) bool { return random.Float64() < 0.8 })
		l := must(arrange(must(ratingsOfTargets(readings, ""))))
		g := make(grid, 2)
		for i, treatment := range l.rows {
			for _, rows := range treatment {
				g[i] = append(g[i], l.readPairs(rows, l.scoreOf))
			}
		}
		got := must(newUStatistics(t.Context(), g, l.class)).covariance
		for _, c := range []contrast{{0, 0}, {0, 1}, {1, 1}} {
			first, second := trialsUnder(l.treatments[c.first], readings), trialsUnder(l.treatments[c.second], readings)
			if want := covarianceByDefinition(first, second); !(math.Abs(got[c.first][c.second]-want) < 1e-10) {
				t.Errorf("%d normal cases, %v: got %v, want %v", normals, c, got[c.first][c.second], want)
			}
		}
	}
}

// In a crossed study, the unbiased variance of a mean of calls is the two-way analysis of variance's.
func TestCallsOfOneClassAgreeWithAnAnalysisOfVariance(t *testing.T) {
	const readers, cases = 5, 30
	d := must(Simulate(t.Context(), RoeMetz{Readers: readers, Positives: cases, AUC: []float64{0.8}}, 4))
	p := d.Parts()
	d = d.Subset(slices.DeleteFunc(slices.Clone(p.Row), func(i int) bool { return p.Truth[i] == 0 }))
	d = changed(d, func(old, _, _ float64) float64 { return max(math.Copysign(1, old-1), 0) })
	calls := must(d.Column("rating"))
	grand := mean(calls)
	byReader, byCase := make([]float64, readers), make([]float64, cases)
	for i, x := range calls {
		byReader[i/cases] += (x - grand) / cases
		byCase[i%cases] += (x - grand) / readers
	}
	want := 0.0
	for i, x := range calls {
		a, b := byReader[i/cases], byCase[i%cases]
		want += a*a/(readers-1) + b*b/(cases-1) - square(x-grand-a-b)/((readers-1)*(cases-1))
	}
	for _, covariance := range []string{Jackknife, UStatistics} {
		s := must(Analyse(t.Context(), d, Readers{Covariance: covariance}))
		got := s.Treatments[0]
		printed(t, fmt.Sprintf("%.10f %.10f", grand, want/(readers*cases)), got.Mean, square(got.SE))
		if s.Measure != Sensitivity || s.Specificity != nil {
			t.Errorf("%+v", s)
		}
	}
	refuses(t, "there is no specificity", d, Readers{Measure: Specificity})
}

func TestANegativeVarianceIsReplaced(t *testing.T) {
	replaced := 0
	for run := range 200 {
		model := RoeMetz{Readers: 3, Negatives: 8, Positives: 8, Missing: 0.25}
		s := must(Analyse(t.Context(), must(Simulate(t.Context(), model, run)), Readers{}))
		if slices.ContainsFunc(s.Notes, func(note string) bool { return strings.Contains(note, " is -") }) {
			replaced++
		}
		if !(s.Low < s.Difference && s.Difference < s.High && s.Treatments[0].Low < s.Treatments[0].Mean) {
			t.Fatalf("run %d: %+v", run, s)
		}
	}
	if replaced == 0 {
		t.Error("no study had a negative variance")
	}
}

func TestDesignsAreNamed(t *testing.T) {
	for want, model := range map[string]RoeMetz{
		Crossed:                            {},
		"missing reads":                    {Missing: 0.1},
		"split-plot":                       {Groups: 3, Missing: 0.1},
		"unpaired readers":                 {Unpaired: "readers"},
		"unpaired readers, unpaired cases": {Unpaired: "both"},
		"split-plot, unpaired cases":       {Groups: 2, Unpaired: "cases"},
	} {
		model.Readers = 6
		d := must(Simulate(t.Context(), model, 1))
		s := must(Analyse(t.Context(), d, Readers{}))
		reads := 0
		for _, row := range slices.Concat(s.Design.Pattern().Read...) {
			reads += len(slices.DeleteFunc(row, func(read bool) bool { return !read }))
		}
		if s.Design.Kind != want || s.Design.Reads != d.Len() || reads != d.Len() {
			t.Errorf("got %v with %d reads drawn, want %s with %d", s.Design, reads, want, d.Len())
		}
	}
}

func TestAnEmptyRatingIsAMissingRead(t *testing.T) {
	d := must(Simulate(t.Context(), RoeMetz{}, 1))
	lost := func(x float64) bool { return math.Mod(math.Abs(x)*1000, 10) < 1 }
	values := must(d.Column("rating"))
	rest := slices.DeleteFunc(slices.Clone(d.Parts().Row), func(i int) bool { return lost(values[i]) })
	want := must(Analyse(t.Context(), d.Subset(rest), Readers{}))
	got := must(Analyse(t.Context(), changed(d, func(old, _, _ float64) float64 {
		if lost(old) {
			return math.NaN()
		}
		return old
	}), Readers{}))
	printed(t, fmt.Sprintf("%.10f %.10f", want.Difference, want.P), got.Difference, got.P)
}
