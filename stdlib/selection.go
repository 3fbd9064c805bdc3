package stdlib

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cadxlab/cadxlab/engine/modelfile"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/selection"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:show
func showSelection(ctx context.Context, r *selection.Result) (view.Page, error) {
	table, err := r.Table()
	if err != nil {
		return nil, err
	}
	search, classifier := view.Words(r.Method), view.Words(r.ClassifierName)
	page := view.Page{view.Heading(fmt.Sprintf("Features chosen by %s search for %s", search, classifier))}
	figures := view.Figures{{"features", strings.Join(r.Features, ", ")}}
	apparent := [2]string{"apparent AUC", view.Number(r.Apparent)}
	if r.FoldFeatures == nil {
		return append(page, append(figures, apparent), notesOf(r.Notes),
			view.Note("The apparent area is too high, since the same rows chose the features. "+
				"Test on other rows, or leave out SkipEstimate.")), nil
	}
	figures = append(figures, [2]string{"AUC", view.Number(r.AUC)})
	if r.Scores.Len() > 0 { // a saved selection has none
		curve, err := roc.NewContext(ctx, r.Scores, roc.Options{})
		if err != nil {
			return nil, err
		}
		figures = append(figures, [2]string{"95% interval", view.Interval(curve.Low, curve.High)})
	}
	figures = append(figures, apparent)
	frequencies, err := showFrame(ctx, table)
	method := fmt.Sprintf("AUC repeats the whole selection inside each of %d folds. "+
		"The apparent area is from the rows that chose the features, and is too high.", len(r.FoldFeatures))
	return append(page, figures, frequencies, notesOf(r.Notes), view.Note(method)), err
}

//cadxlab:save
func saveSelection(ctx context.Context, path string, r *selection.Result) error {
	if isModelFile(path) {
		return modelfile.Save(path, r)
	}
	return saveTableOf(ctx, path, r.Table)
}

//cadxlab:plot
func plotSelection(ctx context.Context, r *selection.Result) (*figure.Chart, error) {
	chart, err := plotSteps(ctx, r.History)
	if err != nil {
		return nil, err
	}
	criteria := map[string]string{
		"auc": "AUC of the search", "binormal": "Binormal area of the search", "wilks": "Wilks' lambda",
	}
	labels := figure.Figure{YLabel: criteria[r.Criterion]}
	if r.Method == "ga" || r.Method == "paper" {
		labels.XLabel = "Generation"
	}
	return chart.With(labels)
}

//cadxlab:plot
func plotSteps(_ context.Context, history []selection.Step) (*figure.Chart, error) {
	const marked = 30 // the most steps that get markers
	if len(history) == 0 {
		return nil, errors.New("the history is empty")
	}
	spread := figure.Band{Style: figure.Style{Series: 2, Label: "Compared, mean ± SD"}}
	mean := figure.Line{Style: spread.Style}
	best := figure.Line{Markers: len(history) <= marked, Style: figure.Style{Series: 1, Label: "Best"}}
	for _, step := range history {
		spread.X = append(spread.X, float64(step.Number))
		best.Y, mean.Y = append(best.Y, step.Best), append(mean.Y, step.Mean)
		spread.Low, spread.High = append(spread.Low, step.Mean-step.SD), append(spread.High, step.Mean+step.SD)
	}
	mean.X, best.X = spread.X, spread.X
	return newChart(figure.Chart{X: figure.Axis{Label: "Step"}, Y: figure.Axis{Label: "Criterion"}}, spread, mean, best)
}

//cadxlab:plot
func plotFrequencies(_ context.Context, frequencies []selection.Frequency) (*figure.Chart, error) {
	if len(frequencies) == 0 {
		return nil, errors.New("there are no frequencies; leave out SkipEstimate")
	}
	chart := figure.Chart{X: figure.Axis{Label: "Folds that chose it"}}
	bars := figure.Bars{Horizontal: true, Style: figure.Style{Series: 1}}
	for i := range frequencies {
		f := frequencies[len(frequencies)-1-i]
		chart.Y.Categories, bars.Values = append(chart.Y.Categories, f.Feature), append(bars.Values, float64(f.Folds))
	}
	return newChart(chart, bars)
}
