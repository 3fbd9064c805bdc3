package study

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/internal/journal"
	"github.com/cadxlab/cadxlab/internal/inputs"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// An edition is the segments of one key that read the same files.
type edition struct {
	name     string
	segments []journal.Segment
	files    map[string]string

	entries []string // in order of point and repeat, once it is indexed
	first   int      // its first row in the table
}

// appendEntry identifies a trial, by bytes that sort as its parameters and repeat do.
func appendEntry(b []byte, t *journal.Trial) []byte {
	for _, f := range t.Point {
		bits := math.Float64bits(f.Number)
		// Flipping the sign bit, or all bits of a negative number, gives an integer of the same order.
		ordered := bits ^ (uint64(int64(bits)>>63) | 1<<63)
		b = append(binary.BigEndian.AppendUint64(b, ordered), byte(f.Kind))
		for _, text := range [...]string{f.Text, f.Name} {
			b = append(append(b, strings.ReplaceAll(text, "\x00", "\x00\x01")...), 0, 0)
		}
	}
	return binary.BigEndian.AppendUint32(b, uint32(t.Repeat))
}

// Load reads the finished trials in a journal into a table like that of a sweep. It reads
// the journals of this release and of every earlier one. If the journal holds several sweeps, or
// several versions of one, the column "key" tells them apart, oldest first, and notes say how
// they differ. Name keys to read only those.
//
//	folder := tempFile("trials")
//	sweep(Grid{"n": {1, 2}}, 2, func(t Trial) Row { return Row{"x": 2 * t.Int("n")} }, Study{Journal: folder})
//	loadJournal(folder)
//
//cadxlab:verb loadJournal
func Load(ctx context.Context, folder string, keys ...string) (*frame.Frame, error) {
	editions, err := findEditions(ctx, folder)
	if err != nil {
		return nil, err
	}
	if editions, err = chooseEditions(editions, keys); err != nil {
		return nil, err
	}
	rows := 0
	for _, e := range editions {
		if err := e.index(ctx); err != nil {
			return nil, err
		}
		e.first = rows
		rows += len(e.entries)
	}
	if rows == 0 {
		return nil, fmt.Errorf("%s holds no finished trial; give the folder that was the Journal or --journal", folder)
	}
	return tableOf(ctx, slices.DeleteFunc(editions, func(e *edition) bool { return len(e.entries) == 0 }), rows)
}

func findEditions(ctx context.Context, folder string) ([]*edition, error) {
	keys, err := journal.Keys(folder)
	if err != nil {
		return nil, fmt.Errorf("cannot read the journal: %w", err)
	}
	inputs.From(ctx).Note(folder)
	var all []*edition
	for _, key := range keys {
		inputs.From(ctx).Note(filepath.Join(folder, key))
		segments, err := journal.Segments(folder, key)
		if err != nil {
			return nil, err
		}
		var editions []*edition
		for _, segment := range segments {
			inputs.From(ctx).Note(segment.Path)
			files, err := filesOf(segment)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			i := slices.IndexFunc(editions, func(e *edition) bool { return e.agrees(files) })
			if i < 0 {
				i = len(editions)
				editions = append(editions, &edition{name: shortKey(key), files: map[string]string{}})
				if i > 0 {
					editions[i].name += fmt.Sprint("-", i+1)
				}
			}
			editions[i].segments = append(editions[i].segments, segment)
			maps.Copy(editions[i].files, files)
		}
		all = append(all, editions...)
	}
	slices.SortStableFunc(all, func(a, b *edition) int { return a.segments[0].Started.Compare(b.segments[0].Started) })
	return all, nil
}

// filesOf returns the hashes of what a segment read; several, if a file changed meanwhile.
func filesOf(segment journal.Segment) (map[string]string, error) {
	files := map[string]string{}
	return files, segment.Read(journal.Visitor{
		File: func(f journal.File) bool {
			files[fileName(f)] += f.Hash
			return true
		},
	})
}

