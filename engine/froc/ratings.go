package froc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/table"
)

// A RatingTable describes tables of rated marks and of lesions. A column need not
// be named if it has the field's own name, or that and "ID".
//
//cadxlab:options RatingTable
type RatingTable struct {
	Case   string // in both tables: the image or examination
	Lesion string // in both: a lesion within its case; 0, empty, "-", "none" or "normal" for a false mark, or a normal case

	Rating    string // of the marks; higher is more suspicious
	Reader    string // of the marks, optional
	Treatment string // of the marks, optional

	Weight  string // of the truth, optional: a lesion's importance within its case
	Patient string // of the truth, optional: who has several cases

	Layout, TruthLayout table.Layout
}

// Ratings are marks that have been matched to lesions already, as in a reader study.
//
//cadxlab:type Ratings
type Ratings struct {
	name    string
	cases   []image // with every lesion unmarked
	marks   []rated
	factors []factor
}

type rated struct {
	row    int // in the table
	image  int
	lesion int // -1 for a false mark
	score  float64
}

// A factor is a column, such as the reader, whose values must not be pooled.
type factor struct {
	name   string
	values []string // a row of the table
}

type place struct{ image, lesion string }

// LoadRatings reads a free-response study from two tables. The marks have a row
// for each mark: its case, its lesion (0 for a false mark), its rating and perhaps
// a reader and a treatment. The truth has a row for each lesion, marked or not,
// and one with lesion 0 for each normal case. Choose one reader and treatment with
// Where, and pass the result to froc.
//
//	os.WriteFile("truth.csv", []byte("case,lesion\n1,0\n2,1\n"), 0o644)
//	os.WriteFile("marks.csv", []byte("reader,case,lesion,rating\nA,1,0,2\nA,2,1,5\nB,1,0,4\n"), 0o644)
//	froc(loadRatings("marks.csv", "truth.csv").Where("reader", "A")).WeightedAFROC
//
//cadxlab:verb loadRatings
func LoadRatings(ctx context.Context, marksPath, truthPath string, options RatingTable) (*Ratings, error) {
	ratings := new(Ratings)
	truth, err := readPlaces(ctx, truthPath, options.TruthLayout, options)
	if err != nil {
		return nil, err
	}
	known, err := ratings.readTruth(truth, options)
	if err != nil {
		return nil, err
	}
	marks, err := readPlaces(ctx, marksPath, options.Layout, options)
	if err != nil {
		return nil, err
	}
	scores := marks.filledNumbers(marks.find("Rating", options.Rating, "rating", "score"))
	for _, column := range []int{
		marks.find("", options.Treatment, "treatment", "treatmentid", "modality", "modalityid"), marks.find("", options.Reader, "reader", "readerid"),
	} {
		if values := marks.text(column, marks.Labels); column >= 0 {
			ratings.factors = append(ratings.factors, factor{marks.Names()[column], values})
		}
	}
	if marks.err != nil {
		return nil, marks.err
	}
	ratings.marks = make([]rated, 0, len(marks.places))
	for row, p := range marks.places {
		mark, isKnown := known[p]
		if !isKnown {
			if _, hasCase := known[place{image: p.image}]; !hasCase {
				return nil, marks.CellError(row, marks.caseColumn, "holds %q, which is not a case in %s; list every case there, a normal one with lesion 0", p.image, truthPath)
			}
			return nil, marks.CellError(row, marks.lesionColumn, "holds %q, but case %q has no such lesion in %s", p.lesion, p.image, truthPath)
		}
		mark.row, mark.score = row, scores[row]
		ratings.marks = append(ratings.marks, mark)
	}
	return ratings, nil
}

// placeRows is a table whose rows each name a case and perhaps a lesion.
type placeRows struct {
	reader
	caseColumn, lesionColumn int
	places                   []place
}

func readPlaces(ctx context.Context, path string, layout table.Layout, o RatingTable) (*placeRows, error) {
	sheet, err := table.Read(ctx, path, layout, cmp.Or(o.Case, "case"), cmp.Or(o.Lesion, "lesion"))
	if err != nil {
		return nil, err
	}
	r := &placeRows{reader: reader{Sheet: sheet, path: path}}
	r.caseColumn, r.lesionColumn = r.find("Case", o.Case, "case", "caseid"), r.find("Lesion", o.Lesion, "lesion", "lesionid")
	cases := r.text(r.caseColumn, r.Keys)
	if r.err != nil {
		return nil, r.err
	}
	lesions, err := r.Keys(r.lesionColumn)
	r.places = make([]place, 0, len(lesions))
	for row, lesion := range lesions {
		if slices.Contains([]string{"0", "-", "none", "normal"}, lesion) {
			lesion = ""
		}
		r.places = append(r.places, place{cases[row], lesion})
	}
	return r, err
}

