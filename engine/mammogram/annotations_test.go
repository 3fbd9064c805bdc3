package mammogram

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const cocoTruth = `{
"images": [{"id": 7, "file_name": "scans/a.png", "width": 50, "height": 40}, {"id": 3, "file_name": "b.png"}],
"categories": [{"id": 1, "name": "Mass"}, {"id": 2, "name": "Suspicious Calcification"}],
"annotations": [
 {"image_id": 7, "category_id": 1, "bbox": [10.5, 8, 20, 10], "segmentation": []},
 {"image_id": 7, "category_id": 2, "bbox": [40, 30, 4, 4]},
 {"image_id": 3, "category_id": 1, "bbox": [0, 0, 20, 20], "segmentation": [[0, 0, 20, 0, 0, 20]], "iscrowd": 0}]}`

func annotated(t *testing.T, files map[string]string) {
	t.Helper()
	files["im/a.pgm"], files["im/b.pgm"] = ramp(50, 40), ramp(50, 40)
	inFolder(t, files)
}

func TestCOCOAndYOLOGiveTheSameBox(t *testing.T) {
	annotated(t, map[string]string{
		"coco.json": "\ufeff" + cocoTruth, "set/data.yaml": "names:\n  0: Mass\n  1: calcification\n",
		"set/labels/a.txt": "0 0.41 0.325 0.4 0.25\r\n1 0.84 0.8 0.08 0.1\r\n",
		"set/labels/b.txt": "0 0 0 0.4 0 0 0.5\n",
		"t.csv": "image,xmin,ymin,xmax,ymax,finding\n" +
			"a,10.5,8,29.5,17,Mass\na,40,30,43,33,Suspicious Calcification\n",
	})
	for _, truth := range []string{"coco.json", "set/labels", "t.csv"} {
		list := load(t, "im", Options{Truth: truth, PixelMM: 0.1}).List()
		if len(list[0].Lesions) != 1 || len(list[0].Ignored) != 1 {
			t.Fatalf("%s gives %+v", truth, list[0])
		}
		// 15.25 by 10 of two boxes of 200 pixels.
		other := Mark{Outline: boxAt(15.25, 8, 20, 10).Outline()}
		if got := list[0].Lesions[0].Overlap(other); math.Abs(got-152.5/247.5) > 1e-12 {
			t.Errorf("%s: the overlap is %v", truth, got)
		}
		if truth != "t.csv" && (!list[1].Lesions[0].Contains(3, 3) || list[1].Lesions[0].Contains(15, 15)) {
			t.Errorf("%s: the triangle is %v", truth, list[1].Lesions[0].Outline())
		}
	}
	films := load(t, "im", Options{Truth: "coco.json", PixelMM: 0.1, Classes: []string{"suspicious calcification"}})
	if films.Masses() != 1 || films.List()[0].Lesions[0].X != 41.5 {
		t.Errorf("with Classes: %+v", films.List())
	}
	_, err := Load(t.Context(), "im", Options{Truth: "coco.json", PixelMM: 0.1, Classes: []string{"Mas"}})
	wantError(t, err, `"Mass"`)
}

// pycocotools packs a 3 by 2 block at column 1, row 2 of a 50 by 40 image, and a pixel at 40, 30, into this text.
func TestRunLengths(t *testing.T) {
	film := Film{Width: 50, Height: 40}
	region, err := decodeRuns([]byte(`{"size": [40, 50], "counts": "Z12V1000l]1O_lN"}`), film)
	holdsAll := region.Contains(3, 3) && region.Contains(1, 2) && region.Contains(40, 30)
	if err != nil || region.Area() != 7 || !holdsAll {
		t.Fatalf("got %v, %v", region, err)
	}
	text, _ := encodeRuns(region, film)
	if again, err := decodeRuns(text, film); err != nil || !reflect.DeepEqual(again, region) {
		t.Errorf("%s gives %v, %v", text, again, err)
	}
}

