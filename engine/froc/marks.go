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
	"github.com/cadxlab/cadxlab/internal/inputs"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// A MarkTable describes another detector's marks. The fields up to OneBased are for a
// table with one mark per row, where a column need not be named if it has the field's own name.
//
//cadxlab:options MarkTable
type MarkTable struct {
	Image  string // the column of file names, with or without folder and extension
	X, Y   string // the columns of positions, in the image's own pixels
	Score  string // the column of scores; higher is more suspicious
	Radius string // optional: a column of radii in pixels, which give the marks outlines
	Kind   string // optional: a column of classes
	// Box says what X and Y are in a table that also has width and height: a box's
	// "corner" or "centre", or "none" if those columns are not a box's.
	Box      string
	Origin   string // required: "top-left", or "bottom-left" if Y counts upwards
	OneBased bool   // the first pixel is 1, as in MATLAB and R, not 0

	Classes    []string // keep only marks of these; by default, of those that loadImages takes as lesions
	MaxMarks   int      `zero:"ok"` // keep only this many of each image's most suspicious marks; 0 keeps all
	SkipOthers bool     // leave out marks on images that are not among the films
	Layout     table.Layout
}

// LoadMarks reads marks on films, for froc and for showing: what save wrote, COCO's
// results in a .json file, a folder of YOLO's predictions with their confidences, or a
// table of points, circles or boxes. Another program's table needs the Origin, since a
// wrong one would silently miss every lesion. An image that is not named has no marks.
//
//	films := phantoms(2, 1)
//	os.WriteFile(tempFile("cnn.csv"), []byte("file,x,y,p\n"+films.Names()[0]+",120,200,0.9\n"), 0o644)
//	loadMarks(tempFile("cnn.csv"), films, MarkTable{Image: "file", Score: "p", Origin: "top-left"}).Len()
//
//cadxlab:verb loadMarks
func LoadMarks(ctx context.Context, path string, films *mammogram.Films, options MarkTable) (*mammogram.Marks, error) {
	if err := films.Check(); err != nil {
		return nil, err
	}
	results := mammogram.Results{Classes: options.Classes, SkipOthers: options.SkipOthers, MaxMarks: options.MaxMarks}
	read := mammogram.ReadCOCO
	if info, err := inputs.Stat(ctx, path); err == nil && info.IsDir() {
		read = mammogram.ReadYOLO
	} else if !strings.EqualFold(filepath.Ext(path), ".json") {
		return readMarkTable(ctx, path, films, mammogram.NewCollector(films, results), options)
	}
	if options.OneBased || options.Origin != "" && options.Origin != "top-left" {
		return nil, errors.New("COCO and YOLO count from the top left corner; leave out Origin and OneBased")
	}
	return read(ctx, path, films, results)
}

func readMarkTable(ctx context.Context, path string, films *mammogram.Films, collector *mammogram.Collector,
	options MarkTable,
) (*mammogram.Marks, error) {
	rows, err := readMarkRows(ctx, path, options)
	if err != nil {
		return nil, err
	}
	list := films.List()
	all, rowsOf := make([]mammogram.Mark, len(rows.names)), make([][]int, len(list))
	seen := map[int]bool{}
	for row, name := range rows.names {
		at, err := collector.Image(name)
		if err != nil {
			return nil, rows.CellError(row, rows.image, "%v", err)
		}
		if at >= 0 && rows.seen != nil && strings.EqualFold(rows.seen[row], "true") {
			seen[at] = true
		}
		if at < 0 || rows.isBlank(row) {
			continue
		}
		all[row], err = rows.mark(row, &list[at])
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		rowsOf[at] = append(rowsOf[at], row)
	}
	for i := range list {
		collector.Grow(i, len(rowsOf[i]))
		for _, key := range roughOrder(all, rowsOf[i]) {
			collector.Add(i, all[uint32(key)])
		}
	}
	marks, err := collector.Marks(path)
	for i := 0; i < len(list) && err == nil; i++ {
		if seen[i] {
			marks.Seen = append(marks.Seen, list[i].Name)
		}
	}
	return marks, err
}

// roughOrder sorts rows, which are the keys' low halves, by the leading bits of their scores,
// highest first, and then by row. That leaves NewMarks's slower sort little to do.
func roughOrder(all []mammogram.Mark, rows []int) []uint64 {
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
	return keys
}

