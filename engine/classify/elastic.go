package classify

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// An elasticNet minimises the mean log loss plus l1 |w| + l2 w²/2 for each weight but
// the intercepts, which is glmnet's objective (Friedman, Hastie and Tibshirani, 2010).
// Two classes have one output; more have one each.
//
// It takes proximal Newton steps on a working set of weights, and solves each step
// exactly. So features that are nearly alike, which slow coordinate descent down, cost
// nothing. Each fit starts from the last, and keeps its Hessian while that serves.
type elasticNet struct {
	regression
	trained []float64 // 1 for a training row, and 0 for one that is held out
	count   float64   // of training rows
	l1, l2  float64

	weights, gradient        []float64    // size values for each output
	loss, heldLoss           float64      // the mean over training rows, and the sum over the others
	probabilities, residuals []float64    // for each output, one value per row
	scratch                  [2][]float64 // one value for each row of a block

	working []int // positions in weights, rising
	step    activeSet
	stale   bool // the Hessian needs computing again

	ridge *ridgeSolver // takes the place of Newton's method for a wide ridge of two classes
}

func newElasticNet(r regression, trained []float64) *elasticNet {
	if r.outputs > 1 {
		r.outputs++
	}
	e := &elasticNet{regression: r, trained: trained, stale: true}
	e.weights = make([]float64, r.size*r.outputs)
	e.gradient = make([]float64, r.size*r.outputs)
	e.probabilities = make([]float64, len(trained)*r.outputs)
	e.residuals = make([]float64, len(trained)*r.outputs)
	for at := range e.scratch {
		e.scratch[at] = make([]float64, r.blocks[0].rows)
	}
	counts := make([]float64, len(r.prior))
	for i, class := range r.truth {
		counts[class] += trained[i]
		e.count += trained[i]
	}
	for k := range r.outputs {
		if class := e.class(k); class > 0 {
			e.weights[k*r.size] = math.Log(counts[class] / counts[0])
		}
	}
	e.evaluate()
	e.completeGradient()
	return e
}

// class returns that of an output.
func (e *elasticNet) class(output int) int { return output + len(e.prior) - e.outputs }

func (e *elasticNet) penalised(position int) bool { return position%e.size != 0 }

// maxGradient returns the l1 from which every weight stays at 0.
func (e *elasticNet) maxGradient() (most float64) {
	for position, slope := range e.gradient {
		if e.penalised(position) {
			most = max(most, math.Abs(slope))
		}
	}
	return most
}

// fit returns the minimum for new penalties. If rough, it is only near enough to
// compare held-out losses.
func (e *elasticNet) fit(ctx context.Context, l1, l2 float64, rough bool) ([]float64, error) {
	// The strong rule (Tibshirani and others, 2012) guesses which weights will leave 0.
	threshold := min(l1, 2*l1-e.l1)
	e.l1, e.l2 = l1, l2
	e.chooseWorking(threshold, true)
	if l1 == 0 && e.outputs == 1 && len(e.weights) > manyWeights {
		if e.ridge == nil {
			e.ridge = newRidgeSolver(e)
		}
		return e.ridge.minimise(ctx, rough)
	}
	for {
		weights, err := e.proximalNewton(ctx, rough)
		if err != nil {
			return nil, err
		}
		e.completeGradient()
		if !e.chooseWorking(l1*(1+1e-9), false) {
			return weights, nil
		}
	}
}

