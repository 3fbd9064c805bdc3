package pipeline

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/internal/wild"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/spelling"
)

// A Harmonisation is ComBat's result (Johnson, Li and Rabinovic, 2007): a straight line
// for each scanner and feature, which brings it to the pooled mean and variance.
//
// The classes take no part. If they did, and scanners differed in prevalence, the chance
// differences between classes would be written into the scanners' means, and held-out
// scores would look better than they are (Nygaard, Rødland and Hovig, 2016).
type Harmonisation struct {
	Column   string    `json:"column"`
	Scanners []Scanner `json:"scanners"`
}

// A Scanner's value x of feature j becomes Scale[j] x + Shift[j].
type Scanner struct {
	Name  string    `json:"name"`
	Scale []float64 `json:"scale"`
	Shift []float64 `json:"shift"`
}

// fewestRows is what a scanner needs for a mean and a variance.
const fewestRows = 3

func (s *steps) learnComBat(ctx context.Context, d *data.Dataset, options Prepare) error {
	labels, err := d.Text(options.Harmonise)
	if err != nil {
		return fmt.Errorf("Harmonise needs a column of scanners, loaded with Keep: %w", err)
	}
	s.Names = slices.DeleteFunc(s.Names, func(name string) bool {
		column, _, _ := strings.Cut(name, "=")
		return spelling.FoldName(column) == spelling.FoldName(options.Harmonise)
	})
	if len(s.Names) == 0 {
		return fmt.Errorf("there is no feature besides %q", options.Harmonise)
	}
	narrow, err := d.Narrow(s.Names)
	if err != nil {
		return err
	}
	var leave []string
	if len(options.Leave) > 0 {
		left, err := narrow.Select(options.Leave...)
		if err != nil {
			return err
		}
		leave = left.Names()
	}
	s.ComBat = &Harmonisation{Column: options.Harmonise}
	rows := s.ComBat.addScanners(labels, len(s.Names))
	if len(rows) == 0 {
		return fmt.Errorf("no value of %q has %d training rows, so it cannot be a column of scanners",
			options.Harmonise, fewestRows)
	}
	p := narrow.Parts()
	if slices.ContainsFunc(rows, func(rows []int) bool { return oneClass(p.Truth, rows) }) {
		s.Notes = append(s.Notes, fmt.Sprintf("One value of %q has rows of only one class, "+
			"so harmonising also removes some of the difference between the classes.", options.Harmonise))
	}
	spreads, err := parallel.Map(ctx, len(s.Names), func(_ context.Context, j int) (*spread, error) {
		if len(rows) == 1 || slices.Contains(leave, s.Names[j]) || twoValued(p.Features[j]) {
			return nil, nil
		}
		return measure(p.Features[j], rows), nil
	})
	for at := 0; at < len(rows) && err == nil; at++ {
		s.ComBat.Scanners[at].fit(spreads, at)
	}
	return err
}

// addScanners adds those that have enough rows, in order of name, and returns their rows.
func (h *Harmonisation) addScanners(labels []string, features int) (rows [][]int) {
	byName := map[string][]int{}
	for i, label := range labels {
		key := spelling.Fold(label)
		byName[key] = append(byName[key], i)
	}
	for _, key := range slices.Sorted(maps.Keys(byName)) {
		if own := byName[key]; key != "" && len(own) >= fewestRows {
			scale := slices.Repeat([]float64{1}, features)
			h.Scanners = append(h.Scanners, Scanner{labels[own[0]], scale, make([]float64, features)})
			rows = append(rows, own)
		}
	}
	return rows
}

func oneClass(truth, rows []int) bool {
	const enough = 10 // fewer rows often have one class by chance
	return len(rows) >= enough && !slices.ContainsFunc(rows, func(i int) bool { return truth[i] != truth[rows[0]] })
}

func twoValued(values []float64) bool {
	var levels []float64
	for _, x := range values {
		if !math.IsNaN(x) && !slices.Contains(levels, x) {
			levels = append(levels, x)
			if len(levels) > 2 {
				return false
			}
		}
	}
	return true
}

// A spread is one feature's pooled mean and standard deviation, and each scanner's rows,
// mean and variance in those units.
type spread struct {
	mean, sd float64
	scanners []moments
}

type moments struct{ rows, mean, variance float64 }

