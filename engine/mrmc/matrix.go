package mrmc

// A matrix has a row and a column for each treatment, and is symmetric.
type matrix [][]float64

func newMatrix(treatments int) matrix {
	m := make(matrix, treatments)
	for t := range m {
		m[t] = make([]float64, treatments)
	}
	return m
}

// matrixOf returns the matrix of a symmetric function.
func matrixOf(treatments int, entry func(t, u int) float64) matrix {
	m := newMatrix(treatments)
	for t := range m {
		for u := range t + 1 {
			m[t][u] = entry(t, u)
			m[u][t] = m[t][u]
		}
	}
	return m
}

func (m matrix) add(other matrix) {
	for t, row := range other {
		for u, x := range row {
			m[t][u] += x
		}
	}
}

// A contrast is the first treatment less the second or, if they are the same, that treatment alone.
type contrast struct{ first, second int }

// of returns a contrast's variance, where the matrix holds covariances.
func (m matrix) of(c contrast) float64 {
	if c.first == c.second {
		return m[c.first][c.first]
	}
	return m[c.first][c.first] + m[c.second][c.second] - 2*m[c.first][c.second]
}

// meanOf averages the variances of contrasts. It is NaN for none.
func (m matrix) meanOf(contrasts []contrast) float64 {
	sum := 0.0
	for _, c := range contrasts {
		sum += m.of(c)
	}
	return sum / float64(len(contrasts))
}

// differences lists each pair of treatments.
func differences(treatments int) (all []contrast) {
	for t := range treatments {
		for u := t + 1; u < treatments; u++ {
			all = append(all, contrast{t, u})
		}
	}
	return all
}
