package kernel

// Expected messages follow "Messaging in Jupyter", in jupyter_client's manual.

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

func TestOutputKeepsItsOrder(t *testing.T) {
	r := start(t, map[string]cellBody{"cell": func(_ context.Context, front dsl.Frontend) (*dsl.Display, error) {
		fmt.Fprint(front.Stdout(), "one")
		fmt.Fprint(front.Stderr(), "two")
		front.Show(dsl.Display{Text: "a", SVG: "<svg/>", PNG: []byte{1, 2, 3}, ID: "plot"})
		front.Update(dsl.Display{Text: "b", ID: "plot"})
		front.Clear(true)
		front.Page("help")
		fmt.Fprint(front.Stdout(), "three")
		return &dsl.Display{Text: "c", HTML: "<b>c</b>"}, nil
	}})
	reply, published := r.execute("cell")
	equal(t, kinds(published), []string{
		"stream", "stream", "display_data", "update_display_data", "clear_output", "stream", "execute_result",
	})
	for i, want := range []object{
		{"name": "stdout", "text": "one"},
		{"name": "stderr", "text": "two"},
		{
			"data":     object{"text/plain": "a", "image/svg+xml": "<svg/>", "image/png": "AQID"},
			"metadata": object{}, "transient": object{"display_id": "plot"},
		},
		{"data": object{"text/plain": "b"}, "metadata": object{}, "transient": object{"display_id": "plot"}},
		{"wait": true},
		{"name": "stdout", "text": "three"},
		{"data": object{"text/plain": "c", "text/html": "<b>c</b>"}, "metadata": object{}, "execution_count": 1},
	} {
		equal(t, published[i].content, want)
	}
	equal(t, reply, object{"status": "ok", "execution_count": 1, "user_expressions": object{},
		"payload": []object{{"source": "page", "start": 0, "data": object{"text/plain": "help"}}}})
}

func TestTextArrivesWhileTheCellRuns(t *testing.T) {
	seen := make(chan struct{})
	r := start(t, map[string]cellBody{"cell": func(_ context.Context, front dsl.Frontend) (*dsl.Display, error) {
		fmt.Fprint(front.Stdout(), "caf\xc3")
		<-seen
		fmt.Fprint(front.Stdout(), "\xa9")
		return nil, nil
	}})
	r.shell.send("execute_request", object{"code": "cell"})
	equal(t, r.iopub.next("stream").content["text"], "caf")
	close(seen)
	equal(t, r.iopub.next("stream").content["text"], "é")
}

func (c *channel) next(kind string) received {
	for {
		if m := c.receive(); m.kind == kind {
			return m
		}
	}
}

func TestSilentCellsAndExpressions(t *testing.T) {
	r := start(t, nil)
	reply, published := r.call("execute_request", object{
		"code": "x", "silent": true, "user_expressions": object{"good": "y", "bad": "fail"},
	})
	equal(t, len(published), 0)
	equal(t, reply["execution_count"], 0)
	expressions := reply["user_expressions"].(object)
	equal(t, expressions["good"], object{"status": "ok", "data": object{"text/plain": "y"}, "metadata": object{}})
	equal(t, expressions["bad"].(object)["evalue"], "it failed")
	reply, _ = r.call("execute_request", object{"code": "x", "store_history": false})
	equal(t, reply["execution_count"], 0)
}

func TestFailureAbortsQueuedCells(t *testing.T) {
	for _, stop := range []bool{true, false} {
		var r *rig
		r = start(t, map[string]cellBody{"wait": func(context.Context, dsl.Frontend) (*dsl.Display, error) {
			for len(r.kernel.shellQueue) < 3 {
				time.Sleep(time.Millisecond)
			}
			return nil, nil
		}})
		r.shell.send("execute_request", object{"code": "wait"})
		r.shell.send("execute_request", object{"code": "fail", "stop_on_error": stop})
		r.shell.send("kernel_info_request", object{})
		r.shell.send("execute_request", object{"code": "queued"})
		var statuses, counts []any
		for range 4 {
			reply := r.shell.receive().content
			statuses, counts = append(statuses, reply["status"]), append(counts, reply["execution_count"])
		}
		failed := r.iopub.next("error").content
		equal(t, failed["ename"], "RuntimeError")
		equal(t, failed["traceback"].([]any)[1], "  at In [2], line 1, column 1")
		r.execute("later")
		if stop {
			equal(t, statuses, []string{"ok", "error", "ok", "aborted"})
			equal(t, counts[3], counts[1])
			equal(t, r.cells(), []string{"wait", "fail", "later"})
		} else {
			equal(t, r.cells(), []string{"wait", "fail", "queued", "later"})
		}
	}
}

