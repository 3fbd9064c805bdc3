// %% [markdown]
// # Detecting masses in mammograms
//
// **Source.** Kupinski MA, Giger ML. Classification of suspect regions in the computerized detection of mass
// lesions in mammography. Manuscript of 23 September 2000, in: Kupinski MA. *Investigation of Genetic Algorithms
// for Computer-Aided Diagnosis*. Final report, award DAMD17-97-1-7202. Fort Detrick, Maryland: U.S. Army Medical
// Research and Materiel Command; October 2000. The outlines follow Kupinski MA, Giger ML. Automated seeded lesion
// segmentation on digital mammograms. *IEEE Transactions on Medical Imaging* 1998;17:510–517.
//
// A filter can find nearly every mass, but it also marks many normal places on each film.
// Which classifier best removes those: a Bayesian network on five features, or simple
// thresholds on eight? The chain is: segment the breast, filter it, outline each candidate,
// measure 40 features, classify.
//
// The paper's 864 films are not public. This notebook runs the method on synthetic
// phantoms, or on your images if `folder` names some, so **its figures show the method and
// do not reproduce the paper's**. It is for research, not diagnosis.

// %% tags=["parameters"]
full := false  // the paper's sizes: 864 images, and features selected with the network
folder := ""   // your images, in place of phantoms
truth := ""    // their Info.txt, table, COCO file, or folder of YOLO labels or masks
pixelMM := 0.0 // their pixel size, if neither DICOM headers nor the truth give it
paired := true // whether they come in left and right pairs

// %%
count, judge := 112, "lda"
if full {
	count, judge = 864, "bann"
}
films := phantoms(count, 1)
if folder != "" {
	films = loadImages(folder, Images{Truth: truth, PixelMM: pixelMM})
}
caption(plot(films), fmt.Sprintf(
	"Examples of the %d images, which hold %d masses in %d patients. Masses are green.",
	films.Len(), films.Masses(), films.Patients()))

// %% [markdown]
// ## From an image to candidates
//
// The search is confined to the breast. At each point of a 1.5 mm grid, the image is
// multiplied by a Gaussian centred there, and thresholded at every level. That gives nested
// contours around the point. A contour's **radial gradient index** is
//
// $$\mathrm{RGI} = \frac{\sum_{\text{margin}} \vec{G} \cdot \hat{r}}{\sum_{\text{margin}} |\vec{G}|},$$
//
// where $\vec{G}$ is the image's gradient and $\hat{r}$ points to the centre. It is 1 around a
// round bright spot. The filter keeps each point's best index, and regions above 0.74 become
// candidates. The paper cites this index without defining it; the details are ours.

// %%
withMasses := films.WithMasses()
image := withMasses.At(0)
paper := Detection{Method: "paper"}
caption(panels(
	plot(segmentBreast(image), Figure{Title: "Breast and muscle"}),
	plot(rgiFilter(image, paper), Figure{Title: "The paper's filter"}),
	plot(rgiFilter(image), Figure{Title: "Our band filter"}),
), "The stages of the search on one image. True masses are green, and candidates red. The band filter returns "+
	"in the last section. After Fig. 4 of the paper.")

// %% [markdown]
// Lowering the threshold first adds candidates, then merges them, so the curve
// turns back. Dropping the smallest regions should remove false marks at little cost.

// %%
some, _ := films.Split(0.2, 1)
cuts := sweepThreshold(some, linspace(0.5, 0.98, 25), []float64{0, 4, 10})
turn := func(area float64) *Chart {
	rows := cuts.Where("min_mm2", area)
	style := Series{Label: fmt.Sprint("at least ", area, " mm²"), Markers: true}
	return line(rows.Column("false_marks"), rows.Column("sensitivity"), style)
}
axes := Figure{XLabel: "False candidates per image", YLabel: "Sensitivity", YRange: []float64{0, 1}}
caption(plot(turn(0), turn(4), turn(10), axes),
	"Candidates as the filter's threshold goes from 0.98 to 0.5, by their least area. After Fig. 5 of the paper.")

