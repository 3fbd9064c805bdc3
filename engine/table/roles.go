package table

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/scan"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// A role is what a column is for. Its value is the option that gives it.
type role string

const (
	undecided role = ""
	truth     role = "Truth"
	cases     role = "Case"
	kept      role = "Keep"
	ignored   role = "Ignore"
	feature   role = "Features"
	category  role = "Categories"
)

// A loader turns a table's contents into a dataset.
type loader struct {
	*contents
	options Options
	names   []string
	roles   []role
	named   []bool  // an option gave the column its role by name, not by a pattern
	wanted  [][]int // the columns that fit each pattern in Features
	facts   []facts
	labels  map[int]column.Levels // of the columns that have been read as text

	missingIsGiven bool // the caller set the option Missing
	imputes        bool // features may have missing values

	caseIsSure bool       // the options named the Case, or its name means a patient
	likelyIDs  []likelyID // columns that look like IDs
}

// Facts are what a column's cells hold.
type facts struct {
	missing, words, numbers int
	fractional, infinite    bool
}

// dataset takes over the contents.
func (t *contents) dataset(ctx context.Context, options Options) (d *data.Dataset, err error) {
	missingIsGiven := options.Missing != ""
	if options.Missing, err = suggest.Choose("Missing", options.Missing, "error", "drop", "impute"); err != nil {
		return nil, err
	}
	if t.Len() == 0 || len(t.columns) == 0 {
		return nil, ErrNoRows
	}
	l := &loader{
		contents: t, options: options, names: column.Names(t.columns), labels: map[int]column.Levels{},
		roles: make([]role, len(t.columns)), named: make([]bool, len(t.columns)), missingIsGiven: missingIsGiven,
	}
	for j := range t.columns {
		l.facts = append(l.facts, factsOf(&t.columns[j]))
	}
	for _, step := range []func() error{
		l.assignNamed, l.checkReadable, l.applyOrders, l.assignRemembered, l.findTruth, l.findCase,
		l.assignRest, l.checkRepeats, l.handleMissing,
	} {
		if err := errors.Join(step(), ctx.Err()); err != nil {
			return nil, err
		}
	}
	if d, err = l.assemble(ctx); err != nil || options.Features == nil {
		return d, err
	}
	return d.NarrowedFrom(d, options.Features), nil
}

func factsOf(c *column.Column) (f facts) {
	f.fractional = slices.ContainsFunc(c.Numbers, func(x float64) bool { return x != math.Trunc(x) && !math.IsNaN(x) })
	f.numbers = len(c.Numbers)
	if len(c.Numbers) > 0 && scan.FirstNonFinite(c.Numbers) >= 0 {
		for _, x := range c.Numbers {
			if math.IsNaN(x) {
				f.numbers--
			}
			f.infinite = f.infinite || math.IsInf(x, 0)
		}
	}
	if f.missing = c.Len() - f.numbers; c.IsText() {
		f.missing = column.CountMissing(c)
	}
	if c.Kind == column.BoolKind { // it is "true" and "false" in a file
		f.numbers = 0
	}
	f.words = c.Len() - f.numbers - f.missing
	return f
}

// assignNamed gives the columns that the options name their roles. A pattern
// takes only the columns that no name, and no pattern before it, has taken.
func (l *loader) assignNamed() error {
	o := &l.options
	if o.Unlabelled && column.Named(o.Truth, l.names) == nil {
		o.Truth = ""
	}
	lists := []struct {
		role  role
		names []string
	}{
		{truth, []string{o.Truth}}, {cases, []string{o.Case}},
		{kept, o.Keep}, {ignored, o.Ignore}, {category, o.Categories}, {feature, o.Features},
	}
	for _, patterns := range []bool{false, true} {
		for _, list := range lists {
			for _, name := range list.names {
				isPattern := list.role != truth && list.role != cases && column.IsPattern(name, l.names)
				var err error
				if isPattern && patterns {
					err = l.assignPattern(name, list.role)
				} else if name != "" && !isPattern && !patterns {
					err = l.assignName(name, list.role)
				}
				if err != nil {
					return err
				}
			}
		}
	}
	l.caseIsSure = o.Case != ""
	return nil
}

func (l *loader) assignName(name string, r role) error {
	found := column.Named(name, l.names)
	if len(found) == 0 || len(found) > 1 && r != ignored {
		_, err := l.find(name)
		return err
	}
	for _, j := range found {
		switch had := l.roles[j]; {
		case had == undecided || had == r:
			l.roles[j], l.named[j] = r, true
		case had == category && r == feature:
		case (had == truth || had == cases) && (r == kept || r == ignored): // it is never a feature anyway
		default:
			return fmt.Errorf("column %q is named in both %s and %s; choose one", l.names[j], had, r)
		}
	}
	return nil
}

func (l *loader) assignPattern(pattern string, r role) error {
	found, err := column.Match("column", pattern, l.names)
	if r == feature {
		l.wanted = append(l.wanted, found)
		return err
	}
	for _, j := range found {
		if l.roles[j] == undecided {
			l.roles[j] = r
		}
	}
	return err
}

