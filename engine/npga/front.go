package npga

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Front is the result of npga: classifiers of which none beats another on the
// training data. As a Classifier, it scores a row by their vote.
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

// A Generation sums up the front at one stage of the search.
//
//cadxlab:type Generation
type Generation struct {
	Number  int // from 1
	Area    float64
	Members int
}

// A Performance is a set of operating points: a front's on other data, or at an
// earlier generation.
//
//cadxlab:type Performance
type Performance struct {
	Name     string
	Area     float64
	Points   []Point
	Classes  []string
	Counts   []int    // the rows in each class
	Joined   []int    // the Points that the curve passes through, in order
	HeldOut  bool     // for two classes, Area is under straight lines through Joined, not under a staircase
	Apparent bool     // the points are of rows that chose the members
	Notes    []string // on the rows, such as a category that training never saw
}

// objectives say how to read a cost.
type objectives struct {
	classes []string
	counts  []int
	unit    float64 // of complexity, or 0 unless that is an objective
}

func (o objectives) point(cost genetic.Point) Point {
	complexity := 0.0
	if o.unit > 0 {
		complexity = float64(cost[len(o.counts)]) / (1 / o.unit)
	}
	p := newPoint(cost[:], o.counts, complexity)
	p.Apparent = true
	return p
}

// performance describes training costs, which are in lexicographic order.
func (o objectives) performance(name string, costs []genetic.Point) *Performance {
	p := &Performance{Name: name, Area: staircase(costs, o.counts), Classes: slices.Clone(o.classes), Counts: slices.Clone(o.counts)}
	for _, cost := range costs {
		p.Points = append(p.Points, o.point(cost))
	}
	p.Joined, p.Apparent = o.steps(costs), true
	return p
}

// steps lists the costs that no other beats when complexity is left aside. With
// three classes it lists all.
func (o objectives) steps(costs []genetic.Point) (steps []int) {
	for i, cost := range costs {
		if i == 0 || len(o.counts) > 2 || cost[1] < costs[steps[len(steps)-1]][1] {
			steps = append(steps, i)
		}
	}
	return steps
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
	f.Points, f.History = clonePoints(f.Points), slices.Clone(f.History)
	f.Members = slices.Clone(f.Members)
	for i, m := range f.Members {
		f.Members[i] = m.clone()
	}
	return &f
}

func clonePoints(points []Point) []Point {
	points = slices.Clone(points)
	for i := range points {
		points[i].Accuracy = slices.Clone(points[i].Accuracy)
	}
	return points
}

// Named returns a copy with a name for legends.
func (p Performance) Named(name string) *Performance {
	p.Name = name
	p.Points, p.Joined = clonePoints(p.Points), slices.Clone(p.Joined)
	p.Classes, p.Counts = slices.Clone(p.Classes), slices.Clone(p.Counts)
	p.Notes = slices.Clone(p.Notes)
	return &p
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

// Test runs every member on other data. No member is chosen again there: Area
// joins them in their training order with straight lines, so that noise gives 0.5.
// If complexity was an objective, it joins those on the training staircase. For
// three classes it is that staircase's volume, with each corner at its member's new point.
// It refuses a mix of seen and unseen cases.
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
	p := &Performance{Name: f.Name, Classes: d.Classes(), Counts: d.Counts(), Joined: f.objectives.steps(f.costs), HeldOut: true}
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
		p.Area = carriedVolume(f.costs, p.Points)
	}
	return p, nil
}

// Binormal fits a binormal curve to the front's training points, through mock
// ratings that would give those points.
//
//	npga(simulate(Binormal{D: 2, A: 1}, 200, 1), Rules{}).Binormal()
func (f *Front) Binormal(ctx context.Context) (*roc.Curve, error) {
	p, err := f.Training()
	if err != nil {
		return nil, err
	}
	return p.Binormal(ctx)
}

// Binormal fits a binormal curve to the joined points, as fitPoints does.
func (p *Performance) Binormal(ctx context.Context) (*roc.Curve, error) {
	if err := CheckPerformance(p); err != nil {
		return nil, err
	}
	if len(p.Counts) > 2 {
		return nil, errors.New("a binormal curve is for two classes, but the front has three")
	}
	var fpf, tpf []float64
	for _, point := range p.path() {
		fpf, tpf = append(fpf, point.FPF), append(tpf, point.TPF)
	}
	curve, err := roc.FitPoints(ctx, fpf, tpf, p.Counts[0], p.Counts[1])
	if err != nil {
		return nil, err
	}
	curve.Name, curve.Apparent = p.Name, p.Apparent
	if p.Apparent {
		curve.Notes = append(curve.Notes, "The points are from the training rows, so the curve and its interval are optimistic; fit those of Test instead.")
	}
	return curve, nil
}

