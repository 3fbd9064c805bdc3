package plane

import (
	"image"
	"math"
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
	m := NewMask(p.W, p.H)
	for i, v := range p.V {
		m.V[i] = v > float32(level)
	}
	return m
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
func (m Mask) Not() Mask { return MaskOf(m.W, m.H, func(i int) bool { return !m.V[i] }) }

// Bounds returns the smallest rectangle that holds the mask.
func (m Mask) Bounds() image.Rectangle {
	b := image.Rectangle{Min: image.Pt(m.W, m.H)}
	for y := range m.H {
		for x, in := range m.V[y*m.W : (y+1)*m.W] {
			if in {
				b.Min.X, b.Max.X, b.Min.Y, b.Max.Y = min(b.Min.X, x), max(b.Max.X, x+1), min(b.Min.Y, y), y+1
			}
		}
	}
	if b.Empty() {
		return image.Rectangle{}
	}
	return b
}

// columnDistance returns how far up or down each pixel is from the mask: at least W+H if its column has none.
func (m Mask) columnDistance() Plane {
	out, far := New(m.W, m.H), float32(m.W+m.H)
	for i, in := range m.V {
		switch {
		case in:
		case i < m.W:
			out.V[i] = far
		default:
			out.V[i] = out.V[i-m.W] + 1
		}
	}
	for i := len(out.V) - m.W - 1; i >= 0; i-- {
		if below := out.V[i+m.W] + 1; below < out.V[i] {
			out.V[i] = below
		}
	}
	return out
}

// Distance returns each pixel's Euclidean distance to the nearest pixel of the
// mask (Meijster, Roerdink and Hesselink, 2000). It is at least W+H if there is none.
func (m Mask) Distance() Plane {
	out := m.columnDistance()
	// Each row is the lower envelope of one parabola a column.
	height, apex, from := make([]float64, m.W), make([]int, m.W), make([]float64, m.W)
	for y := range m.H {
		row, top := out.Row(y), -1
		for x, d := range row {
			height[x] = float64(d)*float64(d) + float64(x*x)
			cross := math.Inf(-1)
			for ; top >= 0; top-- {
				if cross = (height[x] - height[apex[top]]) / float64(2*(x-apex[top])); cross > from[top] {
					break
				}
			}
			top++
			apex[top], from[top] = x, cross
		}
		for x := m.W - 1; x >= 0; x-- {
			for from[top] > float64(x) {
				top--
			}
			row[x] = float32(math.Sqrt(height[apex[top]] + float64(x*(x-2*apex[top]))))
		}
	}
	return out
}

// Erode keeps the pixels that are further than radius from every pixel outside
// the mask. The raster's edge does not erode it.
func (m Mask) Erode(radius float64) Mask { return m.Not().Dilate(radius).Not() }

// Dilate adds the pixels within radius of the mask.
func (m Mask) Dilate(radius float64) Mask {
	var widths []int // by distance in a column: how many pixels the disc covers to one side, with its middle
	for width := min(int(radius)+2, m.W); width > 0 && len(widths) < m.H; {
		// Rounding as Distance does keeps a radius of 0.6/0.2 at three pixels.
		if dx, dy := width-1, len(widths); float32(math.Sqrt(float64(dx*dx+dy*dy))) > float32(radius) {
			width--
		} else {
			widths = append(widths, width)
		}
	}
	widths = append(widths, 0)
	vertical, out := m.columnDistance(), NewMask(m.W, m.H)
	for y := range m.H {
		row, covered, right, left := vertical.Row(y), out.V[y*m.W:][:m.W], 0, m.W
		for x, d := range row {
			right = max(right, x+widths[min(int(d), len(widths)-1)])
			covered[x] = x < right
		}
		for x, d := range slices.Backward(row) {
			left = min(left, x-widths[min(int(d), len(widths)-1)])
			covered[x] = covered[x] || x > left
		}
	}
	return out
}

// take removes the region that holds start, and appends its pixels to region.
func (m Mask) take(start int, diagonals bool, region []int32) []int32 {
	visit := func(i int) {
		if i >= 0 && i < len(m.V) && m.V[i] {
			m.V[i], region = false, append(region, int32(i))
		}
	}
	next := len(region)
	for visit(start); next < len(region); next++ {
		i := int(region[next])
		visit(i - m.W)
		visit(i + m.W)
		x := i % m.W
		for _, dx := range [...]int{-1, 1} {
			if x+dx >= 0 && x+dx < m.W {
				visit(i + dx)
				if diagonals {
					visit(i + dx - m.W)
					visit(i + dx + m.W)
				}
			}
		}
	}
	return region
}

// Regions lists the pixels of each region, joined by sides or corners.
func (m Mask) Regions() [][]int32 {
	left := Mask{m.W, m.H, append([]bool(nil), m.V...)}
	var regions [][]int32
	for i := range left.V {
		if left.V[i] {
			regions = append(regions, left.take(i, true, nil))
		}
	}
	return regions
}

// Around returns the region, joined by sides, that holds pixel i.
func (m Mask) Around(i int) Mask {
	left := Mask{m.W, m.H, append([]bool(nil), m.V...)}
	left.take(i, false, nil)
	for k, in := range m.V {
		left.V[k] = in && !left.V[k]
	}
	return left
}

// Filled adds the holes: the pixels that the mask cuts off from the raster's edge.
func (m Mask) Filled() Mask {
	holes := m.Not()
	var scratch []int32
	for x := range m.W {
		scratch = holes.take((m.H-1)*m.W+x, false, holes.take(x, false, scratch[:0]))
	}
	for y := range m.H {
		scratch = holes.take(y*m.W+m.W-1, false, holes.take(y*m.W, false, scratch[:0]))
	}
	for i, in := range m.V {
		holes.V[i] = holes.V[i] || in
	}
	return holes
}

// Outline follows the outer edge of the first region, joined by sides, and
// returns the midpoints of its pixels' outer sides.
func (m Mask) Outline() (xs, ys []float64) {
	start := 0
	for start < len(m.V) && !m.V[start] {
		start++
	}
	if start == len(m.V) {
		return nil, nil
	}
	// Walk along (dx, dy) with the outside at (dy, -dx).
	x, y, dx, dy := start%m.W, start/m.W, 1, 0
	for {
		xs, ys = append(xs, float64(x)+float64(dy)/2), append(ys, float64(y)-float64(dx)/2)
		switch {
		case !m.At(x+dx, y+dy):
			dx, dy = -dy, dx
		case m.At(x+dx+dy, y+dy-dx):
			x, y, dx, dy = x+dx+dy, y+dy-dx, dy, -dx
		default:
			x, y = x+dx, y+dy
		}
		if y*m.W+x == start && dx == 1 {
			return xs, ys
		}
	}
}

// Largest returns the largest region, joined by sides.
func (m Mask) Largest() Mask {
	left := Mask{m.W, m.H, slices.Clone(m.V)}
	var largest []int32
	for i := range left.V {
		if left.V[i] {
			if region := left.take(i, false, nil); len(region) > len(largest) {
				largest = region
			}
		}
	}
	for _, i := range largest {
		left.V[i] = true
	}
	return left
}
