package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
)

func init() {
	register(func() []Workload {
		return []Workload{{
			Name: "neon/estimate", About: "cycles of a network's gradient on Arm cores, by llvm-mca",
			Long: true, Go: estimateNEON,
		}}
	})
}

// estimateNEON records the instructions of one gradient under qemu, and has llvm-mca schedule them.
// That leaves out cache misses and mispredicted branches. It needs qemu-user and llvm-19.
func estimateNEON(b *B) {
	folder := must(os.Getwd())
	build := exec.CommandContext(b.Ctx, "go", "test", "-c", "-o", folder+"/mlp.test", "./engine/internal/mlp")
	build.Dir, build.Env = b.Path("."), append(os.Environ(), "GOOS=linux", "GOARCH=arm64")
	output(build)
	code, gradient := disassemble(b, "mlp.test")
	b.tableHead("core", "network", "plain Go, cycles", "NEON, cycles", "ratio")
	for _, network := range []string{"narrow", "wide"} {
		var traces [2]string
		for k, path := range []string{"plain_Go", "NEON"} {
			traces[k] = traceGradient(b, "^BenchmarkGradient$/"+network+"/"+path, code, gradient)
		}
		for _, core := range []string{"apple-m1", "neoverse-n1", "neoverse-v2"} {
			plain, neon := cyclesOn(b, core, traces[0]), cyclesOn(b, core, traces[1])
			b.Printf("| %s | %s | %.0f | %.0f | %.1f |", core, network, plain, neon, plain/neon)
		}
	}
}

var (
	symbolLine      = regexp.MustCompile(`^0*([0-9a-f]+) <(.*)>:$`)
	instructionLine = regexp.MustCompile(`^ *([0-9a-f]+):\s+([^<]*)`)
	tracedLine      = regexp.MustCompile(`\[[0-9a-f]+/0*([0-9a-f]+)/`)
	// The gradient's own code, and what it calls.
	countedSymbol = regexp.MustCompile(`/(simd|mlp)\.|^math\.|^runtime\.mem(clr|move)`)
	// llvm-mca charges a call 100 cycles, and takes no addresses.
	call    = regexp.MustCompile(`^(bl|blr|ret)\b`)
	address = regexp.MustCompile(`^(b|b\.\w+|cbn?z|tbn?z|adrp?)(\s.*)0x[0-9a-f]+ *$`)
)

// disassemble returns the counted instructions by their address, and the address of Loss.Gradient.
func disassemble(b *B, binary string) (code map[string]string, gradient string) {
	code, counted := map[string]string{}, false
	listing := output(exec.CommandContext(b.Ctx, "llvm-objdump-19", "-d", "--no-show-raw-insn", binary))
	for line := range strings.SplitSeq(string(listing), "\n") {
		if symbol := symbolLine.FindStringSubmatch(line); symbol != nil {
			counted = countedSymbol.MatchString(symbol[2])
			if strings.HasSuffix(symbol[2], "(*Loss).Gradient") {
				gradient = symbol[1]
			}
		} else if in := instructionLine.FindStringSubmatch(line); counted && in != nil && !call.MatchString(in[2]) {
			code[in[1]] = address.ReplaceAllString(in[2], "$1$2 0")
		}
	}
	return code, gradient
}

// traceGradient runs a benchmark twice, and returns the instructions from one gradient's start to the next.
func traceGradient(b *B, benchmark string, code map[string]string, gradient string) string {
	qemu := exec.CommandContext(b.Ctx, "qemu-aarch64", "-singlestep", "-d", "exec,nochain", "-D", "trace.log",
		"./mlp.test", "-test.run=^$", "-test.bench="+benchmark, "-test.benchtime=2x")
	qemu.Env = append(os.Environ(), "GOMAXPROCS=1", "GOGC=off")
	output(qemu)
	var trace strings.Builder
	starts := 0
	log := must(os.Open("trace.log"))
	defer func() { check(log.Close()) }()
	for lines := bufio.NewScanner(log); lines.Scan(); {
		at := tracedLine.FindStringSubmatch(lines.Text())
		if at != nil && at[1] == gradient {
			if starts++; starts == 2 {
				return trace.String()
			}
		}
		if at != nil && starts == 1 && code[at[1]] != "" {
			fmt.Fprintln(&trace, code[at[1]])
		}
	}
	check(fmt.Errorf("%s did not take two gradients", benchmark))
	return ""
}

func cyclesOn(b *B, core, trace string) float64 {
	mca := exec.CommandContext(b.Ctx, "llvm-mca-19", "-mtriple=aarch64", "-mcpu="+core, "-iterations=1",
		"-instruction-info=false", "-resource-pressure=false")
	mca.Stdin = strings.NewReader(trace)
	total := regexp.MustCompile(`Total Cycles: +(\d+)`).FindSubmatch(output(mca))
	return must(strconv.ParseFloat(string(total[1]), 64))
}
