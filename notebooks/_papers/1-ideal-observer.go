// %% [markdown]
// # Approximating the ideal observer with a Bayesian neural network
//
// After Kupinski, Edwards, Giger and Metz, *Ideal Observer Approximation Using Bayesian Classification Neural Networks*.
//
// **The question.** No classifier has a better ROC curve than the *ideal observer*, which ranks cases by their likelihood ratio $LR(x)$. One form of its decision variable is the probability of disease,
//
// $$y = \frac{k\,LR(x)}{1 + k\,LR(x)},$$
//
// where $k$ is the prior odds. Given endless data a neural network learns $y$. How close does it come with a few hundred cases?
//
// **The method.** Normal cases have $D$ independent standard normal features. In abnormal cases each has mean $a/b$ and standard deviation $1/b$, so $y$ is known exactly. A network with $H$ hidden units is trained on $N$ cases by MacKay's evidence method, which sets its own weight decay. Its error is the mean squared difference from $y$ on new cases, averaged over many training sets.
//
// Figures are numbered as in the paper. `full = true` uses its 100 training sets a point.

// %% tags=["parameters"]
full := false

// %%
sets, hidden := 30, []int{1, 2, 3, 4, 6, 8, 10}
if full {
	sets, hidden = 100, []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}
}
papers := BANN{Method: "evidence", Hidden: 10}

// %% [markdown]
// ## One feature
//
// With $a = 1$ and $b = 0.5$ the abnormal class is both higher and wider (**Fig. 1**), so very low values are suspicious too. A network trained on 1,000 cases follows the true mapping wherever there are data (**Fig. 2**).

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
	return plot(line(x, normal, Series{Label: "Normal"}), line(x, abnormal, Series{Label: "Abnormal"})).With(Figure{XLabel: "x1", YLabel: "Density"})
}
panels(densities(observer).With(Figure{Title: "Fig. 1"}), mapping(train, net, observer).With(Figure{Title: "Fig. 2"}))

// %% [markdown]
// The network's outputs are then distributed like the ideal decision variable (**Fig. 3**), which cannot fall below a limit when $b < 1$.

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
panels(against(1, "Fig. 3, abnormal"), against(0, "Fig. 3, normal"))

// %% [markdown]
// Its ROC curve on new cases, fitted by the proper binormal model, is nearly the ideal one (**Fig. 4**).

// %%
exact, fitted := observer.ROC(), roc(net.Score(test)).Proper().Named("Network")
plot(fitted, exact).With(Figure{Title: "Fig. 4"})

// %% [markdown]
// But an ROC curve sees only the order of the scores. An observer that assumes the wrong prevalence has the wrong probabilities and the very same curve (**Fig. 5**). That is why the rest measures squared error.

// %%
mistaken := ideal(Binormal{A: 1, B: 0.5, Prior: []float64{0.85, 0.15}})
rightCurve, wrongCurve := roc(observer.Score(test)).Named("Right"), roc(mistaken.Score(test)).Named("Wrong")
panels(
	plot(
		line(x, observer.Score(lattice(x)).Value, Series{Label: "Right"}),
		line(x, mistaken.Score(lattice(x)).Value, Series{Label: "Wrong"}),
	).With(Figure{XLabel: "x1", YLabel: "Score"}),
	plot(rightCurve, wrongCurve),
).With(Figure{Title: "Fig. 5"})

// %% [markdown]
// ## How many hidden units?
//
// From here on $b = 0.5$, and $a$ follows from the signal-to-noise ratio, $\mathrm{SNR} = a\sqrt{2D/(1+b^2)}$. Bars are two standard errors.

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
features := []int{1, 2, 3, 4, 5}
draw := func(results *Frame, x, by, title string) *Chart {
	return plot(results.Plot(x, "error", by)).With(Figure{Title: title, YLabel: "Mean squared error"})
}

// %% [markdown]
// More features need more hidden units. With 1,000 cases, spare units do little harm (**Fig. 7**). With 200 cases and four or five features they overtrain (**Fig. 6**).

