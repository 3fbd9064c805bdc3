// %% [markdown]
// # Likelihood ratios for three classes
//
// After a paper on Bayesian neural networks as estimators of three-class likelihood ratios.
//
// **The question.** A detection may be malignant, benign or false. The ideal observer of three classes needs two likelihood ratios, each against the reference class 0:
//
// $$LR_k(x) = \frac{p(x \mid k)}{p(x \mid 0)} = \frac{P(k \mid x)}{P(0 \mid x)} \cdot \frac{P(0)}{P(k)}.$$
//
// Can a Bayesian network estimate them, even when two of the classes are rare?
//
// **The method.** The paper's network has a separate output for $P(1 \mid x)$ and for $P(2 \mid x)$. It takes $P(0 \mid x)$ as what they leave, which nothing keeps positive. It trains on 3,000 cases of one normal feature, with 2 or 10 hidden units, and repeats that on 10 training sets. We set `trainBANN`'s default beside it: softmax outputs, averaged over the posterior, whose probabilities are always positive.
//
// Our copy of the paper has lost the signs of the class means; we use $-1$ and $1.5$, with 0 for the reference. It has lost the training loss too; we give each output its own cross-entropy. Figures are numbered as in the paper, and `full = true` uses all 10 training sets.

// %% tags=["parameters"]
full := false

// %%
sets := 6
if full {
	sets = 10
}
modelAt := func(prior float64) Gaussians {
	return Gaussians{Mean: []float64{0, -1, 1.5}, SD: []float64{1, 0.5, 2.5}, Prior: []float64{1 - 2*prior, prior, prior}}
}
x := linspace(-6, 10, 81)
axis := lattice(x)
column := func(rows [][]float64, class int) (values []float64) {
	for _, row := range rows {
		values = append(values, row[class])
	}
	return values
}

density := ideal(modelAt(0.25)).Likelihood(axis)
plot(
	line(x, column(density, 0), Series{Label: "Class 0"}),
	line(x, column(density, 1), Series{Label: "Class 1"}),
	line(x, column(density, 2), Series{Label: "Class 2"}),
).With(Figure{Title: "Fig. 1", XLabel: "x", YLabel: "Density"})

// %% [markdown]
// ## Train
//
// Classes 1 and 2 have the same prior. At 0.005, each has only 15 training cases.

// %%
priors := []float64{0.005, 0.025, 0.05, 0.25}
names := []string{"Independent, 2 units", "Independent, 10 units", "Default"}
designs := []BANN{{Outputs: "independent", Hidden: 2}, {Outputs: "independent", Hidden: 10}, {}}

nets := map[float64][3][]*BayesianNetwork{}
for _, prior := range priors {
	var trained [3][]*BayesianNetwork
	for set := range sets {
		train := simulate(modelAt(prior), 3000, set)
		for d, design := range designs {
			design.Seed = set
			trained[d] = append(trained[d], trainBANN(train, design))
		}
	}
	nets[prior] = trained
}

// %% [markdown]
// ## Probabilities
//
// Each line is the mean over training sets, in a band of one standard error. The networks are close to the truth except where cases hardly occur.

// %%
// across gathers, at each x, what every network gives one class.
across := func(group []*BayesianNetwork, class int, output func(*BayesianNetwork) [][]float64) [][]float64 {
	values := make([][]float64, len(x))
	for _, net := range group {
		for i, row := range output(net) {
			values[i] = append(values[i], row[class])
		}
	}
	return values
}
probabilities := func(prior float64, class int) *Chart {
	chart := line(x, column(ideal(modelAt(prior)).Posterior(axis), class), Series{Label: "Truth", Color: "black", Dashed: true})
	for d, group := range nets[prior] {
		var middle, low, high []float64
		for _, values := range across(group, class, func(net *BayesianNetwork) [][]float64 { return net.Posterior(axis) }) {
			m, se := mean(values), sd(values)/math.Sqrt(float64(sets))
			middle, low, high = append(middle, m), append(low, m-se), append(high, m+se)
		}
		chart = plot(chart, line(x, middle, Series{Label: names[d], Low: low, High: high}))
	}
	return chart.With(Figure{XLabel: "x", YLabel: fmt.Sprintf("P(%d | x)", class)})
}
for i, prior := range priors {
	show(panels(probabilities(prior, 1), probabilities(prior, 2)).With(Figure{Title: fmt.Sprintf("Fig. %d: prior %g", i+2, prior)}))
}

// %% [markdown]
// ## Likelihood ratios
//
// Each line is the median over training sets. It breaks off where most of the networks leave class 0 no probability at all, so that the ratio does not exist. The default's ratio always does. No network can follow the truth far beyond the cases that it has seen. There the default's draws disagree, so their mean probability gives a cautious ratio, nearer to 1 than the truth.

