//go:build unix

package table

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func largeTable(t *testing.T, start, lineEnd string) string {
	t.Helper()
	text := fmt.Appendf(nil, "%spatient,size,shape,note,truth%s", start, lineEnd)
	for i := range 120_000 {
		shape, truth := []string{"round", "Round", "oval"}[i%3], []string{"benign", "malignant"}[i%2]
		text = fmt.Appendf(text, "P%06d,%d.25,%s,seen %d,%s%s", i/2, i%97, shape, i, truth, lineEnd)
	}
	path := filepath.Join(t.TempDir(), "large.csv")
	if err := os.WriteFile(path, text, 0o600); err != nil || len(text) < leastMapped {
		t.Fatal(len(text), err)
	}
	return path
}

// A string that still pointed into the mapping would crash the comparison.
func TestAMappedFileLoadsAsACopiedOneDoes(t *testing.T) {
	path := largeTable(t, "\ufeff", "\r\n")
	mapped := must(Load(t.Context(), path, Options{})).Parts()
	copied := must(Load(t.Context(), path, Options{Encoding: "utf-8"})).Parts() // which turns mapping off
	if !reflect.DeepEqual(mapped, copied) {
		t.Errorf("mapped: %v %v; copied: %v %v", mapped.Names, mapped.Notes, copied.Names, copied.Notes)
	}
}

func TestAMappedParquetFile(t *testing.T) {
	const rows = 100_000 // of which each column has several pages
	random := seed.New(1, "mapped")
	ids, sizes := make([]string, rows), column.Absent(rows)
	for i := range rows {
		if i%7 != 0 {
			ids[i], sizes[i] = fmt.Sprint("P", random.Uint64()>>random.IntN(64)), random.Float64()
		}
	}
	ctx, path := parallel.WithWorkers(t.Context(), 3), filepath.Join(t.TempDir(), "large.parquet")
	must(0, Save(ctx, path, must(frame.New(frame.Text("id", ids), frame.Numbers("size", sizes)))))
	if size := must(os.Stat(path)).Size(); size < leastMapped {
		t.Fatal(size)
	}
	back := must(LoadTable(ctx, path, Layout{}))
	if !slices.Equal(must(back.Text("id")), ids) || slices.Compare(must(back.Column("size")), sizes) != 0 {
		t.Error("the columns changed")
	}
	err := withMapping(func(m *mapping) error {
		s := &Sheet{path: path, mapping: m}
		must(0, errors.Join(s.read(ctx, nil), os.Truncate(path, 0)))
		return s.openParquet(ctx, m.bytes)
	})
	if !errors.Is(err, errChanged) {
		t.Errorf("a file that was emptied gives %v", err)
	}
}

func TestAFileThatChangesWhileMappedIsAnError(t *testing.T) {
	ctx := parallel.WithWorkers(t.Context(), 3)
	for name, step := range map[string]func(*Sheet) error{
		"nothing": func(*Sheet) error { return nil },
		"rows":    func(s *Sheet) error { return s.findRows(ctx) },
		"cells":   func(s *Sheet) error { return s.scan(ctx) },
	} {
		path := largeTable(t, "", "\n")
		err := withMapping(func(m *mapping) error {
			s := &Sheet{path: path, mapping: m}
			if err := errors.Join(s.read(ctx, nil), os.Truncate(path, 0)); err != nil {
				return err
			}
			return step(s)
		})
		if !errors.Is(err, errChanged) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
