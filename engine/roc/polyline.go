package roc

import (
	"math"
	"sort"
)

// A polyline joins points that rise from (0, 0) to (1, 1).
type polyline struct {
	x, y []float64
}

// slack absorbs the rounding in a fraction such as 1 - 0.9, so that it still
// finds the vertical step at 0.1.
const slack = 1e-12

// tpfAt returns the highest y at x.
func (p polyline) tpfAt(x float64) float64 {
	next := sort.Search(len(p.x), func(i int) bool { return p.x[i] > x+slack })
	if next == len(p.x) {
		return p.y[next-1]
	}
	return p.along(next, x)
}

// fpfAt returns the lowest x at y.
func (p polyline) fpfAt(y float64) float64 {
	next := sort.Search(len(p.y), func(i int) bool { return p.y[i] >= y-slack })
	if next == 0 {
		return p.x[0]
	}
	return polyline{p.y, p.x}.along(next, y)
}

// along returns y at x on the sloping segment that ends at point i.
func (p polyline) along(i int, x float64) float64 {
	switch {
	case x >= p.x[i]-slack:
		return p.y[i]
	case x <= p.x[i-1]+slack:
		return p.y[i-1]
	}
	return p.y[i-1] + (p.y[i]-p.y[i-1])*(x-p.x[i-1])/(p.x[i]-p.x[i-1])
}

// addRises adds how far the height rises up to each of evenly spaced x, from the one before, times a weight.
func (p polyline) addRises(rises []float64, weight float64) {
	steps := float64(len(rises) - 1)
	next := 0
	height := 0.0
	for k := 1; k < len(p.x); k++ {
		reached := min(max(int(math.Ceil((p.x[k]-slack)*steps)), 0), len(rises)-1)
		for ; next < reached && p.y[k] > p.y[k-1]; next++ {
			y := p.along(k, float64(next)/steps)
			rises[next] += weight * (y - height)
			height = y
		}
		rises[reached] += weight * (p.y[k] - height)
		height, next = p.y[k], reached
	}
}

// area returns the integral of y over a range of x.
func (p polyline) area(from, to float64) float64 {
	sum := 0.0
	for i := max(sort.SearchFloat64s(p.x, from), 1); i < len(p.x) && p.x[i-1] < to; i++ {
		left, right := p.x[i-1], p.x[i]
		if left >= from && right <= to {
			sum += (right - left) * (p.y[i-1] + p.y[i])
		} else if left, right = max(left, from), min(right, to); right > left {
			sum += (right - left) * (p.along(i, left) + p.along(i, right))
		}
	}
	return sum / 2
}

// areaRight returns the area to the right of the line over a range of y.
func (p polyline) areaRight(from, to float64) float64 {
	return to - from - polyline{p.y, p.x}.area(from, to)
}
