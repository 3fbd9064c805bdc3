// %% [markdown]
// # Validating a model at other sites
//
// A model is developed at two hospitals, locked, and tested at two others. This notebook goes
// from the hospitals' raw tables to the figures and tables that TRIPOD+AI and STARD ask for:
// the patients, the model, discrimination, a comparison with radiologists, calibration,
// clinical usefulness and subgroups.
//
// The study is simulated, so **no figure here says anything about real patients**. Two faults
// are planted for the analysis to find. The features are noisier in dense breasts, and cancer
// is rarer at the West site than where the model was developed.
//
// **Sources.**
//
// - Collins GS, Moons KGM, Dhiman P, et al. TRIPOD+AI statement: updated guidance for reporting clinical prediction
//   models that use regression or machine learning methods. *BMJ* 2024;385:e078378.
// - Bossuyt PM, Reitsma JB, Bruns DE, et al. STARD 2015: an updated list of essential items for reporting diagnostic
//   accuracy studies. *BMJ* 2015;351:h5527.
// - Vickers AJ, Elkin EB. Decision curve analysis: a novel method for evaluating prediction models. *Medical Decision
//   Making* 2006;26(6):565–574.

// %% tags=["parameters"]
full := false   // more repetitions of the closing simulation
patients := 700 // at each site
folder := ""    // for the paper's figures and tables; a temporary one by default

// %% [markdown]
// ## The raw tables
//
// Each site sends a table with a row per lesion. A patient has one to three lesions. The
// registry sends one workbook with a row per patient. With your own study, skip this cell.

// %%
simulateSite := func(site string, logOdds float64, seed int) (lesions, people []Row) {
	random := rand.New(rand.NewSource(int64(seed)))
	normal := random.NormFloat64
	for number := range patients {
		id := fmt.Sprintf("%c%04d", site[0], number+1)
		age := math.Round(58 + 10*normal())
		density := []string{"a", "b", "b", "b", "c", "c", "c", "d"}[random.Intn(8)]
		noise := map[string]float64{"a": 0.8, "b": 0.8, "c": 1.2, "d": 2}[density]
		people = append(people, Row{"patient": id, "age": age, "density": density})
		tissue := 0.6 * normal() // is shared by the patient's lesions
		for range []int{1, 1, 2, 3}[random.Intn(4)] {
			cancer, pathology := 0.0, "benign"
			if random.Float64() < 1/(1+math.Exp(-logOdds-0.04*(age-58))) {
				cancer, pathology = 1, "malignant"
			}
			suspicion := 1.6*cancer + 0.5*tissue + normal()
			lesions = append(lesions, Row{
				"patient":     id,
				"size":        math.Round(14 * math.Exp(0.25*cancer+0.4*normal())),
				"spiculation": 1.5*cancer + tissue + noise*normal(),
				"contrast":    0.9*cancer + tissue + noise*normal(),
				"BI-RADS":     min(max(math.Floor(3.3+suspicion), 2), 5),
				"pathology":   pathology,
			})
		}
	}
	return lesions, people
}
sites := []string{"North", "East", "South", "West"}
var registry []Row
for k, site := range sites {
	lesions, people := simulateSite(site, []float64{-1.1, -1.1, -1.1, -2.4}[k], k+1)
	save(tempFile(site+".csv"), tabulate(lesions...))
	registry = append(registry, people...)
}
save(tempFile("registry.xlsx"), tabulate(registry...))

// %% [markdown]
// `Join` stops if a lesion has no patient in the registry, so no row is lost unnoticed. `Case`
// keeps each patient's lesions together in every fold and every interval below. The radiologist's
// rating is kept for comparison, but it is not a feature.

// %%
var parts []*Frame
for _, site := range sites {
	parts = append(parts, loadTable(tempFile(site+".csv")).With("site", site))
}
table := concat(parts...).Join(loadTable(tempFile("registry.xlsx")), Join{On: "patient"})
study := table.Cut("age group", "age", 50, 65).Dataset(Table{
	Truth: "pathology", Positive: "malignant", Case: "patient",
	Keep: []string{"site", "density", "BI-RADS", "age group"},
})
development, external := study.Where("site", "North", "East"), study.Where("site", "South", "West")
caption(study, "The joined data of all four sites.")