// %%
ratios := func(prior float64, class int) *Chart {
	chart := line(x, column(ideal(modelAt(prior)).LogLR(axis), class), Series{Label: "Truth", Color: "black", Dashed: true})
	for d, group := range nets[prior] {
		var middle []float64
		for _, values := range across(group, class, func(net *BayesianNetwork) [][]float64 { return net.LogLR(axis) }) {
			sort.Float64s(values)
			m := (values[(sets-1)/2] + values[sets/2]) / 2
			if math.IsInf(m, 0) {
				m = math.NaN()
			}
			middle = append(middle, m)
		}
		chart = plot(chart, line(x, middle, Series{Label: names[d]}))
	}
	limits := [][]float64{1: {-30, 10}, 2: {-5, 30}}[class]
	return chart.With(Figure{XLabel: "x", YLabel: fmt.Sprintf("ln LR%d", class), YRange: limits})
}
for i, prior := range priors {
	show(panels(ratios(prior, 1), ratios(prior, 2)).With(Figure{Title: fmt.Sprintf("Fig. %d: prior %g", i+6, prior)}))
}

// %% [markdown]
// ## In numbers
//
// The test cases come equally from the three classes. `probability error` is the mean squared error of the probabilities. `ratio error` is the median absolute error of $\ln LR$, and `undefined` is the share of ratios that do not exist, which count as infinite errors.
//
// The last design is told that the classes are normal, and only estimates their means and deviations. It shows how much of the error is due to having so few cases.

// %%
test := simulate(modelAt(1.0/3), 300, 99)
var rows []Row
record := func(prior float64, design string, s Scores, logLR, truth [][]float64) {
	var misses []float64
	undefined := 0.0
	for i, row := range logLR {
		misses = append(misses, math.Abs(row[1]-truth[i][1]), math.Abs(row[2]-truth[i][2]))
		if math.IsInf(row[1], 0) {
			undefined += 1 / float64(len(logLR))
		}
	}
	sort.Float64s(misses)
	rows = append(rows, Row{"prior": prior, "design": design, "ratio error": misses[len(misses)/2], "undefined": undefined,
		"probability error": mse(s, ideal(modelAt(prior)).Score(test))})
}
for _, prior := range priors {
	truth, rare := ideal(modelAt(prior)).LogLR(test), int(math.Round(3000*prior))
	for set := range sets {
		for d, group := range nets[prior] {
			record(prior, names[d], group[set].Score(test), group[set].LogLR(test), truth)
		}
		values, told := simulate(modelAt(prior), 3000, set).Column("x1"), modelAt(prior)
		for class, cases := range [][]float64{values[:3000-2*rare], values[3000-2*rare : 3000-rare], values[3000-rare:]} {
			told.Mean[class], told.SD[class] = mean(cases), sd(cases)
		}
		record(prior, "Known family", ideal(told).Score(test), ideal(told).LogLR(test), truth)
	}
}
results := tabulate(rows...)
results.GroupBy("prior", "design").Mean("probability error", "ratio error", "undefined")

// %% [markdown]
// ## The paper's claims
//
// The paper states its findings in words, so the rules here are ours.

// %%
of := func(prior float64, design, figure string) float64 {
	return results.Where("prior", prior).Where("design", design).Mean(figure)
}
pair := func(a, b float64) string { return fmt.Sprintf("%.3g against %.3g", a, b) }
two, ten := of(0.25, names[0], "probability error"), of(0.25, names[1], "probability error")
rarest, commonest := of(0.005, names[1], "ratio error"), of(0.25, names[1], "ratio error")
ours := of(0.005, "Default", "ratio error")
lost, kept := results.Where("design", names[1]).Mean("undefined"), results.Where("design", "Default").Mean("undefined")
claims(
	Claim{What: "Ten units estimate the probabilities well (error under 0.002 at a prior of 0.05)", Paper: "yes",
		Computed: of(0.05, names[1], "probability error"), Agrees: of(0.05, names[1], "probability error") < 0.002},
	Claim{What: "Two units do far worse than ten (twice the error at a prior of 0.25)", Paper: "yes", Computed: pair(two, ten), Agrees: two > 2*ten},
	Claim{What: "The ratios are poor (typically off by a quarter or more at a prior of 0.005)", Paper: "yes", Computed: rarest, Agrees: rarest > math.Log(1.25),
		Note: fmt.Sprintf("%.3g at a prior of 0.25", commonest)},
	Claim{What: "Constraining the outputs removes the undefined ratios", Paper: "hoped for", Computed: pair(kept, lost), Agrees: kept == 0 && lost > 0},
	Claim{What: "The default has a lower ratio error at a prior of 0.005", Paper: "hoped for", Computed: pair(ours, rarest), Agrees: ours < rarest,
		Note: fmt.Sprintf("%.3g with the family known", of(0.005, "Known family", "ratio error"))},
)
