package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// A consortium has sites that differ in size, in prevalence and by a scanner's offset
// of one standard deviation. It has two equally good sets of three features.
type consortium struct {
	sites, meanCases int
	signal, spread   float64 // each feature's shift in positive cases, and its SD between sites
}

const siteFeatures = 3

func (c consortium) draw(random *rand.Rand) (sets [2]*data.Dataset) {
	p := data.Parts{Features: make([][]float64, 2*siteFeatures), Kept: []data.Column{{Name: "site"}}}
	for site := range c.sites {
		cases := c.meanCases/2 + random.IntN(c.meanCases)
		positives := int(float64(cases) * (0.1 + 0.5*random.Float64()))
		shifts := [2]float64{c.signal + c.spread*random.NormFloat64(), c.signal + c.spread*random.NormFloat64()}
		first := len(p.Truth)
		for i := range cases {
			p.Truth = append(p.Truth, min(max(positives-i, 0), 1))
			p.Kept[0].Text = append(p.Kept[0].Text, strconv.Itoa(site))
		}
		for j := range p.Features {
			offset := random.NormFloat64()
			for _, class := range p.Truth[first:] {
				p.Features[j] = append(p.Features[j], offset+shifts[j/siteFeatures]*float64(class)+random.NormFloat64())
			}
		}
	}
	d := must(data.New(p))
	return [2]*data.Dataset{must(d.Select(d.Names()[:siteFeatures]...)), must(d.Select(d.Names()[siteFeatures:]...))}
}

// area returns the mean area, over new sites, of the discriminant that all of d trains.
func (c consortium) area(b *B, d *data.Dataset) float64 {
	var sum, squares float64
	for _, weight := range must(must(classify.TrainLDA(b.Ctx, d)).Coefficients(1))[1:] {
		sum, squares = sum+weight, squares+weight*weight
	}
	return distuv.UnitNormal.CDF(c.signal * sum / math.Sqrt(2*squares+c.spread*c.spread*sum*sum))
}

func sitesStudy(b *B) {
	const runs = 1000
	b.tableHead("sites", "mean cases", "signal", "its SD", "mean AUC", "true AUC",
		"coverage, %", "excludes 0.5, %", "compare rejects, %")
	for _, size := range [][2]int{{2, 150}, {3, 100}, {4, 100}, {8, 60}, {20, 40}} {
		for _, signal := range [][2]float64{{0, 0}, {0.6, 0}, {0.6, 0.25}} {
			c := consortium{size[0], size[1], signal[0], signal[1]}
			var covered, found, rejected share
			var meanArea, meanTruth float64
			for run := range runs {
				sets := c.draw(seed.New(run, fmt.Sprint(c)))
				curves := cohort{CV: validate.CV{By: "site"}}.curves(b, discriminant, sets, run)
				for k, curve := range curves {
					truth := c.area(b, sets[k])
					covered.add(curve.Low <= truth && truth <= curve.High)
					found.add(curve.Low > 0.5 || curve.High < 0.5)
					meanArea += curve.AUC / (2 * runs)
					meanTruth += truth / (2 * runs)
				}
				rejected.add(must(roc.Compare(b.Ctx, curves[0], curves[1], roc.Comparison{})).P < 0.05)
			}
			b.Printf("| %d | %d | %v | %v | %.3f | %.3f | %v | %v | %v |",
				c.sites, c.meanCases, c.signal, c.spread, meanArea, meanTruth, covered, found, rejected)
		}
	}
}
