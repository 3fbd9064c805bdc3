// %% [markdown]
// # An ROC curve from a Pareto front
//
// After Kupinski and Anastasio, *Multiobjective Genetic Optimization of Diagnostic
// Classifiers with Implications for Generating Receiver Operating Characteristic Curves*
// (IEEE Transactions on Medical Imaging 18:675, 1999).
//
// **The question.** A classifier is usually trained for one scalar error, and its ROC curve is
// then swept out by moving one threshold. Can the curve be better if every parameter may
// change from one operating point to the next?
//
// **The method.** Treat sensitivity and specificity as two objectives. One classifier
// *dominates* another if it is no worse in either and better in one, and those that nothing
// dominates form the *Pareto front*. The niched Pareto genetic algorithm (NP-GA) breeds a
// population toward it. Each parent is the least dominated of $t_{dom}$ random members. A tie
// goes to the member with the fewest neighbours within $\sigma_{share}$ in ROC space, which
// spreads the population along the curve.
//
// Every search here has the paper's settings: a crossover rate of 0.3, a mutation rate of 0.05
// a bit, $t_{dom} = 4$ and $\sigma_{share} = 0.1$. The paper does not give the length of a gene;
// ours have 16 bits. `full` repeats the comparisons on more training sets.

// %% tags=["parameters"]
full := false

// %%
repeats := 8
if full {
	repeats = 100
}
model := XOR{Offset: 1.3}
train, test := simulate(model, 200, 1), simulate(model, 20000, 2)

// The paper's ranges apply to the features as they are.
linear, network := Linear{Range: 3, Raw: true}, Network{Hidden: 2, Range: 5, Raw: true}
published := NPGA{Method: "paper"}

// %% [markdown]
// ## The data (Fig. 3)
//
// Each class is two unit Gaussians at opposite corners of a square, so no line separates them.
// There are 100 training rows and 10,000 test rows a class.

// %%
axis := linspace(-4, 4, 41)
density := func(sign float64) [][]float64 {
	z := make([][]float64, len(axis))
	for j, y := range axis {
		for _, x := range axis {
			near, far := math.Hypot(x-1.3, y-sign*1.3), math.Hypot(x+1.3, y+sign*1.3)
			z[j] = append(z[j], (math.Exp(-near*near/2)+math.Exp(-far*far/2))/(4*math.Pi))
		}
	}
	return z
}
levels, limits := []float64{0.02, 0.04, 0.06}, []float64{-4, 4}
plane := Figure{XLabel: "x1", YLabel: "x2", XRange: limits, YRange: limits, Square: true, Legend: "below"}
plot(
	contour(axis, axis, density(1), Series{Label: "Normal", Levels: levels, Dashed: true}),
	contour(axis, axis, density(-1), Series{Label: "Abnormal", Levels: levels}),
).With(plane)

// %% [markdown]
// ## A linear classifier (Figs. 4 and 5)
//
// The shaded region is what *any* line can achieve on the training rows, found by exhaustive
// search. The front should follow its upper edge. The conventional curve is that of logistic
// regression. On the test rows, the front's members are joined in their training order.

// %%
lines, logistic, region := npga(train, linear, published), trainLogistic(train), linearRegion(train)
linesTested, logisticTested := lines.Test(test), roc(logistic.Score(test)).Named("Logistic")
panels(
	plot(region, lines, roc(logistic.Score(train)).Named("Logistic")).With(Figure{Title: "Training"}),
	plot(linesTested, logisticTested).With(Figure{Title: "Test"}),
).With(Figure{Legend: "below"})

// %% [markdown]
// ## Why the threshold falls short (Fig. 6)
//
// Moving a threshold only slides the boundary. The front also turns it: at a low sensitivity it
// cuts off one abnormal corner, and at a high one it cuts off one normal corner.

// %%
var x1, x2 [2][]float64
truth := train.Truth()
for i, row := range train.Rows() {
	x1[truth[i]], x2[truth[i]] = append(x1[truth[i]], row[0]), append(x2[truth[i]], row[1])
}
rows := plot(scatter(x1[0], x2[0], Series{Label: "Normal", Width: 0.7}),
	scatter(x1[1], x2[1], Series{Label: "Abnormal", Width: 0.7}))

