package socket

import (
	"bytes"
	"io"
	"net"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
)

// A recording is a connection whose peer has already said everything.
type recording struct {
	net.Conn
	said io.Reader
}

func (r recording) Read(p []byte) (int, error)  { return r.said.Read(p) }
func (r recording) Write(p []byte) (int, error) { return len(p), nil }
func (r recording) SetDeadline(time.Time) error { return nil }

// FuzzFrames checks that no bytes after the greeting cause a panic or an oversized message.
func FuzzFrames(f *testing.F) {
	greeting := append([]byte("\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL"), make([]byte, 48)...)
	const ready = "\x04\x1c\x05READY\x0bSocket-Type\x00\x00\x00\x06DEALER"
	f.Add([]byte(ready + "\x01\x02hi\x00\x00"))
	f.Add([]byte(ready + "\x04\x05\x04PING\x02\x00\x00\x00\x00\x00\x00\x00\x01x"))
	f.Add([]byte(ready + "\x02\x00\x00\x10\x00\x00\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		peer, err := greet(recording{said: io.MultiReader(bytes.NewReader(greeting), bytes.NewReader(data))}, zmq4.Router)
		if err != nil {
			return
		}
		peer.read(func(_ *Peer, frames [][]byte) {
			if len(frames) == 0 || Size(frames) > MaxMessage {
				t.Fatalf("%d frames of %d bytes", len(frames), Size(frames))
			}
		})
	})
}
