package mammogram

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// runLengths are COCO's form of a mask: the lengths of its runs of 0 and of 1 in
// turn, down the columns from the left.
type runLengths struct {
	Size   [2]int          `json:"size"` // height, then width
	Counts json.RawMessage `json:"counts"`
}

var errRunLengths = errors.New("its segmentation's run lengths are damaged")

func decodeRuns(text []byte, film Film) (Region, error) {
	var r runLengths
	var counts []int
	var packed string
	switch {
	case json.Unmarshal(text, &r) != nil:
		return Region{}, errRunLengths
	case r.Size != [2]int{film.Height, film.Width}:
		return Region{}, fmt.Errorf("its mask is %d by %d pixels, but %s is %d by %d",
			r.Size[1], r.Size[0], film.Name, film.Width, film.Height)
	case json.Unmarshal(r.Counts, &packed) == nil:
		counts = unpackCounts(packed)
	case json.Unmarshal(r.Counts, &counts) != nil:
		return Region{}, errRunLengths
	}
	var columns Region // the mask with its rows and columns exchanged
	at := 0
	for k, count := range counts {
		if count < 0 || count > film.Width*film.Height-at {
			return Region{}, errRunLengths
		}
		for end := at + count; at < end; {
			top := at % film.Height
			length := min(end-at, film.Height-top)
			if k%2 == 1 {
				columns.add(at/film.Height, top, top+length)
			}
			at += length
		}
	}
	return columns.transposed(), nil
}

// unpackCounts reads COCO's text form. A count is a signed number in characters of
// five bits each, the lowest first. From the fourth on, it is relative to the last but one.
func unpackCounts(packed string) (counts []int) {
	const more, negative, bits = 0x20, 0x10, 5
	value, shift := 0, 0
	for _, character := range []byte(packed) {
		code := int(character) - '0'
		value |= code & (more - 1) << shift
		if shift += bits; code&more != 0 {
			continue
		}
		if code&negative != 0 {
			value -= 1 << shift
		}
		if len(counts) > 2 {
			value += counts[len(counts)-2]
		}
		counts = append(counts, value)
		value, shift = 0, 0
	}
	return counts
}

// encodeRuns writes the part of a region that is on the film.
func encodeRuns(r Region, film Film) (json.RawMessage, error) {
	var counts []int
	at := 0
	for _, s := range r.transposed().runs {
		top, bottom := max(int(s.left), 0), min(int(s.right), film.Height)
		if column := int(s.row); column >= 0 && column < film.Width && top < bottom {
			counts = append(counts, column*film.Height+top-at, bottom-top)
			at = column*film.Height + bottom
		}
	}
	text, err := json.Marshal(append(counts, film.Width*film.Height-at))
	if err != nil {
		return nil, err
	}
	return json.Marshal(runLengths{[2]int{film.Height, film.Width}, text})
}

// transposed exchanges rows and columns.
func (r Region) transposed() Region {
	box := r.bounds()
	mask := plane.NewMask(box.Dy(), box.Dx())
	for x, y := range r.Positions() {
		mask.V[(x-box.Min.X)*mask.W+y-box.Min.Y] = true
	}
	box = image.Rect(box.Min.Y, box.Min.X, box.Max.Y, box.Max.X)
	return RegionOf(box.Min.X, box.Min.Y, box.Max.X, box.Max.Y, func(x, y int) bool {
		return mask.At(x-box.Min.X, y-box.Min.Y)
	})
}

// regionOfRuns joins runs that may overlap. It sorts them.
func regionOfRuns(runs []run) (r Region) {
	slices.SortFunc(runs, func(a, b run) int { return cmp.Or(cmp.Compare(a.row, b.row), cmp.Compare(a.left, b.left)) })
	for _, s := range runs {
		r.add(int(s.row), int(s.left), int(s.right))
	}
	return r
}
