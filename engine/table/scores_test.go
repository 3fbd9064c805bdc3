package table_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// study has 60 patients at three sites, with two rows each, and a column that is also named "fold".
func study(ctx context.Context, classes int) *data.Dataset {
	random := seed.New(1, "study")
	var rows []frame.Row
	for i := range 120 {
		patient := i / 2
		rows = append(rows, frame.Row{
			"patient": fmt.Sprintf("%03d", patient), "site": string("ABC"[patient/20]),
			"fold": i % 4, "truth": patient % classes,
			"x": random.NormFloat64() + float64(patient%classes), "y": random.NormFloat64(),
		})
	}
	return must(table.Dataset(ctx, must(frame.FromRows(rows...)), table.Options{Keep: []string{"site"}}))
}

func lda(ctx context.Context, d *data.Dataset) (data.Classifier, error) {
	return classify.TrainLDA(ctx, d)
}

func interval(ctx context.Context, s data.Scores) string {
	if len(s.Classes) > 2 {
		s = must(s.Versus("2", "0"))
	}
	c := must(roc.NewContext(ctx, s, roc.Options{}))
	return fmt.Sprintf("%.12g", []float64{c.AUC, c.SE, c.Low, c.High})
}

func TestSavedScoresGiveTheSameIntervals(t *testing.T) {
	ctx := t.Context()
	two, three := study(ctx, 2), study(ctx, 3)
	fit, held, _ := two.Split(0.5, 1)
	for name, s := range map[string]data.Scores{
		"folds.csv":       must(validate.CrossValidate(ctx, two, lda, validate.CV{})),
		"repeats.parquet": must(validate.CrossValidate(ctx, two, lda, validate.CV{Repeats: 3})),
		"sites.xlsx":      must(validate.CrossValidate(ctx, two, lda, validate.CV{By: "site"})),
		"three.tsv":       must(validate.CrossValidate(ctx, three, lda, validate.CV{Repeats: 2})),
		"held.csv":        must(must(must(lda(ctx, fit)).Score(ctx, held)).Rescale(0.01)),
		"apparent.csv":    must(must(lda(ctx, two)).Score(ctx, two)),
		"column.csv":      must(two.Scores("x")),
	} {
		path := filepath.Join(t.TempDir(), name)
		must(0, table.SaveScores(ctx, path, s))
		back := must(table.LoadScores(ctx, path))
		fields := func(s data.Scores) string {
			return fmt.Sprint(
				s.Value,
				s.Truth,
				s.Case,
				s.Classes,
				s.Posterior,
				s.LogOdds,
				s.Source,
				s.Row,
				s.Prior,
				s.Seen,
				s.Prevalence,
				s.Notes,
				must(s.Table()).Names(),
			)
		}
		if fields(back) != fields(s) {
			t.Errorf("%s gives\n%s; want\n%s", name, fields(back), fields(s))
		}
		for _, part := range []func(data.Scores) (data.Scores, error){
			func(s data.Scores) (data.Scores, error) { return s, nil },
			func(s data.Scores) (data.Scores, error) { return s.Where("site", "A", "B") },
			func(s data.Scores) (data.Scores, error) { return s.Except("fold", "0") },
		} {
			if got, want := interval(ctx, must(part(back))), interval(ctx, must(part(s))); got != want {
				t.Errorf("%s gives %s; want %s", name, got, want)
			}
		}
	}
}

func TestWhereKeepsTheCases(t *testing.T) {
	ctx := t.Context()
	d := study(ctx, 2)
	chosen := must(must(d.Scores("x")).Where("site", "a"))
	if got, want := interval(ctx, chosen), interval(ctx, must(must(d.Where("site", "A")).Scores("x"))); got != want {
		t.Errorf("got %s; want %s", got, want)
	}
	if bare := must(data.NewScores(chosen.Value, chosen.Truth)); interval(ctx, bare) == interval(ctx, chosen) {
		t.Error("the cases made no difference")
	}
}