// %%
byUnits := sweep(Grid{"D": {features}, "H": {hidden}, "N": {200, 1000}, "SNR": {1.26}}, sets, trial, Study{Common: []string{"H"}})
few, many := byUnits.Where("N", 200), byUnits.Where("N", 1000)
panels(draw(few, "H", "D", "Fig. 6: N = 200"), draw(many, "H", "D", "Fig. 7: N = 1,000"))

// %% [markdown]
// ## A stronger signal is simpler
//
// When the classes lie far apart, the mapping is a plain sigmoid wherever cases occur (**Fig. 8**), and one hidden unit comes close (**Fig. 9**). The paper's caption gives $a = 4/\sqrt{D}$, but its SNR of 3.80 means $3/\sqrt{D}$; we keep the SNR.

// %%
weak, strong := ideal(modelOf(1, 1.26)), ideal(modelOf(1, 3.8))
x = linspace(-4, 12, 321)
mappingOf := func(o *Observer) *Chart {
	return line(x, o.Score(lattice(x)).Value).With(Figure{XLabel: "x1", YLabel: "Probability of disease"})
}
panels(
	densities(weak).With(Figure{Title: "SNR 1.26"}), mappingOf(weak),
	densities(strong).With(Figure{Title: "SNR 3.80"}), mappingOf(strong),
).With(Figure{Title: "Fig. 8", Columns: 2})

// %%
easy := sweep(Grid{"D": {features}, "H": {hidden}, "N": {1000}, "SNR": {3.8}}, sets, trial, Study{Common: []string{"H"}})
draw(easy, "H", "D", "Fig. 9: N = 1,000, SNR 3.80")

// %% [markdown]
// So the error falls as the signal grows (**Figs. 10 and 11**).

// %%
ratios := []float64{0, 1, 2, 3, 4, 5}
smallBySNR := sweep(Grid{"D": {features}, "H": {4}, "N": {200}, "SNR": {ratios}}, sets, trial)
largeBySNR := sweep(Grid{"D": {features}, "H": {10}, "N": {1000}, "SNR": {ratios}}, sets, trial)
panels(draw(smallBySNR, "SNR", "D", "Fig. 10: H = 4, N = 200"), draw(largeBySNR, "SNR", "D", "Fig. 11: H = 10, N = 1,000"))

// %% [markdown]
// ## How many cases?
//
// With three features, two hidden units soon stop improving. Four or six go on toward the ideal observer (**Fig. 12**).

// %%
bySize := sweep(Grid{"D": {3}, "H": {2, 4, 6}, "N": {20, 50, 100, 200, 500, 1000}, "SNR": {1.26}}, sets, trial, Study{Common: []string{"H"}})
draw(bySize, "N", "H", "Fig. 12: D = 3, SNR 1.26")

// %% [markdown]
// With five features, ten hidden units and only 160 cases, the network overtrains: it beats the ideal observer on its training cases and falls short on new ones. With 1,000 cases the three curves meet (**Fig. 13**).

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
panels(
	plot(seenSmall, unseenSmall, best).With(Figure{Title: "N = 160"}),
	plot(seenLarge, unseenLarge, best).With(Figure{Title: "N = 1,000"}),
).With(Figure{Title: "Fig. 13"})

// %% [markdown]
// ## Beyond the paper: average, do not maximise
//
// The evidence method keeps one most probable network. By default `trainBANN` averages over networks drawn from the posterior instead, and also connects each feature and its square straight to the output. The true log-odds here are a sum of such squares, so this model suits it especially well.

// %%
methods := sweep(Grid{"method": {"evidence", "sampling"}, "N": {160, 1000}}, sets, func(t Trial) Row {
	train, test := simulate(five, t.Int("N"), t.Seed), simulate(five, 2000, t.SeedFor("test"))
	net := trainBANN(train, BANN{Method: t.String("method"), Seed: t.Seed})
	return Row{"error": mse(net.Score(test), ideal(five).Score(test))}
}, Study{Common: []string{"method"}})
methods.Summary("error")

// %% [markdown]
// Exclusive-OR data gains nothing from squares, so there the hidden layer does the work.

