// %% [markdown]
// # Feature selection with few cases
//
// **Source.** Kupinski MA, Giger ML. Feature selection with limited datasets. *Medical Physics*
// 1999;26(10):2176–2182.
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
// The paper has 100 trials per point, each tested on 1,000 cases.
trials, sizes := 100, []any{50, 100, 200, 500, 1000}
if full {
	sizes = []any{50, 80, 100, 150, 200, 300, 400, 500, 600, 700, 800, 900, 1000}
}

// %% [markdown]
// ## A measured area is random
//
// A feature has one true area, but each sample measures another. Hanley and McNeil's formula gives the spread.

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
x, areas := linspace(-3.5, 4.5, 100), linspace(0.5, 0.9, 100)
gap := 2 * math.Erfinv(2*0.7-1) // between the class means
classes := plot(
	line(x, normal(x, 0, 1), Series{Label: "Normal"}),
	line(x, normal(x, gap, 1), Series{Label: "Abnormal"}))
spreads := plot(
	histogram(measured, Histogram{Density: true, Label: "Simulated"}),
	line(areas, normal(areas, 0.7, areaSD(0.7, 50, 50)), Series{Label: "Model"}))
caption(panels(
	classes.With(Figure{XLabel: "Feature value", YLabel: "Density"}), spreads.With(Figure{XLabel: "Measured area"}),
), "A: a feature with a true area of 0.7. B: the area that it measures in 2,000 samples of 50 cases per class, "+
	"and the normal model of that. After Fig. 1 of the paper.")

// %% [markdown]
// ## Good and poor features overlap
//
// Five features have a true area of 0.7 and ten of 0.6. In one sample, a poor feature can look better
// than a good one.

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
caption(plot(
	scatter(position, truth, Series{Label: "True", Low: low, High: high}),
	scatter(position, seen, Series{Label: "One sample"}), Figure{XLabel: "Feature", YLabel: "Area"},
), "True areas, with bars of one standard deviation at 100 cases, and one such sample. After Fig. 2 of the paper.")

// %% [markdown]
// ## The chance of an optimal subset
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
caption(panels(byCases(4, 0.7, 0.6), byCases(4, 0.8, 0.7), byCases(10, 0.7, 0.6), chanceAxes),
	"The probability, by the formula, that all four chosen features are good. Each title gives the number of "+
		"good features, their true area and that of the rest. Figs. 3 and 4 of the paper.")

// %% [markdown]
// ## Other pairs of areas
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
	label := fmt.Sprintf("Areas %.2f and %.2f", pair[0], pair[1])
	curves = append(curves, line(counts, chances, Series{Label: label, Markers: true}))
}
caption(plot(curves, chanceAxes),
	"The same probability with four good features and 100 cases, by the true areas. Fig. 5 of the paper.")

// %% [markdown]
// ## Selecting and training on the same cases
//
// Four features have a true area of 0.68 and the rest 0.6. The four with the largest measured
// areas are merged by a linear discriminant. Its training area lies above the best that any
// classifier of four features can truly reach, and its test area lies below.

// %%
model := func(total int) Features { return Features{Total: total, Good: 4, AzGood: 0.68, AzRest: 0.6} }
bias := sweep(Grid{"features": {10, 30, 100}, "cases": sizes}, 1, func(t Trial) Row {
	b := selectionBias(model(t.Int("features")), 4, t.Int("cases"),
		BiasExperiment{Trials: trials, Seed: t.Seed})
	return Row{"training": b.Train, "test": b.Test, "SE": math.Hypot(b.TrainSE, b.TestSE)}
})
choicesOnly := BiasExperiment{Trials: 1000, TestCases: 20} // their test areas are not used
few := selectionBias(model(30), 4, 80, choicesOnly)
more := selectionBias(model(30), 4, 200, choicesOnly)
areaChart := hline(few.Ideal, Series{Label: "Ideal"})
for i, total := range []int{10, 30, 100} {
	part, colour := bias.Where("features", total), []string{"blue", "red", "green"}[i]
	areaChart = plot(areaChart,
		line(part.Column("cases"), part.Column("training"),
			Series{Label: fmt.Sprint("Training, ", total, " features"), Color: colour, Markers: true}),
		line(part.Column("cases"), part.Column("test"),
			Series{Label: fmt.Sprint("Test, ", total, " features"), Color: colour, Dashed: true}))
}
caption(areaChart.With(Figure{XLabel: "Cases", YLabel: "Mean area", Legend: "below"}),
	"Mean areas of a linear discriminant on the four features that look best. Fig. 6 of the paper.")

