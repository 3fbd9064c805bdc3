// %% [markdown]
// # An ROC curve from a Pareto front
//
// **Source.** Kupinski MA, Anastasio MA. Multiobjective genetic optimization of diagnostic classifiers with
// implications for generating receiver operating characteristic curves. *IEEE Transactions on Medical Imaging*
// 1999;18(8):675–685.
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
// per bit, $t_{dom} = 4$ and $\sigma_{share} = 0.1$. The paper does not give the length of a gene;
// ours have 16 bits. `full` repeats the comparisons on more training sets.

// %% tags=["parameters"]
full := false

// %%
repeats, tournaments := 8, []int{2, 4, 8}
if full {
	repeats, tournaments = 100, []int{2, 4, 8, 24}
}
model := XOR{Offset: 1.3}
train, test := simulate(model, 200, 1), simulate(model, 20000, 2)

// The paper's ranges apply to the features as they are.
linear, network := Linear{Range: 3, Raw: true}, Network{Hidden: 2, Range: 5, Raw: true}
published := NPGA{Method: "paper"}

// %% [markdown]
// ## The data
//
// Each class is two unit Gaussians at opposite corners of a square, so no line separates them.
// There are 100 training rows and 10,000 test rows per class.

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
plane := Figure{XLabel: "First feature", YLabel: "Second feature", XRange: limits, YRange: limits,
	Square: true, Legend: "below"}
caption(plot(
	contour(axis, axis, density(1), Series{Label: "Normal", Levels: levels, Dashed: true}),
	contour(axis, axis, density(-1), Series{Label: "Abnormal", Levels: levels}),
).With(plane), "Contours of the density of each class. Fig. 3 of the paper.")

// %% [markdown]
// ## A linear classifier
//
// The shaded region is what *any* line can achieve on the training rows, found by exhaustive
// search. The front should follow its upper edge. The conventional curve is that of logistic
// regression. On the test rows, the front's members are joined in their training order.

// %%
lines, region := npga(train, linear, published), linearRegion(train)
logistic := trainLogistic(train)
linesTested, logisticTested := lines.Test(test), roc(logistic.Score(test)).Named("Logistic")
caption(panels(
	plot(region, lines, roc(logistic.Score(train)).Named("Logistic")).With(Figure{Title: "Training"}),
	plot(linesTested, logisticTested).With(Figure{Title: "Test"}),
).With(Figure{Legend: "below"}),
	"The front of linear classifiers, and logistic regression, on 200 training cases and on 20,000 new ones. "+
		"Figs. 4 and 5 of the paper.")

// %% [markdown]
// ## Why the threshold falls short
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
c := logistic.Coefficients(1)
low, high := lines.At(0.35).Parameters, lines.At(0.9).Parameters
slid := rows
for _, distance := range []float64{-2, -1, 0, 1, 2} {
	slid = plot(slid, boundary(c[1], c[2], distance*math.Hypot(c[1], c[2]), Series{Color: "black"}))
}
turned := plot(rows,
	boundary(low[0], low[1], low[2], Series{Label: "Sensitivity 0.35", Color: "black"}),
	boundary(high[0], high[1], high[2], Series{Label: "Sensitivity 0.9", Color: "black", Dashed: true}))
caption(panels(
	slid.With(Figure{Title: "Logistic thresholds"}), turned.With(Figure{Title: "Members of the front"}), plane,
), "Decision boundaries over the training cases. A: logistic regression at five thresholds. B: two members of "+
	"the front. After Fig. 6 of the paper.")

// %% [markdown]
// ## A network with two hidden units
//
// Backpropagation is started 100 times. A run counts as trapped in a local minimum if its
// training area is over 0.05 below the best run's. Its weights are free, while the front's
// stay within ±5.

