package froc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/table"
)

// A RatingTable describes tables of rated marks and of lesions. A column need not
// be named if it has the field's own name, or that and "ID".
//
//cadxlab:options RatingTable
type RatingTable struct {
	Case string // in both tables: the image or examination
	// Lesion is in both tables, and names a lesion within its case. For a false mark or a normal case it is
	// 0, empty, "-", "none" or "normal".
	Lesion string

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
	name     string
	cases    []image // with every lesion unmarked
	marks    []rated
	factors  []factor
	readings []session
}

type rated struct {
	row    int // among all the marks that were loaded
	image  int
	lesion int // -1 for a false mark
	score  float64
}

// A factor is a column, such as the reader, whose values must not be pooled.
type factor struct {
	name     string
	isReader bool
	values   []string // one per mark
}

// A session is one reader's reading under one treatment, which may have no marks.
type session struct {
	values []string // one per factor
	read   []bool   // one per case; nil if all were read
}

type place struct{ image, lesion string }

// LoadRatings reads a free-response study from two tables. The marks have a row
// for each mark: its case, its lesion (0 for a false mark), its rating and perhaps
// a reader and a treatment. The truth has a row for each lesion, marked or not,
// and one with lesion 0 for each normal case. For a JAFROC workbook, with its sheets TP, FP
// and Truth, give its name twice. Choose one reader and treatment with Where, and pass the result to froc.
//
//	marks, truth := tempFile("marks.csv"), tempFile("truth.csv")
//	os.WriteFile(truth, []byte("case,lesion\n1,0\n2,1\n"), 0o644)
//	os.WriteFile(marks, []byte("reader,case,lesion,rating\nA,1,0,2\nA,2,1,5\nB,1,0,4\n"), 0o644)
//	froc(loadRatings(marks, truth).Where("reader", "A")).WeightedAFROC
//
//cadxlab:verb loadRatings
func LoadRatings(ctx context.Context, marksPath, truthPath string, options RatingTable) (*Ratings, error) {
	workbook, err := findJAFROC(ctx, marksPath, truthPath, &options)
	if err != nil {
		return nil, err
	}
	truth, err := readPlaces(ctx, truthPath, options.TruthLayout, options, "Lesion")
	if err != nil {
		return nil, err
	}
	l := &ratingsLoader{Ratings: new(Ratings), options: options, truth: truth}
	if l.known, err = l.readTruth(truth, options); err != nil {
		return nil, err
	}
	if workbook != nil {
		err = l.readJAFROC(ctx, marksPath, workbook)
	} else {
		err = l.readTable(ctx, marksPath)
	}
	if err != nil {
		return nil, err
	}
	return l.Ratings, nil
}

// A ratingsLoader adds tables of marks to ratings that have their cases.
type ratingsLoader struct {
	*Ratings
	options RatingTable
	truth   *placeRows
	known   map[place]rated
}

func (l *ratingsLoader) readTable(ctx context.Context, path string) error {
	marks, err := readPlaces(ctx, path, l.options.Layout, l.options, "Lesion")
	if err != nil {
		return err
	}
	rating := marks.find("Rating", l.options.Rating, "rating", "score", "tprating", "llrating")
	if err := l.addMarks(marks, rating); err != nil {
		return err
	}
	isFalse := func(mark rated) bool { return mark.lesion < 0 }
	if name := marks.Names()[rating]; isTrueMarkRating(name) && !slices.ContainsFunc(l.marks, isFalse) {
		return fmt.Errorf("%s: column %q rates only true marks, as JAFROC's sheet TP does, "+
			"and there is no sheet FP of "+
			"false marks; give the whole workbook, "+
			"or one table that has the false marks too, with lesion 0", path, name)
	}
	listed := map[string]bool{}
	for _, mark := range l.marks {
		values := l.valuesOf(mark)
		if key := strings.Join(values, "\x00"); !listed[key] {
			listed[key], l.readings = true, append(l.readings, session{values: values})
		}
	}
	return nil
}

func (r *Ratings) valuesOf(mark rated) []string {
	values := make([]string, len(r.factors))
	for k, f := range r.factors {
		values[k] = f.values[mark.row]
	}
	return values
}

// factorColumns returns a table's columns of treatments and of readers, or -1.
func (r *placeRows) factorColumns(o RatingTable) (treatment, reader int) {
	treatment = r.find("", o.Treatment, "treatment", "treatmentid", "modality", "modalityid")
	return treatment, r.find("", o.Reader, "reader", "readerid")
}

// addMarks adds a table's rows, whose ratings are in the given column.
func (l *ratingsLoader) addMarks(marks *placeRows, rating int) error {
	scores := marks.filledNumbers(rating)
	var factors []factor
	treatment, reader := marks.factorColumns(l.options)
	for _, column := range []int{treatment, reader} {
		if values := marks.text(column, marks.Labels); column >= 0 {
			factors = append(factors, factor{name: marks.Names()[column], isReader: column == reader, values: values})
		}
	}
	if marks.err != nil {
		return marks.err
	}
	if err := l.addFactors(factors); err != nil {
		return fmt.Errorf("%s: %w", marks.path, err)
	}
	for row, p := range marks.places {
		mark, isKnown := l.known[p]
		if _, hasCase := l.known[place{image: p.image}]; !hasCase {
			return marks.CellError(row, marks.caseColumn,
				"holds %q, which is not a case in %s; "+
					"list every case there, a normal one with lesion 0", p.image, l.truth.path)
		}
		if !isKnown {
			return marks.CellError(row, marks.lesionColumn,
				"holds %q, but case %q has no such lesion in %s", p.lesion, p.image, l.truth.path)
		}
		mark.row, mark.score = len(l.marks), scores[row]
		l.marks = append(l.marks, mark)
	}
	return nil
}

