package kernel

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"pgregory.net/rapid"

	"github.com/cadxlab/cadxlab/dsl"
	"github.com/cadxlab/cadxlab/kernel/internal/socket"
)

func TestBadMessagesRunNothing(t *testing.T) {
	r := start(t, nil)
	fresh := func(key string) [][]byte {
		_, frames := compose(key, "execute_request", object{"code": "bad"})
		return frames
	}
	id, once := compose(testKey, "execute_request", object{"code": "once"})
	r.shell.sendFrames(once)
	equal(t, r.shell.receive().parent, id)
	shouted := slices.Clone(once)
	shouted[1] = bytes.ToUpper(once[1])
	for _, frames := range [][][]byte{
		fresh("another key"),
		slices.Replace(fresh(testKey), 1, 2, nil),
		slices.Replace(fresh(testKey), 5, 6, []byte(`{"code":"altered"}`)),
		once,
		shouted,
		fresh(testKey)[:5],
		fresh(testKey)[1:],
		{{}},
		append(fresh(testKey), make([]byte, socket.MaxMessage), []byte("more")),
		r.kernel.wire.encode(nil, message{}, "execute_request", object{"code": "reflected"}),
	} {
		r.shell.sendFrames(frames)
	}
	r.execute("good")
	equal(t, r.cells(), []string{"once", "good"})
}

func TestMalformedConnectionsAreClosed(t *testing.T) {
	r := start(t, nil)
	greeting := "\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL" + strings.Repeat("\x00", 48)
	command := func(body string) string { return fmt.Sprintf("\x04%c%s", len(body), body) }
	for name, sent := range map[string]string{
		"not ZMTP":       strings.Repeat("GET / HTTP/1.1\r\n", 8),
		"short metadata": greeting + command("\x05READY\x01a"),
		"no socket type": greeting + command("\x05READY"),
		"huge handshake": greeting + "\x06\x00\x00\x01\x00\x00\x00\x00\x00",
		"impossible size": greeting + command("\x05READY\x0bSocket-Type\x00\x00\x00\x06DEALER") +
			"\x02\xff\xff\xff\xff\xff\xff\xff\xff",
	} {
		conn := r.connect(r.connection.Shell)
		_, err := io.WriteString(conn, sent)
		must(t, err)
		if _, err := io.ReadAll(conn); err != nil && strings.Contains(err.Error(), "timeout") {
			t.Errorf("%s: the connection stayed open", name)
		}
	}
	reply, _ := r.execute("good")
	equal(t, reply["status"], "ok")
}

func TestSilentConnectionsBlockNoOne(t *testing.T) {
	r := start(t, nil)
	silent := r.connect(r.connection.Shell)
	r.connect(r.connection.IOPub)
	r.shell, r.iopub = r.dial(zmq4.Dealer, r.connection.Shell, "second"), r.subscribe()
	reply, _ := r.execute("good")
	equal(t, reply["status"], "ok")
	// The kernel still awaits the silent one's greeting, so it did not outwait it.
	must(t, silent.SetReadDeadline(time.Now().Add(100*time.Millisecond)))
	if _, err := io.ReadAll(silent); err == nil {
		t.Error("the client was served only after the silent connection timed out")
	}
}

func TestStalledSubscriberBlocksNoOne(t *testing.T) {
	const displays = 90
	r := start(t, map[string]cellBody{"cell": func(_ context.Context, front dsl.Frontend) (*dsl.Display, error) {
		for range displays {
			front.Show(dsl.Display{Text: strings.Repeat("x", 1<<20)})
		}
		return nil, nil
	}})
	stalled := r.subscribe()
	r.shell.send("execute_request", object{"code": "cell"})
	for got := 0; got < displays; {
		m, err := r.iopub.RecvMsg()
		must(t, err)
		if string(m.Frames[0]) == "kernel.display_data" {
			got++
		}
	}
	equal(t, r.shell.receive().content["status"], "ok")
	if n, _ := io.Copy(io.Discard, stalled); n >= displays<<20 {
		t.Errorf("the stalled subscriber was kept all %d bytes", n)
	}
}

