package main

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// tenfoldStudy is a table of time and memory for those workloads that have a usual size.
func tenfoldStudy(chosen []Workload) Workload {
	return Workload{Name: "tenfold", About: "time and peak memory at ten times the usual size", Go: func(b *B) {
		b.Printf("| workload | time | memory | tenfold time | tenfold memory | growth in time |\n|---|---|---|---|---|---|")
		for _, w := range chosen {
			if w.tenfold == nil {
				continue
			}
			fmt.Fprintln(os.Stderr, w.Name)
			b.run.attempt(w.Name, func() {
				seconds, megabytes := runOnce(b, w)
				more, larger := runOnce(b, w.tenfold())
				b.Printf("| %s | %s | %.0f MB | %s | %.0f MB | %.1f× |", w.Name, duration(seconds), megabytes, duration(more), larger, more/seconds)
			})
		}
	}}
}

// runOnce times a workload's cell in a new process, whose peak memory includes the
// input. The process reports that itself, since the figure that a parent gets is
// never below the parent's own. Only Linux has it.
func runOnce(b *B, w Workload, environment ...string) (seconds, megabytes float64) {
	if w.Files != nil {
		w.Files(b)
	}
	script := strings.Join([]string{
		w.Setup, "began := time.Now()", w.Cell,
		`took := time.Since(began).Seconds()
		status, _ := os.ReadFile("/proc/self/status")
		fmt.Println("Took:", took, string(status))`,
	}, "\n// %%\n")
	check(os.WriteFile("once.go", []byte(script), 0o600))
	cmd := b.run.command(b.Binary(), "run", "once.go")
	cmd.Env = append(cmd.Env, environment...)
	match := regexp.MustCompile(`(?s)Took: (\S+).*VmHWM:\s*(\d+)`).FindStringSubmatch(string(output(cmd)))
	if match == nil {
		check(fmt.Errorf("%s reported no peak memory, which needs Linux", w.Name))
	}
	return must(strconv.ParseFloat(match[1], 64)), must(strconv.ParseFloat(match[2], 64)) * 1024 / 1e6
}
