package socket

import (
	"net"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

func TestFlushReturnsOnceTheQueueIsWritten(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close() //nolint:errcheck // the test is over
	client, err := new(net.Dialer).DialContext(t.Context(), "tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()                                             //nolint:errcheck // the test is over
	go zmq4.Open(client, null.Security(), zmq4.Sub, nil, false, nil) //nolint:errcheck // greet fails if this does
	conn, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	peer, err := greet(conn, zmq4.Pub)
	if err != nil {
		t.Fatal(err)
	}
	defer peer.disconnect()
	go peer.write()
	for range 100 {
		peer.Send([][]byte{[]byte("result")})
		if peer.Flush(time.Now().Add(time.Minute)); peer.backlog() > 0 {
			t.Fatal("a message is still queued")
		}
	}
}
