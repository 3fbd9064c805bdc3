package explain

import (
	"context"
	"math"
	"sync"

	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/memory"
)

// networkSharer replaces each of a network's curves by the straight line between the two rows'
// points on it. The probability is then linear in the network's lines, and each feature gets
// the slopes of its lines times their changes. A network of one draw can share its log-odds.
func networkSharer(t *mlp.Trained) func(context.Context, *comparison) (sharer, error) {
	return func(ctx context.Context, c *comparison) (sharer, error) {
		s := t.Shape
		perDraw := 4*s.Weights() + 8*simd.Cases*(3*s.Hidden()+s.Classes())
		if err := memory.Reserve(2 * float64(len(t.Draws)) * float64(perDraw)); err != nil {
			return nil, err
		}
		rows, err := t.Inputs.Match(c.rows.prepared)
		if err != nil {
			return nil, err
		}
		references, err := t.Inputs.Match(c.references.prepared)
		if err != nil {
			return nil, err
		}
		n := newRescaler(t, c)
		n.starts = n.forward(t.Filler(references), 0, c.references.prepared.Len())
		fill := t.Filler(rows)
		return func(ctx context.Context, first int, parts [][]float64) error {
			ends := n.forward(fill, first, len(parts))
			w := n.desks.Get().(*slopes)
			defer n.desks.Put(w)
			for i := 0; i < len(parts) && ctx.Err() == nil; i++ {
				n.share(w, &ends, i, first+i, parts[i])
			}
			return ctx.Err()
		}, ctx.Err()
	}
}

type rescaler struct {
	*mlp.Trained
	*comparison
	starts   activity  // of the reference rows
	features []int     // whose each line is, after line 0
	inputs   []float32 // for each draw and hidden unit, its weight of each input
	direct   []float32 // for each draw and output, its weight of each line after line 0
	desks    sync.Pool
}

// slopes are those of the probability in a few draws, for one row and every reference row.
type slopes struct {
	hidden, outputs, lines simd.Tile
	weights                []float64 // of the reference rows
}

// drawsAtOnce keeps their slopes in the cache.
const drawsAtOnce = 12

func newRescaler(t *mlp.Trained, c *comparison) *rescaler {
	n := &rescaler{Trained: t, comparison: c}
	s := t.Shape
	for line := range min(s.Lines()-1, 2*s.Inputs) {
		n.features = append(n.features, line%s.Inputs)
	}
	n.features = append(n.features, t.Reshaped()...)[:s.Lines()-1]
	n.inputs = make([]float32, 0, len(t.Draws)*s.Hidden()*s.Inputs)
	for _, w := range t.Draws {
		for h := range s.Hidden() {
			for j := range s.Inputs {
				n.inputs = append(n.inputs, w[(1+j)*s.Hidden()+h])
			}
		}
		for k := range s.Outputs {
			n.direct = append(n.direct, w[s.Output(k):][1:s.Direct]...)
		}
	}
	n.desks.New = func() any {
		return &slopes{
			hidden: simd.NewTile(drawsAtOnce * s.Hidden()), outputs: simd.NewTile(drawsAtOnce * s.Outputs),
			lines: simd.NewTile(s.Lines() - 1), weights: make([]float64, c.references.prepared.Len()),
		}
	}
	return n
}

// activity is a network's state for a tile of rows.
type activity struct {
	rows, padded int
	lines        simd.Tile
	draws        [][]state // for each draw, one for each row
}

type state struct {
	sums, units []float64 // before and after each hidden unit's curve
	others      []float64 // as in sample
	chance      chance
}

