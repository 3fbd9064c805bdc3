package kernel

import (
	"context"
	"errors"
	"io"
	"time"
)

// connectTime is how long a client's stdin channel may lag behind its shell channel.
const connectTime = 2 * time.Second

var errNoStdin = errors.New("this front end cannot answer questions; set the value in a cell instead")

// Input asks the client that sent the cell.
func (o *output) Input(ctx context.Context, prompt string) (string, error) {
	if !o.allowStdin {
		return "", errNoStdin
	}
	o.asking.Lock()
	defer o.asking.Unlock()
	o.sendText()
	o.kernel.iopub.flush()
	if err := o.kernel.ask(ctx, o.request, prompt); err != nil {
		return "", err
	}
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case r := <-o.kernel.inputs:
		var reply struct {
			Value string `json:"value"`
		}
		err := r.decode(&reply)
		if reply.Value == "\x04" { // how jupyter console passes on Ctrl-D
			return "", io.EOF
		}
		return reply.Value, err
	}
}

func (k *Kernel) ask(ctx context.Context, r request, prompt string) error {
	select {
	case <-k.inputs: // a late answer to an interrupted question
	default:
	}
	frames := k.wire.encode(r.route, r.message, "input_request", struct {
		Prompt   string `json:"prompt"`
		Password bool   `json:"password"`
	}{Prompt: prompt})
	for start := time.Now(); !k.stdin.SendTo(r.peer.Identity, frames); time.Sleep(5 * time.Millisecond) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if time.Since(start) > connectTime {
			return errNoStdin
		}
	}
	return nil
}

func (k *Kernel) offerInput(r request) {
	if r.kind != "input_reply" {
		return
	}
	select {
	case k.inputs <- r:
	default:
	}
}
