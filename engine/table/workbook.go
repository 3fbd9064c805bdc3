package table

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/spelling"
)

// The limits on a workbook, which takes far more memory than text does.
const (
	MaxWorkbookBytes = 1 << 30 // once unpacked
	MaxWorkbookCells = 50_000_000
	MaxWorkbookDepth = 100 // of its XML
)

var errLargeWorkbook = fmt.Errorf("the workbook is over the limit of %d GB unpacked or %d million cells; save the sheet as CSV", MaxWorkbookBytes>>30, MaxWorkbookCells/1_000_000)

// openWorkbook writes one sheet as tab-separated text, a line for each of its rows.
func (s *Sheet) openWorkbook(ctx context.Context, r io.Reader) (sheetName string, err error) {
	packed, err := io.ReadAll(io.LimitReader(r, MaxWorkbookBytes+1))
	if err != nil {
		return "", err
	}
	if err := checkArchive(ctx, packed); err != nil {
		return "", err
	}
	book, err := excelize.OpenReader(bytes.NewReader(packed), excelize.Options{
		UnzipSizeLimit: MaxWorkbookBytes, UnzipXMLSizeLimit: MaxWorkbookBytes, ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return "", damaged(err)
	}
	defer book.Close() //nolint:errcheck // it was only read
	if sheetName, err = s.chooseSheet(ctx, book); err != nil {
		return "", err
	}
	s.workbook, s.cut = true, '\t'
	s.text, err = sheetText(ctx, book, sheetName, excelize.TotalRows)
	return sheetName, err
}

// checkArchive judges a workbook by its directory, to whose sizes archive/zip holds it.
func checkArchive(ctx context.Context, packed []byte) error {
	if len(packed) > MaxWorkbookBytes {
		return errLargeWorkbook
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return damaged(err)
	}
	isBomb := func(packed, unpacked uint64) bool {
		return unpacked > max(freeWorkbook, maxRatio*min(packed, MaxBytes))
	}
	var total uint64
	for _, part := range archive.File {
		if total += part.UncompressedSize64; isBomb(part.CompressedSize64, part.UncompressedSize64) || isBomb(uint64(len(packed)), total) {
			return errBomb
		}
	}
	if total > MaxWorkbookBytes {
		return errLargeWorkbook
	}
	if !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return strings.HasSuffix(strings.ToLower(part.Name), "workbook.xml") }) {
		return errors.New("it is a zip archive but no XLSX workbook; unpack it, or save the table as .xlsx or CSV")
	}
	const bytesInMemory = 4 // for each of XML
	if err := memory.Reserve(bytesInMemory * float64(total)); err != nil {
		return err
	}
	for _, part := range archive.File {
		if err := errors.Join(checkNesting(part), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// checkNesting bounds the depth of a part's XML, for which a parser keeps a stack.
// It also proves the part's checksum.
func checkNesting(part *zip.File) error {
	if !strings.HasSuffix(part.Name, ".xml") && !strings.HasSuffix(part.Name, ".rels") {
		return nil
	}
	var gauge depthGauge
	r, err := part.Open()
	if err == nil {
		_, err = io.Copy(&gauge, r)
	}
	if err == nil && gauge.depth > 0 && strings.Contains(part.Name, "worksheets/") {
		err = io.ErrUnexpectedEOF // excelize would give the rows so far, and no error
	}
	if err != nil && !errors.Is(err, errTooDeep) {
		return damaged(err)
	}
	return err
}

var errTooDeep = fmt.Errorf("the workbook's XML nests deeper than the limit of %d", MaxWorkbookDepth)

type depthGauge struct {
	depth    int
	previous byte
}

func (g *depthGauge) Write(xml []byte) (int, error) {
	for _, b := range xml {
		switch {
		case g.previous == '<' && b == '/', g.previous == '/' && b == '>':
			g.depth = max(0, g.depth-1)
		case g.previous == '<' && b != '?' && b != '!':
			if g.depth++; g.depth > MaxWorkbookDepth {
				return 0, errTooDeep
			}
		}
		g.previous = b
	}
	return len(xml), nil
}

// chooseSheet returns the sheet that is named, or else the only visible one with a table.
func (s *Sheet) chooseSheet(ctx context.Context, book *excelize.File) (string, error) {
	names := book.GetSheetList()
	if s.layout.Sheet != "" {
		at, err := data.Find("Sheet", s.layout.Sheet, names)
		if err != nil {
			return "", err
		}
		return names[at], nil
	}
	if len(names) == 1 {
		return names[0], nil
	}
	var tables []string
	for _, name := range names {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		text, err := sheetText(ctx, book, name, sampleRows)
		if err != nil {
			return "", err
		}
		if holdsTable(text) {
			tables = append(tables, name)
		}
	}
	switch len(tables) {
	case 0:
		return "", fmt.Errorf("none of the sheets %s seems to hold a table; name one with Sheet", listed(names))
	case 1:
		s.note("Read the sheet %q, the only one that holds a table.", tables[0])
		return tables[0], nil
	}
	return "", fmt.Errorf("the sheets %s all hold tables; choose one with Sheet", listed(tables))
}

// holdsTable reports whether a sheet's text has three rows of several cells, and a number.
func holdsTable(text string) bool {
	rows, numbers := 0, false
	for line := range strings.Lines(text) {
		cells, _ := cutter('\t').split(line, 0)
		if cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "" }); len(cells) > 1 {
			rows, numbers = rows+1, numbers || slices.ContainsFunc(cells, isNumber)
		}
	}
	return rows >= 3 && numbers
}

