package kernel

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/cadxlab/cadxlab/kernel/internal/socket"
)

const (
	maxEarly  = 16 << 20 // bytes kept for the first subscriber
	maxTopics = 64       // that one peer may subscribe to
	flushTime = 20 * time.Millisecond
)

// A publisher broadcasts on the iopub channel. A client's shell connection
// often comes up before its subscription, so what is published before the first
// subscription is kept for it.
type publisher struct {
	wire   *wire
	socket *socket.Socket

	mu        sync.Mutex
	topics    map[*socket.Peer][]string // nil until the first subscription
	early     [][][]byte
	earlySize int
}

func (p *publisher) publish(parent message, kind string, content any) {
	frames := p.wire.encode([][]byte{[]byte("kernel." + kind)}, parent, kind, content)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.topics == nil {
		if p.earlySize += socket.Size(frames); p.earlySize <= maxEarly {
			p.early = append(p.early, frames)
		}
	}
	p.broadcast(frames)
}

func (p *publisher) broadcast(frames [][]byte) {
	matches := func(topic string) bool { return bytes.HasPrefix(frames[0], []byte(topic)) }
	for peer, topics := range p.topics {
		if slices.ContainsFunc(topics, matches) && !peer.Send(frames) {
			delete(p.topics, peer)
		}
	}
}

func (p *publisher) status(parent message, state string) {
	p.publish(parent, "status", struct {
		State string `json:"execution_state"`
	}{state})
}

// catchUp holds a cell back until subscribers that are reading have most of its output.
func (p *publisher) catchUp(ctx context.Context) {
	for _, peer := range p.socket.Peers() {
		peer.CatchUp(ctx)
	}
}

// flush lets what was published go out ahead of a message on another channel.
// Otherwise jupyter console can draw its next prompt without the cell's result.
func (p *publisher) flush() {
	deadline := time.Now().Add(flushTime)
	for _, peer := range p.socket.Peers() {
		peer.Flush(deadline)
	}
}

// subscription handles what a SUB socket sends: 1 or 0, then a topic to add or remove.
func (p *publisher) subscription(peer *socket.Peer, frames [][]byte) {
	if len(frames) != 1 || len(frames[0]) == 0 || len(frames[0]) > 256 {
		return
	}
	action, topic := frames[0][0], string(frames[0][1:])
	p.mu.Lock()
	defer p.mu.Unlock()
	topics := p.topics[peer]
	switch at := slices.Index(topics, topic); {
	case action == 0 && at >= 0:
		p.topics[peer] = slices.Delete(topics, at, at+1)
	case action == 1 && at < 0 && len(topics) < maxTopics:
		if p.topics == nil {
			p.topics = map[*socket.Peer][]string{}
		}
		p.topics[peer] = append(topics, topic)
		peer.Send(p.wire.encode([][]byte{[]byte(topic)}, message{}, "iopub_welcome", struct {
			Subscription string `json:"subscription"`
		}{topic}))
		for _, frames := range p.early {
			p.broadcast(frames)
		}
		p.early = nil
	}
}