func (n *rescaler) forward(fill mlp.Filler, first, rows int) activity {
	s, path := n.Shape, simd.Best()
	a := activity{rows: rows, padded: (rows + simd.Step - 1) / simd.Step * simd.Step, lines: simd.NewTile(s.Lines())}
	fill(a.lines, first, rows)
	for i := range rows {
		a.lines[i] = 1
	}
	sums := simd.NewTile(s.Hidden())
	direct := simd.NewTile(s.Outputs)
	for _, w := range n.Draws {
		path.Combine(sums, simd.Set, w, s.Hidden(), a.lines.Slice(0, 1+s.Inputs), a.padded)
		for k := range s.Outputs {
			path.Combine(direct.Line(k), simd.Set, w[s.Output(k):], 1, a.lines.Slice(0, s.Direct), a.padded)
		}
		states := make([]state, rows)
		size := 2*s.Hidden() + s.Classes()
		values := make([]float64, rows*size)
		for i := range states {
			own := values[i*size:][:size]
			v := state{sums: own[:s.Hidden()], units: own[s.Hidden() : 2*s.Hidden()], others: own[2*s.Hidden():]}
			for h := range v.sums {
				v.sums[h] = float64(sums.Line(h)[i])
				v.units[h] = math.Hypot(1, v.sums[h]) - 1
				if h < s.Tanh {
					v.units[h] = math.Tanh(v.sums[h])
				}
			}
			logits := v.others[s.Classes()-s.Outputs:]
			for k := range logits {
				logits[k] = float64(direct.Line(k)[i])
				for h, unit := range v.units {
					logits[k] += float64(w[s.Output(k)+s.Direct+h]) * unit
				}
			}
			v.chance = newChance(againstOthers(v.others, n.rows.class))
			states[i] = v
		}
		a.draws = append(a.draws, states)
	}
	return a
}

// share adds the parts of a row, which is the i-th of ends.
func (n *rescaler) share(w *slopes, ends *activity, i, row int, parts []float64) {
	s := n.Shape
	path := simd.Best()
	padded := n.starts.padded
	for r := range w.weights {
		w.weights[r] = n.weight(row, r) / float64(len(n.Draws))
	}
	clear(w.lines)
	for first := 0; first < len(n.Draws); first += drawsAtOnce {
		count := min(drawsAtOnce, len(n.Draws)-first)
		for d := first; d < first+count; d++ {
			n.setSlopes(w, d, &ends.draws[d][i])
		}
		outputs := w.outputs.Slice(0, count*s.Outputs)
		direct := n.direct[first*s.Outputs*(s.Direct-1):]
		path.Combine(w.lines.Slice(0, s.Direct-1), simd.Add, direct, s.Direct-1, outputs, padded)
		hidden := w.hidden.Slice(0, count*s.Hidden())
		inputs := n.inputs[first*s.Hidden()*s.Inputs:]
		path.Combine(w.lines.Slice(0, s.Inputs), simd.Add, inputs, s.Inputs, hidden, padded)
	}
	for line, feature := range n.features {
		end := ends.lines.Line(1 + line)[i]
		starts := n.starts.lines.Line(1 + line)
		for r, slope := range w.lines.Line(line)[:n.starts.rows] {
			parts[feature] += float64(slope) * (float64(end) - float64(starts[r]))
		}
	}
}

// setSlopes sets one draw's slopes in the outputs, and in the hidden units' sums.
func (n *rescaler) setSlopes(w *slopes, draw int, end *state) {
	s, weights := n.Shape, n.Draws[draw]
	hidden := w.hidden[draw%drawsAtOnce*s.Hidden()*simd.Stride:]
	byClass := make([]float64, s.Classes())
	outputs := byClass[s.Classes()-s.Outputs:]
	for r := range n.starts.draws[draw] {
		start := &n.starts.draws[draw][r]
		logitSlopes(byClass, n.rows.class, end.others, start.others)
		scale := w.weights[r]
		if !n.from {
			scale *= end.chance.slopeTo(start.chance)
		}
		for k := range outputs {
			outputs[k] *= scale
			w.outputs[(draw%drawsAtOnce*s.Outputs+k)*simd.Stride+r] = narrow(outputs[k])
		}
		for h, sum := range end.sums {
			slope := 0.0
			for k, output := range outputs {
				slope += output * float64(weights[s.Output(k)+s.Direct+h])
			}
			switch change := sum - start.sums[h]; {
			case h >= s.Tanh:
				slope *= (sum + start.sums[h]) / (end.units[h] + start.units[h] + 2)
			case math.Abs(change) > 1e-6:
				slope *= (end.units[h] - start.units[h]) / change
			default:
				slope *= 1 - end.units[h]*end.units[h]
			}
			hidden[h*simd.Stride+r] = narrow(slope)
		}
	}
}

// narrow rounds to float32, and tiny values to 0, whose products would be slow.
func narrow(x float64) float32 {
	if math.Abs(x) < 1e-20 {
		return 0
	}
	return float32(x)
}