// sheetText returns a sheet's first rows, all padded to one width.
func sheetText(ctx context.Context, book *excelize.File, name string, most int) (string, error) {
	var lines []string
	width, filled := 0, 0
	err := eachRow(book, name, most, func(cells []string) error {
		if len(cells) > 0 {
			width, filled = max(width, len(cells)), filled+1
		}
		if width*filled > MaxWorkbookCells {
			return errLargeWorkbook
		}
		for j, cell := range cells {
			if strings.ContainsAny(cell, "\t\n\r\"") {
				cells[j] = `"` + strings.ReplaceAll(spelling.Tidy(cell), `"`, `""`) + `"`
			}
		}
		lines = append(lines, strings.Join(cells, "\t"))
		return ctx.Err()
	})
	var text strings.Builder
	padding := strings.Repeat("\t", width)
	for i := 0; i < len(lines) && err == nil; i++ {
		if text.WriteString(lines[i]); lines[i] != "" {
			text.WriteString(padding[strings.Count(lines[i], "\t")+1:])
		}
		text.WriteByte('\n')
	}
	return text.String(), err
}

// eachRow visits a sheet's rows. Numbers come in full, not as rounded for show,
// but dates, truth values and IDs padded with zeros come as they are shown.
func eachRow(book *excelize.File, name string, most int, visit func(cells []string) error) error {
	stored, err := book.Rows(name)
	if err != nil {
		return damaged(err)
	}
	shown, err := book.Rows(name)
	if err != nil {
		return damaged(err)
	}
	showsMore := false
	for row := 0; row < most && stored.Next(); row++ {
		cells, err := stored.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return damaged(err)
		}
		// Formatting doubles the time, so it stops if the first rows have no need of it.
		if (row < sampleRows || showsMore) && shown.Next() {
			formatted, _ := shown.Columns()
			for j := range min(len(cells), len(formatted)) {
				if formatted[j] != cells[j] && isMoreThanNumber(formatted[j]) {
					cells[j], showsMore = formatted[j], true
				}
			}
		}
		if err := visit(cells); err != nil {
			return err
		}
	}
	if err := errors.Join(stored.Error(), stored.Close(), shown.Close()); err != nil {
		return damaged(err)
	}
	return nil
}

func isMoreThanNumber(shown string) bool {
	return shown == "TRUE" || shown == "FALSE" || isDate(shown) || len(shown) > 1 && shown[0] == '0' && spelling.IsDigits(shown)
}
