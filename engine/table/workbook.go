package table

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// A workbook leaves its parts, sheets and styles to excelize. It reads cells
// itself, since excelize's rows do not tell a date from a number, or an
// uncalculated formula from an empty cell.
type workbook struct {
	*excelize.File
	mostText int               // that one sheet may give
	parts    map[string]string // the part that each relationship leads to
	shared   []string          // the texts that cells refer to by number
	formats  map[string]format // by style
	from1904 bool
	commas   bool // numbers are to have decimal commas, as its text has
	stale    bool // its writer asks for every formula to be calculated
}

// openWorkbook writes one sheet as tab-separated text, a line for each of its rows.
func (s *Sheet) openWorkbook(ctx context.Context, r io.Reader) error {
	packed, err := io.ReadAll(io.LimitReader(r, MaxWorkbookBytes+1))
	if err != nil {
		return err
	}
	if err := checkArchive(ctx, packed); err != nil {
		return err
	}
	if packed, err = withUsualNames(packed); err != nil {
		return damaged(err)
	}
	file, err := excelize.OpenReader(bytes.NewReader(packed),
		excelize.Options{UnzipSizeLimit: MaxWorkbookBytes, UnzipXMLSizeLimit: MaxWorkbookBytes})
	if err != nil {
		return damaged(err)
	}
	defer file.Close() //nolint:errcheck // it was only read
	if s.sheets = file.GetSheetList(); s.listOnly {
		return nil
	}
	book := &workbook{
		File: file, mostText: min(MaxWorkbookBytes, max(freeText, maxRatio*len(packed))),
		parts: map[string]string{}, formats: map[string]format{}, commas: s.layout.Decimal == ",",
	}
	if err := book.readCommonParts(ctx); err != nil {
		return err
	}
	if s.sheetName, err = s.chooseSheet(ctx, book); err != nil {
		return err
	}
	sheet, err := book.readSheet(ctx, s.sheetName, excelize.TotalRows)
	if err != nil {
		return err
	}
	s.delimiter, s.text = '\t', sheet.text()
	s.noteRows("Hidden in the sheet, but read", sheet.hidden)
	return nil
}

// Sheets returns the names of a workbook's sheets, and nil for any other file.
func Sheets(ctx context.Context, path string) ([]string, error) {
	s := &Sheet{path: path, listOnly: true}
	if err := s.open(ctx); err != nil {
		return nil, inFile(path, err)
	}
	return s.sheets, nil
}

// part returns a part's content. Letter case does not count in its name (ECMA-376, part 2).
func (b *workbook) part(name string) (content []byte) {
	b.Pkg.Range(func(key, stored any) bool {
		if other, _ := key.(string); strings.EqualFold(other, name) {
			content, _ = stored.([]byte)
		}
		return content == nil
	})
	return content
}

func (b *workbook) readCommonParts(ctx context.Context) error {
	if properties, err := b.GetWorkbookProps(); err == nil && properties.Date1904 != nil {
		b.from1904 = *properties.Date1904
	}
	if properties, err := b.GetCalcProps(); err == nil && properties.FullCalcOnLoad != nil {
		b.stale = *properties.FullCalcOnLoad
	}
	folder, sharedPart := "xl", "xl/sharedStrings.xml"
	if b.part("_rels/workbook.xml.rels") != nil {
		folder = "."
	}
	err := eachElement(ctx, b.part(path.Join(folder, "_rels/workbook.xml.rels")), func(e, _ *element) error {
		target, absolute := strings.CutPrefix(strings.ReplaceAll(e.attribute("Target"), `\`, "/"), "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		b.parts[e.attribute("Id")] = target
		if strings.HasSuffix(e.attribute("Type"), "/sharedStrings") && b.part(target) != nil {
			sharedPart = target
		}
		return nil
	})
	if err != nil {
		return err
	}
	var text []byte
	return eachElement(ctx, b.part(sharedPart), func(e, parent *element) (err error) {
		if text = e.appendRun(text, parent); e.name == "si" {
			b.shared, err = withRoom(b.shared, 0)
			b.shared, text = append(b.shared, cellText(text)), text[:0]
		}
		return err
	})
}

// chooseSheet returns the sheet that is named, or else the only visible one with a table.
func (s *Sheet) chooseSheet(ctx context.Context, book *workbook) (string, error) {
	names := book.GetSheetList()
	if s.layout.Sheet != "" {
		at, err := column.Find("Sheet", s.layout.Sheet, names)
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
		sheet, err := book.readSheet(ctx, name, sampleRows)
		if err != nil {
			return "", err
		}
		if holdsTable(sheet.text()) {
			tables = append(tables, name)
		}
	}
	switch len(tables) {
	case 0:
		return "", fmt.Errorf("none of the sheets %s seems to hold a table; name one with Sheet", suggest.Listed(names))
	case 1:
		s.note("Read the sheet %q, the only one that holds a table.", tables[0])
		return tables[0], nil
	}
	return "", fmt.Errorf("the sheets %s all hold tables; choose one with Sheet", suggest.Listed(tables))
}

// holdsTable reports whether a sheet's text has three rows of several cells, and a number.
func holdsTable(text string) bool {
	rows, numbers := 0, false
	for line := range strings.Lines(text) {
		cells, _ := delimiter('\t').split(line, 0)
		if cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "" }); len(cells) > 1 {
			rows, numbers = rows+1, numbers || slices.ContainsFunc(cells, isNumber)
		}
	}
	return rows >= 3 && numbers
}