// %% [markdown]
// ## Who the patients were
//
// Age and density describe a patient, so each patient counts once. The other columns count lesions.

// %%
characteristics := describe(study, Describe{
	By: "site", Columns: []string{"age", "density", "size", "BI-RADS", "pathology"},
})
caption(characteristics, "Patients and lesions, by site. Age is in years, and size in millimetres.")

// %% [markdown]
// ## The model
//
// The odds ratios describe the model in full. Cross-validation estimates its performance
// without using the external sites, and its scores also choose the threshold.

// %%
ratios := oddsRatios(development, Odds{Per: map[string]float64{"age": 10, "size": 5}})
show(caption(plot(ratios), "Adjusted odds ratios of malignancy at the development sites, with 95% intervals."))
caption(ratios, "The logistic model, with 95% confidence intervals.", Caption{As: "table"})

// %%
trainer := func(d *Dataset) Classifier { return trainLogistic(d) }
internal := roc(crossValidate(development, trainer)).Named("Cross-validated")
cut := internal.Cutoff(Cutoff{Sensitivity: 0.85})
model := trainLogistic(development)
fmt.Printf("The model and its threshold of %.3f are now locked.\n", cut)

// %% [markdown]
// ## Discrimination at the external sites

// %%
risks := model.Score(external)
tested := roc(risks).Named("Model")
radiologist := roc(external.Scores("BI-RADS")).Named("Radiologist")
curves := plot(tested.Bootstrap(2000, 1), radiologist, tested.At(cut))
show(caption(curves, "ROC curves at the external sites, with the model's 95% band and its locked threshold."))
discrimination := summary(internal, tested, radiologist)
caption(discrimination.Drop("positives", "negatives", "method"),
	"Discrimination at the development sites (cross-validated) and the external ones, with 95% confidence limits.")

// %% [markdown]
// ## The locked threshold against the radiologist
//
// A BI-RADS rating of 4 or more leads to biopsy. Both read the same lesions, so the comparison is
// paired. The question, fixed in advance, is whether the model is at most 5 points worse.

// %%
show(caption(tested.At(cut), "The model at its locked threshold, at the external sites."))
against := compare(tested.At(cut), radiologist.At(4), Comparison{Margin: 0.05})
show(caption(plot(against), "The model less the radiologist, with 95% intervals."))
caption(against, "The model against the radiologist.")

// %% [markdown]
// Predictive values depend on the prevalence. Where 2% of lesions are malignant, most alarms are false.

// %%
caption(tested.At(cut).AtPrevalence(0.02), "The same threshold at a prevalence of 2%.")

// %% [markdown]
// ## Calibration
//
// A model can rank lesions well and still state wrong risks. Judge each site alone, since
// errors of opposite sign would cancel in a pool.

// %%
south := calibration(model.Score(external.Where("site", "South"))).Named("South")
west := calibration(model.Score(external.Where("site", "West"))).Named("West")
calibrated := panels(south, west).With(Figure{WidthMM: 170})
show(caption(calibrated, "Calibration at the external sites. O/E is observed over expected cancers. The grey bars "+
	"show where the predictions lie."))
show(caption(south.Table(), "Calibration at South, with 95% confidence limits."))
caption(west.Table(), "Calibration at West, with 95% confidence limits.")

// %% [markdown]
// At West the risks are too high, but the slope is near 1, so a new intercept should be enough.
// It is learnt from half of West's patients and judged on the other half.

// %%
local, held := external.Where("site", "West").Split(0.5, 1)
before := model.Score(held)
after := calibration(model.Score(local)).Recalibrate(before, Recalibration{Method: "intercept"})
updated := calibration(after).Named("Recalibrated")
recalibrated := panels(calibration(before).Named("Locked"), updated).With(Figure{WidthMM: 170})
caption(recalibrated, "The other half of West's patients, before and after the new intercept.")

