package classify

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/tuning"
	"github.com/cadxlab/cadxlab/engine/internal/wild"
)

// A training is the rows of a linear fit, without their wild values.
type training struct {
	rows   *data.Dataset
	inputs data.Inputs
	labels data.Labels
	far    outliers // that remain
	note   string   // about wild values
}

// A wildRule says which wild values a fit sets aside.
type wildRule int

const (
	everyWild  wildRule = iota
	hidingWild          // those that hide a feature which would stand out
	noWild
)

// A wildFeature is a feature's position and the rows of its wild values.
type wildFeature struct {
	feature int
	rows    []int
}

// fitWithoutWild returns the fit without the wild values, unless the textbook fit with
// them suits the other rows about as well. So a long tail that does no harm stays in.
func fitWithoutWild(ctx context.Context, d *data.Dataset, rule wildRule,
	fit func(context.Context, *training) (*Linear, error),
) (*Linear, error) {
	const harmless = 0.5 // the log likelihood that is lost by moving one standard error
	// A wide table has many long tails, and one of its features seldom decides the fit.
	if rule == everyWild && len(data.PartsOf(d).Names) >= d.Len() {
		rule = hidingWild
	}
	t := newTraining(d, rule)
	l, err := fit(ctx, t)
	if err != nil || t.note == "" || l.tuned() {
		return l, err
	}
	if whole, err := fit(ctx, newTraining(d, noWild)); err == nil && !whole.tuned() && len(whole.labels.Notes) == 0 {
		if whole.loss(ctx, t.rows) < l.loss(ctx, t.rows)+harmless {
			l = whole
		}
	}
	return l, ctx.Err()
}

func (l *Linear) tuned() bool { return l.Penalty != "" || l.Shrinkage > 0 }

// loss returns the log loss summed over training rows, or NaN after an interrupt.
func (l *Linear) loss(ctx context.Context, d *data.Dataset) (sum float64) {
	p := data.PartsOf(d)
	logits, err := l.logits(ctx, p.Features)
	if err != nil {
		return math.NaN()
	}
	for i, row := range l.labels.Rows(logits) {
		sum += floats.LogSumExp(row) - row[p.Truth[i]]
	}
	return sum
}

func newTraining(d *data.Dataset, rule wildRule) *training {
	t := &training{rows: d, inputs: data.LearnInputs(d), labels: data.LearnLabels(d)}
	p := data.PartsOf(d)
	var found []wildFeature
	for j := 0; j < len(p.Features) && rule != noWild; j++ {
		rows := wild.Rows(p.Features[j], t.inputs.Mean[j], p.Truth)
		if rows != nil && (rule == everyWild || hidesFeature(p, wildFeature{j, rows})) {
			found = append(found, wildFeature{j, rows})
		}
	}
	if found != nil {
		t.setAside(found)
	}
	t.far = findOutliers(t.inputs, data.PartsOf(t.rows).Features)
	return t
}

// setAside leaves out the rows that have wild values, which gives the textbook fit to
// the others. Where rows are too few to spare, those values read as missing instead.
func (t *training) setAside(found []wildFeature) {
	p := data.PartsOf(t.rows)
	spoilt, values := make([]int, len(p.Truth)), 0
	for _, w := range found {
		values += len(w.rows)
		for _, i := range w.rows {
			spoilt[i] = 1
		}
	}
	kept, dropped := data.Partition(spoilt, 1)
	first := found[0]
	t.note = fmt.Sprintf("%q is %.4g in row %d, which is far from its other values",
		p.Names[first.feature], p.Features[first.feature][first.rows[0]], p.Row[first.rows[0]])
	if values > 1 {
		t.note += fmt.Sprintf(" (there are %d such values in all)", values)
	}
	spare := len(dropped) <= max(len(p.Truth)/10, 1) && len(kept) > 2*len(p.Features)
	if rest := data.Subset(t.rows, kept); spare && data.CheckTrainable(rest) == nil {
		t.rows, p = rest, data.PartsOf(rest)
		t.labels.Prior = data.LearnLabels(rest).Prior
		t.note += ", so the fit leaves such rows out"
	} else {
		p.Features, p.Impute = slices.Clone(p.Features), true
		for _, w := range found {
			p.Features[w.feature] = w.blanked(p.Features)
		}
		t.rows, _ = data.New(p) // only values have changed, to ones that are allowed
		t.note += ", so the fit reads such values as missing"
	}
	t.note += ". Correct a mistake in the table, or load a code as MissingValues"
	for j, feature := range p.Features {
		t.inputs.Mean[j], t.inputs.SD[j] = data.MeanAndSD(feature)
	}
}

