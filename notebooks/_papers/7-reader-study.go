// %% [markdown]
// # A reader study
//
// Do radiologists read better with a computer's aid than without it? Several readers rate
// the same cases both ways, and each reading gives an ROC curve. A claim about readers and
// patients at large must allow for two samples: that of the cases and that of the readers.
//
// This notebook simulates such a study, where the truth is known, and analyses it by the
// method of Obuchowski and Rockette (1995) with Hillis's degrees of freedom (2007). It then
// checks that the test holds its level, plans a larger study, and divides the work in a
// split-plot design. The readers are simulated, so **no figure here says anything about a real aid**.
//
// **Sources.**
//
// - Obuchowski NA, Rockette HE. Hypothesis testing of diagnostic accuracy for multiple readers and multiple tests:
//   an ANOVA approach with dependent observations. *Communications in Statistics: Simulation and Computation*
//   1995;24(2):285–308.
// - Hillis SL. A comparison of denominator degrees of freedom methods for multiple observer ROC analysis.
//   *Statistics in Medicine* 2007;26(3):596–619.
// - Roe CA, Metz CE. Dorfman-Berbaum-Metz method for statistical analysis of multireader, multimodality receiver
//   operating characteristic data: validation with computer simulation. *Academic Radiology* 1997;4:298–303.
// - Gallas BD, Brown DG. Reader studies for validation of CAD systems. *Neural Networks* 2008;21(2–3):387–397.

// %% tags=["parameters"]
full := false // more repetitions of the simulations
readers := 6
cases := 60 // of each class

// %% [markdown]
// ## Simulated readers
//
// In the model of Roe and Metz (1997), reader $j$'s rating of case $k$ under treatment $i$ is
//
// $$X_{ijk} = \mu_i\,t_k + R_{jt} + (\tau R)_{ijt} + C_k + (\tau C)_{ik} + (RC)_{jk} + E_{ijk},$$
//
// where $t_k$ is 1 for a diseased case and every other term is normal. Treatment 1 is reading
// with the aid, and 2 without. Ratings are rounded to a scale of seven.
//
// Your own study is a table with the same columns:
// `load("study.csv", Table{Truth: "truth", Case: "case", Keep: []string{"reader", "treatment"}})`.

// %%
model := RoeMetz{AUC: []float64{0.90, 0.84}, Readers: readers, Negatives: cases, Positives: cases, Ratings: 7}
ratings := simulateReaders(model, 1)
caption(ratings.Table().Head(6), fmt.Sprintf("The first of the study's %d ratings.", ratings.Len()))

// %% [markdown]
// ## One reader
//
// Seven ratings give at most six operating points. Straight lines between them cut the
// corners, so a fitted curve has a little more area. The proper model never hooks below the
// chance line.

// %%
first := ratings.Where("reader", "1")
aided := roc(first.Where("treatment", "1").Scores("rating")).Named("Aided")
unaided := roc(first.Where("treatment", "2").Scores("rating")).Named("Unaided")
caption(panels(
	plot(aided.Bootstrap(2000, 1), unaided.Bootstrap(2000, 1)).With(Figure{Title: "Empirical, with 95% bands"}),
	plot(aided.Proper(), unaided.Proper()).With(Figure{Title: "Proper binormal fits"}),
), "The first reader's ROC curves, with and without the aid.")

// %%
fits := summary(aided, aided.Binormal(), aided.Proper(), unaided, unaided.Binormal(), unaided.Proper())
caption(fits.Drop("rows", "cases", "positives", "negatives", "method"),
	"The first reader's AUC by three estimators, with 95% confidence limits.")

// %% [markdown]
// Both curves are of the same cases, so `compare` pairs them. Its result is about this reader alone.

// %%
caption(compare(aided, unaided), "The first reader's gain from the aid.")

// %% [markdown]
// ## All readers
//
// The readers' areas form a table of treatments by readers, whose errors are correlated
// because all are of the same cases. The jackknife estimates those covariances, and with $r$ readers
//
// $$F = \frac{MS(T)}{MS(T{\times}R) + r\,\max(\mathrm{Cov}_2 - \mathrm{Cov}_3,\ 0)}.$$

// %%
study := mrmc(ratings, Readers{Score: "rating", Reader: "reader", Treatment: "treatment"})
show(caption(plot(study), "Each reader's ROC curve (pale), and the average with the aid (treatment 1) and without."))
caption(study, "The readers' AUCs, and the test of the aid.", Caption{As: "table"})

