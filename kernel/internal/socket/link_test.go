package socket

import (
	"bytes"
	"io"
	"net"
	"strings"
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

const (
	signature = "\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL"
	ready     = "\x04\x1c\x05READY\x0bSocket-Type\x00\x00\x00\x06DEALER"
)

// The bytes are those of the ZMTP 3.1 specification.
func TestAPingGetsAPongEvenWithinAMessage(t *testing.T) {
	ours, theirs := net.Pipe()
	defer theirs.Close() //nolint:errcheck // the test is over
	said := signature + strings.Repeat("\x00", 48) + ready + "\x01\x01a" + "\x04\x09\x04PING\x00\x0ahi" + "\x00\x01b"
	peer, err := greet(recording{said: io.MultiReader(strings.NewReader(said), ours)}, zmq4.Router)
	if err != nil {
		t.Fatal(err)
	}
	peer.link.Conn = ours
	received := make(chan string, 1)
	go peer.read(func(_ *Peer, frames [][]byte) { received <- string(bytes.Join(frames, []byte("+"))) })
	go peer.write()
	defer peer.disconnect()
	if got := <-received; got != "a+b" {
		t.Errorf("it received %q", got)
	}
	const want = "\x04\x07\x04PONGhi"
	got := make([]byte, len(want))
	if _, err := io.ReadFull(theirs, got); err != nil || string(got) != want {
		t.Errorf("it answered %q (%v)", got, err)
	}
}

// FuzzFrames checks that no bytes after the greeting cause a panic or an oversized message.
func FuzzFrames(f *testing.F) {
	greeting := append([]byte(signature), make([]byte, 48)...)
	f.Add([]byte(ready + "\x01\x02hi\x00\x00"))
	f.Add([]byte(ready + "\x04\x05\x04PING\x02\x00\x00\x00\x00\x00\x00\x00\x01x"))
	f.Add([]byte(ready + "\x02\x00\x00\x10\x00\x00\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		said := io.MultiReader(bytes.NewReader(greeting), bytes.NewReader(data))
		peer, err := greet(recording{said: said}, zmq4.Router)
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
