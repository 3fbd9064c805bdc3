package stdlib

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:plot
func plotMarks(ctx context.Context, m *mammogram.Marks) (*figure.Chart, error) {
	if err := m.Check(); err != nil {
		return nil, err
	}
	return filmPanels(ctx, m.Films, m.ByImage, func(i, j int) int {
		a, b := m.ByImage[i], m.ByImage[j]
		if len(a) == 0 || len(b) == 0 {
			return cmp.Compare(len(b), len(a))
		}
		return cmp.Compare(b[0].Score, a[0].Score)
	})
}

//cadxlab:show
func showMarks(ctx context.Context, m *mammogram.Marks) (view.Page, error) {
	const listed = 10
	table, err := m.Table()
	if err == nil {
		table, err = table.Sort("score")
	}
	if err != nil {
		return nil, err
	}
	highest := firstRows(table.Reverse(), listed)
	count := fmt.Sprintf("%d, or %.3g per image", m.Len(), float64(m.Len())/float64(m.Films.Len()))
	legend := "Marks are red, true masses green and other findings blue. "
	if m.Films.Len() > filmsShown {
		legend += "These images have the highest scores; Select shows others. "
	}
	heading, notes := cmp.Or(m.Name, "Marks"), slices.Clone(m.Notes)
	if apparent, mixed := m.Apparent(); apparent {
		heading, notes = heading+" (apparent)", append(notes, mammogram.ApparentNote)
	} else if mixed != nil {
		notes = append(notes, "These marks cannot be scored: "+mixed.Error()+".")
	}
	page := view.Page{
		view.Heading(heading), append(filmFigures(m.Films), [2]string{"Marks", count}),
		filmsOrWhyNot(plotMarks(ctx, m)), highest, leftOutTable(m.Films),
	}
	return append(page, notesOf(notes), view.Note(legend+researchOnly)), ctx.Err()
}

// saveMarks writes COCO's results to a .json file, and otherwise a table with the outlines.
//
//cadxlab:save
func saveMarks(ctx context.Context, path string, m *mammogram.Marks) error {
	if strings.EqualFold(filepath.Ext(path), ".json") {
		return mammogram.SaveCOCO(path, m)
	}
	table, err := m.WholeTable()
	if err != nil {
		return err
	}
	return frame.Save(ctx, path, table)
}

//cadxlab:show
func showPrecision(_ context.Context, p *froc.Precision) (view.Page, error) {
	table, err := p.Table()
	if err != nil {
		return nil, err
	}
	method := "Boxes are matched as COCO matches them, and classes are pooled."
	if p.Classes != nil {
		method = "Boxes are matched as COCO matches them. The figures are means over: " +
			strings.Join(p.Classes, ", ") + "."
	}
	page := view.Page{view.Heading(cmp.Or(p.Name, "Average precision")), firstRows(table, table.Len())}
	return append(page, notesOf(p.Notes), view.Note(method)), nil
}
