package detect

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/validate"
)

func quickTraining() Training {
	return Training{Method: "band", Hidden: 1, Features: []string{"band_index"}}
}

// The even images are the left breasts of the patients whose right ones are odd.
func TestADetectorKnowsItsPatients(t *testing.T) {
	films, path := testFilms(), filepath.Join(t.TempDir(), "detector.json")
	if err := Save(path, must(Train(t.Context(), films.Subset([]int{0, 2, 4}), quickTraining()))); err != nil {
		t.Fatal(err)
	}
	d := must(Load(t.Context(), path))
	marks := must(Detect(t.Context(), films.Subset([]int{1, 3, 8, 9}), Options{Detector: d}))
	if want := []string{films.Names()[1], films.Names()[3]}; !slices.Equal(marks.Seen, want) {
		t.Errorf("seen: %v, want %v", marks.Seen, want)
	}
	if _, err := froc.New(t.Context(), marks, froc.Options{}); !errors.Is(err, data.ErrLeak) {
		t.Errorf("a mix of seen and unseen patients gives %v", err)
	}
	seen := must(froc.New(t.Context(), must(marks.Select(marks.Seen...)), froc.Options{}))
	row := must(must(froc.Tabulate(t.Context(), []*froc.Curve{must(seen.Named("mine"))})).Text("curve"))
	if !strings.Contains(seen.String(), "apparent") || row[0] != "mine (apparent)" {
		t.Errorf("seen patients give %q and %q", seen, row)
	}
	if must(froc.New(t.Context(), must(marks.Unseen()), froc.Options{})).Apparent {
		t.Error("unseen patients are apparent")
	}
	renamed := must(films.At(t.Context(), 0))
	renamed.Name, renamed.Patient = "copy", "someone else"
	if got := must(Detect(t.Context(), must(mammogram.FilmsOf(renamed)), Options{Detector: d})).Seen; len(got) != 1 {
		t.Errorf("a renamed training image gives %v", got)
	}

	rights := films.Subset([]int{1, 3, 5, 9, 11})
	fixed := func(context.Context, *mammogram.Films) (*Detector, error) { return d, nil }
	if _, err := Cross(t.Context(), rights, fixed, validate.CV{Folds: 2}); !errors.Is(err, data.ErrLeak) {
		t.Errorf("folds of the other breasts give %v", err)
	}
	if got := must(Cross(t.Context(), rights, fixed, validate.CV{Folds: 2, Apparent: true})); len(got.Seen) != 5 {
		t.Errorf("with Apparent, the marks have seen %v", got.Seen)
	}
	_, err := Cross(t.Context(), rights, fixed, validate.CV{Repeats: 3})
	wantError(t, err, "Repeats")
}

func TestAClassifierOfCandidatesKnowsItsPatients(t *testing.T) {
	found := must(FindCandidates(t.Context(), testFilms().Subset([]int{0, 1, 2, 3, 4, 5, 6, 7}), Options{}))
	fit, held := found.subset([]int{0, 1, 2, 3, 6, 7}), found.subset([]int{4, 5})
	lda := must(classify.TrainLDA(t.Context(), must(must(fit.Dataset()).Select("band_index", "conspicuity"))))
	for c, want := range map[*Candidates]int{fit: 6, held: 0, found: 6} {
		if got := must(c.Classify(t.Context(), lda)).Seen; len(got) != want {
			t.Errorf("of %v it has seen %v, want %d images", c.films.Names(), got, want)
		}
	}
}
