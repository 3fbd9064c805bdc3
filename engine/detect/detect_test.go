package detect

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/phantom"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

var testFilms = sync.OnceValue(func() *mammogram.Films {
	return must(phantom.New(context.Background(), 16, 3, phantom.Options{})).Remembering()
})

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

// marked counts the masses under an image's highest two marks.
func marked(m *mammogram.Marks) (n int) {
	for i, film := range m.Films.List() {
		for _, l := range film.Lesions {
			hits := func(mark mammogram.Mark) bool { return l.Contains(mark.X, mark.Y) }
			if slices.ContainsFunc(m.ByImage[i][:min(2, len(m.ByImage[i]))], hits) {
				n++
			}
		}
	}
	return n
}

// separation returns the chance that a mark on a mass outscores a false one.
func separation(m *mammogram.Marks) float64 {
	scores := map[string][]float32{}
	for i, film := range m.Films.List() {
		for _, mark := range m.ByImage[i] {
			on := mammogram.Under(film, mark)
			scores[on] = append(scores[on], float32(mark.Score))
		}
	}
	return chanceAbove(scores[mammogram.OnMass], scores[mammogram.OnNothing])
}

// The bundled detectors never saw a phantom. By chance, two marks would fall on about one mass in thirty.
func TestBundledDetectorsFindMasses(t *testing.T) {
	for method, least := range map[string]struct {
		found      int
		separation float64
	}{methodBand: {6, 0.92}, methodPaper: {4, 0.7}} {
		marks := must(Detect(t.Context(), testFilms(), Options{Method: method}))
		if found := marked(marks); found < least.found || separation(marks) < least.separation {
			t.Errorf("%s found %d of %d masses, and told them from false marks with an AUC of %.2f",
				method, found, testFilms().Masses(), separation(marks))
		}
		overCap := slices.ContainsFunc(marks.ByImage, func(m []mammogram.Mark) bool { return len(m) > 5 })
		if marks.Cap != 5 || overCap || marks.Len() < 2*testFilms().Len() {
			t.Errorf("%s made %d marks with a cap of %d", method, marks.Len(), marks.Cap)
		}
	}
}

// These are the highest scores on the first images, from when the bundled detectors were trained. If they
// move, a feature has changed: train the detectors again, and give their file a new version.
func TestFeaturesAreThoseThatTheBundledDetectorsLearnt(t *testing.T) {
	for method, want := range map[string][]float64{
		methodBand:  {0.776, 0.112, 0.038, 0.890, 0.457, 0.331, 0.441, 0.180},
		methodPaper: {0.397, 0.636, 0.624, 0.940, 0.868, 0.800, 0.786, 0.785},
	} {
		marks := must(Detect(t.Context(), testFilms(), Options{Method: method}))
		for i, score := range want {
			near(t, method+" on "+marks.Films.Names()[i], marks.ByImage[i][0].Score, score, 0.01)
		}
	}
}

func TestASavedDetectorGivesTheSameMarks(t *testing.T) {
	for _, options := range []Training{
		{},
		{Method: "paper"},
		{Classifier: "rules"},
		{Selection: "forward", Count: 3, Classifier: "boosting", Augment: 1},
		{Features: []string{"rgi", "conspicuity"}},
	} {
		d, path := must(Train(t.Context(), testFilms(), options)), filepath.Join(t.TempDir(), "detector.json")
		if err := Save(path, d); err != nil {
			t.Fatal(err)
		}
		want := must(Detect(t.Context(), testFilms(), Options{Detector: d}))
		got := must(Detect(t.Context(), testFilms(), Options{Detector: must(Load(t.Context(), path))}))
		if !reflect.DeepEqual(got.ByImage, want.ByImage) || len(got.Seen) != testFilms().Len() {
			t.Errorf("%+v: the marks differ, or the saved detector has seen only %v", options, got.Seen)
		}
		if text := must(os.ReadFile(path)); strings.Contains(string(text), "phantom") {
			t.Errorf("%+v: the file names an image", options)
		}
		if n := d.Counts(); options.Method == "paper" && (n.False != 2*n.True || len(d.Features()) != 5) {
			t.Errorf("the paper's method trained on %+v with %v", n, d.Features())
		}
	}
}

func TestTheFileFormat(t *testing.T) {
	for _, version := range []string{"v1", "v2"} {
		path := "../../testdata/formats/detector-" + version + ".json"
		d := must(decode(must(must(Load(t.Context(), path)).MarshalJSON())))
		found := marked(must(Detect(t.Context(), testFilms(), Options{Detector: d})))
		if !slices.Equal(d.Features(), []string{"band_index", "conspicuity"}) || found < testFilms().Masses() {
			t.Errorf("%s has %v, and finds %d masses", path, d.Features(), found)
		}
		if d.stored.Search.linear != strings.Contains(path, "v1") {
			t.Errorf("%s has changed its version", path)
		}
	}
	text := string(must(os.ReadFile("../../testdata/formats/detector-v1.json")))
	for changed, want := range map[string]string{
		strings.Replace(text, `"version":1`, `"version":3`, 1): "upgrade cadxlab",
		strings.Replace(text, "band_index", "bend_index", 1):   "damaged",
		text[:len(text)/2]: "cut short",
		`{"format":"x"}`:   "not a saved detector",
	} {
		_, err := decode([]byte(changed))
		wantError(t, err, want)
	}
}

