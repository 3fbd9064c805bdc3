package earlybind

import (
	"fmt"
	"net"
	"strings"
	"syscall"
	"testing"
)

func TestOnlyFreeLoopbackPortsAreBound(t *testing.T) {
	var ports [2]int // one taken and one free
	for i := range ports {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		ports[i] = listener.Addr().(*net.TCPAddr).Port
		if i == 0 {
			t.Cleanup(func() { _ = listener.Close() })
		} else if err := listener.Close(); err != nil {
			t.Fatal(err)
		}
	}
	// As jupyter_client 8.10 writes it.
	file := fmt.Sprintf(`{
  "shell_port": %d,
  "iopub_port": %d,
  "ip": "127.0.0.1",
  "transport": "tcp"
}`, ports[0], ports[1])
	otherTransport := strings.Replace(file, "tcp", "ipc", 1)
	otherAddress := strings.Replace(file, "0.0.1", "0.0.10", 1)
	for _, other := range []string{"", otherTransport, otherAddress} {
		if sockets := bindAll(other); len(sockets) > 0 {
			t.Errorf("bound %v for %s", sockets, other)
		}
	}
	sockets := bindAll(file)
	fd, ok := sockets[ports[1]]
	if !ok || len(sockets) != 1 {
		t.Fatalf("bound %v, want only port %d", sockets, ports[1])
	}
	t.Cleanup(func() { _ = syscall.Close(int(fd)) })
	conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", ports[1]))
	if err != nil {
		t.Fatal(err)
	}
	_ = conn.Close()
}
