package table

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// uncalculated stands in for a formula that has no saved result, which is an error only where it is used.
const uncalculated = "#UNCALCULATED!"

var errEnough = errors.New("enough rows were read")

// A worksheet collects one sheet's rows.
type worksheet struct {
	book   *workbook
	lines  []string
	hidden []record
	// The widest row, the rows that are not blank, and their bytes.
	width, filled, size int

	merges map[[2]int]int // the last row of each merged run of rows, by its first cell's column and row
	spans  []span         // the latest merged cell of each column

	// What the open row and cell hold so far.
	cells           []string
	lastColumn      int // of the latest cell, empty or not, counting from 1
	value           []byte
	stored, formula bool
}

// A span is a merged cell, which each of its rows holds.
type span struct {
	text    string
	lastRow int
}

// readSheet reads a sheet until it has so many rows that are not blank.
func (b *workbook) readSheet(ctx context.Context, name string, most int) (*worksheet, error) {
	part := b.part(b.parts[b.WorkBook.Sheets.Sheet[slices.Index(b.GetSheetList(), name)].ID])
	if part == nil {
		return nil, damaged(fmt.Errorf("the sheet %q is absent", name))
	}
	w := &worksheet{book: b, merges: map[[2]int]int{}}
	// Merges are listed after the cells. The walk below finds any damage.
	if end := bytes.LastIndex(part, []byte("sheetData>")); end >= 0 {
		_ = eachElement(ctx, part[end:], w.addMerge)
	}
	err := eachElement(ctx, part, func(e, parent *element) (err error) {
		switch {
		case parent.name == "c" && e.name == "v":
			w.value, w.stored = append(w.value, e.text...), true
		case parent.name == "c" && e.name == "f":
			w.formula = true
		case parent.name == "row" && e.name == "c":
			err = w.addCell(e)
		case parent.name == "sheetData" && e.name == "row":
			if err = w.addRow(e); err == nil && w.filled == most {
				err = errEnough
			}
		default:
			w.value = e.appendRun(w.value, parent)
		}
		return err
	})
	if errors.Is(err, errEnough) {
		return w, nil
	}
	return w, err
}

func (w *worksheet) addMerge(e, _ *element) error {
	if e.name == "mergeCell" {
		first, last, _ := strings.Cut(e.attribute("ref"), ":")
		left, top, _ := excelize.CellNameToCoordinates(first)
		if right, bottom, _ := excelize.CellNameToCoordinates(last); left == right {
			w.merges[[2]int{left - 1, top}] = bottom
		}
	}
	return nil
}

func (w *worksheet) addCell(e *element) error {
	column := w.lastColumn + 1 // a cell need not say where it is
	if letters := strings.TrimRightFunc(e.attribute("r"), func(r rune) bool { return r <= '9' }); letters != "" {
		column, _ = excelize.ColumnNameToNumber(letters)
	}
	if column < 1 || column > excelize.MaxColumns {
		return damaged(fmt.Errorf("it has a cell at %q", shortened(e.attribute("r"))))
	}
	w.lastColumn = column
	text, err := w.cell(e.attribute("t"), e.attribute("s"))
	if text != "" {
		w.set(column-1, text)
	}
	w.value = w.value[:0]
	w.stored, w.formula = false, false
	return err
}

func (w *worksheet) set(column int, text string) {
	for len(w.cells) <= column {
		w.cells = append(w.cells, "")
	}
	w.cells[column] = text
}

func (w *worksheet) cell(kind, style string) (string, error) {
	value := view(w.value)
	// Libraries that write formulas leave no result, an empty one or 0.
	isEmptyText := w.stored && kind == "str"
	isPlaceholder := value == "" && !isEmptyText || value == "0" && w.book.stale
	switch {
	case w.formula && isPlaceholder:
		return uncalculated, nil
	case value == "":
		return "", nil
	case kind == "s":
		if k, err := strconv.Atoi(strings.TrimSpace(value)); err == nil && k >= 0 && k < len(w.book.shared) {
			return w.book.shared[k], nil
		}
		return "", damaged(errors.New("a cell's text is absent"))
	case kind == "b" && (value == "1" || value == "true"):
		return "TRUE", nil
	case kind == "b":
		return "FALSE", nil
	}
	if number := plainNumber(value); !math.IsNaN(number) && (kind == "" || kind == "n") {
		return w.book.written(number, value, style), nil
	}
	return cellText(w.value), nil
}

func (w *worksheet) addRow(e *element) error {
	row := len(w.lines) + 1
	w.lastColumn = 0
	if given := e.attribute("r"); given != "" {
		row, _ = strconv.Atoi(given)
	}
	if row <= len(w.lines) || row > excelize.TotalRows {
		return damaged(fmt.Errorf("its row %d is out of place", row))
	}
	w.lines = append(w.lines, make([]string, row-len(w.lines))...)
	for len(w.cells) > 0 && w.cells[len(w.cells)-1] == "" {
		w.cells = w.cells[:len(w.cells)-1]
	}
	if len(w.cells) == 0 {
		return nil
	}
	if len(w.merges) > 0 {
		w.spread(row)
	}
	if hidden := e.attribute("hidden"); hidden == "1" || hidden == "true" {
		w.hidden = append(w.hidden, record{line: row})
	}
	for _, cell := range w.cells {
		w.size += len(cell)
	}
	w.width = max(w.width, len(w.cells))
	w.filled++
	switch {
	case w.width*w.filled > MaxWorkbookCells || w.size > MaxWorkbookBytes:
		return errLargeWorkbook
	case w.size > w.book.mostText:
		return errBomb
	}
	w.lines[row-1], w.cells = strings.Join(w.cells, "\t"), w.cells[:0]
	return nil
}

// spread gives a row the merged cells that reach down to it, and remembers those that start in it.
func (w *worksheet) spread(row int) {
	w.spans = append(w.spans, make([]span, max(0, len(w.cells)-len(w.spans)))...)
	for j, above := range w.spans {
		if row <= above.lastRow {
			w.set(j, above.text)
		} else if last, starts := w.merges[[2]int{j, row}]; starts && j < len(w.cells) {
			w.spans[j] = span{w.cells[j], last}
		}
	}
}

// text returns the rows, all padded to one width.
func (w *worksheet) text() string {
	var text strings.Builder
	text.Grow(w.size + w.width*w.filled + len(w.lines))
	padding := strings.Repeat("\t", w.width)
	for _, line := range w.lines {
		if text.WriteString(line); line != "" {
			text.WriteString(padding[strings.Count(line, "\t")+1:])
		}
		text.WriteByte('\n')
	}
	return text.String()
}
