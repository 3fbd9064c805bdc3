package mammogram

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func pgm(w, h int, level func(x, y int) byte) string {
	content := fmt.Appendf(nil, "P5\n%d %d\n255\n", w, h)
	for i := range w * h {
		content = append(content, level(i%w, i/w))
	}
	return string(content)
}

func ramp(w, h int) string { return pgm(w, h, func(x, y int) byte { return byte(x + y) }) }

// inFolder moves the test into a new folder that holds the files.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func load(t *testing.T, path string, options Options) *Films {
	t.Helper()
	films, err := Load(t.Context(), path, options)
	if err != nil {
		t.Fatal(err)
	}
	return films
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func TestMIASTruth(t *testing.T) {
	files := map[string]string{"Info.txt": "\ufeffThe columns are:\r\n  F  Fatty\r\n  CIRC  Circumscribed masses\r\n" +
		"mdb001 G CIRC B 500 400 100\r\nmdb001 G SPIC M 10 20 5\r\nmdb002 D NORM \r\nmdb003 F MISC B\r\n" +
		"mdb004 F CALC M *NOTE 3*\r\nmdb004\tF\tARCH\tM\t7\t1023\t9\r\nmdb099 F NORM\r\n" +
		"\r\nmdb004 has notes, as do others.\r\n"}
	for n := 1; n <= 5; n++ {
		files[fmt.Sprintf("mdb%03d.pgm", n)] = ramp(1024, 1024)
	}
	inFolder(t, files)
	films := load(t, ".", Options{Truth: "Info.txt"})
	film := func(name, patient, side string, lesions, ignored []Lesion) Film {
		return Film{
			Name: name, Patient: patient, Width: 1024, Height: 1024, PixelMM: 0.2, Side: side, View: "MLO",
			Lesions: lesions, Ignored: ignored, origin: films.List()[0].origin,
		}
	}
	want := []Film{
		film("mdb001", "mdb001-002", "L", []Lesion{
			{X: 500, Y: 623, Radius: 100, Kind: "CIRC", Severity: "benign"},
			{X: 10, Y: 1003, Radius: 5, Kind: "SPIC", Severity: "malignant"},
		}, nil),
		film("mdb002", "mdb001-002", "R", nil, nil),
		film("mdb004", "mdb003-004", "R", nil, []Lesion{{X: 7, Y: 0, Radius: 9, Kind: "ARCH", Severity: "malignant"}}),
	}
	if got := films.List(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if out := films.LeftOut(); len(out) != 2 || out[0].Name != "mdb003" || out[1].Name != "mdb005" {
		t.Errorf("left out: %v", out)
	}
	if paired, err := films.Paired(); err != nil || paired.Len() != 2 {
		t.Errorf("the pairs are %v, %v", paired, err)
	}
}

func TestTablesOfCirclesAndBoxes(t *testing.T) {
	type placed struct{ x, y, area int }
	circle, box := placed{20, 10, Disc(20, 10, 4).Area()}, placed{20, 10, 9 * 5}
	for _, c := range []struct {
		table   string
		options Options
		want    placed
	}{
		{"image,x,y,radius\na,20,10,4\nb,,,\n", Options{}, circle},
		{"File;Centre X;Centre Y;Diameter mm\r\nC:\\scans\\A.PGM;20;10;4,0\r\n", Options{}, circle},
		{"image,x,y,r\na.pgm,20,29,4\nabsent,1,1,1\n", Options{Origin: "bottom-left", Subset: true}, circle},
		{"filename,xmin,ymin,xmax,ymax,width,height\na.pgm,16,8,24,12,50,40\n", Options{}, box},
		{"image,x0,y0,x1,y1\na,16,27,24,31\n", Options{Origin: "bottom-left"}, box},
		{"image,x,y,width,height\na,16,8,9,5\n", Options{Box: "corner"}, box},
		{"\"\",image,xmin,ymin,xmax,ymax\n\"1\",a,16,8,24,12\n", Options{}, box},
		{"X,Image,path,x,y,r\n1,a,scans,20,10,4\n", Options{}, circle},
		{"IMAGE,X0,Y0,X1,Y1\na,16,8,24,12\n", Options{}, box},
		{"image,x,y,w,h\na,20,10,9,5\n", Options{Box: "centre"}, box},
	} {
		inFolder(t, map[string]string{"a.pgm": ramp(50, 40), "b.pgm": ramp(50, 40), "truth.csv": c.table})
		c.options.Truth, c.options.PixelMM = "truth.csv", 0.5
		films := load(t, ".", c.options)
		l := films.List()[0].Lesions
		if films.Len() != 2 || films.Masses() != 1 ||
			l[0].X != float64(c.want.x) || l[0].Y != float64(c.want.y) || l[0].Region().Area() != c.want.area {
			t.Errorf("%q gave %+v, want %+v", c.table, l, c.want)
		}
	}
}

func TestDoubtfulTruthIsRefused(t *testing.T) {
	for table, want := range map[string]string{
		"image,x,y,radius\nscam1,20,10,4\n":                `did you mean "scan1"`,
		"image,x,y,radius\n,20,10,4\n":                     `column "image" is missing`,
		"image,x,y,radius\nscan1,20,,4\n":                  "needs all of",
		"image,x,y,radius\nscan1,200,10,4\n":               "outside scan1",
		"image,x,y,radius\nscan1,20,10,0\n":                "must be positive",
		"image,x,y,radius\nscan1,20,10,4\nscan1,20,10,4\n": "twice",
		"image,x,y,width,height\nscan1,20,10,4,4\n":        "Box",
		"image,left,top,right,bottom\nscan1,.1,.1,.4,.4\n": "in pixels",
		"image,x,y\nscan1,20,10\n":                         "radius",
		"image,patient,x,y,r\nscan1,p,2,1,4\nscan1,q,,,\n": "another patient",
		"scan1 F CIRC B 20 10\n":                           "three numbers",
		"scan1 F NORM\nmdb002 F CRIC B 1 2 3\n":            "line 2",
	} {
		inFolder(t, map[string]string{"scan1.pgm": ramp(50, 40), "truth.csv": table})
		_, err := Load(t.Context(), ".", Options{Truth: "truth.csv", PixelMM: 0.5})
		wantError(t, err, "truth.csv", want)
	}
}

func TestMasks(t *testing.T) {
	two := pgm(50, 40, func(x, y int) byte {
		if x < 3 && y < 2 || x >= 10 && x < 15 && y == 20 {
			return 1
		}
		return 0
	})
	for truth, mask := range map[string]string{"masks": "masks/a.pgm", ".": "a_mask.pgm", "gt": "gt/a_2.pgm"} {
		inFolder(t, map[string]string{"a.pgm": ramp(50, 40), "b.pgm": ramp(50, 40), mask: two})
		films := load(t, ".", Options{Truth: truth, PixelMM: 0.1})
		l := films.List()[0].Lesions
		if films.Len() != 2 || len(l) != 2 || l[0].Region().Area() != 6 || l[1].X != 12 || l[1].Y != 20 {
			t.Errorf("%s gave %+v", mask, films.List())
		}
	}
	for mask, want := range map[string]string{ramp(5, 5): "5 by 5", ramp(50, 40): "more than half"} {
		inFolder(t, map[string]string{"a.pgm": ramp(50, 40), "masks/a.pgm": mask})
		_, err := Load(t.Context(), ".", Options{Truth: "masks", PixelMM: 0.1})
		wantError(t, err, want)
	}
}

func TestNoFileIsPassedOverInSilence(t *testing.T) {
	inFolder(t, map[string]string{
		"good.pgm": ramp(50, 40), "text.png": "hello", "other.bmp": "BM", "notes.txt": "hello", "._good.pgm": "junk",
		"blank.pgm": pgm(9, 9, func(_, _ int) byte { return 7 }),
	})
	_, err := Load(t.Context(), ".", Options{PixelMM: 0.1})
	wantError(t, err, "text.png", "other.bmp")
	_, err = Load(t.Context(), "good.pgm", Options{})
	wantError(t, err, "PixelMM")
	_, err = Load(t.Context(), "good.pgm", Options{PixelMM: 50})
	wantError(t, err, "millimetres")
	films := load(t, ".", Options{PixelMM: 0.1, Exclude: []string{"text.png", "other.bmp"}})
	notes := strings.Join(films.Notes(), " ")
	if len(films.LeftOut()) != 2 || !strings.Contains(notes, "notes.txt") || films.HasTruth() {
		t.Errorf("left out %v, with the notes %q", films.LeftOut(), films.Notes())
	}
	_, err = films.At(t.Context(), 0)
	wantError(t, err, "blank.pgm", "is blank")
	_, err = films.At(t.Context(), 2)
	wantError(t, err, "from 0 to 1")
}

func TestCurve(t *testing.T) {
	inFolder(t, map[string]string{"a.pgm": ramp(6, 1)})
	rising := Curve{From: []float64{1, 3, 4}, To: []float64{10, 20, 50}}
	image, err := load(t, "a.pgm", Options{PixelMM: 0.1, Curve: rising}).At(t.Context(), 0)
	if want := []float64{5, 10, 15, 20, 50, 80}; err != nil || !slices.Equal(image.Pixels, want) {
		t.Errorf("got %v, %v; want %v", image, err, want)
	}
	turning := Curve{From: []float64{1, 2, 3}, To: []float64{1, 5, 2}}
	_, err = Load(t.Context(), "a.pgm", Options{PixelMM: 0.1, Curve: turning})
	wantError(t, err, "rise or fall")
}

func TestSplitKeepsPatientsTogether(t *testing.T) {
	files := map[string]string{}
	for n := range 20 {
		files[fmt.Sprintf("p%d/view%d.pgm", n/2, n%2)] = ramp(4, 4)
	}
	inFolder(t, files)
	films := load(t, ".", Options{PixelMM: 0.1, Patient: `^(.*)/`})
	first, second, err := films.Split(0.5, 3)
	if err != nil || first.Patients() != 5 || second.Patients() != 5 || first.Len() != 10 {
		t.Errorf("got %v and %v, %v", first, second, err)
	}
	_, err = films.Select("view1.pgm")
	wantError(t, err, "could be")
}

func TestExportRoundTrip(t *testing.T) {
	inFolder(t, map[string]string{"in/a.pgm": ramp(50, 40), "in/b.pgm": ramp(50, 40),
		"truth.csv": "image,patient,side,pixel_mm,x,y,radius,kind,ignore\n" +
			"a,007,left,0.25,20,10,4,round,\na,007,L,0.25,30,30,2,scar,yes\nb,007,R,0.5,,,,,\n"})
	films := load(t, "in", Options{Truth: "truth.csv"})
	if err := films.Export(t.Context(), "out"); err != nil {
		t.Fatal(err)
	}
	wantError(t, films.Export(t.Context(), "out"), "new folder")
	again := load(t, "out/images", Options{Truth: "out/truth.csv"})
	for i := range films.Len() {
		want, _ := films.At(t.Context(), i)
		want.origin = again.List()[i].origin
		if got, err := again.At(t.Context(), i); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("image %d came back as %+v, %v; want %+v", i, got.Film, err, want.Film)
		}
	}
	masked := load(t, "out/images", Options{Truth: "out/masks", PixelMM: 0.25})
	overlap := masked.List()[0].Lesions[0].Region().Overlap(Disc(20, 10, 4))
	if overlap != 1 || len(films.List()[0].Ignored) != 1 {
		t.Errorf("the mask overlaps by %v", overlap)
	}
}
