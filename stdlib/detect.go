package stdlib

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/detect"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/model"
	"github.com/cadxlab/cadxlab/stdlib/figure"
	"github.com/cadxlab/cadxlab/stdlib/view"
)

func squareMM(area float64) string { return fmt.Sprintf("%.0f mm²", area) }

//cadxlab:plot
func plotBreast(ctx context.Context, b *detect.Breast) (*figure.Chart, error) {
	layers := []figure.Layer{outlineLayer(b.Outline, figure.Style{Color: "yellow", Width: 0.7})}
	if b.Muscle != nil {
		layers = append(layers, outlineLayer(b.Muscle, figure.Style{Color: "blue", Width: 0.7}))
	}
	return imageChart(ctx, b.Image, layers...)
}

//cadxlab:show
func showBreast(ctx context.Context, b *detect.Breast) (view.Page, error) {
	muscle := "not found"
	if b.Muscle != nil {
		muscle = squareMM(b.MuscleMM2)
	}
	chart, err := plotBreast(ctx, b)
	figures := view.Figures{
		{"Breast (yellow)", squareMM(b.AreaMM2)}, {"Pectoral muscle (blue)", muscle}, {"Chest wall", b.ChestWall},
	}
	if b.Inverted {
		figures = append(figures, [2]string{"Grey levels", "inverted: the air is brighter than the breast"})
	}
	return chartAndFigures(chart, err, figures)
}

//cadxlab:plot
func plotFiltered(_ context.Context, f *detect.Filtered) (*figure.Chart, error) {
	if f.Image == nil {
		return nil, errors.New("it is empty; make one with rgiFilter or subtractBreasts")
	}
	// The values go back on the whole film, so that they line up with the image.
	step := f.StepMM / f.Image.PixelMM / 2
	w, h := int(math.Ceil(float64(f.Image.Width)/step)), int(math.Ceil(float64(f.Image.Height)/step))
	values := make([]float64, w*h)
	for i := range values {
		values[i] = f.At((float64(i%w)+0.5)*step-0.5, (float64(i/w)+0.5)*step-0.5)
	}
	picture, err := figure.Grey(w, h, values, 0, 1)
	if err != nil {
		return nil, err
	}
	under := figure.Image{Picture: picture, Scale: step, Aspect: f.Image.PixelAspect()}
	layers := slices.Concat([]figure.Layer{under}, truthLayers(f.Image.Film), markLayers(f.Image.Film, f.Marks))
	return &figure.Chart{Title: f.Image.Name + ", " + f.Method, Layers: layers}, nil
}

//cadxlab:show
func showFiltered(ctx context.Context, f *detect.Filtered) (view.Page, error) {
	chart, err := plotFiltered(ctx, f)
	return chartAndFigures(chart, err, view.Figures{
		{"Shades", "black at 0 and white at 1"}, {"Grid", view.Number(f.StepMM) + " mm"},
		{"Threshold", view.Number(f.Threshold)}, {"Candidates (red)", strconv.Itoa(len(f.Marks))},
	})
}

// plotSegment draws the surroundings of the seed at their own contrast.
//
//cadxlab:plot
func plotSegment(_ context.Context, s *detect.Segment) (*figure.Chart, error) {
	const leastReachMM = 22
	if s.Image == nil {
		return nil, errors.New("it is empty; make one with segmentLesion")
	}
	reach := int(max(leastReachMM, math.Sqrt(s.AreaMM2)) / s.Image.PixelMM)
	left, top := max(int(s.X)-reach, 0), max(int(s.Y)-reach, 0)
	right, bottom := min(int(s.X)+reach, s.Image.Width), min(int(s.Y)+reach, s.Image.Height)
	var pixels []float64
	for y := top; y < bottom; y++ {
		pixels = append(pixels, s.Image.Pixels[y*s.Image.Width:][left:right]...)
	}
	picture, err := figure.Grey(right-left, bottom-top, pixels, 0, 0)
	if err != nil {
		return nil, err
	}
	tissue := figure.Image{Picture: picture, Aspect: s.Image.PixelAspect()}
	chart := &figure.Chart{Title: s.Method, Layers: []figure.Layer{tissue}}
	draw := func(outline []mammogram.Point, color string) {
		moved := make([]mammogram.Point, len(outline))
		for k, p := range outline {
			moved[k] = mammogram.Point{X: p.X - float64(left), Y: p.Y - float64(top)}
		}
		chart.Layers = append(chart.Layers, outlineLayer(moved, figure.Style{Color: color}))
	}
	for _, lesion := range s.Image.Lesions {
		if s.Overlap(lesion) > 0 {
			draw(lesion.Outline(), "green")
		}
	}
	draw(s.Outline, "red")
	return chart, nil
}

//cadxlab:show
func showSegment(ctx context.Context, s *detect.Segment) (view.Page, error) {
	chart, err := plotSegment(ctx, s)
	if err != nil {
		return nil, err
	}
	figures := view.Figures{{"Area (red)", squareMM(s.AreaMM2)}, {"Radial gradient index", view.Number(s.RGI)}}
	for _, lesion := range s.Image.Lesions {
		if overlap := s.Overlap(lesion); overlap > 0 {
			figures = append(figures, [2]string{"Overlap with the truth (green)", view.Number(overlap)})
		}
	}
	return view.Page{view.Chart(chart), figures}, nil
}

//cadxlab:plot
func plotCandidates(ctx context.Context, c *detect.Candidates) (*figure.Chart, error) {
	return plotMarks(ctx, c.AllMarks())
}

//cadxlab:show
func showCandidates(ctx context.Context, c *detect.Candidates) (view.Page, error) {
	return showMarks(ctx, c.AllMarks())
}

//cadxlab:save
func saveCandidates(ctx context.Context, path string, c *detect.Candidates) error {
	table, err := c.Table()
	if err != nil {
		return err
	}
	return frame.Save(ctx, path, table)
}

//cadxlab:show
func showDetector(_ context.Context, d *detect.Detector) (view.Page, error) {
	classifier, err := d.Classifier()
	if err != nil {
		return nil, err
	}
	n, kind := d.Counts(), "your own"
	features := view.Table{Header: []string{"feature"}}
	if text, err := model.Marshal(classifier); err == nil {
		kind = strings.TrimPrefix(model.HeaderOf(text).Format, "cadxlab-")
	}
	for _, name := range d.Features() {
		features.Rows = append(features.Rows, []string{name})
	}
	if network, ok := classifier.(*bann.Network); ok {
		kind = fmt.Sprintf("Bayesian network of %d hidden units", network.Hidden)
		features.Header = append(features.Header, "relevance")
		relevances := view.Column(network.Relevance)
		for j := range min(len(features.Rows), len(relevances)) {
			features.Rows[j] = append(features.Rows[j], relevances[j])
		}
	}
	const listed = 20
	features.Total, features.Rows = len(features.Rows), features.Rows[:min(len(features.Rows), listed)]
	return view.Page{view.Heading("Mass detector"), view.Figures{
		{"First stage", d.Method()}, {"Classifier", kind},
		{"Trained on", fmt.Sprintf("%d images with %d masses", n.Images, n.Lesions)},
		{"Candidates", fmt.Sprintf("%d true and %d false", n.True, n.False)},
	}, features, view.Note(researchOnly)}, nil
}

//cadxlab:save
func saveDetector(_ context.Context, path string, d *detect.Detector) error {
	if !strings.EqualFold(filepath.Ext(path), ".json") {
		return fmt.Errorf("cannot save a detector as %q; end the name in .json", path)
	}
	return detect.Save(path, d)
}