// measure skips missing and wild values. It returns nil if a scanner has no variance,
// and the feature is then left as it is.
func measure(feature []float64, scanners [][]int) *spread {
	s := &spread{scanners: make([]moments, len(scanners))}
	total := 0.0
	for at, rows := range scanners {
		values := make([]float64, len(rows))
		noClasses := make([]int, len(rows))
		for i, row := range rows {
			values[i] = feature[row]
		}
		mean, _ := data.MeanAndSD(values)
		for _, i := range wild.Rows(values, mean, noClasses) {
			values[i] = math.NaN()
		}
		values = slices.DeleteFunc(values, math.IsNaN)
		mean, sd := data.MeanAndSD(values)
		if !(sd*sd > 0 && sd < 1e150) {
			return nil
		}
		n := float64(len(values))
		s.scanners[at] = moments{n, mean, sd * sd * n / (n - 1)}
		s.mean += n * mean
		s.sd += n * sd * sd
		total += n
	}
	s.mean /= total
	s.sd = math.Sqrt(s.sd / total)
	for at, m := range s.scanners {
		s.scanners[at] = moments{m.rows, (m.mean - s.mean) / s.sd, m.variance / (s.sd * s.sd)}
	}
	return s
}

// fit sets a scanner's lines, by parametric empirical Bayes: over all features, its means
// are taken to be normal, and its variances inverse gamma.
func (s *Scanner) fit(spreads []*spread, at int) {
	var means, variances mlp.Moments
	for _, f := range spreads {
		if f != nil {
			means.Add(f.scanners[at].mean)
			variances.Add(f.scanners[at].variance)
		}
	}
	prior := prior{mean: means.Mean, variance: means.Scatter / (means.Count - 1)}
	// The inverse gamma distribution with the mean and variance of the variances.
	prior.shape = 2 + variances.Mean*variances.Mean/(variances.Scatter/(variances.Count-1))
	prior.scale = variances.Mean * (prior.shape - 1)
	for j, f := range spreads {
		if f == nil {
			continue
		}
		mean, variance := f.scanners[at].mean, f.scanners[at].variance
		if variances.Scatter > 0 { // otherwise there is one feature, or copies of one
			mean, variance = prior.shrink(f.scanners[at])
		}
		s.Scale[j] = 1 / math.Sqrt(variance)
		s.Shift[j] = f.mean - (f.mean+mean*f.sd)*s.Scale[j]
	}
}

type prior struct {
	mean, variance float64 // of the means
	shape, scale   float64 // of the variances
}

// shrink returns the posterior mean and variance, each of which depends on the other.
func (p prior) shrink(m moments) (mean, variance float64) {
	variance = m.variance
	for range 200 {
		before := variance
		mean = (p.variance*m.rows*m.mean + variance*p.mean) / (p.variance*m.rows + variance)
		squares := (m.rows-1)*m.variance + m.rows*(m.mean-mean)*(m.mean-mean)
		variance = (squares/2 + p.scale) / (m.rows/2 + p.shape - 1)
		if math.Abs(variance-before) < 1e-12*before {
			break
		}
	}
	return mean, variance
}

func (h *Harmonisation) keep(features []int) {
	for at := range h.Scanners {
		s := &h.Scanners[at]
		for to, from := range features {
			s.Scale[to], s.Shift[to] = s.Scale[from], s.Shift[from]
		}
		s.Scale, s.Shift = s.Scale[:len(features)], s.Shift[:len(features)]
	}
}

// apply returns harmonised features, and a note if it does not know some row's scanner.
func (h *Harmonisation) apply(features [][]float64, labels []string) (harmonised [][]float64, notes []string) {
	known := map[string]*Scanner{}
	for at := range h.Scanners {
		known[spelling.Fold(h.Scanners[at].Name)] = &h.Scanners[at]
	}
	scanners := make([]*Scanner, len(labels))
	for i, label := range labels {
		scanners[i] = known[spelling.Fold(label)]
	}
	if slices.Contains(scanners, nil) {
		notes = []string{fmt.Sprintf("Some rows were not harmonised, because their value of %q is missing, "+
			"or had fewer than %d training rows.", h.Column, fewestRows)}
	}
	for j, feature := range features {
		values := slices.Clone(feature)
		for i, s := range scanners {
			if s != nil {
				values[i] = s.Scale[j]*values[i] + s.Shift[j]
			}
		}
		harmonised = append(harmonised, values)
	}
	return harmonised, notes
}
