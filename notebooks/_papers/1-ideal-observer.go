// %% [markdown]
// # Approximating the ideal observer with a Bayesian neural network
//
// **Source.** Kupinski MA, Edwards DC, Giger ML, Metz CE. Ideal observer approximation using Bayesian
// classification neural networks. *IEEE Transactions on Medical Imaging* 2001;20(9):886–899. Figure and
// equation numbers "of the paper" are those of its manuscript of 18 November 1999, which this notebook follows.
//
// **The question.** No classifier has a better ROC curve than the *ideal observer*, which ranks cases by their
// likelihood ratio $LR(x)$. One form of its decision variable is the probability of disease,
//
// $$y = \frac{k\,LR(x)}{1 + k\,LR(x)},$$
//
// where $k$ is the prior odds. With unlimited data, a neural network learns $y$. How close does it come with a
// few hundred cases?
//
// **The method.** Normal cases have $D$ independent standard normal features. In abnormal cases each has mean
// $a/b$ and standard deviation $1/b$, so $y$ is known exactly. A network with one hidden layer is trained by
// MacKay's evidence method, which sets its own weight decay. Its error is the mean squared difference from $y$ on
// new cases, averaged over 30 training sets. `full = true` uses the paper's 100.

// %% tags=["parameters"]
full := false

// %%
sets, hidden := 30, []int{1, 2, 3, 4, 6, 10}
if full {
	sets, hidden = 100, []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}
}
papers := BANN{Method: "evidence", Hidden: 10}

// %% [markdown]
// ## One feature
//
// With $a = 1$ and $b = 0.5$ the abnormal class is both higher and wider, so very low values are suspicious too.
// A network trained on 1,000 cases follows the true mapping wherever there are data.

// %%
model := Binormal{A: 1, B: 0.5}
train, test := simulate(model, 1000, 1), simulate(model, 2000, 2)
net, observer := trainBANN(train, papers), ideal(model)

x := linspace(-4, 8, 241)
densities := func(o *Observer) *Chart {
	var normal, abnormal []float64
	for _, p := range o.Likelihood(lattice(x)) {
		normal, abnormal = append(normal, p[0]), append(abnormal, p[1])
	}
	return plot(line(x, normal, Series{Label: "Normal"}), line(x, abnormal, Series{Label: "Abnormal"}),
		Figure{XLabel: "Feature value", YLabel: "Density"})
}
mappingAxes := Figure{XLabel: "Feature value", YLabel: "Probability of disease"}
caption(panels(densities(observer), mapping(train, net, observer).With(mappingAxes)),
	"A: the two classes. B: the output of a Bayesian network (BANN) trained on 1,000 cases, and the "+
		"ideal observer's. Figs. 1 and 2 of the paper.")

// %% [markdown]
// The network's outputs are then distributed like the ideal decision variable, which cannot fall below a limit
// when $b < 1$.

// %%
outputs := net.Score(train).Value // the 500 normal cases come first
lowest, _ := observer.Limits()
y := linspace(lowest+0.002, 0.995, 200)
against := func(class int, title string) *Chart {
	return plot(
		histogram(outputs[500*class:500*class+500], Histogram{Bins: 25, Density: true, Label: "Network"}),
		line(y, observer.Density(class, y), Series{Label: "Ideal observer"}),
	).With(Figure{Title: title, XLabel: "Decision variable", YRange: []float64{0, 15}})
}
caption(panels(against(1, "Abnormal cases"), against(0, "Normal cases")),
	"The network's outputs for its training cases, and the density of the ideal decision variable. "+
		"Fig. 3 of the paper.")

// %% [markdown]
// Its ROC curve on new cases is nearly the ideal one.

// %%
exact, fitted := observer.ROC(), roc(net.Score(test)).Proper().Named("Network")
caption(plot(fitted, exact),
	"The network's ROC curve on 2,000 new cases, fitted by the proper binormal model. Fig. 4 of the paper.")

// %% [markdown]
// But an ROC curve depends only on the order of the scores. A network that is trained at the wrong prevalence
// has the wrong probabilities and nearly the same curve. For this reason, the rest measures squared error.

