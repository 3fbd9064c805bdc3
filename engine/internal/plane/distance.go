package plane

import "math"

// columnDistance returns how far up or down each pixel is from the mask: at least W+H if its column has none.
func (m Mask) columnDistance() Plane {
	out := New(m.W, m.H)
	above := make([]float32, m.W)
	for x := range above {
		above[x] = float32(m.W+m.H) - 1
	}
	for y := range m.H {
		row := out.Row(y)
		for x, in := range m.Row(y) {
			if !in {
				row[x] = above[x] + 1
			}
		}
		above = row
	}
	for y := m.H - 2; y >= 0; y-- {
		row := out.Row(y)
		for x, below := range out.Row(y + 1) {
			if below+1 < row[x] {
				row[x] = below + 1
			}
		}
	}
	return out
}

// Distance returns each pixel's Euclidean distance to the nearest pixel of the
// mask (Meijster, Roerdink and Hesselink, 2000). It is at least W+H if there is none.
func (m Mask) Distance() Plane {
	out, parabolas := m.columnDistance(), make([]parabola, 0, m.W)
	for _, run := range m.Not().Runs() {
		// Nothing beyond the mask's pixels at the run's ends is nearer than they are.
		lowerEnvelope(out.Row(run.Y)[max(run.Left-1, 0):min(run.Right+1, m.W)], parabolas)
	}
	return out
}

// A parabola is the squared distance to one column's nearest pixel, less x²: height - 2*x*column.
type parabola struct {
	column, height float64
	from           float64 // the x from which it is the lowest
}

// lowerEnvelope turns a row's distances along columns into Euclidean distances. The stack is scratch space.
func lowerEnvelope(row []float32, stack []parabola) {
	for x, d := range row {
		next := parabola{column: float64(x), height: float64(d)*float64(d) + float64(x*x), from: math.Inf(-1)}
		for ; len(stack) > 0; stack = stack[:len(stack)-1] {
			last := stack[len(stack)-1]
			if next.from = (next.height - last.height) / (2 * (next.column - last.column)); next.from > last.from {
				break
			}
		}
		stack = append(stack, next)
	}
	top := len(stack) - 1
	for i := len(row) - 1; i >= 0; i-- {
		x := float64(i)
		for stack[top].from > x {
			top--
		}
		row[i] = float32(math.Sqrt(stack[top].height + x*(x-2*stack[top].column)))
	}
}

// Erode keeps the pixels that are further than radius from every pixel outside
// the mask. The raster's edge does not erode it.
func (m Mask) Erode(radius float64) Mask { return m.Not().Dilate(radius).Not() }

// Dilate adds the pixels within radius of the mask.
func (m Mask) Dilate(radius float64) Mask {
	var reaches []int // how far the disc reaches to one side, by the distance from its middle row
	for dx := min(int(radius)+1, m.W-1); dx >= 0 && len(reaches) < m.H; {
		// Rounding as Distance does keeps a radius of 0.6/0.2 at three pixels.
		if dy := len(reaches); float32(math.Sqrt(float64(dx*dx+dy*dy))) > float32(radius) {
			dx--
		} else {
			reaches = append(reaches, dx)
		}
	}
	out, full := NewMask(m.W, m.H), NewMask(m.W, 1).Not().V
	for _, run := range m.Runs() {
		for y := max(run.Y-len(reaches)+1, 0); y < min(run.Y+len(reaches), m.H); y++ {
			reach := reaches[max(y-run.Y, run.Y-y)]
			copy(out.Row(y)[max(run.Left-reach, 0):min(run.Right+reach, m.W)], full)
		}
	}
	return out
}