// find returns the only column with a name.
func (l *loader) find(name string) (int, error) {
	switch found := column.Named(name, l.names); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, fmt.Errorf("columns %d (%q) and %d (%q) could both be meant; name one, or rename the other",
			found[0]+1, l.names[found[0]], found[1]+1, l.names[found[1]])
	case l.headless:
		return 0, unknownWithoutHeader(name, len(l.columns))
	}
	return 0, suggest.Unknown("column", name, l.names)
}

// checkReadable refuses unreadable columns and repeated names, unless they are ignored.
func (l *loader) checkReadable() error {
	seen := map[string]int{}
	for j, name := range l.names {
		if l.roles[j] == ignored {
			continue
		}
		if fault := l.faults[j]; errors.Is(fault, errNoResult) {
			return fmt.Errorf("%w, or Ignore the column", fault)
		} else if errors.Is(fault, errNested) {
			return fmt.Errorf("%w; list it in Ignore", fault)
		} else if fault != nil && !l.columns[j].IsText() {
			return fault
		}
		if first, taken := seen[name]; taken {
			return fmt.Errorf("columns %d and %d are both named %q; rename one, give all their Names, or Ignore both",
				first+1, j+1, name)
		}
		seen[name] = j
	}
	return nil
}

// applyOrders gives each column in Order its order, and finds the columns of BI-RADS assessments.
func (l *loader) applyOrders() error {
	for j := range l.columns {
		if c := &l.columns[j]; !c.BIRADS {
			c.BIRADS = column.HoldsBIRADS(c)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.options.Order)) {
		j, err := l.find(name)
		if err != nil {
			return err
		}
		order := slices.Clone(l.options.Order[name])
		keys := make([]string, len(order))
		for k, label := range order {
			if keys[k] = column.LabelKey(label); slices.Index(keys, keys[k]) < k {
				return fmt.Errorf("%q is in the Order of %q twice", label, name)
			}
		}
		levels := l.levelsOf(j)
		for level, label := range levels.Names {
			if !slices.Contains(keys, column.LabelKey(label)) {
				return l.cellError(levels.FirstRow(level), j, fmt.Sprintf("holds %q, which is not in its Order; "+
					"add it there, or list it in MissingValues", shortened(label)))
			}
		}
		l.columns[j].Order = order
	}
	return nil
}

// assignRemembered gives the truth and the case of an earlier dataset their roles again,
// unless the options name others.
func (l *loader) assignRemembered() error {
	for remembered, r := range map[column.Role]role{column.Truth: truth, column.Case: cases} {
		var found []int
		for j := range l.columns {
			if l.columns[j].Role == remembered && (l.roles[j] == undecided || l.roles[j] == kept && r == cases) {
				found = append(found, j)
			}
		}
		if found != nil && !slices.Contains(l.roles, r) && (len(found) == 1 || r == cases) {
			l.roles[found[0]] = r
		}
	}
	l.caseIsSure = slices.Contains(l.roles, cases)
	return nil
}

// levelsOf reads a column as labels with one spelling each, once.
func (l *loader) levelsOf(j int) column.Levels {
	found, known := l.labels[j]
	if !known {
		if found = column.LevelsOf(&l.columns[j]); l.columns[j].Kind == column.TextKind {
			found = found.Fold()
		}
		l.labels[j] = found
	}
	return found
}

// assemble puts each column into the dataset, as its role asks.
func (l *loader) assemble(ctx context.Context) (*data.Dataset, error) {
	parts := data.Parts{Names: []string{}, Impute: l.imputes || l.options.Missing == "impute"}
	parts.Place(l.origin)
	for j, r := range l.roles {
		var err error
		switch r {
		case ignored:
		case feature:
			err = l.addFeature(&parts, j)
		default:
			err = l.addReadable(&parts, j)
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
	}
	if parts.Truth == nil {
		parts.Classes, parts.Truth = []string{data.NoTruth}, make([]int, l.Len())
	}
	if parts.Case == nil {
		parts.Case = l.copiesAsCases()
	}
	parts.Notes = l.notes
	return data.New(parts)
}

func (l *loader) addFeature(parts *data.Parts, j int) error {
	c := &l.columns[j]
	if l.facts[j].infinite {
		if row := slices.IndexFunc(c.Numbers, func(x float64) bool { return math.IsInf(x, 0) }); row >= 0 {
			return l.cellError(row, j, "is infinite, which no feature can be; correct it, "+
				"or list the column in Keep to use it as a score")
		}
	}
	parts.Names, parts.Features = append(parts.Names, c.Name), append(parts.Features, c.Numbers)
	return nil
}

func (l *loader) addReadable(parts *data.Parts, j int) (err error) {
	c := &l.columns[j]
	if c.Kind == column.TextKind {
		l.foldSpellings(c)
		c.Numbers = nil // those among its words
	}
	if c.Role == column.Truth && l.roles[j] != truth {
		c.Order = nil // that of its classes
	}
	switch l.roles[j] {
	case truth:
		l.rememberClasses(j)
		parts.Classes, parts.Truth, err = l.classes(j)
		c.Role, c.Order = column.Truth, nil
	case cases:
		c.Role, parts.Case = column.Case, column.Texts(c)
		l.noteSharedCases(j)
	case category:
		c.Role, err = column.Category, l.addIndicators(parts, j)
	default:
		c.Role = column.Kept
	}
	l.noteBIRADS(j)
	parts.Kept = append(parts.Kept, *c)
	return err
}
