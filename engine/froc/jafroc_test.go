package froc

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/cadxlab/cadxlab/engine/table"
)

// workbookOf writes sheets that are given as a name, then rows parted by spaces, with bars between cells.
func workbookOf(t *testing.T, sheets ...string) string {
	t.Helper()
	book := excelize.NewFile()
	for _, sheet := range sheets {
		rows := strings.Fields(sheet)
		must(book.NewSheet(rows[0]))
		for i, row := range rows[1:] {
			cells := strings.Split(row, "|")
			must(0, book.SetSheetRow(rows[0], fmt.Sprint("A", i+1), &cells))
		}
	}
	path := filepath.Join(t.TempDir(), "study.xlsx")
	must(0, book.SaveAs(path))
	return path
}

const (
	jafrocTruth = "Truth CaseID|LesionID|Weight 1|0|0 2|0|0 3|1|1 4|1|1"
	jafrocTP    = "TP ReaderID|ModalityID|CaseID|LesionID|TP_Rating 1|1|3|1|2 1|1|4|1|4"
	jafrocFP    = "FP ReaderID|ModalityID|CaseID|FP_Rating 1|1|1|3 1|1|2|5"
)

// Of the four pairs of a lesion (2, 4) and a normal case (3, 5), the lesion wins one.
func TestAJAFROCWorkbookKeepsItsFalseMarks(t *testing.T) {
	renamed := strings.NewReplacer("TP", "LL", "FP", "NL", "Truth", "TRUTH").Replace
	for _, c := range []struct {
		path    string
		options RatingTable
	}{
		{workbookOf(t, jafrocTP, jafrocFP, jafrocTruth), RatingTable{}},
		{workbookOf(t, renamed(jafrocTruth), renamed(jafrocFP), renamed(jafrocTP)), RatingTable{}},
		{workbookOf(t, jafrocTP, jafrocFP+" 1|1|3|-Inf", jafrocTruth), RatingTable{}},
		{
			workbookOf(t, jafrocTP, jafrocFP, jafrocTruth),
			RatingTable{Rating: "TP_Rating", Layout: table.Layout{Sheet: "TP"}},
		},
		{
			workbookOf(t, jafrocTP, jafrocFP, jafrocTruth),
			RatingTable{Rating: "FP_Rating", Layout: table.Layout{Sheet: "FP"}},
		},
	} {
		curve := must(New(t.Context(), must(LoadRatings(t.Context(), c.path, c.path, c.options)), Options{}))
		if curve.WeightedAFROC != 0.25 || curve.FalseMarks != 2 {
			t.Errorf("%+v gives %v with %d false marks", c.options, curve.WeightedAFROC, curve.FalseMarks)
		}
	}
}

func TestAJAFROCWorkbookSaysWhoReadWhat(t *testing.T) {
	const split = "Truth CaseID|LesionID|Weight|ReaderID|ModalityID|Paradigm " +
		"1|0|0|1,2|1,2|FROC 2|0|0|1|1,2|SPLIT-PLOT-C 3|1|1|1,2|1,2| 4|1|1|1|1,2|"
	for _, c := range []struct{ truth, falseMarks, reader, want string }{
		{split, jafrocFP, "1", "0 rated marks on 4 cases with 2 lesions; ModalityID 2; ReaderID 1"},
		{split, jafrocFP, "2", "0 rated marks on 2 cases with 1 lesions; ModalityID 2; ReaderID 2"},
		{jafrocTruth, jafrocFP + " 2|2|1|1", "1", "0 rated marks on 4 cases with 2 lesions; ModalityID 2; ReaderID 1"},
	} {
		path := workbookOf(t, jafrocTP, c.falseMarks, c.truth)
		second := must(must(LoadRatings(t.Context(), path, path, RatingTable{})).Where("treatment", "2"))
		if got := must(second.Where("reader", c.reader)).String(); got != c.want {
			t.Errorf("got %q; want %q", got, c.want)
		}
	}
	for want, sheets := range map[string][]string{
		"does not list those": {jafrocTP, jafrocFP + " 2|1|2|1", split},
		`has only "TP"`:       {jafrocTP, jafrocTruth},
		"names no lesion":     {jafrocTP + " 1|1|1|0|3", jafrocFP, jafrocTruth},
		`sheet "FP" of `:      {jafrocTP, jafrocFP + " 1|1|9|3", jafrocTruth},
		"<nil>":               {jafrocTP, "FP", jafrocTruth},
	} {
		path := workbookOf(t, sheets...)
		if _, err := LoadRatings(t.Context(), path, path, RatingTable{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}

func TestTheTrueMarksAloneAreRefused(t *testing.T) {
	marks := filepath.Join(t.TempDir(), "tp.csv")
	must(0, os.WriteFile(marks, []byte("CaseID,LesionID,TP_Rating\n3,1,2\n4,1,4\n"), 0o600))
	_, err := LoadRatings(t.Context(), marks, workbookOf(t, jafrocTruth), RatingTable{})
	if !strings.Contains(fmt.Sprint(err), "no sheet FP") {
		t.Error(err)
	}
}
