package froc

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// finding returns the curve of a detector that makes no false marks and finds the
// lesions of the patients from one number to another, on each of their views.
func finding(t *testing.T, from, to, patients, views int) *Curve {
	t.Helper()
	var films []mammogram.Film
	var byImage [][]mammogram.Mark
	for i := range patients * views {
		films = append(films, film(strconv.Itoa(i), strconv.Itoa(i/views), circle(50, 50)))
		byImage = append(byImage, nil)
		if i/views >= from && i/views < to {
			byImage[i] = []mammogram.Mark{mark(50, 50, 1)}
		}
	}
	return must(New(t.Context(), must(mammogram.NewMarks(mammogram.Describe(films), byImage, 0)), Options{}))
}

// With no false marks a sensitivity is a mean over patients, whose standard error
// has a formula. Copies of a view add nothing to it.
func TestStandardErrorsAreThoseOfPatients(t *testing.T) {
	const n = 100
	for _, views := range []int{1, 4} {
		a, b := finding(t, 0, 70, n, views), finding(t, 20, 80, n, views)
		e := must(must(a.Bootstrap(t.Context(), 10000, 0)).At(t.Context(), 1))
		near(t, "SE", e.SE, math.Sqrt(0.7*0.3/(n-1)), 0.001)
		near(t, "the low end", e.Low, 0.6042, 0.003) // Wilson's interval for 70 of 100
		near(t, "the high end", e.High, 0.7811, 0.003)

		paired := must(Compare(t.Context(), a, b, roc.Comparison{At: 1, Count: 10000}))
		near(t, "the difference", paired.Difference, 0.1, 1e-15)
		near(t, "the paired SE", paired.SE, math.Sqrt((0.3-0.1*0.1)/(n-1)), 0.0012)
		unpaired := must(Compare(t.Context(), a, b, roc.Comparison{At: 1, Count: 10000, Pairing: "unpaired"}))
		near(t, "the unpaired SE", unpaired.SE, math.Sqrt((0.7*0.3+0.6*0.4)/(n-1)), 0.0015)
		if !paired.Paired || unpaired.Paired {
			t.Errorf("Paired is %v and %v", paired.Paired, unpaired.Paired)
		}
	}
	all := must(finding(t, 0, 20, 20, 2).At(t.Context(), 1))
	near(t, "the low end for 20 of 20", all.Low, 20/(20+1.959964*1.959964), 1e-6)
}

// With few patients, Bessel's factor and Welch's degrees of freedom both matter.
func TestSmallStudies(t *testing.T) {
	a, b := finding(t, 0, 2, 5, 1), finding(t, 0, 9, 10, 1)
	varianceA, varianceB := 0.4*0.6/4, 0.9*0.1/9
	near(t, "SE", must(must(a.Bootstrap(t.Context(), 20000, 0)).At(t.Context(), 1)).SE, math.Sqrt(varianceA), 0.005)

	variance := varianceA + varianceB
	welch := distuv.StudentsT{Sigma: 1, Nu: variance * variance / (varianceA*varianceA/4 + varianceB*varianceB/9)}
	d := must(Compare(t.Context(), a, b, roc.Comparison{At: 1, Count: 20000, Pairing: "unpaired"}))
	near(t, "P", d.P, 2*welch.CDF(-0.5/math.Sqrt(variance)), 0.005)
}

func TestDistancesAllowForOblongPixels(t *testing.T) {
	tall := film("a", "P", circle(50, 50))
	tall.PixelHeightMM = 1 // twice their width
	for offset, want := range map[[2]float64]int{{8, 0}: 1, {0, 8}: 0, {0, 4}: 1} {
		found := [][]mammogram.Mark{{mark(50+offset[0], 50+offset[1], 1)}}
		marks := must(mammogram.NewMarks(mammogram.Describe([]mammogram.Film{tall}), found, 0))
		if got := must(New(t.Context(), marks, Options{DistanceMM: 5})).Found; got != want {
			t.Errorf("a mark %v pixels away finds %d lesions, want %d", offset, got, want)
		}
	}
}

func TestResultsIgnoreWorkersAndOrder(t *testing.T) {
	marks := randomMarks(seed.New(0, "order"), 30)
	films, byImage := marks.Films.List(), slices.Clone(marks.ByImage)
	slices.Reverse(films)
	slices.Reverse(byImage)
	a := must(New(t.Context(), marks, Options{}))
	b := must(New(t.Context(), must(mammogram.NewMarks(mammogram.Describe(films), byImage, 0)), Options{}))
	one := must(a.Bootstrap(parallel.WithWorkers(t.Context(), 1), 300, 5))
	four := must(b.Bootstrap(parallel.WithWorkers(t.Context(), 4), 300, 5))
	if !reflect.DeepEqual(one.Band, four.Band) {
		t.Error("the bands differ")
	}
	for k, rate := range one.Band.NLF {
		low, high := one.Band.Low[k], one.Band.High[k]
		if value := must(a.Sensitivity(rate)); !(low <= value && value <= high && low < high) {
			t.Errorf("at %v the band is %v to %v around %v", rate, one.Band.Low[k], one.Band.High[k], value)
		}
	}
	for _, at := range []float64{0, 0.5} {
		if d := must(Compare(t.Context(), a, b, roc.Comparison{At: at})); d.Difference != 0 || d.P != 1 {
			t.Errorf("against itself a curve differs by %v, with P %v", d.Difference, d.P)
		}
	}
}

func TestUnlikeCurvesAreRefused(t *testing.T) {
	curve := func(o Options) *Curve { return must(New(t.Context(), fourImages(), o)) }
	moved := fourImages()
	films := moved.Films.List()
	films[2].Lesions = []mammogram.Lesion{circle(60, 50)}
	moved.Films = mammogram.Describe(films)
	for want, other := range map[string]*Curve{
		"unlike hit rules":  curve(Options{Hit: "overlap"}),
		"same By":           curve(Options{By: "case"}),
		"FROC{MaxMarks: 1}": curve(Options{MaxMarks: 1}),
		"only one has a":    finding(t, 0, 2, 4, 1),
		"c differs":         must(New(t.Context(), moved, Options{})), "empty": nil,
	} {
		t.Run(want, func(t *testing.T) {
			_, err := Compare(t.Context(), curve(Options{}), other, roc.Comparison{At: 1})
			refused(t, err, want)
		})
	}
	capped := curve(Options{MaxMarks: 5})
	if _, err := Compare(t.Context(), curve(Options{}), capped, roc.Comparison{At: 1}); err != nil {
		t.Errorf("a cap that both keep to: %v", err)
	}
}
