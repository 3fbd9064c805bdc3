// %% [markdown]
// # Which way of selecting features is best?
//
// **Source.** Kupinski MA, Giger ML. Feature selection and classifiers for the computerized detection of mass
// lesions in digital mammography. In: *Proceedings of the International Conference on Neural Networks
// (ICNN '97)*, Houston, 9–12 June 1997. IEEE; 1997:2460–2463.
//
// **The question.** A detector measures 71 features of each suspect region, and a classifier
// can use about ten. Is it enough to take the ten that are best on their own?
//
// **The method.** For a linear discriminant the paper compares that ranking with stepwise
// selection and a genetic algorithm. Both minimise Wilks' lambda, the share of the
// discriminant's variance that lies within the classes. For a network it compares the ranking
// with forward selection and a genetic algorithm, both by the training area of a simpler network.
//
// **The data.** The paper's 111 lesions and 302 false marks are not public, so nothing here
// reproduces its figures. The same comparison runs on a simulated table of that shape, and on
// the Wisconsin breast cancer data (Wolberg, Street and Mangasarian, 1995).
//
// The paper scores each subset on the rows that chose it. That area is called *apparent* here.
// Beside it stands a *nested* area, for which the whole selection is repeated inside each of five folds.

// %% tags=["parameters"]
full := false

// %%
// Only the genetic searches are cut short by default.
const netCount = 11
netPopulation, netGenerations := 30, 30
if full {
	netPopulation, netGenerations = 100, 700
}

// %% [markdown]
// ## A table with correlated features
//
// Nine hidden properties tell lesions from false marks. Each feature measures one of them with
// noise of its own, and some properties are measured better than others. All features also share
// a background that says nothing of the class. So the best single features largely repeat each other.

// %%
const properties, measured = 9, 71
shares := []float64{302.0 / 413, 111.0 / 413}
simulated := func(cases, seed int) *Dataset {
	source := Features{Total: properties + 1 + measured, Good: properties, AzGood: 0.72, Prior: shares}
	hidden := simulate(source, cases, seed)
	var table [][]float64
	for _, z := range hidden.Rows() {
		row := make([]float64, measured)
		for j := range row {
			property, background := z[j%properties], z[properties]
			blur := 0.25 + 0.08*float64(j%properties) + 0.03*float64(j/properties)
			row[j] = property + 0.3*float64(j%3-1)*background + blur*z[properties+1+j]
		}
		table = append(table, row)
	}
	return dataset(table, hidden.Truth())
}
sets, names := []*Dataset{simulated(413, 1), example("wdbc")}, []string{"Simulated", "Wisconsin"}

// %% [markdown]
// ## A genetic search
//
// A chromosome has one bit per feature. The paper's settings are 700 generations, a crossover
// rate of 0.7 and a mutation rate of 0.005.

// %%
caption(plot(selectFeatures(sets[0], Selection{Method: "paper", Count: 9, SkipEstimate: true})),
	"A genetic search for nine features of the simulated table. A lower lambda is better. After Fig. 1 of the paper.")

// %% [markdown]
// ## Linear discriminants
//
// Stepwise selection may stop before it has as many features as were asked for.

// %%
methods, labels := []string{"single", "stepwise", "paper"}, []string{"Single", "Stepwise", "Genetic"}
var apparent, nested [2][3]*Curve
var lambda [2][3]float64
var picks [2][3]Classifier
var rows []Row
for s, d := range sets {
	for m, method := range methods {
		for _, count := range []int{9, 12} {
			if count == 12 && method == "paper" && !full {
				continue
			}
			pick := selectFeatures(d, Selection{Method: method, Count: count})
			rows = append(rows, Row{"data": names[s], "method": labels[m], "features": len(pick.Features),
				"Wilks' lambda": pick.Wilks, "apparent AUC": pick.Apparent, "nested AUC": pick.AUC})
			if count == 9 {
				picks[s][m] = pick
				apparent[s][m] = roc(pick.Score(d)).Named(labels[m])
				nested[s][m], lambda[s][m] = roc(pick.Scores).Named(labels[m]), pick.Wilks
			}
		}
	}
}
caption(tabulate(rows...), "Three ways to select features for a linear discriminant. After Table 1 of the paper.")

// %%
curves := func(apparent, nested [3]*Curve) *Chart {
	return panels(
		plot(apparent[:]).With(Figure{Title: "Apparent"}),
		plot(nested[:]).With(Figure{Title: "Nested"}),
	).With(Figure{Legend: "below"})
}
caption(curves(apparent[0], nested[0]),
	"Linear discriminants with nine features of the simulated table. After Fig. 2 of the paper.")

// %% [markdown]
// The curves share their cases, so the tests are paired. A test of apparent areas ignores
// that the same cases chose the features, so its p-value is too small. The nested test allows for that.

// %%
differences := func(labels []string, apparent, nested [2][3]*Curve) *Frame {
	var rows []Row
	for s, name := range names {
		for _, pair := range [][2]int{{1, 0}, {2, 0}, {2, 1}} {
			i, j := pair[0], pair[1]
			a, n := compare(apparent[s][i], apparent[s][j]), compare(nested[s][i], nested[s][j])
			rows = append(rows, Row{"data": name, "methods": labels[i] + " − " + labels[j],
				"apparent gain": a.Difference, "apparent p": a.P, "nested gain": n.Difference, "nested p": n.P})
		}
	}
	return tabulate(rows...)
}
linearTests := differences(labels, apparent, nested)
caption(linearTests, "Differences in AUC between linear discriminants with nine features.")

