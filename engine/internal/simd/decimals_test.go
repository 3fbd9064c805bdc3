package simd

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/internal/seed"
)

// A pattern says which cells are to be read, and strconv gives their values.
func TestDecimalsAgreeWithStrconv(t *testing.T) {
	if !Best().x86() {
		t.Skip("there is no vector routine here")
	}
	random, short := seed.New(0, "decimals"), regexp.MustCompile(`^-?(\d+)(\.\d*)?$`)
	const alphabet = "000000000000123456789123456789123456789....-/:e \n\xb0"
	values, shapes := make([]float64, 4), make([]Shape, 4)
	for range 50_000 {
		var cells [5]string
		for k := range cells {
			cells[k] = "-"[random.IntN(2):]
			for range random.IntN(17) {
				cells[k] += alphabet[random.IntN(len(alphabet)):][:1]
			}
		}
		count, read := Best().Decimals(values, shapes, strings.Join(cells[:], ";")+strings.Repeat(" ", 32), ';', '.')
		for k, cell := range cells[:min(count+1, len(values))] {
			parts := short.FindStringSubmatch(cell)
			if (parts != nil && len(cell) <= 15) != (k < count) {
				t.Fatalf("%d of %q were read", count, cells)
			} else if k == count {
				break
			}
			want, _ := strconv.ParseFloat(cell, 64)
			like := short.FindStringSubmatch(shapes[k].Example('.'))
			read -= len(cell) + 1
			sameLengths := len(like[1]) == len(parts[1]) && len(like[2]) == len(parts[2])
			sameStart := (like[1][0] == '0') == (parts[1][0] == '0')
			sameWholeness := (strings.Trim(like[2], ".0") == "") == (want == math.Trunc(want))
			if math.Float64bits(values[k]) != math.Float64bits(want) || !sameLengths || !sameStart || !sameWholeness {
				t.Fatalf("%q gives %v, like %s", cell, values[k], like[0])
			}
		}
		if read != 0 {
			t.Fatalf("%q: %d bytes too many were read", cells, read)
		}
	}
}