// %% [markdown]
// ## Sensitivity and specificity
//
// In the clinic a reader makes a call. Let a rating of 4 or more be a recall.

// %%
calls := mrmc(ratings, Readers{Threshold: 4})
show(caption(plot(calls), "Each reader's operating point (pale), and the means with their 95% intervals."))
caption(calls.Table(), "Mean sensitivity and specificity at a rating of 4 or more, with 95% confidence limits.")

// %% [markdown]
// ## Does the test hold its level?
//
// Let the aid be useless on average, though it helps some readers and hinders others. A test
// at 5% should then find a difference in 5% of studies. Treating the readers or the cases as
// fixed answers a narrower question, and its result does not carry over to new ones.

// %%
runs := 400
if full {
	runs = 5000
}
useless := RoeMetz{AUC: []float64{0.85, 0.85}, Readers: readers, Negatives: cases, Positives: cases,
	VarR: 0.03, VarTR: 0.03, VarC: 0.3, VarTC: 0.3, VarRC: 0.2, VarE: 0.2}
level := sweep(Grid{"fixed": {"none", "readers", "cases"}}, runs, func(t Trial) Row {
	return Row{"rejected": mrmc(simulateReaders(useless, t.Seed), Readers{Fixed: t.String("fixed")}).P < 0.05}
}, Study{Common: []string{"fixed"}})
caption(level.GroupBy("fixed").Mean("rejected").Rename("fixed", "taken as fixed").Rename("rejected", "false findings"),
	fmt.Sprintf("The share of %d studies that find an effect of a useless aid.", runs))

// %% [markdown]
// ## An algorithm against the panel
//
// Let reader 1 stand for an algorithm. It is one fixed reader, set against a random sample
// of the others. Here the question is whether it is at most 0.05 worse than they are.
// That is shown only if the whole 95% interval lies above −0.05.

// %%
panel := mrmc(ratings.Where("treatment", "2"), Readers{Algorithm: "1", Margin: 0.05})
show(caption(plot(panel), "The algorithm, each unaided reader (pale), and the readers' average."))
caption(panel, "The test of the algorithm's non-inferiority.", Caption{As: "table"})

// %% [markdown]
// ## Planning the next study
//
// The study above serves as the pilot. More cases shrink only the cases' part of the
// variance, so with few readers the power levels off.

// %%
sizes := linspace(60, 600, 19)
var lines []*Chart
for _, n := range []int{4, 6, 10, 20} {
	var powers []float64
	for _, size := range sizes {
		powers = append(powers, power(Design{Pilot: study, Readers: n, Cases: int(size), Difference: 0.05}).Power)
	}
	lines = append(lines, line(sizes, powers).Named(fmt.Sprint(n, " readers")))
}
axes := Figure{XLabel: "Cases", YLabel: "Power to find a gain of 0.05", YRange: []float64{0, 1}}
show(caption(plot(lines, hline(0.8), axes), "Power by the size of the next study. The dashed line is 80%."))
caption(sampleSize(Design{Pilot: study, Readers: 10, Difference: 0.05}), "A plan for ten readers and a gain of 0.05.")

// %% [markdown]
// A small pilot's variances are themselves uncertain. To check the formula, take them from a
// large pilot, and count how often simulated studies of the planned size succeed.

// %%
large := RoeMetz{AUC: []float64{0.90, 0.84}, Readers: 200, Negatives: 2000, Positives: 2000}
pilot := mrmc(simulateReaders(large, 2))
plan := sampleSize(Design{Pilot: pilot, Readers: readers, Difference: 0.06})
planned := RoeMetz{AUC: large.AUC, Readers: readers, Negatives: plan.Negatives, Positives: plan.Positives}
outcomes := sweep(Grid{"cases": {plan.Cases}}, runs, func(t Trial) Row {
	s := mrmc(simulateReaders(planned, t.Seed))
	return Row{"found": s.P < 0.05, "covered": s.Low <= 0.06 && 0.06 <= s.High}
})
caption(plan, "A plan for a gain of 0.06, from the large pilot.")

// %% [markdown]
// ## A split-plot design
//
// Reading takes time, so the number of reads often limits a study. In a split-plot design,
// each group of readers has its own cases, and reads them both ways. For the same work the
// study has more cases, and so more power. Here 12 readers each read 60 cases twice.

