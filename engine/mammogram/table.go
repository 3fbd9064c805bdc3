package mammogram

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/internal/spelling"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// truthColumns gives the usual names of each column of a truth table.
func truthColumns() map[string][]string {
	return map[string][]string{
		"image": {"image", "file", "filename", "image_name", "image_id", "image_file", "image_path", "path", "name"},
		"x":     {"x", "cx", "center_x", "centre_x", "x_center", "x_centre", "column", "col"},
		"y":     {"y", "cy", "center_y", "centre_y", "y_center", "y_centre", "row"},
		"left":  {"left", "xmin", "min_x", "x1", "x0"}, "top": {"top", "ymin", "min_y", "y1", "y0"},
		"right": {"right", "xmax", "max_x", "x2"}, "bottom": {"bottom", "ymax", "max_y", "y2"},
		"width": {"width", "w"}, "height": {"height", "h"},
		"radius": {"radius", "r", "radius_px"}, "radius_mm": {"radius_mm"},
		"diameter": {"diameter", "diameter_px"}, "diameter_mm": {"diameter_mm"},
		"patient": {"patient", "patient_id", "case", "case_id", "subject", "subject_id"},
		"side":    {"side", "laterality"}, "view": {"view", "view_position"}, "pixel_mm": {"pixel_mm"},
		"study": {"study", "study_id", "exam", "exam_id"},
		"kind": {
			"kind", "finding", "finding_categories", "abnormality_type", "category",
			"class", "class_name", "type", "label",
		},
		"severity": {"severity", "pathology"}, "ignore": {"ignore", "ignored"},
	}
}

// A truthTable has a row for each finding, or for an image with none.
type truthTable struct {
	*table.Sheet
	position map[string]int
	numbers  map[string][]float64
	text     map[string][]string
	shape    []string // the columns that place a finding
}

func (t *truthTable) has(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return t.position[name] < 0 })
}

func (t *truthTable) cell(name string, row int) string {
	if column := t.text[name]; column != nil {
		return column[row]
	}
	return ""
}

func readTruthTable(ctx context.Context, path string, layout table.Layout) (*truthTable, error) {
	usual := truthColumns()
	expected := slices.Concat(usual["image"], usual["x"], usual["y"], usual["radius"], usual["left"], usual["top"])
	sheet, err := table.Read(ctx, path, layout, expected...)
	if err != nil {
		return nil, err
	}
	t := &truthTable{
		Sheet: sheet, position: map[string]int{}, numbers: map[string][]float64{}, text: map[string][]string{},
	}
	names := sheet.Names()
	x0, _ := sheet.Find("", "x0")
	if x1, _ := sheet.Find("", "x1"); x0 >= 0 && x1 >= 0 {
		usual["left"], usual["top"] = []string{"x0"}, []string{"y0"}
		usual["right"], usual["bottom"] = []string{"x1"}, []string{"y1"}
	}
	for _, name := range slices.Sorted(maps.Keys(usual)) {
		if name == "kind" { // of which a table may well have several
			usual[name] = firstPresent(sheet, usual[name])
		}
		if t.position[name], err = sheet.Find("", usual[name]...); err != nil {
			return nil, err
		}
	}
	shapes := [][]string{
		{"x", "y", "radius"}, {"x", "y", "radius_mm"}, {"x", "y", "diameter"}, {"x", "y", "diameter_mm"},
		{"left", "top", "right", "bottom"}, {"left", "top", "width", "height"}, {"x", "y", "width", "height"},
	}
	k := slices.IndexFunc(shapes, func(shape []string) bool { return t.has(shape...) })
	if k < 0 || !t.has("image") {
		return nil, fmt.Errorf("%s needs a header with image, and either x, y and radius "+
			"or left, top, right and bottom; it has %s", path, Some(names))
	}
	t.shape = shapes[k]
	for _, name := range append([]string{"pixel_mm"}, t.shape...) {
		if t.has(name) && err == nil {
			t.numbers[name], err = sheet.Numbers(t.position[name])
		}
	}
	for _, name := range []string{"patient", "study", "side", "view", "kind", "severity", "ignore"} {
		if t.has(name) && err == nil {
			t.text[name], err = sheet.Labels(t.position[name])
		}
	}
	if err == nil {
		t.text["image"], err = sheet.Text(t.position["image"])
	}
	return t, err
}

// firstPresent keeps only the first of some names that a column has, if any has one.
func firstPresent(sheet *table.Sheet, names []string) []string {
	for _, name := range names {
		if column, _ := sheet.Find("", name); column >= 0 {
			return []string{name}
		}
	}
	return names
}