// chooseWorking adds the weights whose slope is above a threshold, and reports whether
// the set changed. With prune, it first drops those that are at 0.
func (e *elasticNet) chooseWorking(threshold float64, prune bool) bool {
	const (
		fewWeights  = 128 // on many rows, one Hessian of so few costs less than several of changing sets
		fewestAdded = 32  // otherwise the set at most doubles
	)
	everything := e.l1 == 0 || len(e.weights) <= fewWeights && len(e.blocks) > 1
	var kept, added []int
	next := 0
	for position, weight := range e.weights {
		present := next < len(e.working) && e.working[next] == position
		next += int(indicator(present))
		switch {
		case position == 0 && e.outputs > 1: // one intercept is redundant
		case everything || weight != 0 || present && !prune || !e.penalised(position):
			kept = append(kept, position)
		case math.Abs(e.gradient[position]) > threshold:
			added = append(added, position)
		}
	}
	if most := max(fewestAdded, len(kept)); len(added) > most {
		slices.SortStableFunc(added, func(a, b int) int {
			return cmp.Compare(math.Abs(e.gradient[b]), math.Abs(e.gradient[a]))
		})
		added = added[:most]
	}
	kept = append(kept, added...)
	slices.Sort(kept)
	if slices.Equal(kept, e.working) {
		return false
	}
	e.working, e.stale = kept, true
	return true
}

var errStalled = errors.New("the penalised fit did not converge; set a larger Lambda, or check for enormous values")

// proximalNewton minimises over the working set.
func (e *elasticNet) proximalNewton(ctx context.Context, rough bool) ([]float64, error) {
	const (
		iterations = 500
		smallMove  = 2e-6 // in any weight, at which the fit has converged
		smallGain  = 1e-4 // in the objective, at which a rough fit has
	)
	lastMove := math.Inf(1)
	for iteration := range iterations {
		if e.stale {
			if err := e.computeHessian(ctx); err != nil {
				return nil, err
			}
		}
		start := slices.Clone(e.weights)
		target, err := e.step.minimise(ctx, e)
		if err != nil {
			return nil, err
		}
		move := floats.Distance(target, start, math.Inf(1))
		before := e.objective()
		gain := e.penalty(start) - e.penalty(target)
		for _, position := range e.working {
			gain += e.gradient[position] * (start[position] - target[position])
		}
		if move < smallMove || gain < 1e-15 || rough && iteration > 0 && gain < smallGain {
			return target, nil
		}
		copy(e.weights, target)
		e.evaluate()
		e.stale = move > lastMove/5 // with a current Hessian, the steps shrink faster than this
		for halvings := 0; !(e.objective() <= before+1e-13) && halvings < 40; halvings++ {
			floats.Add(e.weights, start)
			floats.Scale(0.5, e.weights)
			e.evaluate()
			e.stale = true
		}
		lastMove = move
	}
	return nil, errStalled
}

func (e *elasticNet) objective() float64 { return e.loss + e.penalty(e.weights) }

func (e *elasticNet) penalty(weights []float64) (sum float64) {
	for _, position := range e.working {
		if w := weights[position]; e.penalised(position) {
			sum += e.l1*math.Abs(w) + e.l2*w*w/2
		}
	}
	return sum
}

// of returns a block's part of one output's values.
func (e *elasticNet) of(values []float64, b block, output int) []float64 {
	return values[output*len(e.trained)+b.first:][:b.rows]
}

// evaluate sets the losses, the probabilities and the working set's gradient.
func (e *elasticNet) evaluate() {
	path := simd.Best()
	e.loss, e.heldLoss = 0, 0
	clear(e.gradient)
	for _, b := range e.blocks {
		for k := range e.outputs {
			b.combine(e.of(e.probabilities, b, k), e.weights[k*e.size:][:e.size])
		}
		if e.outputs == 1 {
			e.logistic(b)
		} else {
			e.softmax(b)
		}
		for _, position := range e.working {
			e.gradient[position] += path.Dot(e.of(e.residuals, b, position/e.size), b.line(position%e.size))
		}
	}
	e.loss /= e.count
}

// completeGradient sets the gradient outside the working set.
func (e *elasticNet) completeGradient() {
	path := simd.Best()
	for k, next := 0, 0; k < e.outputs; k++ {
		for j := range e.size {
			if next < len(e.working) && e.working[next] == k*e.size+j {
				next++
				continue
			}
			sum := 0.0
			for _, b := range e.blocks {
				sum += path.Dot(e.of(e.residuals, b, k), b.line(j))
			}
			e.gradient[k*e.size+j] = sum
		}
	}
}

