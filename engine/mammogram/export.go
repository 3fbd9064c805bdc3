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

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/internal/atomicfile"
	"github.com/cadxlab/cadxlab/internal/inputs"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// Table lists the findings as a truth table that loadImages reads: image, patient,
// side, view, pixel_mm, x, y, radius, kind, severity and ignore. An image with no
// finding has one row without a position. A box or mask is given as a circle.
func (f *Films) Table() (*frame.Frame, error) {
	if err := CheckFilms(f); err != nil {
		return nil, err
	}
	var rows []frame.Row
	for _, e := range f.entries {
		findings := append(e.describe().Lesions, e.Ignored...)
		if len(findings) == 0 {
			findings = []Lesion{{X: math.NaN(), Y: math.NaN(), Radius: math.NaN()}}
		}
		for k, l := range findings {
			rows = append(rows, frame.Row{
				"image": e.Name, "patient": e.Patient, "side": e.Side, "view": e.View, "pixel_mm": e.PixelMM,
				"x": l.X, "y": l.Y, "radius": l.Radius, "kind": l.Kind, "severity": l.Severity, "ignore": len(e.Ignored) > 0 && k >= len(e.Lesions),
			})
		}
	}
	table, err := frame.FromRows(rows...)
	if err != nil {
		return nil, err
	}
	columns := []string{"image", "patient", "side", "view", "pixel_mm"}
	if f.hasTruth {
		columns = append(columns, "x", "y", "radius", "kind", "severity", "ignore")
	}
	return table.Select(columns...)
}

// Export makes a new folder with the films as 16-bit PNG files in "images", a mask
// for each lesion in "masks", and Table as "truth.csv". Pixels must be whole
// numbers from 0 to 65535.
//
//	phantoms(2, 1).Export("scans")
func (f *Films) Export(ctx context.Context, folder string) error {
	table, err := f.Table()
	if err != nil {
		return err
	}
	folder = inputs.From(ctx).Locate(folder)
	if err := os.Mkdir(folder, 0o777); err != nil {
		return fmt.Errorf("the images need a new folder: %w", err)
	}
	task := parallel.Begin(ctx, "writing images", f.Len())
	defer task.End()
	err = parallel.For(ctx, f.Len(), func(ctx context.Context, i int) error {
		defer task.Advance(1)
		return f.export(ctx, i, folder)
	})
	if err == nil {
		err = frame.Save(ctx, filepath.Join(folder, "truth.csv"), table)
	}
	if err != nil {
		_ = os.RemoveAll(folder) // made above; the first error is the one to report
	}
	return err
}

func (f *Films) export(ctx context.Context, i int, folder string) error {
	e := f.entries[i]
	if !filepath.IsLocal(e.Name) {
		return fmt.Errorf("%q cannot be a file's name; give the image another Name", e.Name)
	}
	picture, exact := image.NewGray16(image.Rect(0, 0, e.Width, e.Height)), true
	picture.Pix = picture.Pix[:0]
	err := Rows(ctx, f, i, func(row []float32) {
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
		mask := image.NewGray(picture.Rect)
		for x, y := range Pixels(e.Lesions[k].Region()) {
			if image.Pt(x, y).In(mask.Rect) {
				mask.Pix[y*mask.Stride+x] = math.MaxUint8
			}
		}
		err = writePNG(filepath.Join(folder, "masks", fmt.Sprintf("%s_mask%d.png", e.Name, k+1)), mask)
	}
	return err
}

func writePNG(path string, picture image.Image) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture) })
}
