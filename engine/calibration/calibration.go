package calibration

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mathext"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/internal/radix"
)

// least stands in for a probability of 0, whose logarithm is infinite.
const least = 0x1p-52

// Options are the options of calibration.
//
//cadxlab:options Calibration
type Options struct {
	Bins  int    // of nearly equal numbers of rows; 10 by default, or fewer for under 100 rows
	Class string // whose probability the bins, Intercept and Slope are about; class 1 by default
}

// A Report says how well probabilities match outcomes.
//
//cadxlab:type Reliability
type Report struct {
	Brier   float64 // mean squared error against the outcomes; summed over classes if there are more than two
	LogLoss float64 // mean of minus the natural logarithm of the true class's probability
	ECE     float64 // expected calibration error: the mean over rows of their bin's |Observed - Predicted|

	// Intercept and Slope are the logistic regression of the outcomes on the scores'
	// log-odds: 0 and 1 at best, and NaN if the scores separate the classes. A slope
	// under 1 means overconfidence.
	Intercept, Slope float64

	Predicted, Observed []float64 // each bin's mean probability, and its share of Class
	Low, High           []float64 // the 95% Clopper-Pearson interval of Observed
	Count               []int     // rows in each bin

	Class string
	Rows  int
	Notes []string
}

// Assess compares probabilities with outcomes. It shows as a reliability plot with
// the Brier score and log loss. Tied scores share a bin. Judge rows that the
// classifier was not trained on.
//
//	model := Binormal{D: 2, A: 1}
//	calibration(trainLDA(simulate(model, 200, 1)).Score(simulate(model, 2000, 2)))
//
//cadxlab:verb calibration
func Assess(ctx context.Context, s data.Scores, options Options) (*Report, error) {
	if err := data.CheckScores(s); err != nil {
		return nil, err
	}
	rows, err := data.Probabilities(s)
	if err != nil {
		return nil, err
	}
	if slices.Max(s.Truth) >= len(rows[0]) {
		return nil, fmt.Errorf("the rows have %d classes, but the scores give probabilities of %d", slices.Max(s.Truth)+1, len(rows[0]))
	}
	if options.Bins < 0 || options.Bins > len(rows) {
		return nil, fmt.Errorf("Bins is %d, but must be between 1 and the number of rows, %d", options.Bins, len(rows))
	}
	names, class := slices.Clone(s.Classes), 1
	for len(names) < len(rows[0]) {
		names = append(names, strconv.Itoa(len(names)))
	}
	if options.Class != "" {
		if class, err = data.Find("class", options.Class, names[:len(rows[0])]); err != nil {
			return nil, err
		}
	}
	r := &Report{Class: names[class], Rows: len(rows)}
	r.score(rows, s.Truth)
	forecasts := make([]forecast, len(rows))
	for i, row := range rows {
		forecasts[i] = forecast(math.Float64bits(row[class]) << 1)
		if s.Truth[i] == class {
			forecasts[i]++
		}
	}
	radix.Sort(forecasts, make([]forecast, len(forecasts)))
	r.bin(forecasts, cmp.Or(options.Bins, min(max(len(rows)/10, 1), 10)))
	if s.Case != nil && len(data.GroupCases(s.Case, s.Truth).Class) < len(rows) {
		r.Notes = append(r.Notes, "The intervals treat rows as independent, but some cases have several, so they are too narrow.")
	}
	if err := r.regress(ctx, forecasts); err != nil {
		return nil, err
	}
	return r, nil
}

// A forecast is a probability's bits and then the outcome's, so it sorts as a number.
type forecast uint64

func (f forecast) chance() float64 { return math.Float64frombits(uint64(f >> 1)) }
func (f forecast) outcome() int    { return int(f & 1) }

func (r *Report) score(rows [][]float64, truth []int) {
	impossible := 0
	for i, row := range rows {
		for k, p := range row {
			if k == truth[i] {
				p--
			}
			if k > 0 || len(row) > 2 {
				r.Brier += p * p
			}
		}
		if row[truth[i]] < least {
			impossible++
		}
		r.LogLoss -= math.Log(max(row[truth[i]], least))
	}
	r.Brier, r.LogLoss = r.Brier/float64(len(rows)), r.LogLoss/float64(len(rows))
	if impossible > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("Rows whose true class has a probability under 2e-16: %d. The log loss counts each at that value.", impossible))
	}
}

// bin takes forecasts in rising order.
func (r *Report) bin(forecasts []forecast, bins int) {
	for bin, start := 1, 0; start < len(forecasts); bin++ {
		end := bin * len(forecasts) / bins
		if end <= start {
			continue
		}
		for end < len(forecasts) && forecasts[end].chance() == forecasts[end-1].chance() {
			end++
		}
		var expected, events float64
		for _, f := range forecasts[start:end] {
			expected, events = expected+f.chance(), events+float64(f.outcome())
		}
		count, low, high := float64(end-start), 0.0, 1.0
		if events > 0 {
			low = mathext.InvRegIncBeta(events, count-events+1, 0.025)
		}
		if events < count {
			high = mathext.InvRegIncBeta(events+1, count-events, 0.975)
		}
		r.Predicted, r.Observed, r.Count = append(r.Predicted, expected/count), append(r.Observed, events/count), append(r.Count, end-start)
		r.Low, r.High = append(r.Low, low), append(r.High, high)
		r.ECE += math.Abs(events-expected) / float64(len(forecasts))
		start = end
	}
}

func (r *Report) regress(ctx context.Context, forecasts []forecast) error {
	r.Intercept, r.Slope = math.NaN(), math.NaN()
	odds, outcomes := make([]float64, len(forecasts)), make([]int, len(forecasts))
	for i, f := range forecasts {
		odds[i], outcomes[i] = dist.Logit(min(max(f.chance(), least), 1-least)), f.outcome()
	}
	if slices.Min(outcomes) == slices.Max(outcomes) || odds[0] == odds[len(odds)-1] {
		return nil
	}
	d, err := data.New(data.Parts{Features: [][]float64{odds}, Truth: outcomes, Source: "calibration"})
	if err != nil {
		return err
	}
	fit, err := classify.TrainLogistic(ctx, d, classify.Logistic{})
	if err != nil || fit.Decay > 0 {
		return err
	}
	line, err := fit.Coefficients(1)
	if err == nil {
		r.Intercept, r.Slope = line[0], line[1]
	}
	return err
}
