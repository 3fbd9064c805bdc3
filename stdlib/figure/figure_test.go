package figure

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

func svgTexts(t rapid.TB, svg []byte) []string {
	var root struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(svg, &root); err != nil {
		t.Fatalf("the SVG is not XML: %v", err)
	}
	return root.Texts
}

func TestTextStaysTextInSVG(t *testing.T) {
	for _, text := range []string{nonASCII, `</text><script>alert("x")</script> & 'y'`, "乳房"} {
		svg := must(SVG(must(rocChart(0.2, text, 10).With(Figure{Title: text + "\x00\x1b", WidthMM: 200}))))
		if !slices.Contains(svgTexts(t, svg), text) || bytes.Contains(svg, []byte("<script")) {
			t.Errorf("%q is not a text of\n%s", text, svg)
		}
	}
}

// Poppler reads the text back, which it can only if the font's encoding is right.
func TestPDFHoldsNonASCIITextAtItsWidth(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		sharedtest.Missing(t, "pdftotext")
	}
	gonum := plot.New()
	gonum.Title.Text = nonASCII
	for _, chart := range []*Chart{rocChart(0.2, nonASCII, 10), must(FromPlot(gonum))} {
		chart.X.Label = "x∈ℝ"
		command := exec.Command("pdftotext", "-enc", "UTF-8", "-", "-")
		pdf := must(PDF(must(chart.With(Figure{WidthMM: 127}))))
		command.Stdin = bytes.NewReader(pdf)
		if text := must(command.Output()); !bytes.Contains(text, []byte(nonASCII)) ||
			!bytes.Contains(text, []byte("x∈ℝ")) {
			t.Errorf("the PDF reads %q", text)
		}
		if !bytes.Contains(pdf, []byte("/MediaBox [0 0 360.00 ")) { // five inches
			t.Error("the page is not 127 mm wide")
		}
	}
}

func TestMissingGlyphIsRefused(t *testing.T) {
	for _, encode := range []func(*Chart) ([]byte, error){PNG, PDF} {
		for _, label := range []string{"乳房", "🙂", "שד"} {
			if _, err := encode(rocChart(0.2, label, 10)); err == nil || !strings.Contains(err.Error(), "save as SVG") {
				t.Errorf("%s: got %v", label, err)
			}
		}
	}
}

func hexAt(picture image.Image, x, y int) uint32 {
	r, g, b, _ := picture.At(x, y).RGBA()
	return r>>8<<16 | g>>8<<8 | b>>8
}

