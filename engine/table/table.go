// Package table reads tables as people save them: CSV, TSV, space-separated text,
// XLSX, Parquet, ARFF and iMRMC input, gzipped or not.
//
// [LoadTable] gives a file's columns as a frame, to be joined, reshaped and added to.
// [Dataset] gives a frame's columns their roles, and [Load] does both at once.
// [Read] serves the readers of other tables, such as those of marks. [Save] and [SaveScores] write.
//
// Where a file could be read in two ways, the reader stops, and names the option that settles it.
// What it decides by itself is listed in the result's notes.
//
// # How a file is read
//
// Every format but Parquet becomes delimited text, and takes the same steps:
//
//  1. open.go unpacks and decodes the file. A workbook's sheet (workbook.go), ARFF and
//     iMRMC input (dialect.go) are rewritten line for line, so rows keep their numbers.
//  2. separator.go chooses the delimiter, and rows.go finds where each row starts.
//  3. header.go and footer.go set aside titles, names, units and totals.
//  4. scan.go reads every cell once, as a number (number.go), a word or a missing value.
//  5. contents.go gives each column its kind. This is a frame.
//  6. roles.go decides which column is the truth, the case or a feature. This is a dataset.
package table

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The limits on a table.
const (
	MaxBytes     = 8 << 30 // of text, once unpacked
	MaxColumns   = 100_000
	MaxCells     = 500_000_000
	MaxCellBytes = 1 << 20
)

// A Layout says how a table is written. Its zero value works that out from the
// file; a message names the field to set where the file is ambiguous.
//
//cadxlab:options Layout
type Layout struct {
	Sheet         string   // of a workbook; needed when several hold tables
	Separator     string   // one character; " " is any run of spaces and tabs
	Decimal       string   // "." or ","; the other mark may then group thousands
	Encoding      string   // such as "windows-1252", for a file that is neither UTF-8 nor UTF-16
	HeaderRow     int      // the row that names the columns, counting from 1
	NoHeader      bool     // no row names the columns
	Names         []string // names for the columns, in place of the file's
	Skip          []int    // rows to leave out, counting from 1
	MissingValues []string // further spellings of a missing value, such as "-999"
	ShortRows     bool     // a row may end early, and its other cells are missing
	AsWritten     bool     // loadTable keeps apart the labels that differ only in letter case or the like
}

// A Sheet is a table's named columns. Rows and columns count from 0.
type Sheet struct {
	Source string   // identifies the file's content and sheet, whatever the layout
	Notes  []string // what the reader decided

	path      string
	layout    Layout
	text      string
	mapping   *mapping // nil if the text must last
	delimiter delimiter
	sheetName string // "" unless the file is a workbook
	headerRow int    // 0 without a header
	required  int    // the cells that a row must have
	marks     form   // the sure decimal marks of its numeric columns
	commented bool   // some row starts with "#"
	dialect   dialect
	parquet   *contents // of a Parquet file, which has no text
	sheets    []string  // of a workbook
	listOnly  bool      // nothing but those is wanted
	rows      []record
	columns   []scanned
}

// Read reads a table. The row that holds most of the expected names, if any are
// given, is its header. A table with a header may have no rows. Errors name the file.
func Read(ctx context.Context, path string, layout Layout, expected ...string) (*Sheet, error) {
	s := &Sheet{path: path, layout: layout}
	err := s.read(ctx, expected)
	if err == nil && s.parquet != nil {
		s.text, s.delimiter = s.parquet.asText(), '\t'
		s.Source = s.parquet.origin.Source
		s.layout = Layout{HeaderRow: 1, Decimal: "."}
		err = s.parse(ctx, expected)
	}
	if err != nil {
		return nil, inFile(path, err)
	}
	return s, nil
}

func (s *Sheet) read(ctx context.Context, expected []string) error {
	if err := s.layout.check(); err != nil {
		return err
	}
	if err := s.open(ctx); err != nil || s.parquet != nil {
		return err
	}
	if err := s.translate(); err != nil {
		return err
	}
	if s.delimiter == 0 {
		s.delimiter = chooseDelimiter(s.text, s.layout.Separator)
	}
	return s.parse(ctx, expected)
}

// parse turns the text into columns.
func (s *Sheet) parse(ctx context.Context, expected []string) error {
	if err := s.findRows(ctx); err != nil {
		return err
	}
	if err := s.findHeader(expected); err != nil {
		return err
	}
	s.dropFooter()
	if err := s.scan(ctx); err != nil {
		return err
	}
	s.columns = slices.DeleteFunc(s.columns, func(c scanned) bool { return c.unnamed && c.missing == len(s.rows) })
	for _, c := range s.columns {
		if c.words == 0 {
			s.marks |= c.forms & (surePoint | sureComma)
		}
	}
	for j := range s.columns {
		if s.columns[j].words > 0 {
			s.renumber(j)
		}
	}
	return nil
}

func (l Layout) check() error {
	switch {
	case len(l.Separator) > 1 || strings.ContainsAny(l.Separator, "\"\n\r.+-0123456789"):
		return fmt.Errorf(`the Separator %q cannot part cells; use one character, such as ",", ";", "\t" or " "`,
			l.Separator)
	case l.Decimal != "" && l.Decimal != "." && l.Decimal != ",":
		return fmt.Errorf(`the Decimal mark is %q; use "." or ","`, l.Decimal)
	case l.HeaderRow < 0:
		return errors.New("HeaderRow counts from 1; for a file without a header, set NoHeader")
	case l.HeaderRow > 0 && l.NoHeader:
		return errors.New("set HeaderRow or NoHeader, not both")
	}
	return nil
}

// Len returns the number of rows of data.
func (s *Sheet) Len() int { return len(s.rows) }

// Line returns a row's number in the file, as an editor or a spreadsheet shows it.
func (s *Sheet) Line(row int) int { return s.rows[row].line }

// Names returns the columns' names. Columns without one are x1, x2 and so on, by position.
func (s *Sheet) Names() []string {
	names := make([]string, len(s.columns))
	for j := range s.columns {
		names[j] = s.columns[j].name
	}
	return names
}

// CellError returns an error that names the file, the row and the column of a cell.
func (s *Sheet) CellError(row, j int, format string, arguments ...any) error {
	return fmt.Errorf("%s: %s %s", s.path, s.place(row, j), fmt.Sprintf(format, arguments...))
}

func (s *Sheet) place(row, j int) string {
	return fmt.Sprintf("row %d, column %q", s.Line(row), s.columns[j].name)
}

func (s *Sheet) note(format string, arguments ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, arguments...))
}

// inFile makes sure that an error names the file, once.
func inFile(path string, err error) error {
	if strings.Contains(err.Error(), path+":") {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}
