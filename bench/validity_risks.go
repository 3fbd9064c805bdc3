package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/decision"
	"github.com/cadxlab/cadxlab/engine/odds"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/subgroup"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// risks is a design of normal features, which share equally in the true log-odds.
type risks struct {
	cases, features int
	mean, sd        float64 // of the true log-odds
	mostRows        int     // if above 1, a case has from 1 to so many rows, whose features and outcomes are correlated
}

func (r risks) String() string {
	text := fmt.Sprintf("%d cases, log-odds %v ± %v", r.cases, r.mean, r.sd)
	if r.features > 1 {
		text += fmt.Sprintf(", %d features", r.features)
	}
	if r.mostRows > 1 {
		text += fmt.Sprintf(", up to %d rows", r.mostRows)
	}
	return text
}

func (r risks) weight() float64 { return r.sd / math.Sqrt(float64(r.features)) }

func inverseLogit(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// draw returns a sample with at least three cases of each class, and each row's true risk.
func (r risks) draw(random *rand.Rand) (*data.Dataset, []float64) {
	const correlation = 0.7
	p := data.Parts{Features: make([][]float64, r.features), Source: fmt.Sprint("drawn ", random.Int())}
	var truths, sites []float64
	shared := make([]float64, 1+r.features)
	for number := range r.cases {
		for j := range shared {
			shared[j] = random.NormFloat64()
		}
		normal := func(j int) float64 {
			return math.Sqrt(correlation)*shared[j] + math.Sqrt(1-correlation)*random.NormFloat64()
		}
		for range 1 + random.IntN(max(r.mostRows, 1)) {
			logOdds := r.mean
			for j := range p.Features {
				x := normal(j)
				p.Features[j] = append(p.Features[j], x)
				logOdds += r.weight() * x
			}
			risk, class := inverseLogit(logOdds), 0
			if distuv.UnitNormal.CDF(normal(r.features)) < risk {
				class = 1
			}
			p.Truth = append(p.Truth, class)
			truths = append(truths, risk)
			sites = append(sites, float64(number%3))
			if r.mostRows > 1 {
				p.Case = append(p.Case, strconv.Itoa(number))
			}
		}
	}
	p.Kept = []data.Column{{Name: "site", Numbers: sites}}
	d := must(data.New(p))
	if slices.Min(d.Counts()) < 3*max(r.mostRows, 1) {
		return r.draw(random)
	}
	return d, truths
}

// A forecaster is many rows' predicted and true risks, which stand for the population.
type forecaster struct{ predicted, truth []float64 }

func (f forecaster) mean(of func(p, truth float64) float64) (sum float64) {
	for i, p := range f.predicted {
		sum += of(p, f.truth[i])
	}
	return sum / float64(len(f.truth))
}

// line solves the likelihood equations of the calibration line, or of its intercept at a slope of 1.
func (f forecaster) line(freeSlope bool) (intercept, slope float64) {
	slope = 1
	if freeSlope {
		slope = 0
	}
	for range 7 {
		var g0, g1, h00, h01, h11 float64
		for i, p := range f.predicted {
			p = min(max(p, 1e-15), 1-1e-15)
			x := math.Log(p / (1 - p))
			fitted := inverseLogit(intercept + slope*x)
			w := fitted * (1 - fitted)
			g0, g1 = g0+f.truth[i]-fitted, g1+x*(f.truth[i]-fitted)
			h00, h01 = h00+w, h01+w*x
			h11 += w * x * x
		}
		if determinant := h00*h11 - h01*h01; freeSlope {
			intercept += (h11*g0 - h01*g1) / determinant
			slope += (h00*g1 - h01*g0) / determinant
		} else {
			intercept += g0 / h00
		}
	}
	return intercept, slope
}

// targets are the population's values of what the verbs estimate.
type targets struct {
	inTheLarge, slope, ratio, brier, logLoss float64
	benefit, gain                            [2]float64 // at each of decisionThresholds; the gain is over treating all
	sensitivity, specificity                 float64    // at the first of them
}

func decisionThresholds() []float64 { return []float64{0.2, 0.5} }

func (f forecaster) targets() (t targets) {
	prevalence := f.mean(func(_, truth float64) float64 { return truth })
	t.inTheLarge, _ = f.line(false)
	_, t.slope = f.line(true)
	t.ratio = prevalence / f.mean(func(p, _ float64) float64 { return p })
	t.brier = f.mean(func(p, truth float64) float64 { return truth*(1-p)*(1-p) + (1-truth)*p*p })
	t.logLoss = f.mean(func(p, truth float64) float64 { return -truth*math.Log(p) - (1-truth)*math.Log1p(-p) })
	for k, threshold := range decisionThresholds() {
		treated := func(p float64) float64 { return max(math.Copysign(1, p-threshold), 0) }
		hits := f.mean(func(p, truth float64) float64 { return treated(p) * truth })
		alarms := f.mean(func(p, truth float64) float64 { return treated(p) * (1 - truth) })
		harm := threshold / (1 - threshold)
		t.benefit[k] = hits - harm*alarms
		t.gain[k] = t.benefit[k] - (prevalence - harm*(1-prevalence))
		if k == 0 {
			t.sensitivity, t.specificity = hits/prevalence, 1-alarms/(1-prevalence)
		}
	}
	return t
}

func (t targets) outcomes(b *B, s data.Scores, r *calibration.Report) []outcome {
	curve := must(decision.New(b.Ctx, []data.Scores{s}, decision.Options{Thresholds: decisionThresholds()}))
	model, all := curve.Models[0], curve.TreatAll
	return []outcome{
		covers("in the large", r.InTheLargeLow, t.inTheLarge, r.InTheLargeHigh),
		covers("O/E", r.ObservedExpectedLow, t.ratio, r.ObservedExpectedHigh),
		covers("slope", r.SlopeLow, t.slope, r.SlopeHigh),
		covers("Brier", r.BrierLow, t.brier, r.BrierHigh),
		covers("log loss", r.LogLossLow, t.logLoss, r.LogLossHigh),
		covers("net benefit at 0.2", model.Low[0], t.benefit[0], model.High[0]),
		covers("at 0.5", model.Low[1], t.benefit[1], model.High[1]),
		covers("gain over all at 0.2", all.GainLow[0], t.gain[0], all.GainHigh[0]),
	}
}

// miscalibrated predicts log-odds of shift plus scale times the true ones.
type miscalibrated struct {
	risks
	shift, scale float64
}

func (m miscalibrated) String() string {
	return fmt.Sprintf("%v, predicted as %v + %v times them", m.risks, m.shift, m.scale)
}

func (m miscalibrated) predict(truths []float64) (predicted []float64) {
	for _, risk := range truths {
		predicted = append(predicted, inverseLogit(m.shift+m.scale*math.Log(risk/(1-risk))))
	}
	return predicted
}

// population returns its targets, and its calibration error in ten bins.
func (m miscalibrated) population() (t targets, ece float64) {
	const points, bins = 20000, 10
	var f forecaster
	for k := range points {
		f.truth = append(f.truth, inverseLogit(m.mean+m.sd*distuv.UnitNormal.Quantile((float64(k)+0.5)/points)))
	}
	f.predicted = m.predict(f.truth)
	for first := 0; first < points; first += points / bins {
		bin := forecaster{f.predicted[first:][:points/bins], f.truth[first:][:points/bins]}
		ece += math.Abs(bin.mean(func(p, truth float64) float64 { return p - truth })) / bins
	}
	return f.targets(), ece
}

func calibrationStudy(b *B) {
	designs := []miscalibrated{
		{risks{100, 1, 0, 1.5, 1}, 0, 1},
		{risks{150, 1, 0, 4, 1}, 0, 1},
		{risks{300, 1, -3.3, 1.2, 1}, 0.8, 1},
		{risks{200, 1, -1, 1.5, 1}, 0, 2.5},
		{risks{1500, 1, -2, 1.5, 1}, -0.5, 0.7},
		{risks{60, 1, -0.5, 1.5, 5}, 0, 1},
		{risks{200, 1, -2.2, 2, 4}, 0.5, 1.6},
	}
	known, errors := map[miscalibrated]targets{}, map[miscalibrated]float64{}
	for _, m := range designs {
		known[m], errors[m] = m.population()
	}
	printRates(b, 2000, designs, func(m miscalibrated, random *rand.Rand) []outcome {
		d, truths := m.draw(random)
		s := data.ScoresOf(d, m.predict(truths))
		r := must(calibration.Assess(b.Ctx, s, calibration.Options{}))
		band := outcome{name: "band, anywhere"}
		if len(r.Smooth.Predicted) > 0 {
			k := random.IntN(len(r.Smooth.Predicted))
			p := r.Smooth.Predicted[k]
			band = covers(band.name, r.Smooth.Low[k], inverseLogit((math.Log(p/(1-p))-m.shift)/m.scale),
				r.Smooth.High[k])
		}
		return append(known[m].outcomes(b, s, r), covers("ECE", r.ECELow, errors[m], r.ECEHigh), band)
	})
}

type trainedRisks struct {
	risks
	method string
}

func (t trainedRisks) String() string { return fmt.Sprintf("%s, %v", t.method, t.risks) }

// crossValidatedStudy judges the intervals by the classifier that all the cases train.
func crossValidatedStudy(b *B) {
	trainers := map[string]data.Trainer{"LDA": discriminant, "logistic": logisticRegression}
	designs := []trainedRisks{
		{risks{150, 3, -0.7, 1.5, 1}, "logistic"},
		{risks{150, 15, -0.7, 1.2, 1}, "LDA"},
		{risks{200, 4, -1, 0.4, 1}, "logistic"},
		{risks{200, 5, -1, 0, 1}, "LDA"},
		{risks{120, 1, -0.9, 0.2, 1}, "logistic"},
		{risks{500, 8, -1.5, 2, 1}, "LDA"},
		{risks{100, 5, -0.7, 1.2, 4}, "logistic"},
	}
	printRates(b, 1000, designs, func(t trainedRisks, random *rand.Rand) []outcome {
		trainer := trainers[t.method]
		d, _ := t.draw(random)
		s := must(validate.CrossValidate(b.Ctx, d, trainer, validate.CV{Seed: random.Int()}))
		large := t.risks
		large.cases, large.mostRows = 4000, 1
		test, truths := large.draw(seed.New(random.Int(), "population"))
		want := forecaster{must(must(trainer(b.Ctx, d)).Score(b.Ctx, test)).Value, truths}.targets()
		p := must(must(roc.NewContext(b.Ctx, s, roc.Options{})).At(decisionThresholds()[0]))
		outcomes := append(want.outcomes(b, s, must(calibration.Assess(b.Ctx, s, calibration.Options{}))),
			covers("sensitivity", p.SensitivityLow, want.sensitivity, p.SensitivityHigh),
			covers("specificity", p.SpecificityLow, want.specificity, p.SpecificityHigh))
		return append(outcomes, heterogeneityOutcomes(must(subgroup.New(b.Ctx, s, "site")))...)
	})
}

func oddsStudy(b *B) {
	designs := []risks{
		{100, 3, -0.5, 1.2, 1}, {400, 10, -1.5, 1, 1}, {30, 2, 0, 1, 6}, {60, 4, -0.5, 1.2, 4}, {250, 10, -2, 1, 4},
	}
	printRates(b, 2000, designs, func(r risks, random *rand.Rand) []outcome {
		d, _ := r.draw(random)
		fit, err := odds.Fit(b.Ctx, d, odds.Options{})
		if err != nil { // the classes are separated
			return []outcome{{name: "covers"}}
		}
		return []outcome{covers("covers", fit.Terms[0].Low, math.Exp(r.weight()), fit.Terms[0].High)}
	})
}
