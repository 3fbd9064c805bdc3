// %% [markdown]
// # Detecting masses in mammograms
//
// After Kupinski and Giger, *Classification of Suspect Regions in the Computerized
// Detection of Mass Lesions in Mammography* (2000).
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
films

// %% [markdown]
// ## From an image to candidates (Fig. 4)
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
stages := panels(segmentBreast(image), rgiFilter(image, paper), rgiFilter(image))
stages.With(Figure{Columns: 3})

// %% [markdown]
// A is the breast and its muscle, B the paper's filter, and C our band filter, which comes
// back at the end. True masses are green, and candidates red.
//
// Lowering the threshold first adds candidates, then merges them, so the curve of Fig. 5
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
plot(turn(0), turn(4), turn(10)).With(axes)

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
for _, method := range []string{"growing", "rgi", "probabilistic"} {
	how := Segmentation{Method: method}
	outlines = append(outlines, plot(segmentLesion(image, mass.X, mass.Y, how)))
	all := segmentLesions(films, how)
	good := float64(all.Between("overlap", 0.3, 1).Len()) / float64(all.Len())
	overlaps = append(overlaps, Row{"method": method, "mean": all.Mean("overlap"), "above 0.3": good})
}
show(panels(outlines[0], outlines[1], outlines[2]).With(Figure{Columns: 3}))
tabulate(overlaps...).Select("method", "mean", "above 0.3").Titled("Overlap")

// %% [markdown]
// ## The candidates and their features (Fig. 3)
//
// Each candidate has 5 geometric features, 4 of intensity and 31 of gradient. The gradients are
// gathered on the margin, in the region, in its box and around it, as histograms of direction:
// radial (RGWH) or Cartesian (CGWH). The paper does not list all 40, so `elongation` and the
// choice of measures in each neighbourhood are ours. A candidate is true if it overlaps a mass
// by more than 0.2. The histograms show two false candidates for each true one.

// %%
found := candidates(films, paper)
counts, rows := found.Dataset().Counts(), found.Sample(2, 1)
fmt.Printf("%d false and %d true candidates, for %d masses\n", counts[0], counts[1], films.Masses())
sizes := histogram(rows.Scores("area")).With(Figure{XLabel: "Area (mm²)"})
panels(sizes, histogram(rows.Scores("contrast")).With(Figure{XLabel: "Contrast"}))

// %% [markdown]
// ## Five features for a Bayesian network (Tables I to III, Fig. 9)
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
names := []string{"hand-picked", "forward", "genetic"}

// %%
var trained, validated []*Curve
var chosen []Row
for k, features := range sets {
	net := network(train, features)
	trained = append(trained, roc(net.Score(train)).Named(names[k]))
	validated = append(validated, roc(net.Score(test)).Named(names[k]))
	chosen = append(chosen, Row{
		"set": names[k], "features": strings.Join(features, ", "),
		"training": trained[k].AUC, "validation": validated[k].AUC,
	})
}
show(tabulate(chosen...).Select("set", "training", "validation", "features"))
panels(
	plot(trained[0], trained[1], trained[2]).With(Figure{Title: "Training"}),
	plot(validated[0], validated[1], validated[2]).With(Figure{Title: "Validation"}),
)

// %%
gain := compare(validated[1], validated[0])
gain

// %% [markdown]
// ## Eight thresholds (Table V, Fig. 11)
//
// A candidate is called a mass only if it passes a threshold on every feature. The niched Pareto
// genetic algorithm finds the best thresholds for each operating point. This set of rules is
// the one for 90% sensitivity in training.

// %%
eight := append([]string{"circularity", "pixel_variation", "margin_cgwh_height"}, byHand...)
front := npga(train.Select(eight...), Rules{})
show(front.At(0.9))
plot(front.Named("Rules"), front.Test(test).Named("Rules"))

// %% [markdown]
// ## Ten other partitions (Table IV, Figs. 10 and 12)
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
for _, column := range []string{"network training", "network validation", "rules training", "rules validation"} {
	areas = append(areas, Row{"area": column, "mean": repeats.Mean(column), "sd": repeats.SD(column)})
}
show(tabulate(areas...))
plot(
	average(repeats.Curves("network")...).Named("Bayesian network"),
	average(repeats.Curves("rules")...).Named("vote of the rules"),
)