// %% [markdown]
// ## Which features get chosen
//
// Each good feature is chosen more often than any poor one, yet all four are seldom chosen together.

// %%
caption(panels(plot(few, Figure{Title: "80 cases"}), plot(more, Figure{Title: "200 cases"})),
	"How often each of 30 features is among the four chosen, in 1,000 samples. Fig. 7 of the paper.")

// %% [markdown]
// ## The remedy
//
// Cross-validating the classifier does not remove the bias if the features were chosen on all
// cases. `crossValidate` refuses such features, unless the bias is asked for with `Apparent: true`.
// `selectFeatures` repeats the selection inside each fold, which is called nested cross-validation.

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
	return Row{"apparent": pick.Apparent, "folds after selection": roc(biased).AUC, "nested": pick.AUC,
		"new cases": roc(pick.Score(simulate(source, 400, t.SeedFor("test")))).AUC}
})
caption(remedy.GroupBy("features").Mean("apparent", "folds after selection", "nested", "new cases"),
	"Three estimates of the AUC from 100 cases, and the AUC on new cases. Each is a mean of 100 trials.")

// %% [markdown]
// ## The paper's claims
//
// The curves of probability above come from the paper's formula, so they cannot test it. Here the selection is
// simulated instead. A rise counts only if it exceeds two standard errors.

// %%
const samples = 400
type estimate struct{ value, se float64 }
var checks []Row
largestGap := 0.0 // between the formula and a simulation
chance := func(total, good int, azGood float64, cases int) estimate {
	source := Features{Total: total, Good: good, AzGood: azGood, AzRest: azGood - 0.1}
	experiment := BiasExperiment{Trials: samples, TestCases: 20, Seed: len(checks)}
	formula, share := optimalSubsetProbability(source, 4, cases), selectionBias(source, 4, cases, experiment).Optimal
	checks = append(checks, Row{"features": total, "good features": good, "their area": azGood, "cases": cases,
		"formula": formula, "simulated": share})
	largestGap = max(largestGap, math.Abs(share-formula))
	return estimate{share, math.Sqrt(share * (1 - share) / samples)}
}
usual := chance(30, 4, 0.7, 200)
fewerFeatures, moreCases := chance(10, 4, 0.7, 200), chance(30, 4, 0.7, 400)
higherAreas, moreGood := chance(30, 4, 0.8, 200), chance(30, 10, 0.7, 200)
caption(tabulate(checks...), fmt.Sprintf("The probability that all four chosen features are good, by the formula "+
	"and in %d samples. The other features' area is lower by 0.1.", samples))

// %%
optimism := func(total, cases int) estimate {
	point := bias.Where("features", total).Where("cases", cases)
	return estimate{point.Mean("training") - point.Mean("test"), point.Mean("SE")}
}
rises := func(what string, from, to estimate) Claim {
	return Claim{What: what, Paper: "yes", Computed: fmt.Sprintf("%.4f to %.4f", from.value, to.value),
		Agrees: to.value-from.value > 2*math.Hypot(from.se, to.se)}
}
merged := roc(trainLDA(simulate(model(4), 10000, 1)).Score(simulate(model(4), 100000, 2)))
caption(claims(
	Claim{What: "Standard deviation of a measured area of 0.7", Paper: areaSD(0.7, 50, 50),
		Computed: sd(measured), Within: 0.003},
	Claim{What: "Largest gap between the formula and the five simulations", Paper: 0, Computed: largestGap,
		Within: 3 * math.Sqrt(0.25/samples), Note: "Three standard errors of a share of 0.5"},
	rises("Fewer features raise the chance (30 to 10)", usual, fewerFeatures),
	rises("More cases raise it (200 to 400)", usual, moreCases),
	rises("Higher areas raise it (0.7 and 0.6 to 0.8 and 0.7)", usual, higherAreas),
	rises("More good features raise it (4 to 10)", usual, moreGood),
	rises("Fewer cases widen the gap from training to test (1,000 to 50)", optimism(30, 1000), optimism(30, 50)),
	rises("More features widen it (10 to 100, with 100 cases)", optimism(10, 100), optimism(100, 100)),
	Claim{What: "Area of four merged features of area 0.68, on 100,000 cases", Paper: 0.818, Computed: merged.AUC,
		Within: 3 * merged.SE,
		Cause:  "the exact area is 0.825. Features of area 0.675 give 0.818, so the paper's 0.68 is probably rounded."},
), "The paper's claims beside the results above.")
