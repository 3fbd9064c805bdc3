package classify

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/column"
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

func (l *Linear) tuned() bool { return l.Penalty != "" || l.Shrinkage > 0 }

// loss returns the log loss summed over training rows, or NaN after an interrupt.
func (l *Linear) loss(ctx context.Context, d *data.Dataset) (sum float64) {
	p := d.Parts()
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
	p := d.Parts()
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
	t.far = findOutliers(t.inputs, t.rows.Parts().Features)
	return t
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
	p := t.rows.Parts()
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
	if single := t.rows.Subset(firsts); single.CheckTrainable() == nil {
		return single
	}
	return nil
}

// alike reports whether the rows are worth less than two for each case.
func alike(d *data.Dataset, cases int) bool {
	worth := 0.0
	for _, weight := range d.RowWeights() {
		worth += weight
	}
	return worth > 0 && worth < 2*float64(cases)
}

// innerFolds is tuning.Folds for these rows.
func (t *training) innerFolds(folds, seed int) ([]int, int) {
	p := t.rows.Parts()
	order := t.byDistance()
	var ids []string
	if p.Case != nil {
		ids = column.Gather(p.Case, order)
	}
	dealt, folds := tuning.Folds(ids, column.Gather(p.Truth, order), folds, seed)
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
		b := newBlock(buffer, t.inputs, t.rows.Parts().Features, first)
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