// inked returns the box around the pixels of one colour.
func inked(picture image.Image, hex uint32) (box image.Rectangle) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if hexAt(picture, x, y) == hex {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func TestPNGPutsDataWhereTheAxesSay(t *testing.T) {
	square := func(x0, x1, y0, y1 float64, color string) Layer {
		return Outline{X: []float64{x0, x1, x1, x0}, Y: []float64{y0, y0, y1, y1}, Style: Style{Color: color}}
	}
	chart := &Chart{
		Square: true,
		X:      Axis{Log: true},
		Layers: []Layer{square(1, 10000, 0, 8, "#ff0000"), square(10, 100, 6, 7, "#00ff00")},
	}
	content := must(PNG(must(chart.With(Figure{WidthMM: 101.6, HeightMM: 76.2, DPI: 200}))))
	picture := must(png.Decode(bytes.NewReader(content)))
	if size := picture.Bounds().Size(); size != image.Pt(800, 600) ||
		!bytes.Contains(content, []byte("pHYs\x00\x00\x1e\xc2")) { // 7,874 a metre
		t.Errorf("four by three inches at 200 DPI gave %v, or no resolution", size)
	}
	outer, inner := inked(picture, 0xff0000), inked(picture, 0x00ff00)
	side := outer.Dx()
	want := image.Rect(side/4, side/8, side/2, side/4).Add(outer.Min)
	low, high := inner.Min.Sub(want.Min), inner.Max.Sub(want.Max)
	for _, off := range []int{side - outer.Dy(), low.X, low.Y, high.X, high.Y} {
		if side < 400 || off < -2 || off > 2 {
			t.Fatalf("in %v, the inner square is at %v, not %v", outer, inner, want)
		}
	}
}

// A large heat map is one picture, of which Poppler must find the top left quarter blank.
func TestPDFHeatMapKeepsItsColoursAndBlanks(t *testing.T) {
	if _, err := exec.LookPath("pdftoppm"); err != nil {
		sharedtest.Missing(t, "pdftoppm")
	}
	halves := func(left, right float64) [][]float64 {
		return slices.Repeat(
			[][]float64{slices.Concat(slices.Repeat([]float64{left}, 20), slices.Repeat([]float64{right}, 20))},
			20,
		)
	}
	marker := Line{X: []float64{0, 39}, Y: []float64{30, 30}, Style: Style{Color: "#ff0000", Width: 4}}
	command := exec.Command("pdftoppm", "-png")
	command.Stdin = bytes.NewReader(
		must(PDF(&Chart{Layers: []Layer{marker, HeatMap{Z: slices.Concat(halves(0, 1), halves(math.NaN(), 1))}}})),
	)
	picture := must(png.Decode(bytes.NewReader(must(command.Output()))))
	line := inked(picture, 0xff0000)
	const lowest, highest = 0x440154, 0xfde725 // the ends of viridis
	left, right := line.Min.X+10, line.Max.X-10
	upper, lower := line.Min.Y-10, line.Max.Y+picture.Bounds().Dy()/3
	got := [...]uint32{hexAt(picture, left, upper), hexAt(picture, right, upper), hexAt(picture, left, lower)}
	if got != [...]uint32{0xffffff, highest, lowest} {
		t.Errorf("around the marker at %v, the quarters are %06x", line, got)
	}
}

func TestMarksLandOnTheirPixels(t *testing.T) {
	pixels := make([]uint8, 200*100)
	for y := 10; y < 20; y++ {
		copy(pixels[y*200+150:], bytes.Repeat([]byte{77}, 10))
	}
	mark := Outline{
		X:     []float64{149.5, 159.5, 159.5, 149.5},
		Y:     []float64{9.5, 9.5, 19.5, 19.5},
		Style: Style{Color: "#ff0000"},
	}
	whole := &Chart{Layers: []Layer{Image{Picture: must(Grey(200, 100, pixels, 0, 255))}, mark}}
	cropped := must(whole.With(Figure{XRange: []float64{120, 190}, YRange: []float64{0, 50}}))
	for _, chart := range []*Chart{whole, cropped} {
		picture := must(png.Decode(bytes.NewReader(must(PNG(chart)))))
		lesion, outline := inked(picture, 0x4d4d4d), inked(picture, 0xff0000)
		if lesion.Empty() || !lesion.In(outline) || !outline.In(lesion.Inset(-5)) {
			t.Errorf("the lesion is at %v and its outline at %v", lesion, outline)
		}
	}
}

func TestThinningKeepsEverySpike(t *testing.T) {
	const n = 300_000
	random := rand.New(rand.NewPCG(3, 4))
	x, y := sample(n, identity), sample(n, func(float64) float64 { return random.NormFloat64() })
	a := (&panel{x: scale{max: 1}, y: scale{min: -6, max: 6}}).area(pen{}, vg.Rectangle{Max: vg.Point{X: 300, Y: 200}})
	kept := a.trace(x, y, false)[0]
	if len(kept) > 4*300/columnWidth+4 {
		t.Errorf("%d points were kept", len(kept))
	}
	for i := range x {
		p := a.point(x[i], y[i])
		from, _ := slices.BinarySearchFunc(
			kept,
			p.X-columnWidth,
			func(k vg.Point, x vg.Length) int { return int(math.Copysign(1, float64(k.X-x))) },
		)
		var below, above bool
		for j := from; j < len(kept) && kept[j].X <= p.X+columnWidth; j++ {
			below, above = below || kept[j].Y <= p.Y, above || kept[j].Y >= p.Y
		}
		if !below || !above {
			t.Fatalf("point %d is not covered", i)
		}
	}
}

func TestContoursFollowACircle(t *testing.T) {
	axis := sample(81, func(t float64) float64 { return 4*t - 2 })
	var z [][]float64
	for _, y := range axis {
		z = append(z, sample(81, func(t float64) float64 { return math.Hypot(4*t-2-0.3, y) }))
	}
	for radius, pieces := range map[float64]int{1: 1, 2.4: 4} { // the larger one leaves the grid on every side
		lines := isolines(axis, axis, z, radius)
		if len(lines) != pieces {
			t.Errorf("radius %g has %d pieces, not %d", radius, len(lines), pieces)
		}
		for _, line := range lines {
			for i := range line.X {
				if r := math.Hypot(line.X[i]-0.3, line.Y[i]); math.Abs(r-radius) > 1e-3 {
					t.Fatalf("a point lies at radius %g, not %g", r, radius)
				}
			}
		}
	}
}

func TestTicks(t *testing.T) {
	for want, s := range map[string]scale{
		"0.0 0.2 0.4 0.6 0.8 1.0": {min: -0.015, max: 1.015},
		"−0.10 −0.05 0.00 0.05":   {min: -0.12, max: 0.09},
		"0.001 0.01 0.1 1":        {min: 0.001, max: 1, log: true},
		"0.1 0.2 0.5 1 2":         {min: 0.1, max: 3, log: true},
		"0 2e7 4e7 6e7 8e7":       {min: 0, max: 9e7},
	} {
		var labels []string
		for _, tick := range s.ticks(Axis{}, 5) {
			labels = addNew(labels, tick.label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBinsCountEveryValueInItsPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.SampledFrom([]float64{1, 0.1, 0.01, 1e-9, 1e12, math.Pi}).Draw(t, "unit")
		var values []float64
		for _, k := range rapid.SliceOfN(rapid.IntRange(-100, 100), 1, 200).Draw(t, "steps") {
			values = append(values, float64(k)*unit)
		}
		h := must(Bin(rapid.IntRange(0, 30).Draw(t, "bins"), values))[0]
		total := 0.0
		for i, got := range h.Counts {
			want := 0.0
			for _, v := range values {
				if v >= h.Edges[i] && (v < h.Edges[i+1] || v == h.Edges[i+1] && i == len(h.Counts)-1) {
					want++
				}
			}
			if total += got; got != want {
				t.Fatalf("bin %d holds %g, not %g", i, got, want)
			}
		}
		if total != float64(len(values)) {
			t.Fatalf("%g of %d values were counted", total, len(values))
		}
	})
}

func TestAnyNumbersDrawOrAreRefused(t *testing.T) {
	number := rapid.OneOf(rapid.Float64Range(-5, 5), rapid.Float64(),
		rapid.SampledFrom([]float64{0, 1, 1 + 1e-15, math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, 5e-324}))
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 4).Draw(t, "n")
		list := func() []float64 { return rapid.SliceOfN(number, n, n).Draw(t, "list") }
		one := func() float64 { return number.Draw(t, "number") }
		layers := []Layer{
			Line{X: list(), Y: list(), Steps: true, Style: Style{Label: "line", Dashed: true}},
			Points{X: list(), Y: list()},
			Band{X: list(), Low: list(), High: list()},
			ErrorBars{X: list(), Low: list(), High: list()},
			Bars{Values: list()},
			HeatMap{Z: [][]float64{list(), list()}, Numbers: true},
			Contour{Z: [][]float64{list(), list()}},
			Circle{X: one(), Y: one(), Radius: one()},
			Text{X: one(), Y: one(), Text: "a"},
			Reference{Intercept: one(), Slope: one()},
		}
		chart := &Chart{
			X: Axis{Log: rapid.Bool().Draw(t, "logX")}, Y: Axis{Log: rapid.Bool().Draw(t, "logY")},
			Layers: rapid.SliceOfN(rapid.SampledFrom(layers), 1, 2).Draw(t, "layers"), page: Figure{DPI: 30},
		}
		if rapid.Bool().Draw(t, "fixed") {
			chart.Y.Min, chart.Y.Max = one(), one()
		}
		svg, err := SVG(chart)
		if err != nil {
			return
		}
		if svgTexts(t, svg); bytes.Contains(svg, []byte("NaN ")) || bytes.Contains(svg, []byte("92233720368547")) ||
			len(svg) > 100_000 {
			t.Fatalf("bad SVG:\n%.2000s", svg)
		}
		must(PNG(chart))
	})
}

