package classify

import (
	"fmt"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
)

// outliers name the feature whose SD is the greatest multiple of the spread of its ordinary values.
type outliers struct {
	feature string
	ratio   float64
}

// learnInputs measures the features for a linear fit, which takes outliers as they are.
func learnInputs(d *data.Dataset) (in data.Inputs, worst outliers) {
	const judged = 16
	in = data.LearnInputs(d)
	for j, feature := range data.PartsOf(d).Features {
		centre, distance := mlp.Bulk(feature, judged)
		ratio := in.SD[j] / distance
		if ratio > mlp.Swamping {
			in.Mean[j] = centre
		}
		if ratio > worst.ratio {
			worst = outliers{in.Names[j], ratio}
		}
	}
	return in, worst
}

const outlierRemedy = "if they are codes, load them as MissingValues, and otherwise take logarithms or use trainBANN"

// added returns a note that also says if a few rows decide a feature's weight.
func (o outliers) added(note string) string {
	const squashing = 30
	if o.ratio <= squashing {
		return note
	}
	return strings.TrimPrefix(fmt.Sprintf("%s. Far values of %q can outweigh its other rows in a linear fit; %s", note, o.feature, outlierRemedy), ". ")
}

// checkResolvable refuses outliers so far off that they pass for separated classes.
func (o outliers) checkResolvable() error {
	const unresolvable = 1e7
	if o.ratio <= unresolvable {
		return nil
	}
	return fmt.Errorf("far values of %q leave its other rows too close together to fit; %s", o.feature, outlierRemedy)
}