// boundary draws the line where a*x1 + b*x2 + c is 0.
boundary := func(a, b, c float64, style Series) *Chart {
	return line(limits, []float64{(4*a - c) / b, (-4*a - c) / b}, style)
}
c, low, high := logistic.Coefficients(1), lines.At(0.35).Parameters, lines.At(0.9).Parameters
slid := rows
for _, distance := range []float64{-2, -1, 0, 1, 2} {
	slid = plot(slid, boundary(c[1], c[2], distance*math.Hypot(c[1], c[2]), Series{Color: "black"}))
}
turned := plot(rows,
	boundary(low[0], low[1], low[2], Series{Label: "Sensitivity 0.35", Color: "black"}),
	boundary(high[0], high[1], high[2], Series{Label: "Sensitivity 0.9", Color: "black", Dashed: true}))
panels(slid.With(Figure{Title: "Logistic thresholds"}),
	turned.With(Figure{Title: "Members of the front"})).With(plane)

// %% [markdown]
// ## A network with two hidden units (Figs. 7 and 8)
//
// Backpropagation is started 100 times. A run counts as trapped in a local minimum if its
// training area is over 0.05 below the best run's. Its weights are free, while the front's
// stay within ±5.

// %%
nets, restarts := npga(train, network, published), restartANN(train, 100, ANN{Hidden: 2})
best := roc(restarts.Best.Score(train)).Named("Best backpropagation")
bestTested := roc(restarts.Best.Score(test)).Named("Best backpropagation")
panels(
	plot(nets, best, roc(restarts.Worst.Score(train)).Named("Trapped")).With(Figure{Title: "Training"}),
	plot(nets.Test(test), bestTested).With(Figure{Title: "Test"}),
).With(Figure{Legend: "below"})

// %% [markdown]
// ## Convergence (Fig. 9)
//
// The non-dominated members move up and to the left. The published algorithm keeps no record
// of its best members, so the area can also fall.

// %%
panels(plot(nets.Generation(2), nets.Generation(5), nets.Generation(13), nets.Generation(100)),
	nets.History).With(Figure{Legend: "below"})

// %% [markdown]
// ## The size of a tournament (Fig. 10)
//
// A member sits in no tournament, and is lost, with a probability of $e^{-t_{dom}}$: 0.135 for
// two members and 0.018 for four. The second panel repeats the search on new training sets.

// %%
pressure := sweep(Grid{"TDom": {2, 4, 8, 24}}, repeats, func(t Trial) Row {
	f := npga(simulate(model, 200, t.Seed), network, NPGA{Method: "paper", TDom: t.Int("TDom"), Seed: t.Seed})
	return Row{"training area": f.Area}
}, Study{Common: []string{"TDom"}})
sharing := sweep(Grid{"SigmaShare": {0.05, 0.2}}, repeats, func(t Trial) Row {
	f := npga(simulate(model, 200, t.Seed), network,
		NPGA{Method: "paper", SigmaShare: t.Float("SigmaShare"), Seed: t.Seed})
	return Row{"training area": f.Area}
}, Study{Common: []string{"SigmaShare"}})
pairs := npga(train, network, NPGA{Method: "paper", TDom: 2})
panels(plot(nets.Named("TDom 4"), pairs.Named("TDom 2")),
	pressure.Plot("TDom", "training area")).With(Figure{Legend: "below"})

// %% [markdown]
// ## Twenty scalar searches (Fig. A1)
//
// Maximising $\lambda \cdot$ sensitivity $+ (1 - \lambda) \cdot$ specificity gives one point
// for each $\lambda$. Those points bunch at the corners of the front, and each costs as much
// as the whole front did.

// %%
weighted := npga(train, network, NPGA{Method: "weighted"})
plot(nets, weighted).With(Figure{Legend: "below"})

// %% [markdown]
// ## The same comparisons on new training sets
//
// One training set can mislead. This table gives means, and adds the default method of `npga`,
// which keeps an archive of its best members.

// %%
runs := sweep(Grid{"family": {"linear", "network"}}, repeats, func(t Trial) Row {
	d, unseen := simulate(model, 200, t.Seed), simulate(model, 2000, t.SeedFor("test"))
	var family Family = linear
	var conventional Classifier = trainLogistic(d)
	row := Row{}
	if t.String("family") == "network" {
		tries := restartANN(d, 20, ANN{Hidden: 2, Seed: t.Seed})
		family, conventional, row["trapped"] = network, tries.Best, tries.Trapped
	}
	paper, archive := npga(d, family, NPGA{Method: "paper", Seed: t.Seed}), npga(d, family, NPGA{Seed: t.Seed})
	row["conventional"], row["paper"], row["default"] = roc(conventional.Score(d)).AUC, paper.Area, archive.Area
	row["conventional, test"] = roc(conventional.Score(unseen)).AUC
	row["paper, test"], row["default, test"] = paper.Test(unseen).Area, archive.Test(unseen).Area
	return row
})
runs.GroupBy("family").Mean("conventional", "paper", "default", "conventional, test", "paper, test",
	"default, test").Titled("Mean areas")

