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
	rows := len(s.Value)
	classes, err := data.CheckProbabilities(s)
	if err != nil {
		return nil, err
	}
	if slices.Max(s.Truth) >= classes {
		return nil, fmt.Errorf("the rows have %d classes, but the scores give probabilities of %d", slices.Max(s.Truth)+1, classes)
	}
	if options.Bins < 0 || options.Bins > rows {
		return nil, fmt.Errorf("Bins is %d, but must be between 1 and the number of rows, %d", options.Bins, rows)
	}
	names, class := slices.Clone(s.Classes), 1
	for len(names) < classes {
		names = append(names, strconv.Itoa(len(names)))
	}
	if options.Class != "" {
		if class, err = data.Find("class", options.Class, names[:classes]); err != nil {
			return nil, err
		}
	}
	r := &Report{Class: names[class], Rows: rows}
	forecasts := r.score(s, class)
	radix.Sort(forecasts, make([]forecast, len(forecasts)))
	r.bin(forecasts, cmp.Or(options.Bins, min(max(rows/10, 1), 10)))
	if s.Case != nil && len(data.GroupCases(s.Case, s.Truth).Class) < rows {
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

// score sets Brier and LogLoss, and returns each row's forecast of a class.
func (r *Report) score(s data.Scores, class int) []forecast {
	forecasts, impossible := make([]forecast, r.Rows), 0
	var brier, loss float64
	for i, truth := range s.Truth {
		row := []float64{1 - s.Value[i], s.Value[i]}
		if s.Posterior != nil {
			row = s.Posterior[i]
		}
		if len(row) == 2 {
			miss := row[1] - float64(truth)
			brier += miss * miss
		} else {
			for k, p := range row {
				miss := p - float64(matches(k, truth))
				brier += miss * miss
			}
		}
		chance := row[truth]
		if chance < least {
			chance, impossible = least, impossible+1
		}
		loss -= math.Log(chance)
		forecasts[i] = forecast(math.Float64bits(row[class])<<1 | matches(class, truth))
	}
	r.Brier, r.LogLoss = brier/float64(r.Rows), loss/float64(r.Rows)
	if impossible > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("Rows whose true class has a probability under 2e-16: %d. The log loss counts each at that value.", impossible))
	}
	return forecasts
}

func matches(class, truth int) uint64 {
	if class == truth {
		return 1
	}
	return 0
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
	events := 0
	for i, f := range forecasts {
		outcomes[i], events = f.outcome(), events+f.outcome()
		odds[i] = dist.Logit(min(max(f.chance(), least), 1-least))
	}
	if events == 0 || events == len(outcomes) || odds[0] == odds[len(odds)-1] {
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
