package socket

import (
	"context"
	"errors"
	"fmt"
	"net"
	"runtime"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const (
	handshakeTime = 10 * time.Second
	busyBacklog   = 8 << 20     // above this, CatchUp waits for a peer that is reading
	maxBacklog    = 64 << 20    // above this, a peer that is not reading is disconnected
	stallTime     = time.Second // a peer that took nothing for this long is not reading
	frameCost     = 64          // the memory of a queued frame beyond its bytes
)

// A Peer is one connection, with its own queue of outgoing messages.
type Peer struct {
	Identity string // as the peer gave it, or ""

	link *link
	conn *zmq4.Conn

	mu      sync.Mutex
	changed sync.Cond
	queue   [][][]byte
	unsent  int    // bytes queued or being written
	pong    []byte // the context of the latest unanswered heartbeat, or nil
	gone    bool
}

func greet(conn net.Conn, kind zmq4.SocketType) (peer *Peer, err error) {
	defer func() {
		if r := recover(); r != nil { // zmq4 indexes past the end of malformed metadata
			err = fmt.Errorf("malformed handshake: %v", r)
		}
	}()
	if err := conn.SetDeadline(time.Now().Add(handshakeTime)); err != nil {
		return nil, err
	}
	peer = &Peer{link: newLink(conn)}
	peer.changed.L = &peer.mu
	peer.link.pinged = peer.queuePong
	if peer.conn, err = zmq4.Open(peer.link, null.Security(), kind, nil, true, nil); err != nil {
		return nil, err
	}
	peer.Identity = peer.conn.Peer.Meta["Identity"]
	peer.link.greeted = true
	return peer, conn.SetDeadline(time.Time{})
}

// Send queues a message without waiting, and reports whether the peer is still
// there. The caller must not change the frames afterwards.
func (p *Peer) Send(frames [][]byte) bool {
	p.mu.Lock()
	overflows := p.unsent > maxBacklog && p.link.stalled()
	accepted := !p.gone && !overflows
	if accepted {
		p.queue = append(p.queue, frames)
		p.unsent += Size(frames)
		p.changed.Signal()
	}
	p.mu.Unlock()
	if overflows {
		p.disconnect()
	}
	return accepted
}

// CatchUp waits while the peer is far behind but still reading, so that a fast
// sender neither fills memory nor loses messages.
func (p *Peer) CatchUp(ctx context.Context) {
	for p.backlog() > busyBacklog && !p.link.stalled() && ctx.Err() == nil {
		time.Sleep(time.Millisecond)
	}
}

// Flush waits until what is queued has been written, but not past the deadline.
func (p *Peer) Flush(deadline time.Time) {
	for p.backlog() > 0 && !p.link.stalled() && time.Now().Before(deadline) {
		runtime.Gosched() // a write takes microseconds, and the shortest sleep a millisecond
	}
}

// Size is the memory that a queued message holds.
func Size(frames [][]byte) (size int) {
	for _, frame := range frames {
		size += len(frame) + frameCost
	}
	return size
}

func (p *Peer) backlog() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.gone {
		return 0
	}
	return p.unsent
}

func (p *Peer) read(receive func(*Peer, [][]byte)) {
	for {
		message, err := p.conn.RecvMsg()
		switch {
		case errors.Is(err, errDropped):
		case err != nil:
			return
		default:
			receive(p, message.Frames)
		}
	}
}

func (p *Peer) queuePong(context []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pong = context
	p.changed.Signal()
}

func (p *Peer) write() {
	defer p.disconnect()
	for {
		frames, pong, last := p.next()
		var err error
		switch {
		case pong != nil:
			err = p.conn.SendCmd(zmq4.CmdPong, pong)
		case frames != nil:
			err = p.conn.SendMsg(zmq4.NewMsgFrom(frames...))
		default:
			return
		}
		if err != nil || last && p.link.out.Flush() != nil {
			return
		}
		p.mu.Lock()
		p.unsent -= Size(frames)
		p.mu.Unlock()
	}
}

// next waits for a message or a PONG to write, and returns neither once the peer is gone.
func (p *Peer) next() (frames [][]byte, pong []byte, last bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.queue) == 0 && p.pong == nil && !p.gone {
		p.changed.Wait()
	}
	switch {
	case p.gone:
		return nil, nil, true
	case p.pong != nil:
		pong, p.pong = p.pong, nil
		return nil, pong, true
	}
	frames, p.queue[0] = p.queue[0], nil
	p.queue = p.queue[1:]
	return frames, nil, len(p.queue) == 0
}

func (p *Peer) disconnect() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.gone, p.queue = true, nil
	p.changed.Signal()
	_ = p.link.Close() // fails only when it is closed already
}
