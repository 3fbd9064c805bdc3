package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/subgroup"
)

func init() { register(validationStudies) }

func validationStudies() []Workload {
	return []Workload{
		longStudy("validity/partial-areas", "intervals and tests of partial areas", partialAreaStudy),
		longStudy("validity/points", "intervals and tests of operating points", pointStudy),
		longStudy("validity/subgroups", "tests of heterogeneity between subgroups", subgroupStudy),
		longStudy("validity/calibration", "intervals of calibration and of net benefit", calibrationStudy),
		longStudy("validity/calibration-cv", "the same, and points, under cross-validation", crossValidatedStudy),
		longStudy("validity/calibration-sites", "the same, with cross-validation by site", siteRisksStudy),
		longStudy("validity/odds-ratios", "intervals of odds ratios", oddsStudy),
	}
}

// readings have binormal scores. Two readings of a row are correlated by 0.5, and so are a case's rows.
type readings struct {
	negatives, positives int // cases
	a, b                 float64
	mostRows             int // if above 1, a case has from 1 to so many rows, and a positive one has negative rows too
}

func (r readings) String() string {
	text := fmt.Sprintf("%d and %d cases, a %v, b %v", r.negatives, r.positives, r.a, r.b)
	if r.mostRows > 1 {
		text += fmt.Sprintf(", up to %d rows", r.mostRows)
	}
	return text
}

// draw returns the features "first" and "second", and columns that have no effect: a site
// for each case, of very unequal sizes, a sex for each case, and a view for each row.
func (r readings) draw(random *rand.Rand) *data.Dataset {
	correlated := func() [2]float64 {
		both := random.NormFloat64()
		return [2]float64{(both + random.NormFloat64()) / math.Sqrt2, (both + random.NormFloat64()) / math.Sqrt2}
	}
	p := data.Parts{Names: []string{"first", "second"}, Features: make([][]float64, 2)}
	p.Source = fmt.Sprint("drawn ", random.Int())
	var sites, sexes, views []float64
	for number := range r.negatives + r.positives {
		shared := correlated()
		site, sex := math.Floor(6*math.Pow(random.Float64(), 2)), float64(random.IntN(2))
		for row := range 1 + random.IntN(max(r.mostRows, 1)) {
			class, x := 0, shared
			if number >= r.negatives && (row < 2 || random.IntN(2) == 0) {
				class = 1
			}
			if r.mostRows > 1 {
				own := correlated()
				x = [2]float64{(x[0] + own[0]) / math.Sqrt2, (x[1] + own[1]) / math.Sqrt2}
				p.Case = append(p.Case, fmt.Sprint(p.Source, " ", strconv.Itoa(number)))
			}
			for side, score := range x {
				if class == 1 {
					score = (score + r.a) / r.b
				}
				p.Features[side] = append(p.Features[side], score)
			}
			p.Truth = append(p.Truth, class)
			sites = append(sites, site)
			sexes = append(sexes, sex)
			views = append(views, float64((number+row)%2))
		}
	}
	p.Kept = []data.Column{{Name: "site", Numbers: sites}, {Name: "sex", Numbers: sexes},
		{Name: "view", Numbers: views}}
	return must(data.New(p))
}

// curves returns two paired curves, and an independent one of three times as many cases.
func (r readings) curves(random *rand.Rand) (first, second, larger *roc.Curve) {
	of := func(d *data.Dataset, name string) *roc.Curve {
		return must(roc.New(must(d.Scores(name)), roc.Options{}))
	}
	d := r.draw(random)
	r.negatives, r.positives = 3*r.negatives, 3*r.positives
	return of(d, "first"), of(d, "second"), of(r.draw(random), "first")
}

// A span is a range of FPF, or of TPF if it ends at 1.
type span struct {
	readings
	from, to float64
}

func (s span) String() string {
	if s.to == 1 {
		return fmt.Sprintf("%v, TPF %v to 1", s.readings, s.from)
	}
	return fmt.Sprintf("%v, FPF %v to %v", s.readings, s.from, s.to)
}

