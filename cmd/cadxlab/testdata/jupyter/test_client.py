"""The installed kernel, driven by jupyter_client."""

import os
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

import zmq
from jupyter_client import KernelManager
from jupyter_client.session import Session

PATIENCE = 120


class KernelCase(unittest.TestCase):
    options = {}

    def setUp(self):
        self.manager = KernelManager(kernel_name="cadxlab", **self.options)
        self.manager.start_kernel()
        self.addCleanup(self.manager.shutdown_kernel, now=True)
        self.client = self.manager.client()
        self.client.start_channels()
        self.addCleanup(self.client.stop_channels)
        self.client.wait_for_ready(PATIENCE)

    def run_cell(self, code, **options):
        messages = []
        reply = self.client.execute_interactive(code, timeout=PATIENCE, output_hook=messages.append, **options)
        return reply["content"], messages

    def value(self, code, **options):
        reply, messages = self.run_cell(code, **options)
        self.assertEqual(reply["status"], "ok", reply)
        return next(m["content"]["data"]["text/plain"] for m in messages if m["msg_type"] == "execute_result")

    def await_message(self, kind):
        while (message := self.client.get_iopub_msg(timeout=PATIENCE))["msg_type"] != kind:
            self.assertNotEqual(message["msg_type"], "error", message["content"])
        return message["content"]

    def reply_to(self, request):
        while (reply := self.client.get_shell_msg(timeout=PATIENCE))["parent_header"]["msg_id"] != request:
            pass
        return reply["content"]


class Cells(KernelCase):
    def test_main_job(self):
        self.run_cell('data := example("wdbc")')
        reply, messages = self.run_cell(
            "c := roc(crossValidate(data, func(d *Dataset) Classifier { return trainBANN(d) }, CV{Folds: 3}))\nc",
            user_expressions={"area": "c.AUC"},
        )
        self.assertIn("<svg", messages[-2]["content"]["data"]["image/svg+xml"])
        self.assertGreater(float(reply["user_expressions"]["area"]["data"]["text/plain"]), 0.99)

    def test_failure_aborts_the_queue_and_keeps_variables(self):
        self.run_cell("x := 1")
        failing, queued = self.client.execute('load("absent.csv")'), self.client.execute("x = 2")
        failure = self.reply_to(failing)
        self.assertIn("absent.csv", failure["evalue"])
        self.assertIn("In [2], line 1", "\n".join(failure["traceback"]))
        self.assertEqual(self.reply_to(queued)["status"], "aborted")
        self.assertEqual(self.value("x"), "1")

    def test_interrupts(self):
        self.run_cell("n := 0\nnext := func() int { n++; return n }")
        ways = [self.manager.interrupt_kernel, lambda: self.manager.signal_kernel(signal.SIGINT)]
        stuck = ["for {}", "time.Sleep(time.Hour)", "<-make(chan int)", "trainBANN(simulate(XOR{}, 200000, 1))"]
        calls = 0
        for interrupt in ways:
            for code in stuck:
                request = self.client.execute('fmt.Println("started")\n' + code)
                self.await_message("stream")
                interrupt()
                self.assertEqual(self.reply_to(request)["ename"], "Interrupted", code)
                calls += 1
                self.assertEqual(self.value("next()"), str(calls))
            interrupt()  # while idle
            time.sleep(0.5)
            self.assertEqual(self.value("n"), str(calls))

    def test_input(self):
        def answer(request):
            self.assertEqual(request["content"]["prompt"], "Who? ")
            self.client.input("Zoë")

        self.assertEqual(self.value('input("Who? ") == "Zoë"', allow_stdin=True, stdin_hook=answer), "true")
        self.assertEqual(self.run_cell('input("Who? ")', allow_stdin=False)[0]["status"], "error")

    def test_progress(self):
        _, messages = self.run_cell(
            'sweep(Grid{"n": {1}}, 16, func(t Trial) Row { time.Sleep(200 * time.Millisecond); return Row{"x": 1} })'
        )
        bars = [m for m in messages if m["msg_type"].endswith("display_data")]
        self.assertEqual([m["msg_type"] for m in bars[:2]], ["display_data", "update_display_data"])
        self.assertEqual(len({m["content"]["transient"]["display_id"] for m in bars}), 1)
        self.assertTrue(any("left" in m["content"]["data"]["text/plain"] for m in bars))

    def test_completion_counts_code_points(self):
        code = '_ = "😀é"; math.Sqrt2'
        reply = self.client.complete(code, len(code) - 1, reply=True, timeout=PATIENCE)["content"]
        self.assertIn("SqrtPi", reply["matches"])
        self.assertEqual(reply["cursor_start"], code.index("Sqrt2"))

    @unittest.skipUnless(sys.platform == "linux", "it reads /proc")
    def test_flood(self):
        _, messages = self.run_cell('text := strings.Repeat("x", 999)\nfor range 100_000 { fmt.Println(text) }')
        text = "".join(m["content"]["text"] for m in messages if m["msg_type"] == "stream")
        self.assertIn("It printed 100.0 MB", text)
        self.assertLess(len(text), 10_010_000)
        status = Path(f"/proc/{self.manager.provisioner.pid}/status").read_text()
        self.assertLess(int(status.split("VmHWM:")[1].split()[0]) * 1024, 200e6)

    def test_forged_and_replayed_messages(self):
        self.run_cell("runs := 0")
        socket = zmq.Context.instance().socket(zmq.DEALER)
        self.addCleanup(socket.close, linger=0)
        socket.connect(f"tcp://127.0.0.1:{self.manager.shell_port}")

        def frames(key, code="runs++"):
            session = Session(key=key)
            return session.serialize(session.msg("execute_request", {"code": code}))

        key = self.manager.session.key
        once = frames(key)
        oversized = frames(key, "runs++ //" + "x" * 40_000_000)
        for message in [once, once, frames(b"wrong"), frames(b""), once[:3], oversized, frames(key, "runs += 10")]:
            socket.send_multipart(message)
        for _ in range(2):
            self.assertTrue(socket.poll(1000 * PATIENCE))
            socket.recv_multipart()
        self.assertEqual(self.value("runs"), "11")

    def test_shutdown_during_a_cell(self):
        self.client.execute('fmt.Println("started")\nfor {}')
        self.await_message("stream")
        process = self.manager.provisioner.process
        self.client.shutdown()
        self.assertEqual(process.wait(PATIENCE), 0)


class IPC(KernelCase):
    options = {"transport": "ipc", "ip": "kernel sockets"}

    def test_restart_after_a_kill(self):
        self.assertEqual(self.value("x := 42\nx"), "42")
        self.manager.restart_kernel(now=True)
        self.client.wait_for_ready(PATIENCE)
        self.assertEqual(self.run_cell("x")[0]["ename"], "CompileError")


class Orphan(unittest.TestCase):
    def test_kernel_ends_with_its_parent(self):
        crash = (
            "import os; from jupyter_client.manager import start_new_kernel;"
            "manager, _ = start_new_kernel(kernel_name='cadxlab');"
            "print(manager.provisioner.pid, flush=True); os._exit(0)"
        )
        with subprocess.Popen([sys.executable, "-c", crash], stdout=subprocess.PIPE) as parent:
            kernel = int(parent.stdout.readline())
            try:
                parent.communicate(timeout=30)  # the kernel holds the pipe open for as long as it lives
            except subprocess.TimeoutExpired:
                os.kill(kernel, signal.SIGKILL)
                raise
