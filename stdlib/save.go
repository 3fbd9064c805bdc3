package stdlib

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/internal/atomicfile"
	"github.com/cadxlab/cadxlab/internal/inputs"
	"github.com/cadxlab/cadxlab/stdlib/figure"
)

// Save says how a file is written.
//
//cadxlab:options Save
type Save struct {
	ReplaceInput bool // allow replacing a file that this session read and did not write
}

// Save writes a result to a file, whole or not at all, in the format of the
// name's ending. Anything that has a plot can be .svg, .png or .pdf, and anything
// that shows can be .txt. Tables, slices of numbers and every result that has a Table,
// such as a dataset or scores, can be .csv, .tsv, .xlsx, .parquet or .json, and trained models .json.
// It refuses to replace a file that the session
// read as input, unless the session had saved that file itself.
//
//	x := linspace(0, 1, 20)
//	save(tempFile("figure.pdf"), line(x, x).With(Figure{WidthMM: 85}))
//
//cadxlab:verb save
func (v *verbs) save(ctx context.Context, path string, value any, options Save) error {
	if path == "" {
		return errors.New("the file's name is empty")
	}
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".html" || extension == ".htm" {
		return errors.New("a report is made from the whole notebook; " +
			"save the notebook, and then run in a terminal: cadxlab run notebook.ipynb -o paper.html")
	}
	ledger := inputs.From(ctx)
	current := ledger.Locate(path)
	if info, err := os.Stat(current); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is a folder or a device; give a file's name", path)
	}
	if _, err := os.Stat(ledger.Locate(filepath.Dir(path))); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: there is no folder %s; make it with os.MkdirAll", path, filepath.Dir(path))
	}
	if !options.ReplaceInput && !v.saved.holds(current) && ledger.Holds(current) {
		return fmt.Errorf("%s was read as input; choose another name, or pass Save{ReplaceInput: true} to replace it",
			path)
	}
	target, err := inputs.Output(ctx, path)
	if err != nil {
		return err
	}
	if err := writeValue(ctx, target, withoutCaption(value)); err != nil {
		return err
	}
	v.saved.note(target)
	return nil
}

func writeValue(ctx context.Context, path string, value any) error {
	extension := strings.ToLower(filepath.Ext(path))
	draw, drawn, hasPlot := handlerFor(plotters(), value)
	if encode := figure.Encoder(path); encode != nil && hasPlot {
		chart, err := draw(ctx, drawn)
		if err != nil {
			return err
		}
		content, err := encode(chart)
		if err != nil {
			return err
		}
		return atomicfile.WriteBytes(path, content)
	}
	if extension == ".txt" {
		if display, ok, err := render(ctx, value); err != nil {
			return err
		} else if ok {
			return atomicfile.WriteBytes(path, []byte(display.Text+"\n"))
		}
	}
	tabular, isTabular := asTabular(value)
	_, isScores := value.(data.Scores) // whose file holds more than their table
	onlyAsTable := isTabular && table.IsParquet(path) && !isScores
	if write, argument, ok := handlerFor(savers(), value); ok && !onlyAsTable {
		return write(ctx, path, argument)
	}
	if isTabular {
		return saveTabular(ctx, path, tabular)
	}
	if hasPlot {
		return fmt.Errorf("cannot save a plot as %q; end the name in .svg, .png or .pdf", path)
	}
	numbers, err := numbersOf(value)
	if err != nil {
		return fmt.Errorf("%s has no file format for %q; "+
			"plots, tables, slices of numbers and trained models can be saved", kindOf(value), path)
	}
	values, err := frame.New(frame.Numbers("value", numbers))
	if err != nil {
		return err
	}
	return table.Save(ctx, path, values)
}

// A tabular result can be saved as its table.
type tabular func(ctx context.Context) (*frame.Frame, error)

func asTabular(value any) (tabular, bool) {
	if isNil(value) {
		return nil, false
	}
	switch result := value.(type) {
	case interface{ Table() *frame.Frame }:
		return func(context.Context) (*frame.Frame, error) { return result.Table(), nil }, true
	case interface{ Table() (*frame.Frame, error) }:
		return func(context.Context) (*frame.Frame, error) { return result.Table() }, true
	case interface {
		Table(context.Context) (*frame.Frame, error)
	}:
		return result.Table, true
	}
	return nil, false
}

func saveTabular(ctx context.Context, path string, tabulate tabular) error {
	rows, err := tabulate(ctx)
	if err != nil {
		return err
	}
	return table.Save(ctx, path, rows)
}

//cadxlab:save
func savePicture(_ context.Context, path string, picture image.Image) error {
	if !strings.EqualFold(filepath.Ext(path), ".png") {
		return fmt.Errorf("cannot save a picture as %q; end the name in .png", path)
	}
	content, err := figure.EncodePNG(picture)
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, content)
}

func saveTableOf(ctx context.Context, path string, table func() (*frame.Frame, error)) error {
	t, err := table()
	if err != nil {
		return err
	}
	return frame.Save(ctx, path, t)
}
