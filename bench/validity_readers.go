package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/engine/mrmc"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func init() {
	register(func() []Workload {
		const about = "how often mrmc rejects a true null hypothesis, and its intervals hold the truth: "
		return []Workload{
			{Name: "validity/readers-area", About: about + "areas", Long: true, Go: readerAreaStudy},
			{Name: "validity/readers-calls", About: about + "calls", Long: true, Go: readerCallStudy},
			{Name: "validity/readers-part", About: about + "parts of curves", Long: true, Go: readerPartStudy},
			{Name: "validity/readers-marks", About: about + "weighted AFROC", Long: true, Go: readerMarkStudy},
		}
	})
}

const readerRuns = 2000

// A readerTrial is a Roe-Metz study with equal treatments, and its analysis.
type readerTrial struct {
	mrmc.RoeMetz // its sizes and design
	mrmc.Readers

	area       float64
	readerVar  float64 // VarR, and VarTR
	unlike     bool    // readers' ratings of a case are weakly correlated
	treatments int     // 2 by default
	twoRows    bool    // each two cases of a class count as the rows of one
}

func readersOf(readers, negatives, positives int) mrmc.RoeMetz {
	return mrmc.RoeMetz{Readers: readers, Negatives: negatives, Positives: positives}
}

func splitPlot(m mrmc.RoeMetz, groups int, missing float64) mrmc.RoeMetz {
	m.Groups, m.Missing = groups, missing
	return m
}

func unpaired(m mrmc.RoeMetz, what string) mrmc.RoeMetz {
	m.Unpaired = what
	return m
}

func (r readerTrial) model() mrmc.RoeMetz {
	m := r.RoeMetz
	for range max(r.treatments, 2) {
		m.AUC = append(m.AUC, r.area)
	}
	m.VarR, m.VarTR = r.readerVar, r.readerVar
	m.VarC, m.VarTC = 0.3, 0.3
	m.VarRC, m.VarE = 0.2, 0.2
	if r.unlike {
		m.VarC, m.VarTC = 0.1, 0.1
		m.VarE = 0.6
	}
	return m
}

// truth is the measure's mean over all readers. The variances of cases add up to 1.
func (r readerTrial) truth() float64 {
	normal := distuv.UnitNormal
	separation := normal.Quantile(r.area) * math.Sqrt(2*(1+2*r.readerVar))
	curve := func(fpf float64) float64 {
		return normal.CDF((separation + normal.Quantile(fpf)) / math.Sqrt(1+4*r.readerVar))
	}
	switch {
	case r.Measure == mrmc.Specificity:
		return normal.CDF(r.Threshold / math.Sqrt(1+2*r.readerVar))
	case r.Threshold != 0:
		return normal.CDF((separation - r.Threshold) / math.Sqrt(1+2*r.readerVar))
	case r.Specificity != 0:
		return curve(1 - r.Specificity)
	case r.Partial != nil:
		return quad.Fixed(curve, r.Partial[0], r.Partial[1], 400, nil, 0)
	}
	return r.area
}

func (r readerTrial) String() string {
	parts := []string{fmt.Sprintf("%d readers, %d + %d cases", r.RoeMetz.Readers, r.Negatives, r.Positives)}
	add := func(applies bool, format string, values ...any) {
		if applies {
			parts = append(parts, fmt.Sprintf(format, values...))
		}
	}
	add(r.Groups > 1, "%d groups", r.Groups)
	add(r.Unpaired != "", "unpaired %s", r.Unpaired)
	add(r.Missing > 0, "%.0f%% missing", 100*r.Missing)
	add(r.treatments > 2, "%d treatments", r.treatments)
	add(r.twoRows, "two rows per case")
	add(r.Algorithm != "", "one is an algorithm")
	add(r.Measure != "", "%s", r.Measure)
	add(r.Specificity != 0, "at specificity %v", r.Specificity)
	add(r.Partial != nil, "partial area %v", r.Partial)
	add(r.Fixed != "", "fixed %s", r.Fixed)
	add(true, "reader variances %v", r.readerVar)
	add(r.unlike, "weak correlation")
	return strings.Join(parts, ", ")
}

func (r readerTrial) analyse(ctx context.Context, run int) (*mrmc.Study, error) {
	d, err := mrmc.Simulate(ctx, r.model(), seed.New(run, r.String()).Int())
	if err == nil && r.Algorithm != "" {
		d, err = d.Where("treatment", "1")
	}
	if err == nil && r.twoRows {
		d, err = withTwoRowsPerCase(d)
	}
	if err != nil {
		return nil, err
	}
	return mrmc.Analyse(ctx, d, r.Readers)
}

// withTwoRowsPerCase joins cases 1 and 2, 3 and 4 and so on, as regions with correlated ratings.
func withTwoRowsPerCase(d *data.Dataset) (*data.Dataset, error) {
	p := d.Parts()
	ratings := p.Features[0]
	for i := 1; i < len(ratings); i += 2 {
		if i%4 == 1 {
			ratings[i] = ratings[i-1]
		}
		p.Case[i] = p.Case[i-1]
	}
	return data.New(p)
}