// %% [markdown]
// ## The paper's future work
//
// The paper proposes a third objective for complexity, and one objective a class for three
// classes. On the left, rules for the Wisconsin breast cancer data are also asked to be few.
// On the right, a linear classifier trades three accuracies.

// %%
fit, held := example("wdbc").Split(0.5, 1)
rules := npga(fit, Rules{}, NPGA{Complexity: true})
three := npga(simulate(Gaussians{Mean: []float64{0, -1.5, 1.5}}, 90, 1), Linear{})
show(panels(
	plot(rules.Simpler(1).Test(held).Named("One rule"),
		rules.Simpler(3).Test(held).Named("Up to three")).With(Figure{Title: "Rules, on held-out cases"}),
	three.Named("Three classes"),
).With(Figure{Legend: "below"}))
rules.Simpler(3).At(0.95)

// %% [markdown]
// ## The claims

// %%
onEdge := 0.0
for _, p := range lines.Points {
	if p.TPF > region.High[int(math.Round(100*p.FPF))]-0.015 {
		onEdge++
	}
}
shortfall := 0.0 // of the network's front below the best conventional curve
for i, fpf := range best.FPF {
	reached := 0.0
	for _, p := range nets.Points {
		if p.FPF <= fpf {
			reached = p.TPF
		}
	}
	shortfall = max(shortfall, best.TPF[i]-reached)
}
byLines, byNets := runs.Where("family", "linear"), runs.Where("family", "network")
turning, sliding := byLines.Mean("paper, test"), byLines.Mean("conventional, test")
trappedFronts, paperAreas := 0, byNets.Column("paper")
for i, area := range byNets.Column("conventional") {
	if paperAreas[i] < area-0.05 {
		trappedFronts++
	}
}
areaAt := func(size int) float64 { return pressure.Where("TDom", size).Mean("training area") }
longer := npga(train, network, NPGA{Method: "paper", Generations: 200})
radii := sharing.GroupBy("SigmaShare").Mean("training area").Column("training area")
claims(
	Claim{What: "Most of the linear front lies on the edge of the exhaustive region", Paper: "most",
		Computed: onEdge / float64(len(lines.Points)), Agrees: 2*onEdge > float64(len(lines.Points)),
		Note: "the share within one row of it"},
	Claim{What: "The linear front beats logistic regression on test rows", Paper: "yes",
		Computed: fmt.Sprintf("%.3f against %.3f", turning, sliding), Agrees: turning > sliding},
	Claim{What: "The network's front is nowhere below the best conventional curve", Paper: 0,
		Computed: shortfall, Within: 0.01, Bound: "at most", Note: "the largest shortfall in TPF, in training"},
	Claim{What: "On test rows the network's front matches the best conventional curve", Paper: 0,
		Computed: byNets.Mean("paper, test") - byNets.Mean("conventional, test"), Within: 0.01,
		Bound: "at least", Note: "the mean difference in area"},
	Claim{What: "Share of backpropagation runs that are trapped", Paper: 0.3,
		Computed: byNets.Mean("trapped"), Within: 0.1, Note: "our optimiser and our definition"},
	Claim{What: "NP-GA runs that are trapped", Paper: 0, Computed: trappedFronts, Bound: "at most"},
	Claim{What: "The front is stable after 100 generations", Paper: 0, Computed: longer.Area - nets.Area,
		Within: 0.005, Note: "the change in area by generation 200"},
	Claim{What: "A TDom of 2 is clearly worse than 4", Paper: "yes",
		Computed: fmt.Sprintf("%.3f against %.3f", areaAt(2), areaAt(4)),
		Agrees: areaAt(2) < areaAt(4)-0.01, Note: "taken as over 0.01 in area"},
	Claim{What: "SigmaShare hardly matters", Paper: 0, Computed: radii[1] - radii[0], Within: 0.005,
		Note: "the change in area from 0.05 to 0.2"},
	Claim{What: "Distinct points from 20 weighted searches", Paper: 18, Computed: len(weighted.Points),
		Within: 3, Note: "the paper does not list its weights"},
)