// %% [markdown]
// ## Networks
//
// Features are chosen by the training area of a network with one hidden unit, and then go to a
// network with two. As in the paper, the apparent area here is cross-validated, but with features
// that were chosen on all rows. `crossValidate` refuses that unless it is asked for, with
// `Apparent: true`. A little weight decay keeps the folds' scores comparable.

// %%
netMethods, netLabels := []string{"single", "forward", "paper"}, []string{"Single", "Forward", "Genetic"}
choose := func(d *Dataset, method string) []string {
	options := Selection{Method: method, Classifier: "ann", Hidden: 1, Count: netCount,
		Population: netPopulation, Generations: netGenerations, SkipEstimate: true}
	if method != "single" {
		options.Validation = "training"
	}
	return selectFeatures(d, options).Features
}
fitNet := func(d *Dataset) Classifier { return trainANN(d, ANN{Hidden: 2, Decay: 0.1}) }
var netApparent, netNested [2][3]*Curve
var netRows []Row
for s, d := range sets {
	for m, method := range netMethods {
		whole := func(d *Dataset) Classifier { return fitNet(d.Select(choose(d, method)...)) }
		chosen := d.Select(choose(d, method)...)
		netApparent[s][m] = roc(crossValidate(chosen, fitNet, CV{Folds: 5, Apparent: true})).Named(netLabels[m])
		netNested[s][m] = roc(crossValidate(d, whole, CV{Folds: 5})).Named(netLabels[m])
		netRows = append(netRows, Row{"data": names[s], "method": netLabels[m], "features": netCount,
			"apparent AUC": netApparent[s][m].AUC, "nested AUC": netNested[s][m].AUC})
	}
}
caption(tabulate(netRows...), "Three ways to select features for a network. After Table 2 of the paper.")

// %%
caption(curves(netApparent[0], netNested[0]),
	"Networks with 11 features of the simulated table. After Fig. 3 of the paper.")

// %%
netTests := differences(netLabels, netApparent, netNested)
caption(netTests, "Differences in AUC between networks.")

// %% [markdown]
// ## How stable is the choice?
//
// Where features repeat each other, each fold picks different ones and does about as well.
// A list of chosen features is one good subset, and not the only one.

// %%
caption(selectFeatures(sets[1], Selection{Count: 4}),
	"Four features of the Wisconsin data, and how many of five folds chose each.")

// %% [markdown]
// ## The paper's claims
//
// These ask whether the paper's findings carry over to other data. Every AUC and p-value here is nested, since
// those from the cases that chose the features favour the wider search. The simulated table was built so that
// features repeat each other, and the Wisconsin data were not.

// %%
gain, p := linearTests.Column("nested gain"), linearTests.Column("nested p")
netGain, netP := netTests.Column("nested gain"), netTests.Column("nested p")
unseen := simulated(1000, 2)
beatsSingle := func(s, m int) Claim {
	i := 3*s + m - 1 // its row in the table of differences
	cause := fmt.Sprintf("single features already reach %.3f, which leaves little to gain. The paper's kind of "+
		"test gives p = %.3f.", nested[s][0].AUC, linearTests.Column("apparent p")[i])
	if s == 0 {
		onNew := compare(picks[s][m].Score(unseen), picks[s][0].Score(unseen))
		cause = fmt.Sprintf("413 cases give the nested test little power. On 1,000 new cases, the gain is "+
			"%.3f (%.3f to %.3f).", onNew.Difference, onNew.Low, onNew.High)
	}
	return Claim{What: names[s] + ": " + strings.ToLower(labels[m]) + " selection beats single features",
		Paper: "p < 0.05", Computed: fmt.Sprintf("%+.4f, p = %.4f", gain[i], p[i]),
		Agrees: gain[i] > 0 && p[i] < 0.05, Cause: cause}
}
keepsUp := func(s, m int) Claim {
	i := 3*s + m + 1
	return Claim{What: names[s] + ", network: genetic less " + strings.ToLower(netLabels[m]) + " selection, in AUC",
		Paper: 0, Computed: netGain[i], Within: 0.01, Bound: "at least", Note: "The paper finds it equal or better",
		Cause: fmt.Sprintf("the search ran %d generations, and the paper's 700. A difference of this size may also "+
			"be chance (p = %.2f).", netGenerations, netP[i])}
}
var found []Claim
for s, name := range names {
	found = append(found, beatsSingle(s, 1), beatsSingle(s, 2),
		Claim{What: name + ": genetic less stepwise selection, in AUC", Paper: 0.01,
			Computed: gain[3*s+2], Within: 0.02},
		Claim{What: name + ": genetic less stepwise selection, in lambda", Paper: 0,
			Computed: lambda[s][2] - lambda[s][1], Within: 0.005, Bound: "at most"},
		keepsUp(s, 0), keepsUp(s, 1))
}
found = append(found, Claim{What: "AUCs on the paper's mammograms", Paper: "0.92 to 0.98",
	Untested: true, Note: "Its data are not public"})
caption(claims(found...), "The paper's claims beside the results above.")
