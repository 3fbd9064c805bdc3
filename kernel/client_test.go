package kernel

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"

	"github.com/cadxlab/cadxlab/dsl"
)

const (
	testKey  = "a key for tests"
	patience = 60 * time.Second
)

type object = map[string]any

type cellBody func(ctx context.Context, front dsl.Frontend) (*dsl.Display, error)

// A fakeSession runs the body registered for a cell's source. It fails a cell
// called "fail", and shows any other cell as itself.
type fakeSession struct {
	bodies map[string]cellBody

	mu  sync.Mutex
	ran []string
}

func (s *fakeSession) Run(ctx context.Context, cell dsl.Cell, front dsl.Frontend) (*dsl.Display, error) {
	s.mu.Lock()
	s.ran = append(s.ran, cell.Source)
	s.mu.Unlock()
	if body := s.bodies[cell.Source]; body != nil {
		return body(ctx, front)
	}
	if cell.Source == "fail" {
		trace := []dsl.Position{{Cell: cell.Name, Line: 1, Column: 1, Source: "fail"}}
		return nil, &dsl.Error{Kind: dsl.RuntimeError, Message: "it failed", Trace: trace}
	}
	return &dsl.Display{Text: cell.Source}, nil
}

func (s *fakeSession) cells() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.ran)
}

// Complete offers the word before the offset, with an exclamation mark.
func (s *fakeSession) Complete(source string, offset int) dsl.Completion {
	start := strings.LastIndex(source[:offset], " ") + 1
	matches := []dsl.Match{{Text: source[start:offset] + "!", Kind: "variable"}}
	return dsl.Completion{Matches: matches, Start: start, End: offset}
}

func (s *fakeSession) Inspect(source string, offset int) string { return source[offset:] }

func (s *fakeSession) Preview(...dsl.Cell) ([]dsl.Binding, error) { return nil, nil }

// A rig is a served kernel and one client.
type rig struct {
	*testing.T
	*fakeSession
	connection                   Connection
	kernel                       *Kernel
	served                       chan struct{}
	shell, control, stdin, iopub *channel
}

func freePorts(t *testing.T) Connection {
	c := Connection{Transport: "tcp", IP: "127.0.0.1", Scheme: "hmac-sha256", Key: testKey}
	for _, port := range []*int{&c.Shell, &c.Control, &c.IOPub, &c.Stdin, &c.Heartbeat} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer func() { must(t, listener.Close()) }()
		*port = listener.Addr().(*net.TCPAddr).Port
	}
	return c
}

func serve(t *testing.T, bodies map[string]cellBody) *rig {
	r := &rig{T: t, fakeSession: &fakeSession{bodies: bodies}, served: make(chan struct{})}
	var err error
	for range 5 { // another process may take a free port first
		r.connection = freePorts(t)
		if r.kernel, err = Listen(r.connection, log.New(io.Discard, "", 0)); err == nil {
			break
		}
	}
	must(t, err)
	go func() {
		defer close(r.served)
		if err := r.kernel.Serve(t.Context(), r.fakeSession); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() { <-r.served })
	r.shell = r.dial(zmq4.Dealer, r.connection.Shell, "client")
	r.control = r.dial(zmq4.Dealer, r.connection.Control, "client")
	r.stdin = r.dial(zmq4.Dealer, r.connection.Stdin, "client")
	return r
}

func start(t *testing.T, bodies map[string]cellBody) *rig {
	r := serve(t, bodies)
	r.iopub = r.subscribe()
	return r
}

func (r *rig) connect(port int) net.Conn {
	conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
	must(r.T, err)
	must(r.T, conn.SetDeadline(time.Now().Add(patience)))
	r.Cleanup(func() { _ = conn.Close() })
	return conn
}

func (r *rig) dial(kind zmq4.SocketType, port int, identity string) *channel {
	conn, err := zmq4.Open(r.connect(port), null.Security(), kind, zmq4.SocketIdentity(identity), false, nil)
	must(r.T, err)
	return &channel{r.T, conn}
}

func (r *rig) subscribe() *channel {
	c := r.dial(zmq4.Sub, r.connection.IOPub, "")
	c.sendFrames([][]byte{{1}})
	equal(r.T, c.receive().kind, "iopub_welcome")
	return c
}

// call sends a shell request, and returns its reply and what it published between busy and idle.
func (r *rig) call(kind string, content object) (object, []received) {
	r.Helper()
	id := r.shell.send(kind, content)
	published := r.iopub.untilIdle(id)
	reply := r.shell.receive()
	equal(r.T, reply.parent, id)
	equal(r.T, reply.kind, strings.Replace(kind, "_request", "_reply", 1))
	return reply.content, published
}

// execute is call for a cell, less the echo of its input.
func (r *rig) execute(code string) (object, []received) {
	r.Helper()
	reply, published := r.call("execute_request", object{"code": code})
	return reply, published[1:]
}

type channel struct {
	t *testing.T
	*zmq4.Conn
}

type received struct {
	kind, parent string
	content      object
}

func signature(key string, parts [][]byte) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write(slices.Concat(parts...))
	return hex.AppendEncode(nil, mac.Sum(nil))
}

func compose(key, kind string, content object) (id string, frames [][]byte) {
	id = rand.Text()
	header := marshal(object{"msg_id": id, "msg_type": kind, "session": "client"})
	parts := [][]byte{header, []byte("{}"), []byte("{}"), marshal(content)}
	return id, append([][]byte{[]byte("<IDS|MSG>"), signature(key, parts)}, parts...)
}

func (c *channel) send(kind string, content object) string {
	id, frames := compose(testKey, kind, content)
	c.sendFrames(frames)
	return id
}

func (c *channel) sendFrames(frames [][]byte) { must(c.t, c.SendMsg(zmq4.NewMsgFrom(frames...))) }

func (c *channel) receive() received {
	c.t.Helper()
	m, err := c.RecvMsg()
	must(c.t, err)
	parts := m.Frames[len(m.Frames)-4:]
	equal(c.t, string(m.Frames[len(m.Frames)-5]), string(signature(testKey, parts)))
	var own, parent header
	var content object
	must(c.t, json.Unmarshal(parts[0], &own))
	must(c.t, json.Unmarshal(parts[1], &parent))
	must(c.t, json.Unmarshal(parts[3], &content))
	return received{own.Type, parent.ID, content}
}

func (c *channel) untilIdle(id string) []received {
	c.t.Helper()
	var published []received
	for {
		m := c.receive()
		if m.parent != id {
			continue
		}
		if m.content["execution_state"] == "idle" {
			equal(c.t, published[0].content, object{"execution_state": "busy"})
			return published[1:]
		}
		published = append(published, m)
	}
}

func kinds(messages []received) (names []string) {
	for _, m := range messages {
		names = append(names, m.kind)
	}
	return names
}

func printed(messages []received, stream string) string {
	var text strings.Builder
	for _, m := range messages {
		if m.kind == "stream" && m.content["name"] == stream {
			text.WriteString(m.content["text"].(string))
		}
	}
	return text.String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// equal compares values by their JSON.
func equal(t *testing.T, got, want any) {
	t.Helper()
	if g, w := string(marshal(got)), string(marshal(want)); g != w {
		t.Fatalf("got  %.600s\nwant %.600s", g, w)
	}
}
