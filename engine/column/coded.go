package column

import (
	"math"
	"slices"
	"strings"
)

// Coded is dictionary-coded text, like R's factor. Joining, stacking and grouping move
// its small codes and share its values. It never changes once made.
type Coded struct {
	values   *Dictionary // none is "", and some may be in no row
	codes    []int32     // each row's position in values, or -1 for a missing value
	distinct bool        // no two values are equal
}

// NewCoded returns text in which row i holds the value with the code codes[i]. A row is missing
// if its code is -1 or its value is "". The values may repeat. It takes over both arguments.
func NewCoded(values *Dictionary, codes []int32) *Coded {
	coded := &Coded{values: values, codes: codes}
	if values.shortest() > 0 {
		return coded
	}
	filled := new(Dictionary)
	filled.Grow(values.Len(), len(values.text))
	recoded := make([]int32, values.Len())
	for code, value := range values.all() {
		recoded[code] = -1
		if value != "" {
			recoded[code] = filled.Append(value)
		}
	}
	return &Coded{values: filled, codes: gatherOr(recoded, codes, -1)}
}

// AnyValue reports whether a function is true for a value of the dictionary, which holds
// the text of every row and perhaps more.
func (t *Coded) AnyValue(is func(string) bool) bool {
	text, start := t.values.joined(), 0
	for _, end := range t.values.ends {
		if is(text[start:end]) {
			return true
		}
		start = end
	}
	return false
}

// Joined returns the dictionary's values end to end, in which a byte is quick to find.
func (t *Coded) Joined() string { return t.values.joined() }

// Shortest returns the number of bytes in the dictionary's shortest value.
func (t *Coded) Shortest() int { return t.values.shortest() }

// Map returns the text with a function applied to it, once per value of the dictionary.
func (t *Coded) Map(function func(string) string) *Coded {
	var mapped *Dictionary // stays nil while nothing changes
	for code, value := range t.values.all() {
		result := function(value)
		if mapped == nil && result != value {
			mapped = new(Dictionary)
			mapped.Grow(t.values.Len(), len(t.values.text))
			for earlier := range code {
				mapped.Append(t.values.at(earlier))
			}
		}
		if mapped != nil {
			mapped.Append(result)
		}
	}
	if mapped == nil {
		return t
	}
	return NewCoded(mapped, t.codes)
}

// Numbers returns each row's number, or NaN if it is missing. It parses each value of the dictionary once.
func (t *Coded) Numbers(parse func(string) float64) []float64 {
	numbers := make([]float64, t.values.Len())
	for code, value := range t.values.all() {
		numbers[code] = parse(value)
	}
	return gatherOr(numbers, t.codes, math.NaN())
}

func (t *Coded) at(row int) string {
	if code := t.codes[row]; code >= 0 {
		return t.values.at(int(code))
	}
	return ""
}

// texts returns one string per row.
func (t *Coded) texts() []string {
	texts := make([]string, len(t.codes))
	for row := range texts {
		texts[row] = t.at(row)
	}
	return texts
}

// withCodes returns other rows with the same dictionary.
func (t *Coded) withCodes(codes []int32) *Coded {
	return &Coded{values: t.values, codes: codes, distinct: t.distinct}
}

// codedOf returns any column's values as text.
func codedOf(c *Column) *Coded {
	if c.Coded != nil {
		return c.Coded
	}
	return LevelsOf(c).Coded()
}

// concatCoded returns the rows of one part after another's. It compares no text, and leaves
// it to grouping to find the values that two dictionaries have in common.
func concatCoded(parts []*Coded) *Coded {
	var codes [][]int32
	var dictionaries []*Dictionary
	shareOne := true
	for _, part := range parts {
		codes = append(codes, part.codes)
		dictionaries = append(dictionaries, part.values)
		shareOne = shareOne && part.values == parts[0].values
	}
	if shareOne {
		return parts[0].withCodes(slices.Concat(codes...))
	}
	whole := &Coded{values: concatDictionaries(dictionaries), codes: slices.Concat(codes...)}
	rest, offset := whole.codes, int32(0)
	for _, part := range parts {
		for row := 0; offset > 0 && row < len(part.codes); row++ {
			if rest[row] >= 0 {
				rest[row] += offset
			}
		}
		rest = rest[len(part.codes):]
		offset += int32(part.values.Len())
	}
	return whole
}

// An Encoder codes text as it is read. It keeps one copy of each distinct value, so the
// text that it is given may point into a file or a buffer that does not last.
type Encoder struct {
	table *hashTable[string]
	codes []int32
	block strings.Builder // of the latest copies
}

// NewEncoder starts a column that will have at most the given number of rows.
func NewEncoder(rows int) *Encoder {
	e := &Encoder{codes: make([]int32, 0, rows)}
	e.table = newHashTable(rows, e.copyOf)
	return e
}

// Append adds rows. It is fastest with some hundreds at a time.
func (e *Encoder) Append(texts []string) {
	start := len(e.codes)
	e.codes = e.codes[:start+len(texts)]
	numberTexts(e.table, e.codes[start:], texts)
}

// Coded returns the rows. The encoder must not be used afterwards.
func (e *Encoder) Coded() *Coded {
	coded := NewCoded(dictionaryOf(e.table.keys), e.codes)
	coded.distinct = true
	return coded
}

// copyOf is strings.Clone, but keeps the copies close together, where they are quick to compare.
func (e *Encoder) copyOf(text string) string {
	const smallestBlock, largestBlock = 1 << 8, 1 << 16
	if len(text) > e.block.Cap()-e.block.Len() {
		size := min(max(2*e.block.Cap(), smallestBlock), largestBlock)
		e.block.Reset()
		e.block.Grow(max(size, len(text)))
	}
	e.block.WriteString(text)
	return e.block.String()[e.block.Len()-len(text):]
}
