package mlp

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A problem is random rows and weights, with the network written out in float64
// from its definition as the reference.
type problem struct {
	Shape
	rows    [][]float64
	truth   []int
	w       []float64
	batches []Batch
}

func newProblem(t testing.TB, s Shape, rows int) problem {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(rows), uint64(s.Weights())))
	p := problem{Shape: s, w: s.RandomWeights(random)}
	for range rows {
		row := []float64{1}
		for range s.Lines() - 1 {
			row = append(row, float64(float32(random.NormFloat64())))
		}
		p.rows = append(p.rows, row)
		p.truth = append(p.truth, random.IntN(s.Classes()))
	}
	var err error
	if p.batches, err = NewBatches(context.Background(), s, p.fill, p.truth); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p problem) fill(tile simd.Tile, first, rows int) {
	for i, row := range p.rows[first : first+rows] {
		for j := 1; j < len(row); j++ {
			tile.Line(j)[i] = float32(row[j])
		}
	}
}

func (p problem) logits(w, row []float64) []float64 {
	feeds := slices.Clone(row[:p.Direct])
	for h := range p.Hidden() {
		a := 0.0
		for j, x := range row[:1+p.Inputs] {
			a += w[j*p.Hidden()+h] * x
		}
		if h < p.Tanh {
			feeds = append(feeds, math.Tanh(a))
		} else {
			feeds = append(feeds, math.Hypot(1, a)-1)
		}
	}
	logits := make([]float64, p.Outputs)
	for k := range logits {
		for j, x := range feeds {
			logits[k] += w[p.Output(k)+j] * x
		}
	}
	return logits
}

// crossEntropy is the loss of logits against one target an output.
func (p problem) crossEntropy(logits, targets []float64) (loss float64) {
	sum := 0.0
	for k, a := range logits {
		sum, loss = sum+math.Exp(a), loss-targets[k]*a
		if !p.Softmax {
			loss += math.Log1p(math.Exp(a))
		}
	}
	if p.Softmax {
		loss += math.Log(sum)
	}
	return loss
}

func (p problem) loss(w []float64) (loss float64) {
	for i, row := range p.rows {
		targets := make([]float64, p.Classes())
		targets[p.truth[i]] = 1
		loss += p.crossEntropy(p.logits(w, row), targets[p.Classes()-p.Outputs:])
	}
	return loss
}

func moved(w []float64, i int, by float64) []float64 {
	w = slices.Clone(w)
	w[i] += by
	return w
}

func raggedShape(i int) Shape {
	return Shape{Inputs: 1 + i%7, Direct: 1 + i%11, Tanh: i % 9, Hyperbola: i % 4}.WithClasses(2+i%3, i%2 == 0)
}

func TestGradientMatchesFiniteDifferencesAtRaggedSizes(t *testing.T) {
	for i, rows := range []int{
		1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 63, 64, 65, 100, 160, 255, 256, 257, 300, 513,
	} {
		p := newProblem(t, raggedShape(i), rows)
		var want []float64
		for j := range p.w {
			want = append(want, (p.loss(moved(p.w, j, 1e-5))-p.loss(moved(p.w, j, -1e-5)))/2e-5)
		}
		want = append(want, p.loss(p.w))
		var results [][]float64
		for _, path := range simd.Paths() {
			got := make([]float64, len(p.w))
			loss, _ := NewLoss(p.Shape, p.batches, path).Gradient(t.Context(), got, p.w)
			results = append(results, slices.Concat(got, []float64{loss}))
			for j, x := range results[path] {
				if !(math.Abs(x-want[j]) < 1e-6*float64(rows+2)) {
					t.Fatalf("%v, %+v, %d rows: entry %d is %v, want %v", path, p.Shape, rows, j, x, want[j])
				}
			}
		}
		if simd.Best() == simd.AVX512 && !slices.Equal(results[simd.AVX2], results[simd.AVX512]) {
			t.Errorf("%+v, %d rows: AVX2 and AVX-512 differ", p.Shape, rows)
		}
	}
}

// Gauss-Newton is the true Hessian when the targets equal the network's own outputs.
func TestCurvatureMatchesFiniteDifferences(t *testing.T) {
	for i := range 7 {
		p := newProblem(t, raggedShape(i), 37)
		own := make([][]float64, len(p.rows))
		for r, row := range p.rows {
			logits, none := p.logits(p.w, row), make([]float64, p.Outputs)
			for k := range logits {
				above := p.crossEntropy(moved(logits, k, 1e-5), none)
				below := p.crossEntropy(moved(logits, k, -1e-5), none)
				own[r] = append(own[r], (above-below)/2e-5)
			}
		}
		loss := func(j, k int, a, b float64) (sum float64) {
			for r, row := range p.rows {
				sum += p.crossEntropy(p.logits(moved(moved(p.w, j, a), k, b), row), own[r])
			}
			return sum
		}
		size := len(p.w)
		matrix := make([]float64, size*size)
		diagonal := make([]float64, size)
		c := NewCurvature(NewLoss(p.Shape, p.batches, simd.Best()))
		if c.Matrix(t.Context(), matrix, p.w) != nil || c.Diagonal(t.Context(), diagonal, p.w) != nil {
			t.Fatal("the curvature failed")
		}
		for j := range size {
			for k := j; k >= 0; k -= 5 {
				const h = 1e-3
				want := (loss(j, k, h, h) - loss(j, k, h, -h) - loss(j, k, -h, h) + loss(j, k, -h, -h)) / (4 * h * h)
				if got := matrix[j*size+k]; !(math.Abs(got-want) < 1e-3) || j == k && diagonal[j] != got {
					t.Fatalf("%+v: entry %d, %d is %v (diagonal %v), want %v", p.Shape, j, k, got, diagonal[j], want)
				}
			}
		}
	}
}

