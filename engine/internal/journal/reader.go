package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const extension = ".trials"

// A Header says what made the trials of one file.
type Header struct {
	Parts   map[string]string `json:"parts"` // all that the results depend on, by name
	Grid    []string          `json:"grid"`  // the parameters' names
	Release string            `json:"release"`
	Round   string            `json:"round,omitempty"` // of a cluster's tasks
	Started time.Time         `json:"started"`
}

// Key hashes the parts. It names their folder.
func (h *Header) Key() string {
	var parts []byte
	for _, name := range slices.Sorted(maps.Keys(h.Parts)) {
		parts = appendSized(appendSized(parts, name), h.Parts[name])
	}
	sum := sha256.Sum256(parts)
	return hex.EncodeToString(sum[:12])
}

// A File is one that trials read, by the path that they gave.
type File struct{ Path, Hash string }

// A Segment is one writer's file.
type Segment struct {
	Header
	Path string
}

// Keys lists the keys in a journal.
func Keys(journal string) ([]string, error) {
	entries, err := os.ReadDir(journal)
	var keys []string
	for _, entry := range entries {
		if decoded, err := hex.DecodeString(entry.Name()); err == nil && len(decoded) == 12 {
			keys = append(keys, entry.Name())
		}
	}
	return keys, err
}

// Segments lists a key's files, oldest first. It leaves out any whose header is
// lost or belongs to another key.
func Segments(journal, key string) ([]Segment, error) {
	entries, err := os.ReadDir(filepath.Join(journal, key))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var segments []Segment
	for _, entry := range entries {
		s := Segment{Path: filepath.Join(journal, key, entry.Name())}
		if filepath.Ext(s.Path) != extension {
			continue
		}
		err := scan(s.Path, func(kind byte, body []byte) error {
			if kind == headerRecord && json.Unmarshal(body, &s.Header) == nil && s.Key() == key {
				segments = append(segments, s)
			}
			return errStop
		})
		if err != nil {
			return nil, err
		}
	}
	return segments, nil
}

// A Visitor receives a segment's records in order.
type Visitor struct {
	File   func(File) bool    // whether to go on; every later trial may have read the file
	Trial  func(*Trial) error // may be nil; the trial is valid only during the call
	Curves bool               // whether trials need their curves
}

// Read visits a segment's intact records. It leaves out a trial if the record
// of a file before it is lost, as nothing then says what that trial read.
func (s *Segment) Read(v Visitor) error {
	d := &decoder{strings: map[string]string{}, curves: v.Curves}
	filesSeen := 0
	return scan(s.Path, func(kind byte, body []byte) error {
		switch {
		case kind == fileRecord:
			filesSeen++
			d.rest = body
			if f := (File{Path: d.text(), Hash: d.text()}); d.err == nil && !v.File(f) {
				return errStop
			}
		case kind == trialRecord && v.Trial != nil:
			if files, t, err := d.decode(body); err == nil && files == filesSeen {
				return v.Trial(t)
			}
		}
		return d.err
	})
}
