// %%
d := example("wdbc").Select("mean texture", "mean smoothness", "mean symmetry")
fit, held := d.Split(0.5, 1)
model := trainLogistic(fit)
own, s := model.Score(fit), model.Score(held)
c := roc(s)

// %%
// Every result has a table, a figure and a display. Only those on seen cases say "apparent", in each of them.
for _, on := range []Scores{s, own} {
	curve := roc(on)
	results := []any{
		calibration(on), decisionCurve(on), subgroups(on, "mean texture"), curve.At(0.4), compare(curve.At(0.4), curve.At(0.2)),
	}
	var labelled []int
	for _, result := range results {
		count := 0
		for _, name := range []string{"shown.txt", "table.csv", "figure.svg"} {
			save(name, result, Save{ReplaceInput: true})
			content, _ := os.ReadFile(name)
			if strings.Contains(strings.ToLower(string(content)), "apparent") {
				count++
			}
		}
		save("table.xlsx", result)
		labelled = append(labelled, count)
	}
	fmt.Println(labelled)
}
// out: [0 0 0 0 0]
// out: [3 3 3 3 3]

// %%
for _, result := range []any{describe(d), oddsRatios(d)} {
	save("other.xlsx", result)
	save("other.pdf", result)
}
fmt.Println(loadTable("other.xlsx").Text("feature"))
// out: [mean texture mean smoothness mean symmetry (intercept)]

// %%
cut := c.Cutoff()
fmt.Println(c.At(cut).Apparent, roc(model.Score(held)).At(cut).Apparent, c.At(0.5).Apparent)
// out: true true false

// %%
column := "mean texture"
roc(d.Scores(column)).At(roc(fit.Scores(column)).Cutoff())
// error: was chosen on the cases of \d+ of these 569 rows

// %%
decisionCurve(model.Score(d))
// error: decisionCurve: .*has seen the cases

// %%
decisionCurve(held.Scores("mean texture"))
// error: a probability lies between 0 and 1; pass ratings at one threshold

// %%
// A threshold of t treats the same rows as the curve's point there.
p := c.At(0.1)
fmt.Println(math.Abs(decisionCurve(s, p).NetBenefit(0.1)-(float64(p.TP)-float64(p.FP)/9)/float64(s.Len())) < 1e-12)
// out: true

// %%
compare(c, c.At(0.5))
// error: two points from At

// %%
subgroups(s, "site")
// error: subgroups: .*"site".*Keep

// %%
// Cross-validation widens each interval beyond that of the same scores from a fixed classifier.
trainer := func(d *Dataset) Classifier { return trainLDA(d) }
widths := func(s Scores) []float64 {
	k, p := calibration(s), roc(s).At(0.45)
	m := decisionCurve(s, Decisions{Thresholds: []float64{0.45}}).Models[0]
	return []float64{k.SlopeHigh - k.SlopeLow, p.SensitivityHigh - p.SensitivityLow, m.High[0] - m.Low[0]}
}
validated := crossValidate(simulate(Binormal{D: 20, A: 0.15}, 120, 1), trainer)
fixed := widths(scores(validated.Value, validated.Truth))
for k, width := range widths(validated) {
	fmt.Println(width > 1.05*fixed[k])
}
// out: true
// out: true
// out: true

// %%
// A held-out site's figures are those of its own locked classifier.
banded := d.Table().Cut("site", "mean symmetry", 0.17, 0.19).Dataset(Table{Keep: []string{"site"}})
bySite := crossValidate(banded, trainer, CV{By: "site"})
first := subgroups(bySite, "site").At(0.4).Groups[0]
alone := roc(bySite.Where("site", first.Value))
fmt.Println(first.AUC.Low == alone.Low, first.Sensitivity.Low == alone.At(0.4).SensitivityLow)
// out: true true