// reportReaders prints the share of studies that reject, and of intervals that hold the truth.
func (b *B) reportReaders(name string, truth float64, analyse func(context.Context, int) (*mrmc.Study, error)) {
	shares := must(parallel.Map(b.Ctx, readerRuns, func(ctx context.Context, run int) (held [3]float64, err error) {
		s, err := analyse(ctx, run)
		if err != nil {
			return held, err
		}
		if s.P < 0.05 {
			held[0] = 1
		}
		if s.Low <= 0 && 0 <= s.High {
			held[1] = 1
		}
		for _, t := range s.Treatments {
			if t.Low <= truth && truth <= t.High {
				held[2] += 1 / float64(len(s.Treatments))
			}
		}
		return held, nil
	}))
	row := []string{name, fmt.Sprintf("%.3f", truth)}
	for k := range shares[0] {
		sum := 0.0
		for _, held := range shares {
			sum += held[k]
		}
		row = append(row, fmt.Sprintf("%.1f", 100*sum/readerRuns))
	}
	b.tableRow(row...)
}

func (b *B) readerHead() {
	b.tableHead("design", "truth", "rejected, %", "difference covered, %", "treatment covered, %")
}

func (b *B) runReaderTrials(trials []readerTrial) {
	b.readerHead()
	for _, r := range trials {
		b.reportReaders(r.String(), r.truth(), r.analyse)
	}
}

func readerAreaStudy(b *B) {
	b.runReaderTrials([]readerTrial{
		{RoeMetz: readersOf(5, 50, 50), area: 0.85, readerVar: 0.0055},
		{RoeMetz: readersOf(3, 80, 60), area: 0.9, readerVar: 0.03},
		{RoeMetz: readersOf(6, 100, 100), area: 0.95, readerVar: 0.056},
		{RoeMetz: splitPlot(readersOf(5, 50, 50), 1, 0.1), area: 0.85, readerVar: 0.0055},
		{RoeMetz: splitPlot(readersOf(4, 70, 35), 1, 0.1), area: 0.7, readerVar: 0.011, unlike: true},
		{RoeMetz: splitPlot(readersOf(4, 60, 60), 2, 0), area: 0.8, readerVar: 0.0055},
		{RoeMetz: splitPlot(readersOf(9, 90, 45), 3, 0), area: 0.9, readerVar: 0.03},
		{RoeMetz: splitPlot(readersOf(8, 80, 40), 2, 0.1), area: 0.8, readerVar: 0.011, unlike: true},
		{RoeMetz: splitPlot(readersOf(20, 120, 60), 4, 0.1), area: 0.72, readerVar: 0.011},
		{RoeMetz: splitPlot(readersOf(6, 60, 40), 2, 0.1), area: 0.8, readerVar: 0.011, treatments: 3},
		{RoeMetz: unpaired(readersOf(8, 60, 40), "readers"), area: 0.85, readerVar: 0.03},
		{RoeMetz: unpaired(readersOf(6, 80, 60), "cases"), area: 0.8, readerVar: 0.011},
		{RoeMetz: unpaired(readersOf(10, 80, 80), "both"), area: 0.8, readerVar: 0.011},
		{RoeMetz: splitPlot(readersOf(8, 80, 80), 2, 0), area: 0.8, readerVar: 0.011, twoRows: true},
		{RoeMetz: splitPlot(readersOf(6, 60, 60), 2, 0.1), Readers: mrmc.Readers{Fixed: "readers"}, area: 0.8},
		{RoeMetz: splitPlot(readersOf(7, 60, 60), 1, 0.1), Readers: mrmc.Readers{Algorithm: "1"}, area: 0.8},
		{RoeMetz: readersOf(9, 60, 30), Readers: mrmc.Readers{Algorithm: "1"}, area: 0.85},
	})
}

func readerCallStudy(b *B) {
	sensitivity := mrmc.Readers{Measure: mrmc.Sensitivity, Threshold: 0.6}
	specificity := mrmc.Readers{Measure: mrmc.Specificity, Threshold: 1.5}
	withAlgorithm := sensitivity
	withAlgorithm.Algorithm = "1"
	b.runReaderTrials([]readerTrial{
		{RoeMetz: readersOf(5, 20, 50), Readers: sensitivity, area: 0.85, readerVar: 0.0055},
		{RoeMetz: readersOf(10, 20, 25), Readers: sensitivity, area: 0.93, readerVar: 0.03},
		{RoeMetz: readersOf(4, 150, 20), Readers: specificity, area: 0.85, readerVar: 0.056},
		{RoeMetz: splitPlot(readersOf(6, 40, 60), 1, 0.1), Readers: sensitivity, area: 0.8, readerVar: 0.011},
		{RoeMetz: splitPlot(readersOf(9, 45, 60), 3, 0), Readers: sensitivity, area: 0.85, readerVar: 0.03},
		{RoeMetz: splitPlot(readersOf(12, 120, 40), 4, 0.1), Readers: specificity, area: 0.8, readerVar: 0.011},
		{RoeMetz: unpaired(readersOf(8, 30, 50), "readers"), Readers: sensitivity, area: 0.8, readerVar: 0.03},
		{RoeMetz: splitPlot(readersOf(8, 40, 80), 2, 0), Readers: sensitivity, area: 0.8, twoRows: true},
		{RoeMetz: readersOf(7, 20, 60), Readers: withAlgorithm, area: 0.85},
		{RoeMetz: readersOf(11, 20, 30), Readers: withAlgorithm, area: 0.8},
	})
}

