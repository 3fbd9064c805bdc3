package socket

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"net"
	"slices"
	"sync/atomic"
	"time"
)

// MaxMessage is the size of the largest message that a peer may send.
const MaxMessage = 32 << 20

const (
	maxHandshake = 8 << 10
	bufferSize   = 32 << 10

	// ZMTP 3.0: a greeting, then frames that start with flags and a size.
	greetingSize = 64
	moreFlag     = 1
	longFlag     = 2
	commandFlag  = 4
)

var (
	errDropped   = errors.New("an oversized message or a stray command was dropped")
	errMalformed = errors.New("malformed frame")
)

// A link is the connection as zmq4 sees it. It buffers both ways, and checks
// each frame's size before zmq4 allocates it.
type link struct {
	net.Conn
	in      *bufio.Reader
	out     *bufio.Writer
	greeted bool
	pinged  func(context []byte) // answers a heartbeat

	checked int          // bytes that may be read before the next frame's header
	message int          // the size of the current message so far
	writing atomic.Int64 // when the write in progress began, or 0
}

func newLink(conn net.Conn) *link {
	l := &link{Conn: conn, in: bufio.NewReader(conn), checked: greetingSize}
	l.out = bufio.NewWriterSize(timedWriter{l}, bufferSize)
	return l
}

func (l *link) Write(p []byte) (int, error) {
	if !l.greeted {
		return l.Conn.Write(p)
	}
	return l.out.Write(p)
}

// stalled reports whether the peer has stopped reading.
func (l *link) stalled() bool {
	began := l.writing.Load()
	return began != 0 && time.Since(time.Unix(0, began)) > stallTime
}

// A timedWriter writes in small pieces, which tells a slow peer from a stalled one.
type timedWriter struct{ *link }

func (w timedWriter) Write(p []byte) (written int, err error) {
	defer w.writing.Store(0)
	for piece := range slices.Chunk(p, bufferSize) {
		w.writing.Store(time.Now().UnixNano())
		n, err := w.Conn.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

func (l *link) Read(p []byte) (int, error) {
	if l.checked == 0 {
		if err := l.checkFrame(); err != nil {
			return 0, err
		}
	}
	n, err := l.in.Read(p[:min(len(p), l.checked)])
	l.checked -= n
	return n, err
}

func (l *link) checkFrame() error {
	flags, size, err := l.peekFrame()
	for err == nil && l.greeted && flags == commandFlag {
		if err = l.command(int(size)); err == nil {
			flags, size, err = l.peekFrame()
		}
	}
	if err != nil {
		return err
	}
	total := int64(l.message) + size + frameCost
	switch {
	case !l.greeted && total > maxHandshake:
		return errMalformed
	case l.greeted && (total > MaxMessage || flags&commandFlag != 0):
		l.message = 0
		return l.dropMessage()
	}
	l.checked, l.message = int(size), int(total)
	if flags&moreFlag == 0 {
		l.message = 0
	}
	return nil
}

// command consumes a short command, which may come between a message's frames.
// A PING (ZMTP 3.1) has a time to live, then up to 16 bytes for the PONG to repeat.
func (l *link) command(size int) error {
	const header, timeToLive, mostContext = 2, 2, 16
	frame, err := l.in.Peek(size)
	if err != nil {
		return err
	}
	if body, ok := bytes.CutPrefix(frame[header:], []byte("\x04PING")); ok && len(body) >= timeToLive {
		context := body[timeToLive:]
		l.pinged(append([]byte{}, context[:min(len(context), mostContext)]...))
	}
	_, err = l.in.Discard(size)
	return err
}

// peekFrame returns the next frame's flags, and its size with its header.
func (l *link) peekFrame() (flags byte, size int64, err error) {
	header, err := l.in.Peek(2)
	if err != nil {
		return 0, 0, err
	}
	if flags = header[0]; flags&longFlag == 0 {
		return flags, 2 + int64(header[1]), nil
	}
	if header, err = l.in.Peek(9); err != nil {
		return 0, 0, err
	}
	body := binary.BigEndian.Uint64(header[1:])
	if body > math.MaxInt64/2 {
		return 0, 0, errMalformed
	}
	return flags, 9 + int64(body), nil
}

// dropMessage skips the rest of a message, so that the peer's next one is read.
func (l *link) dropMessage() error {
	for {
		flags, size, err := l.peekFrame()
		if err != nil {
			return err
		}
		if _, err := io.CopyN(io.Discard, l.in, size); err != nil {
			return err
		}
		if flags&moreFlag == 0 {
			return errDropped
		}
	}
}
