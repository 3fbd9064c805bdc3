package column

import (
	"bytes"
	"iter"
	"math"
	"slices"
	"unsafe"
)

// A Dictionary is a numbered list of texts, stored end to end. Unlike a []string, it has no pointers for
// the garbage collector to follow, which would double the time of a verb on half a million patients.
// Its zero value is empty.
type Dictionary struct {
	text []byte // only ever appended to
	ends []int  // of each value in text
}

func dictionaryOf(values []string) *Dictionary {
	size := 0
	for _, value := range values {
		size += len(value)
	}
	d := new(Dictionary)
	d.Grow(len(values), size)
	for _, value := range values {
		d.Append(value)
	}
	return d
}

// Len returns the number of values.
func (d *Dictionary) Len() int { return len(d.ends) }

// Grow makes room for more values, which have so many bytes in all.
func (d *Dictionary) Grow(values, size int) {
	d.ends = slices.Grow(d.ends, values)
	d.text = slices.Grow(d.text, size)
}

// Append adds a copy of a value, and returns its code.
func (d *Dictionary) Append(value string) int32 {
	d.text = append(d.text, value...)
	d.ends = append(d.ends, len(d.text))
	return int32(len(d.ends) - 1)
}

// AppendPacked adds copies of values that lie end to end in a text, between successive offsets.
func (d *Dictionary) AppendPacked(text []byte, offsets []uint32) {
	if len(offsets) < 2 {
		return
	}
	shift := len(d.text) - int(offsets[0])
	d.text = append(d.text, text[offsets[0]:offsets[len(offsets)-1]]...)
	ends := d.ends
	for _, offset := range offsets[1:] {
		ends = append(ends, shift+int(offset))
	}
	d.ends = ends
}

// shortest returns the length of the shortest value, or math.MaxInt if there is none.
func (d *Dictionary) shortest() int {
	shortest, start := math.MaxInt, 0
	for _, end := range d.ends {
		shortest, start = min(shortest, end-start), end
	}
	return shortest
}

// usedBytes marks the bytes that occur in the values.
func (d *Dictionary) usedBytes() (used [256]bool) {
	text := d.text
	for ; len(text) >= 4; text = text[4:] {
		used[text[0]] = true
		used[text[1]] = true
		used[text[2]] = true
		used[text[3]] = true
	}
	for _, b := range text {
		used[b] = true
	}
	return used
}

// concatDictionaries returns the values of one dictionary after another's.
func concatDictionaries(parts []*Dictionary) *Dictionary {
	var texts [][]byte
	var ends [][]int
	for _, part := range parts {
		texts, ends = append(texts, part.text), append(ends, part.ends)
	}
	whole := &Dictionary{text: bytes.Join(texts, nil), ends: slices.Concat(ends...)}
	rest, offset := whole.ends, 0
	for _, part := range parts {
		for k := 0; offset > 0 && k < part.Len(); k++ {
			rest[k] += offset
		}
		rest = rest[part.Len():]
		offset += len(part.text)
	}
	return whole
}

func (d *Dictionary) at(code int) string {
	start := 0
	if code > 0 {
		start = d.ends[code-1]
	}
	return d.joined()[start:d.ends[code]]
}

func (d *Dictionary) joined() string { return unsafe.String(unsafe.SliceData(d.text), len(d.text)) }

// all yields each code and its value.
func (d *Dictionary) all() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		text, start := d.joined(), 0
		for code, end := range d.ends {
			if !yield(code, text[start:end]) {
				return
			}
			start = end
		}
	}
}

// groups divides the codes by their values.
func (d *Dictionary) groups() Groups {
	table := newHashTable(d.Len(), unchanged[string])
	numbers := make([]int32, d.Len())
	var batch [batchSize]string
	for start := 0; start < d.Len(); start += batchSize {
		values := batch[:min(batchSize, d.Len()-start)]
		for k := range values {
			values[k] = d.at(start + k)
		}
		numberTexts(table, numbers[start:], values)
	}
	return groupsOf(numbers, len(table.keys))
}
