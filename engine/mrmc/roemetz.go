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
	"github.com/cadxlab/cadxlab/engine/option"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/seed"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// RoeMetz is the model of Roe and Metz (Academic Radiology 4:298, 1997): a rating
// is a mean plus normal effects of the reader, the case and their interactions.
// If all six variances are left out, they are 0.0055, 0.0055, 0.3, 0.3, 0.2 and 0.2.
//
//cadxlab:type RoeMetz
type RoeMetz struct {
	AUC                  []float64 // each treatment's mean area over all readers; 0.85 twice by default
	Readers              int       // 5 by default
	Negatives, Positives int       // cases; 50 each by default
	Ratings              int       `zero:"ok"` // round to this many categories; 0, the default, is continuous

	Groups   int     // for a split-plot study: each of this many groups of readers reads its own cases; 1 by default
	Unpaired string  // "readers", "cases" or "both": each takes part under one treatment only
	Missing  float64 `zero:"ok"` // the chance that a read is missing

	VarR, VarTR              float64 `zero:"honoured"` // reader, and treatment by reader
	VarC, VarTC, VarRC, VarE float64 `zero:"honoured"` // case, treatment by case, reader by case, and the rest
}

// bytesPerRating allows for the columns and their growth.
const bytesPerRating = 160

// Simulate draws a reader study. Its columns are rating, reader and treatment,
// the last two numbered from 1, and each row has its Case. The sizes are those
// of the whole study, which Groups and Unpaired divide.
//
//	simulateReaders(RoeMetz{Readers: 6, Negatives: 80, Positives: 40, AUC: []float64{0.85, 0.9}}, 1)
//
//cadxlab:verb simulateReaders
func Simulate(ctx context.Context, model RoeMetz, seedValue int) (*data.Dataset, error) {
	m, err := model.resolved()
	if err != nil {
		return nil, err
	}
	ratings, err := m.draw(ctx, seedValue)
	if err != nil {
		return nil, err
	}
	m.round(ratings)
	cases := m.Negatives + m.Positives
	readings := len(m.AUC) * m.Readers
	names := make([]string, cases)
	truth := make([]int, cases)
	for k := range names {
		names[k] = strconv.Itoa(k + 1)
		truth[k] = m.classOf(k)
	}
	readers := make([]float64, len(ratings))
	treatments := make([]float64, len(ratings))
	for i := range readings {
		reader := float64(i%m.Readers + 1)
		treatment := float64(i/m.Readers + 1)
		for row := i * cases; row < (i+1)*cases; row++ {
			readers[row], treatments[row] = reader, treatment
		}
	}
	d, err := data.New(data.Parts{
		Names:    []string{"rating"},
		Features: [][]float64{ratings},
		Truth:    slices.Repeat(truth, readings),
		Case:     slices.Repeat(names, readings),
		Kept:     []data.Column{{Name: "reader", Numbers: readers}, {Name: "treatment", Numbers: treatments}},
		Source:   fmt.Sprintf("simulateReaders(%+v, %d)", m, seedValue),
	})
	if err != nil || m.Groups == 1 && m.Unpaired == "" && m.Missing == 0 {
		return d, err
	}
	var read []int
	losses := seed.New(seedValue, "missing reads")
	for row := range ratings {
		reading := row / cases
		if m.assigned(reading/m.Readers, reading%m.Readers, row%cases) && losses.Float64() >= m.Missing {
			read = append(read, row)
		}
	}
	if read == nil {
		return nil, errors.New("every read went missing; lower Missing")
	}
	return d.Subset(read), nil
}

// draw returns the ratings of the crossed study, by treatment, reader and case.
func (m *RoeMetz) draw(ctx context.Context, seedValue int) ([]float64, error) {
	random := seed.New(seedValue, "simulateReaders")
	effects := func(n int, variance float64) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = math.Sqrt(variance) * random.NormFloat64()
		}
		return values
	}
	cases := m.Negatives + m.Positives
	byReader := effects(2*m.Readers, m.VarR)
	byCase := effects(cases, m.VarC)
	byBoth := effects(m.Readers*cases, m.VarRC)
	spread := math.Sqrt(m.VarE)
	ratings := make([]float64, 0, len(m.AUC)*m.Readers*cases)
	for _, area := range m.AUC {
		separation := m.separation(area)
		treatmentByCase := effects(cases, m.VarTC)
		for r := 0; r < m.Readers && ctx.Err() == nil; r++ {
			treatmentByReader := effects(2, m.VarTR)
			for k := range cases {
				class := m.classOf(k)
				ratings = append(ratings, float64(class)*separation+byReader[2*r+class]+treatmentByReader[class]+
					byCase[k]+treatmentByCase[k]+byBoth[r*cases+k]+float64(spread*random.NormFloat64()))
			}
		}
	}
	return ratings, ctx.Err()
}