func (l *loader) readTable(ctx context.Context) error {
	t, err := readTruthTable(ctx, l.Truth, l.Layout)
	if err != nil {
		return err
	}
	if t.shape[0] == "x" && t.shape[2] == "width" && l.Box == "" {
		return fmt.Errorf("%s has boxes of x, y, width and height; "+
			`say what x and y are with Box: "corner" or "centre"`, l.Truth)
	}
	l.notes, l.truthScope = append(l.notes, t.Notes...), digest(t.Source)
	find, listed := l.finder(), map[int]bool{}
	for row := range t.Len() {
		if t.cell("image", row) == "" {
			return t.CellError(row, t.position["image"], "is missing; fill it in, or delete the row")
		}
		i, err := find(t.cell("image", row))
		if err != nil && !errors.Is(err, ErrAmbiguous) {
			if l.Subset {
				continue
			}
			err = fmt.Errorf("%w (set Subset to pass over rows for absent images)", err)
		}
		if err == nil && l.files[i].leftOut == "" {
			listed[i], err = true, l.applyRow(t, row, l.files[i])
		}
		if err != nil {
			return fmt.Errorf("%s, row %d: %w", l.Truth, t.Line(row), err)
		}
	}
	if len(listed) == 0 && t.Len() > 0 {
		return l.errNoneFits(t.cell("image", 0))
	}
	l.noteUnlisted(listed, "row")
	return nil
}

func (l *loader) applyRow(t *truthTable, row int, f *file) error {
	if err := l.describeFrom(t, row, f); err != nil {
		return err
	}
	var values []float64
	for _, name := range t.shape {
		if v := t.numbers[name][row]; !math.IsNaN(v) {
			values = append(values, v)
		}
	}
	if len(values) == 0 {
		return nil
	}
	if len(values) < len(t.shape) {
		return fmt.Errorf("a finding needs all of %s; leave them all empty for a normal image", Some(t.shape))
	}
	lesion, err := l.lesionFrom(t.shape, values, f)
	if err != nil {
		return err
	}
	written := spelling.Fold(t.cell("ignore", row))
	ignore, err := suggest.Choose("value of ignore", written, "no", "false", "0", "yes", "true", "1")
	if err != nil {
		return err
	}
	lesion.Kind, lesion.Severity = t.cell("kind", row), t.cell("severity", row)
	ignored := ignore == "yes" || ignore == "true" || ignore == "1"
	if ignored || t.cell("ignore", row) != "" && len(l.Classes) == 0 {
		l.classes.declare(lesion.Kind)
		return f.add(lesion, ignored)
	}
	return l.addOfClass(f, lesion)
}

// describeFrom takes what a row says of its image.
func (l *loader) describeFrom(t *truthTable, row int, f *file) error {
	if patient := t.cell("patient", row); patient != "" {
		if f.Patient != "" && f.Patient != patient {
			return fmt.Errorf("an earlier row gives %s another patient", f.Name)
		}
		f.Patient = patient
	}
	if written := spelling.Fold(t.cell("side", row)); written != "" {
		side, err := suggest.Choose("side", written, "L", "R", "Left", "Right")
		if err != nil {
			return err
		}
		f.Side = side[:1]
	}
	f.Study = cmp.Or(t.cell("study", row), f.Study)
	f.View = cmp.Or(strings.ToUpper(t.cell("view", row)), f.View)
	if sizes := t.numbers["pixel_mm"]; sizes != nil && !math.IsNaN(sizes[row]) && l.PixelMM == 0 {
		f.PixelMM = sizes[row]
	}
	return nil
}

func (l *loader) lesionFrom(shape []string, v []float64, f *file) (Lesion, error) {
	row := func(y float64) float64 {
		if l.Origin == "bottom-left" {
			return float64(f.Height-1) - y
		}
		return y
	}
	if len(v) == 3 {
		if strings.HasPrefix(shape[2], "diameter") {
			v[2] /= 2
		}
		if strings.HasSuffix(shape[2], "_mm") {
			if f.PixelMM == 0 {
				return Lesion{}, fmt.Errorf("%s is in millimetres, but the pixel size of %s is unknown; set PixelMM",
					shape[2], f.Name)
			}
			v[2] /= f.PixelMM
		}
		return Lesion{X: v[0], Y: row(v[1]), Radius: v[2]}, nil
	}
	if shape[2] == "width" {
		if shape[0] == "x" && l.Box != "corner" {
			v[0], v[1] = v[0]-(v[2]-1)/2, v[1]-(v[3]-1)/2
		}
		v[2], v[3] = v[0]+v[2]-1, v[1]+v[3]-1
	}
	left, right := v[0], v[2]
	top, bottom := min(row(v[1]), row(v[3])), max(row(v[1]), row(v[3]))
	if x, y := (left+right)/2, (top+bottom)/2; !(x >= 0 && x < float64(f.Width) && y >= 0 && y < float64(f.Height)) {
		return Lesion{}, fmt.Errorf("the box around column %v, row %v is outside %s, which is %d by %d pixels",
			x, y, f.Name, f.Width, f.Height)
	}
	if right-left < 1 || bottom-top < 1 {
		return Lesion{}, errors.New("the box is under two pixels wide or high; " +
			"give it in pixels, with left before right")
	}
	box := Box{left - 0.5, top - 0.5, right + 0.5, bottom + 0.5}
	return LesionIn(box), checkNear(box.Outline(), f.Film)
}
