package froc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/internal/spelling"
)

// A jafrocWorkbook names the sheets of marks in the workbook that JAFROC and RJafroc read. TP (or LL) has
// the marks on lesions, FP (or NL) the false marks, and Truth the cases. Truth may also list, for each
// case, the readers and the treatments that read it.
type jafrocWorkbook struct{ trueMarks, falseMarks string }

func sheetNamed(sheets []string, names ...string) string {
	for _, name := range names {
		if found := column.Named(name, sheets); len(found) == 1 {
			return sheets[found[0]]
		}
	}
	return ""
}

// findJAFROC returns nil unless the marks are in such a workbook. It points the options at any sheet named Truth.
func findJAFROC(ctx context.Context, marksPath, truthPath string, o *RatingTable) (*jafrocWorkbook, error) {
	sheets, err := table.Sheets(ctx, marksPath)
	truthSheets := sheets
	if err == nil && truthPath != marksPath {
		truthSheets, err = table.Sheets(ctx, truthPath)
	}
	if err != nil {
		return nil, err
	}
	o.TruthLayout.Sheet = cmp.Or(o.TruthLayout.Sheet, sheetNamed(truthSheets, "Truth"))
	w := &jafrocWorkbook{trueMarks: sheetNamed(sheets, "TP", "LL"), falseMarks: sheetNamed(sheets, "FP", "NL")}
	namesAnother := o.Layout.Sheet != "" && sheetNamed([]string{w.trueMarks, w.falseMarks}, o.Layout.Sheet) == ""
	switch {
	case namesAnother || w.trueMarks == "" && w.falseMarks == "":
		return nil, nil
	case w.trueMarks == "" || w.falseMarks == "":
		return nil, fmt.Errorf("%s: a JAFROC workbook has a sheet TP of true marks and a sheet FP of false marks, "+
			"but this has only %q; add the other, even if it has no marks", marksPath, w.trueMarks+w.falseMarks)
	}
	return w, nil
}

func isTrueMarkRating(name string) bool {
	return column.Named(name, []string{"TP_Rating", "LL_Rating"}) != nil
}

func (l *ratingsLoader) readJAFROC(ctx context.Context, path string, w *jafrocWorkbook) error {
	for _, sheet := range []string{w.trueMarks, w.falseMarks} {
		if err := l.readSheet(ctx, path, sheet, sheet == w.trueMarks); err != nil {
			return fmt.Errorf("sheet %q of %w", sheet, err)
		}
	}
	if err := l.listReadings(); err != nil {
		return err
	}
	// RJafroc writes what was not marked with a rating of -Inf.
	l.marks = slices.DeleteFunc(l.marks, func(mark rated) bool { return math.IsInf(mark.score, -1) })
	return nil
}

func (l *ratingsLoader) readSheet(ctx context.Context, path, sheet string, onLesions bool) error {
	layout, lesionOption := l.options.Layout, ""
	if layout.Sheet = sheet; onLesions {
		lesionOption = "Lesion"
	}
	marks, err := readPlaces(ctx, path, layout, l.options, lesionOption)
	if errors.Is(err, table.ErrNoRows) || err == nil && marks.Len() == 0 {
		return nil
	}
	if err != nil {
		return err
	}
	name := l.options.Rating
	if column.Named(name, marks.Names()) == nil { // it may be the other sheet's
		name = ""
	}
	if row := slices.IndexFunc(marks.places, func(p place) bool { return p.lesion == "" }); onLesions && row >= 0 {
		return marks.CellError(row, marks.lesionColumn,
			"names no lesion; move a false mark to the sheet of false marks")
	}
	return l.addMarks(marks, marks.find("Rating", name, "rating", "score", "tprating", "fprating", "llrating",
		"nlrating"))
}

// listReadings works out who read which cases under which treatments:
// what the truth lists, or else everyone everything.
func (l *ratingsLoader) listReadings() error {
	lists := make([]func(row int) []string, len(l.factors))
	treatment, reader := l.truth.factorColumns(RatingTable{})
	for k, f := range l.factors {
		listing := treatment
		if f.isReader {
			listing = reader
		}
		lists[k] = l.listsOf(f, listing)
	}
	if l.truth.err != nil {
		return l.truth.err
	}
	positions := map[string]int{}
	for row, p := range l.truth.places {
		combinations := [][]string{nil}
		for _, list := range lists {
			combinations = extended(combinations, list(row))
		}
		for _, values := range combinations {
			key := strings.Join(values, "\x00")
			if _, listed := positions[key]; !listed {
				positions[key] = len(l.readings)
				l.readings = append(l.readings, session{values: values, read: make([]bool, len(l.cases))})
			}
			l.readings[positions[key]].read[l.known[place{image: p.image}].image] = true
		}
	}
	for _, mark := range l.marks {
		values := l.valuesOf(mark)
		if k, listed := positions[strings.Join(values, "\x00")]; !listed || !l.readings[k].read[mark.image] {
			return fmt.Errorf("%s: case %q has a mark with %q as %q, but its row of the truth does not list those; "+
				"add them there, or delete the mark", l.truth.path, l.cases[mark.image].name, l.Factors(), values)
		}
	}
	return nil
}

// listsOf returns a function that gives the values of a factor for a row of the truth. Those are what
// the given column lists there, spelt as the marks have them, or else all that the marks have.
func (l *ratingsLoader) listsOf(f factor, listing int) func(row int) []string {
	marked := column.LevelsOf(&column.Column{Text: f.values}).Names
	cells := make([]string, l.truth.Len())
	if listing >= 0 && l.truth.err == nil {
		cells, l.truth.err = l.truth.Text(listing)
	}
	return func(row int) []string {
		values := strings.FieldsFunc(cells[row], func(r rune) bool { return r == ',' || r == ';' })
		for k, value := range values {
			values[k] = spelling.Tidy(value)
			if at, err := column.Find(f.name, values[k], marked); err == nil {
				values[k] = marked[at]
			}
		}
		if len(values) == 0 {
			return marked
		}
		return values
	}
}

// extended returns each combination with each of the values added.
func extended(combinations [][]string, values []string) (longer [][]string) {
	for _, combination := range combinations {
		for _, value := range values {
			longer = append(longer, append(slices.Clip(combination), value))
		}
	}
	return longer
}
