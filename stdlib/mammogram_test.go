package stdlib

import (
	"fmt"
	"math"
	"regexp"
	"testing"

	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/stdlib/figure"
)

func TestOblongPixelsAreDrawnInTheirTrueShape(t *testing.T) {
	image, err := mammogram.NewImage(4, 0.1, []float64{0, 1, 2, 3, 4, 5, 6, 7})
	if err != nil {
		t.Fatal(err)
	}
	image.PixelHeightMM = 0.3 // so the image is 0.4 mm wide and 0.6 mm high
	chart, err := plotImage(t.Context(), image)
	if err != nil {
		t.Fatal(err)
	}
	svg, err := figure.SVG(chart)
	if err != nil {
		t.Fatal(err)
	}
	var width, height float64
	size := regexp.MustCompile(`<image [^>]*?(width="[^"]*" height="[^"]*")`).FindSubmatch(svg)[1]
	_, err = fmt.Sscanf(string(size), `width="%f" height="%f"`, &width, &height)
	if err != nil || math.Abs(height/width-1.5) > 0.01 {
		t.Errorf("the image is drawn with %s; %v", size, err)
	}
}