// %% [markdown]
// ## Clinical usefulness
//
// Someone who would biopsy at a risk of $t$ accepts $(1-t)/t$ needless biopsies for each cancer found.
// Over $n$ lesions, the net benefit of a strategy is then
//
// $$\frac{TP}{n} - \frac{FP}{n}\,\frac{t}{1-t}.$$

// %%
benefit := decisionCurve(risks, radiologist.At(4), Decisions{
	Names: []string{"Model", "BI-RADS 4 or more"}, Thresholds: linspace(0.01, 0.6, 60),
})
show(caption(plot(benefit), "Decision curves at the external sites, with 95% bands."))
caption(benefit, "Net benefit at four thresholds, with 95% confidence intervals.", Caption{As: "table"})

// %% [markdown]
// ## Subgroups
//
// Each p-value tests whether a measure differs between a column's values. It is adjusted for
// all nine tests.

// %%
groups := subgroups(risks, "site", "density", "age group").At(cut)
show(caption(plot(groups), "Performance in subgroups of the external sites. Dashed lines mark the value for all."))
caption(groups, "Performance in subgroups, and the tests of heterogeneity.", Caption{As: "table"})

// %% [markdown]
// ## The paper's files
//
// The next cell saves each table as a workbook and each figure as a PDF file. Set `folder` to keep them.

// %%
file := func(name string) string {
	if folder == "" {
		return tempFile(name)
	}
	return filepath.Join(folder, name)
}
for name, result := range map[string]any{
	"patients": characteristics, "odds-ratios": ratios, "discrimination": discrimination, "comparison": against,
	"calibration-south": south, "calibration-west": west, "net-benefit": benefit, "subgroups": groups,
} {
	save(file(name+".xlsx"), result)
}
for name, result := range map[string]any{
	"odds-ratios": ratios, "roc": curves, "comparison": against, "calibration": calibrated,
	"recalibration": recalibrated, "net-benefit": benefit, "subgroups": groups,
} {
	save(file(name+".pdf"), result)
}

// %% [markdown]
// ## Claims
//
// One study cannot show that its intervals are right. So many small ones are drawn from a model
// whose true risks are known, and those risks are judged. The "paper" column holds what was
// planted, or what the method promises. An estimate may miss that by three standard errors.

// %%
runs := 400
if full {
	runs = 5000
}
known := Binormal{A: 1.5, Prior: []float64{0.8, 0.2}}
coverage := sweep(Grid{}, runs, func(t Trial) Row {
	k := calibration(ideal(known).Score(simulate(known, 300, t.Seed)))
	return Row{"slope": k.SlopeLow <= 1 && 1 <= k.SlopeHigh}
})
tests := groups.Tests().Where("measure", "AUC")
p := func(column string) float64 { return tests.Where("column", column).Column("adjusted p")[0] }
age := ratios.Terms[slices.Index(development.Names(), "age")]
threeSE := func(low, high float64) float64 { return 3 * (high - low) / (2 * 1.96) } // from a 95% interval
caption(claims(
	Claim{What: "Log-odds per year of age", Paper: 0.04, Computed: age.Coefficient, Within: 3 * age.SE},
	Claim{What: "Calibration-in-the-large at South", Paper: 0, Computed: south.InTheLarge,
		Within: threeSE(south.InTheLargeLow, south.InTheLargeHigh)},
	Claim{What: "Calibration-in-the-large at West", Paper: -1.3, Computed: west.InTheLarge,
		Within: threeSE(west.InTheLargeLow, west.InTheLargeHigh)},
	Claim{What: "Observed over expected at West, recalibrated", Paper: 1, Computed: updated.ObservedExpected,
		Within: threeSE(updated.ObservedExpectedLow, updated.ObservedExpectedHigh)},
	Claim{What: "The AUC differs by density (adjusted p)", Paper: 0.05, Computed: p("density"), Bound: "at most"},
	Claim{What: "It does not by site (adjusted p)", Paper: 0.05, Computed: p("site"), Bound: "at least"},
	Claim{What: "The slope's 95% interval covers the truth", Paper: 0.95, Computed: coverage.Mean("slope"),
		Within: 3 * math.Sqrt(0.95*0.05/float64(runs))},
), "What was planted or promised, beside what the analysis found.")
