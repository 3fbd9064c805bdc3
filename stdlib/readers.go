package stdlib

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/mrmc"
	"github.com/cadxlab/cadxlab/engine/power"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// plotReaderStudy draws each reader faintly, behind the mean curve of each treatment.
//
//cadxlab:plot
func plotReaderStudy(_ context.Context, s *mrmc.Study) (*figure.Chart, error) {
	if s.Cases == 0 {
		return nil, errUnmade("mrmc")
	}
	var readers, means []figure.Layer
	for i, t := range s.Treatments {
		average, err := roc.AverageTPF(t.Curves...)
		if err != nil {
			return nil, err
		}
		for _, c := range t.Curves {
			readers = append(readers, figure.Line{X: c.FPF, Y: c.TPF, Style: figure.Style{Series: i + 1, Faint: true}})
		}
		label := treatmentName(t.Name) + ": " + areaText(t.Mean, t.Low, t.High)
		means = append(means, figure.Line{X: average.FPF, Y: average.TPF, Style: figure.Style{Series: i + 1, Label: label, Width: 1.3}})
	}
	return rocChart(append(readers, means...)...), nil
}

// treatmentName says what a bare number stands for.
func treatmentName(name string) string {
	if strings.Trim(name, "0123456789") == "" {
		return "Treatment " + name
	}
	return name
}

//cadxlab:show
func showReaderStudy(ctx context.Context, s *mrmc.Study) (view.Page, error) {
	chart, err := plotReaderStudy(ctx, s)
	if err != nil {
		return nil, err
	}
	design := map[string]string{
		mrmc.FixedNone:    "readers and cases random, " + s.Covariance + " covariance",
		mrmc.FixedReaders: "readers fixed, " + s.Covariance + " covariance",
		mrmc.FixedCases:   "cases fixed",
	}[s.Fixed]
	var l figureList
	switch {
	case !math.IsNaN(s.ChiSquare):
		l.text("Chi-squared", fmt.Sprintf("%s on %v degrees of freedom", view.Number(s.ChiSquare), s.DF1))
	case !math.IsNaN(s.F):
		l.text("F", fmt.Sprintf("%s on %v and %s degrees of freedom", view.Number(s.F), s.DF1, view.Number(s.DF2)))
	}
	l.p("p, treatments equal", s.P)
	l.text("Data", fmt.Sprintf("%d readers, %d cases (%d positive, %d negative)", len(s.Readers), s.Cases, s.Positives, s.Negatives))
	l.text("Method", "Obuchowski-Rockette; "+design)
	page := view.Page{view.Heading("Reader study: " + s.Measure), view.Chart(chart), readerTable(s), l.Figures}
	if len(s.Differences) > 0 {
		table := view.Table{Header: []string{"treatments", "difference", "SE", intervalName(s.Level), hypothesis(s.Differences[0])}}
		for _, d := range s.Differences {
			table.Rows = append(table.Rows, []string{
				d.Names[0] + " − " + d.Names[1], view.Number(d.Difference), view.Number(d.SE), view.Interval(d.Low, d.High), view.P(d.P),
			})
		}
		page = append(page, table)
	}
	return append(page, notesOf(s.Notes)), nil
}

func readerTable(s *mrmc.Study) view.Table {
	table := view.Table{Header: []string{"reader"}}
	for _, name := range append(append([]string{}, s.Readers...), "mean", intervalName(s.Level)) {
		table.Rows = append(table.Rows, []string{name})
	}
	for _, t := range s.Treatments {
		table.Header = append(table.Header, treatmentName(t.Name))
		for r, x := range t.ByReader {
			table.Rows[r] = append(table.Rows[r], view.Number(x))
		}
		last := table.Rows[len(s.Readers):]
		last[0], last[1] = append(last[0], view.Number(t.Mean)), append(last[1], view.Interval(t.Low, t.High))
	}
	return table
}

// saveReaderStudy writes a row for each reading.
//
//cadxlab:save
func saveReaderStudy(ctx context.Context, path string, s *mrmc.Study) error {
	if s.Cases == 0 {
		return errUnmade("mrmc")
	}
	var treatments, readers []string
	var values []float64
	for _, t := range s.Treatments {
		for r, x := range t.ByReader {
			treatments, readers, values = append(treatments, t.Name), append(readers, s.Readers[r]), append(values, x)
		}
	}
	table, err := frame.New(frame.Text("treatment", treatments), frame.Text("reader", readers), frame.Numbers(s.Measure, values))
	if err != nil {
		return err
	}
	return frame.Save(ctx, path, table)
}

//cadxlab:show
func showPlan(_ context.Context, p *power.Plan) (view.Page, error) {
	if p.Cases == 0 {
		return nil, errUnmade("sampleSize or power")
	}
	var l figureList
	l.text("Cases", fmt.Sprintf("%d (%d positive, %d negative)", p.Cases, p.Positives, p.Negatives))
	if p.Readers > 0 {
		l.text("Readers", fmt.Sprint(p.Readers))
	}
	l.number("Power", p.Power, 0)
	l.text("Test", fmt.Sprintf("%s at %v", map[bool]string{true: "one-sided", false: "two-sided"}[p.OneSided], p.Alpha))
	l.text("Method", p.Method)
	return view.Page{l.Figures}, nil
}
