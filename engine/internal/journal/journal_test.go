package journal

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cadxlab/cadxlab/engine/frame"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func header() Header { return Header{Parts: map[string]string{"function": "f"}} }

func trial(repeat int) *Trial {
	return &Trial{
		Repeat: repeat, Seed: 7, Point: []Field{{"n", frame.Cell{Number: 2}}},
		Results: []Field{{"s", frame.Cell{Kind: frame.TextKind, Text: marker}}},
	}
}

// repeats lists the trials that a journal gives back.
func repeats(t *testing.T, journal string) (found []int) {
	t.Helper()
	h := header()
	for _, segment := range must(Segments(journal, h.Key())) {
		err := segment.Read(Visitor{File: func(File) bool { return true }, Trial: func(got *Trial) error {
			want := trial(got.Repeat)
			if got.Seed != want.Seed || !slices.Equal(got.Point, want.Point) ||
				!slices.Equal(got.Results, want.Results) {
				t.Errorf("got %v, want %v", got, want)
			}
			found = append(found, got.Repeat)
			return nil
		}})
		if err != nil {
			t.Fatal(err)
		}
	}
	return found
}

// written makes a file of a header, trials 0 and 1, a file record and trial 2, and says where each ends.
func written(t *testing.T) (journal, path string, ends []int) {
	t.Helper()
	journal, h := t.TempDir(), header()
	w := must(NewWriter(journal, h))
	err := errors.Join(w.Trial(trial(0)), w.Trial(trial(1)), w.File(File{"data.csv", "abc"}), w.Trial(trial(2)),
		w.Close())
	if err != nil {
		t.Fatal(err)
	}
	path, end := must(Segments(journal, h.Key()))[0].Path, 0
	if err := scan(path, func(_ byte, body []byte) error {
		end += headSize + len(body) + checksumSize
		ends = append(ends, end)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return journal, path, ends
}

func rewrite(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAFileCutAnywhereGivesItsWholeRecords(t *testing.T) {
	journal, path, ends := written(t)
	content := must(os.ReadFile(path))
	for size := range len(content) + 1 {
		whole, _ := slices.BinarySearch(ends, size+1)
		want := [][]int{nil, nil, {0}, {0, 1}, {0, 1}, {0, 1, 2}}[whole]
		rewrite(t, path, append(content[:size:size], make([]byte, size%2*100)...)) // a power cut may leave zeros
		if got := repeats(t, journal); !slices.Equal(got, want) && content[size] != 0 {
			t.Fatalf("%d bytes gave %v, want %v", size, got, want)
		}
	}
}

func TestADamagedByteCostsOnlyWhatRestsOnItsRecord(t *testing.T) {
	journal, path, ends := written(t)
	content := must(os.ReadFile(path))
	for i := range content {
		damaged := slices.Clone(content)
		damaged[i] ^= 0x10
		rewrite(t, path, damaged)
		record, _ := slices.BinarySearch(ends, i+1)
		got, want := repeats(t, journal), [][]int{nil, {1, 2}, {0, 2}, {0, 1}, {0, 1}}[record]
		if !slices.Equal(got, want) {
			t.Fatalf("damage at byte %d gave %v, want %v", i, got, want)
		}
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	journal, path, _ := written(t)
	record, h := begin(nil, headerRecord), header()
	record[len(marker)]++
	rewrite(t, path, must(seal(record)))
	if _, err := Segments(journal, h.Key()); err == nil || !strings.Contains(err.Error(), "upgrade cadxlab") {
		t.Errorf("got %v", err)
	}
}

// A disk is a file with limited room, that counts its writes and syncs.
type disk struct {
	file
	room          int
	writes, syncs atomic.Int64
}

func (d *disk) Write(b []byte) (int, error) {
	d.writes.Add(1)
	n, err := d.file.Write(b[:min(len(b), d.room)])
	d.room -= n
	if n < len(b) {
		err = syscall.ENOSPC
	}
	return n, err
}

func (d *disk) Sync() error { d.syncs.Add(1); return nil }

func (d *disk) writer(journal string) *Writer {
	w := must(NewWriter(journal, header()))
	w.create = func(path string) (_ file, err error) {
		d.file, err = createFile(path)
		return d, err
	}
	return w
}

func TestAFullDiskKeepsEveryTrialThatWasAcknowledged(t *testing.T) {
	journal, d := t.TempDir(), &disk{room: 500}
	w, acknowledged := d.writer(journal), 0
	for w.Trial(trial(acknowledged)) == nil {
		acknowledged++
	}
	d.room = 500
	if !errors.Is(w.Trial(trial(99)), syscall.ENOSPC) || !errors.Is(w.Close(), syscall.ENOSPC) {
		t.Error("the writer forgot its failure")
	}
	if got := repeats(t, journal); len(got) != acknowledged || acknowledged < 2 {
		t.Errorf("%d trials were acknowledged, and %v are there", acknowledged, got)
	}
}

func TestATrialIsOneWriteAndSyncsComeOnceASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &disk{room: 1 << 20}
		w := d.writer(t.TempDir())
		for repeat := range 100 {
			if err := w.Trial(trial(repeat)); err != nil {
				t.Fatal(err)
			}
			time.Sleep(27 * time.Millisecond)
		}
		time.Sleep(time.Minute) // the last trials are synced while a long one runs
		if writes, syncs := d.writes.Load(), d.syncs.Load(); writes != 101 || syncs != 3 || w.Close() != nil {
			t.Errorf("a header and 100 trials in 2.7 s took %d writes and %d syncs", writes, syncs)
		}
	})
}
