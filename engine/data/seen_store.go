package data

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
)

// A storedTable is a seenTable in a model's file. The digests of its cases are keyed by the
// source, which the file does not hold, so only someone who has the table can test an ID.
type storedTable struct {
	Table string `json:"table"`
	Rows  []byte `json:"rows"`
	Cases []byte `json:"cases,omitempty"` // eight bytes each, in rising order
}

const caseBytes = 8

func digestOfSource(source string) string {
	sum := sha256.Sum256([]byte("table " + source))
	return hex.EncodeToString(sum[:16])
}

func digestOfCase(source string, key uint64) uint64 {
	sum := sha256.Sum256(binary.BigEndian.AppendUint64([]byte("case "+source), key))
	return binary.BigEndian.Uint64(sum[:])
}

// MarshalJSON stores what was seen, with no ID in clear.
func (s *Seen) MarshalJSON() ([]byte, error) {
	tables := make([]storedTable, len(s.tables))
	for i, t := range s.tables {
		tables[i] = t.store()
	}
	return json.Marshal(tables)
}

func (t seenTable) store() storedTable {
	stored := storedTable{Table: t.source, Rows: t.rows}
	if !t.stored {
		stored.Table = digestOfSource(t.source)
	}
	var keys []uint64
	for key := range t.cases {
		if !t.stored {
			key = digestOfCase(t.source, key)
		}
		keys = append(keys, key)
	}
	slices.Sort(keys)
	for _, key := range keys {
		stored.Cases = binary.BigEndian.AppendUint64(stored.Cases, key)
	}
	return stored
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (s *Seen) UnmarshalJSON(text []byte) error {
	var tables []storedTable
	if err := json.Unmarshal(text, &tables); err != nil {
		return err
	}
	s.tables = nil
	for _, stored := range tables {
		if len(stored.Cases)%caseBytes != 0 {
			return errors.New("the list of seen cases is cut short")
		}
		t := seenTable{source: stored.Table, rows: stored.Rows, stored: true}
		if len(stored.Cases) > 0 {
			t.cases = map[uint64]int{}
		}
		for key := range slices.Chunk(stored.Cases, caseBytes) {
			t.cases[binary.BigEndian.Uint64(key)] = 0
		}
		s.tables = append(s.tables, t)
	}
	return nil
}
