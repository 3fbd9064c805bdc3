package column

import (
	"slices"
	"strings"
)

// Coded is dictionary-coded text, like R's factor. Joining, stacking and grouping move
// its small codes and share its values. It never changes once made.
type Coded struct {
	values   []string // none is "", and some may be in no row
	codes    []int32  // each row's position in values, or -1 for a missing value
	distinct bool     // no two values are equal
}

// NewCoded returns text in which row i holds values[codes[i]]. A row is missing if its code
// is -1 or its value is "". The values may repeat. It takes over both slices.
func NewCoded(values []string, codes []int32) *Coded {
	if !slices.Contains(values, "") {
		return &Coded{values: values, codes: codes}
	}
	var filled []string
	recoded := make([]int32, len(values))
	for code, value := range values {
		if value == "" {
			recoded[code] = -1
			continue
		}
		recoded[code] = int32(len(filled))
		filled = append(filled, value)
	}
	for row, code := range codes {
		if code >= 0 {
			codes[row] = recoded[code]
		}
	}
	return &Coded{values: filled, codes: codes}
}

// Values returns the dictionary, which holds the text of every row and perhaps more. It is read-only.
func (t *Coded) Values() []string { return t.values }

// Map returns the text with a function applied to it, once per value of the dictionary.
func (t *Coded) Map(function func(string) string) *Coded {
	var mapped []string // stays nil while nothing changes
	for code, value := range t.values {
		result := function(value)
		if result == value {
			continue
		}
		if mapped == nil {
			mapped = slices.Clone(t.values)
		}
		mapped[code] = result
	}
	if mapped == nil {
		return t
	}
	return NewCoded(mapped, slices.Clone(t.codes))
}

// Spread gives each row the number that belongs to its entry in Values, or the number for a missing value.
func (t *Coded) Spread(numbers []float64, missing float64) []float64 {
	return gatherOr(numbers, t.codes, missing)
}

func (t *Coded) at(row int) string {
	if code := t.codes[row]; code >= 0 {
		return t.values[code]
	}
	return ""
}

// withCodes returns other rows with the same dictionary.
func (t *Coded) withCodes(codes []int32) *Coded {
	return &Coded{values: t.values, codes: codes, distinct: t.distinct}
}

// take returns some rows. Row -1 gives a missing value.
func (t *Coded) take(rows []int) *Coded {
	// Work on a column takes time in proportion to its dictionary, so a few rows get a small one of their own.
	const mostValuesPerRow = 8
	taken := t.withCodes(gatherOr(t.codes, rows, -1))
	if len(t.values) <= mostValuesPerRow*len(rows) {
		return taken
	}
	return codeEachRow(gatherOr(t.values, taken.codes, ""))
}

// codeEachRow codes text without looking for repeats.
func codeEachRow(texts []string) *Coded {
	codes := make([]int32, len(texts))
	for row := range codes {
		codes[row] = int32(row)
	}
	return NewCoded(texts, codes)
}

// codedOf returns any column's values as text.
func codedOf(c *Column) *Coded {
	switch {
	case c.Coded != nil:
		return c.Coded
	case c.Text != nil:
		return codeEachRow(c.Text)
	}
	return LevelsOf(c).Coded()
}

// concatCoded returns the rows of one part after another's. It compares no text, and leaves
// it to grouping to find the values that two dictionaries have in common.
func concatCoded(parts []*Coded) *Coded {
	var codes [][]int32
	var dictionaries [][]string
	shareOne := true
	for _, part := range parts {
		codes = append(codes, part.codes)
		dictionaries = append(dictionaries, part.values)
		shareOne = shareOne && isSameSlice(part.values, parts[0].values)
	}
	if shareOne {
		return parts[0].withCodes(slices.Concat(codes...))
	}
	whole := &Coded{values: slices.Concat(dictionaries...), codes: slices.Concat(codes...)}
	rest, offset := whole.codes, int32(0)
	for _, part := range parts {
		for row, code := range part.codes {
			if code >= 0 {
				rest[row] = code + offset
			}
		}
		rest = rest[len(part.codes):]
		offset += int32(len(part.values))
	}
	return whole
}

func isSameSlice(a, b []string) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// An Encoder codes text as it is read. It keeps one copy of each distinct value, so the
// text that it is given may point into a file or a buffer that does not last.
type Encoder struct {
	table *hashTable[string]
	codes []int32
}

// NewEncoder starts a column that will have at most the given number of rows.
func NewEncoder(rows int) *Encoder {
	return &Encoder{table: newHashTable(rows, new(Copier).Copy), codes: make([]int32, 0, rows)}
}

// Append adds rows. It is fastest with some hundreds at a time.
func (e *Encoder) Append(texts []string) {
	start := len(e.codes)
	e.codes = e.codes[:start+len(texts)]
	numberTexts(e.table, e.codes[start:], texts)
}

// Coded returns the rows. The encoder must not be used afterwards.
func (e *Encoder) Coded() *Coded {
	values := e.table.keys
	if cap(values) > 2*len(values) {
		values = slices.Clone(values)
	}
	coded := NewCoded(values, e.codes)
	coded.distinct = true
	return coded
}

// A Copier copies many short texts into few allocations. Its zero value is ready to use.
type Copier struct{ block strings.Builder }

// Copy is strings.Clone.
func (c *Copier) Copy(text string) string {
	const smallestBlock, largestBlock = 1 << 8, 1 << 16
	if len(text) > c.block.Cap()-c.block.Len() {
		size := min(max(2*c.block.Cap(), smallestBlock), largestBlock)
		c.block.Reset()
		c.block.Grow(max(size, len(text)))
	}
	c.block.WriteString(text)
	return c.block.String()[c.block.Len()-len(text):]
}
