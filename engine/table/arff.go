package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Weka's ARFF declares each column with @attribute and lists the rows after @data. Cells
// may be in single or double quotes, with backslash escapes, and % starts a comment.

// isARFF judges by the start of a file, in lower case.
func isARFF(start string) bool {
	if !strings.Contains(start, "@") {
		return false
	}
	for _, line := range splitLines(start) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '%' {
			return strings.HasPrefix(line, "@relation") || strings.HasPrefix(line, "@attribute")
		}
	}
	return false
}

// An attribute is a column as ARFF declares it.
type attribute struct {
	name    string
	nominal []string // its values, if they are listed
}

func (s *Sheet) translateARFF() error {
	lines := splitLines(s.text)
	attributes, data, err := readAttributes(lines)
	if err != nil {
		return err
	}
	// A sparse row leaves out its zeros, so it may grow a great deal.
	cells := float64(len(lines)-data) * float64(len(attributes))
	if cells > MaxCells {
		return fmt.Errorf("the table is over the limit of %d million cells", MaxCells/1_000_000)
	}
	if err := memory.Reserve(4 * cells); err != nil {
		return err
	}
	var names []string
	for _, a := range attributes {
		names = append(names, quoted(a.name))
	}
	clear(lines[:data])
	lines[data] = strings.Join(names, "\t")
	for i := data + 1; i < len(lines); i++ {
		if slices.Contains(s.layout.Skip, i+1) {
			continue
		}
		if lines[i], err = arffRow(strings.TrimSpace(lines[i]), attributes); err != nil {
			return fmt.Errorf("row %d %w; correct it, or leave it out with Skip: []int{%[1]d}", i+1, err)
		}
	}
	s.text, s.delimiter = strings.Join(lines, "\n"), '\t'
	s.layout.HeaderRow, s.layout.NoHeader = data+1, false
	s.layout.Decimal = "."
	s.dialect.complete = func(t *contents) (*contents, error) { return applyAttributes(t, attributes), nil }
	return nil
}

// readAttributes returns the declared columns, and the position of the line "@data".
func readAttributes(lines []string) (attributes []attribute, data int, err error) {
	for i, line := range lines {
		keyword, rest := arffCell(line, " \t")
		switch strings.ToLower(keyword) {
		case "@data":
			if attributes == nil {
				return nil, 0, errors.New("the ARFF file declares no @attribute")
			}
			return attributes, i, nil
		case "@attribute":
			var a attribute
			a.name, rest = arffCell(rest, " \t{")
			rest = strings.TrimSpace(rest)
			if strings.HasPrefix(strings.ToLower(rest), "relational") {
				return nil, 0, fmt.Errorf("row %d declares a relational attribute, a table within a table; "+
					"flatten it, as Weka's MultiInstanceToPropositional filter does", i+1)
			}
			if values, isNominal := strings.CutPrefix(rest, "{"); isNominal {
				a.nominal = arffCells(values, ",}")
			}
			if attributes = append(attributes, a); len(attributes) > MaxColumns {
				return nil, 0, errTooWide
			}
		}
	}
	return nil, 0, errors.New("the ARFF file has no line @data; is it cut short?")
}

// arffCell returns the cell at the start of text, and the rest from the character that ends it.
func arffCell(text, ends string) (cell, rest string) {
	text = strings.TrimLeft(text, " \t")
	if text == "" || text[0] != '\'' && text[0] != '"' {
		end := strings.IndexAny(text, ends+"%")
		if end < 0 {
			end = len(text)
		}
		return strings.TrimSpace(text[:end]), text[end:]
	}
	var inside []byte
	for i := 1; i < len(text); i++ {
		switch b := text[i]; {
		case b == text[0]:
			return string(inside), strings.TrimLeft(text[i+1:], " ")
		case b == '\\' && i+1 < len(text):
			i++
			if b = text[i]; strings.IndexByte("nrt", b) >= 0 {
				b = ' '
			}
			inside = append(inside, b)
		default:
			inside = append(inside, b)
		}
	}
	return string(inside), ""
}

// arffCells returns the cells up to the end of the text, a comment or a closing brace.
func arffCells(text, ends string) (cells []string) {
	for {
		var cell string
		cell, text = arffCell(text, ends)
		cells = append(cells, cell)
		if text = strings.TrimLeft(text, " "); text == "" || text[0] == '%' || text[0] == '}' {
			return cells
		}
		if strings.IndexByte(ends, text[0]) >= 0 {
			text = text[1:]
		}
	}
}

// arffRow rewrites a row as tab-separated text.
func arffRow(line string, attributes []attribute) (string, error) {
	if line == "" || line[0] == '%' {
		return "", nil
	}
	var cells []string
	if line[0] == '{' {
		var err error
		if cells, err = sparseCells(line[1:], attributes); err != nil {
			return "", err
		}
	} else if cells = arffCells(line, ","); len(cells) == 1 && len(attributes) > 1 {
		cells = arffCells(line, " \t")
	}
	if len(cells) > len(attributes) && strings.HasPrefix(cells[len(attributes)], "{") {
		return "", errors.New("ends in a weight, and rows cannot be weighted")
	}
	for len(cells) > len(attributes) && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) != len(attributes) {
		return "", fmt.Errorf("has %s, but there are %d attributes",
			suggest.Counted(len(cells), "cell"), len(attributes))
	}
	for j, cell := range cells {
		cells[j] = quoted(cell)
	}
	return strings.Join(cells, "\t"), nil
}

// sparseCells reads a row like {0 1.5, 3 yes}. What it leaves out is 0, or the first listed value.
func sparseCells(text string, attributes []attribute) ([]string, error) {
	cells := make([]string, len(attributes))
	for j, a := range attributes {
		if cells[j] = "0"; a.nominal != nil {
			cells[j] = a.nominal[0]
		}
	}
	for text = strings.TrimLeft(text, " \t"); !strings.HasPrefix(text, "}"); text = strings.TrimLeft(text, ", \t") {
		index, rest := arffCell(text, " \t")
		j, err := strconv.Atoi(index)
		if err != nil || j < 0 || j >= len(cells) {
			return nil, fmt.Errorf("has %q where the number of an attribute should be", shortened(index))
		}
		cells[j], text = arffCell(rest, ",}")
	}
	if strings.Contains(text, "{") {
		return nil, errors.New("ends in a weight, and rows cannot be weighted")
	}
	return cells, nil
}

// applyAttributes makes the last column the truth if it is nominal, as Weka does, unless another's name says so.
func applyAttributes(t *contents, attributes []attribute) *contents {
	last := len(attributes) - 1
	if len(t.columns) != len(attributes) {
		return t
	}
	if attributes[last].nominal != nil && namedAnyOf(truthNames[:], column.Names(t.columns)) == nil {
		t.columns[last].Role = column.Truth
	}
	var coded []string
	for j, a := range attributes[:last] {
		if len(a.nominal) > 2 && !t.columns[j].IsText() {
			coded = append(coded, t.columns[j].Name)
		}
	}
	if coded != nil {
		t.note("The nominal attributes %s were read as the numbers that they hold; "+
			"if those have no order, list them in Categories.", suggest.Listed(coded))
	}
	return t
}
