// Package journal stores finished trials, so that a study survives any crash.
//
// A journal is a folder with one subfolder per key. Each writer appends to a file
// of its own there: a header record, then a record for each trial and for each
// file that the trials read. docs/studies.md gives the layout of the bytes.
package journal

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
)

const (
	marker  = "\xcadxj" // starts every record, so that a reader can find the next one after damage
	version = 1

	headSize     = len(marker) + 2 + 4 // then the version, the type and the length of the body
	checksumSize = 4
	maxBody      = 1 << 30
)

// The types of record.
const (
	headerRecord = 'H'
	fileRecord   = 'F'
	trialRecord  = 'T'
)

// begin starts a record in an empty buffer. The body is appended to it.
func begin(buffer []byte, kind byte) []byte {
	return append(append(buffer[:0], marker...), version, kind, 0, 0, 0, 0)
}

// seal ends the record that begin started.
func seal(record []byte) ([]byte, error) {
	if size := len(record) - headSize; size > maxBody {
		return nil, fmt.Errorf("a trial's results take %d bytes; the limit is %d", size, maxBody)
	}
	binary.LittleEndian.PutUint32(record[headSize-4:], uint32(len(record)-headSize))
	return binary.LittleEndian.AppendUint32(record, crc32.ChecksumIEEE(record)), nil
}

// errStop ends a scan early and without failure.
var errStop = errors.New("stop")

// scan visits a file's intact records, and passes over torn and damaged ones.
// A body is valid only during its visit.
func scan(path string, visit func(kind byte, body []byte) error) (err error) {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	s := &scanner{file: file, size: info.Size(), reader: bufio.NewReaderSize(nil, 1<<16)}
	s.seek(0)
	for {
		record, err := s.next()
		switch {
		case err != nil:
		case record[len(marker)] > version:
			err = fmt.Errorf("it has format version %d, and this release reads up to %d; upgrade cadxlab",
				record[len(marker)], version)
		default:
			err = visit(record[len(marker)+1], record[headSize:])
		}
		if errors.Is(err, errStop) {
			return nil
		} else if err != nil {
			return fmt.Errorf("journal file %s: %w", path, err)
		}
	}
}

type scanner struct {
	file         *os.File
	size, offset int64 // the size is fixed at the start, as the writer may go on
	reader       *bufio.Reader
	record       []byte
}

func (s *scanner) seek(offset int64) {
	s.offset = offset
	s.reader.Reset(io.NewSectionReader(s.file, offset, s.size-offset))
}

// next returns the next intact record, less its checksum, or errStop.
func (s *scanner) next() ([]byte, error) {
	for {
		head, err := s.reader.Peek(headSize)
		if errors.Is(err, io.EOF) {
			return nil, errStop
		} else if err != nil {
			return nil, err
		}
		body := int64(binary.LittleEndian.Uint32(head[headSize-4:]))
		size := int64(headSize) + body + checksumSize
		if !bytes.HasPrefix(head, []byte(marker)) || body > maxBody || size > s.size-s.offset {
			_, _ = s.reader.Discard(1) // it was just peeked
			s.offset++
			continue
		}
		s.record = slices.Grow(s.record[:0], int(size))[:size]
		if _, err := io.ReadFull(s.reader, s.record); err != nil {
			return nil, err
		}
		record := s.record[:size-checksumSize]
		checksum := s.record[size-checksumSize:]
		if crc32.ChecksumIEEE(record) == binary.LittleEndian.Uint32(checksum) {
			s.offset += size
			return record, nil
		}
		s.seek(s.offset + 1)
	}
}
