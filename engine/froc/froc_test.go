package froc

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %.10g; want %.10g", what, got, want)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v; want one with %q", err, want)
	}
}

func written(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "table.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// The values are RJafroc's for the study of Zanca et al., Med Phys 36:765, 2009.
func TestPublishedValues(t *testing.T) {
	marks := sharedtest.Path(t, "data/roc/froc_dataset04_marks.csv")
	truth := sharedtest.Path(t, "data/roc/froc_dataset04_truth.csv")
	ratings := must(LoadRatings(t.Context(), marks, truth, RatingTable{}))
	curve := func(treatment int, reader string) *Curve {
		treated := must(ratings.Where("treatment", strconv.Itoa(treatment)))
		return must(New(t.Context(), must(treated.Where("reader", reader)), Options{}))
	}
	for treatment, areas := range [][]float64{
		{.7792667, .7248917, .7036250, .8050917},
		{.7870000, .7269000, .7226167, .8037833},
		{.7296917, .7157583, .6723083, .7726583},
		{.8101333, .7431167, .6943583, .8294083}, {.7488000, .6822750, .6551750, .7712500},
	} {
		for k, reader := range []string{"1", "3", "4", "5"} {
			c := curve(treatment+1, reader)
			near(t, c.Name, c.WeightedAFROC, areas[k], 5e-8)
		}
	}
	c := curve(1, "3")
	points := [][2]float64{
		{0, 0}, {0, .105633803}, {0, .309859155}, {.03, .514084507}, {.105, .521126761}, {.215, .521126761},
	}
	if len(c.NLF) != len(points) || c.Lesions != 142 || c.NormalImages != 100 {
		t.Fatalf("%v has the points %v", c, c.NLF)
	}
	for i, point := range points {
		near(t, "NLF", c.NLF[i], point[0], 1e-12)
		near(t, "LLF", c.LLF[i], point[1], 5e-10)
	}
	near(t, "the sensitivity at 0", must(c.Sensitivity(0)), .309859155, 5e-10)
	near(t, "the sensitivity at 0.03", must(c.Sensitivity(0.03)), .514084507, 5e-10)
	_, err := New(t.Context(), ratings, Options{})
	refused(t, err, `.Where("treatment", "1")`)
}

func film(name, patient string, lesions ...mammogram.Lesion) mammogram.Film {
	return mammogram.Film{Name: name, Patient: patient, Width: 200, Height: 100, PixelMM: 0.5, Lesions: lesions}
}

func circle(x, y float64) mammogram.Lesion { return mammogram.Lesion{X: x, Y: y, Radius: 10} }

func mark(x, y, score float64) mammogram.Mark {
	square := []mammogram.Point{{X: x - 5, Y: y - 5}, {X: x + 5, Y: y - 5}, {X: x + 5, Y: y + 5}, {X: x - 5, Y: y + 5}}
	return mammogram.Mark{X: x, Y: y, Score: score, Outline: square}
}

// fourImages has three lesions: one marked twice, one only grazed and one never marked.
func fourImages() *mammogram.Marks {
	films := []mammogram.Film{
		film("a", "P", circle(50, 50), circle(150, 50)), film("b", "P"), film("c", "Q", circle(50, 50)), film("d", "R"),
	}
	films[1].Ignored = []mammogram.Lesion{circle(20, 20)}
	described := mammogram.Describe(films, mammogram.LeftOut{Name: "e", Reason: "its mass has no position"})
	return must(mammogram.NewMarks(described, [][]mammogram.Mark{
		{mark(52, 50, 0.7), mark(50, 60, 0.6)}, {mark(20, 20, 0.95), mark(90, 90, 0.8)}, {mark(62, 50, 0.5)}, nil,
	}, 0))
}

// The expected values are counted by hand from fourImages.
func TestCounting(t *testing.T) {
	for _, c := range []struct {
		options  Options
		nlf, llf []float64
	}{
		{Options{}, []float64{0, 0.25, 0.25, 0.5}, []float64{0, 0, 1. / 3, 1. / 3}},
		{Options{By: "case"}, []float64{0, 0.25, 0.25, 0.5}, []float64{0, 0, 0.5, 0.5}},
		{Options{Hit: "overlap"}, []float64{0, 0.25, 0.25, 0.25}, []float64{0, 0, 1. / 3, 2. / 3}},
		{Options{Overlap: 0.25}, []float64{0, 0.25, 0.25, 0.5, 0.75}, []float64{0, 0, 1. / 3, 1. / 3, 1. / 3}},
		{Options{DistanceMM: 6}, []float64{0, 0.25, 0.25, 0.25}, []float64{0, 0, 1. / 3, 2. / 3}},
		{Options{MaxMarks: 1}, []float64{0, 0, 0.25}, []float64{0, 1. / 3, 1. / 3}},
	} {
		curve := must(New(t.Context(), fourImages(), c.options))
		if !slices.Equal(curve.NLF, c.nlf) || !slices.Equal(curve.LLF, c.llf) {
			t.Errorf("%+v gives %v and %v; want %v and %v", c.options, curve.NLF, curve.LLF, c.nlf, c.llf)
		}
	}
	c := must(New(t.Context(), fourImages(), Options{}))
	// The lesions score 0.7, none and none; the normal images 0.8 and none.
	near(t, "AFROC", c.AFROC, (1+0.5+0.5)/6, 1e-15)
	near(t, "weighted AFROC", c.WeightedAFROC, (0.5*1+0.5*0.5+0.5)/4, 1e-15)
	for rate, want := range map[float64]float64{0: 0, 0.24: 0, 0.25: 1. / 3, 100: 1. / 3, math.Inf(1): 1. / 3} {
		near(t, fmt.Sprint("the sensitivity at ", rate), must(c.Sensitivity(rate)), want, 0)
	}
	near(t, "the false marks at 1/3", must(c.FalseMarksAt(1./3)), 0.25, 0)
	if never := must(c.FalseMarksAt(0.5)); !math.IsInf(never, 1) || len(c.Notes) != 1 {
		t.Errorf("half are found at %v, and the notes are %q", never, c.Notes)
	}
}

func TestRatedMarks(t *testing.T) {
	truth := written(t, "CaseID;LesionID;Weight\nA;1;3\nA;2;1\nB;1;0\n")
	load := func(marks string) (*Ratings, error) {
		return LoadRatings(t.Context(), written(t, "case,lesion,rating\n"+marks), truth, RatingTable{})
	}
	c := must(New(t.Context(), must(load("A,1,2\nA,1,4\nA,0,3\nb,1,3\nA,2,-Inf\n")), Options{}))
	if !slices.Equal(c.LLF, []float64{0, 1. / 3, 2. / 3, 1}) || c.FalseMarks != 1 || !math.IsNaN(c.AFROC) {
		t.Errorf("with no normal case: %v, %v, area %v", c, c.LLF, c.AFROC)
	}
	near(t, "halfway along a tie", must(c.Sensitivity(0.25)), 0.5, 1e-15)
	near(t, "and back", must(c.FalseMarksAt(0.5)), 0.25, 1e-15)
	if rows := must(c.Summary(t.Context(), 1, 2)).Len(); rows != 2 {
		t.Errorf("the summary has %d rows; want no areas", rows)
	}
	near(t, "with no marks", must(must(New(t.Context(), must(load("")), Options{})).Sensitivity(1)), 0, 0)
	for marks, want := range map[string]string{
		"C,0,1\n":          `row 2, column "case"`,
		"A,1,1\nB,2,1\n":   `row 3, column "lesion"`,
		"A,1,1\nA,1,NaN\n": `row 3, column "rating" is missing`,
	} {
		_, err := load(marks)
		refused(t, err, want)
	}
	speltTruth := written(t, "case,lesion\n1,None\n2,-\n3,1\n")
	spelt := must(LoadRatings(t.Context(), written(t, "case,lesion,rating\n1,none,2\n"), speltTruth, RatingTable{}))
	if got := spelt.String(); got != "1 rated marks on 3 cases with 1 lesions" {
		t.Errorf("words for no lesion give %s", got)
	}
	for _, rows := range []string{"1,0\n1,1\n", "1,1\n1,0\n", "1,1\n1,1\n"} {
		_, err := LoadRatings(t.Context(), truth, written(t, "case,lesion\n"+rows), RatingTable{})
		refused(t, err, `row 3, column "lesion" repeats`)
	}
}

func TestLoadMarks(t *testing.T) {
	films := fourImages().Films
	load := func(rows string, o MarkTable) (*mammogram.Marks, error) {
		o.Score = "p"
		return LoadMarks(t.Context(), written(t, "file,x,y,p\n"+rows), films, o)
	}
	top := MarkTable{Origin: "top-left"}
	for rows, options := range map[string]MarkTable{
		"a,50,45,0.5\n": top, "images\\A.png,50,45,0.5\nb.png,,,\ne.png,1,2,3\n": top,
		"a,50,54,0.5\n": {Origin: "bottom-left"}, "a,51,55,0.5\n": {Origin: "bottom-left", OneBased: true},
		"z,2,3,1\na,50,45,0.5\n":   {Origin: "top-left", SkipOthers: true},
		"a,9,9,0.1\na,50,45,0.5\n": {Origin: "top-left", MaxMarks: 1},
	} {
		marks := must(load(rows, options))
		if got := marks.ByImage[0][0]; marks.Len() != 1 || got.X != 50 || got.Y != 45 || got.Score != 0.5 {
			t.Errorf("%q gives %v", rows, marks.ByImage)
		}
	}
	var order []float64
	const unsorted = "a,6,5,-2\na,4,5,-0\na,2,5,1\na,5,5,0\na,3,5,1\na,1,5,1.000000001\n"
	for _, mark := range must(load(unsorted, top)).ByImage[0] {
		order = append(order, mark.X)
	}
	if !slices.Equal(order, []float64{1, 2, 3, 4, 5, 6}) {
		t.Errorf("by score and then by row, the marks are %v", order)
	}
	for rows, want := range map[string]string{
		"z,5,5,1\n":                      `row 2, column "file" is not one of the films`,
		"a,5,150,1\n":                    "outside a",
		"a,5,5,1\na,5,5,NaN\n":           `row 3, column "p" is missing`,
		"a,0.5,0.25,1\n":                 "give them in pixels",
		"a,5,5,1\na,5,5,1\na,5,five,1\n": `row 4, column "y" holds "five"`,
	} {
		_, err := load(rows, top)
		refused(t, err, want)
	}
	_, err := load("a,5,5,1\n", MarkTable{})
	refused(t, err, "Origin")
	_, err = New(t.Context(), must(load("a,5,5,1\n", top)), Options{Hit: "overlap"})
	refused(t, err, "no outline")
}

// randomMarks gives patients up to three images, with scores that tie.
func randomMarks(random *rand.Rand, patients int) *mammogram.Marks {
	var films []mammogram.Film
	var byImage [][]mammogram.Mark
	for p := range patients {
		for view := range 1 + random.IntN(3) {
			lesions := []mammogram.Lesion{circle(50, 50), circle(150, 50)}[:random.IntN(3)]
			f := film(fmt.Sprint(p, "-", view), strconv.Itoa(p), lesions...)
			var marks []mammogram.Mark
			for range random.IntN(5) {
				marks = append(marks, mark(float64(50*(1+random.IntN(3))), 50, float64(random.IntN(8))))
			}
			films, byImage = append(films, f), append(byImage, marks)
		}
	}
	return must(mammogram.NewMarks(mammogram.Describe(films), byImage, 0))
}

// The expected values are the definitions, counted directly at each threshold and over all pairs.
func TestAgainstDefinitions(t *testing.T) {
	for trial := range 50 {
		marks := randomMarks(seed.New(trial, "definitions"), 20)
		c, films := must(New(t.Context(), marks, Options{})), marks.Films.List()
		var falseScores, normals, lesions, weights []float64
		for i, f := range films {
			best := map[float64]float64{50: -1, 150: -1, 0: -1}
			for _, m := range marks.ByImage[i] {
				if !slices.ContainsFunc(f.Lesions, func(l mammogram.Lesion) bool { return l.X == m.X }) {
					falseScores, m.X = append(falseScores, m.Score), 0
				}
				best[m.X] = max(best[m.X], m.Score)
			}
			if len(f.Lesions) == 0 {
				normals = append(normals, best[0])
			}
			for _, l := range f.Lesions {
				lesions, weights = append(lesions, best[l.X]), append(weights, 1/float64(len(f.Lesions)))
			}
		}
		for i, threshold := range c.Threshold {
			atLeast := func(scores []float64) float64 {
				below := func(s float64) bool { return s < threshold }
				return float64(len(slices.DeleteFunc(slices.Clone(scores), below)))
			}
			near(t, "NLF", c.NLF[i], atLeast(falseScores)/float64(len(films)), 0)
			near(t, "LLF", c.LLF[i], atLeast(lesions)/float64(len(lesions)), 0)
			if i+1 == len(c.NLF) || c.NLF[i+1] > c.NLF[i] {
				near(t, "the sensitivity at a point", must(c.Sensitivity(c.NLF[i])), c.LLF[i], 0)
			}
		}
		var plain, weighted float64
		for k, lesion := range lesions {
			for _, normal := range normals {
				win := max(0, min(1, lesion-normal+0.5))
				plain, weighted = plain+win, weighted+win*weights[k]
			}
		}
		near(t, "AFROC", c.AFROC, plain/float64(len(lesions)*len(normals)), 1e-12)
		near(t, "weighted AFROC", c.WeightedAFROC, weighted/float64((len(films)-len(normals))*len(normals)), 1e-12)
	}
}

func TestEmptyArguments(t *testing.T) {
	for _, marks := range []Marks{nil, 3, (*Ratings)(nil), &Ratings{}, (*mammogram.Marks)(nil), &mammogram.Marks{}} {
		if _, err := New(t.Context(), marks, Options{}); err == nil {
			t.Errorf("%#v gives a curve", marks)
		}
	}
	_, err := new(Curve).Sensitivity(1)
	refused(t, err, "empty")
	_, err = must(New(t.Context(), fourImages(), Options{})).Sensitivity(math.NaN())
	refused(t, err, "0 or more")
}