// The file is never written again. By its columns "score" and "truth", 269 of 400 pairs are in order.
func TestScoresOfVersion1(t *testing.T) {
	const path = "../../testdata/formats/scores-1.csv"
	s := must(table.LoadScores(t.Context(), path))
	refits := must(s.Variants().Refits(t.Context()))
	got := fmt.Sprint(
		s.Len(),
		s.Case[:1],
		s.Validation.Names,
		refits.WithoutNext.Len(),
		must(roc.NewContext(t.Context(), s, roc.Options{})).AUC,
	)
	if want := "40 [000] [1 2 3 4] 40 0.6725"; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
	content := string(must(os.ReadFile(path)))
	lines := strings.SplitAfter(content, "\n")
	for want, edited := range map[string]string{
		"upgrade it":                 strings.Replace(content, `""version"":1`, `""version"":2`, 1),
		"described the scores is go": lines[0] + strings.Join(lines[2:], ""),
		"41 rows, but 40 were saved": content + lines[5],
		"make them agree":            strings.Replace(content, "\n001,1,", "\n001,0,", 1),
		"another program's scores":   "score,truth\n0.5,1\n0.25,0\n",
	} {
		path := filepath.Join(t.TempDir(), "edited.csv")
		must(0, os.WriteFile(path, []byte(edited), 0o600))
		if _, err := table.LoadScores(t.Context(), path); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}

func TestSavedScoresMayHaveTheirHeaderRespelt(t *testing.T) {
	ctx := t.Context()
	path := filepath.Join(t.TempDir(), "scores.csv")
	respelt := func(s data.Scores, respell func(string) string) (data.Scores, error) {
		must(0, table.SaveScores(ctx, path, s))
		header, rows, _ := strings.Cut(string(must(os.ReadFile(path))), "\n")
		must(0, os.WriteFile(path, []byte(respell(header)+"\n"+rows), 0o600))
		return table.LoadScores(ctx, path)
	}
	replacing := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	spelt := func(s data.Scores) string {
		rows := must(s.Table())
		return fmt.Sprint(interval(ctx, s), s.Posterior, s.Case, s.Row, rows.Names(), must(rows.Text("fold_")))
	}
	s := must(validate.CrossValidate(ctx, study(ctx, 3), lda, validate.CV{Repeats: 2}))
	for _, respell := range []func(string) string{strings.ToUpper, replacing(" ", "_"), replacing(" ", ".")} {
		if got, want := spelt(must(respelt(s, respell))), spelt(s); got != want {
			t.Errorf("got %s; want %s", got, want)
		}
	}

	// A kept column must never stand in for one of the scores' own.
	rated := must(must(study(ctx, 2).Table()).Rename("y", "Score"))
	beside := must(must(table.Dataset(ctx, rated, table.Options{Keep: []string{"Score"}})).Scores("x"))
	if back := must(respelt(beside, replacing())); !slices.Equal(back.Value, beside.Value) {
		t.Errorf("got %v; want %v", back.Value, beside.Value)
	}
	for _, c := range []struct {
		scores  data.Scores
		respell func(string) string
		want    string
	}{
		{s, replacing(",fold,", ",other,"), `"fold" is gone`},
		{beside, replacing(",score,", ",other,"), `"score" is gone`},
		{beside, replacing(",score,", ",Score,"), `"score" is gone`},
		{beside, strings.ToUpper, `which column was saved as "score"`},
	} {
		if _, err := respelt(c.scores, c.respell); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v; want %s", err, c.want)
		}
	}
}

func ExampleDataset() {
	visits, _ := frame.New(frame.Numbers("size", []float64{12.5, 8}), frame.Numbers("days", []float64{400, 900}))
	visits, _ = visits.With("early", func(r frame.Row) (bool, error) {
		days, err := r.Float("days")
		return days < 730, err
	})
	d, _ := table.Dataset(context.Background(), visits, table.Options{Truth: "early"})
	fmt.Println(d.Names(), d.Truth())
	// Output: [size] [1 0]
}
