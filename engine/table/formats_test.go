package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func tableIn(t *testing.T, content string) string {
	t.Helper()
	f, err := LoadTable(t.Context(), written(t, content), Layout{})
	if err != nil {
		return err.Error()
	}
	return columnsOf(f) + " | " + strings.Join(f.Notes(), " ")
}

func TestARFF(t *testing.T) {
	const header = "% masses\n@RELATION 'a, b'\n\n@attribute grade {1,2,3}\n@attribute 'size, mm'\tREAL\n" +
		"@attribute note string\n@Attribute result{no, 'yes'}\n@data\n"
	for _, c := range []struct{ rows, want string }{
		{
			"1,4.5,'it\\'s, 5%',no % seen\r\n\r\n%\r\n3 , ?,\"x\",yes\r\n",
			"grade: 1 3; size, mm: 4.5 ; note: it's, 5% x; result: no yes |",
		},
		{"{1 4.5, 2 'a b'}\n{0 3,3 yes}\n", "grade: 1 3; size, mm: 4.5 0; note: a b 0; result: no yes |"},
		{"1\t4.5\tx\tno\n2 1 'y z' yes\n", "grade: 1 2; size, mm: 4.5 1; note: x y z; result: no yes |"},
		{"1,4.5,x,no\n1,4.5,no\n", "row 10 has 3 cells, but there are 4 attributes"},
		{"1,4.5,x,no,{2}\n", "row 9 ends in a weight"},
		{"{9 1}\n", `row 9 has "9" where`},
		{"{1 2", `row 9 has "" where`},
	} {
		rows, want := c.rows, c.want
		if got := tableIn(t, header+rows); !strings.Contains(got, want) {
			t.Errorf("got %s; want %s", got, want)
		}
	}
	got := loaded(t, header+"1,4.5,?,no\n2,1.5,?,yes\n", Options{})
	if want := "[grade size, mm] [[1 2] [4.5 1.5]] [no yes] [0 1] []"; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

func TestIMRMC(t *testing.T) {
	const ratings = "r1,c1,m,0.5\nr1,c2,m,3\nr2,c2,m,4\n"
	const truth = "truth,c1,truth,0\ntruth,c2,truth,1\n"
	const read = "reader: r1 r1 r2; case: c1 c2 c2; treatment: m m m; rating: 0.5 3 4; truth: 0 1 1 | " +
		"Read the file as iMRMC input."
	for _, c := range []struct{ content, want string }{
		{"A study, of two\nN0: 1\nN1:1\nNR: 2\nNM: 1\n\nBEGIN DATA:\n" + truth + ratings, read},
		{"N0:1,,,\r\nBEGIN DATA:,,,\r\n" + ratings + "-1,c1,0,0\r\n-1,c2,0,1\r\n", read},
		{"readerID,caseID,modalityID,score\n" + truth + ratings, read},
		{"NR: 3\nBEGIN DATA:\n" + truth + ratings, "The file states NR: 3, but has 2 readers."},
		{
			"BEGIN DATA:\n" + truth + ratings + "r2,c3,m,1\n",
			`row 7, column "case" holds "c3", which has no row of truth`,
		},
		{"BEGIN DATA:\n" + truth + "truth,c1,truth,1\n" + ratings, `gives case "c1" a second truth`},
	} {
		content, want := c.content, c.want
		if got := tableIn(t, content); !strings.HasSuffix(got, want) && (want == read || !strings.Contains(got, want)) {
			t.Errorf("got %s; want %s", got, want)
		}
	}
	if got := loaded(t, "BEGIN DATA:\n"+truth+ratings, Options{}); got != "[] [] [0 1] [0 1 1] [c1 c2 c2]" {
		t.Error(got)
	}
}

// The file's own first lines give these counts.
func TestVIPERAsIMRMCInput(t *testing.T) {
	d := must(Load(t.Context(), sharedtest.Path(t, "data/readers/viper_imrmc.csv"), Options{}))
	if readers := must(must(d.Table()).GroupBy("reader")).Len(); d.Cases() != 347+72 || readers != 20 ||
		len(d.Notes()) != 1 {
		t.Errorf("there are %d cases and %d readers, with the notes %q", d.Cases(), readers, d.Notes())
	}
}

// pyarrow 25 wrote these values: once with dictionaries in two row groups, and once with
// plain pages of version 2, zstd and Spark's timestamps.
func TestParquetOfAnotherWriter(t *testing.T) {
	const want = "patient: 007 012  007; size: 12.5  -0.125 1500; age: 54 61  70; count: 4000000000 1 2 3; " +
		"accession: 9007199254740993 2 3 ; single: 0.5 1.5 2.5 ; half: 0.5 -1.5 2 65504; dose: 1.1 -0.05  3; " +
		"flag: true false  true; site: North South North ; born: 1958-03-12  1970-01-01 2000-02-29; " +
		"seen: 2024-01-31 06:30:00 2024-02-01  ; empty:    ; spacing:     | "
	for _, name := range []string{"pyarrow.parquet", "pyarrow-v2.parquet"} {
		content := string(must(os.ReadFile(filepath.Join("testdata", name))))
		for _, content := range []string{content, gzipped(content)} {
			if got := tableIn(t, content); !strings.HasPrefix(got, want) ||
				!strings.Contains(got, `"spacing" holds lists`) {
				t.Errorf("%s gives\n%s; want\n%s", name, got, want)
			}
		}
		if sizes := must(must(Read(t.Context(), written(t, content), Layout{})).Numbers(1)); fmt.Sprint(
			sizes,
		) != "[12.5 NaN -0.125 1500]" {
			t.Errorf("the sizes are %v", sizes)
		}
		if got := tableIn(t, content[:len(content)-9]); !strings.Contains(got, "damaged") {
			t.Errorf("a short file gives %s", got)
		}
	}
	if got := tableIn(t, "PAR1,PAR2\n1,2\n"); got != "PAR1: 1; PAR2: 2 | " {
		t.Error(got)
	}
}

func TestSavedTablesComeBack(t *testing.T) {
	const rows = 5000
	random := seed.New(1, "saved")
	numbers, labels := make([]float64, rows), make([]string, rows)
	counts, flags := make([]int, rows), make([]bool, rows)
	for i := range rows {
		numbers[i] = []float64{random.NormFloat64(), math.NaN(), 1e-300, math.Inf(1)}[random.IntN(4)]
		labels[i] = []string{"", "007", `a "b", c`, "σ <_x0041_>"}[random.IntN(4)]
		counts[i], flags[i] = random.IntN(1<<40)-9, i%3 == 0
	}
	f := must(
		frame.New(
			frame.Numbers("z, mm", numbers),
			frame.Text("label", labels),
			frame.Ints("count", counts),
			frame.Bools("a", flags),
		),
	)
	for _, name := range []string{"t.parquet", "t.csv", "t.xlsx"} {
		path := filepath.Join(t.TempDir(), name)
		must(0, Save(t.Context(), path, f))
		if !strings.EqualFold(
			columnsOf(must(LoadTable(t.Context(), path, Layout{}))),
			columnsOf(f),
		) { // a workbook has TRUE
			t.Errorf("%s differs", name)
		}
	}
}

func TestAnEmptyCellWithoutAReferenceKeepsItsPlace(t *testing.T) {
	cell := func(text string) string { return `<c t="inlineStr"><is><t>` + text + `</t></is></c>` }
	sheet := "<worksheet><sheetData><row>" + cell("grade") + cell("age") + cell("y") + "</row>" +
		`<row><c><v>1</v></c><c><v>50</v></c><c><v>0</v></c></row>` +
		`<row><c s="1"/><c><v>52</v></c><c><v>1</v></c></row>` +
		`<row><c r="B4"/><c><v>1</v></c></row></sheetData></worksheet>`
	if got := tableIn(t, withSheet(sheet)); got != "grade: 1  ; age: 50 52 ; y: 0 1 1 | " {
		t.Error(got)
	}
}

func TestLetterCaseDoesNotCountInAWorkbooksParts(t *testing.T) {
	book := notedBook("Data")
	for _, inLinksToo := range []bool{false, true} {
		var packed bytes.Buffer
		w := zip.NewWriter(&packed)
		for _, part := range must(zip.NewReader(strings.NewReader(book), int64(len(book)))).File {
			content := string(must(io.ReadAll(must(part.Open()))))
			if inLinksToo {
				content = strings.ReplaceAll(content, "xl/workbook.xml", "xl/Workbook.xml")
			}
			must(io.WriteString(must(w.Create(strings.ToUpper(part.Name))), content))
		}
		must(0, w.Close())
		if got := loaded(t, packed.String(), Options{}); got != cleanResult {
			t.Error(got)
		}
	}
}

func TestNoCellThatNeedsCareIsOverlooked(t *testing.T) {
	const usual = "(P0123456789_az~AZ"
	for b := range 256 {
		for at := range len(usual) {
			cells := usual[:at] + string([]byte{byte(b)}) + usual[at:]
			if got, want := anyNeedsCare(cells), needsCare(cells); got != want {
				t.Errorf("%q gives %v; want %v", cells, got, want)
			}
		}
	}
	if !anyNeedsCare(usual + uncalculated + usual) {
		t.Error("a formula without a result was overlooked")
	}
}