func TestCrossKeepsPatientsOutOfTheirOwnTraining(t *testing.T) {
	films := testFilms().Subset([]int{0, 1, 2, 3, 4, 5, 6, 7})
	var mu sync.Mutex
	trainedIn := map[string]int{}
	trainer := func(ctx context.Context, f *mammogram.Films) (*Detector, error) {
		mu.Lock()
		defer mu.Unlock()
		for _, name := range f.Names() {
			trainedIn[name]++
		}
		if f.Len() != 2*f.Patients() {
			return nil, errors.New("a patient was split")
		}
		return Train(ctx, f, Training{})
	}
	one := must(Cross(parallel.WithWorkers(t.Context(), 1), films, trainer, validate.CV{Folds: 4}))
	for _, name := range films.Names() {
		if trainedIn[name] != 3 {
			t.Errorf("%s trained %d of 4 folds", name, trainedIn[name])
		}
	}
	three := must(Cross(parallel.WithWorkers(t.Context(), 3), films, trainer, validate.CV{Folds: 4}))
	if !reflect.DeepEqual(one.ByImage, three.ByImage) {
		t.Error("the number of workers changed the marks")
	}
	leak := func(ctx context.Context, _ *mammogram.Films) (*Detector, error) { return Train(ctx, films, Training{}) }
	_, err := Cross(t.Context(), films, leak, validate.CV{Folds: 2})
	wantError(t, err, "Train it only on the films")
}

func TestDatasetLabelsCandidates(t *testing.T) {
	at := func(x, radius float64) candidate {
		outline := mammogram.Lesion{X: x, Y: 50, Radius: radius}.Outline()
		return candidate{mammogram.Mark{X: x, Y: 50, Outline: outline}, []float64{x}}
	}
	films := mammogram.Describe([]mammogram.Film{{
		Name:    "a",
		Lesions: []mammogram.Lesion{{X: 50, Y: 50, Radius: 20}},
		Ignored: []mammogram.Lesion{{X: 200, Y: 50, Radius: 20}},
	}})
	// The first outline overlaps the lesion by 0.16, and the second by 0.25.
	found := [][]candidate{{at(51, 8), at(52, 10), at(200, 10), at(300, 10)}}
	for method, want := range map[string][][]float64{methodBand: {{51}, {300}}, methodPaper: {{52}, {300}}} {
		c := &Candidates{search{Method: method}, []string{"place"}, films, []result{{candidates: found[0]}}}
		d := must(c.Dataset())
		if !reflect.DeepEqual(d.Rows(), want) || !slices.Equal(d.Truth(), []int{1, 0}) {
			t.Errorf("%s: the rows are %v, of classes %v", method, d.Rows(), d.Truth())
		}
	}
}

func TestABatchNamesEveryBadImage(t *testing.T) {
	good := film(0.8, false)
	flat := must(mammogram.NewImage(2, 1, make([]float64, 4)))
	other := flat.Clone()
	flat.Name, other.Name = "first", "second"
	_, err := Detect(t.Context(), must(mammogram.FilmsOf(flat, good, other)), Options{})
	wantError(t, err, "first: no breast", "second: no breast")
}

func TestBadArguments(t *testing.T) {
	for want, options := range map[string]Options{
		`"paper"`:                {Method: "papr"},
		"Threshold":              {Threshold: 74},
		"MaxMarks":               {MaxMarks: -1},
		"is empty":               {Detector: &Detector{}},
		"no detector is bundled": {Method: "bilateral"},
		"leave Method out":       {Detector: must(bundled(methodBand)), Method: "paper"},
	} {
		_, err := Detect(t.Context(), testFilms(), options)
		wantError(t, err, want)
	}
	_, err := Detect(t.Context(), nil, Options{})
	wantError(t, err, "no images")
	_, err = Train(t.Context(), testFilms(), Training{Features: []string{"circularty"}})
	wantError(t, err, `"circularity"`)
	_, err = Train(t.Context(), testFilms().Subset([]int{6, 7}), Training{})
	wantError(t, err, "has a mass")
	_, err = FindCandidates(t.Context(), testFilms().Subset([]int{0}), Options{Method: "bilateral"})
	wantError(t, err, "Paired")
}

func TestSweepAgreesWithTheCandidates(t *testing.T) {
	films := testFilms().Subset([]int{0, 1})
	table := must(SweepThreshold(t.Context(), films, []float64{0.74, 0.05}, []float64{4}))
	found := must(FindCandidates(t.Context(), films, Options{Method: "paper"}))
	on := must(must(found.Table()).Where("on", mammogram.OnNothing))
	// At a very low threshold, the whole breast is one region.
	if got := must(table.Column("false_marks")); got[0] != float64(on.Len())/2 || got[1] > 1 {
		t.Errorf("the false marks per image are %v, want %v and at most 1", got, float64(on.Len())/2)
	}
}
