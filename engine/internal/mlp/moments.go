package mlp

// Moments are a running mean and sum of squared deviations, by Welford's method.
type Moments struct{ Count, Mean, Scatter float64 }

// Add takes in one more value.
func (m *Moments) Add(x float64) {
	m.Count++
	step := x - m.Mean
	m.Mean += step / m.Count
	m.Scatter += step * (x - m.Mean)
}
