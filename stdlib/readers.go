package stdlib

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/engine/mrmc"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// Mrmc compares treatments in a multi-reader, multi-case study of any design,
// with readers and cases both random. A Dataset has a row for each rating, and
// gives the AUC or, for calls, the sensitivity and specificity. The marks from
// loadRatings give the weighted AFROC area. A crossed study is analysed by the
// method of Obuchowski and Rockette, and any other by Gallas's U-statistics.
//
//	ratings := simulateReaders(RoeMetz{Readers: 6, Groups: 2, AUC: []float64{0.85, 0.9}, Ratings: 5}, 1)
//	show(mrmc(ratings, Readers{Score: "rating", Reader: "reader", Treatment: "treatment"}))
//	mrmc(ratings, Readers{Measure: "sensitivity", Threshold: 3})
//
//cadxlab:verb mrmc
func analyseReaders(ctx context.Context, ratings any, options mrmc.Readers) (*mrmc.Study, error) {
	switch given := ratings.(type) {
	case *data.Dataset:
		return mrmc.Analyse(ctx, given, options)
	case *froc.Ratings:
		return mrmc.AnalyseMarks(ctx, given, options)
	case *frame.Frame:
		return nil, errors.New(`the table has no truth yet; pass table.Dataset(Table{Truth: "truth", Case: "case"})`)
	}
	return nil, fmt.Errorf("it got %s; pass a Dataset of ratings, or the marks from loadRatings", kindOf(ratings))
}

// treatmentName says what a bare number stands for.
func treatmentName(name string) string {
	if name == "readers" {
		return "Readers"
	}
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
	parts := s.Parts()
	title := s.Measure
	if len(parts) > 1 {
		title += " and " + parts[1].Measure
	}
	page := view.Page{view.Heading("Reader study: " + title), view.Chart(chart)}
	var notes []string
	for _, part := range parts {
		if len(parts) > 1 {
			page = append(page, view.Heading(capitalised(part.Measure)))
		}
		page = append(page, readerTable(part), testOfTreatments(part), treatmentDifferences(part))
		for _, note := range part.Notes {
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	readers := fmt.Sprintf("%d readers, %d cases (%d positive, %d negative)",
		len(s.Readers), s.Cases, s.Positives, s.Negatives)
	page = append(page, view.Figures{{"Data", readers}, {"Design", s.Design.String()}, {"Method", s.Method}})
	if s.Design.Kind != mrmc.Crossed {
		design, err := plotReaderDesign(ctx, s.Design)
		if err != nil {
			return nil, err
		}
		page = append(page, view.Chart(design))
	}
	return append(page, notesOf(notes)), nil
}

func testOfTreatments(s *mrmc.Study) view.Figures {
	var l figureList
	switch {
	case !math.IsNaN(s.ChiSquare):
		l.text("Chi-squared", fmt.Sprintf("%s on %.3g degrees of freedom", view.Number(s.ChiSquare), s.DF1))
	case !math.IsNaN(s.F):
		l.text("F", fmt.Sprintf("%s on %.3g and %s degrees of freedom", view.Number(s.F), s.DF1, view.Number(s.DF2)))
	}
	l.p("p, treatments equal", s.P)
	return l.Figures
}

func treatmentDifferences(s *mrmc.Study) view.Table {
	if len(s.Differences) == 0 {
		return view.Table{}
	}
	first := s.Differences[0]
	table := view.Table{Header: []string{"treatments", "difference", "SE", intervalName(s.Level), "p, two-sided"}}
	if first.Margin > 0 {
		table.Header[4] = "p, one-sided"
		table.Header = append(table.Header, fmt.Sprintf("non-inferior by %v", first.Margin))
	}
	for _, d := range s.Differences {
		row := []view.Cell{
			view.Label(treatmentName(d.Names[0]) + " − " + treatmentName(d.Names[1])),
			view.Value(d.Difference), view.Value(d.SE), view.Range(d.Low, d.High), view.PValue(d.P),
		}
		if first.Margin > 0 {
			row = append(row, view.Label(shownOrNot(d.NonInferior)))
		}
		table.Add(row...)
	}
	return table
}

func readerTable(s *mrmc.Study) view.Table {
	table := view.Table{Header: []string{"reader"}}
	var rows [][]view.Cell
	for _, name := range slices.Concat(s.Readers, []string{"mean", intervalName(s.Level)}) {
		rows = append(rows, []view.Cell{view.Label(name)})
	}
	for _, t := range s.Treatments {
		table.Header = append(table.Header, treatmentName(t.Name))
		var cells []view.Cell
		for _, x := range t.ByReader {
			cells = append(cells, view.Value(x))
		}
		for i, cell := range append(cells, view.Value(t.Mean), view.Range(t.Low, t.High)) {
			rows[i] = append(rows[i], cell)
		}
	}
	for _, row := range rows {
		table.Add(row...)
	}
	return table
}

//cadxlab:show
func showReaderDesign(ctx context.Context, d *mrmc.Design) (view.Page, error) {
	chart, err := plotReaderDesign(ctx, d)
	if err != nil {
		return nil, err
	}
	return view.Page{view.Chart(chart), view.Figures{{"Design", d.String()}}}, nil
}