// The numeric columns of a table of marks. After the score comes a radius, or a
// box's width and height, or its far corner.
const (
	scoreColumn = iota
	xColumn
	yColumn
	sizeColumn
)

// How a table's row gives its mark's extent.
const (
	asPoint   = "none"
	asCircle  = "radius"
	asCorner  = "corner"
	asCentre  = "centre"
	asCorners = "corners"
)

type markRows struct {
	*table.Sheet
	MarkTable
	form                         string
	image, outline               int
	names, kinds, outlines, seen []string
	columns                      []int
	values                       [][]float64
}

func readMarkRows(ctx context.Context, path string, o MarkTable) (*markRows, error) {
	sheet, err := table.Read(ctx, path, o.Layout, o.Image, o.X, o.Y, o.Score, "x", "y", "score")
	if err != nil {
		return nil, err
	}
	r := &reader{Sheet: sheet, path: path}
	rows := &markRows{Sheet: sheet, MarkTable: o, outline: -1}
	rows.image = r.find("Image", o.Image, "image", "file", "filename", "imageid", "imagename")
	if r.find("", "", "diameter_mm") >= 0 && r.find("", "", "outline") >= 0 { // as save writes it
		rows.outline, rows.Origin = r.find("", "", "outline"), cmp.Or(o.Origin, "top-left")
		rows.outlines, rows.seen = optionalText(r, rows.outline), optionalText(r, r.find("", "", "seen"))
	}
	if rows.Origin == "" {
		return nil, errors.New(`say where the coordinates start, with MarkTable{Origin: "top-left"} or "bottom-left"`)
	}
	rows.Origin, err = suggest.Choose("Origin", strings.ReplaceAll(rows.Origin, " ", "-"), "top-left", "bottom-left")
	if err = cmp.Or(err, rows.findPositions(r)); err != nil {
		return nil, err
	}
	kind := r.find("", o.Kind, "kind")
	if kind < 0 {
		kind = r.find("", "", "class", "category", "class_name")
	}
	rows.names, rows.kinds = r.text(rows.image, r.Text), optionalText(r, kind)
	for _, column := range rows.columns {
		rows.values = append(rows.values, r.numbers(column))
	}
	if r.err != nil {
		return nil, r.err
	}
	positions := slices.Concat(rows.values[xColumn], rows.values[yColumn])
	isFraction := func(v float64) bool { return v > 0 && v < 1 }
	isPixel := func(v float64) bool { return v > 1 }
	if !slices.ContainsFunc(positions, isPixel) && slices.ContainsFunc(positions, isFraction) {
		return nil, fmt.Errorf("%s: every position is from 0 to 1, like a fraction of the image; "+
			"give them in pixels", path)
	}
	return rows, nil
}

func optionalText(r *reader, column int) (values []string) {
	if r.err == nil && column >= 0 {
		values, r.err = r.Text(column)
	}
	return values
}

// findPositions finds the numeric columns, and the form that they take.
func (t *markRows) findPositions(r *reader) (err error) {
	if t.Box != "" {
		written := strings.ReplaceAll(strings.ToLower(t.Box), "center", asCentre)
		if t.form, err = suggest.Choose("Box", written, asCorner, asCentre, asPoint); err != nil {
			return err
		}
	}
	t.columns = []int{r.find("Score", t.Score, "score", "probability", "confidence", "rating")}
	left, top := r.find("", "", "left", "xmin", "x1"), r.find("", "", "top", "ymin", "y1")
	right, bottom := r.find("", "", "right", "xmax", "x2"), r.find("", "", "bottom", "ymax", "y2")
	width, height := r.find("", "", "width", "w"), r.find("", "", "height", "h")
	hasCorner := t.X == "" && min(left, top) >= 0 && r.find("", "", "x") < 0
	switch {
	case hasCorner && min(right, bottom) >= 0:
		t.form, t.columns = asCorners, append(t.columns, left, top, right, bottom)
		return r.err
	case hasCorner && min(width, height) >= 0:
		t.form, t.columns = asCorner, append(t.columns, left, top, width, height)
		return r.err
	}
	t.columns = append(t.columns, r.find("X", t.X, "x"), r.find("Y", t.Y, "y"))
	switch radius := r.find("", t.Radius, "radius"); {
	case r.err != nil:
	case t.form == asCorner || t.form == asCentre:
		if t.columns = append(t.columns, width, height); min(width, height) < 0 {
			return fmt.Errorf(`%s: Box needs columns named "width" and "height"; it has %q`, r.path, r.Names())
		}
	case radius >= 0:
		t.form, t.columns = asCircle, append(t.columns, radius)
	case t.form == "" && (min(width, height) >= 0 || t.columns[xColumn] == left):
		return fmt.Errorf(`%s seems to hold boxes; say what its x and y are with Box: "corner" or "centre". `+
			`Columns named left, top, right and bottom need no X, Y or Box. `+
			`If there are no boxes, set Box: "none"`, r.path)
	}
	return r.err
}