func TestFloodIsBatchedAndCut(t *testing.T) {
	line := strings.Repeat("é", 49) + ".\n"
	r := start(t, map[string]cellBody{"cell": func(_ context.Context, front dsl.Frontend) (*dsl.Display, error) {
		for range 1_000_000 {
			fmt.Fprint(front.Stdout(), line)
		}
		fmt.Fprintln(front.Stdout(), "the result")
		return nil, nil
	}})
	_, published := r.execute("cell")
	text := printed(published, "stdout")
	equal(t, strings.HasPrefix(text, strings.Repeat(line, maxPrinted/len(line))), true)
	equal(t, len(text) <= maxPrinted+tailSize, true)
	equal(t, strings.HasSuffix(text, line+"the result\n"), true)
	equal(t, printed(published, "stderr"),
		"\n[Output cut at 10 MB. The cell goes on; write long output to a file.]\n"+
			"[It printed 100.0 MB in all, and ended with:]\n")
	if len(published) > 1000 {
		t.Errorf("%d messages", len(published))
	}
}

func TestBatchesLoseNoText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var s streams
		want, got := map[string]string{}, map[string]string{}
		drain := func() {
			batch := s.take()
			if len(batch) > maxSegments {
				t.Fatalf("%d segments", len(batch))
			}
			for _, segment := range batch {
				got[segment.name] += string(bytes.ToValidUTF8(segment.text, []byte("?")))
			}
		}
		for _, text := range rapid.SliceOfN(rapid.String(), 0, 60).Draw(t, "texts") {
			name := rapid.SampledFrom([]string{"stdout", "stderr"}).Draw(t, "name")
			want[name] += text
			cut := rapid.IntRange(0, len(text)).Draw(t, "cut")
			s.write(name, []byte(text[:cut]))
			if rapid.IntRange(0, 9).Draw(t, "flush") == 9 {
				drain()
			}
			s.write(name, []byte(text[cut:]))
		}
		s.end()
		drain()
		if got["stdout"] != want["stdout"] || got["stderr"] != want["stderr"] {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

// FuzzDecode checks that only a message signed with the key is accepted, and only once.
func FuzzDecode(f *testing.F) {
	_, frames := compose(testKey, "execute_request", object{"code": "x"})
	f.Add(bytes.Join(frames, []byte{0}))
	f.Add([]byte("id\x00<IDS|MSG>\x00\x00{}\x00{}\x00{}\x00{}\x00buffer"))
	f.Fuzz(func(t *testing.T, data []byte) {
		w, err := newWire("hmac-sha256", testKey)
		must(t, err)
		frames := bytes.Split(data, []byte{0})
		m, err := w.decode(frames)
		if err != nil {
			return
		}
		signed := frames[len(m.route)+1:]
		equal(t, signed[0], signature(testKey, signed[1:5]))
		if _, err := w.decode(frames); err == nil {
			t.Fatal("accepted twice")
		}
	})
}

// FuzzAnswer checks that any signed request is answered in JSON, without a panic.
func FuzzAnswer(f *testing.F) {
	for _, kind := range []string{"execute", "complete", "inspect", "is_complete", "history", "shutdown"} {
		f.Add([]byte(`{"msg_type":"`+kind+`_request"}`),
			[]byte(`{"code":"é x","cursor_pos":2,"hist_access_type":"search","pattern":"*","n":1,`+
				`"user_expressions":{"a":"b"}}`))
	}
	f.Fuzz(func(t *testing.T, head, content []byte) {
		w, err := newWire("hmac-sha256", testKey)
		must(t, err)
		parts := [][]byte{head, []byte("{}"), []byte("{}"), content}
		m, err := w.decode(append([][]byte{[]byte(delimiter), signature(testKey, parts)}, parts...))
		if err != nil {
			return
		}
		k := &Kernel{wire: w, iopub: &publisher{wire: w, socket: new(socket.Socket)}, session: new(fakeSession)}
		k.history = history{{line: 1, input: "x"}}
		reply, _ := k.answerShell(t.Context(), request{message: m})
		for _, part := range w.encode(nil, m, "reply", reply)[2:] {
			equal(t, json.Valid(part), true)
		}
	})
}