// %%
times := map[string]int{}
for _, feature := range strings.Fields(strings.Join(repeats.Text("features"), " ")) {
	times[feature]++
}
var again []Row
for _, feature := range sets[1] {
	again = append(again, Row{"feature": feature, "times selected in ten": times[feature]})
}
tabulate(again...)

// %% [markdown]
// ## The whole method (Fig. 13)
//
// The network with the forward features marks the validation images, at most five times each.
// As in the paper, a patient counts as found if any mark overlaps a mass at all.

// %%
marks := held.Classify(network(train, sets[1]))
overall := froc(marks, FROC{Hit: "overlap", By: "case"})
overall

// %% [markdown]
// ## Beyond the paper
//
// The default method takes the index on rings of seven sizes, after removing the background,
// and measures each candidate against the clutter around it. Here it meets the paper's method
// on the same validation images, by lesion, with a hit only where a mark's centre is inside.

// %%
fitFilms, heldFilms := films.Split(0.5, 1)
ours := detect(heldFilms, Detection{Detector: trainDetector(fitFilms)})
show(ours)
plot(froc(marks.Named("paper")), froc(ours.Named("band")))

// %% [markdown]
// The authors' earlier first stage subtracted the other breast. It needs pairs.

// %%
filterGain, hasPairs := 0.0, paired && films.Patients() < films.Len()
if hasPairs {
	pairs := heldFilms.Paired()
	subtraction := froc(candidates(pairs, Detection{Method: "bilateral"}))
	filter := froc(found.AllMarks().Select(pairs.Names()...))
	filterGain = filter.Sensitivity(2) - subtraction.Sensitivity(2)
	show(plot(subtraction, filter))
}

// %% [markdown]
// ## Claims
//
// The paper's numbers belong to its films, so they stand here for comparison only. Its
// qualitative findings are tested on these images.

// %%
networkArea, rulesArea := repeats.Mean("network validation"), repeats.Mean("rules validation")
rulesDrop := repeats.Mean("rules training") - rulesArea
const otherData = "other images"
claims(
	Claim{What: "Candidates' sensitivity at 16 false ones per image", Paper: 0.93,
		Computed: froc(found).Sensitivity(16), Untested: true, Note: otherData},
	Claim{What: "Validation area, hand-picked features", Paper: 0.83,
		Computed: validated[0].AUC, Untested: true, Note: otherData},
	Claim{What: "Validation area, forward features", Paper: 0.88,
		Computed: validated[1].AUC, Untested: true, Note: otherData},
	Claim{What: "Validation area, genetic features", Paper: 0.89,
		Computed: validated[2].AUC, Untested: true, Note: otherData},
	Claim{What: "Validation area, rules", Paper: 0.80,
		Computed: front.Test(test).Area, Untested: true, Note: otherData},
	Claim{What: "Sensitivity by case at 2 false marks per image", Paper: 0.75,
		Computed: overall.Sensitivity(2), Untested: true, Note: otherData},
	Claim{What: "Forward features beat the hand-picked", Paper: "+0.05, p < 0.01",
		Computed: fmt.Sprintf("%+.2f, p = %.2g", gain.Difference, gain.P), Agrees: gain.Difference > 0 && gain.P < 0.01},
	Claim{What: "The network beats the rules over ten partitions", Paper: "0.87 against 0.81",
		Computed: fmt.Sprintf("%.2f against %.2f", networkArea, rulesArea), Agrees: networkArea > rulesArea},
	Claim{What: "The rules lose area from training to validation", Paper: 0.06,
		Computed: rulesDrop, Agrees: rulesDrop > 0},
	Claim{What: "Other partitions select other features", Paper: "yes",
		Computed: fmt.Sprint(len(times), " features in all"), Agrees: len(times) > 5},
	Claim{What: "The filter beats subtraction at 2 false marks", Paper: "yes",
		Computed: fmt.Sprintf("%+.2f in sensitivity", filterGain), Agrees: filterGain > 0, Untested: !hasPairs},
)
