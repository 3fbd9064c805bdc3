package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// A Peer is a script in bench/peers that times other tools on the same job.
type Peer struct {
	program string // under the folder that peers/setup fills
	script  string
	args    []string
}

// Python runs a function of a script, with name=value arguments.
func Python(script string, args ...string) Peer { return Peer{"py/bin/python", script, args} }

// Pymoo is Python in the environment that has pymoo.
func Pymoo(script string, args ...string) Peer { return Peer{"moo/bin/python", script, args} }

// R is Python for an R script.
func R(script string, args ...string) Peer { return Peer{"r/bin/Rscript", script, args} }

// A peerLine is what a script prints for each tool that it timed.
type peerLine struct {
	Peer    string             `json:"peer"`
	Seconds float64            `json:"seconds"` // for one unit, at best
	First   float64            `json:"first"`   // for one unit, in the first run
	Before  float64            `json:"before"`  // from the start of the process to that run, less other peers' runs
	Quality map[string]float64 `json:"quality"`
	Product bool               `json:"product"` // the script timed cadxlab itself, as a kernel
}

func (r *run) peer(p Peer) {
	program := filepath.Join(peersFolder(), p.program)
	if _, err := os.Stat(program); err != nil {
		check(fmt.Errorf("%w; run bench/peers/setup", err))
	}
	cmd := r.command(program, append([]string{r.harness.path("bench/peers/" + p.script)}, p.args...)...)
	cmd.Env = append(cmd.Env,
		"PYTHONDONTWRITEBYTECODE=1", "BENCH_PEERS="+r.harness.path("bench/peers"), "BENCH_CLOCK="+r.harness.clock(),
		fmt.Sprint("BENCH_BUDGET=", budget.Seconds()))
	if r.Kernel {
		cmd.Env = append(cmd.Env, "CADXLAB="+r.harness.binary())
	}
	cmd.Env = append(cmd.Env, fmt.Sprintf("BENCH_STARTED=%.6f", float64(time.Now().UnixMicro())/1e6))
	before := len(r.peers)
	for text := range bytes.Lines(output(cmd)) {
		if !bytes.HasPrefix(text, []byte(`{"peer"`)) {
			continue
		}
		var line peerLine
		check(json.Unmarshal(text, &line))
		if line.Product {
			r.seconds[viaCell] = line.Seconds
		} else {
			r.peers = append(r.peers, line)
		}
	}
	if len(r.peers) == before {
		check(fmt.Errorf("%s measured no peer", p.script))
	}
}

// peersFolder is where peers/setup installs.
func peersFolder() string {
	if folder := os.Getenv("PEERS"); folder != "" {
		return folder
	}
	if cache := os.Getenv("XDG_CACHE_HOME"); cache != "" {
		return filepath.Join(cache, "cad-peers")
	}
	return filepath.Join(must(os.UserHomeDir()), ".cache", "cad-peers")
}