// %%
nets, restarts := npga(train, network, published), restartANN(train, 100, ANN{Hidden: 2})
best := roc(restarts.Best.Score(train)).Named("Best backpropagation")
bestTested := roc(restarts.Best.Score(test)).Named("Best backpropagation")
caption(panels(
	plot(nets, best, roc(restarts.Worst.Score(train)).Named("Trapped")).With(Figure{Title: "Training"}),
	plot(nets.Test(test), bestTested).With(Figure{Title: "Test"}),
).With(Figure{Legend: "below"}),
	"The front of networks, and the best and the worst of 100 runs of backpropagation. Figs. 7 and 8 of the paper.")

// %% [markdown]
// ## Convergence
//
// The non-dominated members move up and to the left. The published algorithm keeps no record
// of its best members, so the area can also fall.

// %%
generations := plot(nets.Generation(2), nets.Generation(5), nets.Generation(13), nets.Generation(100))
caption(panels(generations, nets.History, Figure{Legend: "below"}),
	"A: the non-dominated networks of four generations (Fig. 9 of the paper). B: the area under them.")

// %% [markdown]
// ## The size of a tournament
//
// A member sits in no tournament, and is lost, with a probability of $e^{-t_{dom}}$: 0.135 for
// two members and 0.018 for four. Panel B repeats the search on new training sets.

// %%
pressure := sweep(Grid{"TDom": {tournaments}}, repeats, func(t Trial) Row {
	f := npga(simulate(model, 200, t.Seed), network, NPGA{Method: "paper", TDom: t.Int("TDom"), Seed: t.Seed})
	return Row{"training area": f.Area}
}, Study{Common: []string{"TDom"}})
sharing := sweep(Grid{"SigmaShare": {0.05, 0.2}}, repeats, func(t Trial) Row {
	f := npga(simulate(model, 200, t.Seed), network,
		NPGA{Method: "paper", SigmaShare: t.Float("SigmaShare"), Seed: t.Seed})
	return Row{"training area": f.Area}
}, Study{Common: []string{"SigmaShare"}})
pairs := npga(train, network, NPGA{Method: "paper", TDom: 2})
bySize := plot(pressure.Plot("TDom", "training area"),
	Figure{XLabel: "Members in a tournament", YLabel: "Training area (mean ± 2 SE)"})
caption(panels(plot(nets.Named("Four members"), pairs.Named("Two members")), bySize, Figure{Legend: "below"}),
	"A: fronts from tournaments of two sizes (Fig. 10 of the paper). B: the mean area over new training sets.")

// %% [markdown]
// ## Twenty scalar searches
//
// Maximising $\lambda \cdot$ sensitivity $+ (1 - \lambda) \cdot$ specificity gives one point
// for each $\lambda$. Those points bunch at the corners of the front, and each costs as much
// as the whole front did.

// %%
weighted := npga(train, network, NPGA{Method: "weighted"})
caption(plot(nets, weighted, Figure{Legend: "below"}),
	"One Pareto search, and twenty searches for a weighted sum. Fig. A1 of the paper.")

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
var meanAreas []Row
for _, family := range []string{"linear", "network"} {
	of := runs.Where("family", family)
	for k, method := range []string{"conventional", "paper", "default"} {
		meanAreas = append(meanAreas, Row{
			"classifier":    family,
			"training":      []string{"conventional", "NP-GA as published", "NP-GA with an archive"}[k],
			"training area": of.Mean(method),
			"test area":     of.Mean(method + ", test"),
		})
	}
}
caption(tabulate(meanAreas...), fmt.Sprintf("Mean areas over %d new training sets of 200 cases.", repeats))

// %% [markdown]
// ## The paper's future work
//
// The paper proposes a third objective for complexity, and one objective per class for three
// classes. Here, rules for the Wisconsin breast cancer data (Wolberg, Street and Mangasarian, 1995)
// are also asked to be few, and a linear classifier trades three accuracies.

