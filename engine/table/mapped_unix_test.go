//go:build unix

package table

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/cadxlab/cadxlab/internal/parallel"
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
