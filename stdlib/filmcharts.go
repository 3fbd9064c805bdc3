package stdlib

import (
	"cmp"
	"context"
	"slices"
	"strconv"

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
			score := strconv.FormatFloat(m.Score, 'g', 2, 64)
			layers = append(layers, figure.Text{X: corner.X, Y: corner.Y, Text: score, Style: style})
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
func filmPanels(
	ctx context.Context,
	films *mammogram.Films,
	marks [][]mammogram.Mark,
	first func(i, j int) int,
) (*figure.Chart, error) {
	order, side := make([]int, films.Len()), filmPanelSide
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, first)
	if len(order) == 1 {
		side = filmFullSide
	}
	shown := min(len(order), filmsShown)
	charts, err := parallel.Map(ctx, shown, func(ctx context.Context, k int) (*figure.Chart, error) {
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

// filmsOrWhyNot keeps a result's figures in view when an image cannot be drawn.
func filmsOrWhyNot(chart *figure.Chart, err error) view.Block {
	if err != nil {
		return view.Note("The images cannot be shown: " + err.Error())
	}
	return view.Chart(chart)
}
