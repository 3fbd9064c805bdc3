package roc

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// A fit is a model at its greatest likelihood.
type fit struct {
	model
	cuts      []float64
	free      [2]bool // which of a and b were estimated
	logL      float64
	converged bool
	limit     polyline // the square curve of degenerate data
	remark    string
}

func (f *fit) shape() shape {
	if f.limit.x != nil {
		return f.limit
	}
	if f.folded() {
		return model{math.Abs(f.a), f.b, true}
	}
	return f.model
}

// coarseCategories is the size of the table on which starting values are sought.
const coarseCategories = 40

// fitModel finds the maximum-likelihood curve for truth-state runs.
func fitModel(ctx context.Context, t categories, proper bool) (*fit, error) {
	if f := t.degenerate(proper); f != nil {
		return f, nil
	}
	if !proper {
		return fitBinormal(ctx, t), ctx.Err()
	}
	return fitProper(ctx, t), ctx.Err()
}

// fitBinormal starts from the curve with b = 1 that has the empirical area. With very many
// categories, it first fits a coarse table.
func fitBinormal(ctx context.Context, t categories) *fit {
	start := model{a: math.Sqrt2 * dist.NormalQuantile(min(max(t.line().area(0, 1), 0.001), 0.999)), b: 1}
	if len(t) == 2 {
		f := maximise(ctx, t, start, [2]bool{true, false})
		f.remark = "One operating point cannot fix the slope, so b is set to 1."
		return f
	}
	free := [2]bool{true, true}
	if len(t) > 10*coarseCategories {
		if coarse := t.coarse(coarseCategories); coarse.degenerate(false) == nil {
			start = maximise(ctx, coarse, start, free).model
		}
	}
	return maximise(ctx, t, start, free)
}

// fitProper tries several starts, since the likelihood can have several local maxima,
// and then the boundary a = 0, which an interior search only creeps towards.
func fitProper(ctx context.Context, t categories) *fit {
	const tie = 1e-7 // in log likelihood; the earlier and simpler fit wins a tie
	best := t.chance()
	distance := dist.NormalQuantile(min(max(t.line().area(0, 1), 0.55), 0.999))
	if len(t) == 2 {
		if f := fitBinormal(ctx, t); f.a > 0 {
			return f
		}
		return best
	}
	coarse := t
	if len(t) > 5*coarseCategories {
		coarse = t.coarse(coarseCategories)
	}
	var tried []*fit
	try := func(start model, free [2]bool) {
		f := maximise(ctx, coarse, start, free)
		same := func(g *fit) bool { return g.free == f.free && math.Abs(g.logL-f.logL) < 1e-4 }
		if len(coarse) < len(t) {
			if slices.ContainsFunc(tried, same) {
				return
			}
			tried = append(tried, f)
			f = maximise(ctx, t, f.model, free)
		}
		if f.logL > best.logL+tie && (f.folded() || f.a > 0) {
			best = f
		}
	}
	// The starts lie on both sides of b = 1, where the model changes form.
	for _, b := range []float64{0.3, 1 / 0.3} {
		try(model{0, b, true}, [2]bool{false, true})
	}
	for _, b := range []float64{0.8, 1.25, 0.4, 2.5} {
		try(model{distance * math.Hypot(1, b), b, true}, [2]bool{true, true})
	}
	if best.free == [2]bool{false, true} {
		best.remark = "The fit lies on the boundary Da = 0; its standard error takes Da as fixed there."
	}
	return best
}

// maximise is Newton's method with step halving. Where the observed information is not
// positive definite, it takes a step of Fisher scoring instead.
func maximise(ctx context.Context, t categories, start model, free [2]bool) *fit {
	const (
		iterations     = 200
		halvings       = 40
		negligibleGain = 1e-4 // the estimate is then within 0.01 standard errors of the maximum
	)
	f := &fit{model: start, cuts: t.startingCuts(start), free: free}
	moves := make([]float64, len(f.cuts))
	trial := make([]float64, len(f.cuts))
	var h information
	f.logL = h.evaluate(t, f.model, f.cuts, false)
	for i := 0; i < iterations && !math.IsInf(f.logL, 0) && ctx.Err() == nil; i++ {
		step, gain, ok := h.step(free, 0)
		if !ok {
			h.evaluate(t, f.model, f.cuts, true)
			if step, gain, ok = h.step(free, 1e-3); !ok {
				return f
			}
		}
		h.cutMoves(moves, step, 1)
		// Below this gain rounding hides the rise, and one last full step squares the error.
		last := gain < 1e-12*(1-f.logL)
		size := min(1, f.b/2/math.Abs(step[1])) // keeps b positive
		for halved := 0; ; halved, size = halved+1, size/2 {
			m := model{f.a + size*step[0], f.b + size*step[1], f.proper}
			for k, cut := range f.cuts {
				trial[k] = cut + size*moves[k]
			}
			if logL := h.evaluate(t, m, trial, false); logL > f.logL || last && logL > f.logL-1e-6 {
				f.model, f.logL = m, logL
				f.cuts, trial = trial, f.cuts
				break
			}
			if last || halved == halvings || ctx.Err() != nil {
				f.converged = gain < negligibleGain
				return f
			}
		}
		f.converged = gain < negligibleGain
		if last {
			break
		}
	}
	return f
}

// step returns Newton's step in a and b, with a ridge added to their
// information, and twice the gain that it promises.
func (h *information) step(free [2]bool, ridge float64) (step [2]float64, gain float64, ok bool) {
	if gain, ok = h.eliminate(); !ok {
		return step, 0, false
	}
	h.aa += ridge
	h.bb += ridge
	step, ok = h.solve([2]float64{h.a, h.b}, free)
	return step, gain + step[0]*h.a + step[1]*h.b, ok
}

// startingCuts places each cut where the model expects as many rows above it as there are.
func (t categories) startingCuts(m model) []float64 {
	const tail = 7.0
	steps := min(24+2*len(t), 1024)
	grid := make([]float64, 0, 2*steps+3)
	for i := range steps + 1 {
		u := tail * (2*float64(i)/float64(steps) - 1)
		grid = append(grid, u, (u-m.a)/m.b)
	}
	if m.folded() {
		grid = append(grid, m.fold())
	}
	slices.Sort(grid)
	totals := t.totals()
	expected := func(z float64) float64 { return totals[0]*m.fraction(0, z) + totals[1]*m.fraction(1, z) }
	cuts := make([]float64, len(t)-1)
	i := 1
	rows := 0.0
	low := expected(grid[0])
	high := expected(grid[1])
	for k := range cuts {
		rows += t[k][0] + t[k][1]
		for high < rows && i+1 < len(grid) {
			i++
			low, high = high, expected(grid[i])
		}
		cuts[k] = grid[i-1] + (grid[i]-grid[i-1])*(rows-low)/(high-low)
	}
	return cuts
}
