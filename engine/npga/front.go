package npga

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Front is the result of npga: a set of classifiers, none of which is better than another in
// every class of the training data. It is a Classifier too, and scores a row by their vote.
//
//cadxlab:type Front
type Front struct {
	Name    string
	Area    float64      // under the staircase of Points; for three classes, the volume
	Points  []Point      // on the training data, by rising FPF
	Members []*Member    // one for each point
	History []Generation // one for each generation

	objectives objectives
	costs      []genetic.Point
	past       [][]genetic.Point // each generation's front
}

// A Generation summarises the front at one stage of the search.
//
//cadxlab:type Generation
type Generation struct {
	Number  int // from 1
	Area    float64
	Members int
}

// newFront gathers members, whose costs are in lexicographic order.
func newFront(name string, o objectives, members []*Member, costs []genetic.Point) *Front {
	p := o.performance(name, costs)
	return &Front{Name: name, Area: p.Area, Points: p.Points, Members: members, objectives: o, costs: costs}
}

func (f *Front) check() error {
	if f == nil || len(f.costs) == 0 || len(f.Members) != len(f.costs) {
		return errors.New("this front is empty or has lost members; make one with npga")
	}
	for _, m := range f.Members {
		if err := m.check(); err != nil {
			return err
		}
	}
	return nil
}

// Named returns a copy with a name for legends.
func (f Front) Named(name string) *Front {
	f.Name = name
	f.Points = clonePoints(f.Points)
	f.History = slices.Clone(f.History)
	f.Members = slices.Clone(f.Members)
	for i, m := range f.Members {
		f.Members[i] = m.clone()
	}
	return &f
}

// Training returns the front's points on its training data.
func (f *Front) Training() (*Performance, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	return f.objectives.performance(f.Name, f.costs), nil
}

// Generation returns the front as it stood at a generation, counted from 1.
func (f *Front) Generation(number int) (*Performance, error) {
	if f == nil || len(f.past) == 0 {
		return nil, errors.New("this front has no history; only a front straight from npga has one")
	}
	if number < 1 || number > len(f.past) {
		return nil, fmt.Errorf("there is no generation %d; they run from 1 to %d", number, len(f.past))
	}
	return f.objectives.performance(fmt.Sprintf("Generation %d", number), f.past[number-1]), nil
}

// Test runs every member on other data, and returns their operating points. It refuses
// a mix of training cases and new ones.
//
// No member is selected again on this data. Area is under the straight lines that join the
// members in their training order, so pure noise gives 0.5. If complexity was an objective,
// only the members on the training staircase are joined. For three classes, Area is the
// volume of that staircase with each corner moved to its member's new point.
//
//	front := npga(simulate(XOR{}, 200, 1), Linear{})
//	front.Test(simulate(XOR{}, 2000, 2)).Area
func (f *Front) Test(ctx context.Context, d *data.Dataset) (*Performance, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	r, err := f.Members[0].readLabelled(d)
	if err != nil {
		return nil, err
	}
	p := &Performance{
		Name:    f.Name,
		Classes: d.Classes(),
		Counts:  d.Counts(),
		Joined:  f.objectives.steps(f.costs),
		HeldOut: true,
	}
	p.Notes = f.Members[0].inputs.Notes(d)
	if p.Apparent, err = data.AllSeen(f.Members[0].seen.Rows(d), "front"); err != nil {
		return nil, err
	}
	p.Points, err = parallel.Map(ctx, len(f.Members), func(ctx context.Context, i int) (Point, error) {
		return f.Members[i].test(ctx, r, p.Counts, p.Apparent)
	})
	if err != nil {
		return nil, err
	}
	if len(p.Counts) == 2 {
		p.Area = joinedArea(p.path())
	} else {
		p.Area = heldOutVolume(f.costs, p.Points)
	}
	return p, nil
}

// Binormal fits a binormal curve to the front's training points, as fitPoints does.
//
//	npga(simulate(Binormal{D: 2, A: 1}, 200, 1), Rules{}).Binormal()
func (f *Front) Binormal(ctx context.Context) (*roc.Curve, error) {
	p, err := f.Training()
	if err != nil {
		return nil, err
	}
	return p.Binormal(ctx)
}

// Score gives each row the fraction of the members on the training staircase that
// call it abnormal. With three classes, Posterior holds the fraction for each class.
func (f *Front) Score(ctx context.Context, d *data.Dataset) (data.Scores, error) {
	if err := f.check(); err != nil {
		return data.Scores{}, err
	}
	r, err := f.Members[0].read(d)
	if err != nil {
		return data.Scores{}, err
	}
	const blockRows = 1024
	voters := f.objectives.steps(f.costs)
	classes := len(f.objectives.counts)
	votes := make([]float64, d.Len()*classes)
	err = parallel.For(ctx, (d.Len()+blockRows-1)/blockRows, func(ctx context.Context, block int) error {
		first := block * blockRows
		end := min((block+1)*blockRows, d.Len())
		part := rows{r.values[first*r.width : end*r.width], r.width, r.truth[first:end]}
		for _, voter := range voters {
			vote := func(i, class int) { votes[(first+i)*classes+class]++ }
			if err := f.Members[voter].eachClass(ctx, part, vote); err != nil {
				return err
			}
		}
		return nil
	})
	for i := range votes {
		votes[i] /= float64(len(voters))
	}
	if err != nil {
		return data.Scores{}, err
	}
	s, err := f.Members[0].blankScores(d)
	for i := range s.Value {
		s.Value[i] = votes[i*classes+1]
		if classes > 2 {
			s.Posterior = append(s.Posterior, slices.Clip(votes[i*classes:(i+1)*classes]))
		}
	}
	return s, err
}
