package mammogram

import (
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/internal/atomicfile"
	"github.com/cadxlab/cadxlab/internal/inputs"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// Table lists the findings as a truth table that loadImages reads: image, patient,
// side, view, pixel_mm, x, y, radius, kind, severity and ignore, and study if it is known.
// An image with no finding has one row without a position. If every finding is a box, it
// has left, top, right and bottom; otherwise each is given as a circle.
func (f *Films) Table() (*frame.Frame, error) {
	if err := f.Check(); err != nil {
		return nil, err
	}
	var rows []frame.Row
	forms, hasStudy := map[string]bool{}, false
	for _, e := range f.entries {
		hasStudy = hasStudy || e.Study != ""
		findings := slices.Concat(e.Lesions, e.Ignored)
		for _, l := range findings {
			forms[l.Form()] = true
		}
		if len(findings) == 0 {
			findings = []Lesion{{X: math.NaN(), Y: math.NaN(), Radius: math.NaN()}}
		}
		for k, l := range findings {
			box := l.Box()
			rows = append(rows, frame.Row{
				"image": e.Name, "patient": e.Patient, "study": e.Study, "side": e.Side, "view": e.View,
				"pixel_mm": e.PixelMM, "x": l.X, "y": l.Y, "radius": l.Radius,
				"left": box.Left + 0.5, "top": box.Top + 0.5, "right": box.Right - 0.5, "bottom": box.Bottom - 0.5,
				"kind": l.Kind, "severity": l.Severity, "ignore": len(e.Ignored) > 0 && k >= len(e.Lesions),
			})
		}
	}
	table, err := frame.FromRows(rows...)
	if err != nil {
		return nil, err
	}
	columns := []string{"image", "patient", "side", "view", "pixel_mm"}
	if hasStudy {
		columns = slices.Insert(columns, 2, "study")
	}
	switch {
	case len(forms) == 1 && forms[FormBox]:
		columns = append(columns, "left", "top", "right", "bottom", "kind", "severity", "ignore")
	case f.hasTruth:
		columns = append(columns, "x", "y", "radius", "kind", "severity", "ignore")
	}
	return table.Select(columns...)
}

// Export makes a new folder with the films as 16-bit PNG files in "images", a mask
// for each lesion in "masks", and Table as "truth.csv". Pixels must be whole
// numbers from 0 to 65535.
//
//	phantoms(2, 1).Export(tempFile("scans"))
func (f *Films) Export(ctx context.Context, folder string) error {
	table, err := f.Table()
	if err != nil {
		return err
	}
	return f.exportEach(ctx, folder, "truth.csv", table, f.export)
}

// exportEach makes a folder with a table and each image's files, or leaves nothing.
func (f *Films) exportEach(ctx context.Context, folder, tableName string, table *frame.Frame,
	write func(ctx context.Context, i int, folder string) error,
) error {
	for _, e := range f.entries {
		if !filepath.IsLocal(e.Name) {
			return fmt.Errorf("%q cannot be a file's name; give the image another Name", e.Name)
		}
	}
	folder = inputs.From(ctx).Locate(folder)
	if err := os.Mkdir(folder, 0o777); err != nil {
		return fmt.Errorf("the images need a new folder: %w", err)
	}
	task := parallel.Begin(ctx, "writing images", f.Len())
	defer task.End()
	err := parallel.For(ctx, f.Len(), func(ctx context.Context, i int) error {
		defer task.Advance(1)
		return write(ctx, i, folder)
	})
	if err == nil {
		err = frame.Save(ctx, filepath.Join(folder, tableName), table)
	}
	if err != nil {
		_ = os.RemoveAll(folder) // made above; the first error is the one to report
	}
	return err
}

func (f *Films) export(ctx context.Context, i int, folder string) error {
	e := f.entries[i]
	if e.PixelHeightMM != 0 {
		return fmt.Errorf("the pixels of %s are not square, which a PNG file cannot say", e.Name)
	}
	picture, exact := image.NewGray16(image.Rect(0, 0, e.Width, e.Height)), true
	picture.Pix = picture.Pix[:0]
	err := f.Rows(ctx, i, func(row []float32) {
		for _, v := range row {
			exact = exact && v >= 0 && v <= math.MaxUint16 && float32(uint16(v)) == v
			picture.Pix = binary.BigEndian.AppendUint16(picture.Pix, uint16(v))
		}
	})

	if err != nil {
		return err
	}
	if !exact {
		return fmt.Errorf("%s has pixels that are not whole numbers from 0 to 65535, so PNG cannot hold it", e.Name)
	}
	err = writePNG(filepath.Join(folder, "images", e.Name+".png"), picture)
	for k := 0; k < len(e.Lesions) && err == nil; k++ {
		err = writeMask(folder, e.Film, k, e.Lesions[k].Region())
	}
	return err
}

// writeMask writes the region of a film's lesion or mark k.
func writeMask(folder string, film Film, k int, region Region) error {
	mask := image.NewGray(image.Rect(0, 0, film.Width, film.Height))
	for x, y := range region.Positions() {
		if image.Pt(x, y).In(mask.Rect) {
			mask.Pix[y*mask.Stride+x] = math.MaxUint8
		}
	}
	return writePNG(filepath.Join(folder, "masks", fmt.Sprintf("%s_mask%d.png", film.Name, k+1)), mask)
}

// Export makes a new folder with a mask for each mark in "masks", numbered from an
// image's most suspicious, and the marks as "marks.csv".
//
//	detect(phantoms(2, 1)).Export(tempFile("marked"))
func (m *Marks) Export(ctx context.Context, folder string) error {
	table, err := m.WholeTable()
	if err != nil {
		return err
	}
	return m.Films.exportEach(ctx, folder, "marks.csv", table, func(_ context.Context, i int, folder string) error {
		film := m.Films.entries[i].Film
		for k, mark := range m.ByImage[i] {
			if len(mark.Outline) == 0 {
				return fmt.Errorf("a mark on %s has no outline to make a mask of; give loadMarks a Radius", film.Name)
			}
			if err := writeMask(folder, film, k, Fill(mark.Outline)); err != nil {
				return err
			}
		}
		return nil
	})
}

func writePNG(path string, picture image.Image) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	return atomicfile.Write(path, func(w io.Writer) error { return encoder.Encode(w, picture) })
}
