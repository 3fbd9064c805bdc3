"""Jupyter's own conformance tests, with every sample set so that none skips."""

import jupyter_kernel_test


class Kernel(jupyter_kernel_test.KernelTests):
    kernel_name = "cadxlab"
    language_name = "go"
    file_extension = ".go"

    code_hello_world = 'fmt.Println("hello, world")'
    code_stderr = 'fmt.Fprintln(os.Stderr, "oops")'
    code_generate_error = 'panic("no")'
    code_page_something = "?roc"
    code_inspect_sample = "trainBANN"
    code_clear_output = "clearOutput()"
    completion_samples = [
        {"text": "crossVal", "matches": ["crossValidate"]},
        {"text": "strings.HasP", "matches": ["HasPrefix"]},
    ]
    complete_code_samples = ["1", "x := 1", "func f() {\n}"]
    incomplete_code_samples = ["for {", "x := []int{1,", "1 +", "s := `a"]
    invalid_code_samples = ["x := )", "1 = = 2"]
    code_execute_result = [
        {"code": "6 * 7", "result": "42"},
        {"code": "7 / 2.0", "result": "3.5"},
        {"code": 'roc(example("wdbc").Scores(example("wdbc").Names()[0]))', "mime": "image/svg+xml"},
    ]
    code_display_data = [
        {"code": "show(1)", "mime": "text/plain"},
        {"code": 'show(example("wdbc"))', "mime": "text/html"},
    ]
    code_history_pattern = "6 ? 7*"
    supported_history_operations = ("tail", "range", "search")


class Welcome(jupyter_kernel_test.IopubWelcomeTests):
    kernel_name = "cadxlab"
    support_iopub_welcome = True
