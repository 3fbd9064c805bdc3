package study

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/roc"
)

func TestAJournalOfFormat1GivesTheTableThatItsSweepSaved(t *testing.T) {
	table, path := must(Load(t.Context(), "../../testdata/formats/journal-1")), filepath.Join(t.TempDir(), "table.csv")
	if err := frame.Save(t.Context(), path, table); err != nil {
		t.Fatal(err)
	}
	got, want := string(must(os.ReadFile(path))), string(must(os.ReadFile("../../testdata/formats/journal-1.csv")))
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	for i, curve := range must(roc.Curves(table, "curve")) {
		row := must(table.Row(i))
		if curve.Low != row["low"] ||
			fmt.Sprintf("%.12f", must(curve.Partial(0, 0.5))) != fmt.Sprintf("%.12f", row["partial"]) {
			t.Errorf("the curve %v is not the one behind %v", curve, row)
		}
	}

	// A published study must keep its seeds in later releases.
	again := must(Run(t.Context(), Plan{
		Grid: Grid{"n": {20, 30}, "kind": {"a", "σ"}, "flag": {true}}, Repeats: 2,
		Options: Options{Seed: 3, Common: []string{"kind"}},
		Trial: func(_ context.Context, t Trial) (frame.Row, error) {
			return frame.Row{"word": fmt.Sprint("w", t.SeedFor("word"))}, nil
		},
	}))
	same(t, again, must(table.Select(again.Names()...)))
}

func TestLoadSortsPointsByValue(t *testing.T) {
	p := newProbe(t.TempDir())
	p.Grid, p.Repeats = Grid{"n": {10, -0.5, 2, -3, 0}, "kind": {"ab", "a", "a\x00"}}, 1
	table := must(p.run(t.Context()))
	same(t, must(Load(t.Context(), p.Journal)), must(table.Sort("kind", "n")))
	if !slices.Equal(must(table.Head(2).Column("n")), []float64{10, -0.5}) {
		t.Error("a sweep did not keep its grid's order")
	}
}

func TestLoadNamesWhatItCannotFind(t *testing.T) {
	for want, arguments := range map[string][]string{
		"cannot read the journal": {"testdata/absent"},
		"no finished trial":       {t.TempDir()},
		`unknown key "x"`:         {"../../testdata/formats/journal-1", "x"},
	} {
		if _, err := Load(t.Context(), arguments[0], arguments[1:]...); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q lacks %q", fmt.Sprint(err), want)
		}
	}
}
