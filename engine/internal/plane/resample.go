package plane

import (
	"math"

	"gonum.org/v1/gonum/blas/gonum"
)

// A Resampler changes the pixel size of an image that arrives row by row, so
// that a large image is never held whole. It averages over areas when it
// shrinks, and interpolates linearly when it enlarges.
type Resampler struct {
	Plane
	columns, rows []footprint
	open          [][]float32 // sums for the output rows from done onward
	spare         [][]float32
	done, seen    int
}

// A footprint is the weights of the input pixels under one output pixel.
type footprint struct {
	first   int
	weights []float32
}

// NewResampler takes an image of w by h pixels to pixels that are ratio times as wide.
func NewResampler(w, h int, ratio float64) *Resampler { return NewStretcher(w, h, ratio, ratio) }

// NewStretcher is NewResampler with one ratio for the pixels' width and another for their height.
func NewStretcher(w, h int, across, down float64) *Resampler {
	r := &Resampler{columns: footprints(w, across), rows: footprints(h, down)}
	r.Plane = New(len(r.columns), len(r.rows))
	return r
}

func footprints(n int, ratio float64) []footprint {
	all := make([]footprint, max(int(math.Round(float64(n)/ratio)), 1))
	for i := range all {
		centre, half := min((float64(i)+0.5)*ratio, float64(n)), max(ratio, 1)/2
		low, high := max(centre-half, 0), min(centre+half, float64(n))
		all[i].first = int(low)
		for k := math.Floor(low); k < high; k++ {
			all[i].weights = append(all[i].weights, float32((min(k+1, high)-max(k, low))/(high-low)))
		}
	}
	return all
}

// Add takes the next row. After the last one, Plane is complete.
func (r *Resampler) Add(row []float32) {
	for y := r.done; y < len(r.rows) && r.rows[y].first <= r.seen; y++ {
		if y-r.done == len(r.open) {
			r.open = append(r.open, r.blank(len(row)))
		}
		sum, weight := r.open[y-r.done][:len(row)], r.rows[y].weights[r.seen-r.rows[y].first]
		gonum.Implementation{}.Saxpy(len(row), weight, row, 1, sum, 1)
	}
	r.seen++
	for len(r.open) > 0 && r.rows[r.done].first+len(r.rows[r.done].weights) == r.seen {
		out, sum := r.Row(r.done), r.open[0]
		for x, f := range r.columns {
			var total float32
			for k, v := range sum[f.first:][:len(f.weights)] {
				total += f.weights[k] * v
			}
			out[x] = total
		}
		r.spare = append(r.spare, sum)
		r.open = r.open[1:]
		r.done++
	}
}

func (r *Resampler) blank(n int) []float32 {
	if len(r.spare) == 0 {
		return make([]float32, n)
	}
	row := r.spare[len(r.spare)-1]
	r.spare = r.spare[:len(r.spare)-1]
	clear(row)
	return row
}
