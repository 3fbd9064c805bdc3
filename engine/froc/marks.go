package froc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/internal/radix"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// A MarkTable describes another detector's marks, one a row. A column need not be
// named if it has the field's own name.
//
//cadxlab:options MarkTable
type MarkTable struct {
	Image  string // the column of file names, with or without folder and extension
	X, Y   string // the columns of positions, in the image's own pixels
	Score  string // the column of scores; higher is more suspicious
	Radius string // optional: a column of radii in pixels, which give the marks outlines

	Origin   string // required: "top-left", or "bottom-left" if Y counts upwards
	OneBased bool   // the first pixel is 1, as in MATLAB and R, not 0

	MaxMarks   int  // keep only this many of each image's most suspicious marks
	SkipOthers bool // leave out marks on images that are not among the films
	Layout     table.Layout
}

// LoadMarks reads another detector's marks on films from a table, for froc and
// for showing. The Origin is required, since a wrong one would silently miss every
// lesion. An image with no row has no marks.
//
//	films := phantoms(2, 1)
//	os.WriteFile("cnn.csv", []byte("file,x,y,p\n"+films.Names()[0]+",120,200,0.9\n"), 0o644)
//	loadMarks("cnn.csv", films, MarkTable{Image: "file", Score: "p", Origin: "top-left"}).Len()
//
//cadxlab:verb loadMarks
func LoadMarks(ctx context.Context, path string, films *mammogram.Films, options MarkTable) (*mammogram.Marks, error) {
	if options.Origin == "" {
		return nil, errors.New(`say where the coordinates start, with MarkTable{Origin: "top-left"} or "bottom-left"`)
	}
	origin, err := suggest.Choose("Origin", strings.ReplaceAll(options.Origin, " ", "-"), "top-left", "bottom-left")
	if err = errors.Join(err, mammogram.CheckFilms(films)); err != nil {
		return nil, err
	}
	options.Origin = origin
	rows, err := readMarkRows(ctx, path, options)
	if err != nil {
		return nil, err
	}
	list, find := films.List(), newFinder(films)
	all, rowsOf := make([]mammogram.Mark, len(rows.names)), make([][]int, len(list))
	for row, name := range rows.names {
		at, err := find(name)
		if err != nil && (!options.SkipOthers || errors.Is(err, mammogram.ErrAmbiguous)) {
			return nil, rows.CellError(row, rows.image, "is not one of the films (%v); to leave out other images, set SkipOthers", err)
		}
		if err != nil || at >= len(list) || rows.isBlank(row) {
			continue
		}
		all[row], err = rows.mark(row, &list[at], &options)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		rowsOf[at] = append(rowsOf[at], row)
	}
	byImage := make([][]mammogram.Mark, len(list))
	for i := range byImage {
		byImage[i] = roughlySorted(all, rowsOf[i])
	}
	if len(rows.names) > 0 && options.SkipOthers && !slices.ContainsFunc(byImage, func(m []mammogram.Mark) bool { return m != nil }) {
		return nil, fmt.Errorf("%s: no mark is on any of the films; the table has %q where they have names like %q", path, rows.names[0], list[0].Name)
	}
	marks, err := mammogram.NewMarks(films, byImage, options.MaxMarks)
	if err != nil {
		return nil, err
	}
	return marks.Named(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))), nil
}

// roughlySorted returns some rows' marks by the leading bits of their scores, highest
// first and then by row, which leaves NewMarks's slower sort little to do.
func roughlySorted(all []mammogram.Mark, rows []int) (marks []mammogram.Mark) {
	keys := make([]uint64, 2*len(rows))
	keys, scratch := keys[:len(rows)], keys[len(rows):]
	for k, row := range rows {
		bits := math.Float32bits(float32(all[row].Score) + 0) // -0 ties with 0
		if bits>>31 == 0 {
			bits ^= math.MaxInt32
		}
		keys[k] = uint64(bits)<<32 | uint64(row)
	}
	radix.Sort(keys, scratch)
	marks = slices.Grow(marks, len(rows))
	for _, key := range keys {
		marks = append(marks, all[uint32(key)])
	}
	return marks
}