func TestLegendAvoidsTheData(t *testing.T) {
	x := sample(50, identity)
	falling := sample(50, func(t float64) float64 { return -t })
	place := func(layers ...Layer) string {
		return must(newSheet(&Chart{Layers: layers})).panels[0].legend.place
	}
	for want, got := range map[string]string{
		"lower right": place(rocChart(0.2, "AUC 0.83", 50).Layers...),
		"upper right": place(Line{X: x, Y: falling, Style: Style{Label: "falls"}}),
		"below":       place(Bars{Values: []float64{1, 1}, Style: Style{Label: "full"}}),
	} {
		if got != want {
			t.Errorf("the legend is %s, not %s", got, want)
		}
	}
}

func TestOverlayKeepsSeriesApart(t *testing.T) {
	chart := must(Overlay(must(rocChart(0.2, "AUC 0.83", 5).Named("Internal")), rocChart(0.3, "AUC 0.77", 5)))
	var series []int
	for _, layer := range must(flatten(chart.Layers)) {
		series = append(series, layer.series)
	}
	if !slices.Equal(series, []int{-1, 0, 0, 1, 1}) ||
		!strings.Contains(chart.String(), "Internal: AUC 0.83: line of 5 points") {
		t.Errorf("series %v in\n%s", series, chart)
	}
}

