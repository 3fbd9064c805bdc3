// %% [markdown]
// # Feature selection with few cases
//
// After Kupinski and Giger, *Feature selection with limited datasets* (Medical Physics 26:2176, 1999).
//
// **The question.** Features are often chosen by the ROC area $A_z$ that each reaches on a small
// sample. How likely is it that the chosen ones are really the best, and how much does it
// mislead to train and score a classifier on that same sample?
//
// **The method.** Take $N$ independent features. Of these, $r$ have the true area $A_z^{(1)}$ and
// the rest a lower $A_z^{(2)}$. A measured area is about normal around the true one, with density
// $f$ and distribution $F$. The $n$ largest measurements all come from good features with probability
//
// $$P = \frac{r!}{(n-1)!\,(r-n)!} \int f_1(A) (1 - F_1(A))^{n-1} F_1(A)^{r-n} F_2(A)^{N-r} dA.$$
//
// The bias is then measured by simulation.

// %% tags=["parameters"]
full := false

// %%
// The paper has 100 trials a point, each tested on 1,000 cases.
trials, sizes := 100, []any{50, 100, 200, 500, 1000}
if full {
	sizes = []any{50, 80, 100, 150, 200, 300, 400, 500, 600, 700, 800, 900, 1000}
}

// %% [markdown]
// ## A measured area is random (Fig. 1)
//
// On the left is one feature's density in each class. On the right is the area that it measures
// in samples of 50 cases a class, beside the normal curve with Hanley and McNeil's spread.

// %%
normal := func(x []float64, centre, spread float64) []float64 {
	y := make([]float64, len(x))
	for i := range x {
		y[i] = math.Exp(-math.Pow((x[i]-centre)/spread, 2)/2) / (spread * math.Sqrt(2*math.Pi))
	}
	return y
}
measured := sweep(Grid{"Az": {0.7}}, 2000, func(t Trial) Row {
	sample := simulate(Features{Total: 1, Good: 1, AzGood: t.Float("Az")}, 100, t.Seed)
	return Row{"area": roc(sample.Scores("x1")).AUC}
}).Column("area")
x, areas, gap := linspace(-3.5, 4.5, 100), linspace(0.5, 0.9, 100), 2*math.Erfinv(2*0.7-1)
classes := plot(
	line(x, normal(x, 0, 1), Series{Label: "Normal"}),
	line(x, normal(x, gap, 1), Series{Label: "Abnormal"}))
spreads := plot(
	histogram(measured, Histogram{Density: true, Label: "Simulated"}),
	line(areas, normal(areas, 0.7, areaSD(0.7, 50, 50)), Series{Label: "Model"}))
panels(classes.With(Figure{XLabel: "Feature", YLabel: "Density"}), spreads.With(Figure{XLabel: "Measured area"}))

// %% [markdown]
// ## Good and poor features overlap (Fig. 2)
//
// Five features have a true area of 0.7 and ten of 0.6. The bars are one standard deviation at
// 100 cases, and the other marks are what one such sample measures.

// %%
fifteen := Features{Total: 15, Good: 5, AzGood: 0.7, AzRest: 0.6}
sample, truth := simulate(fifteen, 100, 1), fifteen.Areas()
var low, high, seen []float64
for j, name := range sample.Names() {
	spread := areaSD(truth[j], 50, 50)
	low, high = append(low, truth[j]-spread), append(high, truth[j]+spread)
	seen = append(seen, roc(sample.Scores(name)).AUC)
}
position := linspace(1, 15, 15)
plot(scatter(position, truth, Series{Label: "True", Low: low, High: high}),
	scatter(position, seen, Series{Label: "One sample"})).With(Figure{XLabel: "Feature", YLabel: "Area"})

// %% [markdown]
// ## The chance of an optimal subset (Figs. 3 and 4)
//
// Four features are chosen. The chance falls quickly as more features compete, unless there are
// many cases. It is higher when the areas are higher, though they still differ by 0.1, and when
// there are more good features than are needed.

// %%
totals := []any{10, 15, 20, 30, 40, 60, 80, 100}
chanceAxes := Figure{XLabel: "Features in all", YLabel: "Probability", YRange: []float64{0, 1}, Legend: "below"}
byCases := func(good int, azGood, azRest float64) *Chart {
	chances := sweep(Grid{"features": totals, "cases": {100, 200, 500, 1000}}, 1, func(t Trial) Row {
		source := Features{Total: t.Int("features"), Good: good, AzGood: azGood, AzRest: azRest}
		return Row{"probability": optimalSubsetProbability(source, 4, t.Int("cases"))}
	})
	title := fmt.Sprintf("%d good, %g and %g", good, azGood, azRest)
	return plot(chances.Plot("features", "probability", "cases")).With(Figure{Title: title})
}
panels(byCases(4, 0.7, 0.6), byCases(4, 0.8, 0.7), byCases(10, 0.7, 0.6)).With(chanceAxes)

// %% [markdown]
// ## Other pairs of areas (Fig. 5)
//
// With 100 cases, only a wide gap between the good features and the rest makes the choice safe.

// %%
var curves []*Chart
counts := []int{5, 7, 10, 15, 20, 30, 40, 60, 80, 100}
for _, pair := range [][2]float64{{0.65, 0.6}, {0.7, 0.6}, {0.8, 0.7}, {0.75, 0.6}, {0.8, 0.6}} {
	var chances []float64
	for _, total := range counts {
		source := Features{Total: total, Good: 4, AzGood: pair[0], AzRest: pair[1]}
		chances = append(chances, optimalSubsetProbability(source, 4, 100))
	}
	label := fmt.Sprintf("%g and %g", pair[0], pair[1])
	curves = append(curves, line(counts, chances, Series{Label: label, Markers: true}))
}
plot(curves).With(chanceAxes)