// %% [markdown]
// ## Outlining a lesion
//
// From a seed, the same nested contours compete by their index, or by how likely they make the
// grey levels inside and outside. Plain region growing has no Gaussian to hold it in. Overlap
// is the intersection with the truth over the union.

// %%
mass := image.Lesions[0]
var outlines []*Chart
var overlaps []Row
for k, method := range []string{"growing", "rgi", "probabilistic"} {
	how, name := Segmentation{Method: method}, []string{"Region growing", "Gradient index", "Probabilistic"}[k]
	outlines = append(outlines, plot(segmentLesion(image, mass.X, mass.Y, how), Figure{Title: name}))
	all := segmentLesions(films, how)
	good := float64(all.Between("overlap", 0.3, 1).Len()) / float64(all.Len())
	overlaps = append(overlaps, Row{"method": name, "mean overlap": all.Mean("overlap"), "share above 0.3": good})
}
show(caption(panels(outlines), "Three outlines of one mass, in red. The true outline is green."))
caption(tabulate(overlaps...), "Overlap of each method's outlines with the truth, over all masses.")

// %% [markdown]
// ## The candidates and their features
//
// Each candidate has 5 geometric features, 4 of intensity and 31 of gradient. The gradients are
// gathered on the margin, in the region, in its box and around it, as histograms of direction:
// radial (RGWH) or Cartesian (CGWH). The paper does not list all 40, so elongation and the
// choice of measures in each neighbourhood are ours. A candidate is true if it overlaps a mass
// by more than 0.2.

// %%
found := candidates(films, paper)
counts, rows := found.Dataset().Counts(), found.Sample(2, 1)
sizes := histogram(rows.Scores("area")).With(Figure{XLabel: "Area (mm²)"})
caption(panels(sizes, histogram(rows.Scores("contrast")).With(Figure{XLabel: "Contrast"})), fmt.Sprintf(
	"Two features of the %d true candidates, and of twice as many of the %d false ones. After Fig. 3 of the paper.",
	counts[1], counts[0]))

// %% [markdown]
// ## Five features for a Bayesian network
//
// Half of the patients train, with two false candidates drawn for each true one. The other half
// validate. One set of features is the authors' own choice. Two more come from forward and
// genetic search, which judge a set by a linear discriminant unless `full` is set. The paper
// trained on 121 true candidates; with far fewer, the training curves are close to perfect.

// %%
fit, held := found.Split(0.5, 1)
train, test := fit.Sample(2, 1), held.Dataset()
pickFive := func(d *Dataset, method string) []string {
	return selectFeatures(d, Selection{
		Method: method, Count: 5, Classifier: judge, Validation: "training", SkipEstimate: true,
	}).Features
}
network := func(d *Dataset, features []string) Classifier {
	return trainBANN(d.Select(features...), BANN{Hidden: 10, Method: "evidence"})
}
byHand := []string{"rgi", "contrast", "margin_strength", "margin_rgwh_fwhm", "margin_rgwh_height"}
sets := [][]string{byHand, pickFive(train, "forward"), pickFive(train, "ga")}
names := []string{"Authors' choice", "Forward", "Genetic"}
words := func(name string) string {
	parts := strings.Split(name, "_")
	for i, part := range parts {
		if slices.Contains([]string{"rgi", "rgwh", "cgwh", "fwhm", "roi", "sd"}, part) {
			parts[i] = strings.ToUpper(part)
		}
	}
	return strings.Join(parts, " ")
}

// %%
var trained, validated []*Curve
var chosen []Row
for k, features := range sets {
	net := network(train, features)
	trained = append(trained, roc(net.Score(train)).Named(names[k]))
	validated = append(validated, roc(net.Score(test)).Named(names[k]))
	var list []string
	for _, feature := range features {
		list = append(list, words(feature))
	}
	chosen = append(chosen, Row{
		"set": names[k], "training AUC": trained[k].AUC, "validation AUC": validated[k].AUC,
		"features": strings.Join(list, ", "),
	})
}
show(caption(tabulate(chosen...),
	"Three sets of five features. FWHM is the full width at half maximum. After Tables I to III of the paper."))
