package kernel

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/cadxlab/cadxlab/internal/version"
)

// An answerer returns the content of a request's reply.
type answerer func(context.Context, request) (any, error)

// empty is JSON's {}.
type empty struct{}

type status struct {
	Status string `json:"status"`
}

func ok() status { return status{"ok"} }

// handle answers one message between a busy and an idle status. Every request
// gets a reply, even if it is unknown or its handler panics.
func (k *Kernel) handle(ctx context.Context, r request, answer answerer) {
	k.iopub.status(r.message, "busy")
	content, err := k.guard(ctx, r, answer)
	if err != nil {
		content = failedReply{status{"error"}, describe(err)}
	}
	if r.kind == "execute_request" {
		k.iopub.flush()
	}
	if name, isRequest := strings.CutSuffix(r.kind, "_request"); isRequest {
		frames := k.wire.encode(r.route, r.message, name+"_reply", content)
		if !r.peer.Send(frames) {
			r.socket.SendTo(r.peer.Identity, frames) // it may have reconnected
		}
	}
	if r.kind == "interrupt_request" {
		// jupyter console takes any idle status for the cell's, and would miss its error.
		go func() {
			k.answering.Lock()
			defer k.answering.Unlock()
			k.iopub.status(r.message, "idle")
		}()
		return
	}
	k.iopub.status(r.message, "idle")
	if r.kind == "shutdown_request" && err == nil {
		k.stop()
	}
}

func (k *Kernel) guard(ctx context.Context, r request, answer answerer) (content any, err error) {
	defer k.recoverInto(&err)
	return answer(ctx, r)
}

// recoverInto turns a fault of ours into an error, so that the user keeps the session.
func (k *Kernel) recoverInto(err *error) {
	if r := recover(); r != nil {
		k.log.Printf("internal error: %v\n%s", r, debug.Stack())
		*err = fmt.Errorf("internal error in cadxlab: %v (Jupyter's log has the details)", r)
	}
}

func (k *Kernel) answerShell(ctx context.Context, r request) (any, error) {
	switch r.kind {
	case "execute_request":
		return k.execute(ctx, r)
	case "complete_request":
		return with(r, k.complete)
	case "inspect_request":
		return with(r, k.inspect)
	case "is_complete_request":
		return with(r, isComplete)
	case "history_request":
		return with(r, k.history.answer)
	}
	return k.answerAnywhere(ctx, r)
}

// answerAnywhere answers what needs no session, on the shell or control channel.
func (k *Kernel) answerAnywhere(_ context.Context, r request) (any, error) {
	switch r.kind {
	case "kernel_info_request":
		return kernelInfo(), nil
	case "interrupt_request":
		k.Interrupt()
		return ok(), nil
	case "shutdown_request":
		return with(r, func(reply shutdown) (shutdown, error) {
			reply.status = ok()
			k.iopub.publish(r.message, "shutdown_reply", reply)
			return reply, nil
		})
	case "comm_info_request":
		return struct {
			status
			Comms empty `json:"comms"`
		}{status: ok()}, nil
	case "comm_open": // there are no targets, so each comm is closed at once
		return with(r, func(c comm) (empty, error) {
			k.iopub.publish(r.message, "comm_close", c)
			return empty{}, nil
		})
	}
	return nil, fmt.Errorf("this kernel does not answer %s on this channel", r.kind)
}

// with calls answer with the request's content.
func with[Content, Reply any](r request, answer func(Content) (Reply, error)) (any, error) {
	var content Content
	if err := r.decode(&content); err != nil {
		return nil, err
	}
	return answer(content)
}

func (m message) decode(content any) error {
	if err := json.Unmarshal(m.content, content); err != nil {
		return fmt.Errorf("malformed %s: %w", m.kind, err)
	}
	return nil
}

type shutdown struct {
	status
	Restart bool `json:"restart"`
}

type comm struct {
	ID   string `json:"comm_id"`
	Data empty  `json:"data"`
}

type languageInfo struct {
	Name       string `json:"name"`
	Version    string `json:"version"`
	MIMEType   string `json:"mimetype"`
	Extension  string `json:"file_extension"`
	Pygments   string `json:"pygments_lexer"`
	CodeMirror string `json:"codemirror_mode"`
}

type kernelInfoReply struct {
	status
	Protocol       string       `json:"protocol_version"`
	Implementation string       `json:"implementation"`
	Version        string       `json:"implementation_version"`
	Language       languageInfo `json:"language_info"`
	Banner         string       `json:"banner"`
	Debugger       bool         `json:"debugger"`
	HelpLinks      [0]empty     `json:"help_links"`
}

func kernelInfo() kernelInfoReply {
	return kernelInfoReply{
		status:         ok(),
		Protocol:       protocolVersion,
		Implementation: "cadxlab",
		Version:        version.String(),
		Language: languageInfo{
			Name: "go", Version: strings.TrimPrefix(runtime.Version(), "go"),
			MIMEType: "text/x-go", Extension: ".go", Pygments: "go", CodeMirror: "go",
		},
		Banner: "cadxlab " + version.String() + ": Go for computer-aided diagnosis.\n" +
			"help() lists the verbs, and ?roc describes one.\n",
	}
}
