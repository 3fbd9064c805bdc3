package npga

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Region holds the operating points of all linear classifiers on some data.
//
//cadxlab:type LinearRegion
type Region struct {
	Area      float64   // under the staircase of Points, which no linear front can exceed
	Points    []Point   // the true Pareto front
	FPF       []float64 // each false-positive fraction, from 0 to 1
	Low, High []float64 // the worst and best TPF there
}

// maxRegionRows bounds a search whose cost is the square of the rows.
const maxRegionRows = 20_000

// LinearRegion finds the operating points of every linear classifier, on data with one or
// two features. The result is exact, because it rotates a line about each row in turn.
//
//	linearRegion(simulate(XOR{}, 200, 1)).Area
//
//cadxlab:verb linearRegion
func LinearRegion(ctx context.Context, d *data.Dataset) (*Region, error) {
	if err := d.CheckTrainable(); err != nil {
		return nil, err
	}
	counts, truth := d.Counts(), d.Truth()
	switch features := len(d.Names()); {
	case len(counts) != 2 || features > 2:
		return nil, fmt.Errorf("the data has %d classes and %d features, "+
			"but the search is for two classes and at most two features; use Select", len(counts), features)
	case d.Len() > maxRegionRows:
		return nil, fmt.Errorf("the data has %d rows, and the limit is %d", d.Len(), maxRegionRows)
	}
	columns, err := data.LearnInputs(d).Standardise(d)
	if err != nil {
		return nil, err
	}
	columns = append(columns, make([]float64, d.Len()))
	task := parallel.Begin(ctx, "linearRegion", d.Len())
	defer task.End()
	// The most true positives with at most so many false ones. Calling all or none is linear too.
	most := make([]int, counts[0]+1)
	var mu sync.Mutex
	most[counts[0]] = counts[1]
	err = parallel.For(ctx, d.Len(), func(_ context.Context, pivot int) error {
		defer task.Advance(1)
		found := make([]int, len(most))
		sweepLine(pivot, columns[0], columns[1], truth, func(called [2]int) {
			found[called[0]] = max(found[called[0]], called[1])
			found[counts[0]-called[0]] = max(found[counts[0]-called[0]], counts[1]-called[1])
		})
		mu.Lock()
		defer mu.Unlock()
		for i, n := range found {
			most[i] = max(most[i], n)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return newRegion(most, counts), nil
}

func newRegion(most, counts []int) *Region {
	r := &Region{}
	var costs []genetic.Point
	for wrong := range most {
		if wrong == 0 || most[wrong] > most[wrong-1] {
			costs = append(costs, genetic.Point{int32(wrong), int32(counts[1] - most[wrong])})
		} else {
			most[wrong] = most[wrong-1]
		}
	}
	for wrong, right := range most {
		// Swapping a line's sides turns the best points into the worst.
		worst := counts[1] - most[counts[0]-wrong]
		r.FPF = append(r.FPF, float64(wrong)/float64(counts[0]))
		r.Low = append(r.Low, float64(worst)/float64(counts[1]))
		r.High = append(r.High, float64(right)/float64(counts[1]))
	}
	p := objectives{counts: counts}.performance("", costs)
	r.Area, r.Points = p.Area, p.Points
	return r
}

// sweepLine rotates a line by half a circle about a row (an angular sweep). In each position between
// other rows, it visits the counts of each class on one side, without the pivot and with it.
func sweepLine(pivot int, x, y []float64, truth []int, visit func(called [2]int)) {
	const sameLine = 1e-11 // radians; rows in line in decimal are not quite so in binary
	type crossing struct {
		angle       float64
		class, step int
	}
	var side, here [2]int
	crossings := make([]crossing, 0, len(truth))
	for i, class := range truth {
		dx := x[i] - x[pivot]
		dy := y[i] - y[pivot]
		if dx == 0 && dy == 0 {
			here[class]++
			continue
		}
		// Starting at an odd angle keeps rows of a grid away from where the angles wrap round.
		angle := math.Mod(math.Atan2(dy, dx)+7, 2*math.Pi)
		if angle < math.Pi {
			side[class]++
			crossings = append(crossings, crossing{angle, class, -1})
		} else {
			crossings = append(crossings, crossing{angle - math.Pi, class, 1})
		}
	}
	slices.SortFunc(crossings, func(a, b crossing) int { return cmp.Compare(a.angle, b.angle) })
	for i, c := range crossings {
		side[c.class] += c.step
		if i+1 == len(crossings) || crossings[i+1].angle-c.angle > sameLine {
			visit(side)
			visit([2]int{side[0] + here[0], side[1] + here[1]})
		}
	}
}
