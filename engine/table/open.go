package table

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cadxlab/cadxlab/internal/inputs"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Packed data may grow to a free size, and beyond that to maxRatio times its own.
// Real tables pack 3 to 30 times, and a bomb about 1,000 times.
const (
	freeText     = 64 << 20
	freeWorkbook = 4 << 20
	maxRatio     = 200
)

const (
	gzipMagic  = "\x1f\x8b"
	zipMagic   = "PK\x03\x04"
	oleMagic   = "\xd0\xcf\x11\xe0"
	chunkBytes = 64 << 10
	breaks     = "\n\r,;\t| " // what may end a cell
)

var (
	errTooLarge = fmt.Errorf("the file is over the limit of %d GB for a table", MaxBytes>>30)
	errBomb     = fmt.Errorf("the file unpacks to over %d times its size, which is the limit; "+
		"if it is a real table, unpack it or save it as CSV", maxRatio)
	errNotText = errors.New("it is not a text table or an XLSX workbook; " +
		`save it as CSV in UTF-8, or name its Encoding, such as "utf-16le"`)
)

// ReadText returns a text file, gzipped or not, as UTF-8 with "\n" line ends.
func ReadText(ctx context.Context, path string) (string, error) {
	s := &Sheet{path: path}
	if err := s.open(ctx); err != nil {
		return "", inFile(path, err)
	}
	if s.parquet != nil {
		return s.parquet.asText(), nil
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(s.text), nil
}

// open sets the sheet's text.
func (s *Sheet) open(ctx context.Context) error {
	file, err := inputs.Open(ctx, s.path)
	if err != nil {
		return explainAbsence(s.path, err)
	}
	defer file.Close() //nolint:errcheck // it was only read
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("it is a folder; name one file in it")
	case info.Size() > MaxBytes:
		return errTooLarge
	}
	r, err := unpacked(file)
	if err != nil {
		return err
	}
	switch start, _ := r.Peek(16); {
	case startsWith(r, gzipMagic):
		return errors.New("the file is gzipped twice, and the limit is once; unpack it")
	case startsWith(r, oleMagic):
		return errors.New("it is an old .xls workbook, or one with a password; save it as a plain .xlsx or as CSV")
	case startsWith(r, zipMagic):
		return s.openWorkbook(ctx, r)
	case s.listOnly:
		return nil
	case startsAsParquet(start):
		packed := s.mapping.borrow(file, info, startsAsParquet)
		if packed == nil {
			if packed, err = readBytes(r, expectedSize(file, info.Size())); err != nil {
				return err
			}
		}
		return s.openParquet(ctx, packed)
	case s.layout.Sheet != "":
		return fmt.Errorf("it is text, not a workbook, so it has no Sheet %q", s.layout.Sheet)
	}
	if s.layout.Encoding == "" {
		if text := s.mapping.borrow(file, info, isPlainText); text != nil {
			s.text = strings.TrimPrefix(view(text), "\ufeff")
			return nil
		}
	}
	s.text, err = readText(ctx, r, s.layout.Encoding, expectedSize(file, info.Size()))
	return err
}

// expectedSize is a file's size or, within reason, what a gzipped one says that it unpacks to.
func expectedSize(file io.ReaderAt, size int64) int {
	const usualRatio = 30
	var magic [len(gzipMagic)]byte
	var trailer [4]byte
	if _, err := file.ReadAt(magic[:], 0); err != nil || string(magic[:]) != gzipMagic {
		return int(size)
	}
	if _, err := file.ReadAt(trailer[:], size-int64(len(trailer))); err != nil {
		return int(size)
	}
	return int(max(size, min(int64(binary.LittleEndian.Uint32(trailer[:])), usualRatio*size)))
}

func explainAbsence(path string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	folder, _ := filepath.Abs(filepath.Dir(path))
	entries, _ := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if nearest := suggest.Nearest(filepath.Base(path), names); nearest != "" {
		return fmt.Errorf("no such file: the %w in %s; did you mean %q?", fs.ErrNotExist, folder, nearest)
	}
	return fmt.Errorf("no such file: the %w in %s", fs.ErrNotExist, folder)
}