func (m *RoeMetz) classOf(k int) int {
	if k < m.Negatives {
		return 0
	}
	return 1
}

// assigned reports whether the design has a reader read a case under a treatment.
func (m *RoeMetz) assigned(treatment, reader, k int) bool {
	place, size := k, m.Negatives // within the case's class
	if k >= m.Negatives {
		place, size = k-m.Negatives, m.Positives
	}
	switch {
	case m.unpairs("readers") && reader%len(m.AUC) != treatment:
		return false
	case m.unpairs("cases") && place%len(m.AUC) != treatment:
		return false
	}
	return reader*m.Groups/m.Readers == place*m.Groups/size
}

func (m *RoeMetz) unpairs(what string) bool { return m.Unpaired == what || m.Unpaired == "both" }

// arms is how many parts a group's readers or cases fall into.
func (m *RoeMetz) arms(what string) int {
	if m.unpairs(what) {
		return len(m.AUC)
	}
	return 1
}

func (m RoeMetz) resolved() (RoeMetz, error) {
	m.Readers = cmp.Or(m.Readers, 5)
	m.Negatives = cmp.Or(m.Negatives, 50)
	m.Positives = cmp.Or(m.Positives, 50)
	m.Groups = cmp.Or(m.Groups, 1)
	if len(m.AUC) == 0 {
		m.AUC = []float64{0.85, 0.85}
	}
	variances := []float64{m.VarR, m.VarTR, m.VarC, m.VarTC, m.VarRC, m.VarE}
	if slices.Max(variances) == 0 && slices.Min(variances) == 0 {
		// Roe and Metz's structure with high correlation and low reader variance.
		m.VarR, m.VarTR = 0.0055, 0.0055
		m.VarC, m.VarTC = 0.3, 0.3
		m.VarRC, m.VarE = 0.2, 0.2
	}
	for i, v := range []*float64{&m.VarR, &m.VarTR, &m.VarC, &m.VarTC, &m.VarRC, &m.VarE} {
		*v = option.Or(*v, 0)
		variances[i] = *v
	}
	if m.Unpaired != "" {
		var err error
		if m.Unpaired, err = suggest.Choose("Unpaired", m.Unpaired, "readers", "cases", "both"); err != nil {
			return m, err
		}
	}
	switch {
	case min(m.Readers, m.Negatives, m.Positives, m.Groups) < 1 || m.Ratings < 0 || m.Ratings == 1:
		return m, errors.New("Readers, Negatives, Positives and Groups must be at least 1, and Ratings at least 2")
	case m.Readers/m.Groups < m.arms("readers") || min(m.Negatives, m.Positives)/m.Groups < m.arms("cases"):
		return m, errors.New("there are too few readers or cases to give each group some under each treatment")
	case !(m.Missing >= 0 && m.Missing < 1):
		return m, fmt.Errorf("Missing is %v, but must be a fraction below 1, such as 0.1", m.Missing)
	case !(slices.Min(m.AUC) > 0 && slices.Max(m.AUC) < 1):
		return m, fmt.Errorf("AUC is %v; each area must lie between 0 and 1", m.AUC)
	case !(slices.Min(variances) >= 0 && slices.Max(variances) < math.Inf(1)):
		return m, errors.New("a variance is negative or not finite")
	case m.caseVariance() == 0:
		return m, errors.New("cases have no variance; with VarR or VarTR, " +
			"also set VarC, VarTC, VarRC and VarE, such as to 0.3, 0.3, 0.2 and 0.2")
	}
	rows := float64(len(m.AUC)) * float64(m.Readers) * (float64(m.Negatives) + float64(m.Positives))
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
	margin := 1.5 * math.Sqrt(m.caseVariance())
	separation := m.separation(mean(m.AUC))
	steps := float64(m.Ratings)
	low := min(separation, 0) - margin
	span := math.Abs(separation) + 2*margin
	for i, x := range ratings {
		ratings[i] = min(max(math.Ceil((x-low)/span*steps), 1), steps)
	}
}
