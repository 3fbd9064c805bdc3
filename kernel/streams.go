package kernel

import (
	"bytes"
	"fmt"
	"time"
	"unicode/utf8"
)

const (
	batchTime   = 50 * time.Millisecond
	batchSize   = 256 << 10
	maxSegments = 16         // messages in a batch; Jupyter's server drops more than 1,000 a second
	maxPrinted  = 10_000_000 // bytes in a cell
	tailSize    = 4 << 10    // bytes kept from the end of a cell's text once it is cut
)

// streams batches what a cell prints, and cuts it at maxPrinted.
type streams struct {
	segments []segment
	waiting  int   // bytes written since the last take
	printed  int64 // bytes written in all
	tail     []byte
	ended    bool
}

// A segment is a run of text on stdout or stderr.
type segment struct {
	name string
	text []byte
}

func (s *streams) write(name string, p []byte) {
	room := maxPrinted - s.printed
	s.printed += int64(len(p))
	if int64(len(p)) <= room {
		s.add(name, p)
		return
	}
	if room >= 0 {
		for room > 0 && !utf8.RuneStart(p[room]) {
			room--
		}
		s.add(name, p[:room])
		const notice = "\n[Output cut at %d MB. The cell goes on; write long output to a file.]\n"
		s.add("stderr", fmt.Appendf(nil, notice, maxPrinted/1_000_000))
		p = p[room:]
	}
	s.tail = append(s.tail, last(p, 2*tailSize)...)
	if len(s.tail) > 4*tailSize {
		s.tail = append(s.tail[:0], last(s.tail, 2*tailSize)...)
	}
}

// add keeps the two streams in order until a batch has maxSegments, and each
// stream in its own order after that.
func (s *streams) add(name string, p []byte) {
	if len(p) == 0 {
		return
	}
	s.waiting += len(p)
	n := len(s.segments)
	switch {
	case n > 0 && s.segments[n-1].name == name:
		s.segments[n-1].text = append(s.segments[n-1].text, p...)
	case n >= maxSegments:
		s.segments[n-2].text = append(s.segments[n-2].text, p...)
	default:
		s.segments = append(s.segments, segment{name, bytes.Clone(p)})
	}
}

// end adds the last lines of text that was cut, where a cell's result usually is.
func (s *streams) end() {
	s.ended = true
	if len(s.tail) == 0 {
		return
	}
	tail := last(s.tail, tailSize)
	if _, whole, found := bytes.Cut(tail, []byte("\n")); found && len(whole) > 0 && len(s.tail) > tailSize {
		tail = whole
	}
	s.add("stderr", fmt.Appendf(nil, "[It printed %.1f MB in all, and ended with:]\n", float64(s.printed)/1e6))
	s.add("stdout", bytes.ToValidUTF8(tail, nil))
	s.tail = nil
}

// take returns the batch. A character whose last bytes are yet to come stays behind.
func (s *streams) take() []segment {
	batch := s.segments
	s.segments, s.waiting = nil, 0
	if len(batch) == 0 || s.ended {
		return batch
	}
	final := &batch[len(batch)-1]
	for at := len(final.text) - 1; at >= max(len(final.text)-utf8.UTFMax, 0); at-- {
		if utf8.RuneStart(final.text[at]) {
			if !utf8.FullRune(final.text[at:]) {
				s.add(final.name, final.text[at:])
				final.text = final.text[:at]
			}
			break
		}
	}
	if len(final.text) == 0 {
		batch = batch[:len(batch)-1]
	}
	return batch
}

func last(p []byte, n int) []byte { return p[max(len(p)-n, 0):] }