func startsWith(r *bufio.Reader, magic string) bool {
	start, _ := r.Peek(len(magic))
	return string(start) == magic
}

// unpacked reads through one layer of gzip, if there is one.
func unpacked(file io.Reader) (*bufio.Reader, error) {
	guard := &bombGuard{packed: io.LimitedReader{R: file, N: MaxBytes}}
	r := bufio.NewReaderSize(&guard.packed, chunkBytes)
	if !startsWith(r, gzipMagic) {
		guard.packed.N += chunkBytes // so that a stream over the limit is seen to be
		return r, nil
	}
	var err error
	if guard.unpacked, err = gzip.NewReader(r); err != nil {
		return nil, damaged(err)
	}
	return bufio.NewReaderSize(guard, chunkBytes), nil
}

// A bombGuard stops reading as soon as too little has unpacked to too much.
type bombGuard struct {
	packed   io.LimitedReader
	unpacked io.Reader
	produced int64
}

func (g *bombGuard) Read(p []byte) (int, error) {
	n, err := g.unpacked.Read(p)
	g.produced += int64(n)
	consumed := MaxBytes - g.packed.N
	if g.produced > max(freeText, maxRatio*consumed) {
		return 0, errBomb
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error {
	//nolint:errorlint // a wrapped EOF would pass for the end
	return fmt.Errorf("the file is damaged or cut short (%v); copy it again", err)
}

// asUTF8 decodes text from the named encoding, or from the one that its byte-order mark gives.
func asUTF8(r *bufio.Reader, encodingName string) (io.Reader, error) {
	if encodingName != "" {
		encoding, err := htmlindex.Get(encodingName)
		if err != nil {
			return nil, fmt.Errorf(`unknown Encoding %q; use a name such as "windows-1252", "shift_jis" or "gbk"`,
				encodingName)
		}
		return transform.NewReader(r, unicode.BOMOverride(encoding.NewDecoder())), nil
	}
	if startsWith(r, "\xff\xfe") || startsWith(r, "\xfe\xff") {
		return transform.NewReader(r, unicode.BOMOverride(transform.Nop)), nil
	}
	return r, nil // a transformer would copy all the text twice more
}

// readText reads all of r, whose size is about the hint. It soon refuses what is not a table.
func readText(ctx context.Context, file *bufio.Reader, encodingName string, sizeHint int) (string, error) {
	r, err := asUTF8(file, encodingName)
	if err != nil {
		return "", err
	}
	room := sizeHint
	if room > 4*MaxCellBytes { // a large file gets its memory only once its start looks like a table
		room = MaxCellBytes
	}
	text := make([]byte, 0, room+chunkBytes)
	unbroken := 0 // bytes since anything that could end a cell
	for {
		if text, err = withRoom(text, sizeHint+chunkBytes); err != nil {
			return "", err
		}
		size := len(text)
		n, err := io.ReadFull(r, text[size:min(cap(text), size+chunkBytes)])
		text = text[:size+n]
		chunk := text[size:]
		unbroken += n
		if bytes.ContainsAny(chunk, breaks) {
			unbroken = 0
		}
		switch {
		case size == 0 && isBinary(chunk):
			return "", errNotText
		case unbroken > MaxCellBytes:
			return "", errLongCell
		case len(text) > MaxBytes:
			return "", errTooLarge
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return strings.TrimPrefix(view(text), "\ufeff"), nil
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return "", err
		}
	}
}

// isBinary reports a file's start that has more NULs than a few stray ones.
func isBinary(start []byte) bool {
	const bytesPerStray = 500 // compressed data has a NUL in every 256 bytes
	return bytes.Count(start, []byte{0}) > max(2, len(start)/bytesPerStray) && !onlyPadding(start)
}

// onlyPadding reports whether a chunk's NULs could be those that fixed-width
// exports leave after text: it has lines, and no other control characters.
func onlyPadding(chunk []byte) bool {
	isControl := func(r rune) bool { return r > 0 && r < '\t' }
	return bytes.ContainsAny(chunk, "\n\r") && !bytes.ContainsFunc(chunk, isControl) &&
		!bytes.Contains(chunk, []byte("\n\x00")) && !bytes.Contains(chunk, []byte("\r\x00"))
}
