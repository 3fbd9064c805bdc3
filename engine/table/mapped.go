package table

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"runtime/debug"
)

// leastMapped is the size from which reading a file in place beats copying it.
const leastMapped = 1 << 20

var errChanged = errors.New("the file changed or became unreadable while it was read; load it again")

// A mapping lends a file's bytes. With a copy, loading a wide table and training
// a linear classifier on it takes a third longer. None of the bytes may outlive it.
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

// borrow returns a large file's bytes if they can be read as they are, or else nil.
func (m *mapping) borrow(file *os.File, info fs.FileInfo, isReadable func([]byte) bool) []byte {
	if m == nil || info.Size() < leastMapped || !info.Mode().IsRegular() {
		return nil
	}
	*m = mapping{file.Name(), info, mapFile(file, int(info.Size()))}
	if m.bytes != nil && !isReadable(m.bytes) {
		unmapFile(m.bytes)
		m.bytes = nil
	}
	return m.bytes
}

// isPlainText is false for all that readText would unpack, decode or refuse.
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
