package classify

import (
	"fmt"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
)

// outliers name the feature whose SD is the greatest multiple of the spread of its ordinary values.
type outliers struct {
	feature string
	ratio   float64
}

// findOutliers looks for far values that are too many, or too evenly spread, to be wild.
// Where they swamp a feature, it moves the feature's Mean to its ordinary values.
func findOutliers(in data.Inputs, features [][]float64) (worst outliers) {
	const judged = 16
	for j, feature := range features {
		if wellSpread(feature, in.SD[j]) {
			continue
		}
		centre, distance := mlp.Bulk(feature, judged)
		ratio := in.SD[j] / distance
		if ratio > mlp.Swamping {
			in.Mean[j] = centre
		}
		if ratio > worst.ratio {
			worst = outliers{in.Names[j], ratio}
		}
	}
	return worst
}

// wellSpread is a quick sign that a few far values do not make up a feature's SD: most of
// some pairs of rows differ by a fair part of it.
func wellSpread(feature []float64, sd float64) bool {
	const pairs = 8
	apart, step := 0, len(feature)/(2*pairs)
	for pair := 0; pair < pairs && step > 0; pair++ {
		apart += int(indicator(math.Abs(feature[2*pair*step]-feature[(2*pair+1)*step]) > sd/8))
	}
	return apart >= pairs-2
}

const outlierRemedy = "if they are codes, load them as MissingValues, and otherwise take logarithms or use trainBANN"

// note says if a few rows decide a feature's weight.
func (o outliers) note() string {
	const squashing = 30
	if o.ratio <= squashing {
		return ""
	}
	return fmt.Sprintf("Far values of %q can outweigh its other rows in a linear fit; %s", o.feature, outlierRemedy)
}

// checkResolvable refuses outliers so far off that they pass for separated classes.
func (o outliers) checkResolvable() error {
	const unresolvable = 1e7
	if o.ratio <= unresolvable {
		return nil
	}
	return fmt.Errorf("far values of %q leave its other rows too close together to fit; %s", o.feature, outlierRemedy)
}
