package mrmc

import (
	"errors"
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// A Study is the analysis of a reader study. A figure that it does not have is NaN.
//
//cadxlab:type ReaderStudy
type Study struct {
	F, DF1, DF2, P float64 // the test that all treatments are equal; with fixed readers DF2 is infinite
	ChiSquare      float64 // with fixed readers: F times DF1

	Difference, Low, High float64           // the first treatment minus the second, and its confidence interval
	Differences           []*roc.Difference // of each pair of treatments, unadjusted for their number
	Treatments            []Treatment

	// A study of calls has both of these, unless a class was not read. Its other
	// fields repeat the one that Measure names.
	Sensitivity, Specificity *Study

	// Var, Cov1, Cov2 and Cov3 are of errors: within a reading, across treatments,
	// across readers and across both. For a design that is not crossed, they are
	// what a crossed study of the same cases would have.
	Var, Cov1, Cov2, Cov3 float64
	VarR, VarTR           float64 // variances of readers, and of treatment by reader; an estimate can be negative
	MST, MSR, MSTR        float64 // of a crossed study: mean squares of treatments, readers and their interaction

	Design               *Design
	Readers              []string
	Cases                int
	Negatives, Positives int    // cases of each class
	Measure              string // such as "AUC"
	Fixed                string // "none", "readers" or "cases"
	Covariance           string // "jackknife", "delong" or "ustatistics"
	Method               string
	Level                float64
	Notes                []string
}

// A Treatment is one way of reading, or the algorithm.
//
//cadxlab:type Treatment
type Treatment struct {
	Name      string
	Mean, SE  float64 // of the measure, over the readers
	Low, High float64
	DF        float64
	ByReader  []float64    // each reader's measure, or NaN where the reader has none
	Curves    []*roc.Curve // each reader's ROC or weighted AFROC curve, or nil; none for calls
	Algorithm bool         // the same for every reader
}

// Parts returns the analyses that a study holds: itself or, for calls, the one
// that Measure names and then the other.
//
//cadxlab:hide
func (s *Study) Parts() []*Study {
	other := s.Specificity
	if s.Measure == Specificity {
		other = s.Sensitivity
	}
	if other == nil {
		return []*Study{s}
	}
	return []*Study{s, other}
}

// Check reports a study that was not made by Analyse, or whose lists no longer fit together.
//
//cadxlab:hide
func (s *Study) Check() error {
	if s == nil || s.Cases == 0 || len(s.Treatments) == 0 || s.Design == nil {
		return errors.New("the result is empty; make one with mrmc")
	}
	for _, part := range s.Parts() {
		if len(part.Treatments) != len(s.Treatments) {
			return errors.New("the study's Treatments were changed; make it again with mrmc")
		}
		for _, t := range part.Treatments {
			if len(t.ByReader) != len(s.Readers) {
				return errors.New("the study's Readers or ByReader were changed; make it again with mrmc")
			}
		}
		for _, d := range part.Differences {
			if d == nil {
				return errors.New("one of the study's Differences is nil; make it again with mrmc")
			}
		}
	}
	return nil
}

// Table returns a row for each treatment and for each difference, with its
// standard error, interval, degrees of freedom and p-value.
func (s *Study) Table() (*frame.Frame, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	var measures, names, verdicts []string
	numbers := make([][]float64, 6)
	add := func(measure, name string, row ...float64) {
		measures = append(measures, measure)
		names = append(names, name)
		verdicts = append(verdicts, "")
		for j, x := range row {
			numbers[j] = append(numbers[j], x)
		}
	}
	margin := 0.0
	for _, part := range s.Parts() {
		for _, t := range part.Treatments {
			add(part.Measure, t.Name, t.Mean, t.SE, t.Low, t.High, t.DF, math.NaN())
		}
		for _, d := range part.Differences {
			add(part.Measure, d.Names[0]+" − "+d.Names[1], d.Difference, d.SE, d.Low, d.High, d.DF, d.P)
			if d.Margin > 0 {
				margin = d.Margin
				verdicts[len(verdicts)-1] = map[bool]string{true: "shown", false: "not shown"}[d.NonInferior]
			}
		}
	}
	columns := []frame.Column{frame.Text("measure", measures), frame.Text("treatment", names)}
	for j, name := range []string{"estimate", "SE", "low", "high", "DF", "p"} {
		columns = append(columns, frame.Numbers(name, numbers[j]))
	}
	if margin > 0 {
		columns[len(columns)-1].Name = "one-sided p"
		columns = append(columns, frame.Text(fmt.Sprintf("non-inferior by %v", margin), verdicts))
	}
	table, err := frame.New(columns...)
	if err != nil {
		return nil, err
	}
	summary := fmt.Sprintf("%d readers and %d cases; %s. %s; %.4g%% confidence intervals.",
		len(s.Readers), s.Cases, s.Design, s.Method, 100*s.Level)
	return table.Noted(summary).Noted(s.Notes...), nil
}

// ReaderTable returns a row for each reader under each treatment, with that reading's value.
func (s *Study) ReaderTable() (*frame.Frame, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	parts := s.Parts()
	var treatments, readers []string
	values := make([][]float64, len(parts))
	for t, treatment := range s.Treatments {
		for r, reader := range s.Readers {
			first := treatment.ByReader[r]
			last := parts[len(parts)-1].Treatments[t].ByReader[r]
			if math.IsNaN(first) && math.IsNaN(last) {
				continue
			}
			treatments = append(treatments, treatment.Name)
			readers = append(readers, reader)
			for j, part := range parts {
				values[j] = append(values[j], part.Treatments[t].ByReader[r])
			}
		}
	}
	columns := []frame.Column{frame.Text("treatment", treatments), frame.Text("reader", readers)}
	for j, part := range parts {
		columns = append(columns, frame.Numbers(part.Measure, values[j]))
	}
	return frame.New(columns...)
}