// isBlank reports whether a row only names an image, to say that it has no marks.
func (t *markRows) isBlank(row int) bool {
	return !slices.ContainsFunc(t.values, func(values []float64) bool { return !math.IsNaN(values[row]) })
}

// point returns the position in two columns of a row, counted from 0 at the top left.
func (t *markRows) point(row, column int, film *mammogram.Film) mammogram.Point {
	p := mammogram.Point{X: t.values[column][row], Y: t.values[column+1][row]}
	if t.OneBased {
		p.X, p.Y = p.X-1, p.Y-1
	}
	if t.Origin == "bottom-left" {
		p.Y = float64(film.Height-1) - p.Y
	}
	return p
}

func (t *markRows) mark(row int, film *mammogram.Film) (mammogram.Mark, error) {
	longest := float64(max(film.Width, film.Height))
	for k, values := range t.values {
		switch value := values[row]; {
		case math.IsNaN(value) || math.IsInf(value, 0):
			return mammogram.Mark{}, t.CellError(row, t.columns[k],
				"is missing or infinite; a mark needs a number there")
		case k >= sizeColumn && (value <= 0 || value > 2*longest):
			return mammogram.Mark{}, t.CellError(row, t.columns[k],
				"is %v, but must be above 0 and fit the image", value)
		}
	}
	centre, mark := t.point(row, xColumn, film), mammogram.Mark{Score: t.values[scoreColumn][row]}
	switch t.form {
	case asCircle:
		mark.Outline = mammogram.Lesion{X: centre.X, Y: centre.Y, Radius: t.values[sizeColumn][row]}.Outline()
	case asCorner, asCentre, asCorners:
		mark.Box = t.box(row, film)
		centre, mark.Outline = mark.Box.Centre(), mark.Box.Outline()
	}
	mark.X, mark.Y = centre.X, centre.Y
	for k, size := range [2]int{film.Width, film.Height} {
		if position := [2]float64{mark.X, mark.Y}[k]; position < -1 || position > float64(size) {
			return mark, t.CellError(row, t.columns[xColumn+k], "is %v, outside %s, which is %d by %d pixels; "+
				"positions are in the image's own pixels", t.values[xColumn+k][row], film.Name, film.Width, film.Height)
		}
	}
	if t.kinds != nil {
		mark.Kind = t.kinds[row]
	}
	if t.outlines != nil && t.outlines[row] != "" {
		var ok bool
		if mark.Outline, ok = mammogram.ParseOutline(t.outlines[row], *film); !ok {
			return mark, t.CellError(row, t.outline, "is not an outline on the image, as save writes one")
		}
	}
	return mark, nil
}

// box includes its first and its last pixels, as in a truth table.
func (t *markRows) box(row int, film *mammogram.Film) mammogram.Box {
	first, last := t.point(row, xColumn, film), t.point(row, sizeColumn, film)
	if t.form != asCorners {
		across, down := t.values[sizeColumn][row]-1, t.values[sizeColumn+1][row]-1
		if t.Origin == "bottom-left" && t.form == asCorner {
			first.Y -= down
		}
		if t.form == asCentre {
			first.X, first.Y = first.X-across/2, first.Y-down/2
		}
		last = mammogram.Point{X: first.X + across, Y: first.Y + down}
	}
	b := mammogram.BoxAround([]mammogram.Point{first, last})
	return mammogram.Box{Left: b.Left - 0.5, Top: b.Top - 0.5, Right: b.Right + 0.5, Bottom: b.Bottom + 0.5}
}