// %%
skewed := simulate(Binormal{A: 1, B: 0.5, Prior: []float64{0.85, 0.15}}, 3333, 3) // again 500 abnormal cases
mistaken := trainBANN(skewed, papers)
const rightName, wrongName = "Trained at 50%", "Trained at 15%"
rightCurve, wrongCurve := roc(net.Score(test)).Named(rightName), roc(mistaken.Score(test)).Named(wrongName)
mappings := plot(
	line(x, net.Score(lattice(x)).Value, Series{Label: rightName}),
	line(x, mistaken.Score(lattice(x)).Value, Series{Label: wrongName}), mappingAxes)
caption(panels(mappings, plot(rightCurve, wrongCurve)),
	"Two networks, each trained with 500 abnormal cases but at different prevalences. A: their outputs. "+
		"B: their ROC curves on the same new cases. After Fig. 5 of the paper.")

// %% [markdown]
// ## How many hidden units?
//
// From here on $b = 0.5$, and $a$ follows from the signal-to-noise ratio, $\mathrm{SNR} = a\sqrt{2D/(1+b^2)}$.
//
// More features need more hidden units. With 1,000 cases, spare units do little harm. With 200 cases and four
// or five features, they overtrain.

// %%
modelOf := func(features int, snr float64) Binormal {
	return Binormal{D: features, A: snr * math.Sqrt(1.25/float64(2*features)), B: 0.5}
}
trial := func(t Trial) Row {
	model := modelOf(t.Int("D"), t.Float("SNR"))
	train, test := simulate(model, t.Int("N"), t.Seed), simulate(model, 2000, t.SeedFor("test"))
	net := trainBANN(train, BANN{Method: "evidence", Hidden: t.Int("H"), Seed: t.Seed})
	return Row{"error": mse(net.Score(test), ideal(model).Score(test))}
}
study := func(grid Grid, options Study) *Frame {
	results := sweep(grid, sets, trial, options)
	return results.Rename("D", "features").Rename("H", "hidden units").Rename("N", "training cases")
}
sameCases := Study{Common: []string{"H"}} // for networks that differ only in size
draw := func(results *Frame, x, by, title string) *Chart {
	label := strings.ToUpper(x[:1]) + x[1:]
	return plot(results.Plot(x, "error", by), Figure{Title: title, XLabel: label, YLabel: "Mean squared error"})
}
const errorBars = " Bars are two standard errors. "

// %%
features := []int{1, 2, 3, 4, 5}
byUnits := study(Grid{"D": {features}, "H": {hidden}, "N": {200, 1000}, "SNR": {1.26}}, sameCases)
few, many := byUnits.Where("training cases", 200), byUnits.Where("training cases", 1000)
caption(panels(
	draw(few, "hidden units", "features", "200 training cases"),
	draw(many, "hidden units", "features", "1,000 training cases"),
), "Error by the size of the network, at an SNR of 1.26."+errorBars+"Figs. 6 and 7 of the paper.")

// %% [markdown]
// ## A stronger signal is simpler
//
// When the classes lie far apart, the mapping is nearly a sigmoid wherever cases occur, and one hidden unit comes
// close. The caption of the paper's Fig. 9 gives both an SNR of 3.80 and $a = 4/\sqrt{D}$, which is an SNR of
// 5.06. The figure here has the first, and the claims below also try the second.

// %%
weak, strong := ideal(modelOf(1, 1.26)), ideal(modelOf(1, 3.8))
x = linspace(-4, 12, 321)
mappingOf := func(o *Observer) *Chart {
	return line(x, o.Score(lattice(x)).Value, Series{Color: "black"}).With(mappingAxes)
}
caption(panels(
	densities(weak).With(Figure{Title: "SNR 1.26"}), mappingOf(weak),
	densities(strong).With(Figure{Title: "SNR 3.80"}), mappingOf(strong),
), "The classes and the ideal mapping for a weak signal (A, B) and a strong one (C, D). Fig. 8 of the paper.")

// %%
easy := study(Grid{"D": {features}, "H": {hidden}, "N": {1000}, "SNR": {3.8}}, sameCases)
caption(draw(easy, "hidden units", "features", ""),
	"Error by the size of the network, at an SNR of 3.80 with 1,000 cases."+errorBars+"Fig. 9 of the paper.")

// %% [markdown]
// So the error falls as the signal grows.