func (e *edition) agrees(files map[string]string) bool {
	for name, hash := range files {
		if own, ok := e.files[name]; ok && own != hash {
			return false
		}
	}
	return true
}

func chooseEditions(editions []*edition, keys []string) ([]*edition, error) {
	if len(keys) == 0 {
		return editions, nil
	}
	var names []string
	for _, e := range editions {
		names = append(names, e.name)
	}
	for _, key := range keys {
		if !slices.Contains(names, key) {
			return nil, suggest.Unknown("key", key, names)
		}
	}
	return slices.DeleteFunc(editions, func(e *edition) bool { return !slices.Contains(keys, e.name) }), nil
}

func (e *edition) read(ctx context.Context, curves bool, visit func(t *journal.Trial, entry []byte) error) error {
	var entry []byte
	for _, segment := range e.segments {
		err := segment.Read(journal.Visitor{
			Curves: curves,
			File:   func(journal.File) bool { return true },
			Trial: func(t *journal.Trial) error {
				entry = appendEntry(entry[:0], t)
				return cmp.Or(ctx.Err(), visit(t, entry))
			},
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// index lists the distinct trials, in order of their parameters and repeats.
func (e *edition) index(ctx context.Context) error {
	err := e.read(ctx, false, func(_ *journal.Trial, entry []byte) error {
		e.entries = append(e.entries, string(entry))
		return nil
	})
	slices.Sort(e.entries)
	e.entries = slices.Compact(e.entries)
	return err
}

func tableOf(ctx context.Context, editions []*edition, rows int) (*frame.Frame, error) {
	points := newResultColumns(rows)
	results := newResultColumns(rows)
	repeats := make([]float64, rows)
	seeds := make([]float64, rows)
	filled := make([]bool, rows)
	var keys, notes []string
	for i, e := range editions {
		at := 0
		err := e.read(ctx, true, func(t *journal.Trial, entry []byte) error {
			at++ // most trials were written in order
			found := at < len(e.entries) && e.entries[at] == string(entry)
			if !found {
				at, found = slices.BinarySearch(e.entries, string(entry))
			}
			row := e.first + at
			if !found || filled[row] { // it is a duplicate, or newer than the index
				return nil
			}
			filled[row] = true
			repeats[row] = float64(t.Repeat)
			seeds[row] = float64(t.Seed)
			return cmp.Or(points.set(row, t.Point), results.set(row, t.Results))
		})
		if err != nil {
			return nil, err
		}
		if len(editions) > 1 {
			keys = append(keys, slices.Repeat([]string{e.name}, len(e.entries))...)
			notes = append(notes, e.note(editions[:i]))
		}
	}
	parameters, err := frame.Finish(points.columns)
	if err != nil {
		return nil, err
	}
	if keys != nil {
		parameters = slices.Insert(parameters, 0, frame.Text(frame.Unused("key", points.names()), keys))
	}
	table, err := assemble(parameters, repeats, seeds, results)
	if err != nil {
		return nil, fmt.Errorf("%w; name one key to read. %s", err, strings.Join(notes, " "))
	}
	return table.Clustered(seeds).Noted(notes...), nil
}

func (e *edition) parts() map[string]string {
	parts := maps.Clone(e.segments[0].Parts)
	maps.Copy(parts, e.files)
	return parts
}

// note describes an edition, and how it differs from the one before.
func (e *edition) note(earlier []*edition) string {
	first := e.segments[0]
	note := fmt.Sprintf("Key %s: %d trials, from %s, by release %s",
		e.name, len(e.entries), first.Started.Format("2006-01-02 15:04 MST"), first.Release)
	if len(earlier) > 0 {
		before := earlier[len(earlier)-1]
		note += fmt.Sprintf("; it differs from %s in %s", before.name, listed(differences(before.parts(), e.parts())))
	}
	return note + "."
}
