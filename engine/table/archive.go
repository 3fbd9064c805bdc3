package table

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/internal/memory"
)

// The limits on a workbook, which takes far more memory than text does.
const (
	MaxWorkbookBytes = 1 << 30 // once unpacked
	MaxWorkbookCells = 50_000_000
	MaxWorkbookDepth = 100 // of its XML
)

var errLargeWorkbook = fmt.Errorf("the workbook is over the limit of %d GB unpacked or %d million cells; save the sheet as CSV", MaxWorkbookBytes>>30, MaxWorkbookCells/1_000_000)

// checkArchive judges a workbook by its directory, to whose sizes archive/zip holds it.
func checkArchive(ctx context.Context, packed []byte) error {
	if len(packed) > MaxWorkbookBytes {
		return errLargeWorkbook
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return damaged(err)
	}
	isBomb := func(packed, unpacked uint64) bool {
		return unpacked > max(freeWorkbook, maxRatio*min(packed, MaxBytes))
	}
	var total, held uint64
	for _, part := range archive.File {
		if total += part.UncompressedSize64; isBomb(part.CompressedSize64, part.UncompressedSize64) || isBomb(uint64(len(packed)), total) {
			return errBomb
		}
		held += part.UncompressedSize64 * bytesInMemory(part.Name)
	}
	if total > MaxWorkbookBytes {
		return errLargeWorkbook
	}
	if !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return strings.HasSuffix(strings.ToLower(part.Name), "workbook.xml") }) {
		return errors.New("it is a zip archive but no XLSX workbook; unpack it, or save the table as .xlsx or CSV")
	}
	if err := memory.Reserve(float64(held)); err != nil {
		return err
	}
	for _, part := range archive.File {
		if err := errors.Join(checkNesting(part), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// bytesInMemory is what each byte of a part may cost: far more if excelize turns it into structs.
func bytesInMemory(part string) uint64 {
	if slices.ContainsFunc([]string{"styles", "theme", "workbook", "calcChain", ".rels"}, func(name string) bool { return strings.Contains(part, name) }) {
		return 50
	}
	if strings.Contains(part, "sharedStrings") {
		return 8
	}
	return 4
}

// checkNesting bounds the depth of a part's XML, for which a parser keeps a stack.
func checkNesting(part *zip.File) error {
	if !strings.HasSuffix(part.Name, ".xml") && !strings.HasSuffix(part.Name, ".rels") {
		return nil
	}
	var gauge depthGauge
	r, err := part.Open()
	if err == nil {
		_, err = io.Copy(&gauge, r)
	}
	if err != nil && !errors.Is(err, errTooDeep) {
		return damaged(err)
	}
	return err
}

var errTooDeep = fmt.Errorf("the workbook's XML nests deeper than the limit of %d", MaxWorkbookDepth)

type depthGauge struct {
	depth    int
	previous byte
}

func (g *depthGauge) Write(xml []byte) (int, error) {
	for _, b := range xml {
		switch {
		case g.previous == '<' && b == '/', g.previous == '/' && b == '>':
			g.depth = max(0, g.depth-1)
		case g.previous == '<' && b != '?' && b != '!':
			if g.depth++; g.depth > MaxWorkbookDepth {
				return 0, errTooDeep
			}
		}
		g.previous = b
	}
	return len(xml), nil
}