func waitForInterrupt(ctx context.Context, _ dsl.Frontend) (*dsl.Display, error) {
	<-ctx.Done()
	return nil, &dsl.Error{Kind: dsl.Interrupted, Message: "interrupted"}
}

func TestInterrupt(t *testing.T) {
	r := start(t, map[string]cellBody{
		"loop":  waitForInterrupt,
		"check": func(ctx context.Context, _ dsl.Frontend) (*dsl.Display, error) { return nil, ctx.Err() },
	})
	interrupt := func() {
		r.control.send("interrupt_request", object{})
		equal(t, r.control.receive().content, object{"status": "ok"})
	}
	cell := r.shell.send("execute_request", object{"code": "loop"})
	r.iopub.next("execute_input")
	interrupt()
	for m := r.iopub.receive(); m.parent != cell || m.content["execution_state"] != "idle"; m = r.iopub.receive() {
		if m.content["execution_state"] == "idle" {
			t.Error("the interrupt's idle status came before the cell's")
		}
	}
	equal(t, r.shell.receive().content["ename"], "Interrupted")
	interrupt()
	reply, _ := r.execute("check")
	equal(t, reply["status"], "ok")
}

func TestControlAndHeartbeatAnswerDuringACell(t *testing.T) {
	r := start(t, map[string]cellBody{"loop": waitForInterrupt})
	r.shell.send("execute_request", object{"code": "loop"})
	r.iopub.next("execute_input")
	heartbeat := r.dial(zmq4.Req, r.connection.Heartbeat, "")
	heartbeat.sendFrames([][]byte{{}, []byte("ping")})
	echo, err := heartbeat.RecvMsg()
	must(t, err)
	equal(t, echo.Frames, [][]byte{{}, []byte("ping")})
	r.control.send("kernel_info_request", object{})
	equal(t, r.control.receive().content["language_info"].(object)["name"], "go")
	r.control.send("shutdown_request", object{"restart": true})
	equal(t, r.control.receive().content, object{"status": "ok", "restart": true})
	<-r.served
}

func TestInput(t *testing.T) {
	r := start(t, map[string]cellBody{"ask": func(ctx context.Context, front dsl.Frontend) (*dsl.Display, error) {
		answer, err := front.Input(ctx, "name? ")
		return &dsl.Display{Text: answer}, err
	}})
	reply, _ := r.execute("ask")
	equal(t, reply["evalue"], errNoStdin.Error())

	r.shell.send("execute_request", object{"code": "ask", "allow_stdin": true})
	equal(t, r.stdin.receive().content, object{"prompt": "name? ", "password": false})
	r.kernel.Interrupt()
	equal(t, r.shell.receive().content["status"], "error")
	r.stdin.send("input_reply", object{"value": "too late"})
	for len(r.kernel.inputs) == 0 {
		time.Sleep(time.Millisecond)
	}

	r.shell.send("execute_request", object{"code": "ask", "allow_stdin": true})
	r.stdin.receive()
	r.stdin.send("input_reply", object{"value": "Ada"})
	equal(t, r.iopub.next("execute_result").content["data"], object{"text/plain": "Ada"})
}

func TestCursorsCountCodePoints(t *testing.T) {
	r := start(t, nil)
	reply, _ := r.call("complete_request", object{"code": "😀é σx y", "cursor_pos": 5})
	equal(t, []any{reply["matches"], reply["cursor_start"], reply["cursor_end"]}, []any{[]string{"σx!"}, 3, 5})
	for cursor, want := range map[int]object{-1: {"text/plain": "😀é"}, 1: {"text/plain": "é"}, 99: {}} {
		reply, _ = r.call("inspect_request", object{"code": "😀é", "cursor_pos": cursor})
		equal(t, reply["data"], want)
		equal(t, reply["found"], len(want) > 0)
	}
}