func TestLogitsMatchTheDefinition(t *testing.T) {
	for i := range 12 {
		p := newProblem(t, raggedShape(i), 1+i*250)
		draws := [][]float32{Narrow(make([]float32, len(p.w)), p.w)}
		got, err := Average(t.Context(), p.Shape, draws, false, p.fill, len(p.rows))
		if err != nil {
			t.Fatal(err)
		}
		for r, row := range p.rows {
			for k, want := range append(make([]float64, p.Classes()-p.Outputs), p.logits(p.w, row)...) {
				if x := got[r*p.Classes()+k]; !(math.Abs(x-want) < 1e-5) {
					t.Fatalf("%+v: row %d, class %d is %v, want %v", p.Shape, r, k, x, want)
				}
			}
		}
	}
}

func TestBlocksAddUpOnAnyNumberOfWorkers(t *testing.T) {
	p := newProblem(t, Shape{Inputs: 40, Direct: 1, Tanh: 30, Outputs: 1}, 9000)
	l := NewLoss(p.Shape, p.batches, simd.Best())
	one := make([]float64, len(p.w))
	many := make([]float64, len(p.w))
	a, _ := l.Gradient(parallel.WithWorkers(t.Context(), 1), one, p.w)
	b, _ := l.Gradient(parallel.WithWorkers(t.Context(), 5), many, p.w)
	if want := p.loss(p.w); len(l.blocks) < 2 || a != b || !slices.Equal(one, many) || math.Abs(a-want) > 1e-6*want {
		t.Errorf("%d blocks give the losses %v and %v, want %v", len(l.blocks), a, b, want)
	}
}

// The narrow and wide networks have one tile of rows, which is short enough for bench's neon/estimate to trace.
func BenchmarkGradient(b *testing.B) {
	sampled := func(inputs int) Shape {
		return Shape{Inputs: inputs, Direct: 1 + 2*inputs, Tanh: 6, Hyperbola: 6, Outputs: 1}
	}
	for name, p := range map[string]problem{
		"paper":  newProblem(b, Shape{Inputs: 5, Direct: 1, Tanh: 10, Outputs: 1}, 1024),
		"narrow": newProblem(b, sampled(5), simd.Cases),
		"wide":   newProblem(b, sampled(30), simd.Cases),
	} {
		for _, path := range simd.Paths() {
			b.Run(name+"/"+path.String(), func(b *testing.B) {
				loss, gradient := NewLoss(p.Shape, p.batches, path), make([]float64, len(p.w))
				for b.Loop() {
					if _, err := loss.Gradient(b.Context(), gradient, p.w); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestAWeightOfTwoIsARepeatedRow(t *testing.T) {
	for i := range 4 {
		weighted := newProblem(t, raggedShape(i), 300)
		repeated, weights := weighted, make([]float64, len(weighted.rows))
		repeated.rows, repeated.truth = nil, nil
		for r, row := range weighted.rows {
			weights[r] = float64(r % 3)
			for range r % 3 {
				repeated.rows = append(repeated.rows, row)
				repeated.truth = append(repeated.truth, weighted.truth[r])
			}
		}
		Weigh(weighted.batches, weights)
		batches, err := NewBatches(t.Context(), repeated.Shape, repeated.fill, repeated.truth)
		if err != nil {
			t.Fatal(err)
		}
		figures := func(batches []Batch) []float64 {
			l := NewLoss(weighted.Shape, batches, simd.Best())
			gradient, diagonal := make([]float64, len(weighted.w)), make([]float64, len(weighted.w))
			loss, err := l.Gradient(t.Context(), gradient, weighted.w)
			if err != nil || NewCurvature(l).Diagonal(t.Context(), diagonal, weighted.w) != nil {
				t.Fatal("the loss failed")
			}
			return slices.Concat(gradient, diagonal, []float64{loss})
		}
		want := figures(batches)
		for j, got := range figures(weighted.batches) {
			if !(math.Abs(got-want[j]) < 1e-3) {
				t.Fatalf("%+v: figure %d is %v, want %v", weighted.Shape, j, got, want[j])
			}
		}
	}
}
