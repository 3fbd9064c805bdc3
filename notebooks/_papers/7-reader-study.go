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
// Your own study is a table with the same columns: `load("study.csv", Table{Truth: "truth", Case: "case", Keep: []string{"reader", "treatment"}})`.

// %%
model := RoeMetz{AUC: []float64{0.90, 0.84}, Readers: readers, Negatives: cases, Positives: cases, Ratings: 7}
ratings := simulateReaders(model, 1)
ratings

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
panels(
	plot(aided.Bootstrap(2000, 1), unaided.Bootstrap(2000, 1)).With(Figure{Title: "Empirical, with 95% bands"}),
	plot(aided.Proper(), unaided.Proper()).With(Figure{Title: "Proper binormal fits"}),
)

// %%
summary(aided, aided.Binormal(), aided.Proper(), unaided, unaided.Binormal(), unaided.Proper())

// %% [markdown]
// Both curves are of the same cases, so `compare` pairs them. Its result is about this reader alone.

// %%
compare(aided, unaided)

// %% [markdown]
// ## All readers
//
// The readers' areas form a table of treatments by readers, whose errors are correlated
// because all are of the same cases. The jackknife estimates those covariances, and with $r$ readers
//
// $$F = \frac{MS(T)}{MS(T{\times}R) + r\,\max(\mathrm{Cov}_2 - \mathrm{Cov}_3,\ 0)}.$$

// %%
study := mrmc(ratings, Readers{Score: "rating", Reader: "reader", Treatment: "treatment"})
study

// %% [markdown]
// ## Sensitivity and specificity
//
// In the clinic a reader makes a call. Let a rating of 4 or more be a recall. The figure shows
// each reader's operating point, and the means with both of their intervals.

// %%
calls := mrmc(ratings, Readers{Threshold: 4})
show(plot(calls))
calls.Table()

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
level.GroupBy("fixed").Mean("rejected")

// %% [markdown]
// ## An algorithm against the panel
//
// Let reader 1 stand for an algorithm. It is one fixed reader, set against a random sample
// of the others. Here the question is whether it is at most 0.05 worse than they are.
// That is shown only if the whole 95% interval lies above −0.05.

// %%
mrmc(ratings.Where("treatment", "2"), Readers{Algorithm: "1", Margin: 0.05})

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
show(plot(lines, hline(0.8)).With(Figure{XLabel: "Cases", YLabel: "Power to find a gain of 0.05", YRange: []float64{0, 1}}))
sampleSize(Design{Pilot: study, Readers: 10, Difference: 0.05})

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
plan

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
tabulate(designs...)

// %% [markdown]
// Take three groups, and let a tenth of the reads go missing. `mrmc` needs no option for this.
// It finds the design, draws it, and uses the U-statistics of Gallas and Brown (2008), which
// hold for any pattern of readers and cases.

// %%
divided := RoeMetz{AUC: large.AUC, Readers: 12, Negatives: 90, Positives: 90, Groups: 3, Missing: 0.1}
splitPlot := mrmc(simulateReaders(divided, 3))
splitPlot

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
		m.Groups, m.Negatives, m.Positives = 1, 30, 30
	}
	s, gain := mrmc(simulateReaders(m, t.Seed)), m.AUC[0]-m.AUC[1]
	return Row{"found": s.P < 0.05, "covered": s.Low <= gain && gain <= s.High}
})
repeated.GroupBy("study").Mean("found", "covered")

// %% [markdown]
// ## Claims
//
// The "paper" column holds what the method promises. Rates may miss it by three standard
// errors of the simulation.

// %%
within := func(rate float64) float64 { return math.Round(3000*math.Sqrt(rate*(1-rate)/float64(runs))) / 1000 }
rate := func(fixed string) float64 { return level.Where("fixed", fixed).Mean("rejected") }
share := func(study, column string) float64 { return repeated.Where("study", study).Mean(column) }
claims(
	Claim{What: "False findings, readers and cases random", Paper: 0.05, Computed: rate("none"), Within: within(0.05)},
	Claim{What: "Fixing the readers gives too many", Paper: "over 0.05", Computed: rate("readers"), Agrees: rate("readers") > 0.05+within(0.05)},
	Claim{What: "Fixing the cases gives too many", Paper: "over 0.05", Computed: rate("cases"), Agrees: rate("cases") > 0.05+within(0.05)},
	Claim{What: "The 95% interval covers the true gain", Paper: 0.95, Computed: outcomes.Mean("covered"), Within: within(0.95)},
	Claim{What: "The power is as planned", Paper: plan.Power, Computed: outcomes.Mean("found"), Within: within(plan.Power),
		Note: "the plan is approximate, and its pilot has errors of its own"},
	Claim{What: "False findings, split-plot with missing reads", Paper: 0.05, Computed: share("no gain", "found"),
		Within: within(0.05), Bound: "at most"},
	Claim{What: "Its 95% interval covers the true gain", Paper: 0.95, Computed: share("split-plot", "covered"),
		Within: within(0.95), Bound: "at least"},
	Claim{What: "It has more power than a crossed study of as many reads", Paper: share("crossed", "found"),
		Computed: share("split-plot", "found"), Bound: "at least", Note: "the first figure is the crossed study's"},
)
