package mrmc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// RoeMetz is the model of Roe and Metz (Academic Radiology 4:298, 1997): a rating
// is a mean plus normal effects of the reader, the case and their interactions.
// If all six variances are zero, they are 0.0055, 0.0055, 0.3, 0.3, 0.2 and 0.2.
//
//cadxlab:type RoeMetz
type RoeMetz struct {
	AUC                  []float64 // each treatment's mean area over all readers; 0.85 twice by default
	Readers              int       // 5 by default
	Negatives, Positives int       // cases; 50 each by default
	Ratings              int       // round to this many categories; continuous by default

	VarR, VarTR              float64 `zero:"ok"` // reader, and treatment by reader
	VarC, VarTC, VarRC, VarE float64 `zero:"ok"` // case, treatment by case, reader by case, and the rest
}

// bytesPerRating allows for the columns and their growth.
const bytesPerRating = 160

// Simulate draws a reader study. Its columns are rating, reader and treatment,
// the last two numbered from 1, and each row has its Case.
//
//	simulateReaders(RoeMetz{Readers: 6, Negatives: 80, Positives: 40, AUC: []float64{0.85, 0.9}}, 1)
//
//cadxlab:verb simulateReaders
func Simulate(ctx context.Context, model RoeMetz, seedValue int) (*data.Dataset, error) {
	m, err := model.settled()
	if err != nil {
		return nil, err
	}
	random, cases := seed.New(seedValue, "simulateReaders"), m.Negatives+m.Positives
	effects := func(n int, variance float64) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = math.Sqrt(variance) * random.NormFloat64()
		}
		return values
	}
	names, truth := make([]string, cases), make([]int, cases)
	for k := range names {
		names[k], truth[k] = strconv.Itoa(k+1), min(k/m.Negatives, 1)
	}
	readings := len(m.AUC) * m.Readers
	ratings, readers, treatments := make([]float64, readings*cases), make([]float64, readings*cases), make([]float64, readings*cases)
	byReader, byCase, byBoth := effects(2*m.Readers, m.VarR), effects(cases, m.VarC), effects(m.Readers*cases, m.VarRC)
	for t, area := range m.AUC {
		separation, treatmentByCase := m.separation(area), effects(cases, m.VarTC)
		for r := 0; r < m.Readers && ctx.Err() == nil; r++ {
			treatmentByReader, first, spread := effects(2, m.VarTR), (t*m.Readers+r)*cases, math.Sqrt(m.VarE)
			for k, class := range truth {
				ratings[first+k] = float64(class)*separation + byReader[2*r+class] + treatmentByReader[class] +
					byCase[k] + treatmentByCase[k] + byBoth[r*cases+k] + float64(spread*random.NormFloat64())
				readers[first+k], treatments[first+k] = float64(r+1), float64(t+1)
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m.round(ratings)
	return data.New(data.Parts{
		Names: []string{"rating"}, Features: [][]float64{ratings}, Truth: slices.Repeat(truth, readings), Case: slices.Repeat(names, readings),
		Kept:   []data.Column{{Name: "reader", Numbers: readers}, {Name: "treatment", Numbers: treatments}},
		Source: fmt.Sprintf("simulateReaders(%+v, %d)", m, seedValue),
	})
}

func (m RoeMetz) settled() (RoeMetz, error) {
	m.Readers, m.Negatives, m.Positives = cmp.Or(m.Readers, 5), cmp.Or(m.Negatives, 50), cmp.Or(m.Positives, 50)
	if len(m.AUC) == 0 {
		m.AUC = []float64{0.85, 0.85}
	}
	variances := []float64{m.VarR, m.VarTR, m.VarC, m.VarTC, m.VarRC, m.VarE}
	if slices.Max(variances) == 0 && slices.Min(variances) == 0 {
		m.VarR, m.VarTR, m.VarC, m.VarTC, m.VarRC, m.VarE = 0.0055, 0.0055, 0.3, 0.3, 0.2, 0.2
	}
	rows := float64(len(m.AUC)) * float64(m.Readers) * (float64(m.Negatives) + float64(m.Positives))
	switch {
	case min(m.Readers, m.Negatives, m.Positives) < 1 || m.Ratings < 0 || m.Ratings == 1:
		return m, errors.New("Readers, Negatives and Positives must be at least 1, and Ratings at least 2")
	case !(slices.Min(m.AUC) > 0 && slices.Max(m.AUC) < 1):
		return m, fmt.Errorf("AUC is %v; each area must lie between 0 and 1", m.AUC)
	case !(slices.Min(variances) >= 0 && slices.Max(variances) < math.Inf(1)):
		return m, errors.New("a variance is negative or not finite")
	case m.caseVariance() == 0:
		return m, errors.New("cases have no variance; with VarR or VarTR, also set VarC, VarTC, VarRC and VarE, such as to 0.3, 0.3, 0.2 and 0.2")
	}
	return m, memory.Reserve(rows * bytesPerRating)
}

func (m RoeMetz) caseVariance() float64 { return m.VarC + m.VarTC + m.VarRC + m.VarE }

// separation returns the gap between the classes' means that gives a mean area.
func (m RoeMetz) separation(area float64) float64 {
	return dist.NormalQuantile(area) * math.Sqrt(2*(m.caseVariance()+m.VarR+m.VarTR))
}

// round cuts ratings into equal steps, from 1.5 deviations below the negatives'
// mean to as far above the positives'.
func (m RoeMetz) round(ratings []float64) {
	if m.Ratings == 0 {
		return
	}
	margin, separation, steps := 1.5*math.Sqrt(m.caseVariance()), m.separation(mean(m.AUC)), float64(m.Ratings)
	low, span := min(separation, 0)-margin, math.Abs(separation)+2*margin
	for i, x := range ratings {
		ratings[i] = min(max(math.Ceil((x-low)/span*steps), 1), steps)
	}
}
