package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/validate"
)

// siteRisks is a design of sites whose numbers of cases vary fivefold. Each site draws its own
// intercept, its own factor on the signal, and its scanner's offset in each feature.
type siteRisks struct {
	sites, meanCases                  int
	interceptSD, signalSD, scannersSD float64
}

func (r siteRisks) String() string {
	return fmt.Sprintf("%d sites of about %d, SD of intercept %v, signal %v, scanners %v",
		r.sites, r.meanCases, r.interceptSD, r.signalSD, r.scannersSD)
}

// draw returns a sample, and each row's true risk.
func (r siteRisks) draw(random *rand.Rand) (*data.Dataset, []float64) {
	const features, meanIntercept, meanWeight = 3, -0.9, 0.8
	p := data.Parts{Features: make([][]float64, features), Source: fmt.Sprint("drawn ", random.Int())}
	var truths, sites []float64
	for site := range r.sites {
		intercept := meanIntercept + r.interceptSD*random.NormFloat64()
		weight := meanWeight * (1 + r.signalSD*random.NormFloat64())
		var offsets [features]float64
		for j := range offsets {
			offsets[j] = r.scannersSD * random.NormFloat64()
		}
		cases := math.Ceil(float64(r.meanCases) * (1 + 4*random.Float64()) / 3)
		for range int(cases) {
			logOdds := intercept
			for j, offset := range offsets {
				x := random.NormFloat64()
				p.Features[j] = append(p.Features[j], x+offset)
				logOdds += weight * x
			}
			risk := inverseLogit(logOdds)
			p.Truth = append(p.Truth, int(random.Float64()+risk))
			truths = append(truths, risk)
			sites = append(sites, float64(site))
		}
	}
	p.Kept = []data.Column{{Name: "site", Numbers: sites}}
	return must(data.New(p)), truths
}

// siteRisksStudy judges pooled intervals by the classifier that all the sites train, in new sites.
func siteRisksStudy(b *B) {
	designs := []siteRisks{
		{2, 200, 0.5, 0.2, 0.3},
		{3, 300, 0.5, 0, 0},
		{4, 150, 0, 0, 0},
		{4, 150, 0.5, 0.2, 0.4},
		{6, 300, 0, 0.4, 0},
		{8, 80, 0.8, 0.2, 0.6},
		{20, 40, 0.5, 0.3, 0.4},
	}
	printRates(b, 500, designs, func(r siteRisks, random *rand.Rand) []outcome {
		d, _ := r.draw(random)
		population := r
		population.sites, population.meanCases = 3000, 1
		test, truths := population.draw(random)
		validated := func(names ...string) (data.Scores, forecaster) {
			rows := must(d.Select(names...))
			predicted := must(must(logisticRegression(b.Ctx, rows)).Score(b.Ctx, test)).Value
			s := must(validate.CrossValidate(b.Ctx, rows, logisticRegression, validate.CV{By: "site"}))
			return s, forecaster{predicted, truths}
		}
		s, whole := validated(d.Names()...)
		rival, simple := validated(d.Names()[0])
		want := whole.targets()
		report := must(calibration.Assess(b.Ctx, s, calibration.Options{}))
		outcomes := append(want.outcomes(b, s, report), whole.curveOutcomes(report, random)...)
		return append(outcomes, pointOutcomes(b, [2]data.Scores{s, rival}, [2]targets{want, simple.targets()})...)
	})
}

// curveOutcomes judges the calibration error, and one bin at random.
func (f forecaster) curveOutcomes(r *calibration.Report, random *rand.Rand) []outcome {
	// A bin is taken to end halfway to the next one's mean.
	gaps := make([]float64, len(r.Count))
	observed := make([]float64, len(r.Count))
	rows := make([]float64, len(r.Count))
	for i, p := range f.predicted {
		bin := 0
		for bin+1 < len(r.Count) && p > (r.Predicted[bin]+r.Predicted[bin+1])/2 {
			bin++
		}
		gaps[bin] += f.truth[i] - p
		observed[bin] += f.truth[i]
		rows[bin]++
	}
	ece := 0.0
	for _, gap := range gaps {
		ece += math.Abs(gap) / float64(len(f.truth))
	}
	bin := 1 + random.IntN(len(r.Count)-2) // the outer bins have no outer edge
	band := outcome{name: "band"}
	for k, p := range r.Smooth.Predicted {
		if p <= r.Predicted[bin] || k == 0 {
			truth := p + gaps[bin]/rows[bin]
			band = covers(band.name, r.Smooth.Low[k], truth, r.Smooth.High[k])
		}
	}
	return []outcome{
		covers("ECE", r.ECELow, ece, r.ECEHigh),
		covers("bin", r.Low[bin], observed[bin]/rows[bin], r.High[bin]),
		band,
	}
}

// pointOutcomes judges the first scores' operating point, and its difference from the second's.
func pointOutcomes(b *B, scores [2]data.Scores, want [2]targets) []outcome {
	var points [2]*roc.OperatingPoint
	var positiveLR [2]float64
	for k, s := range scores {
		points[k] = must(must(roc.NewContext(b.Ctx, s, roc.Options{})).At(decisionThresholds()[0]))
		positiveLR[k] = want[k].sensitivity / (1 - want[k].specificity)
	}
	p, d := points[0], must(roc.ComparePoints(b.Ctx, points[0], points[1], roc.Comparison{}))
	ratio := d.Ratios[0]
	return []outcome{
		covers("sensitivity", p.SensitivityLow, want[0].sensitivity, p.SensitivityHigh),
		covers("specificity", p.SpecificityLow, want[0].specificity, p.SpecificityHigh),
		covers("LR+", p.PositiveLRLow, positiveLR[0], p.PositiveLRHigh),
		covers("difference in specificity",
			d.Specificity.Low, want[0].specificity-want[1].specificity, d.Specificity.High),
		covers("ratio of LR+", ratio.Low, positiveLR[0]/positiveLR[1], ratio.High),
	}
}
