package main

import (
	"encoding/json"
	"os"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/npga"
)

// modelWorkloads use trained models: they score with them, and read them from files.
func modelWorkloads() []Workload {
	network := func(method string) func(*B, int) {
		return func(b *B, _ int) {
			check(bann.Save("net.json", must(bann.Train(b.Ctx, drawRows(b, 200), bann.Options{Method: method, Hidden: 10}))))
		}
	}
	score := func(name, method string, peers ...Peer) job {
		return job{
			name: name, about: "score %d rows with a network from " + method, sizes: []int{1000, 100_000}, files: network(method), peers: peers,
			prepare: func(b *B, n int) func() {
				net, d := must(bann.Load(b.Ctx, "net.json")), drawRows(b, n)
				return func() { must(net.Score(b.Ctx, d)) }
			},
			setup: tenFeatures + `net := loadBANN("net.json")`, cell: "net.Score(d).Len()",
		}
	}
	load := func(name, method string, peers ...Peer) job {
		return job{
			name: name, about: "read a network from " + method, files: network(method), peers: peers,
			prepare: func(b *B, _ int) func() { return func() { must(bann.Load(b.Ctx, "net.json")) } },
			cell:    `loadBANN("net.json").Draws`,
		}
	}
	front := func(b *B, _ int) {
		f := must(npga.Train(b.Ctx, drawXOR(b, 200, 1), npga.Network{}, npga.Options{}))
		check(os.WriteFile("front.json", must(json.Marshal(f)), 0o600))
		check(os.WriteFile("member.json", must(json.Marshal(must(f.At(0.9)))), 0o600))
	}
	return sized(
		score("bann/score", bann.Evidence, Python("bann.py", "score")), score("bann/score-sampled", bann.Sampling),
		load("bann/load", bann.Evidence, Python("bann.py", "load")), load("bann/load-sampled", bann.Sampling),
		job{
			name: "pareto/load", about: "read a front and a member", files: front,
			prepare: func(b *B, _ int) func() {
				return func() {
					must(npga.LoadFront(b.Ctx, "front.json"))
					must(npga.LoadMember(b.Ctx, "member.json"))
				}
			},
			cell: `front, member := loadFront("front.json"), loadMember("member.json")`,
		},
	)
}

func init() { register(modelWorkloads) }
