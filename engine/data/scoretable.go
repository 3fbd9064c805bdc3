package data

import (
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/frame"
)

// Table returns a row per score: its case, truth and score, any class probabilities and fold, whether
// the classifier has seen it, and the kept columns of the dataset that was scored. To analyse the scores
// again later, save the scores themselves, which stores all that their intervals need.
//
//	example("wdbc").Scores("mean radius").Table()
func (s Scores) Table() (*frame.Frame, error) {
	own, kept, err := s.Columns()
	if err != nil {
		return nil, err
	}
	columns := own
	for _, c := range kept {
		j := slices.Index(column.Names(own), c.Name)
		if j >= 0 && sameLabels(&c, &own[j]) {
			continue
		}
		if j >= 0 {
			c.Name = column.Unused(c.Name, slices.Concat(column.Names(columns), column.Names(kept)))
		}
		c.Role = column.Kept
		columns = append(columns, c)
	}
	table, err := frame.New(columns...)
	if err != nil || s.Source == "" || s.Row == nil {
		return table, err
	}
	origin := frame.Origin{Source: s.Source, Sources: slices.Clone(s.Sources), Row: slices.Clone(s.Row)}
	return table.WithOrigin(origin), nil
}

// Columns returns copies of the scores' own columns, and the kept columns of their rows.
//
//cadxlab:hide
func (s Scores) Columns() (own, kept []Column, err error) {
	if err := s.CheckValues(); err != nil {
		return nil, nil, err
	}
	p := Parts{Truth: s.Truth, Classes: slices.Clone(s.Classes)}
	if err := p.fillClasses(); err != nil {
		return nil, nil, err
	}
	if s.Case != nil {
		own = append(own, Column{Name: "case", Kind: column.TextKind, Text: slices.Clone(s.Case), Role: column.Case})
	}
	if !IsUnlabelled(p.Classes) {
		own = append(own, classColumn("truth", p.Classes, s.Truth))
	}
	own = append(own, frame.Numbers("score", slices.Clone(s.Value)))
	for class := 0; s.Posterior != nil && class < len(p.Classes); class++ {
		c := frame.Numbers(fmt.Sprintf("P(%s)", p.Classes[class]), make([]float64, s.Len()))
		if class == 0 && IsUnlabelled(p.Classes) {
			c.Name = "P(reference)"
		}
		for i, row := range s.Posterior {
			if len(row) != len(p.Classes) {
				return nil, nil, fmt.Errorf("row %d has %d probabilities for %d classes", i+1, len(row), len(p.Classes))
			}
			c.Numbers[i] = row[class]
		}
		own = append(own, c)
	}
	if v := s.Validation; v != nil {
		folds := frame.Ints("fold", v.Fold)
		for i := range folds.Numbers {
			folds.Numbers[i]++
		}
		own = append(own, folds)
	}
	if s.Seen != nil {
		own = append(own, frame.Bools("seen", s.Seen))
	}
	if rows := s.Rows(); rows != nil {
		kept = rows.kept()
	}
	return own, kept, nil
}

// Where returns the scores of the rows whose column holds one of the values. The column is any of the
// dataset that was scored, or one of Table's. Cases and folds stay, so the intervals are still valid.
//
//	data := example("wdbc").Table().Cut("size", "mean radius", 14).Dataset(Table{Keep: []string{"size"}})
//	roc(data.Scores("mean texture").Where("size", "under 14"))
func (s Scores) Where(name string, values ...string) (Scores, error) {
	return s.filter(name, values, true)
}

// Except returns the scores of the rows whose column holds none of the values.
func (s Scores) Except(name string, values ...string) (Scores, error) {
	return s.filter(name, values, false)
}

func (s Scores) filter(name string, values []string, keep bool) (Scores, error) {
	columns, _, err := s.Columns()
	if err != nil {
		return Scores{}, err
	}
	if rows := s.Rows(); rows != nil {
		theirs := slices.Clip(rows.table.Columns())
		names := column.Names(theirs)
		isHidden := func(c Column) bool { return column.Named(c.Name, names) != nil }
		columns = append(theirs, slices.DeleteFunc(columns, isHidden)...)
	}
	j, err := FindName("column", name, column.Names(columns))
	if err != nil {
		return Scores{}, err
	}
	rows, err := rowsHolding(&columns[j], values, keep)
	if err != nil {
		return Scores{}, err
	}
	return s.Subset(rows), nil
}
