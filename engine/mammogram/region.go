package mammogram

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// A Point is a position in an image, in pixels.
type Point struct{ X, Y float64 }

// A Region is a set of pixels. Its zero value is empty.
type Region struct {
	runs []run // by row, then column; they never touch
}

// A run covers the columns from left up to, but not including, right.
type run struct{ row, left, right int32 }

// RegionOf returns the pixels of a rectangle that satisfy inside. The right and
// bottom bounds are excluded.
func RegionOf(left, top, right, bottom int, inside func(x, y int) bool) Region {
	var r Region
	for y := top; y < bottom; y++ {
		for x := left; x < right; x++ {
			if inside(x, y) {
				r.add(y, x, x+1)
			}
		}
	}
	return r
}

// add appends a run, which must not lie before the last one.
func (r *Region) add(row, left, right int) {
	if left >= right {
		return
	}
	if n := len(r.runs) - 1; n >= 0 && int(r.runs[n].row) == row && int(r.runs[n].right) >= left {
		r.runs[n].right = max(r.runs[n].right, int32(right))
		return
	}
	r.runs = append(r.runs, run{int32(row), int32(left), int32(right)})
}

// Disc returns the pixels whose centres lie within radius pixels of (x, y).
func Disc(x, y, radius float64) Region {
	var r Region
	for row := math.Ceil(y - radius); row <= y+radius; row++ {
		half := math.Sqrt(max(radius*radius-(row-y)*(row-y), 0))
		r.add(int(row), int(math.Ceil(x-half)), int(math.Floor(x+half))+1)
	}
	return r
}

// Fill returns the pixels whose centres lie inside a closed outline.
func Fill(outline []Point) Region {
	var r Region
	top, bottom := math.Inf(1), math.Inf(-1)
	for _, p := range outline {
		top, bottom = min(top, p.Y), max(bottom, p.Y)
	}
	var crossings []float64
	for y := math.Ceil(top); y <= bottom; y++ {
		crossings = crossings[:0]
		for i, a := range outline {
			if b := outline[(i+1)%len(outline)]; (a.Y <= y) != (b.Y <= y) {
				crossings = append(crossings, a.X+(y-a.Y)*(b.X-a.X)/(b.Y-a.Y))
			}
		}
		slices.Sort(crossings)
		for i := 0; i+1 < len(crossings); i += 2 {
			r.add(int(y), int(math.Ceil(crossings[i])), int(math.Ceil(crossings[i+1])))
		}
	}
	return r
}

// Area returns the number of pixels.
func (r Region) Area() int {
	area := 0
	for _, s := range r.runs {
		area += int(s.right - s.left)
	}
	return area
}

// Centre returns the centre of mass.
func (r Region) Centre() Point {
	var x, y float64
	for _, s := range r.runs {
		n := float64(s.right - s.left)
		x, y = x+n*float64(s.left+s.right-1)/2, y+n*float64(s.row)
	}
	area := float64(r.Area())
	return Point{x / area, y / area}
}

// Contains reports whether the pixel nearest to (x, y) is in the region.
func (r Region) Contains(x, y float64) bool {
	column, row := math.Floor(x+0.5), math.Floor(y+0.5)
	_, found := slices.BinarySearchFunc(r.runs, column, func(s run, column float64) int {
		if order := cmp.Compare(float64(s.row), row); order != 0 {
			return order
		}
		if column >= float64(s.right) {
			return -1
		}
		if column >= float64(s.left) {
			return 0
		}
		return 1
	})
	return found
}

// Shared returns the number of pixels that are in both regions.
func (r Region) Shared(other Region) int {
	shared := 0
	for a, b := r.runs, other.runs; len(a) > 0 && len(b) > 0; {
		s, t := a[0], b[0]
		if s.row == t.row {
			shared += int(max(min(s.right, t.right)-max(s.left, t.left), 0))
		}
		if s.row < t.row || s.row == t.row && s.right < t.right {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return shared
}

// Overlap returns the area of the intersection over the area of the union: 1
// for equal regions and 0 for disjoint ones.
func (r Region) Overlap(other Region) float64 {
	shared := r.Shared(other)
	if shared == 0 {
		return 0
	}
	return float64(shared) / float64(r.Area()+other.Area()-shared)
}

// Positions yields the column and row of each pixel of a region.
//
//cadxlab:hide
func (r Region) Positions() iter.Seq2[int, int] {
	return func(yield func(x, y int) bool) {
		for _, s := range r.runs {
			for x := s.left; x < s.right; x++ {
				if !yield(int(x), int(s.row)) {
					return
				}
			}
		}
	}
}
