package modelfile

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/classifiers"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/explain"
	"github.com/cadxlab/cadxlab/engine/model"
	"github.com/cadxlab/cadxlab/engine/onnx"
	"github.com/cadxlab/cadxlab/engine/pipeline"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// awkwardTable is tiny, with tied, constant, duplicated, missing, wild, huge and tiny values.
func awkwardTable(random *rand.Rand) *data.Dataset {
	classes := 2 + random.IntN(2)
	p := data.Parts{Impute: true, Truth: make([]int, classes+random.IntN(25))}
	scanners, grouped := make([]string, len(p.Truth)), random.IntN(2) == 0
	for i := range p.Truth {
		p.Truth[i], scanners[i] = i%classes, strconv.Itoa(random.IntN(2))
		if grouped {
			p.Case = append(p.Case, strconv.Itoa(random.IntN(12)))
		}
	}
	p.Kept = []data.Column{{Name: "scanner", Text: scanners}}
	for range 1 + random.IntN(4)*random.IntN(10) {
		levels, unit := 1+random.IntN(3)*random.IntN(20), []float64{1, -1e100, 1e-100}[random.IntN(3)]
		feature := make([]float64, len(p.Truth))
		for i := range feature {
			odd := map[int]float64{0: math.NaN(), 1: math.NaN(), 2: 9999}[random.IntN(30)]
			feature[i] = unit * (float64(random.IntN(levels)) + odd)
		}
		p.Features = append(p.Features, slices.Repeat([][]float64{feature}, 1+random.IntN(2))...)
	}
	return must(data.New(p))
}

func TestAwkwardTablesGiveAWholeModelOrTheCause(t *testing.T) {
	ctx, random := t.Context(), seed.New(1, "awkward")
	names := []string{"lda", "logistic", "ridge", "lasso", "elastic", "forest", "boosting"}
	for run := range 140 {
		d, name := awkwardTable(random), names[run%len(names)]
		trainer := must(classifiers.Trainer(name, classifiers.Settings{Quick: name == "forest"}))
		if run%3 == 0 {
			trainer = must(pipeline.New(pipeline.Prepare{Harmonise: "scanner", MaxCorrelation: 0.95}, trainer))
		}
		c, err := trainer(ctx, d)
		if err != nil {
			named := func(cause string) bool { return strings.Contains(err.Error(), cause) }
			if !slices.ContainsFunc([]string{"too few cases", "constant", "training rows"}, named) {
				t.Errorf("run %d, %s: %v", run, name, err)
			}
			continue
		}
		loaded := must(Decode(must(model.Marshal(c))))
		must(onnx.Encode(loaded))
		e := must(explain.Explain(ctx, loaded, d, explain.Options{References: 3}))
		for i, p := range must(c.Score(ctx, d)).Value {
			total := e.Baseline
			for _, part := range e.Parts[i] {
				total += part
			}
			if !(p >= 0 && p <= 1 && math.Abs(total-p) < 1e-9) {
				t.Errorf("run %d, %s: row %d scores %v, and its parts add up to %v", run, name, i, p, total)
				break
			}
		}
	}
}
