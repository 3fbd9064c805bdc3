package table

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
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

var errLargeWorkbook = fmt.Errorf("the workbook is over the limit of %d GB unpacked or %d million cells; "+
	"save the sheet as CSV", MaxWorkbookBytes>>30, MaxWorkbookCells/1_000_000)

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
		total += part.UncompressedSize64
		if isBomb(part.CompressedSize64, part.UncompressedSize64) || isBomb(uint64(len(packed)), total) {
			return errBomb
		}
		held += part.UncompressedSize64 * bytesInMemory(part.Name)
	}
	if total > MaxWorkbookBytes {
		return errLargeWorkbook
	}
	isWorkbook := func(part *zip.File) bool { return strings.HasSuffix(strings.ToLower(part.Name), "workbook.xml") }
	if !slices.ContainsFunc(archive.File, isWorkbook) {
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

// withUsualNames respells the names of the parts that excelize looks for in one letter case only.
func withUsualNames(packed []byte) ([]byte, error) {
	const root, book = "_rels/.rels", "xl/workbook.xml"
	usual := []string{"[Content_Types].xml", root, book, "xl/_rels/workbook.xml.rels", "xl/styles.xml"}
	respelt := func(name string) string {
		if k := slices.IndexFunc(usual, func(u string) bool { return strings.EqualFold(u, name) }); k >= 0 {
			return usual[k]
		}
		return name
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, err
	}
	var written, links []byte // the root's links to other parts, before and after
	if k := slices.IndexFunc(archive.File, func(part *zip.File) bool { return respelt(part.Name) == root }); k >= 0 {
		if written, err = fs.ReadFile(archive, archive.File[k].Name); err != nil {
			return nil, err
		}
		links = regexp.MustCompile("(?i)"+regexp.QuoteMeta(book)).ReplaceAllLiteral(written, []byte(book))
	}
	isUnusual := func(part *zip.File) bool { return respelt(part.Name) != part.Name }
	if bytes.Equal(links, written) && !slices.ContainsFunc(archive.File, isUnusual) {
		return packed, nil
	}
	var repacked bytes.Buffer
	w := zip.NewWriter(&repacked)
	for _, part := range archive.File {
		if part.Name = respelt(part.Name); part.Name != root {
			err = w.Copy(part)
		} else if target, errCreate := w.Create(root); errCreate != nil {
			err = errCreate
		} else {
			_, err = target.Write(links)
		}
		if err != nil {
			return nil, err
		}
	}
	err = w.Close()
	return repacked.Bytes(), err
}

// bytesInMemory is what each byte of a part may cost: far more if excelize turns it into structs.
func bytesInMemory(part string) uint64 {
	part = strings.ToLower(part)
	isIn := func(name string) bool { return strings.Contains(part, name) }
	if slices.ContainsFunc([]string{"styles", "theme", "workbook", "calcchain", ".rels"}, isIn) {
		return 50
	}
	if isIn("sharedstrings") {
		return 8
	}
	return 4
}

// checkNesting bounds the depth of a part's XML, for which a parser keeps a stack.
func checkNesting(part *zip.File) error {
	if name := strings.ToLower(part.Name); !strings.HasSuffix(name, ".xml") && !strings.HasSuffix(name, ".rels") {
		return nil
	}
	var counter depthCounter
	r, err := part.Open()
	if err == nil {
		_, err = io.Copy(&counter, r)
	}
	if err != nil && !errors.Is(err, errTooDeep) {
		return damaged(err)
	}
	return err
}

var errTooDeep = fmt.Errorf("the workbook's XML nests deeper than the limit of %d", MaxWorkbookDepth)

type depthCounter struct {
	depth    int
	previous byte
}

func (g *depthCounter) Write(xml []byte) (int, error) {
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
