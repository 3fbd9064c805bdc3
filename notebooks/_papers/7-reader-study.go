// %% [markdown]
// # A reader study
//
// Do radiologists read better with a computer's aid than without it? Several readers rate
// the same cases both ways, and each reading gives an ROC curve. A claim about readers and
// patients at large must allow for two samples: that of the cases and that of the readers.
//
// This notebook simulates such a study, where the truth is known, and analyses it by the
// method of Obuchowski and Rockette (1995) with Hillis's degrees of freedom (2007). It then
// checks that the test holds its level, and plans a larger study. The readers are simulated,
// so **no figure here says anything about a real aid**.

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
plan := sampleSize(Design{Pilot: mrmc(simulateReaders(large, 2)), Readers: readers, Difference: 0.06})
planned := RoeMetz{AUC: large.AUC, Readers: readers, Negatives: plan.Negatives, Positives: plan.Positives}
outcomes := sweep(Grid{"cases": {plan.Cases}}, runs, func(t Trial) Row {
	s := mrmc(simulateReaders(planned, t.Seed))
	return Row{"found": s.P < 0.05, "covered": s.Low <= 0.06 && 0.06 <= s.High}
})
plan

// %% [markdown]
// ## Claims
//
// The "paper" column holds what the method promises. Rates may miss it by three standard
// errors of the simulation.

// %%
within := func(rate float64) float64 { return 3 * math.Sqrt(rate*(1-rate)/float64(runs)) }
rate := func(fixed string) float64 { return level.Where("fixed", fixed).Mean("rejected") }
claims(
	Claim{What: "False findings, readers and cases random", Paper: 0.05, Computed: rate("none"), Within: within(0.05)},
	Claim{What: "Fixing the readers gives too many", Paper: "over 0.05", Computed: rate("readers"), Agrees: rate("readers") > 0.05+within(0.05)},
	Claim{What: "Fixing the cases gives too many", Paper: "over 0.05", Computed: rate("cases"), Agrees: rate("cases") > 0.05+within(0.05)},
	Claim{What: "The 95% interval covers the true gain", Paper: 0.95, Computed: outcomes.Mean("covered"), Within: within(0.95)},
	Claim{What: "The power is as planned", Paper: plan.Power, Computed: outcomes.Mean("found"), Within: within(plan.Power),
		Note: "the plan is approximate, and its pilot has errors of its own"},
)
