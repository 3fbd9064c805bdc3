package detect

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// Candidates are the first stage's marks, scored by its filter, with the
// features of each. froc takes them as it takes any marks.
//
//cadxlab:type Candidates
type Candidates struct {
	search  search
	names   []string
	films   *mammogram.Films
	results []result // one for each film
}

// FindCandidates runs the first stage alone: it segments each breast, filters it,
// and outlines and measures what stands out.
//
//	found := candidates(phantoms(4, 1))
//	found.Dataset()
//
//cadxlab:verb candidates
func FindCandidates(ctx context.Context, films *mammogram.Films, options Options) (*Candidates, error) {
	c, err := options.search()
	if err != nil {
		return nil, err
	}
	if options.MaxMarks != 0 {
		return nil, errors.New("MaxMarks limits the final marks of detect; raise Threshold for fewer candidates")
	}
	return c.findAll(ctx, films, true)
}

func (c search) findAll(ctx context.Context, films *mammogram.Films, all bool) (*Candidates, error) {
	results, err := eachImage(ctx, films, "finding candidates", func(ctx context.Context, i int) (result, error) {
		return c.find(ctx, films, i, all)
	})
	if err != nil {
		return nil, err
	}
	return &Candidates{c, c.featureNames(all), films, results}, nil
}

// AllMarks returns the candidates as marks.
func (c *Candidates) AllMarks() *mammogram.Marks {
	if c == nil {
		return nil
	}
	m := &mammogram.Marks{Name: c.search.Method + " candidates", Films: c.films}
	m.ByImage = make([][]mammogram.Mark, len(c.results))
	for i, r := range c.results {
		for _, one := range r.candidates {
			one.Outline = slices.Clone(one.Outline)
			m.ByImage[i] = append(m.ByImage[i], one.Mark)
		}
	}
	m.Notes = noteInverted(c.films, func(i int) bool { return c.results[i].inverted })
	return m
}

// Len returns the number of candidates on all the images.
func (c *Candidates) Len() int { return c.AllMarks().Len() }

// String counts the candidates.
func (c *Candidates) String() string { return c.AllMarks().String() }

// Names returns the features' names.
func (c *Candidates) Names() []string { return slices.Clone(c.names) }

// Split divides the patients exactly as the films' own Split does.
func (c *Candidates) Split(fraction float64, seed int) (first, second *Candidates, err error) {
	if err := c.films.Check(); err != nil {
		return nil, nil, err
	}
	a, b, err := c.films.Cases().Split(fraction, seed)
	if err != nil {
		return nil, nil, err
	}
	return c.subset(a), c.subset(b), nil
}

func (c *Candidates) subset(images []int) *Candidates {
	part := &Candidates{search: c.search, names: c.names, films: c.films.Subset(images)}
	for _, i := range images {
		part.results = append(part.results, c.results[i])
	}
	return part
}

// Table lists every candidate with its features, whether or not truth is known.
func (c *Candidates) Table() (*frame.Frame, error) {
	table, err := c.AllMarks().Table()
	if err != nil {
		return nil, err
	}
	var all []candidate
	for _, r := range c.results {
		all = append(all, r.candidates...)
	}
	columns := slices.Clone(table.Columns())
	for j, values := range columnsOf(all, len(c.names)) {
		columns = append(columns, frame.Numbers(c.names[j], values))
	}
	return frame.New(columns...)
}

func columnsOf(rows []candidate, n int) [][]float64 {
	columns := make([][]float64, n)
	for j := range columns {
		columns[j] = make([]float64, len(rows))
		for i, row := range rows {
			columns[j][i] = row.features[j]
		}
	}
	return columns
}

var errNoTruth = errors.New("the images have no truth, so no candidate is known to be a mass; " +
	"load them with Images{Truth}")

// An example is a candidate whose class is known.
type example struct {
	candidate
	image, class int
}

// examples labels the candidates. One that is neither true nor plainly false is
// passed over: a second one on a lesion, a poor outline, or one on another finding.
func (c *Candidates) examples() ([]example, error) {
	if err := c.films.Check(); err != nil {
		return nil, err
	}
	if !c.films.HasTruth() {
		return nil, errNoTruth
	}
	const trueOverlap = 0.2
	var examples []example
	for i, r := range c.results {
		film := c.films.FilmAt(i)
		claimed := make([]bool, len(film.Lesions))
		for _, one := range r.candidates {
			holdsIt := func(l mammogram.Lesion) bool { return l.Contains(one.X, one.Y) }
			onFinding, class := slices.ContainsFunc(film.Ignored, holdsIt), 0
			for k, lesion := range film.Lesions {
				isTrue := lesion.Contains(one.X, one.Y)
				onFinding = onFinding || isTrue
				if c.search.Method != methodBand {
					isTrue = lesion.Overlap(one.Mark) > trueOverlap
				}
				if onFinding = onFinding || isTrue; isTrue && !claimed[k] {
					claimed[k], class = true, 1
				}
			}
			if class == 1 || !onFinding {
				examples = append(examples, example{one, i, class})
			}
		}
	}
	return examples, nil
}

// Dataset returns a row of features for each candidate, with the classes "false"
// and "mass" and the patient as the case. A lesion has at most one row: the
// highest candidate whose centre is in it or, with the paper's method, that
// overlaps it by more than 0.2. Other candidates on findings have no row.
func (c *Candidates) Dataset() (*data.Dataset, error) {
	examples, err := c.examples()
	if err != nil {
		return nil, err
	}
	return c.datasetOf(examples)
}

// Sample is Dataset with every true candidate and, drawn at random, so many
// false ones for each. The paper trains on two.
func (c *Candidates) Sample(falseForEach, seed int) (*data.Dataset, error) {
	if falseForEach < 1 {
		return nil, fmt.Errorf("the false candidates for each true one are %d, but must be at least 1", falseForEach)
	}
	examples, err := c.examples()
	if err != nil {
		return nil, err
	}
	return c.datasetOf(sampled(examples, falseForEach, seed))
}

func countTrue(examples []example) int {
	n := 0
	for _, e := range examples {
		n += e.class
	}
	return n
}

func sampled(examples []example, falseForEach, seedValue int) []example {
	masses, random := countTrue(examples), seed.New(seedValue, "false candidates")
	wanted, left := min(falseForEach, len(examples))*masses, len(examples)-masses
	return slices.DeleteFunc(slices.Clone(examples), func(e example) bool {
		if e.class == 1 {
			return false
		}
		left--
		if random.IntN(left+1) >= wanted {
			return true
		}
		wanted--
		return false
	})
}

func (c *Candidates) datasetOf(examples []example) (*data.Dataset, error) {
	if len(examples) == 0 {
		return nil, errors.New("there is no candidate to make a row of; use more images, or lower Threshold")
	}
	kept := []data.Column{{Name: "image"}, {Name: "x"}, {Name: "y"}, {Name: "score"}}
	p := data.Parts{Names: c.Names(), Classes: classNames(), Kept: kept}
	rows := make([]candidate, len(examples))
	for k, e := range examples {
		film := c.films.FilmAt(e.image)
		rows[k] = e.candidate
		p.Truth = append(p.Truth, e.class)
		p.Case = append(p.Case, film.Patient)
		p.Kept[0].Text = append(p.Kept[0].Text, film.Name)
		for j, value := range []float64{e.X, e.Y, e.Score} {
			p.Kept[j+1].Numbers = append(p.Kept[j+1].Numbers, value)
		}
	}
	p.Features = columnsOf(rows, len(c.names))
	return data.New(p)
}

func classNames() []string { return []string{"false", "mass"} }