// addFactors adds one more table's readers and treatments, spelt as the first table has them.
func (l *ratingsLoader) addFactors(factors []factor) error {
	if len(l.marks) == 0 {
		l.factors = factors
		return nil
	}
	if !slices.EqualFunc(factors, l.factors, func(a, b factor) bool { return a.isReader == b.isReader }) {
		return errors.New("the sheets of true and of false marks must have the same columns of readers and treatments")
	}
	for k, f := range factors {
		both := frame.Text(f.name, append(l.factors[k].values, f.values...))
		l.factors[k].values = column.LevelsOf(&both).Fold().Text()
	}
	return nil
}

// placeRows is a table whose rows each name a case and perhaps a lesion.
type placeRows struct {
	reader
	caseColumn, lesionColumn int
	places                   []place
}

// readPlaces reads a table. The option that names its column of lesions is "" if it need have none.
func readPlaces(
	ctx context.Context, path string, layout table.Layout, o RatingTable, lesionOption string,
) (*placeRows, error) {
	sheet, err := table.Read(ctx, path, layout, cmp.Or(o.Case, "case"), cmp.Or(o.Lesion, "lesion"), "caseid",
		"lesionid")
	if err != nil {
		return nil, err
	}
	r := &placeRows{reader: reader{Sheet: sheet, path: path}, lesionColumn: -1}
	r.caseColumn = r.find("Case", o.Case, "case", "caseid")
	if lesionOption != "" {
		r.lesionColumn = r.find(lesionOption, o.Lesion, "lesion", "lesionid")
	}
	cases := r.text(r.caseColumn, r.Keys)
	if r.err != nil {
		return nil, r.err
	}
	lesions := make([]string, len(cases))
	if r.lesionColumn >= 0 {
		lesions, err = r.Keys(r.lesionColumn)
	}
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
			return nil, truth.CellError(row, truth.lesionColumn,
				"repeats case %q; a case has one row for each lesion, or else one with lesion 0", p.image)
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

// Values returns the readers or the treatments, in order of appearance. A reader who made no mark is among them
// if a JAFROC workbook shows that they read.
func (r *Ratings) Values(column string) ([]string, error) {
	k, err := r.factor(column)
	if err != nil {
		return nil, err
	}
	return r.values(k), nil
}

// factor returns a factor's position. It may also be called "reader", "treatment" or "modality".
func (r *Ratings) factor(name string) (int, error) {
	if err := r.check(); err != nil {
		return 0, err
	}
	k, err := data.FindName("reader or treatment column", name, r.Factors())
	usual, unknown := data.FindName("", name, []string{"reader", "treatment", "modality"})
	if err != nil && unknown == nil {
		if k := slices.IndexFunc(r.factors, func(f factor) bool { return f.isReader == (usual == 0) }); k >= 0 {
			return k, nil
		}
	}
	return k, err
}

func (r *Ratings) values(factor int) (values []string) {
	for _, s := range r.readings {
		if !slices.Contains(values, s.values[factor]) {
			values = append(values, s.values[factor])
		}
	}
	return values
}

// Where returns the marks of one reader or one treatment, with all the cases that were read.
func (r *Ratings) Where(column, value string) (*Ratings, error) {
	j, err := r.factor(column)
	if err != nil {
		return nil, err
	}
	f, values := r.factors[j], r.values(j)
	k, err := data.Find(f.name, value, values)
	if err != nil {
		return nil, err
	}
	chosen := *r
	chosen.name = strings.TrimPrefix(r.name+", "+f.name+" "+values[k], ", ")
	chosen.marks = slices.DeleteFunc(slices.Clone(r.marks), func(m rated) bool { return f.values[m.row] != values[k] })
	chosen.readings = slices.DeleteFunc(slices.Clone(r.readings), func(s session) bool {
		return s.values[j] != values[k]
	})
	return &chosen, nil
}

// wasRead reports whether any of the readings included a case.
func (r *Ratings) wasRead(image int) bool {
	return r.readings == nil || slices.ContainsFunc(r.readings, func(s session) bool {
		return s.read == nil || s.read[image]
	})
}

// String counts the marks, lesions and cases, and lists the readers and treatments.
func (r *Ratings) String() string {
	if r.check() != nil {
		return "no ratings"
	}
	cases, lesions := 0, 0
	for i, im := range r.cases {
		if r.wasRead(i) {
			cases, lesions = cases+1, lesions+len(im.lesions)
		}
	}
	parts := []string{fmt.Sprintf("%d rated marks on %d cases with %d lesions", len(r.marks), cases, lesions)}
	for k, f := range r.factors {
		parts = append(parts, f.name+" "+strings.Join(r.values(k), ", "))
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
	for k, f := range r.factors {
		if values := r.values(k); len(values) > 1 {
			return nil, fmt.Errorf("the marks have %d values of %s, which cannot be pooled; "+
				"choose one, as in .Where(%[2]q, %q)", len(values), f.name, values[0])
		}
	}
	c.Name, c.Hit = r.name, "as the table of marks says"
	images, marks := make([]image, 0, len(r.cases)), make([][]rated, len(r.cases))
	for _, mark := range r.marks {
		marks[mark.image] = append(marks[mark.image], mark)
	}
	for i, im := range r.cases {
		if !r.wasRead(i) {
			continue
		}
		im.lesions = slices.Clone(im.lesions)
		for _, mark := range best(marks[i], c.MaxMarks, func(m rated) float64 { return m.score }) {
			if im.marks++; mark.lesion < 0 {
				im.falseMarks = append(im.falseMarks, mark.score)
			} else {
				im.lesions[mark.lesion].score = higher(im.lesions[mark.lesion].score, mark.score)
			}
		}
		images = append(images, im)
	}
	return images, nil
}
