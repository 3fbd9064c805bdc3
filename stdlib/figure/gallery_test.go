package figure

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/cadxlab/cadxlab/internal/sharedtest"
)

var update = flag.Bool("update", false, "draw testdata/gallery anew; look at each picture before you commit it")

const galleryDPI = 100

func galleryFile(name string) string { return filepath.Join("testdata", "gallery", name) }

func drawPNG(chart *Chart) []byte { return must(PNG(must(chart.With(Figure{DPI: galleryDPI})))) }

func decode(content []byte) image.Image { return must(png.Decode(bytes.NewReader(content))) }

// drawSVG leaves out the data of pictures, whose compression may change with Go's version.
func drawSVG(chart *Chart) []byte {
	return regexp.MustCompile(`base64,[^"]+`).ReplaceAll(must(SVG(chart)), []byte("base64,"))
}

// svgDifference describes where two SVGs first differ. A number may differ in its last digit, as between processors.
func svgDifference(got, want []byte) string {
	token := regexp.MustCompile(`#[0-9a-f]{6}|-?\d+(\.\d+)?|[^-#\d]+|.`)
	a, b := token.FindAllString(string(got), -1), token.FindAllString(string(want), -1)
	for i := range min(len(a), len(b)) {
		x, errX := strconv.ParseFloat(a[i], 64)
		y, errY := strconv.ParseFloat(b[i], 64)
		if a[i] != b[i] && (errX != nil || errY != nil || math.Abs(x-y) > 0.011) {
			return fmt.Sprintf("%q, not %q, after %q", a[i], b[i], a[max(i-8, 0):i])
		}
	}
	if len(a) != len(b) {
		return "its length"
	}
	return ""
}

// largestDifference compares two pictures by the mean colours of square blocks, from 0 to 255.
func largestDifference(a, b image.Image, block int) (largest float64) {
	if gap := a.Bounds().Size().Sub(b.Bounds().Size()); max(gap.X, -gap.X, gap.Y, -gap.Y) > 1 {
		return 255
	}
	common := a.Bounds().Intersect(b.Bounds())
	sums := map[image.Point][3]float64{}
	for y := range common.Dy() {
		for x := range common.Dx() {
			at := image.Pt(x/block, y/block)
			sum := sums[at]
			first, second := hexAt(a, x, y), hexAt(b, x, y)
			for channel := range sum {
				sum[channel] += float64(first>>(8*channel)&255) - float64(second>>(8*channel)&255)
			}
			sums[at] = sum
		}
	}
	for _, sum := range sums {
		for _, difference := range sum {
			largest = max(largest, math.Abs(difference)/float64(block*block))
		}
	}
	return largest
}

// pngTolerance allows for rounding in the smoothing of edges.
const pngTolerance = 8

func TestGalleryMatchesItsPictures(t *testing.T) {
	for name, chart := range gallery() {
		svg, picture := drawSVG(chart), drawPNG(chart)
		if *update {
			must(0, os.WriteFile(galleryFile(name+".svg"), svg, 0o666))
			must(0, os.WriteFile(galleryFile(name+".png"), picture, 0o666))
		}
		if difference := svgDifference(svg, must(os.ReadFile(galleryFile(name+".svg")))); difference != "" {
			t.Errorf("%s.svg differs in %s; if that is right, run with -update", name, difference)
		}
		stored := decode(must(os.ReadFile(galleryFile(name + ".png"))))
		if difference := largestDifference(decode(picture), stored, 2); difference > pngTolerance {
			t.Errorf("%s.png differs by %.0f; if that is right, run with -update", name, difference)
		}
	}
}

// The comparisons must notice the loss of any one layer.
func TestGalleryNoticesAMissingLayer(t *testing.T) {
	for name, chart := range gallery() {
		svg := must(os.ReadFile(galleryFile(name + ".svg")))
		picture := decode(must(os.ReadFile(galleryFile(name + ".png"))))
		for i := range chart.Layers {
			damaged := *chart
			damaged.Layers = slices.Delete(slices.Clone(chart.Layers), i, i+1)
			if svgDifference(drawSVG(&damaged), svg) == "" ||
				largestDifference(decode(drawPNG(&damaged)), picture, 2) <= pngTolerance {
				t.Errorf("%s passes without layer %d", name, i)
			}
		}
	}
}

// Poppler, which shares no code with PNG, must draw the same picture from the PDF.
func TestGalleryLooksTheSameInPDF(t *testing.T) {
	if _, err := exec.LookPath("pdftoppm"); err != nil {
		sharedtest.Missing(t, "pdftoppm")
	}
	const block, tolerance = 16, 25 // Poppler moves thin lines onto whole pixels
	for name, chart := range gallery() {
		command := exec.Command("pdftoppm", "-png", "-r", fmt.Sprint(galleryDPI))
		command.Stdin = bytes.NewReader(must(PDF(chart)))
		stored := decode(must(os.ReadFile(galleryFile(name + ".png"))))
		difference := largestDifference(decode(must(command.Output())), stored, block)
		if difference > tolerance {
			t.Errorf("%s.pdf differs by %.0f", name, difference)
		}
	}
}

func TestSavingAgainChangesNothing(t *testing.T) {
	for _, extension := range []string{".svg", ".png", ".pdf"} {
		if encode := Encoder(extension); !bytes.Equal(must(encode(film())), must(encode(film()))) {
			t.Errorf("two %s files differ", extension)
		}
	}
}
