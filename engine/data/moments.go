package data

// MeanAndSD measures values as LearnInputs measures a feature: NaN is skipped, the
// divisor is the count, and a constant has an SD of exactly 0.
func MeanAndSD(values []float64) (mean, sd float64) { return meanAndSD(values) }
