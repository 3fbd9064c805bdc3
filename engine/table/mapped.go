package table

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"strings"

	"github.com/cadxlab/cadxlab/internal/memory"
)

// leastMapped is the size from which reading a file in place beats copying it.
const leastMapped = 1 << 20

var errChanged = errors.New("the file changed or became unreadable while it was read; load it again")

// A mapping lends a file's bytes as text without a copy, whose fresh memory
// would cost a third of a large load. No part of the text may outlive it.
type mapping struct {
	path  string
	info  fs.FileInfo
	bytes []byte
}

// withMapping runs read, which may borrow one file. A file that another program
// rewrites meanwhile gives an error, not a crash or a mixed table.
func withMapping(read func(*mapping) error) (err error) {
	var m mapping
	defer surviveFaults()()
	defer func() {
		if m.bytes == nil {
			return
		}
		changed := m.changed()
		unmapFile(m.bytes)
		panicked := recover()
		if _, fault := panicked.(interface{ Addr() uintptr }); fault || changed {
			err = errChanged
		} else if panicked != nil {
			panic(panicked)
		}
	}()
	return read(&m)
}

// surviveFaults makes a read past the end of a shortened file a panic, which
// withMapping catches. Every goroutine that reads the text needs it.
func surviveFaults() (restore func()) {
	before := debug.SetPanicOnFault(true)
	return func() { debug.SetPanicOnFault(before) }
}

// borrow returns a large file's text if it needs no decoding, or else "".
func (m *mapping) borrow(file *os.File, info fs.FileInfo) string {
	if m == nil || info.Size() < leastMapped || !info.Mode().IsRegular() {
		return ""
	}
	*m = mapping{file.Name(), info, mapFile(file, int(info.Size()))}
	if m.bytes != nil && !isPlainText(m.bytes) {
		unmapFile(m.bytes)
		m.bytes = nil
	}
	return strings.TrimPrefix(view(m.bytes), "\ufeff")
}

// bytesOf returns all of a binary file: in place if it is large and not gzipped, or else from r.
func (m *mapping) bytesOf(file *os.File, info fs.FileInfo, r io.Reader) ([]byte, error) {
	var start [len(gzipMagic)]byte
	_, err := file.ReadAt(start[:], 0)
	if m != nil && err == nil && string(start[:]) != gzipMagic && info.Size() >= leastMapped {
		if *m = (mapping{file.Name(), info, mapFile(file, int(info.Size()))}); m.bytes != nil {
			return m.bytes, nil
		}
	}
	if err := memory.Reserve(2 * float64(info.Size())); err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, MaxBytes))
}

func isPlainText(text []byte) bool {
	const leastWideMark = 0xfe // of UTF-16
	if text[0] >= leastWideMark || bytes.HasPrefix(text, []byte(gzipMagic)) ||
		bytes.IndexByte(text[:chunkBytes], 0) >= 0 {
		return false
	}
	for ; len(text) >= MaxCellBytes/2; text = text[MaxCellBytes/2:] {
		if !bytes.ContainsAny(text[:MaxCellBytes/2], breaks) {
			return false
		}
	}
	return true
}

// changed reports whether the file was written to. One that was removed or replaced stays as it was.
func (m *mapping) changed() bool {
	now, err := os.Stat(m.path)
	return err == nil && os.SameFile(now, m.info) &&
		(now.Size() != m.info.Size() || !now.ModTime().Equal(m.info.ModTime()))
}