// blanked returns a copy of the feature in which the wild values are missing.
func (w wildFeature) blanked(features [][]float64) []float64 {
	values := slices.Clone(features[w.feature])
	for _, i := range w.rows {
		values[i] = math.NaN()
	}
	return values
}

// hidesFeature reports whether a feature would stand out from as many of pure noise
// as the table has, but for wild values that halve or reverse its correlation with a class.
func hidesFeature(p data.Parts, w wildFeature) bool {
	standsOut := (1 + math.Sqrt(2*math.Log(float64(len(p.Features))))) / math.Sqrt(float64(len(p.Truth)))
	blanked := w.blanked(p.Features)
	for class := range p.Classes {
		without := correlation(blanked, p.Truth, class)
		if math.Abs(without) > standsOut && correlation(p.Features[w.feature], p.Truth, class)/without < 0.5 {
			return true
		}
	}
	return false
}

// correlation is that of a feature with being in a class.
func correlation(values []float64, truth []int, class int) float64 {
	mean, sd := data.MeanAndSD(values)
	var sum, members float64
	for i, x := range values {
		if truth[i] == class && !math.IsNaN(x) {
			sum += (x - mean) / sd
			members++
		}
	}
	return sum / math.Sqrt(members*(float64(len(values))-members))
}

// varying counts the features that are not constant.
func (t *training) varying() (n int) {
	for _, sd := range t.inputs.SD {
		n += int(indicator(sd > 0))
	}
	return n
}

// oneRowPerCase returns each case's first row, if the cases have several rows that are
// alike and are too few to be sure of a textbook fit. Otherwise it returns nil.
func (t *training) oneRowPerCase() *data.Dataset {
	const enoughPerFeature = 10
	p := data.PartsOf(t.rows)
	if p.Case == nil {
		return nil
	}
	var firsts []int
	for i, number := range data.GroupCases(p.Case, p.Truth).Of {
		if number == len(firsts) {
			firsts = append(firsts, i)
		}
	}
	if len(firsts) > enoughPerFeature*len(p.Features) || len(firsts) == len(p.Truth) || !alike(t.rows, len(firsts)) {
		return nil
	}
	if single := data.Subset(t.rows, firsts); data.CheckTrainable(single) == nil {
		return single
	}
	return nil
}

// alike reports whether the rows are worth less than two for each case.
func alike(d *data.Dataset, cases int) bool {
	worth := 0.0
	for _, weight := range data.RowWeights(d) {
		worth += weight
	}
	return worth > 0 && worth < 2*float64(cases)
}

// innerFolds is tuning.Folds for these rows.
func (t *training) innerFolds(folds, seed int) ([]int, int) {
	p := data.PartsOf(t.rows)
	order := t.byDistance()
	var ids []string
	if p.Case != nil {
		ids = gather(p.Case, order)
	}
	dealt, folds := tuning.Folds(ids, gather(p.Truth, order), folds, seed)
	if folds == 0 {
		return nil, 0
	}
	fold := make([]int, len(order))
	for at, i := range order {
		fold[i] = dealt[at]
	}
	return fold, folds
}

// byDistance lists the rows by their distance from the mean, in standard units. Folds
// that are dealt from that list do not depend on the order of the table's rows.
func (t *training) byDistance() []int {
	distances := make([]float64, t.rows.Len())
	buffer := make([]float64, (1+len(t.inputs.Names))*min(t.rows.Len(), blockRows))
	for first := 0; first < t.rows.Len(); first += blockRows {
		b := newBlock(buffer, t.inputs, data.PartsOf(t.rows).Features, first)
		for j := range t.inputs.Names {
			for i, z := range b.line(1 + j) {
				distances[first+i] += z * z
			}
		}
	}
	order := make([]int, len(distances))
	floats.Argsort(distances, order)
	return order
}

// linear returns a classifier that has yet to get its weights.
func (t *training) linear(method string) *Linear {
	l := &Linear{Method: method, inputs: t.inputs, labels: t.labels}
	l.addNote(t.note)
	if 4*len(t.inputs.Names) < t.rows.Len() { // nearly every wide table has some long tail
		l.addNote(t.far.note())
	}
	return l
}
