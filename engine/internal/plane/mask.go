package plane

import (
	"image"
	"slices"
)

// A Mask is a set of pixels.
type Mask struct {
	W, H int
	V    []bool
}

// NewMask returns an empty mask.
func NewMask(w, h int) Mask { return Mask{w, h, make([]bool, w*h)} }

// MaskOf returns the pixels, numbered row by row, that satisfy in.
func MaskOf(w, h int, in func(i int) bool) Mask {
	m := NewMask(w, h)
	for i := range m.V {
		m.V[i] = in(i)
	}
	return m
}

// Above returns the pixels that exceed a level.
func (p Plane) Above(level float64) Mask {
	limit, above := float32(level), make([]bool, len(p.V))
	for i, v := range p.V {
		above[i] = v > limit
	}
	return Mask{p.W, p.H, above}
}

// Clone returns a copy.
func (m Mask) Clone() Mask { return Mask{m.W, m.H, slices.Clone(m.V)} }

// Row returns row y without copying it.
func (m Mask) Row(y int) []bool { return m.V[y*m.W : (y+1)*m.W] }

// Window copies a rectangle, which may reach outside, where nothing is in the mask.
func (m Mask) Window(box image.Rectangle) Mask {
	out, shared := NewMask(box.Dx(), box.Dy()), box.Intersect(image.Rect(0, 0, m.W, m.H))
	for y := shared.Min.Y; y < shared.Max.Y; y++ {
		copy(out.Row(y - box.Min.Y)[shared.Min.X-box.Min.X:], m.Row(y)[shared.Min.X:shared.Max.X])
	}
	return out
}

// A Run is the pixels of row Y from column Left up to, but not including, column Right.
type Run struct{ Y, Left, Right int }

// Runs lists the mask's longest runs, row by row.
func (m Mask) Runs() []Run {
	runs := make([]Run, 0, m.H)
	for y := range m.H {
		row := m.Row(y)
		for left := runEnd(row, 0, false); left < len(row); {
			right := runEnd(row, left, true)
			runs = append(runs, Run{y, left, right})
			left = runEnd(row, right, false)
		}
	}
	return runs
}

// runEnd returns the first position from x on that does not hold value, or the row's length.
func runEnd(row []bool, x int, value bool) int {
	block := [8]bool{value, value, value, value, value, value, value, value} // compared as one word
	for x+len(block) <= len(row) && [8]bool(row[x:]) == block {
		x += len(block)
	}
	for x < len(row) && row[x] == value {
		x++
	}
	return x
}

// At reports whether (x, y) is in the mask. Nothing outside its bounds is.
func (m Mask) At(x, y int) bool { return x >= 0 && y >= 0 && x < m.W && y < m.H && m.V[y*m.W+x] }

// Count returns the number of pixels in the mask.
func (m Mask) Count() int {
	n := 0
	for _, in := range m.V {
		if in {
			n++
		}
	}
	return n
}

// Not returns the complement.
func (m Mask) Not() Mask {
	outside := make([]bool, len(m.V))
	for i, in := range m.V {
		outside[i] = !in
	}
	return Mask{m.W, m.H, outside}
}

// Bounds returns the smallest rectangle that holds the mask.
func (m Mask) Bounds() (box image.Rectangle) {
	for _, run := range m.Runs() {
		box = box.Union(image.Rect(run.Left, run.Y, run.Right, run.Y+1))
	}
	return box
}

// Outline follows the outer edge of the first region, joined by sides, and
// returns the midpoints of its pixels' outer sides.
func (m Mask) Outline() (xs, ys []float64) {
	start := slices.Index(m.V, true)
	if start < 0 {
		return nil, nil
	}
	// Walk along (dx, dy) with the outside at (dy, -dx).
	x, y := start%m.W, start/m.W
	dx, dy := 1, 0
	for {
		xs = append(xs, float64(x)+float64(dy)/2)
		ys = append(ys, float64(y)-float64(dx)/2)
		switch {
		case !m.At(x+dx, y+dy): // an outer corner
			dx, dy = -dy, dx
		case m.At(x+dx+dy, y+dy-dx): // an inner corner
			x, y = x+dx+dy, y+dy-dx
			dx, dy = dy, -dx
		default:
			x, y = x+dx, y+dy
		}
		if y*m.W+x == start && dx == 1 {
			return xs, ys
		}
	}
}
