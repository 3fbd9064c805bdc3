// %% [markdown]
// # From two raw tables to a validated model
// A logistic model is developed at one hospital, locked, and tested at another.

// %%
features := loadTable("features.csv")
clinical := loadTable("clinical.csv")
joined := features.Join(clinical, Join{On: "patient", Other: "Patient ID"})
masses := joined.Dataset(Table{Truth: "pathology", Case: "patient", Keep: []string{"hospital", "birads"}})
describe(masses, Describe{By: "hospital"}).Table()

// %% Development
development := masses.Where("hospital", "North")
trainer := func(d *Dataset) Classifier { return trainLogistic(d) }
odds := oddsRatios(development, Odds{Per: map[string]float64{"age": 10, "irregularity": 0.1}}).Table()
for i, feature := range odds.Text("feature")[:3] {
	row := odds.Row(i)
	fmt.Printf("%s: odds ratio %.3f (%.3f to %.3f)\n",
		feature, row.Float("odds ratio"), row.Float("low"), row.Float("high"))
}
validated := roc(crossValidate(development, trainer, CV{Repeats: 5}))
fmt.Printf("cross-validated AUC %.4f (%.4f to %.4f)\n", validated.AUC, validated.Low, validated.High)

// %% Lock the model and its threshold
model := trainer(development)
cutoff := roc(model.Score(development)).Cutoff(Cutoff{Sensitivity: 0.9})
save("model.json", model)
fmt.Printf("threshold %.4f\n", cutoff)

// %% External validation
external := masses.Where("hospital", "South")
risks := loadModel("model.json").Score(external)
curve := roc(risks).Named("Model")
reader := roc(external.Scores("birads")).Named("BI-RADS")
gain := compare(curve, reader)
fmt.Printf("external AUC %.4f (%.4f to %.4f)\n", curve.AUC, curve.Low, curve.High)
fmt.Printf("gain over BI-RADS %.4f (%.4f to %.4f), p %.4f\n", gain.Difference, gain.Low, gain.High, gain.P)

// %%
point := curve.At(cutoff)
fmt.Printf("sensitivity %.4f (%.4f to %.4f)\n", point.Sensitivity, point.SensitivityLow, point.SensitivityHigh)
fmt.Printf("specificity %.4f (%.4f to %.4f)\n", point.Specificity, point.SpecificityLow, point.SpecificityHigh)

// %%
fit := calibration(risks)
fmt.Printf("calibration-in-the-large %.4f, slope %.4f, Brier score %.4f\n", fit.InTheLarge, fit.Slope, fit.Brier)
fmt.Printf("net benefit at a risk of 0.2: %.4f\n", decisionCurve(risks).NetBenefit(0.2))
save("figure.pdf", panels(plot(curve, reader), fit))
