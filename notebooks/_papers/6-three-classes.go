// %% [markdown]
// # Likelihood ratios for three classes
//
// **Source.** Edwards DC, Metz CE, Nishikawa RM. Estimation of three-class ideal observer decision functions with
// a Bayesian artificial neural network. In: *Medical Imaging 2002: Image Perception, Observer Performance, and
// Technology Assessment*. Proceedings of SPIE 2002;4686:1–12. doi:10.1117/12.462662.
//
// **The question.** A detection may be malignant, benign or false. The ideal observer of three classes needs two
// likelihood ratios, each against the reference class 0:
//
// $$LR_k(x) = \frac{p(x \mid k)}{p(x \mid 0)} = \frac{P(k \mid x)}{P(0 \mid x)} \cdot \frac{P(0)}{P(k)}.$$
//
// Can a Bayesian network estimate them, even when two of the classes are rare?
//
// **The method.** The paper's network has a separate output for $P(1 \mid x)$ and for $P(2 \mid x)$. It takes
// $P(0 \mid x)$ as what they leave, which nothing keeps positive. It trains on 3,000 cases of one normal
// feature, with 2 or 10 hidden units, and repeats that on 10 training sets. We set `trainBANN`'s default beside
// it: softmax outputs, averaged over the posterior, whose probabilities are always positive.
//
// Our copy of the paper has lost the signs of the class means; we use $-1$ and $1.5$, with 0 for the reference.
// It has lost the training loss too; we give each output its own cross-entropy. This notebook uses 6 training
// sets, or all 10 with `full = true`.

// %% tags=["parameters"]
full := false

