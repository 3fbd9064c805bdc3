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
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

const (
	filmsShown                  = 6 // in one figure
	filmPanelSide, filmFullSide = 512, 1024
	researchOnly                = "For research, not diagnosis."
)

func outlineLayer(points []mammogram.Point, style figure.Style) figure.Layer {
	outline := figure.Outline{Style: style}
	for _, p := range points {
		outline.X, outline.Y = append(outline.X, p.X), append(outline.Y, p.Y)
	}
	return outline
}

// truthLayers outlines masses in green, and other findings in blue.
func truthLayers(film mammogram.Film) (layers []figure.Layer) {
	for _, l := range film.Lesions {
		layers = append(layers, outlineLayer(l.Outline(), figure.Style{Color: "green", Width: 0.7}))
	}
	for _, l := range film.Ignored {
		layers = append(layers, outlineLayer(l.Outline(), figure.Style{Color: "sky", Width: 0.7}))
	}
	return layers
}

// markLayers outlines marks in red, with the scores of the highest.
func markLayers(film mammogram.Film, marks []mammogram.Mark) (layers []figure.Layer) {
	const scored, plainRadiusMM = 3, 4
	for k, m := range marks {
		style, outline := figure.Style{Color: "red", Width: 0.7}, m.Outline
		if len(outline) == 0 {
			outline = mammogram.Lesion{X: m.X, Y: m.Y, Radius: plainRadiusMM / film.PixelMM}.Outline()
		}
		layers = append(layers, outlineLayer(outline, style))
		if k < scored {
			corner := slices.MaxFunc(outline, func(a, b mammogram.Point) int { return cmp.Compare(a.X-a.Y, b.X-b.Y) })
			layers = append(layers, figure.Text{X: corner.X, Y: corner.Y, Text: strconv.FormatFloat(m.Score, 'g', 2, 64), Style: style})
		}
	}
	return layers
}

// filmChart draws image i with its truth, under any further layers.
func filmChart(ctx context.Context, films *mammogram.Films, i, side int, over ...figure.Layer) (*figure.Chart, error) {
	small, err := films.Thumbnail(ctx, i, side)
	if err != nil {
		return nil, err
	}
	picture, err := figure.Grey(small.Width, small.Height, small.Pixels, 0, 0)
	if err != nil {
		return nil, err
	}
	film := films.FilmAt(i)
	under := figure.Image{Picture: picture, Scale: small.Scale, Aspect: film.PixelAspect()}
	layers := slices.Concat([]figure.Layer{under}, truthLayers(film), over)
	return &figure.Chart{Title: film.Name, Layers: layers}, nil
}

func imageChart(ctx context.Context, image *mammogram.Image, over ...figure.Layer) (*figure.Chart, error) {
	films, err := mammogram.FilmsOf(image)
	if err != nil {
		return nil, err
	}
	return filmChart(ctx, films, 0, filmFullSide, over...)
}

// filmPanels draws the images that come first by an order, with their marks if any.
func filmPanels(ctx context.Context, films *mammogram.Films, marks [][]mammogram.Mark, first func(i, j int) int) (*figure.Chart, error) {
	order, side := make([]int, films.Len()), filmPanelSide
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, first)
	if len(order) == 1 {
		side = filmFullSide
	}
	charts, err := parallel.Map(ctx, min(len(order), filmsShown), func(ctx context.Context, k int) (*figure.Chart, error) {
		if marks == nil {
			return filmChart(ctx, films, order[k], side)
		}
		return filmChart(ctx, films, order[k], side, markLayers(films.FilmAt(order[k]), marks[order[k]])...)
	})
	if err != nil {
		return nil, err
	}
	if len(charts) == 1 {
		return charts[0], nil
	}
	return figure.Panels(charts...)
}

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
	return view.Figures{{"Images", strconv.Itoa(films.Len())}, {"Patients", strconv.Itoa(films.Patients())}, {"Masses", masses}}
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

func withNotes(page view.Page, notes ...string) view.Page {
	for _, note := range notes {
		page = append(page, view.Note(note))
	}
	return page
}

// filmsOrWhyNot keeps a result's figures in view when an image cannot be drawn.
func filmsOrWhyNot(chart *figure.Chart, err error) view.Block {
	if err != nil {
		return view.Note("The images cannot be shown: " + err.Error())
	}
	return view.Chart(chart)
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
	return withNotes(view.Page{figures, filmsOrWhyNot(plotFilms(ctx, films)), leftOutTable(films)}, films.Notes()...), ctx.Err()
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
	return withNotes(page, append(notes, legend+researchOnly)...), ctx.Err()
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
