// Package socket serves ZeroMQ peers so that none can hold up another.
//
// It uses zmq4 for each connection's handshake and framing, but not zmq4's
// sockets: those shake hands in the accept loop, write to their peers in turn,
// and allocate whatever size a frame claims.
package socket

import (
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

// A Socket is a listening end and the peers that have completed a handshake.
type Socket struct {
	listener net.Listener
	kind     zmq4.SocketType

	mu     sync.Mutex
	peers  []*Peer
	closed bool
}

// New returns a socket of a kind. Peers wait until Serve is called.
func New(kind zmq4.SocketType, listener net.Listener) *Socket {
	return &Socket{listener: listener, kind: kind}
}

// Serve passes each peer's messages to receive, in order and on that peer's own
// goroutine, until the socket is closed.
func (s *Socket) Serve(receive func(from *Peer, frames [][]byte)) {
	for {
		conn, err := s.listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(50 * time.Millisecond) // out of descriptors, until a handshake times out
		default:
			go s.serve(conn, receive)
		}
	}
}

func (s *Socket) serve(conn net.Conn, receive func(*Peer, [][]byte)) {
	peer, err := greet(conn, s.kind)
	if err != nil {
		_ = conn.Close() // nothing was sent that could be lost
		return
	}
	defer peer.disconnect()
	if !s.add(peer) {
		return
	}
	defer s.remove(peer)
	go peer.write()
	peer.read(receive)
}

func (s *Socket) add(peer *Peer) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.peers = append(s.peers, peer)
	return !s.closed
}

func (s *Socket) remove(peer *Peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.peers = slices.DeleteFunc(s.peers, func(p *Peer) bool { return p == peer })
}

// Peers returns those connected now.
func (s *Socket) Peers() []*Peer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.peers)
}

// SendTo queues a message for the peers with an identity, and reports whether there was one.
func (s *Socket) SendTo(identity string, frames [][]byte) (sent bool) {
	for _, peer := range s.Peers() {
		if identity != "" && peer.Identity == identity && peer.Send(frames) {
			sent = true
		}
	}
	return sent
}

// Close stops listening, lets peers take what is queued until the deadline, and disconnects them.
func (s *Socket) Close(deadline time.Time) error {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	err := s.listener.Close()
	for _, peer := range s.Peers() {
		for peer.backlog() > 0 && time.Now().Before(deadline) {
			time.Sleep(time.Millisecond)
		}
		peer.disconnect()
	}
	return err
}