caption(panels(plot(trained, Figure{Title: "Training"}), plot(validated, Figure{Title: "Validation"})),
	"Bayesian networks that tell true candidates from false ones. After Fig. 9 of the paper.")

// %%
gain := compare(validated[1], validated[0])
caption(gain, "Forward selection against the authors' choice, on the validation candidates.")

// %% [markdown]
// ## Eight thresholds
//
// A candidate is called a mass only if it passes a threshold on every feature. The niched Pareto
// genetic algorithm finds the best thresholds for each operating point.

// %%
eight := append([]string{"circularity", "pixel_variation", "margin_cgwh_height"}, byHand...)
front := npga(train.Select(eight...), Rules{})
var thresholds []Row
for _, rule := range front.At(0.9).Rules {
	thresholds = append(thresholds, Row{"a mass must have": strings.Replace(rule.String(), rule.Feature,
		words(rule.Feature), 1)})
}
show(caption(tabulate(thresholds...), "The rules for a training sensitivity of 90%. After Table V of the paper."))
caption(plot(front.Named("Rules"), front.Test(test).Named("Rules")),
	"The front of rules on the training and the validation candidates. After Fig. 11 of the paper.")

// %% [markdown]
// ## Ten other partitions
//
// With so few masses, the selected features depend on which patients train.

// %%
repeats := sweep(Grid{}, 10, func(t Trial) Row {
	a, b := found.Split(0.5, t.Seed)
	d, other := a.Sample(2, t.Seed), b.Dataset()
	features := pickFive(d, "forward")
	net, rules := network(d, features), npga(d.Select(eight...), Rules{})
	curve, tested := roc(net.Score(other)), rules.Test(other)
	return Row{
		"features": strings.Join(features, " "), "network": curve, "rules": roc(rules.Score(other)),
		"network training": roc(net.Score(d)).AUC, "network validation": curve.AUC,
		"rules training": rules.Area, "rules validation": tested.Area,
	}
})
var areas []Row
for _, classifier := range []string{"network", "rules"} {
	for _, side := range []string{"training", "validation"} {
		column := classifier + " " + side
		areas = append(areas, Row{
			"classifier": classifier, "candidates": side, "mean area": repeats.Mean(column), "SD": repeats.SD(column),
		})
	}
}
show(caption(tabulate(areas...), "Areas over ten partitions of the patients."))
caption(plot(
	average(repeats.Curves("network")...).Named("Bayesian network"),
	average(repeats.Curves("rules")...).Named("Vote of the rules"),
), "Average validation curves over the ten partitions. After Figs. 10 and 12 of the paper.")

// %%
times := map[string]int{}
for _, feature := range strings.Fields(strings.Join(repeats.Text("features"), " ")) {
	times[feature]++
}
var again []Row
for _, feature := range sets[1] {
	again = append(again, Row{"feature": words(feature), "times selected": times[feature]})
}
reselected := tabulate(again...)
caption(reselected, "How many of the ten partitions select each forward feature again. After Table IV of the paper.")

// %% [markdown]
// ## The whole method
//
// The network with the forward features marks the validation images, at most five times each.
// As in the paper, a patient counts as found if any mark overlaps a mass at all.

// %%
marks := held.Classify(network(train, sets[1]))
overall := froc(marks, FROC{Hit: "overlap", By: "case"})
caption(plot(overall), "FROC curve of the whole method, by patient. After Fig. 13 of the paper.")

// %% [markdown]
// ## Beyond the paper
//
// The default method takes the index on rings of seven sizes, after removing the background,
// and measures each candidate against the clutter around it. Here it meets the paper's method
// on the same validation images, by lesion, with a hit only where a mark's centre is inside.