// %%
ratios := []float64{0, 1, 2, 3, 4, 5}
smallBySNR := study(Grid{"D": {features}, "H": {4}, "N": {200}, "SNR": {ratios}}, Study{})
largeBySNR := study(Grid{"D": {features}, "H": {10}, "N": {1000}, "SNR": {ratios}}, Study{})
caption(panels(
	draw(smallBySNR, "SNR", "features", "4 hidden units, 200 cases"),
	draw(largeBySNR, "SNR", "features", "10 hidden units, 1,000 cases"),
	Figure{XLabel: "Signal-to-noise ratio"},
), "Error by the strength of the signal."+errorBars+"Figs. 10 and 11 of the paper.")

// %% [markdown]
// ## How many cases?
//
// With three features, two hidden units soon stop improving. Four or six go on toward the ideal observer.

// %%
otherSizes := study(Grid{"D": {3}, "H": {2, 4, 6}, "N": {20, 50, 100, 500}, "SNR": {1.26}}, sameCases)
bySize := concat(otherSizes, byUnits.Where("features", 3).Where("hidden units", 2, 4, 6))
caption(draw(bySize, "training cases", "hidden units", ""),
	"Error by the number of cases, with three features at an SNR of 1.26."+errorBars+"Fig. 12 of the paper.")

// %% [markdown]
// With five features, ten hidden units and only 160 cases, the network overtrains. It beats the ideal observer on
// its training cases, and falls short on new ones. With 1,000 cases the three curves meet.

// %%
five := modelOf(5, 1.26)
best, fresh := ideal(five).ROC(), simulate(five, 4000, 2)
curves := func(cases int) (*Curve, *Curve) {
	train := simulate(five, cases, 1)
	net := trainBANN(train, papers)
	return roc(net.Score(train)).Named("Training"), roc(net.Score(fresh)).Named("Test")
}
seenSmall, unseenSmall := curves(160)
seenLarge, unseenLarge := curves(1000)
caption(panels(
	plot(seenSmall, unseenSmall, best, Figure{Title: "160 training cases"}),
	plot(seenLarge, unseenLarge, best, Figure{Title: "1,000 training cases"}),
), "ROC curves of one network with five features and ten hidden units. Fig. 13 of the paper.")

// %% [markdown]
// ## Beyond the paper: average, do not maximise
//
// The evidence method keeps one most probable network. By default `trainBANN` averages over networks drawn from
// the posterior instead, and also connects each feature and its square straight to the output. The true log-odds
// here are a sum of such squares, so this model suits it especially well.

// %%
methods := sweep(Grid{"method": {"evidence", "sampling"}, "N": {160, 1000}}, sets, func(t Trial) Row {
	train, test := simulate(five, t.Int("N"), t.Seed), simulate(five, 2000, t.SeedFor("test"))
	net := trainBANN(train, BANN{Method: t.String("method"), Seed: t.Seed})
	return Row{"error": mse(net.Score(test), ideal(five).Score(test))}
}, Study{Common: []string{"method"}}).Rename("N", "training cases")
caption(methods.Summary("error").Rename("count", "training sets"),
	"Mean squared error of the paper's method and of sampling, with five features at an SNR of 1.26.")

// %% [markdown]
// Exclusive-OR data gains nothing from squares, so there the hidden layer does the work.

// %%
corners := simulate(XOR{}, 200, 1)
plane := Figure{XLabel: "First feature", YLabel: "Second feature"}
caption(surface(corners, trainBANN(corners), ideal(XOR{})).With(plane),
	"The default network and the ideal observer, with the 200 training cases. White lines mark a probability of 0.5.")

// %% [markdown]
// ## From a probability to a decision
//
// A network trained on equal classes overstates the risk in screening, where about 5 in 1,000 have disease.
// `Rescale` changes $k$ (the paper's Eq. 41). The utilities of the four outcomes then fix the threshold (Eq. 40).

// %%
cut := threshold(Utilities{FalseNegative: -150, FalsePositive: -1})
caption(plot(
	line(x, net.Score(lattice(x)).Rescale(0.005).Value, Series{Label: "Network"}),
	line(x, observer.Score(lattice(x)).Rescale(0.005).Value, Series{Label: "Ideal observer", Dashed: true}),
	hline(cut, Series{Label: "Threshold"}),
	Figure{XLabel: "Feature value", YLabel: "Risk in screening", LogY: true, XRange: []float64{-3, 6}},
), "Risk at a prevalence of 0.5%, and the threshold if a miss costs as much as 150 false alarms.")

