package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestTheWorstGapComesFirst(t *testing.T) {
	measured := func(name string, target float64, seconds map[string]float64) *run {
		return &run{
			Workload: Workload{Name: name, Target: target, Units: 1}, seconds: seconds,
			peers: []peerLine{{Peer: "peer", Seconds: 6, First: 8, Before: 2}},
		}
	}
	report := new(harness).report([]*run{
		measured("met", 0, map[string]float64{viaGo: 1, viaCell: 3}),
		measured("ambitious", 20, map[string]float64{viaGo: 1}),
		measured("slow to start", 0, map[string]float64{viaGo: 1, viaCommand: 8}),
	})
	want := `(?s)ambitious.*6.00×.* 20× \| \*\*no.*slow to start.*8.00 s, \*\*1.25×.*no\*\*.*\| met .*2.00×.* 2× \| yes`
	if !regexp.MustCompile(want).MatchString(report) {
		t.Errorf("got\n%s", report)
	}
}

func TestALongStudyRunsOnlyByItsFullName(t *testing.T) {
	for names, want := range map[string]string{"": "a/quick ab/quick", "a": "a/quick", "a/long ab": "a/long ab/quick", "a/lnog": ""} {
		chosen, err := choose([]Workload{{Name: "a/quick"}, {Name: "a/long", Long: true}, {Name: "ab/quick"}}, strings.Fields(names))
		var got []string
		for _, w := range chosen {
			got = append(got, w.Name)
		}
		if strings.Join(got, " ") != want || (err != nil) != (want == "") {
			t.Errorf("%q chose %v, with the error %v", names, got, err)
		}
	}
}

func TestWorkloadsHaveDistinctNames(t *testing.T) {
	seen := map[string]bool{}
	for _, w := range workloads() {
		if seen[w.Name] {
			t.Errorf("two workloads are named %s", w.Name)
		}
		seen[w.Name] = true
	}
}