// %%
var designs []Row
for _, groups := range []int{1, 2, 3, 4} {
	p := power(Design{Pilot: pilot, Readers: 12, Groups: groups, Cases: 60 * groups, Difference: 0.06})
	designs = append(designs, Row{"groups": groups, "cases": p.Cases, "reads": 2 * 12 * 60, "power": p.Power})
}
caption(tabulate(designs...), "Power to find a gain of 0.06, for the same number of reads.")

// %% [markdown]
// Take three groups, and let a tenth of the reads go missing. `mrmc` needs no option for this.
// It finds the design, draws it, and uses the U-statistics of Gallas and Brown (2008), which
// hold for any pattern of readers and cases.

// %%
divided := RoeMetz{AUC: large.AUC, Readers: 12, Negatives: 90, Positives: 90, Groups: 3, Missing: 0.1}
splitPlot := mrmc(simulateReaders(divided, 3))
show(caption(plot(splitPlot.Design), "The cases that each reader of the split-plot study read."))
show(caption(plot(splitPlot), "The readers' ROC curves in the split-plot study (pale), and their averages."))
caption(splitPlot, "The analysis of the split-plot study.", Caption{As: "table"})

// %% [markdown]
// `save` writes its table as XLSX or CSV, and `plot(splitPlot)` or `plot(splitPlot.Design)` as
// PDF, SVG or PNG. Now repeat that study many times: with the gain, with none, and crossed with
// as many reads.

// %%
repeated := sweep(Grid{"study": {"split-plot", "no gain", "crossed"}}, runs, func(t Trial) Row {
	m := divided
	switch t.String("study") {
	case "no gain":
		m.AUC = []float64{0.84, 0.84}
	case "crossed":
		m.Groups = 1
		m.Negatives, m.Positives = 30, 30
	}
	s, gain := mrmc(simulateReaders(m, t.Seed)), m.AUC[0]-m.AUC[1]
	return Row{"found": s.P < 0.05, "covered": s.Low <= gain && gain <= s.High}
})
caption(repeated.GroupBy("study").Mean("found", "covered"), fmt.Sprintf(
	"The share of %d studies that found a difference, and whose 95%% interval covered the true one.", runs))

// %% [markdown]
// ## Claims
//
// The "paper" column holds what the method promises. Rates may miss it by three standard
// errors of the simulation.

// %%
within := func(rate float64) float64 { return math.Round(3000*math.Sqrt(rate*(1-rate)/float64(runs))) / 1000 }
rate := func(fixed string) float64 { return level.Where("fixed", fixed).Mean("rejected") }
share := func(study, column string) float64 { return repeated.Where("study", study).Mean(column) }
tooMany, crossedPower := 0.05+within(0.05), share("crossed", "found")
caption(claims(
	Claim{What: "False findings, readers and cases random", Paper: 0.05, Computed: rate("none"), Within: within(0.05)},
	Claim{What: "Fixing the readers gives too many", Paper: "over 0.05", Computed: rate("readers"),
		Agrees: rate("readers") > tooMany},
	Claim{What: "Fixing the cases gives too many", Paper: "over 0.05", Computed: rate("cases"),
		Agrees: rate("cases") > tooMany},
	Claim{What: "The 95% interval covers the true gain", Paper: 0.95, Computed: outcomes.Mean("covered"),
		Within: within(0.95)},
	Claim{What: "The power is as planned", Paper: plan.Power, Computed: outcomes.Mean("found"),
		Within: within(plan.Power), Note: "The plan is approximate, and its pilot has errors of its own"},
	Claim{What: "False findings, split-plot with missing reads", Paper: 0.05, Computed: share("no gain", "found"),
		Within: within(0.05), Bound: "at most"},
	Claim{What: "Its 95% interval covers the true gain", Paper: 0.95, Computed: share("split-plot", "covered"),
		Within: within(0.95),
		Cause:  "Slightly wide, probably as a variance that is too low is replaced by the jackknife's"},
	Claim{What: "It has more power than a crossed study of as many reads",
		Paper: fmt.Sprintf("over %.4f", crossedPower), Computed: share("split-plot", "found"),
		Agrees: share("split-plot", "found") > crossedPower+math.Sqrt2*within(crossedPower)},
), "What the methods promise, beside the simulations.")