// newFinder matches a name to a film or, past the films, to an image that was left out.
func newFinder(films *mammogram.Films) func(name string) (int, error) {
	all := films.List()
	for _, left := range films.LeftOut() {
		all = append(all, mammogram.Film{Name: left.Name})
	}
	type result struct {
		at  int
		err error
	}
	find, known := mammogram.Finder(mammogram.Describe(all)), map[string]result{}
	return func(name string) (int, error) {
		r, seen := known[name]
		if !seen {
			r.at, r.err = find(name)
			known[name] = r
		}
		return r.at, r.err
	}
}

// The numeric columns of a table of marks.
const (
	xColumn = iota
	yColumn
	scoreColumn
	radiusColumn
)

type markRows struct {
	*table.Sheet
	image   int
	names   []string
	columns []int
	values  [][]float64
}

func readMarkRows(ctx context.Context, path string, o MarkTable) (*markRows, error) {
	sheet, err := table.Read(ctx, path, o.Layout, o.Image, o.X, o.Y, o.Score, "x", "y")
	if err != nil {
		return nil, err
	}
	r := &reader{Sheet: sheet, path: path}
	rows := &markRows{Sheet: sheet, image: r.find("Image", o.Image, "image", "file", "filename", "imageid", "imagename")}
	rows.columns = []int{r.find("X", o.X, "x"), r.find("Y", o.Y, "y"), r.find("Score", o.Score, "score", "probability", "confidence", "rating")}
	if o.Radius != "" {
		rows.columns = append(rows.columns, r.find("Radius", o.Radius))
	}
	rows.names = r.text(rows.image, r.Text)
	for _, column := range rows.columns {
		rows.values = append(rows.values, r.numbers(column))
	}
	if r.err != nil {
		return nil, r.err
	}
	positions := slices.Concat(rows.values[xColumn], rows.values[yColumn])
	if !slices.ContainsFunc(positions, func(v float64) bool { return v > 1 }) && slices.ContainsFunc(positions, func(v float64) bool { return v > 0 && v < 1 }) {
		return nil, fmt.Errorf("%s: every position is from 0 to 1, like a fraction of the image; give them in pixels", path)
	}
	return rows, nil
}

// isBlank reports whether a row only names an image, to say that it has no marks.
func (r *markRows) isBlank(row int) bool {
	return !slices.ContainsFunc(r.values, func(values []float64) bool { return !math.IsNaN(values[row]) })
}

func (r *markRows) mark(row int, film *mammogram.Film, o *MarkTable) (mammogram.Mark, error) {
	for k, values := range r.values {
		if value := values[row]; math.IsNaN(value) || math.IsInf(value, 0) {
			return mammogram.Mark{}, r.CellError(row, r.columns[k], "is missing or infinite; a mark needs a number there")
		}
	}
	var position [2]float64
	for k, size := range [2]int{film.Width, film.Height} {
		if position[k] = r.values[k][row]; o.OneBased {
			position[k]--
		}
		if position[k] < -1 || position[k] > float64(size) {
			return mammogram.Mark{}, r.CellError(row, r.columns[k], "is %v, outside %s, which is %d by %d pixels; positions are in the image's own pixels",
				r.values[k][row], film.Name, film.Width, film.Height)
		}
	}
	mark := mammogram.Mark{X: position[xColumn], Y: position[yColumn], Score: r.values[scoreColumn][row]}
	if o.Origin == "bottom-left" {
		mark.Y = float64(film.Height-1) - mark.Y
	}
	if o.Radius == "" {
		return mark, nil
	}
	radius := r.values[radiusColumn][row]
	if radius <= 0 || radius > float64(max(film.Width, film.Height)) {
		return mammogram.Mark{}, r.CellError(row, r.columns[radiusColumn], "is %v, but a radius must be above 0 and fit the image", radius)
	}
	const corners = 64
	for k := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(k) / corners)
		mark.Outline = append(mark.Outline, mammogram.Point{X: mark.X + radius*cos, Y: mark.Y + radius*sin})
	}
	return mark, nil
}