func readerPartStudy(b *B) {
	at := func(specificity float64) mrmc.Readers { return mrmc.Readers{Specificity: specificity} }
	upTo := func(fpf float64) mrmc.Readers { return mrmc.Readers{Partial: []float64{0, fpf}} }
	fixed := mrmc.Readers{Specificity: 0.9, Fixed: "readers"}
	b.runReaderTrials([]readerTrial{
		{RoeMetz: readersOf(5, 50, 50), Readers: at(0.9), area: 0.85, readerVar: 0.0055},
		{RoeMetz: readersOf(10, 100, 50), Readers: at(0.9), area: 0.85, readerVar: 0.0055},
		{RoeMetz: readersOf(7, 73, 120), Readers: at(0.95), area: 0.9, readerVar: 0.011},
		{RoeMetz: readersOf(12, 30, 30), Readers: at(0.8), area: 0.75, readerVar: 0.0055},
		{RoeMetz: readersOf(4, 200, 60), Readers: at(0.85), area: 0.8, readerVar: 0.03, unlike: true},
		{RoeMetz: readersOf(6, 120, 40), Readers: at(0.98), area: 0.92, readerVar: 0.011},
		{RoeMetz: readersOf(6, 65, 45), Readers: fixed, area: 0.8},
		{RoeMetz: splitPlot(readersOf(8, 120, 80), 2, 0.1), Readers: at(0.9), area: 0.85, readerVar: 0.011},
		{RoeMetz: readersOf(6, 80, 60), Readers: upTo(0.2), area: 0.8, readerVar: 0.011},
		{RoeMetz: readersOf(8, 70, 90), Readers: upTo(0.05), area: 0.9, readerVar: 0.0055},
	})
}

// drawReadersMarks writes a crossed free-response study with equal treatments. A lesion's
// score is normal about 1.3 and a normal case's about 0, and those above 0 are marked.
func drawReadersMarks(run, readers, cases int) (marks, truth string) {
	random := seed.New(run, fmt.Sprint("marks", readers, cases))
	var m, t strings.Builder
	m.WriteString("treatment,reader,case,lesion,rating\n")
	t.WriteString("case,lesion\n")
	skill := make([]float64, 2*readers)
	for i := range skill {
		skill[i] = 0.2 * random.NormFloat64()
	}
	for k := range cases {
		lesions, ofCase := k%2*(1+random.IntN(3)), 0.5*random.NormFloat64()
		for lesion := min(lesions, 1); lesion <= lesions; lesion++ {
			fmt.Fprintf(&t, "%d,%d\n", k, lesion)
			own := [2]float64{0.5 * random.NormFloat64(), 0.5 * random.NormFloat64()}
			for i := range skill {
				score := float64(k%2)*(1.3+skill[i]) + ofCase + own[i%2] + math.Sqrt(0.5)*random.NormFloat64()
				if score > 0 {
					fmt.Fprintf(&m, "%d,%d,%d,%d,%.6f\n", i%2, i/2, k, lesion, score)
				}
			}
		}
	}
	return m.String(), t.String()
}

func readerMarkStudy(b *B) {
	lesion := distuv.Normal{Mu: 1.3, Sigma: math.Hypot(1, 0.2)}
	wins := func(x float64) float64 { return lesion.Prob(x) * distuv.UnitNormal.CDF(x) }
	truth := quad.Fixed(wins, 0, 12, 200, nil, 0) + lesion.CDF(0)/4 // two unmarked ones tie
	b.readerHead()
	for _, size := range [][2]int{{4, 100}, {8, 60}} {
		name := fmt.Sprintf("%d readers, %d cases, 1 to 3 lesions", size[0], size[1])
		b.reportReaders(name, truth, func(ctx context.Context, run int) (*mrmc.Study, error) {
			var paths []string
			marks, lesions := drawReadersMarks(run, size[0], size[1])
			for i, text := range []string{marks, lesions} {
				paths = append(paths, fmt.Sprintf("marks-%d-%d.csv", run, i))
				if err := os.WriteFile(paths[i], []byte(text), 0o644); err != nil {
					return nil, err
				}
			}
			ratings, err := froc.LoadRatings(ctx, paths[0], paths[1], froc.RatingTable{})
			if err = errors.Join(err, os.Remove(paths[0]), os.Remove(paths[1])); err != nil {
				return nil, err
			}
			return mrmc.AnalyseMarks(ctx, ratings, mrmc.Readers{})
		})
	}
}
