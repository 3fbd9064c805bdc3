package modelfile

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/classifiers"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/model"
	"github.com/cadxlab/cadxlab/engine/npga"
	"github.com/cadxlab/cadxlab/engine/pipeline"
	"github.com/cadxlab/cadxlab/engine/selection"
	"github.com/cadxlab/cadxlab/engine/trees"
)

var addFixtures = flag.Bool("add-fixtures", false, "write the fixtures that testdata lacks")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// patients have two rows each, three features and a scanner.
func patients(classes int) *data.Dataset {
	p := data.Parts{Features: make([][]float64, 3), Kept: []data.Column{{Name: "scanner"}}}
	for i := range 60 {
		class := i / 2 % classes
		for j := range p.Features {
			p.Features[j] = append(p.Features[j], math.Round(100*math.Sin(float64(i*i*(j+1))))/100+0.4*float64(class*j))
		}
		p.Truth = append(p.Truth, class)
		p.Case = append(p.Case, "patient-"+strconv.Itoa(i/2))
		p.Kept[0].Text = append(p.Kept[0].Text, []string{"A", "B"}[i/30])
	}
	return must(data.New(p))
}

// everyModel trains one of each kind.
func everyModel(t *testing.T, d *data.Dataset) map[string]model.Model {
	models := map[string]model.Model{}
	for _, name := range classifiers.Names() {
		if name != "rules" || len(d.Classes()) == 2 {
			trainer := must(classifiers.Trainer(name, classifiers.Settings{Quick: true}))
			models[name] = must(trainer(t.Context(), d)).(model.Model)
		}
	}
	steps := pipeline.Prepare{Harmonise: "scanner", MaxCorrelation: 0.9}
	lda := must(classifiers.Trainer("lda", classifiers.Settings{}))
	models["pipeline"] = must(pipeline.Train(t.Context(), d, steps, lda))
	models["boosting"] = must(trees.TrainBoosting(t.Context(), d, trees.Boosting{Rounds: 5}))
	models["forest"] = must(trees.TrainForest(t.Context(), d, trees.Forest{Trees: 5}))
	if len(d.Classes()) == 2 {
		models["member"] = must(models["rules"].(*npga.Front).At(0.8))
		models["selection"] = must(selection.Select(t.Context(), d, selection.Options{Count: 2, SkipEstimate: true}))
	}
	return models
}

func TestEveryModelComesBackWithItsScoresAndWhatItSaw(t *testing.T) {
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "model.json")
	for _, classes := range []int{2, 3} {
		all := patients(classes)
		fit, _, _ := all.Split(0.7, 1)
		for name, m := range everyModel(t, fit) {
			if err := Save(path, m); err != nil {
				t.Fatal(name, err)
			}
			loaded, text := must(Load(ctx, path)), must(os.ReadFile(path))
			got, want := must(loaded.Score(ctx, all)), must(m.Score(ctx, all))
			if !slices.Equal(got.Value, want.Value) || !slices.Equal(got.Notes, want.Notes) {
				t.Errorf("%s: the scores changed", name)
			}
			if !slices.Equal(got.Seen, data.SeenIn(fit).Rows(all)) {
				t.Errorf("%s: it has seen %v", name, got.Seen)
			}
			if strings.Contains(string(text), "patient-") {
				t.Errorf("%s: the file names a patient", name)
			}
			if string(must(loaded.MarshalJSON()))+"\n" != string(text) {
				t.Errorf("%s: a second saving differs", name)
			}
		}
	}
}

func TestStoredFilesKeepTheirScores(t *testing.T) {
	ctx, d := t.Context(), patients(2)
	if *addFixtures {
		for _, m := range everyModel(t, d) {
			h := model.HeaderOf(must(m.MarshalJSON()))
			name := "../../testdata/formats/models/" +
				strings.TrimPrefix(h.Format, "cadxlab-") + "-v" + strconv.Itoa(h.Version)
			if _, err := os.Stat(name + ".json"); err != nil {
				score := strconv.FormatFloat(must(m.Score(ctx, d)).Value[7], 'g', -1, 64)
				must(0, Save(name+".json", m))
				must(0, os.WriteFile(name+".score", []byte(score+"\n"), 0o644))
			}
		}
	}
	formats := map[string]bool{}
	for _, path := range must(filepath.Glob("../../testdata/formats/models/*.json")) {
		stored := must(os.ReadFile(strings.TrimSuffix(path, ".json") + ".score"))
		want := must(strconv.ParseFloat(strings.TrimSpace(string(stored)), 64))
		if got := must(must(Load(ctx, path)).Score(ctx, d)).Value[7]; math.Abs(got-want) > 1e-5 {
			t.Errorf("%s gives %v, and gave %v", path, got, want)
		}
		formats[model.HeaderOf(must(os.ReadFile(path))).Format] = true
	}
	for name, m := range everyModel(t, d) {
		if !formats[model.HeaderOf(must(m.MarshalJSON())).Format] {
			t.Errorf("%s has no fixture; run with -add-fixtures", name)
		}
	}
	for _, path := range []string{"../../testdata/formats/network-v1.json", "../../testdata/formats/front-v1.json"} {
		if m, err := Load(ctx, path); err != nil || len(m.Names()) == 0 {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestOtherFilesAreRefusedByName(t *testing.T) {
	good := string(must(os.ReadFile("../../testdata/formats/models/linear-v1.json")))
	for want, text := range map[string]string{
		"cut short":    good[:len(good)/2],
		"not a saved":  `[{"x": 1}]`,
		"upgrade":      strings.Replace(good, `"version":1`, `"version":2`, 1),
		"this release": `{"format": "cadxlab-transformer", "version": 1}`,
		"loadDetector": `{"format": "cadxlab detector", "version": 1}`,
		"damaged":      strings.Replace(good, `"sd":[`, `"sd":[1,`, 1),
	} {
		if _, err := Decode([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// A file in which a number has changed is refused, or else scores without a panic.
func TestChangedNumbersNeverPanic(t *testing.T) {
	const changes = 150
	d, number := patients(2), regexp.MustCompile(`[:\[,] ?-?[0-9][0-9.e-]*`)
	for _, path := range must(filepath.Glob("../../testdata/formats/models/*.json")) {
		text := string(must(os.ReadFile(path)))
		spans := number.FindAllStringIndex(text, -1)
		for i := range min(changes, len(spans)) {
			span := spans[i*len(spans)/min(changes, len(spans))]
			with := []string{"-1", "0", "1000000", "1,1"}[i%4]
			if m, err := Decode([]byte(text[:span[0]+1] + with + text[span[1]:])); err == nil {
				_, _ = m.Score(t.Context(), d)
			}
		}
	}
}
