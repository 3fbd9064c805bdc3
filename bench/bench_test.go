package main

import (
	"strings"
	"testing"
)

// measured is a run whose peer takes 6 s, or 10 s as a whole script. A slower peer takes ten times that.
func measured(name string, seconds map[string]float64) *run {
	return &run{
		Workload: Workload{Name: name, Units: 1},
		seconds:  seconds,
		peers: []peerLine{
			{Peer: "slower", Seconds: 60, First: 80, Before: 20},
			{Peer: "fastest", Seconds: 6, First: 8, Before: 2},
		},
	}
}

func TestTheDefaultReportHasTheFastestPeerAndTheWorstRatioFirst(t *testing.T) {
	runs := []*run{
		measured("met", map[string]float64{viaGo: 1, viaCell: 3}),
		measured("slow to start", map[string]float64{viaGo: 1, viaCommand: 8}),
		measured("interpreter/a", map[string]float64{viaCell: 3}),
		measured("interpreter/b", map[string]float64{viaCell: 0.75}),
	}
	_, table, _ := strings.Cut(new(harness).report(runs, true), "---|\n")
	want := "| slow to start |  | fastest | 6.00 s | 1.00 s, 6.00× |  | 8.00 s, **1.25×** |  |\n" +
		"| met |  | fastest | 6.00 s | 1.00 s, 6.00× | 3.00 s, 2.00× |  |  |\n" +
		"| interpreter | 2 programs of a user's own code: the geometric mean | fastest |  |  | 4.00× |  | " +
		"worst: interpreter/a, 2.00× |\n"
	if table != want {
		t.Errorf("got\n%swant\n%s", table, want)
	}
	if full := new(harness).report(runs, false); strings.Count(full, "| slower |") != len(runs) {
		t.Errorf("named workloads must show every peer, but got\n%s", full)
	}
}

func TestALongStudyRunsOnlyByItsFullName(t *testing.T) {
	for names, want := range map[string]string{
		"":          "a/quick ab/quick",
		"a":         "a/quick",
		"a/long ab": "a/long ab/quick",
		"a/lnog":    "",
	} {
		all := []Workload{{Name: "a/quick"}, {Name: "a/long", Long: true}, {Name: "ab/quick"}}
		chosen, err := choose(all, strings.Fields(names))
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