func partialAreaStudy(b *B) {
	const resamples = 200
	designs := []span{
		{readings{50, 50, 1.5, 1, 1}, 0, 0.1},
		{readings{100, 100, 1.5, 1, 1}, 0, 0.05},
		{readings{40, 160, 1.2, 1.3, 1}, 0, 0.1},
		{readings{150, 25, 1.8, 0.6, 1}, 0, 0.15},
		{readings{120, 70, 1.3, 0.6, 1}, 0.9, 1},
		{readings{80, 80, 0.5, 1, 1}, 0.1, 0.3},
		{readings{60, 40, 2, 1, 4}, 0, 0.1},
		{readings{250, 250, 2, 0.8, 1}, 0, 0.2},
	}
	printRates(b, 2000, designs, func(s span, random *rand.Rand) []outcome {
		first, second, larger := s.curves(random)
		exact, resampling := must(roc.BinormalCurve(s.a, s.b)), roc.Resampling{Count: resamples, Seed: random.Int()}
		options := roc.Comparison{Partial: []float64{s.from, s.to}, Count: resamples, Seed: random.Int()}
		partial, interval := exact.Partial, first.PartialInterval
		if s.to == 1 {
			partial, interval = exact.PartialTPF, first.PartialTPFInterval
			options.Partial, options.PartialTPF = nil, options.Partial
		}
		truth, e := must(partial(s.from, s.to)), must(interval(b.Ctx, s.from, s.to, resampling))
		return []outcome{
			covers("covers", e.Low, truth, e.High),
			{"lower limit too high", e.Low > truth},
			rejects("paired test rejects", must(roc.Compare(b.Ctx, first, second, options)).P),
			rejects("unpaired test rejects", must(roc.Compare(b.Ctx, first, larger, options)).P),
		}
	})
}

func pointStudy(b *B) {
	const threshold, prevalence, margin = 0.8, 0.01, 0.1
	designs := []readings{
		{25, 25, 1.5, 1, 1}, {200, 30, 2.3, 1, 1}, {100, 100, 1, 0.7, 1}, {1000, 300, 2, 1, 1},
		{20, 20, 1.5, 1, 5}, {150, 40, 2.2, 1, 3}, {100, 100, 1, 0.7, 6},
	}
	printRates(b, 4000, designs, func(r readings, random *rand.Rand) []outcome {
		first, second, larger := r.curves(random)
		sensitivity, falseAlarms := distuv.UnitNormal.CDF(r.a-r.b*threshold), distuv.UnitNormal.CDF(-threshold)
		ppv := prevalence * sensitivity / (prevalence*sensitivity + (1-prevalence)*falseAlarms)
		p := must(must(first.At(threshold)).AtPrevalence(prevalence))
		compare := func(other *roc.Curve, threshold float64, options roc.Comparison) *roc.Difference {
			return must(roc.ComparePoints(b.Ctx, must(other.At(threshold)), p, options))
		}
		paired, unpaired := compare(second, threshold, roc.Comparison{}), compare(larger, threshold, roc.Comparison{})
		stricter := (r.a - distuv.UnitNormal.Quantile(sensitivity-margin)) / r.b
		worse := compare(second, stricter, roc.Comparison{Margin: margin}).Sensitivity
		return []outcome{
			covers("sensitivity covers", p.SensitivityLow, sensitivity, p.SensitivityHigh),
			covers("PPV at 1% covers", p.PPVLow, ppv, p.PPVHigh),
			covers("LR- covers", p.NegativeLRLow, (1-sensitivity)/(1-falseAlarms), p.NegativeLRHigh),
			covers("difference covers", worse.Low, -margin, worse.High),
			{"falsely non-inferior (2.5)", worse.NonInferior},
			rejects("paired sensitivity rejects", paired.Sensitivity.P),
			rejects("paired specificity rejects", paired.Specificity.P),
			rejects("unpaired sensitivity rejects", unpaired.Sensitivity.P),
			rejects("paired LR+ rejects", paired.Ratios[0].P),
			rejects("unpaired LR- rejects", unpaired.Ratios[1].P),
		}
	})
}

func subgroupStudy(b *B) {
	designs := []readings{
		{100, 60, 1.2, 1, 1}, {300, 150, 1.5, 0.6, 1}, {600, 120, 2.8, 1, 1}, {1000, 1000, 1.2, 1, 1},
		{100, 60, 1.5, 1, 4}, {300, 150, 2.4, 0.8, 4},
	}
	printRates(b, 2000, designs, func(r readings, random *rand.Rand) []outcome {
		analysis := must(subgroup.New(b.Ctx, must(r.draw(random).Scores("first")), "site", "sex", "view"))
		return heterogeneityOutcomes(must(analysis.At(b.Ctx, 0.8)))
	})
}

func heterogeneityOutcomes(a *subgroup.Analysis) (outcomes []outcome) {
	some := false
	for _, t := range a.Heterogeneity {
		some = some || t.Adjusted < 0.05
		if t.Column != "sex" {
			outcomes = append(outcomes, rejects(t.Measure+" by "+t.Column+" rejects", t.P))
		}
	}
	return append(outcomes, outcome{"any adjusted test rejects", some})
}