func TestUndrawnPointsAreCounted(t *testing.T) {
	chart := &Chart{Y: Axis{Log: true}, Layers: []Layer{Points{X: []float64{1, 2, math.NaN()}, Y: []float64{1, 0, 1}}}}
	if texts := strings.Join(svgTexts(t, must(SVG(chart))), " "); !strings.Contains(texts, "2 points not drawn") {
		t.Errorf("the chart says only %q", texts)
	}
}

func TestRefusals(t *testing.T) {
	draw := func(c *Chart, err error) error {
		if err == nil {
			_, err = PNG(c)
		}
		return err
	}
	roc, logged := rocChart(0.2, "a", 5), plot.New()
	logged.Add(must(plotter.NewLine(plotter.XYs{{X: -1}, {X: 1}})))
	logged.X.Scale = plot.LogScale{}
	for want, err := range map[string]error{
		"there is no chart":         draw(nil, nil),
		"2 positions but 1 values":  draw(&Chart{Layers: []Layer{Line{X: []float64{1, 2}, Y: []float64{1}}}}, nil),
		`did you mean "green"`:      draw(&Chart{Layers: []Layer{Line{Style: Style{Color: "gren"}}}}, nil),
		`did you mean "upper left"`: draw(roc.With(Figure{Legend: "uper left"})),
		"WidthMM is -3":             draw(roc.With(Figure{WidthMM: -3})),
		"XRange is [1 0]":           draw(roc.With(Figure{XRange: []float64{1, 0}})),
		"no room for the data":      draw(roc.With(Figure{WidthMM: 20, FontPt: 30})),
		"limit of 100 million":      draw(roc.With(Figure{WidthMM: 2000})),
		"cannot share axes":         draw(Overlay(roc, must(Panels(roc, roc)))),
		"different categories":      draw(Overlay(manyBars(2), manyBars(3))),
		"could not draw":            draw(FromPlot(logged)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkFormats(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	noise := func(float64) float64 { return random.NormFloat64() }
	for name, layer := range map[string]Layer{
		"line":   Line{X: sample(200, identity), Y: sample(200, noise)},
		"points": Points{X: sample(2000, noise), Y: sample(2000, noise)},
		"dense":  Line{X: sample(100_000, identity), Y: sample(100_000, noise)},
	} {
		for _, format := range []string{".svg", ".png", ".pdf"} {
			b.Run(name+format, func(b *testing.B) {
				for b.Loop() {
					must(Encoder(format)(&Chart{Layers: []Layer{layer}}))
				}
			})
		}
	}
}