// %% [markdown]
// ## Selecting and training on the same cases (Fig. 6)
//
// Four features have a true area of 0.68 and the rest 0.6. The four with the largest measured
// areas are merged by a linear discriminant. Its training area lies above the best that any
// classifier of four features can truly reach, and its test area lies below.

// %%
model := func(total int) Features { return Features{Total: total, Good: 4, AzGood: 0.68, AzRest: 0.6} }
bias := sweep(Grid{"features": {10, 30, 100}, "cases": sizes}, 1, func(t Trial) Row {
	b := selectionBias(model(t.Int("features")), 4, t.Int("cases"),
		BiasExperiment{Trials: trials, Seed: t.Seed})
	return Row{"training": b.Train, "test": b.Test}
})
few := selectionBias(model(30), 4, 80, BiasExperiment{Trials: 1000})
more := selectionBias(model(30), 4, 200, BiasExperiment{Trials: 1000})
areaChart := hline(few.Ideal, Series{Label: "Ideal"})
for i, total := range []int{10, 30, 100} {
	part, colour := bias.Where("features", total), []string{"blue", "red", "green"}[i]
	areaChart = plot(areaChart,
		line(part.Column("cases"), part.Column("training"),
			Series{Label: fmt.Sprint("Training, of ", total), Color: colour, Markers: true}),
		line(part.Column("cases"), part.Column("test"),
			Series{Label: fmt.Sprint("Test, of ", total), Color: colour, Dashed: true}))
}
areaChart.With(Figure{XLabel: "Cases", YLabel: "Mean area", Legend: "below"})

// %% [markdown]
// ## Which features get chosen (Fig. 7)
//
// Each good feature is chosen more often than any poor one, yet all four are seldom chosen together.

// %%
panels(plot(few).With(Figure{Title: "80 cases"}), plot(more).With(Figure{Title: "200 cases"}))

// %% [markdown]
// ## The remedy
//
// Cross-validating the classifier does not remove the bias if the features were chosen on all
// cases. `crossValidate` refuses such features, unless the bias is asked for with `Apparent: true`.
// `selectFeatures` repeats the selection inside each fold, and reports that as `AUC`.
// Here are means for 100 cases, with the features above and with pure noise.

// %%
remedy := sweep(Grid{"features": {"4 good of 30", "500 of noise"}}, trials, func(t Trial) Row {
	source := model(30)
	if t.String("features") == "500 of noise" {
		source = Features{Total: 500}
	}
	cases := simulate(source, 100, t.Seed)
	pick := selectFeatures(cases, Selection{Count: 4, Seed: t.Seed})
	lda := func(d *Dataset) Classifier { return trainLDA(d) }
	biased := crossValidate(cases.Select(pick.Features...), lda, CV{Folds: 5, Apparent: true})
	return Row{"apparent": pick.Apparent, "folds after selection": roc(biased).AUC, "AUC": pick.AUC,
		"new cases": roc(pick.Score(simulate(source, 400, t.SeedFor("test")))).AUC}
})
remedy.GroupBy("features").Mean("apparent", "folds after selection", "AUC", "new cases")

// %% [markdown]
// ## The claims

// %%
chance := func(total, good int, azGood float64, cases int) float64 {
	source := Features{Total: total, Good: good, AzGood: azGood, AzRest: azGood - 0.1}
	return optimalSubsetProbability(source, 4, cases)
}
optimism := func(total, cases int) float64 {
	point := bias.Where("features", total).Where("cases", cases)
	return point.Mean("training") - point.Mean("test")
}
rises := func(what string, from, to float64) Claim {
	return Claim{What: what, Paper: "yes", Computed: fmt.Sprintf("%.3f to %.3f", from, to), Agrees: to > from}
}
claims(
	Claim{What: "Hanley and McNeil's spread fits a measured area of 0.7", Paper: areaSD(0.7, 50, 50),
		Computed: sd(measured), Within: 0.003},
	Claim{What: "The formula gives the simulated chance, 4 of 30 with 200 cases",
		Paper: optimalSubsetProbability(model(30), 4, 200), Computed: more.Optimal, Within: 0.03},
	rises("Fewer features raise the chance (100 to 10, with 200 cases)",
		chance(100, 4, 0.7, 200), chance(10, 4, 0.7, 200)),
	rises("More cases raise it (100 to 1,000, with 30 features)",
		chance(30, 4, 0.7, 100), chance(30, 4, 0.7, 1000)),
	rises("Higher areas raise it (0.7 and 0.6 to 0.8 and 0.7)",
		chance(30, 4, 0.7, 200), chance(30, 4, 0.8, 200)),
	rises("More good features raise it (4 to 10)", chance(30, 4, 0.7, 200), chance(30, 10, 0.7, 200)),
	rises("Fewer cases widen the gap from training to test (1,000 to 50)",
		optimism(30, 1000), optimism(30, 50)),
	rises("More features widen it (10 to 100, with 100 cases)", optimism(10, 100), optimism(100, 100)),
	Claim{What: "Four merged features of area 0.68", Paper: 0.818, Computed: few.Ideal, Within: 0.001,
		Note: "their squared normal deviates add, which gives 0.825"},
)