// %%
fit, held := example("wdbc").Split(0.5, 1)
rules := npga(fit, Rules{}, NPGA{Complexity: true})
three := npga(simulate(Gaussians{Mean: []float64{0, -1.5, 1.5}}, 90, 1), Linear{})
corner := Figure{Title: "Rules, on held-out cases", XRange: []float64{0, 0.5}, YRange: []float64{0.5, 1}}
show(caption(panels(
	plot(rules.Simpler(1).Test(held).Named("One rule"),
		rules.Simpler(3).Test(held).Named("Up to three")).With(corner),
	three.Named("Three classes"),
).With(Figure{Legend: "below"}), "A: fronts of simple rules. B: a front for three classes, with 30 cases of each."))
caption(rules.Simpler(3).At(0.95), "The member with up to three rules for a training sensitivity of 95%.",
	Caption{As: "table"})

// %% [markdown]
// ## The paper's claims
//
// Where the paper states a finding in words, the rule is ours.

// %%
onEdge := 0.0
for _, p := range lines.Points {
	if p.TPF > region.High[int(math.Round(100*p.FPF))]-0.015 {
		onEdge++
	}
}
// shortfall is how far, at most, a front falls below the best conventional curve.
shortfall := func(front *Front) (most float64) {
	for i, fpf := range best.FPF {
		reached := 0.0
		for _, p := range front.Points {
			if p.FPF <= fpf {
				reached = p.TPF
			}
		}
		most = max(most, best.TPF[i]-reached)
	}
	return most
}
trappedBy := func(gap float64) float64 {
	var trapped []bool
	for _, area := range restarts.AUC {
		trapped = append(trapped, area < slices.Max(restarts.AUC)-gap)
	}
	return 100 * mean(trapped)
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
linearError := math.Hypot(byLines.SE("paper, test"), byLines.SE("conventional, test"))

// %%
caption(claims(
	Claim{What: "Share of the linear front on the edge of the exhaustive region", Paper: "most",
		Computed: onEdge / float64(len(lines.Points)), Agrees: 2*onEdge > float64(len(lines.Points)),
		Note: "Within one case of it"},
	Claim{What: "The linear front beats logistic regression on test cases", Paper: "yes",
		Computed: fmt.Sprintf("%.3f against %.3f", turning, sliding), Agrees: turning-sliding > 2*linearError,
		Note: "By over two standard errors"},
	Claim{What: "Largest shortfall in sensitivity of the network's front below the best conventional curve",
		Paper: 0, Computed: shortfall(nets), Within: 0.01, Bound: "at most",
		Cause: fmt.Sprintf("the published algorithm keeps no archive, and so loses good members. With an archive, "+
			"the shortfall is %.2f.", shortfall(npga(train, network)))},
	Claim{What: "Test area of the network's front less that of the best conventional curve", Paper: 0,
		Computed: byNets.Mean("paper, test") - byNets.Mean("conventional, test"), Within: 0.01, Bound: "at least"},
	Claim{What: "Share of backpropagation runs that are trapped", Paper: 0.3,
		Computed: byNets.Mean("trapped"), Within: 0.1,
		Cause: fmt.Sprintf("the paper gives no rule, and the share depends on it. On the first training set, "+
			"%.0f%% of runs end over 0.05 below the best, and %.0f%% over 0.12.", trappedBy(0.05), trappedBy(0.12))},
	Claim{What: "NP-GA runs that are trapped", Paper: 0, Computed: trappedFronts, Bound: "at most"},
	Claim{What: "Change in the front's area from generation 100 to 200", Paper: 0,
		Computed: longer.Area - nets.Area, Within: 0.005},
	Claim{What: "Tournaments of two are clearly worse than those of four", Paper: "yes",
		Computed: fmt.Sprintf("%.3f against %.3f", areaAt(2), areaAt(4)),
		Agrees:   areaAt(2) < areaAt(4)-0.01, Note: "By over 0.01 in area"},
	Claim{What: "Change in area as the niche's radius goes from 0.05 to 0.2", Paper: 0,
		Computed: radii[1] - radii[0], Within: 0.005},
	Claim{What: "Distinct points from 20 weighted searches", Paper: 18, Computed: len(weighted.Points),
		Within: 3, Note: "The paper does not list its weights"},
), "The paper's claims beside the results above.")
