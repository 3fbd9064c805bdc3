package mlp

import (
	"context"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// A Swap exchanges the weights of two features, in the direct connections or in the
// hidden layer. Made twice, it changes nothing.
type Swap struct {
	A, B   int
	Hidden bool
	Sign   float32 // 1, or -1 to negate the weights from the inputs, but not those from their squares
}

// Apply makes the swap in blocks that are laid out as those of WideWeights.
func (w *WideRows) Apply(s Swap, blocks []simd.Tile) {
	first, end := w.Hidden(), w.FanOut()
	if s.Hidden {
		first, end = 0, w.Hidden()
	}
	for line := first; line < end; line++ {
		a := At(blocks, line, s.A)
		b := At(blocks, line, s.B)
		sign := w.sign(s, line)
		*a, *b = sign**b, sign**a
	}
}

// At returns a feature's place in one line of some blocks.
func At(blocks []simd.Tile, line, feature int) *float32 {
	return &blocks[feature/simd.Cases][line*simd.Stride+feature%simd.Cases]
}

func (w *WideRows) sign(s Swap, line int) float32 {
	if line < w.Hidden()+w.Outputs {
		return s.Sign
	}
	return 1
}

// Correlation returns the mean product of two features' inputs.
func (l *WideLoss) Correlation(a, b int) float64 {
	var sum [1]float64
	for t := range l.batches {
		batch := &l.batches[t]
		l.pass.path.Products(sum[:], 0, batch.Lines.Line(1+a), batch.Lines.Line(1+b), batch.n)
	}
	return sum[0] / float64(l.rows)
}

// A Swapper gives the loss after a Swap, in a time that does not grow with the features.
type Swapper struct {
	loss           *WideLoss
	w              WideWeights
	current, trial []partialSums // of each batch
	changes        []float32
	losses         []float64
}

// partialSums are a batch's way through the network, in the parts that a swap changes.
type partialSums struct {
	inputs        simd.Tile // the hidden units' summed inputs
	throughHidden simd.Tile // what the hidden layer adds to the logits
	direct        simd.Tile // the rest of the logits
}

// NewSwapper returns a Swapper that shares l's working memory.
func NewSwapper(l *WideLoss) *Swapper {
	s := &Swapper{loss: l, changes: make([]float32, l.FanOut()), losses: make([]float64, l.Outputs)}
	sums := func() partialSums {
		return partialSums{simd.NewTile(l.Hidden()), simd.NewTile(l.Outputs), simd.NewTile(l.Outputs)}
	}
	for range l.batches {
		s.current = append(s.current, sums())
		s.trial = append(s.trial, sums())
	}
	return s
}

// Start returns the loss at w, which Accept then changes.
func (s *Swapper) Start(ctx context.Context, w WideWeights) (float64, error) {
	l := s.loss
	if err := l.sumInputs(ctx, w); err != nil {
		return 0, err
	}
	s.w = w
	clear(s.losses)
	for t, sums := range s.current {
		l.loadSums(sums.inputs, sums.direct, t)
		s.passHidden(sums, t)
		s.addLoss(sums.direct, sums.throughHidden, t)
	}
	return total(s.losses), nil
}

// Try returns the loss that a swap would give.
func (s *Swapper) Try(swap Swap) float64 {
	clear(s.losses)
	for t, current := range s.current {
		trial := s.trial[t]
		if swap.Hidden {
			copy(trial.inputs, current.inputs)
			s.addChange(trial.inputs, swap, 0, 0, t)
			s.passHidden(trial, t)
			s.addLoss(current.direct, trial.throughHidden, t)
			continue
		}
		copy(trial.direct, current.direct)
		for term := range Terms {
			s.addChange(trial.direct, swap, s.loss.Hidden()+term*s.loss.Outputs, term, t)
		}
		s.addLoss(trial.direct, current.throughHidden, t)
	}
	return total(s.losses)
}

// Accept makes the swap that was last tried.
func (s *Swapper) Accept(swap Swap) {
	s.loss.Apply(swap, s.w.Blocks)
	for t := range s.current {
		current, trial := &s.current[t], &s.trial[t]
		if swap.Hidden {
			current.inputs, trial.inputs = trial.inputs, current.inputs
			current.throughHidden, trial.throughHidden = trial.throughHidden, current.throughHidden
		} else {
			current.direct, trial.direct = trial.direct, current.direct
		}
	}
}

// addChange adds to some sums of batch t what a swap changes in them. Their weights
// from the term lie in the blocks' lines from first on.
func (s *Swapper) addChange(sums simd.Tile, swap Swap, first, term, t int) {
	l := s.loss
	b := &l.batches[t]
	for _, pair := range [2][2]int{{swap.A, swap.B}, {swap.B, swap.A}} {
		feature, other := pair[0], pair[1]
		for i := range sums.Lines() {
			line := first + i
			s.changes[i] = l.sign(swap, line)**At(s.w.Blocks, line, other) - *At(s.w.Blocks, line, feature)
		}
		l.pass.path.Combine(sums, simd.Add, s.changes, 0, b.Lines.Line(l.line(term, feature)), b.n)
	}
}

// passHidden computes throughHidden from inputs.
func (s *Swapper) passHidden(sums partialSums, t int) {
	l := s.loss
	copy(l.pass.hidden, sums.inputs)
	l.addHidden(sums.throughHidden, simd.Set, t)
}

func (s *Swapper) addLoss(direct, throughHidden simd.Tile, t int) {
	p, b := &s.loss.pass, &s.loss.batches[t]
	copy(p.out, direct)
	for k := range p.Outputs {
		p.path.Combine(p.out.Line(k), simd.Add, []float32{1}, 1, throughHidden.Line(k), b.n)
	}
	p.addLoss(s.losses, b)
}
