package study

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"github.com/cadxlab/cadxlab/engine/internal/journal"
	"github.com/cadxlab/cadxlab/engine/numeric"
	"github.com/cadxlab/cadxlab/internal/version"
)

// A History remembers, from one sweep of a program to the next, the
// executable's hash and the keys in use. Its zero value is empty.
type History struct {
	mu         sync.Mutex
	executable string
	keys       []string
}

func (h *History) add(key string) {
	if h != nil {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.keys = append(h.keys, key)
	}
}

func (h *History) has(key string) bool {
	if h == nil {
		return false
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Contains(h.keys, key)
}

func (h *History) executableHash() (string, error) {
	if h == nil {
		h = new(History)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.executable != "" {
		return h.executable, nil
	}
	path, err := os.Executable()
	if runtime.GOOS == "linux" {
		path, err = "/proc/self/exe", nil // the running program, even after an upgrade has replaced its file
	}
	if err == nil {
		h.executable, err = hashFile(context.Background(), path)
	}
	return h.executable, err
}

// header lists all that a trial's results depend on, besides its point, its
// repeat and the files that it reads.
func (s *sweep) header() (journal.Header, error) {
	if len(s.plan.Reaches) == 0 {
		return journal.Header{}, errors.New("a journal needs Reaches, to tell this sweep from others")
	}
	executable, err := s.plan.History.executableHash()
	if err != nil {
		return journal.Header{}, fmt.Errorf("cannot hash the executable for the journal: %w", err)
	}
	parts := maps.Clone(s.plan.Reaches)
	parts["the executable"] = executable
	parts["the numeric path"] = numeric.Path()
	parts["the study's Seed"] = strconv.Itoa(s.seed)
	parts["the study's Common"] = fmt.Sprintf("%q", slices.Compact(slices.Sorted(slices.Values(s.plan.Common))))
	header := journal.Header{Parts: parts, Grid: s.names(), Release: version.String()}
	if s.plan.Task != nil {
		header.Round = s.plan.Task.Round
	}
	return header, nil
}

// tellChanges compares a new key with the journal's most similar one. A key that
// this program has used for other parameters belongs to another sweep.
func (s *sweep) tellChanges(header journal.Header) {
	keys, _ := journal.Keys(s.plan.Journal) // what cannot be read cannot be compared
	var nearest *journal.Segment
	var changes []string
	for _, key := range keys {
		segments, _ := journal.Segments(s.plan.Journal, key)
		if len(segments) == 0 {
			continue
		}
		latest := &segments[len(segments)-1]
		if s.plan.History.has(key) && (s.plan.Once || !slices.Equal(latest.Grid, header.Grid)) {
			continue
		}
		differing := differences(latest.Parts, header.Parts)
		closer := nearest == nil || len(differing) < len(changes)
		if closer || len(differing) == len(changes) && latest.Started.After(nearest.Started) {
			nearest, changes = latest, differing
		}
	}
	if nearest != nil {
		s.tell("%s changed since key %s, so its trials are kept but not reused",
			listed(changes), shortKey(nearest.Key()))
	}
}

// differences names the parts that only one side has, or that differ.
func differences(a, b map[string]string) []string {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(name string) bool { return a[name] == b[name] })
}

func shortKey(key string) string { return key[:8] }
