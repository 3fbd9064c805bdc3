package mammogram

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cadxlab/cadxlab/engine/frame"
)

// Table lists the marks: image, x and y in pixels from the top left, score, and
// the diameter_mm of a circle as large as the outline. With truth, "on" says
// whether the centre is on a "mass", on an "other" finding or on "nothing".
func (m *Marks) Table() (*frame.Frame, error) { return m.table(false) }

// WholeTable is Table with all that reading the marks again needs: each one's outline
// as "x y x y ...", its kind, and whether the detector had seen its image. Such an
// image has a row even if it has no mark.
//
//cadxlab:hide
func (m *Marks) WholeTable() (*frame.Frame, error) { return m.table(true) }

func (m *Marks) table(whole bool) (*frame.Frame, error) {
	if err := m.Check(); err != nil {
		return nil, err
	}
	var names, on, outlines, kinds []string
	var xs, ys, scores, diameters []float64
	var seen []bool
	wasSeen := m.seenSet()
	for i, marks := range m.ByImage {
		film := m.Films.FilmAt(i)
		if whole && len(marks) == 0 && wasSeen[film.Name] {
			marks = []Mark{{X: math.NaN(), Y: math.NaN(), Score: math.NaN()}}
		}
		for _, mark := range marks {
			names, seen = append(names, film.Name), append(seen, wasSeen[film.Name])
			xs, ys = append(xs, mark.X), append(ys, mark.Y)
			scores, kinds = append(scores, mark.Score), append(kinds, mark.Kind)
			diameters, on = append(diameters, film.DiameterMM(enclosed(mark.Outline))), append(on, Under(film, mark))
			if whole {
				outlines = append(outlines, formatOutline(mark.Outline))
			}
		}
	}
	columns := []frame.Column{
		frame.Text("image", names), frame.Numbers("x", xs), frame.Numbers("y", ys),
		frame.Numbers("score", scores), frame.Numbers("diameter_mm", diameters),
	}
	if m.Films.hasTruth {
		columns = append(columns, frame.Text("on", on))
	}
	if slices.ContainsFunc(kinds, func(kind string) bool { return kind != "" }) {
		columns = append(columns, frame.Text("kind", kinds))
	}
	if slices.Contains(seen, true) {
		columns = append(columns, frame.Bools("seen", seen))
	}
	if whole {
		columns = append(columns, frame.Text("outline", outlines))
	}
	return frame.New(columns...)
}

// formatOutline brackets the numbers, so that no spreadsheet takes them for a formula.
func formatOutline(outline []Point) string {
	if len(outline) == 0 {
		return ""
	}
	var numbers []string
	for _, p := range outline {
		numbers = append(numbers, strconv.FormatFloat(p.X, 'f', -1, 64), strconv.FormatFloat(p.Y, 'f', -1, 64))
	}
	return "(" + strings.Join(numbers, " ") + ")"
}

// ParseOutline reads a cell of WholeTable's column of outlines, which must lie near the film.
func ParseOutline(text string, film Film) (outline []Point, ok bool) {
	numbers := strings.Fields(strings.Trim(text, "()"))
	for k := 0; k+1 < len(numbers); k += 2 {
		x, errX := strconv.ParseFloat(numbers[k], 64)
		y, errY := strconv.ParseFloat(numbers[k+1], 64)
		if errX != nil || errY != nil {
			return nil, false
		}
		outline = append(outline, Point{x, y})
	}
	return outline, len(numbers)%2 == 0 && checkNear(outline, film) == nil
}