// %% [markdown]
// ## The paper's claims
//
// Where the paper states a finding in words, the rule is ours. One error counts as lower than another only if
// they differ by more than two standard errors.

// %%
units := func(results *Frame, features, count int) *Frame {
	return results.Where("features", features).Where("hidden units", count)
}
ratio := func(a, b *Frame) float64 { return a.Mean("error") / b.Mean("error") }
lower := func(what, paper string, a, b *Frame) Claim {
	low, high := a.Mean("error"), b.Mean("error")
	return Claim{What: what, Paper: paper, Computed: fmt.Sprintf("%.4f against %.4f", low, high),
		Agrees: high-low > 2*math.Hypot(a.SE("error"), b.SE("error"))}
}
by := func(method string, cases int) *Frame {
	return methods.Where("method", method).Where("training cases", cases)
}
errorOf := func(n *BayesianNetwork) float64 { return mse(n.Score(test), observer.Score(test)) }
areaGap, errorRatio := wrongCurve.AUC-rightCurve.AUC, errorOf(mistaken)/errorOf(net)
fiveBySNR, largest := largeBySNR.Where("features", 5), bySize.Where("training cases", 1000)
asCaptioned := study(Grid{"D": {5}, "H": {1, 10}, "N": {1000}, "SNR": {5.06}}, sameCases)
captionedRatio := ratio(units(asCaptioned, 5, 1), units(asCaptioned, 5, 10))
reaching := by("evidence", 1000).Between("error", 0, 0.0055).Len() // these round to the paper's 0.005

// %%
caption(claims(
	Claim{What: "Fig. 4: the network's AUC less the ideal observer's", Paper: 0,
		Computed: fitted.AUC - exact.AUC, Within: 0.02},
	Claim{What: "Fig. 5: a network with ten times the error can have the same AUC, within 0.01", Paper: "yes",
		Computed: fmt.Sprintf("%.0f times, %+.4f", errorRatio, areaGap),
		Agrees:   errorRatio > 10 && math.Abs(areaGap) < 0.01},
	lower("Fig. 6: with five features and 200 cases, four units have a lower error than ten", "yes",
		units(few, 5, 4), units(few, 5, 10)),
	Claim{What: "Fig. 7: with 1,000 cases, the error of ten units over that of six", Paper: 1,
		Computed: ratio(units(many, 5, 10), units(many, 5, 6)), Within: 0.25},
	Claim{What: "Fig. 9: at an SNR of 3.80, the error of one unit over that of ten", Paper: 1,
		Computed: ratio(units(easy, 5, 1), units(easy, 5, 10)), Within: 0.1, Bound: "at most",
		Cause: fmt.Sprintf("one unit draws a flat boundary, and the true one is still curved. At the "+
			"caption's other SNR, 5.06, the ratio is %.2f.", captionedRatio)},
	lower("Fig. 11: with five features, the error is lower at an SNR of 5 than of 1", "yes",
		fiveBySNR.Where("SNR", 5), fiveBySNR.Where("SNR", 1)),
	lower("Fig. 12: with 1,000 cases, six units have a lower error than two", "yes",
		units(largest, 3, 6), units(largest, 3, 2)),
	Claim{What: "Fig. 13: at 160 cases, the ideal AUC lies between training and test", Paper: "yes",
		Computed: fmt.Sprintf("%.4f, %.4f, %.4f", seenSmall.AUC, best.AUC, unseenSmall.AUC),
		Agrees:   seenSmall.AUC > best.AUC && best.AUC > unseenSmall.High},
	Claim{What: "Fig. 13: error at 160 cases", Paper: 0.103, Computed: by("evidence", 160).Mean("error"),
		Within: 0.025},
	Claim{What: "Fig. 13: error at 1,000 cases", Paper: 0.005, Computed: by("evidence", 1000).Mean("error"),
		Within: 0.00125,
		Cause: fmt.Sprintf("probably, the paper gives the error of the one network that it shows. Ours is a mean, "+
			"and %d of our %d networks reach 0.005.", reaching, sets)},
	lower("Beyond the paper: sampling has a lower error at 160 cases", "", by("sampling", 160), by("evidence", 160)),
	lower("Beyond the paper: and at 1,000 cases", "", by("sampling", 1000), by("evidence", 1000)),
), "The paper's claims, by its figure numbers, beside the results above.")
