"""jupyter console, on a terminal."""

import os
import sys
import unittest

import pexpect


class Console(unittest.TestCase):
    def test_a_sitting(self):
        console = pexpect.spawn(
            sys.executable,
            [
                "-m",
                "jupyter_console",
                "--kernel",
                "cadxlab",
                "--ZMQTerminalInteractiveShell.kernel_is_complete_timeout=60",
            ],
            env={**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "NO_COLOR": "1"},
            encoding="utf-8",
            timeout=60,
        )
        self.addCleanup(console.close)

        def enter(number, *lines):
            console.expect(rf"In \[(\x1b\[[\d;]*m)*{number}\D")  # the number may be in bold
            for line in lines:
                console.send(line + "\r")

        console.expect("computer-aided diagnosis")
        enter(1, "func double(n int) int {", "return 2 * n", "}")
        enter(2, "double(1111)")
        console.expect("2222")
        enter(3, 'strings.ToUpper(input("na" + "me? "))')
        console.expect(r"name\? ")
        console.sendline("ada")
        console.expect("ADA")
        enter(4, 'fmt.Println("sta" + "rted"); for {}')
        console.expect("started")
        console.sendintr()
        console.expect("Interrupted")
        enter(5, "double(2222)")
        console.expect("4444")
        enter(6)
        console.sendeof()
        console.expect("really")
        console.sendline("y")
        console.expect(pexpect.EOF)
