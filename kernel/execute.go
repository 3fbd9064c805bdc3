package kernel

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/dsl/parameters"
)

// After a failure, requests that arrive within settleTime of each other count
// as already queued, for at most maxSettleTime.
const (
	settleTime    = 50 * time.Millisecond
	maxSettleTime = time.Second
)

type executeRequest struct {
	Code         string            `json:"code"`
	Silent       bool              `json:"silent"`
	StoreHistory bool              `json:"store_history"`
	Expressions  map[string]string `json:"user_expressions"`
	AllowStdin   bool              `json:"allow_stdin"`
	StopOnError  bool              `json:"stop_on_error"`
}

type executeReply struct {
	status
	*failure
	Count       int                   `json:"execution_count"`
	Payload     []pagePayload         `json:"payload"`
	Expressions map[string]expression `json:"user_expressions"`
}

// An expression is the value of one of a request's user_expressions.
type expression struct {
	status
	*failure
	*displayContent
}

type failure struct {
	Name      string   `json:"ename"`
	Value     string   `json:"evalue"`
	Traceback []string `json:"traceback"`
}

type failedReply struct {
	status
	*failure
}

// asCellError gives err a kind if it has none.
func asCellError(err error, kind string) *dsl.Error {
	if failed, ok := errors.AsType[*dsl.Error](err); ok {
		return failed
	}
	return &dsl.Error{Kind: kind, Message: err.Error()}
}

func describe(err error) *failure {
	failed := asCellError(err, "KernelError")
	lines := failed.Lines()
	lines[0] = "\x1b[31m" + failed.Kind + "\x1b[0m: " + lines[0]
	return &failure{failed.Kind, failed.Message, lines}
}

func (k *Kernel) execute(ctx context.Context, r request) (any, error) {
	if r.aborted {
		return struct {
			status
			Count int `json:"execution_count"`
		}{status{"aborted"}, k.count}, nil
	}
	content := executeRequest{StoreHistory: true, StopOnError: true}
	if err := r.decode(&content); err != nil {
		return nil, err
	}
	cell := dsl.Cell{Name: "the cell", Source: content.Code}
	stored := content.StoreHistory && !content.Silent
	if stored {
		k.count++
		cell.Name = fmt.Sprintf("In [%d]", k.count)
		k.history = append(k.history, historyEntry{line: k.count, input: content.Code})
	}
	out := &output{kernel: k, ctx: ctx, request: r, silent: content.Silent, allowStdin: content.AllowStdin}
	out.send("execute_input", struct {
		Code  string `json:"code"`
		Count int    `json:"execution_count"`
	}{content.Code, k.count})

	result, err := k.runNumbered(ctx, cell, out)
	reply := executeReply{status: ok(), Count: k.count, Payload: out.pages(), Expressions: map[string]expression{}}
	if err != nil {
		if content.StopOnError && !content.Silent {
			k.abortQueued()
		}
		reply.status, reply.failure = status{"error"}, describe(err)
		out.send("error", reply.failure)
		return reply, nil
	}
	if result != nil {
		out.send("execute_result", struct {
			*displayContent
			Count int `json:"execution_count"`
		}{newDisplayContent(*result), k.count})
		if stored {
			text := result.Text
			k.history[len(k.history)-1].output = &text
		}
	}
	for _, name := range slices.Sorted(maps.Keys(content.Expressions)) {
		reply.Expressions[name] = k.evaluate(ctx, r, dsl.Cell{Name: name, Source: content.Expressions[name]})
	}
	return reply, nil
}

func (k *Kernel) run(ctx context.Context, cell dsl.Cell, out *output) (result *dsl.Display, err error) {
	defer out.finish()
	defer k.recoverInto(&err)
	if strings.TrimSpace(cell.Source) == "" {
		return nil, nil
	}
	if parameters.Injected(cell.Source) {
		if cell.Source, err = parameters.FromPapermill(k.session, k.previous, cell.Source); err != nil {
			return nil, asCellError(err, dsl.CompileError)
		}
	} else if !out.silent {
		k.previous = cell
	}
	return k.session.Run(ctx, cell, out)
}

func (k *Kernel) evaluate(ctx context.Context, r request, cell dsl.Cell) expression {
	result, err := k.run(ctx, cell, &output{kernel: k, ctx: ctx, request: r, silent: true})
	if err != nil {
		return expression{status: status{"error"}, failure: describe(err)}
	}
	if result == nil {
		result = &dsl.Display{}
	}
	return expression{status: ok(), displayContent: newDisplayContent(*result)}
}

// abortQueued marks the requests that were sent before their client could know
// of a failure. A cell can fail before the rest of a "Run All" has arrived, so
// the failure is not reported until the channel falls quiet.
func (k *Kernel) abortQueued() {
	limit := time.After(maxSettleTime)
	for {
		select {
		case r := <-k.shellQueue:
			r.aborted = true
			k.held = append(k.held, r)
		case <-time.After(settleTime):
			if len(k.shellQueue) == 0 {
				return
			}
		case <-limit:
			return
		}
	}
}
