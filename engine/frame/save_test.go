package frame

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func saved(t *testing.T, name string, f *Frame) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := Save(t.Context(), path, f); err != nil {
		t.Fatal(err)
	}
	return string(must(os.ReadFile(path)))
}

func TestSavedTextKeepsEveryDigit(t *testing.T) {
	curve := threeQuarters{}
	f := must(FromRows(
		Row{"a": math.Nextafter(0.3, 1), "b": `say "σ", twice`, "c": true, "d": curve},
		Row{"a": 281474976710655}, Row{"a": -1e-300}, Row{"a": math.Inf(1)}, Row{"a": math.NaN()}))
	for name, want := range map[string]string{
		"t.CSV": "a,b,c,d\n0.30000000000000004,\"say \"\"σ\"\", twice\",true,0.75\n" +
			"281474976710655,,,\n-1e-300,,,\nInf,,,\n,,,\n",
		"t.json": `[
{"a":0.30000000000000004,"b":"say \"σ\", twice","c":true,` +
			`"d":{"auc":0.75,"fpf":[0,0,1],"high":0.75,"low":0.75,"se":0,"tpf":[0,0.5,1]}},
{"a":281474976710655,"b":"","c":null,"d":null},
{"a":-1e-300,"b":"","c":null,"d":null},
{"a":"Inf","b":"","c":null,"d":null},
{"a":null,"b":"","c":null,"d":null}
]
`} {
		if got := saved(t, name, f); got != want {
			t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
		}
	}
	if got := saved(t, "t.json", f.Head(0)); got != "[\n]\n" {
		t.Errorf("an empty table is %q", got)
	}
}

func TestTextNeverBecomesAFormula(t *testing.T) {
	text := []string{"=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "a;=1", "-0.5", "a-b=c", "007"}
	f := must(New(Text("=head", text)))
	want := "'=head\n'=1+1\n'+A1\n'-2+3\n'@SUM(A1)\n\"\t'=1\"\n' =1\na;'=1\n-0.5\na-b=c\n007\n"
	if got := saved(t, "t.csv", f); got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	book := must(excelize.OpenReader(strings.NewReader(saved(t, "t.xlsx", f))))
	for i, want := range append([]string{"=head"}, text...) {
		cell := must(excelize.CoordinatesToCellName(1, i+1))
		got, formula := must(book.GetCellValue("Sheet1", cell)), must(book.GetCellFormula("Sheet1", cell))
		if got != want || formula != "" {
			t.Errorf("%s holds %q and the formula %q, want the text %q", cell, got, formula, want)
		}
	}
}

func TestWhatASheetWouldCutIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.xlsx")
	for _, c := range []Column{Text("a", []string{strings.Repeat("x", 40_000)}), Numbers("a", make([]float64, 1<<20))} {
		err := Save(t.Context(), path, must(New(c)))
		if err == nil || !strings.Contains(err.Error(), "save it as .csv") {
			t.Errorf("got %v", err)
		}
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("a refused table left a file")
	}
}