// logistic turns a block's logits into probabilities, and adds up its losses.
func (e *elasticNet) logistic(b block) {
	odds := e.scratch[0]
	logits := e.of(e.probabilities, b, 0)
	residuals := e.of(e.residuals, b, 0)
	truth := e.truth[b.first:][:b.rows]
	trained := e.trained[b.first:][:b.rows]
	simd.Best().LesserOdds(odds, logits)
	// One logarithm serves all the rows.
	sum, heldSum := 0.0, 0.0
	product, heldProduct := 1.0, 1.0
	scale := 1 / e.count
	for i, logit := range logits {
		positive := indicator(logit > 0)
		class := float64(truth[i])
		wrong := logit * (positive - class)
		held := 1 - trained[i]
		sum += wrong * trained[i]
		heldSum += wrong * held
		product *= 1 + odds[i]*trained[i]
		heldProduct *= 1 + odds[i]*held
		logits[i] = (positive + (1-positive)*odds[i]) / (1 + odds[i])
		residuals[i] = (logits[i] - class) * trained[i] * scale
	}
	e.loss += sum + math.Log(product)
	e.heldLoss += heldSum + math.Log(heldProduct)
}

// softmax is logistic for more than two classes.
func (e *elasticNet) softmax(b block) {
	rows := len(e.trained)
	logits := make([]float64, e.outputs)
	for i := b.first; i < b.first+b.rows; i++ {
		for k := range logits {
			logits[k] = e.probabilities[k*rows+i]
		}
		total := floats.LogSumExp(logits)
		e.loss += (total - logits[e.truth[i]]) * e.trained[i]
		e.heldLoss += (total - logits[e.truth[i]]) * (1 - e.trained[i])
		for k, logit := range logits {
			share := math.Exp(logit - total)
			e.probabilities[k*rows+i] = share
			e.residuals[k*rows+i] = (share - indicator(k == e.truth[i])) * e.trained[i] / e.count
		}
	}
}

// computeHessian gives the step that of the working set, at the present weights.
func (e *elasticNet) computeHessian(ctx context.Context) error {
	hessian, err := e.step.reset(len(e.working))
	if err != nil {
		return err
	}
	path := simd.Best()
	curvature := e.scratch[0]
	scaled := e.scratch[1]
	lines := make([][]float64, len(e.working))
	for _, b := range e.blocks {
		for a, position := range e.working {
			lines[a] = b.line(position % e.size)
		}
		for k := range e.outputs {
			for m := range k + 1 {
				curvatures(curvature, e.of(e.probabilities, b, k), e.of(e.probabilities, b, m), indicator(k == m))
				floats.Mul(curvature[:b.rows], e.trained[b.first:][:b.rows])
				first, end := e.span(m)
				for a, last := e.span(k); a < last && ctx.Err() == nil; a++ {
					own := floats.MulTo(scaled[:b.rows], curvature[:b.rows], lines[a])
					addDots(path, hessian[a][first:min(end, a+1)], own, lines[first:])
				}
			}
		}
	}
	for a, row := range hessian {
		for c := range a + 1 {
			row[c] /= e.count
			hessian[c][a] = row[c]
		}
	}
	e.stale = false
	return ctx.Err()
}

// span returns where an output's weights lie in the working set.
func (e *elasticNet) span(output int) (first, end int) {
	first, _ = slices.BinarySearch(e.working, output*e.size)
	end, _ = slices.BinarySearch(e.working, (output+1)*e.size)
	return first, end
}

// addDots adds to each of sums the dot product of x and a line.
func addDots(path simd.Path, sums, x []float64, lines [][]float64) {
	at := 0
	for ; at+3 <= len(sums); at += 3 {
		a, b, c := path.ThreeDots(lines[at], lines[at+1], lines[at+2], x)
		sums[at] += a
		sums[at+1] += b
		sums[at+2] += c
	}
	for ; at < len(sums); at++ {
		sums[at] += path.Dot(lines[at], x)
	}
}
