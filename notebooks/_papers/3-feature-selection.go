// %% [markdown]
// # Which way of selecting features is best?
//
// After Kupinski and Giger, *Feature Selection and Classifiers for the Computerized Detection
// of Mass Lesions in Digital Mammography* (IEEE International Conference on Neural Networks, 1997).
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
// Only the genetic search for a network is cut short by default.
netCount, netPopulation, netGenerations := 11, 30, 30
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
hidden := simulate(Features{Total: properties + 1 + measured, Good: properties, AzGood: 0.72,
	Prior: shares}, 413, 1)
var table [][]float64
for _, z := range hidden.Rows() {
	row := make([]float64, measured)
	for j := range row {
		property, background, noise := z[j%properties], z[properties], z[properties+1+j]
		blur := 0.25 + 0.08*float64(j%properties) + 0.03*float64(j/properties)
		row[j] = property + 0.3*float64(j%3-1)*background + blur*noise
	}
	table = append(table, row)
}
sets := []*Dataset{dataset(table, hidden.Truth()), example("wdbc")}
names := []string{"Simulated", "Wisconsin"}
fmt.Println("False marks and lesions:", sets[0].Counts())

// %% [markdown]
// ## A genetic search (Fig. 1)
//
// A chromosome has one bit a feature. The paper's settings are 700 generations, a crossover
// rate of 0.7 and a mutation rate of 0.005.

// %%
plot(selectFeatures(sets[0], Selection{Method: "paper", Count: 9, SkipEstimate: true}))

// %% [markdown]
// ## Linear discriminants (Table 1 and Fig. 2)
//
// Stepwise selection may stop before it has `Count` features.

// %%
methods, labels := []string{"single", "stepwise", "paper"}, []string{"Single", "Stepwise", "Genetic"}
var apparent, nested [2][3]*Curve
var lambda [2][3]float64
var rows []Row
for s, d := range sets {
	for m, method := range methods {
		for _, count := range []int{9, 12} {
			pick := selectFeatures(d, Selection{Method: method, Count: count})
			rows = append(rows, Row{"data": names[s], "method": labels[m], "features": len(pick.Features),
				"lambda": pick.Wilks, "apparent": pick.Apparent, "nested": pick.AUC})
			if count == 9 {
				apparent[s][m] = roc(pick.Score(d)).Named(labels[m])
				nested[s][m], lambda[s][m] = roc(pick.Scores).Named(labels[m]), pick.Wilks
			}
		}
	}
}
tabulate(rows...).Select("data", "method", "features", "lambda", "apparent", "nested")

// %%
curves := func(apparent, nested [3]*Curve) *Chart {
	return panels(
		plot(apparent[:]).With(Figure{Title: "Simulated, apparent"}),
		plot(nested[:]).With(Figure{Title: "Simulated, nested"}),
	).With(Figure{Legend: "below"})
}
curves(apparent[0], nested[0])

// %% [markdown]
// The curves share their cases, so the tests are paired. A test of apparent areas takes the
// features as given, and its p-value is too small. The nested test allows for the training.

// %%
differences := func(labels []string, apparent, nested [2][3]*Curve) *Frame {
	var rows []Row
	for s, name := range names {
		for _, pair := range [][2]int{{1, 0}, {2, 0}, {2, 1}} {
			i, j := pair[0], pair[1]
			a, n := compare(apparent[s][i], apparent[s][j]), compare(nested[s][i], nested[s][j])
			rows = append(rows, Row{"data": name, "methods": labels[i] + " less " + labels[j],
				"apparent": a.Difference, "p": a.P, "nested": n.Difference, "nested p": n.P})
		}
	}
	return tabulate(rows...).Select("data", "methods", "apparent", "p", "nested", "nested p")
}
linearTests := differences(labels, apparent, nested)
linearTests

// %% [markdown]
// ## Networks (Table 2 and Fig. 3)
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
			"apparent": netApparent[s][m].AUC, "nested": netNested[s][m].AUC})
	}
}
tabulate(netRows...).Select("data", "method", "features", "apparent", "nested")

// %%
curves(netApparent[0], netNested[0])

// %%
netTests := differences(netLabels, netApparent, netNested)
netTests

// %% [markdown]
// ## How stable is the choice?
//
// Where features repeat each other, each fold picks different ones and does about as well.
// A list of chosen features is one good subset, and not the only one.

// %%
selectFeatures(sets[1], Selection{Count: 4})

// %% [markdown]
// ## The claims
//
// These ask whether the paper's findings carry over, by the apparent areas that it uses. The
// simulated table was built so that features repeat each other; the Wisconsin data were not.

// %%
gain, p := linearTests.Column("apparent"), linearTests.Column("p")
netGain, netP := netTests.Column("apparent"), netTests.Column("p")
outcome := func(gain, p float64) string { return fmt.Sprintf("%+.3f, p = %.2g", gain, p) }
var found []Claim
for s, name := range names {
	i := 3 * s // the first of this table's three comparisons
	found = append(found,
		Claim{What: name + ": stepwise beats single features", Paper: "p < 0.05",
			Computed: outcome(gain[i], p[i]), Agrees: gain[i] > 0 && p[i] < 0.05},
		Claim{What: name + ": genetic beats single features", Paper: "p < 0.05",
			Computed: outcome(gain[i+1], p[i+1]), Agrees: gain[i+1] > 0 && p[i+1] < 0.05},
		Claim{What: name + ": genetic and stepwise do not differ significantly", Paper: "p = 0.23",
			Computed: outcome(gain[i+2], p[i+2]), Agrees: p[i+2] > 0.05},
		Claim{What: name + ": genetic less stepwise, in lambda", Paper: 0,
			Computed: lambda[s][2] - lambda[s][1], Within: 0.005, Bound: "at most"},
		Claim{What: name + ", network: genetic is ahead of single features", Paper: "+0.02, p = 0.06",
			Computed: outcome(netGain[i+1], netP[i+1]), Agrees: netGain[i+1] > 0},
		Claim{What: name + ", network: genetic is ahead of forward", Paper: "+0.01, p = 0.15",
			Computed: outcome(netGain[i+2], netP[i+2]), Agrees: netGain[i+2] > 0,
			Note: fmt.Sprint(netGenerations, " generations; the paper ran 700")})
}
claims(append(found, Claim{What: "Areas on the paper's mammograms", Paper: "0.92 to 0.98",
	Untested: true, Note: "its data are not public"})...)