// %%
corners := simulate(XOR{}, 200, 1)
surface(corners, trainBANN(corners), ideal(XOR{}))

// %% [markdown]
// ## From a probability to a decision
//
// A network trained on equal classes overstates the risk in screening, where about 5 in 1,000 have disease. `Rescale` changes $k$ (the paper's Eq. 41). The utilities of the four outcomes then fix the threshold (Eq. 40). Here a miss costs as much as 150 false alarms.

// %%
cut := threshold(Utilities{FalseNegative: -150, FalsePositive: -1})
plot(
	line(x, net.Score(lattice(x)).Rescale(0.005).Value, Series{Label: "Network"}),
	line(x, observer.Score(lattice(x)).Rescale(0.005).Value, Series{Label: "Ideal observer", Dashed: true}),
	hline(cut, Series{Label: "Threshold"}),
).With(Figure{XLabel: "x1", YLabel: "Risk in screening", LogY: true, XRange: []float64{-3, 6}})

// %% [markdown]
// ## The paper's claims
//
// The paper's two errors in Fig. 13 may be those of single networks; ours are means.

// %%
at := func(results *Frame, d int, name string, value any) float64 {
	return results.Where("D", d).Where(name, value).Mean("error")
}
by := func(method string, cases int) float64 {
	return methods.Where("method", method).Where("N", cases).Mean("error")
}
pair := func(a, b float64) string { return fmt.Sprintf("%.4f against %.4f", a, b) }
four, ten := at(few, 5, "H", 4), at(few, 5, "H", 10)
six, spare := at(many, 5, "H", 6), at(many, 5, "H", 10)
one, most := at(easy, 5, "H", 1), at(easy, 5, "H", 10)
faint, loud := at(largeBySNR, 5, "SNR", 1), at(largeBySNR, 5, "SNR", 5)
narrow, wide := at(bySize.Where("N", 1000), 3, "H", 2), at(bySize.Where("N", 1000), 3, "H", 6)
claims(
	Claim{What: "Fig. 4: the network's area less the ideal observer's", Paper: 0, Computed: fitted.AUC - exact.AUC, Within: 0.02},
	Claim{What: "Fig. 5: the two mappings' areas differ by", Paper: 0, Computed: rightCurve.AUC - wrongCurve.AUC, Within: 1e-6},
	Claim{What: "Fig. 6: at D = 5, ten units do worse than four", Paper: "yes", Computed: pair(ten, four), Agrees: ten > four},
	Claim{What: "Fig. 7: at D = 5, ten units do not double the error of six", Paper: "yes", Computed: pair(spare, six), Agrees: spare < 2*six},
	Claim{What: "Fig. 9: at D = 5, one unit does as well as ten", Paper: "yes", Computed: pair(one, most), Agrees: one <= most},
	Claim{What: "Fig. 11: at D = 5, the error is lower at SNR 5 than at 1", Paper: "yes", Computed: pair(loud, faint), Agrees: loud < faint},
	Claim{What: "Fig. 12: six units end far below two", Paper: "yes", Computed: pair(wide, narrow), Agrees: wide < narrow/2},
	Claim{What: "Fig. 13: at 160 cases, the ideal area lies between training and test", Paper: "yes",
		Computed: fmt.Sprintf("%.3f, %.3f, %.3f", seenSmall.AUC, best.AUC, unseenSmall.AUC), Agrees: seenSmall.AUC > best.AUC && best.AUC > unseenSmall.AUC},
	Claim{What: "Fig. 13: error at 160 cases", Paper: 0.103, Computed: by("evidence", 160), Within: 0.025},
	Claim{What: "Fig. 13: error at 1,000 cases", Paper: 0.005, Computed: by("evidence", 1000), Within: 0.00125},
	Claim{What: "Sampling, at 160 cases", Paper: 0.103, Computed: by("sampling", 160), Bound: "at most"},
	Claim{What: "Sampling, at 1,000 cases", Paper: 0.005, Computed: by("sampling", 1000), Bound: "at most"},
)
