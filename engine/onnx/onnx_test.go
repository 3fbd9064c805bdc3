package onnx

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/classifiers"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/model"
	"github.com/cadxlab/cadxlab/engine/pipeline"
	"github.com/cadxlab/cadxlab/engine/selection"
	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// study has a normal, a skewed, an offset, a constant, a duplicated and a yes-or-no feature,
// some missing values, and scanners. The same seed gives the same features for any classes.
func study(rows, classes, scanners int, spread float64) *data.Dataset {
	p := data.Parts{Features: make([][]float64, 6), Kept: []data.Column{{Name: "scanner"}}, Impute: true}
	random := seed.New(rows, "study")
	for i := range rows {
		shift, scanner := float64(i%2+i%3)/2, i%scanners
		normal := spread*random.NormFloat64() + shift + float64(scanner)
		skewed := math.Exp(2*spread*random.NormFloat64() + shift)
		offset := 1e6 + 1e-3*(random.NormFloat64()*(1+shift))
		for j, x := range []float64{normal, skewed, offset, 7, normal, float64(random.IntN(2))} {
			if random.IntN(15) == 0 {
				x = math.NaN()
			}
			p.Features[j] = append(p.Features[j], x)
		}
		p.Truth = append(p.Truth, i%classes)
		p.Kept[0].Text = append(p.Kept[0].Text, "scanner "+strconv.Itoa(scanner))
	}
	return must(data.New(p))
}

func models(ctx context.Context, classes int) map[string]model.Model {
	d := study(120, classes, 2, 1)
	trainers := map[string]data.Trainer{
		"evidence": func(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
			return bann.Train(ctx, d, bann.Options{Method: bann.Evidence, Hidden: 3, Outputs: bann.Independent})
		},
	}
	for _, name := range []string{"lda", "logistic", "lasso", "forest", "boosting", "ann", "bann"} {
		trainers[name] = must(classifiers.Trainer(name, classifiers.Settings{}))
	}
	inner := trainers["logistic"]
	if classes == 2 {
		inner = func(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
			return selection.Select(ctx, d, selection.Options{Count: 3, SkipEstimate: true})
		}
		trainers["selection"] = inner
	}
	trainers["pipeline"] = must(pipeline.New(pipeline.Prepare{Harmonise: "scanner", MaxCorrelation: 0.8}, inner))
	trained := map[string]model.Model{}
	for name, train := range trainers {
		trained[name+strconv.Itoa(classes)] = must(train(ctx, d)).(model.Model)
	}
	return trained
}

// writeTable stores columns as JSON, in which null is a missing value.
func writeTable(path string, d *data.Dataset) error {
	p := d.Parts()
	columns := map[string]any{"scanner": p.Kept[0].Text}
	for j, name := range p.Names {
		values := make([]*float64, d.Len())
		for i, x := range p.Features[j] {
			if !math.IsNaN(x) {
				values[i] = &x
			}
		}
		columns[name] = values
	}
	return os.WriteFile(path, must(json.Marshal(columns)), 0o600)
}

// The new rows are more widely spread than the training rows, and have a third scanner.
func TestOnnxruntimeGivesTheSameProbabilities(t *testing.T) {
	ctx := t.Context()
	folder := t.TempDir()
	fresh := study(200, 2, 3, 2)
	if exec.CommandContext(ctx, "python", "-c", "import onnx, onnxruntime").Run() != nil {
		sharedtest.Missing(t, "Python with onnx and onnxruntime, which .ci/tools installs,")
	}
	want := map[string][][]float64{}
	for _, classes := range []int{2, 3} {
		for name, m := range models(ctx, classes) {
			want[name] = must(m.Posterior(ctx, fresh))
			must(0, os.WriteFile(filepath.Join(folder, name+".onnx"), must(Encode(m)), 0o600))
		}
	}
	must(0, writeTable(filepath.Join(folder, "table.json"), fresh))
	python := exec.CommandContext(ctx, "python", "testdata/score.py", folder)
	python.Stderr = t.Output()
	var got map[string][][]float64
	must(0, json.Unmarshal(must(python.Output()), &got))
	for name, rows := range want {
		worst := 0.0
		for i, row := range rows {
			for k, p := range row {
				worst = max(worst, math.Abs(got[name][i][k]-p))
			}
		}
		if t.Logf("%s: %.1e", name, worst); !(worst <= 1e-5) {
			t.Errorf("%s differs by %v", name, worst)
		}
	}
}

func TestModelsWithNoGraphAreRefused(t *testing.T) {
	d := must(data.FromRows([][]float64{{1}, {2}, {3}, {4}}, []int{0, 0, 1, 1}))
	front := must(must(classifiers.Trainer("rules", classifiers.Settings{}))(t.Context(), d)).(model.Model)
	for want, m := range map[string]model.Model{".json": front, "empty": new(bann.Network)} {
		if _, err := Encode(m); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
