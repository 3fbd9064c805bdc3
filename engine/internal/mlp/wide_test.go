package mlp

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// wideProblems have ragged numbers of blocks, batches, units and classes.
func wideProblems(t *testing.T, visit func(p problem, rows *WideRows, w WideWeights)) {
	for i, size := range [][2]int{{3, 5}, {33, 40}, {257, 300}, {520, 17}} {
		s := Shape{Inputs: size[0], Direct: 1 + Terms*size[0] + i, Tanh: 1 + i, Hyperbola: i}.WithClasses(2+i%2, true)
		p := newProblem(t, s, size[1])
		rows, random := NewWideRows(s, p.batches), rand.New(rand.NewPCG(1, uint64(i)))
		w := rows.NewWeights()
		for j := range w.Others {
			w.Others[j] = random.NormFloat64()
		}
		for line := range rows.FanOut() {
			for j := range s.Inputs {
				*At(w.Blocks, line, j) = float32(random.NormFloat64() / math.Sqrt(float64(s.Inputs)))
			}
		}
		visit(p, rows, w)
	}
}

func widen(w []float32) (wide []float64) {
	for _, x := range w {
		wide = append(wide, float64(x))
	}
	return wide
}

func TestWideLossIsTheLoss(t *testing.T) {
	wideProblems(t, func(p problem, rows *WideRows, w WideWeights) {
		flat, want := widen(rows.Flatten(w)), make([]float64, p.Weights())
		if _, err := NewLoss(p.Shape, p.batches, simd.Plain).Gradient(t.Context(), want, flat); err != nil {
			t.Fatal(err)
		}
		for k := range p.Outputs {
			clear(want[p.Output(k)+1+Terms*p.Inputs : p.Output(k)+p.Direct])
		}
		for _, path := range simd.Paths() {
			gradient := rows.NewWeights()
			loss, err := NewWideLoss(rows, path).Gradient(t.Context(), gradient, w)
			if err != nil || math.Abs(loss/p.loss(flat)-1) > 1e-5 {
				t.Fatalf("%v, %+v: the loss is %v, want %v: %v", path, p.Shape, loss, p.loss(flat), err)
			}
			for j, got := range widen(rows.Flatten(gradient)) {
				if !(math.Abs(got-want[j]) < 1e-3) {
					t.Fatalf("%v, %+v: entry %d is %v, want %v", path, p.Shape, j, got, want[j])
				}
			}
		}
	})
}

func TestSwapperGivesTheLossOfTheSwappedWeights(t *testing.T) {
	wideProblems(t, func(p problem, rows *WideRows, w WideWeights) {
		swapper, random := NewSwapper(NewWideLoss(rows, simd.Best())), rand.New(rand.NewPCG(1, 2))
		if _, err := swapper.Start(t.Context(), w); err != nil {
			t.Fatal(err)
		}
		for i := range 12 {
			pair := random.Perm(p.Inputs)
			swap := Swap{A: pair[0], B: pair[1], Hidden: i%2 == 0, Sign: float32(1 - 2*random.IntN(2))}
			got := swapper.Try(swap)
			rows.Apply(swap, w.Blocks)
			if want := p.loss(widen(rows.Flatten(w))); !(math.Abs(got/want-1) < 1e-5) {
				t.Fatalf("%+v, %+v: the loss is %v, want %v", p.Shape, swap, got, want)
			}
			rows.Apply(swap, w.Blocks)
			if i%3 != 0 {
				swapper.Accept(swap)
			}
		}
	})
}
