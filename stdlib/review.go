package stdlib

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"path"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/froc"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

const closeUpColumns = 4

// closeUpWindow returns a square of at least 40 mm around a place, moved to lie within the film.
func closeUpWindow(film mammogram.Film, place mammogram.Lesion) image.Rectangle {
	const leastMM, radii = 40, 4
	side := leastMM / film.PixelMM
	if place.Radius*radii > side {
		side = place.Radius * radii
	}
	w, h := min(int(math.Ceil(side)), film.Width), min(int(math.Ceil(side/film.PixelAspect())), film.Height)
	left := min(max(int(place.X)-w/2, 0), film.Width-w)
	top := min(max(int(place.Y)-h/2, 0), film.Height-h)
	return image.Rect(left, top, left+w, top+h)
}

// closeUp draws an item at the contrast of its own surroundings. Its score is in the title,
// where no tissue lies behind it.
func closeUp(ctx context.Context, films *mammogram.Films, item froc.Item) (*figure.Chart, error) {
	film := films.FilmAt(item.Image)
	window := closeUpWindow(film, item.Place())
	crops, err := films.Crops(ctx, item.Image, []image.Rectangle{window})
	if err != nil {
		return nil, err
	}
	levels := slices.Sorted(slices.Values(crops[0].Pixels))
	if tissue := slices.IndexFunc(levels, func(v float32) bool { return v > levels[0] }); tissue > 0 {
		levels = levels[tissue-1:] // without the air or the padding
	}
	low, high := levels[len(levels)/20], levels[len(levels)-1-len(levels)/500]
	picture, err := figure.Grey(window.Dx(), window.Dy(), crops[0].Pixels, float64(low), float64(high))
	if err != nil {
		return nil, err
	}
	chart := &figure.Chart{Layers: []figure.Layer{figure.Image{Picture: picture, Aspect: film.PixelAspect()}}}
	draw := func(points []mammogram.Point, style figure.Style) {
		moved := make([]mammogram.Point, len(points))
		for k, p := range points {
			moved[k] = mammogram.Point{X: p.X - float64(window.Min.X), Y: p.Y - float64(window.Min.Y)}
		}
		chart.Layers = append(chart.Layers, outlineLayer(moved, style))
	}
	if item.Lesion != nil {
		draw(item.Lesion.Outline(), figure.Style{Color: "green", Width: 1, Dashed: item.Outcome == froc.Missed})
	}
	score := "no mark"
	if m := item.Mark; m != nil {
		color := map[froc.Outcome]string{froc.Missed: "orange", froc.Hit: "sky", froc.FalseMark: "red"}[item.Outcome]
		if len(m.Outline) > 0 {
			draw(m.Outline, figure.Style{Color: color, Width: 0.8, Dashed: item.Outcome == froc.Missed})
		}
		arm := float64(window.Dx()) / 25
		draw([]mammogram.Point{{X: m.X - arm, Y: m.Y}, {X: m.X + arm, Y: m.Y}}, figure.Style{Color: color, Width: 1})
		draw([]mammogram.Point{{X: m.X, Y: m.Y - arm}, {X: m.X, Y: m.Y + arm}}, figure.Style{Color: color, Width: 1})
		score = strconv.FormatFloat(m.Score, 'g', 3, 64)
	}
	const longestName = 16
	name := []rune(path.Base(film.Name))
	if len(name) > longestName {
		name = append([]rune("…"), name[len(name)-longestName+1:]...)
	}
	chart.Title = string(name) + ": " + score
	return chart, nil
}

func gallery(ctx context.Context, films *mammogram.Films, items []froc.Item, title string) (*figure.Chart, error) {
	charts, err := parallel.Map(ctx, len(items), func(ctx context.Context, k int) (*figure.Chart, error) {
		return closeUp(ctx, films, items[k])
	})
	if err != nil {
		return nil, err
	}
	panels, err := figure.Panels(charts...)
	if err != nil {
		return nil, err
	}
	const panelMM = 45
	columns := min(len(charts), closeUpColumns)
	return panels.With(figure.Figure{Title: title, Columns: columns, WidthMM: float64(panelMM * max(columns, 2))})
}

func reviewTitle(r *froc.Review, title string) string {
	if r.Apparent {
		return title + " (apparent)"
	}
	return title
}

// plotReview draws the first four of each outcome in one figure.
//
//cadxlab:plot
func plotReview(ctx context.Context, r *froc.Review) (*figure.Chart, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	var films *mammogram.Films
	var items []froc.Item
	for outcome := range froc.FalseMark + 1 {
		var shown []froc.Item
		films, shown, _ = r.Gallery(outcome)
		items = append(items, shown[:min(len(shown), closeUpColumns)]...)
	}
	return gallery(ctx, films, items, reviewTitle(r, "Misses (dashed), hits (blue) and false marks (red)"))
}

//cadxlab:show
func showReview(ctx context.Context, r *froc.Review) (view.Page, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	figures := view.Figures{{"Lowest score that counts", view.Number(r.Threshold)}, {"A hit", r.Hit}}
	var galleries view.Page
	for outcome, kind := range []string{froc.Missed: "Missed", froc.Hit: "Hits", froc.FalseMark: "False marks"} {
		films, shown, all := r.Gallery(froc.Outcome(outcome))
		if figures = append(figures, [2]string{kind, strconv.Itoa(all)}); all > 0 {
			title := reviewTitle(r, fmt.Sprintf("%s: %d of %d", kind, len(shown), all))
			galleries = append(galleries, filmsOrWhyNot(gallery(ctx, films, shown, title)))
		}
	}
	page := view.Page{view.Heading(reviewTitle(r, "Review of "+cmp.Or(r.Name, "the marks"))), figures}
	if r.Missed != nil && r.Missed.Len() > 0 {
		const listed = 20
		page = append(page, firstRows(r.Missed, listed))
	}
	const legend = "True masses are green, and dashed if missed. A mark is blue if it hits, red if it is false, " +
		"and orange if it scores too low; the cross is its centre. "
	return append(page, galleries, notesOf(r.Notes), view.Note(legend+researchOnly)), ctx.Err()
}