// %%
fitFilms, heldFilms := films.Split(0.5, 1)
ours := detect(heldFilms, Detection{Detector: trainDetector(fitFilms)})
show(caption(plot(ours), "The validation images with the default method's highest scores. Marks are red, and "+
	"true masses green."))
caption(plot(froc(marks.Named("The paper's method")), froc(ours.Named("The default method"))),
	"FROC curves of both methods on the validation images, by lesion.")

// %% [markdown]
// The authors' earlier first stage subtracted the other breast. It needs pairs.

// %%
filterGain, hasPairs := 0.0, paired && films.Patients() < films.Len()
if hasPairs {
	pairs := heldFilms.Paired()
	subtraction := froc(candidates(pairs, Detection{Method: "bilateral"}).AllMarks().Named("Subtraction"))
	filter := froc(found.AllMarks().Select(pairs.Names()...).Named("The paper's filter"))
	filterGain = filter.Sensitivity(2) - subtraction.Sensitivity(2)
	show(caption(plot(subtraction, filter), "The candidates of two first stages, before any classifier."))
}

// %% [markdown]
// ## The paper's claims
//
// The paper's numbers belong to its films, so they stand here for comparison only. Its
// qualitative findings are tested on these images. A difference must reach at least half of the paper's.

// %%
networkArea, rulesArea := repeats.Mean("network validation"), repeats.Mean("rules validation")
rulesDrop := repeats.Mean("rules training") - rulesArea
networkDrop := repeats.Mean("network training") - networkArea
const otherData = "Other images"
caption(claims(
	Claim{What: "Candidates' sensitivity at 16 false ones per image", Paper: 0.93,
		Computed: froc(found).Sensitivity(16), Untested: true, Note: otherData},
	Claim{What: "Validation area, the authors' features", Paper: 0.83,
		Computed: validated[0].AUC, Untested: true, Note: otherData},
	Claim{What: "Validation area, forward features", Paper: 0.88,
		Computed: validated[1].AUC, Untested: true, Note: otherData},
	Claim{What: "Validation area, genetic features", Paper: 0.89,
		Computed: validated[2].AUC, Untested: true, Note: otherData},
	Claim{What: "Validation area, rules", Paper: 0.80,
		Computed: front.Test(test).Area, Untested: true, Note: otherData},
	Claim{What: "Sensitivity by case at 2 false marks per image", Paper: 0.75,
		Computed: overall.Sensitivity(2), Untested: true, Note: otherData},
	Claim{What: "Forward features beat the authors' choice", Paper: "+0.05, p < 0.01",
		Computed: fmt.Sprintf("%+.4f, p = %.4f", gain.Difference, gain.P),
		Agrees:   gain.Difference >= 0.025 && gain.P < 0.01},
	Claim{What: "Validation area of the network less that of the rules, over ten partitions", Paper: 0.06,
		Computed: networkArea - rulesArea, Within: 0.03, Bound: "at least"},
	Claim{What: "The rules' loss of area from training to validation, less the network's loss", Paper: 0.02,
		Computed: rulesDrop - networkDrop, Within: 0.01, Bound: "at least",
		Note: fmt.Sprintf("They lose %.2f and %.2f here, and 0.06 and 0.04 in the paper", rulesDrop, networkDrop)},
	Claim{What: "Share of other partitions that select a forward feature again", Paper: 0.46,
		Computed: reselected.Mean("times selected") / 10, Within: 0.23,
		Cause: fmt.Sprintf("the choice is more stable with more true candidates: %d train here, and 121 in the paper.",
			train.Counts()[1])},
	Claim{What: "Sensitivity of the filter less that of subtraction, at 2 false marks per image", Paper: "higher",
		Computed: filterGain, Agrees: filterGain > 0.1, Untested: !hasPairs, Note: "By over 0.1"},
), "The paper's claims beside the results above.")
