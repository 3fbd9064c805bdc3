package journal

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// syncEvery bounds the work that a power cut can lose.
const syncEvery = time.Second

// A Writer appends to a new file of its own, which it creates with the first
// record. It is safe for concurrent use. After a failure it writes no more, so
// that only a file's last record can be torn.
type Writer struct {
	folder string
	header Header
	create func(path string) (file, error)

	mu     sync.Mutex
	file   file
	path   string // of the file, once it is made
	err    error
	files  int
	buffer []byte
	timer  *time.Timer // pending while records await a sync
	syncs  sync.WaitGroup
}

type file interface {
	io.WriteCloser
	Sync() error
}

// NewWriter checks that the key's folder in a journal can be made, and returns a writer to it.
func NewWriter(journal string, header Header) (*Writer, error) {
	w := &Writer{folder: filepath.Join(journal, header.Key()), header: header, create: createFile}
	if err := os.MkdirAll(w.folder, 0o777); err != nil {
		return nil, fmt.Errorf("cannot use the journal %s: %w", journal, err)
	}
	return w, nil
}

func createFile(path string) (file, error) {
	created, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	// The new names must last as well. Some systems cannot sync a folder, and need not.
	for _, name := range []string{filepath.Dir(path), filepath.Dir(filepath.Dir(path))} {
		if folder, err := os.Open(name); err == nil {
			_, _ = folder.Sync(), folder.Close()
		}
	}
	return created, nil
}

// File records that the trials from here on may depend on a file.
func (w *Writer) File(f File) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.open()
	w.files++
	w.write(appendSized(appendSized(begin(w.buffer, fileRecord), f.Path), f.Hash))
	return w.failure()
}

// Trial records a trial, with one write.
func (w *Writer) Trial(t *Trial) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.open()
	w.write(appendTrial(begin(w.buffer, trialRecord), w.files, t))
	return w.failure()
}

// Trials records trials that have all finished, in few writes.
func (w *Writer) Trials(trials iter.Seq[*Trial]) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.open()
	if w.err != nil {
		return w.failure()
	}
	batch := bufio.NewWriterSize(w.file, 1<<20)
	for t := range trials {
		if w.buffer, w.err = seal(appendTrial(begin(w.buffer, trialRecord), w.files, t)); w.err != nil {
			break
		}
		_, _ = batch.Write(w.buffer) // Flush reports it
	}
	w.fail(batch.Flush())
	return w.failure()
}

// Close syncs what is left, and reports any failure so far. It may be called
// again, but not beside a write.
func (w *Writer) Close() error {
	w.mu.Lock()
	if w.timer != nil && w.timer.Stop() {
		w.syncs.Done()
	}
	w.mu.Unlock()
	w.syncs.Wait()
	if w.file != nil {
		w.fail(errors.Join(w.file.Sync(), w.file.Close()))
		w.file, w.timer = nil, nil
	}
	return w.failure()
}

// Discard closes the writer, and removes all that it wrote.
func (w *Writer) Discard() error {
	_ = w.Close() // what it failed to write is not wanted
	if w.path == "" {
		return nil
	}
	return os.Remove(w.path)
}

func (w *Writer) open() {
	if w.file != nil || w.err != nil {
		return
	}
	w.header.Started = time.Now().UTC()
	name := w.header.Started.Format("20060102-150405.000000-") + rand.Text()[:12] + extension
	if w.file, w.err = w.create(filepath.Join(w.folder, name)); w.err == nil {
		w.path = filepath.Join(w.folder, name)
		header, err := json.Marshal(w.header)
		w.fail(err)
		w.write(append(begin(nil, headerRecord), header...))
	}
}

func (w *Writer) write(record []byte) {
	if w.err != nil {
		return
	}
	if w.buffer, w.err = seal(record); w.err == nil {
		_, w.err = w.file.Write(w.buffer)
	}
	if w.timer == nil {
		w.syncs.Add(1)
		w.timer = time.AfterFunc(syncEvery, w.sync)
	}
}

// sync runs beside the writes, so that no trial waits for the disk.
func (w *Writer) sync() {
	defer w.syncs.Done()
	w.mu.Lock()
	w.timer = nil
	w.mu.Unlock()
	err := w.file.Sync()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fail(err)
}

func (w *Writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *Writer) failure() error {
	if w.err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the journal: %w; mend that and run again, and only the missing trials are computed",
		w.err)
}