func TestDoubtfulAnnotationsAreRefused(t *testing.T) {
	for content, want := range map[[2]string]string{
		{"t.json", strings.Replace(cocoTruth, `"width": 50`, `"width": 800`, 1)}:           "800 by 40",
		{"t.json", strings.Replace(cocoTruth, "10.5, 8, 20, 10", "0.1, 0.2, 0.3, 0.1", 1)}: "fractions",
		{"t.json", strings.Replace(cocoTruth, "10.5", "null", 1)}:                          "null",
		{"t.json", cocoTruth[:99]}:                                        "not a whole COCO file",
		{"t.json", `[{"image_id": 1, "bbox": [1, 1, 2, 2], "score": 1}]`}: "loadMarks",
		{"t/a.txt", "0 20 10 5 5"}:                                        "not pixels",
		{"t/a.txt", "0 0.5 0.5 0.1 0.1 0.9"}:                              "loadMarks",
		{"t/a.txt", "0 0,5 0,5 0,1 0,1"}:                                  "line 1",
		{"t/z.txt", "0 0.5 0.5 0.1 0.1"}:                                  "for any of the images",
		{"t/z.pgm", ramp(50, 40)}:                                         "for any of the images",
		{"t.csv", "image,x,y,r\nz,5,5,2\n"}:                               "for any of the images",
		{"t.csv", "image,x,y,r,ignore\na,5,5,2,no\na,5,5,2,yes\n"}:        "twice",
	} {
		annotated(t, map[string]string{content[0]: content[1]})
		truth, _, _ := strings.Cut(content[0], "/")
		_, err := Load(t.Context(), "im", Options{Truth: truth, PixelMM: 0.1, Subset: true})
		wantError(t, err, want)
	}
}

func TestStrayPixelsAreNotLesions(t *testing.T) {
	mask := pgm(50, 40, func(x, y int) byte {
		if x < 8 && y < 8 || y == 30 && x%10 == 0 {
			return 255
		}
		return 0
	})
	annotated(t, map[string]string{"masks/a.pgm": mask})
	films := load(t, "im", Options{Truth: "masks", PixelMM: 0.1})
	if films.Masses() != 1 || !strings.Contains(films.Notes()[0], "a (5)") {
		t.Errorf("got %v, with %q", films, films.Notes())
	}
}

func TestResultsAndSavedMarks(t *testing.T) {
	annotated(t, map[string]string{
		"coco.json": cocoTruth, "run/a.txt": "0 0.41 0.325 0.4 0.25 0.9\n",
		"results.json": `[{"image_id": 7, "category_id": 1, "bbox": [10.5, 8, 20, 10], "score": 0.9},
			{"image_id": 3, "category_id": 2, "bbox": [1, 1, 5, 5], "score": 0.5}]`,
	})
	films := load(t, "im", Options{Truth: "coco.json", PixelMM: 0.1})
	marks, errCOCO := ReadCOCO(t.Context(), "results.json", films, Results{})
	yolo, errYOLO := ReadYOLO(t.Context(), "run", films, Results{})
	if errCOCO != nil || errYOLO != nil {
		t.Fatal(errCOCO, errYOLO)
	}
	for _, m := range []*Marks{marks, yolo} {
		if m.Len() != 1 || math.Abs(films.List()[0].Lesions[0].Overlap(m.ByImage[0][0])-1) > 1e-12 {
			t.Errorf("%s gives %+v", m.Name, m.ByImage)
		}
	}
	marks.ByImage[1] = []Mark{{X: 1. / 3, Y: 7, Score: 0.1, Outline: Lesion{X: 5, Y: 7, Radius: 3}.Outline()}}
	marks.Cap, marks.Seen = 5, []string{"b"}
	if err := SaveCOCO("saved.json", marks); err != nil {
		t.Fatal(err)
	}
	again, err := ReadCOCO(t.Context(), "saved.json", films, Results{})
	if err != nil || !reflect.DeepEqual(again, marks) {
		t.Errorf("saved marks came back as %+v, %v", again.ByImage, err)
	}
	if err := SaveTruth("truth.json", films); err != nil {
		t.Fatal(err)
	}
	for i, film := range load(t, "im", Options{Truth: "truth.json", PixelMM: 0.1}).List() {
		want := films.List()[i]
		if !reflect.DeepEqual(film.Lesions, want.Lesions) || !reflect.DeepEqual(film.Ignored, want.Ignored) {
			t.Errorf("saved truth came back as %+v, want %+v", film, want)
		}
	}
	if err := marks.Export(t.Context(), "out"); err != nil {
		t.Fatal(err)
	}
	masked := load(t, "im", Options{Truth: "out/masks", PixelMM: 0.1}).List()
	if masked[0].Lesions[0].Region().Area() != 200 {
		t.Errorf("the exported mask is %+v", masked[0].Lesions)
	}
}

