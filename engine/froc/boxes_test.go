package froc

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/option"
)

// testdata/coco.py prints the expected figures.
func TestAveragePrecisionIsThatOfPycocotools(t *testing.T) {
	folder := t.TempDir()
	for k := range 16 {
		blank := "P5 100 100 255\n" + strings.Repeat("a", 100*100)
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(k, ".pgm")), []byte(blank), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for classes, want := range map[string][]float64{
		"":          {0.315018962422558, 0.47783567830467255, 0.33982398239823985, 0.5064102564102563},
		"malignant": {0.3477227722772277, 0.46732673267326735, 0.46732673267326735, 0.4666666666666666},
	} {
		options := mammogram.Options{Truth: "testdata/truth.json", PixelMM: 1, Classes: strings.Fields(classes)}
		films := must(mammogram.Load(t.Context(), folder, options))
		marks := must(LoadMarks(t.Context(), "testdata/results.json", films, MarkTable{}))
		p := must(AveragePrecision(t.Context(), marks))
		got := []float64{p.AP, p.AP50, p.AP75, p.Recall}
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
			t.Errorf("classes %q: %v, want %v", classes, got, want)
		}
	}
}

func TestTablesOfBoxesAndCircles(t *testing.T) {
	films, want := fourImages().Films, mammogram.Box{Left: 39.5, Top: 44.5, Right: 60.5, Bottom: 55.5}
	for rows, options := range map[string]MarkTable{
		"image,x,y,width,height,score\na,40,45,21,11,1\n":    {Origin: "top-left", Box: "corner"},
		"image,x,y,w,h,score\na,50,50,21,11,1\n":             {Origin: "top-left", Box: "centre"},
		"image,x,y,w,h,score\na,40,44,21,11,1\n":             {Origin: "bottom-left", Box: "corner"},
		"image,xmin,ymin,xmax,ymax,score\na,41,46,61,56,1\n": {Origin: "top-left", OneBased: true},
	} {
		got := must(LoadMarks(t.Context(), written(t, rows), films, options)).ByImage[0][0]
		if got.Box != want || got.X != 50 {
			t.Errorf("%q gives %+v", rows, got)
		}
	}
	top := MarkTable{Origin: "top-left"}
	_, err := LoadMarks(t.Context(), written(t, "image,x,y,w,h,score\na,40,45,21,11,1\n"), films, top)
	refused(t, err, "Box")
	marks := must(LoadMarks(t.Context(), written(t, "Image,X,Y,Score,Radius\na,52,50,1,5\n"), films, top))
	if must(New(t.Context(), marks, Options{Hit: "overlap"})).Found != 1 {
		t.Errorf("a column named Radius gives %+v", marks.ByImage)
	}
	path := filepath.Join(t.TempDir(), "marks.csv")
	marks.Seen = []string{"a", "b"}
	if err := frame.Save(t.Context(), path, must(marks.WholeTable())); err != nil {
		t.Fatal(err)
	}
	again := must(LoadMarks(t.Context(), path, films, MarkTable{}))
	if !reflect.DeepEqual(again.ByImage, marks.ByImage) || !slices.Equal(again.Seen, marks.Seen) {
		t.Errorf("saved marks came back as %+v, seen %v", again.ByImage, again.Seen)
	}
}

func TestReviewAgreesWithTheCurve(t *testing.T) {
	films := mammogram.Describe([]mammogram.Film{
		film("a", "P", circle(50, 50), circle(150, 50)), film("b", "Q", circle(50, 50)),
	})
	marks := must(mammogram.NewMarks(films, [][]mammogram.Mark{
		{mark(50, 50, 9), mark(110, 50, 8)}, {mark(110, 50, 6), mark(50, 50, 5)},
	}, 0))
	for at, want := range map[float64]string{
		option.Zero: "9 [b a] [a] []", 0.5: "8 [b a] [a] [a]", 0: "5 [a] [a b] [a b]",
	} {
		r := must(NewReview(t.Context(), marks, ReviewOptions{At: at}))
		got := fmt.Sprint(r.Threshold, " ",
			must(r.Missed.Text("image")), must(r.Hits.Text("image")), must(r.False.Text("image")))
		if got != want {
			t.Errorf("at %v: %s, want %s", at, got, want)
		}
	}
	nearest := must(must(NewReview(t.Context(), marks, ReviewOptions{})).Missed.Column("nearest_mm"))
	if nearest[0] != 40*0.5 {
		t.Errorf("the nearest mark is %v mm away", nearest)
	}
}

func TestCurvesAreValues(t *testing.T) {
	marks := fourImages()
	marks.Notes = []string{"It did not converge."}
	c := must(New(t.Context(), marks, Options{}))
	want, named := must(c.FalseMarksAt(0.5)), must(c.Named("copy"))
	named.NLF[0], named.LLF = 9, nil
	if c.NLF[0] != 0 || must(named.FalseMarksAt(0.5)) != want || !slices.Contains(c.Notes, marks.Notes[0]) {
		t.Errorf("the curve has %v and the notes %q", c.NLF, c.Notes)
	}
}
