package stdlib

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

//cadxlab:plot
func plotImage(ctx context.Context, image *mammogram.Image) (*figure.Chart, error) {
	return imageChart(ctx, image)
}

//cadxlab:show
func showImage(ctx context.Context, image *mammogram.Image) (view.Page, error) {
	chart, err := imageChart(ctx, image)
	if err != nil {
		return nil, err
	}
	return view.Page{view.Chart(chart), view.Figures{
		{"Size", fmt.Sprintf("%d by %d pixels of %v mm", image.Width, image.Height, image.PixelMM)},
		{"Grey levels", view.Interval(slices.Min(image.Pixels), slices.Max(image.Pixels))},
		{"Known masses", strconv.Itoa(len(image.Lesions))},
	}}, nil
}

//cadxlab:plot
func plotFilms(ctx context.Context, films *mammogram.Films) (*figure.Chart, error) {
	if err := films.Check(); err != nil {
		return nil, err
	}
	return filmPanels(ctx, films, nil, cmp.Compare)
}

func filmFigures(films *mammogram.Films) view.Figures {
	masses := "unknown: no truth was given"
	if films.HasTruth() {
		masses = strconv.Itoa(films.Masses())
	}
	return view.Figures{
		{"Images", strconv.Itoa(films.Len())},
		{"Patients", strconv.Itoa(films.Patients())},
		{"Masses", masses},
	}
}

func leftOutTable(films *mammogram.Films) view.Block {
	table := view.Table{Header: []string{"left out", "because"}}
	for _, out := range films.LeftOut() {
		table.Rows = append(table.Rows, []string{out.Name, out.Reason})
	}
	if table.Rows == nil {
		return nil
	}
	return table
}

//cadxlab:show
func showFilms(ctx context.Context, films *mammogram.Films) (view.Page, error) {
	if err := films.Check(); err != nil {
		return nil, err
	}
	var sizes []float64
	others := 0
	for _, film := range films.List() {
		sizes, others = append(sizes, film.PixelMM), others+len(film.Ignored)
	}
	figures, size := filmFigures(films), fmt.Sprint(sizes[0])
	if slices.Min(sizes) != slices.Max(sizes) {
		size = view.Interval(slices.Min(sizes), slices.Max(sizes))
	}
	if others > 0 {
		figures = append(figures, [2]string{"Other findings", strconv.Itoa(others)})
	}
	figures = append(figures, [2]string{"Pixel size", size + " mm"})
	pictures := filmsOrWhyNot(plotFilms(ctx, films))
	return view.Page{figures, pictures, leftOutTable(films), notesOf(films.Notes())}, ctx.Err()
}

// saveFilms writes the truth: as COCO's annotations to a .json file, and otherwise as a table.
//
//cadxlab:save
func saveFilms(ctx context.Context, path string, films *mammogram.Films) error {
	if strings.EqualFold(filepath.Ext(path), ".json") {
		return mammogram.SaveTruth(path, films)
	}
	table, err := films.Table()
	if err != nil {
		return err
	}
	return frame.Save(ctx, path, table)
}
