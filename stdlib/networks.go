package stdlib

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

// mostRelevant is how many features a network lists or plots.
const mostRelevant = 15

//cadxlab:show
func showNetwork(_ context.Context, n *bann.Network) (view.Page, error) {
	if n.Names() == nil {
		return nil, data.ErrUntrained
	}
	figures := view.Figures{
		{"Training rows", strconv.Itoa(n.Rows)},
		{"Classes", strings.Join(n.Classes(), ", ")},
		{"Size", fmt.Sprintf("%d features, %d hidden units, %d weights", len(n.Names()), n.Hidden, n.Weights)},
	}
	if n.EffectiveRows > 0 {
		figures[0][1] += fmt.Sprintf(", worth %.0f independent rows", n.EffectiveRows)
	}
	heading := "Bayesian network, sampled from the posterior"
	if n.Method == bann.Evidence {
		heading = "Bayesian network, by the evidence method"
		decays := make([]string, len(n.Decay))
		for i, decay := range n.Decay {
			decays[i] = view.Number(decay)
		}
		figures = append(figures, view.Figures{
			{"Effective parameters", view.Number(n.EffectiveParameters)},
			{"Log evidence", view.Number(n.LogEvidence)},
			{"Decays (weights, biases, output)", strings.Join(decays, ", ")},
		}...)
	} else {
		figures = append(figures, view.Figures{{"Draws", strconv.Itoa(n.Draws)}, {"R-hat", view.Number(n.RHat)}}...)
		if n.ESS > 0 { // older files lack it
			figures = append(figures, view.Figures{{"Effective sample size", fmt.Sprintf("%.0f", n.ESS)}}...)
		}
		figures = append(figures, view.Figures{{"Monte Carlo error of a score", fmt.Sprintf("%.2g", n.MonteCarlo)}}...)
	}
	table := view.Table{Header: []string{"feature", "relevance"}, Total: len(n.Names())}
	names, relevances := byRelevance(n)
	for i, name := range names {
		table.Add(view.Label(name), view.Label(strconv.FormatFloat(relevances[i], 'f', 2, 64)))
	}
	return view.Page{view.Heading(heading), figures, table, view.Note(strings.Join(n.Notes(), " "))}, nil
}

// byRelevance returns the most relevant features, the first first.
func byRelevance(n *bann.Network) (names []string, relevances []float64) {
	all := n.Names()
	order := make([]int, min(len(all), len(n.Relevance)))
	for j := range order {
		order[j] = j
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(n.Relevance[b], n.Relevance[a]) })
	for _, j := range order[:min(len(order), mostRelevant)] {
		names, relevances = append(names, all[j]), append(relevances, n.Relevance[j])
	}
	return names, relevances
}

//cadxlab:plot
func plotNetwork(ctx context.Context, n *bann.Network) (*figure.Chart, error) {
	if n.Names() == nil {
		return nil, data.ErrUntrained
	}
	if len(n.Names()) <= 2 {
		return ownChart(ctx, n)
	}
	names, relevances := byRelevance(n)
	slices.Reverse(names)
	slices.Reverse(relevances)
	return &figure.Chart{
		X: figure.Axis{Label: "Relevance (standard deviation of the log-odds)"}, Y: figure.Axis{Categories: names},
		Layers: []figure.Layer{figure.Bars{Values: relevances, Horizontal: true}},
	}, nil
}

//cadxlab:show
func showIntervals(_ context.Context, intervals bann.Intervals) (view.Page, error) {
	const listed = 20
	table := view.Table{Header: []string{"row", "low", "high"}, Total: len(intervals.Low)}
	for i := range min(len(intervals.Low), len(intervals.High), listed) {
		table.Add(view.Count(i+1), view.Value(intervals.Low[i]), view.Value(intervals.High[i]))
	}
	return view.Page{view.Heading(fmt.Sprintf("%.4g%% credible intervals", 100*intervals.Level)), table}, nil
}
