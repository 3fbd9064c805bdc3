// Package kernel serves a session to Jupyter over its messaging protocol.
//
// Jupyter starts the kernel with a connection file, which names five sockets and a key. [ReadConnection]
// reads that file, [Listen] binds the sockets, and [Kernel.Serve] answers requests until one asks for shutdown.
//
//	shell      requests to run, complete and inspect code, answered one at a time
//	control    interrupts and shutdown, answered even while a cell runs
//	iopub      all that cells print and show, and the kernel's status, sent to every front end
//	stdin      the questions of a cell that asks for input, and their answers
//	heartbeat  an echo that tells Jupyter that the kernel is alive
//
// The kernel knows nothing of the language. It hands each cell to a [Session], and acts as that cell's
// [dsl.Frontend]. docs/jupyter.md lists the requests and the limits.
package kernel

import (
	"context"
	"errors"
	"fmt"
	"log"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/numbering"
	"github.com/cadxlab/cadxlab/kernel/internal/socket"
)

const (
	queueLength  = 1024 // requests that may wait on a channel before their senders do
	shutdownTime = time.Second
	loggedDrops  = 20
)

// A Session is what the kernel needs of a *dsl.Session. It is called from one goroutine.
type Session interface {
	Run(ctx context.Context, cell dsl.Cell, front dsl.Frontend) (*dsl.Display, error)
	Complete(source string, offset int) dsl.Completion
	Inspect(source string, offset int) string
	Preview(cells ...dsl.Cell) ([]dsl.Binding, error)
}

// A Kernel listens on the five sockets of one connection file.
type Kernel struct {
	wire                             *wire
	shell, control, stdin, heartbeat *socket.Socket
	iopub                            *publisher
	log                              *log.Logger
	drops                            atomic.Int64

	shellQueue, controlQueue, inputs chan request
	stop                             context.CancelFunc

	// Only the shell's goroutine uses these.
	session  Session
	held     []request // taken from shellQueue when a cell failed
	history  history
	count    int
	previous dsl.Cell // the last that ran, which papermill's values go into
	captions numbering.Register

	mu         sync.Mutex
	cancelCell context.CancelFunc
	answering  sync.Mutex // held while the shell handles a request
}

// A request is a message with the way back to its sender.
type request struct {
	message
	socket  *socket.Socket
	peer    *socket.Peer
	aborted bool // it was waiting when a cell failed
}

// Listen binds the kernel's sockets. Do it before building the session: a
// client that finds them closed waits a tenth of a second to try again.
func Listen(c Connection, logger *log.Logger) (*Kernel, error) {
	w, err := newWire(c.Scheme, c.Key)
	if err != nil {
		return nil, err
	}
	k := &Kernel{
		wire: w, log: logger, iopub: &publisher{wire: w},
		shellQueue:   make(chan request, queueLength),
		controlQueue: make(chan request, queueLength),
		inputs:       make(chan request, 1),
	}
	for _, channel := range []struct {
		name   string
		socket **socket.Socket
		kind   zmq4.SocketType
		port   int
	}{
		{"iopub", &k.iopub.socket, zmq4.XPub, c.IOPub},
		{"shell", &k.shell, zmq4.Router, c.Shell},
		{"stdin", &k.stdin, zmq4.Router, c.Stdin},
		{"control", &k.control, zmq4.Router, c.Control},
		{"heartbeat", &k.heartbeat, zmq4.Rep, c.Heartbeat},
	} {
		listener, err := c.listen(channel.port)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("cannot open the %s channel: %w", channel.name, err), k.close())
		}
		*channel.socket = socket.New(channel.kind, listener)
	}
	return k, nil
}

// Serve answers requests until one asks for shutdown or ctx is cancelled.
func (k *Kernel) Serve(ctx context.Context, session Session) error {
	ctx, k.stop = context.WithCancel(ctx)
	defer k.stop()
	k.session = session
	k.iopub.status(message{}, "starting")
	go k.iopub.socket.Serve(k.iopub.subscription)
	go k.heartbeat.Serve(func(peer *socket.Peer, frames [][]byte) {
		peer.Send(frames)
		peer.CatchUp(ctx)
	})
	go k.receive(k.shell, enqueue(ctx, k.shellQueue))
	go k.receive(k.control, enqueue(ctx, k.controlQueue))
	go k.receive(k.stdin, k.offerInput)

	shellEnded := make(chan struct{})
	go func() {
		defer close(shellEnded)
		k.serveShell(ctx)
	}()
	k.serveControl(ctx)
	select {
	case <-shellEnded:
	case <-time.After(shutdownTime): // the cell is stuck in a call that cannot be interrupted
	}
	return k.close()
}

// Interrupt stops the running cell, if there is one.
func (k *Kernel) Interrupt() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.cancelCell != nil {
		k.cancelCell()
	}
}

// interruptible returns a context that Interrupt cancels.
func (k *Kernel) interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	k.mu.Lock()
	defer k.mu.Unlock()
	ctx, k.cancelCell = context.WithCancel(ctx)
	return ctx, k.cancelCell
}

func (k *Kernel) receive(s *socket.Socket, deliver func(request)) {
	s.Serve(func(peer *socket.Peer, frames [][]byte) {
		m, err := k.wire.decode(frames)
		if err == nil {
			deliver(request{message: m, socket: s, peer: peer})
		} else if k.drops.Add(1) <= loggedDrops {
			k.log.Printf("dropped a message: %v", err)
		}
	})
}

func enqueue(ctx context.Context, queue chan<- request) func(request) {
	return func(r request) {
		select {
		case queue <- r:
		case <-ctx.Done():
		}
	}
}

func (k *Kernel) serveShell(ctx context.Context) {
	for ctx.Err() == nil {
		if len(k.held) > 0 {
			r := k.held[0]
			k.held = k.held[1:]
			k.handle(ctx, r, k.answerShell)
			continue
		}
		select {
		case r := <-k.shellQueue:
			requestCtx, release := k.interruptible(ctx)
			k.answering.Lock()
			k.handle(requestCtx, r, k.answerShell)
			k.answering.Unlock()
			release()
		case <-ctx.Done():
		}
	}
}

func (k *Kernel) serveControl(ctx context.Context) {
	for {
		select {
		case r := <-k.controlQueue:
			k.handle(ctx, r, k.answerAnywhere)
		case <-ctx.Done():
			return
		}
	}
}

func (k *Kernel) close() (err error) {
	deadline := time.Now().Add(shutdownTime / 4)
	for _, s := range []*socket.Socket{k.control, k.shell, k.stdin, k.heartbeat, k.iopub.socket} {
		if s != nil {
			err = errors.Join(err, s.Close(deadline))
		}
	}
	return err
}