func TestMarksOfVersion1Open(t *testing.T) {
	films := Describe([]Film{{Name: "a", Width: 50, Height: 40}, {Name: "b", Width: 50, Height: 40}, {Name: "c"}})
	marks, err := ReadCOCO(t.Context(), "../../testdata/formats/marks-v1.json", films, Results{})
	if err != nil {
		t.Fatal(err)
	}
	if marks.Films.Len() != 2 || marks.Cap != 5 || marks.Name != "mine" || len(marks.ByImage[1][0].Outline) != 3 {
		t.Errorf("got %+v, %v", marks, err)
	}
	text, _ := os.ReadFile("../../testdata/formats/marks-v1.json")
	inFolder(t, map[string]string{"new.json": strings.Replace(string(text), `"version":1`, `"version":2`, 1)})
	_, err = ReadCOCO(t.Context(), "new.json", films, Results{})
	wantError(t, err, "newer cadxlab")
}

func TestScoresByImageBreastAndPatient(t *testing.T) {
	mass := func(severity string) []Lesion { return []Lesion{{Radius: 1, Severity: severity}} }
	films := Describe([]Film{
		{Name: "1", Patient: "P", Side: "L", Lesions: mass("malignant")}, {Name: "2", Patient: "P", Side: "L"},
		{Name: "3", Patient: "P", Side: "R"}, {Name: "4", Patient: "Q", Side: "R", Lesions: mass("benign")},
	})
	marks, _ := NewMarks(films, [][]Mark{{{Score: 0.2}}, {{Score: 0.1}, {Score: 0.7}}, {{Score: 0.9}}, nil}, 0)
	for unit, want := range map[string]string{
		"image": "[0.2 0.7 0.9 0] [1 0 0 1] [P P P Q]", "breast": "[0.7 0.9 0] [1 0 1] [P P Q]",
		"patient malignant": "[0.9 0] [1 0] [P Q]",
	} {
		s, err := marks.Scores(strings.Fields(unit)[0], strings.Fields(unit)[1:]...)
		if got := fmt.Sprint(s.Value, s.Truth, s.Case); err != nil || got != want {
			t.Errorf("by %s: %s, %v", unit, got, err)
		}
	}
}

func TestResultsAreValues(t *testing.T) {
	pixels := []float64{1, 2}
	image, _ := NewImage(2, 0.1, pixels)
	films, _ := FilmsOf(image)
	marks, _ := NewMarks(films, [][]Mark{{{Score: 1, Outline: []Point{{1, 1}}}}}, 0)
	selected, _ := marks.Select(image.Name)
	for _, m := range []*Marks{marks.Named("copy"), marks.Above(0), selected} {
		m.ByImage[0][0].Score, m.ByImage[0][0].Outline[0].X = 9, 9
	}
	if pixels[0] = 9; image.Pixels[0] != 1 || marks.ByImage[0][0].Score != 1 || marks.ByImage[0][0].Outline[0].X != 1 {
		t.Errorf("got %v and %+v", image.Pixels, marks.ByImage)
	}
	if text := fmt.Sprint(films, marks, image); len(text) > 200 {
		t.Errorf("they print as %s", text)
	}
}

// Two collections may both have a patient 17, but not a patient "KX-4471".
func TestPatientsAreKnownAcrossCollections(t *testing.T) {
	annotated(t, map[string]string{
		"other/c.pgm": ramp(9, 9), "other/d.pgm": ramp(8, 8),
		"1.csv": "image,patient,x,y,r\na,17,,,\nb,KX-4471,,,\n",
		"2.csv": "image,patient,x,y,r\nc,17,,,\nd,KX-4471,,,\n",
	})
	seen := SeenIn(load(t, "im", Options{Truth: "1.csv", PixelMM: 0.1}), []Fingerprint{{sum: 1}, {sum: 2}})
	other := load(t, "other", Options{Truth: "2.csv", PixelMM: 0.1})
	if got := seen.Among(other, []Fingerprint{{sum: 3}, {sum: 4}}); !slices.Equal(got, []string{"d"}) {
		t.Errorf("seen: %v", got)
	}
}

func TestFaultsInCOCOFilesAreLocated(t *testing.T) {
	for want, text := range map[string]string{
		"line 5: invalid character 'N'":              strings.Replace(cocoTruth, "10.5", "NaN", 1),
		"annotations.bbox cannot hold a JSON string": strings.Replace(cocoTruth, "10.5", `"10.5"`, 1),
	} {
		inFolder(t, map[string]string{"truth.json": text})
		if _, _, err := readCOCO(t.Context(), "truth.json"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
}