func (p *Performance) path() []Point {
	path := make([]Point, len(p.Joined))
	for i, at := range p.Joined {
		path[i] = p.Points[at]
	}
	return path
}

// At returns the most specific member whose training sensitivity is at least the given one.
//
//	npga(example("wdbc"), Rules{}).At(0.9)
func (f *Front) At(sensitivity float64) (*Member, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	if len(f.objectives.counts) > 2 {
		return nil, errors.New("three classes have no single sensitivity; choose a member with Best")
	}
	if !(sensitivity >= 0 && sensitivity <= 1) {
		return nil, fmt.Errorf("the sensitivity is %v, but must be between 0 and 1", sensitivity)
	}
	highest := 0.0
	for _, i := range f.objectives.steps(f.costs) {
		if highest = f.objectives.point(f.costs[i]).TPF; highest >= sensitivity-1e-12 {
			return f.Members[i].clone(), nil
		}
	}
	return nil, fmt.Errorf("no member reaches a sensitivity of %v; the highest is %.4g", sensitivity, highest)
}

// Best returns the member with the largest weighted sum of training accuracies.
// Give one weight a class, or none for equal weights.
func (f *Front) Best(weights ...float64) (*Member, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	classes := len(f.objectives.counts)
	if len(weights) == 0 {
		weights = slices.Repeat([]float64{1}, classes)
	}
	if len(weights) != classes || !(slices.Min(weights) >= 0 && slices.Max(weights) > 0) || math.IsInf(slices.Max(weights), 0) {
		return nil, fmt.Errorf("the weights are %v, but must be %d finite numbers, none negative and not all 0", weights, classes)
	}
	best, least := 0, math.Inf(1)
	for i, cost := range f.costs {
		loss := 0.0
		for k, weight := range weights {
			loss += weight * float64(cost[k]) / float64(f.objectives.counts[k])
		}
		if loss < least {
			best, least = i, loss
		}
	}
	return f.Members[best].clone(), nil
}

// Simpler returns the members whose complexity is at most the limit.
//
//	npga(example("wdbc"), Rules{}, NPGA{Complexity: true}).Simpler(2).At(0.9)
func (f *Front) Simpler(limit float64) (*Front, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	if f.objectives.unit == 0 {
		return nil, errors.New("complexity was not an objective; train with NPGA{Complexity: true}")
	}
	var members []*Member
	var costs []genetic.Point
	least := math.Inf(1)
	for i, cost := range f.costs {
		complexity := f.objectives.point(cost).Complexity
		if least = min(least, complexity); complexity <= limit+1e-12 {
			members, costs = append(members, f.Members[i].clone()), append(costs, cost)
		}
	}
	if members == nil {
		return nil, fmt.Errorf("no member has a complexity of %v or less; the lowest is %.4g", limit, least)
	}
	return newFront(fmt.Sprintf("%s, complexity ≤ %.4g", f.Name, limit), f.objectives, members, costs), nil
}

// Score gives each row the share of the members on the training staircase that
// call it abnormal. With three classes, Posterior holds the share for each.
func (f *Front) Score(ctx context.Context, d *data.Dataset) (data.Scores, error) {
	if err := f.check(); err != nil {
		return data.Scores{}, err
	}
	r, err := f.Members[0].read(d)
	if err != nil {
		return data.Scores{}, err
	}
	const blockRows = 1024
	voters, classes := f.objectives.steps(f.costs), len(f.objectives.counts)
	votes := make([]float64, d.Len()*classes)
	err = parallel.For(ctx, (d.Len()+blockRows-1)/blockRows, func(ctx context.Context, block int) error {
		first, end := block*blockRows, min((block+1)*blockRows, d.Len())
		part := rows{r.values[first*r.width : end*r.width], r.width, r.truth[first:end]}
		for _, voter := range voters {
			if err := f.Members[voter].eachClass(ctx, part, func(i, class int) { votes[(first+i)*classes+class]++ }); err != nil {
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