// %%
sets := 6
if full {
	sets = 10
}
modelAt := func(prior float64) Gaussians {
	return Gaussians{
		Mean: []float64{0, -1, 1.5}, SD: []float64{1, 0.5, 2.5}, Prior: []float64{1 - 2*prior, prior, prior},
	}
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
caption(plot(
	line(x, column(density, 0), Series{Label: "Class 0"}),
	line(x, column(density, 1), Series{Label: "Class 1"}),
	line(x, column(density, 2), Series{Label: "Class 2"}),
	Figure{XLabel: "Feature value", YLabel: "Density"},
), "The densities of the three classes. Fig. 1 of the paper.")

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
// The networks are close to the truth except where cases hardly occur.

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
posterior := func(net *BayesianNetwork) [][]float64 { return net.Posterior(axis) }
truthStyle := Series{Label: "Truth", Color: "black", Dashed: true}
probabilities := func(prior float64, class int) *Chart {
	chart := line(x, column(ideal(modelAt(prior)).Posterior(axis), class), truthStyle)
	for d, group := range nets[prior] {
		var middle, low, high []float64
		for _, values := range across(group, class, posterior) {
			m, se := mean(values), sd(values)/math.Sqrt(float64(sets))
			middle = append(middle, m)
			low, high = append(low, m-se), append(high, m+se)
		}
		chart = plot(chart, line(x, middle, Series{Label: names[d], Low: low, High: high}))
	}
	return chart.With(Figure{XLabel: "Feature value", YLabel: fmt.Sprint("Probability of class ", class)})
}
for i, prior := range priors {
	show(caption(panels(probabilities(prior, 1), probabilities(prior, 2)), fmt.Sprintf(
		"Probabilities at a prior of %g: the mean over training sets, in a band of one standard error. "+
			"After Fig. %d of the paper.", prior, i+2)))
}

// %% [markdown]
// ## Likelihood ratios
//
// A line breaks off where most of the networks leave class 0 no probability at all, so that the ratio does not
// exist. The default's ratio always does. No network can follow the truth far beyond the cases that it has seen.
// There the default's draws disagree, so their mean probability gives a cautious ratio, nearer to 1 than the
// truth.

// %%
logRatio := func(net *BayesianNetwork) [][]float64 { return net.LogLR(axis) }
ratios := func(prior float64, class int) *Chart {
	chart := line(x, column(ideal(modelAt(prior)).LogLR(axis), class), truthStyle)
	for d, group := range nets[prior] {
		var middle []float64
		for _, values := range across(group, class, logRatio) {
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
	label := fmt.Sprint("Log likelihood ratio of class ", class)
	return chart.With(Figure{XLabel: "Feature value", YLabel: label, YRange: limits})
}
for i, prior := range priors {
	show(caption(panels(ratios(prior, 1), ratios(prior, 2)), fmt.Sprintf(
		"Likelihood ratios at a prior of %g: the median over training sets. After Fig. %d of the paper.", prior, i+6)))
}

// %% [markdown]
// ## In numbers
//
// The test cases come equally from the three classes. The *probability error* is the mean squared error of the
// probabilities. The *ratio error* is the median absolute error of $\ln LR$, and *undefined* is the share of
// ratios that do not exist, which count as infinite errors.
//
// The last design is told that the classes are normal, and only estimates their means and deviations. It shows
// how much of the error is due to having so few cases.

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
	rows = append(rows, Row{
		"prior": prior, "design": design, "probability error": mse(s, ideal(modelAt(prior)).Score(test)),
		"ratio error": misses[len(misses)/2], "undefined": undefined,
	})
}
for _, prior := range priors {
	truth, rare := ideal(modelAt(prior)).LogLR(test), int(math.Round(3000*prior))
	for set := range sets {
		for d, group := range nets[prior] {
			record(prior, names[d], group[set].Score(test), group[set].LogLR(test), truth)
		}
		values, told := simulate(modelAt(prior), 3000, set).Column("x1"), modelAt(prior)
		common := 3000 - 2*rare
		for class, cases := range [][]float64{values[:common], values[common : common+rare], values[common+rare:]} {
			told.Mean[class], told.SD[class] = mean(cases), sd(cases)
		}
		record(prior, "Known family", ideal(told).Score(test), ideal(told).LogLR(test), truth)
	}
}
results := tabulate(rows...)
caption(results.GroupBy("prior", "design").Mean("probability error", "ratio error", "undefined"),
	"Errors on 300 test cases, as means over the training sets.")

// %% [markdown]
// ## The paper's claims
//
// The paper states its findings in words, so the rules here are ours.

// %%
of := func(prior float64, design string) *Frame { return results.Where("prior", prior).Where("design", design) }
errorOf := func(prior float64, design string) float64 { return of(prior, design).Mean("probability error") }
// spread is how much class 2's probability varies between training sets, on average over the feature's range.
spread := func(group []*BayesianNetwork) float64 {
	var deviations []float64
	for _, values := range across(group, 2, posterior) {
		deviations = append(deviations, sd(values))
	}
	return mean(deviations)
}
risingAgain := 0
for _, atLowest := range across(nets[0.25][0], 2, posterior)[0] {
	if atLowest > 0.5 {
		risingAgain++
	}
}
rarest := of(0.005, names[1])
gains := rarest.Column("ratio error")
for set, miss := range of(0.005, "Default").Column("ratio error") {
	gains[set] -= miss
}
gainSE := sd(gains) / math.Sqrt(float64(sets))
caption(claims(
	Claim{What: "Ten units estimate the probabilities well", Paper: "yes", Computed: errorOf(0.05, names[1]),
		Agrees: errorOf(0.05, names[1]) < 0.002, Note: "An error under 0.002, at a prior of 0.05"},
	Claim{What: "Two units do far worse than ten", Paper: "yes",
		Computed: fmt.Sprintf("%.5f against %.5f", errorOf(0.25, names[0]), errorOf(0.25, names[1])),
		Agrees:   errorOf(0.25, names[0]) > 2*errorOf(0.25, names[1]), Note: "Twice the error, at a prior of 0.25"},
	Claim{What: "Ten units vary more between training sets than two", Paper: "yes",
		Computed: fmt.Sprintf("%.5f against %.5f", spread(nets[0.25][1]), spread(nets[0.25][0])),
		Agrees:   spread(nets[0.25][1]) > 1.5*spread(nets[0.25][0]),
		Note:     "1.5 times the standard deviation, at a prior of 0.25",
		Cause: fmt.Sprintf("our two-unit networks end in two different minima. In %d of %d, class 2 rises again "+
			"at low values. The paper's all stay sigmoidal.", risingAgain, sets)},
	Claim{What: "The ratios are poor", Paper: "yes", Computed: rarest.Mean("ratio error"),
		Agrees: rarest.Mean("ratio error") > math.Log(1.25), Note: "Off by a quarter or more, at a prior of 0.005"},
	Claim{What: "Constrained outputs, as in the default, lower the ratio error", Paper: "hoped for",
		Computed: fmt.Sprintf("by %.5f (SE %.5f)", mean(gains), gainSE), Agrees: mean(gains) > 2*gainSE,
		Note: "By over two standard errors, at a prior of 0.005"},
), "The paper's claims beside the results above.")
