package data

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/frame"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// expect compares values as Println spells them.
func expect(t *testing.T, want string, values ...any) {
	t.Helper()
	if got := strings.TrimSpace(fmt.Sprintln(values...)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func expectError(t *testing.T, want string, err error) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v; want %q", err, want)
	}
}

func errorOf[T any](_ T, err error) error { return err }

// lesions has six rows of five patients, in three classes. Its sites became indicators against "A".
func lesions() *Dataset {
	birads := frame.Text("birads", []string{"2", "4a", "0", "5", "4c", "3"})
	birads.BIRADS = true
	grade := frame.Text("grade", []string{"low", "high", "low", "high", "", "low"})
	grade.Order = []string{"low", "high"}
	return must(New(Parts{
		Names:    []string{"size", "site=B", "site=C"},
		Features: [][]float64{{1, 2, 3, 4, 5, 6}, {0, 0, 1, 1, 0, 0}, {0, 0, 0, 0, 1, 1}},
		Truth:    []int{0, 1, 0, 2, 2, 0},
		Classes:  []string{"normal", "benign", "malignant"},
		Case:     []string{"P1", "P1", "P2", "P3", "P4", "P5"},
		Kept:     []Column{frame.Text("site", []string{"A", "A", "B", "B", "C", "C"}), birads, grade},
		Source:   "file:lesions",
		Row:      []int{2, 3, 4, 5, 6, 7},
	}))
}

func TestADatasetsTableHasItsRolesAndOrigin(t *testing.T) {
	d := lesions()
	table := must(d.Table())
	expect(t, "[case birads grade site size truth]", table.Names())
	expect(t, "[normal benign normal malignant malignant normal]", must(table.Text("truth")))
	expect(t, "[case kept kept category feature truth]", must(must(d.Describe()).Text("role")))
	expect(t, "[3.5]", must(must(d.Describe("size")).Column("mean")))
	origin := must(d.Head(2)).Origin()
	expect(t, "file:lesions [2 3]", origin.Source, origin.Row)

	numbered := must(FromRows([][]float64{{1, 2}, {3, 4}}, []int{1, 0}))
	expect(t, "[1 0] [[1 2] [3 4]]", must(must(numbered.Table()).Column("truth")), numbered.Rows())
}

func TestHeldOutRowsStayHeldOutThroughATable(t *testing.T) {
	d := lesions()
	train, held := d.TrainingPart([]int{0, 1, 2}), d.HeldOutPart([]int{2, 3})
	both := must(frame.Concat(must(train.Table()), must(held.Table())))
	p := Parts{Truth: make([]int, both.Len())}
	p.Place(both.Origin())
	if _, err := SeenIn(train).Scores(must(New(p)), make([]float64, both.Len())); !errors.Is(err, ErrLeak) {
		t.Errorf("scoring held-out rows that were trained on gave %v", err)
	}
}

func TestRatingsHaveRanks(t *testing.T) {
	d := lesions()
	expect(t, "[1 2 1 2 NaN 1]", must(d.Column("grade")))
	expectError(t, `Except("grade", "")`, errorOf(d.Scores("grade")))
	expectError(t, `{"2", "3", "0", "4a", "4c", "5"}`, errorOf(d.Scores("birads")))
	expect(t, "[2 4.1 5 4.3 3]", must(must(d.Except("birads", "0")).Scores("birads")).Value)
	expectError(t, `Order: map[string][]string{"site": {"A", "B", "C"}}`, errorOf(d.Column("site")))
}

func TestSelectTakesATextColumnsIndicators(t *testing.T) {
	d := lesions()
	expect(t, "[site=B site=C size]", must(d.Select("site", "s*")).Names())
	expectError(t, "readable but not a feature", errorOf(d.Select("grade")))
	expectError(t, "named twice", errorOf(d.Select("size", "Size")))
}

func TestAnEmptiedClassIsRenumberedAndCanBeRestored(t *testing.T) {
	d := lesions()
	large := must(d.Filter(func(r frame.Row) (bool, error) { return must(r.Float("size")) > 2, nil }))
	expect(t, "[normal malignant] [0 1 1 0] [4 5 6 7]", large.Classes(), large.Truth(), large.table.Origin().Row)
	expect(t, `[No row of "benign" is left, so the classes are now "normal", "malignant".]`, large.Notes())
	expect(t, "[0 2 2 0]", large.WithClassesOf(d.Classes()).Truth())

	reversed := []string{"malignant", "benign", "normal"}
	expectError(t, "same Positive", large.WithClassesOf(reversed).CheckClassOrder(reversed))
	expectError(t, "no row", errorOf(d.Filter(func(frame.Row) (bool, error) { return false, nil })))
}

// The training rows have sites A and B, and sizes with mean 2.5 and variance 1.25.
func TestInputsReadAnotherTable(t *testing.T) {
	in := LearnInputs(must(must(lesions().Where("site", "A", "B")).Select("size", "site=B")))
	other := func(sites ...string) *Dataset {
		return must(New(Parts{
			Truth: make([]int, 3),
			Kept:  []Column{frame.Text("Site", sites), frame.Numbers("size", []float64{2.5, 0, 5})},
		}))
	}
	d := other("b", "D", "A")
	expect(t, "[[2.5 0 5] [1 NaN 0]]", must(in.Match(d)))
	want := fmt.Sprintf("%.9f", [][]float64{{0, -math.Sqrt(5), math.Sqrt(5)}, {1, 0, -1}})
	expect(t, want, fmt.Sprintf("%.9f", must(in.Standardise(d))))
	if notes := in.Notes(d); len(notes) != 1 || !strings.HasPrefix(notes[0], `In 1 row, column "site" holds "D"`) {
		t.Errorf("the notes are %q", notes)
	}
	expectError(t, `no value in column "Site"`, errorOf(in.Match(other("A", "", "B"))))
}

func TestBIRADSTrainedAsNumbersReadsLettersAndZero(t *testing.T) {
	in := Inputs{Names: []string{"birads"}}
	expect(t, "[[2 4 NaN 5 4 3]]", must(in.Match(lesions())))
	if notes := in.Notes(lesions()); len(notes) != 1 || !strings.Contains(notes[0], "In 1 row") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestScoresKeepTheirRowsColumns(t *testing.T) {
	s := must(lesions().Scores("size"))
	chosen := must(must(s.Except("site", "A")).Where("truth", "malignant"))
	expect(t, "[4 5] [P3 P4] [5 6]", chosen.Value, chosen.Case, chosen.Row)
	table := must(chosen.Table())
	expect(t, "[case truth score site birads grade] [B C]", table.Names(), must(table.Text("site")))
	expect(t, "[5 6]", table.Origin().Row)

	// P1's two lesions have one site, but differ in all else.
	expect(t, "[site=B site=C site]", column.Names(must(s.ByCase("max")).Rows().kept()))
}

func TestCrossedColumnsAreThoseWithEveryCaseUnderEachValue(t *testing.T) {
	d := must(New(Parts{
		Truth: []int{0, 0, 1, 1, 1, 1},
		Case:  []string{"a", "a", "b", "b", "c", "c"},
		Kept: []Column{
			frame.Text("reader", []string{"r", "s", "s", "r", "r", "s"}),
			frame.Text("site", []string{"A", "A", "B", "B", "A", "A"}),
		},
	}))
	expect(t, "[reader]", d.CrossedColumns(GroupCases(d.cases, d.truth)))
}