func TestHistory(t *testing.T) {
	r := start(t, nil)
	for _, code := range []string{"a/\nb", "c", "a/\nb", "fail"} {
		r.execute(code)
	}
	for _, c := range []struct {
		request object
		want    [][]any
	}{
		{
			object{"hist_access_type": "tail", "n": 2, "output": true},
			[][]any{{1, 3, []any{"a/\nb", "a/\nb"}}, {1, 4, []any{"fail", nil}}},
		},
		{object{"hist_access_type": "range", "start": 2, "stop": 3}, [][]any{{1, 2, "c"}}},
		{object{"hist_access_type": "range", "session": -1}, [][]any{}},
		{object{"hist_access_type": "search", "pattern": "a*"}, [][]any{{1, 1, "a/\nb"}, {1, 3, "a/\nb"}}},
		{object{"hist_access_type": "search", "pattern": "a??b", "unique": true}, [][]any{{1, 3, "a/\nb"}}},
	} {
		reply, _ := r.call("history_request", c.request)
		equal(t, reply["history"], c.want)
	}
}

func TestProgressIsOneDisplay(t *testing.T) {
	r := start(t, map[string]cellBody{"cell": func(_ context.Context, front dsl.Frontend) (*dsl.Display, error) {
		front.Progress(parallel.Progress{Label: "<fit>", Done: 1, Total: 4, Elapsed: 30 * time.Second})
		front.Progress(parallel.Progress{Finished: true})
		return nil, nil
	}})
	_, published := r.execute("cell")
	equal(t, kinds(published), []string{"display_data", "update_display_data"})
	equal(t, published[1].content["transient"], published[0].content["transient"])
	bar := published[0].content["data"].(object)
	equal(t, bar["text/plain"], "<fit>: 25%, 1m30s left")
	equal(t, strings.Contains(bar["text/html"].(string), "&lt;fit&gt;"), true)
	equal(t, published[1].content["data"], object{"text/plain": ""})
}

func TestEveryRequestGetsAReply(t *testing.T) {
	faulty := func(context.Context, dsl.Frontend) (*dsl.Display, error) { panic("our fault") }
	r := start(t, map[string]cellBody{"panic": faulty})
	for kind, content := range map[string]object{
		"debug_request":    {},
		"execute_request":  {"code": 5},
		"complete_request": {"cursor_pos": "end"},
		"history_request":  {},
		"shutdown_request": {"restart": "maybe"},
	} {
		reply, _ := r.call(kind, content)
		equal(t, reply["status"], "error")
	}
	reply, _ := r.execute("panic")
	equal(t, strings.Contains(reply["evalue"].(string), "our fault"), true)
	reply, _ = r.call("comm_info_request", object{})
	equal(t, reply, object{"status": "ok", "comms": object{}})
	closed := r.iopub.untilIdle(r.shell.send("comm_open", object{"comm_id": "7", "target_name": "widget"}))
	equal(t, kinds(closed), []string{"comm_close"})
	equal(t, closed[0].content["comm_id"], "7")
}

func TestOutputWaitsForTheFirstSubscriber(t *testing.T) {
	r := serve(t, nil)
	id := r.shell.send("execute_request", object{"code": "early"})
	r.shell.receive()
	equal(t, kinds(r.subscribe().untilIdle(id)), []string{"execute_input", "execute_result"})
}

func TestReplyFollowsAClientThatReconnects(t *testing.T) {
	r := start(t, map[string]cellBody{"loop": waitForInterrupt})
	id := r.shell.send("execute_request", object{"code": "loop"})
	r.iopub.next("execute_input")
	must(t, r.shell.Close())
	awaitPeers := func(n int) {
		for len(r.kernel.shell.Peers()) != n {
			time.Sleep(time.Millisecond)
		}
	}
	awaitPeers(0)
	again := r.dial(zmq4.Dealer, r.connection.Shell, "client")
	awaitPeers(1)
	r.kernel.Interrupt()
	equal(t, again.receive().parent, id)
}

func TestBadConnectionFiles(t *testing.T) {
	for content, want := range map[string]string{
		`[1]`:                                "not a Jupyter connection file",
		`{"shell_port": 1}`:                  "has no key",
		`{"key":"k","curve_secretkey":"s"}`:  "CURVE",
		`{"key":"k"}`:                        "no port",
		`{"key":"k","signature_scheme":"x"}`: "signature scheme",
		`{"key":"k","iopub_port":1,"transport":"udp"}`: "not tcp or ipc",
	} {
		path := filepath.Join(t.TempDir(), "connection.json")
		must(t, os.WriteFile(path, []byte(content), 0o600))
		c, err := ReadConnection(path)
		if err == nil {
			_, err = Listen(c, nil)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}