// readTruth lists the cases, and returns where each case and lesion is among them.
func (r *Ratings) readTruth(truth *placeRows, o RatingTable) (map[place]rated, error) {
	weightColumn, patientColumn := truth.find("", o.Weight, "weight"), truth.find("", o.Patient, "patient", "patientid")
	weights, patients := truth.numbers(weightColumn), truth.text(patientColumn, truth.Labels)
	if truth.err != nil {
		return nil, truth.err
	}
	known := make(map[place]rated, 2*len(truth.places))
	r.cases = make([]image, 0, len(truth.places))
	for row, p := range truth.places {
		patient, weight := p.image, 0.0
		if patients != nil {
			patient = patients[row]
		}
		if weights != nil {
			weight = weights[row]
		}
		whole, seen := known[place{image: p.image}]
		if !seen {
			whole = rated{image: len(r.cases), lesion: -1}
			known[place{image: p.image}], r.cases = whole, append(r.cases, image{name: p.image, patient: patient})
		}
		im := &r.cases[whole.image]
		_, repeated := known[p]
		switch {
		case seen && (repeated || len(im.lesions) == 0):
			return nil, truth.CellError(row, truth.lesionColumn, "repeats case %q; a case has one row for each lesion, or else one with lesion 0", p.image)
		case im.patient != patient:
			return nil, truth.CellError(row, patientColumn, "gives case %q a second patient", p.image)
		case p.lesion == "":
		case !(weight >= 0) || math.IsInf(weight, 0):
			return nil, truth.CellError(row, weightColumn, "must hold a weight of 0 or more")
		default:
			known[p] = rated{image: whole.image, lesion: len(im.lesions)}
			im.lesions = append(im.lesions, lesion{math.NaN(), weight})
		}
	}
	for i := range r.cases {
		r.cases[i].shareWeight()
	}
	return known, nil
}

// shareWeight scales the lesions' weights to add up to 1. If all are 0 they become equal.
func (im *image) shareWeight() {
	var weights []float64
	total := 0.0
	for _, l := range im.lesions {
		total += l.weight
	}
	for k := range im.lesions {
		l := &im.lesions[k]
		if l.weight /= total; total == 0 {
			l.weight = 1 / float64(len(im.lesions))
		}
		weights = append(weights, l.weight)
	}
	slices.Sort(weights)
	im.truth = fmt.Sprintf("%.9g", weights)
}

func (r *Ratings) check() error {
	if r == nil || len(r.cases) == 0 {
		return errors.New("the ratings have no cases; read them with loadRatings")
	}
	return nil
}

// Factors returns the names of the treatment and reader columns that the marks have.
func (r *Ratings) Factors() (names []string) {
	for k := 0; r != nil && k < len(r.factors); k++ {
		names = append(names, r.factors[k].name)
	}
	return names
}

// Values returns the readers or the treatments that the marks have, in order of appearance.
func (r *Ratings) Values(column string) ([]string, error) {
	f, err := r.factor(column)
	if err != nil {
		return nil, err
	}
	return r.values(f), nil
}

func (r *Ratings) factor(column string) (factor, error) {
	k, err := data.Find("reader or treatment column", column, r.Factors())
	if err = cmp.Or(r.check(), err); err != nil {
		return factor{}, err
	}
	return r.factors[k], nil
}

func (r *Ratings) values(f factor) (values []string) {
	seen := map[string]bool{}
	for _, mark := range r.marks {
		if value := f.values[mark.row]; !seen[value] {
			seen[value], values = true, append(values, value)
		}
	}
	return values
}

// Where returns the marks of one reader or one treatment, with all the cases.
func (r *Ratings) Where(column, value string) (*Ratings, error) {
	f, err := r.factor(column)
	if err != nil {
		return nil, err
	}
	values := r.values(f)
	k, err := data.Find(f.name, value, values)
	if err != nil {
		return nil, err
	}
	chosen := *r
	chosen.name = strings.TrimPrefix(r.name+", "+f.name+" "+values[k], ", ")
	chosen.marks = slices.DeleteFunc(slices.Clone(r.marks), func(m rated) bool { return f.values[m.row] != values[k] })
	return &chosen, nil
}

// String counts the marks, lesions and cases, and lists the readers and treatments.
func (r *Ratings) String() string {
	if r.check() != nil {
		return "no ratings"
	}
	lesions := 0
	for _, im := range r.cases {
		lesions += len(im.lesions)
	}
	parts := []string{fmt.Sprintf("%d rated marks on %d cases with %d lesions", len(r.marks), len(r.cases), lesions)}
	for _, f := range r.factors {
		parts = append(parts, f.name+" "+strings.Join(r.values(f), ", "))
	}
	return strings.Join(parts, "; ")
}

func (c *Curve) judgeRatings(r *Ratings, o Options) ([]image, error) {
	if err := r.check(); err != nil {
		return nil, err
	}
	if o.Hit != "" || o.Overlap != 0 || o.DistanceMM != 0 {
		return nil, errors.New("rated marks are matched to lesions already, so they take no Hit rule")
	}
	for _, f := range r.factors {
		if values := r.values(f); len(values) > 1 {
			return nil, fmt.Errorf("the marks have %d values of %s, which cannot be pooled; choose one, as in .Where(%[2]q, %q)", len(values), f.name, values[0])
		}
	}
	c.Name, c.Hit = r.name, "as the table of marks says"
	images, marks := slices.Clone(r.cases), make([][]rated, len(r.cases))
	for _, mark := range r.marks {
		marks[mark.image] = append(marks[mark.image], mark)
	}
	for i := range images {
		im := &images[i]
		im.lesions = slices.Clone(im.lesions)
		for _, mark := range best(marks[i], c.MaxMarks, func(m rated) float64 { return m.score }) {
			if im.marks++; mark.lesion < 0 {
				im.falseMarks = append(im.falseMarks, mark.score)
			} else {
				im.lesions[mark.lesion].score = higher(im.lesions[mark.lesion].score, mark.score)
			}
		}
	}
	return images, nil
}
