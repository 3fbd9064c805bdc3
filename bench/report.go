package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// usualTarget is how many times faster than the fastest peer a job should be.
const usualTarget = 2

// A line compares one workload with one peer.
type line struct {
	name, about, peer string
	cells             []string // the peer's time, each way's time, and the quality
	worst             float64  // the least ratio of the peer's time to ours; infinite if there is none
}

// report prints a line for each workload and peer, with the worst ratio first. If it
// is brief, it keeps only each workload's closest peer, and one line for the interpreter.
func (h *harness) report(runs []*run, brief bool) string {
	var lines, programs []line
	var notes strings.Builder
	for _, r := range runs {
		own := r.lines()
		if brief && own != nil {
			own = []line{slices.MinFunc(own, byWorstRatio)}
		}
		if brief && strings.HasPrefix(r.Name, "interpreter/") {
			programs = append(programs, r.inCellOnly()...)
		} else {
			lines = append(lines, own...)
		}
		if r.notes != nil {
			fmt.Fprintf(&notes, "\n### %s: %s\n\n%s\n", r.Name, r.About, strings.Join(r.notes, "\n"))
		}
	}
	if programs != nil {
		lines = append(lines, summaryOf(programs))
	}
	slices.SortStableFunc(lines, byWorstRatio)

	var out strings.Builder
	fmt.Fprintf(&out, "%s. One thread; %s time.\n", hardware(), h.clock())
	if lines != nil {
		out.WriteString("\n| workload | job | peer | peer's time | Go API | cell | `cadxlab run` | quality |\n")
		out.WriteString("|---|---|---|---|---|---|---|---|\n")
	}
	for _, l := range lines {
		fmt.Fprintf(&out, "| %s | %s | %s | %s |\n", l.name, l.about, l.peer, strings.Join(l.cells, " | "))
	}
	return out.String() + notes.String()
}

func byWorstRatio(a, b line) int { return cmp.Compare(a.worst, b.worst) }

func (r *run) lines() (lines []line) {
	for _, peer := range r.peers {
		lines = append(lines, r.compare(peer))
	}
	if lines == nil && len(r.seconds)+len(r.quality) > 0 {
		lines = append(lines, r.compare(peerLine{}))
	}
	return lines
}

// inCellOnly compares a program's time in a cell with its fastest peer's, if it has both.
func (r *run) inCellOnly() []line {
	if r.peers == nil || r.seconds[viaCell] == 0 {
		return nil
	}
	peer := slices.MinFunc(r.peers, func(a, b peerLine) int { return cmp.Compare(a.Seconds, b.Seconds) })
	return []line{{name: r.Name, peer: peer.Peer, worst: peer.Seconds / r.seconds[viaCell]}}
}

// summaryOf gives the geometric mean of the interpreter's ratios, and the worst.
func summaryOf(programs []line) line {
	mean := 1.0
	for _, l := range programs {
		mean *= math.Pow(l.worst, 1/float64(len(programs)))
	}
	slowest := slices.MinFunc(programs, byWorstRatio)
	worst := fmt.Sprintf("worst: %s, %s×", slowest.name, digits(slowest.worst))
	return line{
		name:  "interpreter",
		about: fmt.Sprintf("%d programs of a user's own code: the geometric mean", len(programs)),
		peer:  slowest.peer,
		cells: []string{"", "", ratio(mean, usualTarget), "", worst},
		worst: mean,
	}
}

func (r *run) compare(peer peerLine) line {
	l := line{name: r.Name, about: r.About, peer: peer.Peer, worst: math.Inf(1)}
	l.cells = []string{duration(peer.Seconds)}
	// The command starts a process and makes its input, so it meets the peer's whole script.
	script := peer.Before/float64(r.Units) + peer.First
	for _, way := range []string{viaGo, viaCell, viaCommand} {
		seconds, rival := r.seconds[way], peer.Seconds
		if way == viaCommand {
			rival = script
		}
		cell := duration(seconds)
		if seconds > 0 && rival > 0 {
			cell += ", " + ratio(rival/seconds, cmp.Or(r.Target, usualTarget))
			l.worst = min(l.worst, rival/seconds)
		}
		l.cells = append(l.cells, cell)
	}
	l.cells = append(l.cells, qualities(r.quality, peer.Quality))
	return l
}

// ratio writes one that misses the target in bold.
func ratio(x, target float64) string {
	if x < target {
		return "**" + digits(x) + "×**"
	}
	return digits(x) + "×"
}

func qualities(ours, theirs map[string]float64) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(ours)) {
		part := fmt.Sprintf("%s %.4g", name, ours[name])
		if value, ok := theirs[name]; ok {
			part += fmt.Sprintf(" (peer %.4g)", value)
		}
		parts = append(parts, part)
	}
	for _, name := range slices.Sorted(maps.Keys(theirs)) {
		if _, ok := ours[name]; !ok {
			parts = append(parts, fmt.Sprintf("peer's %s %.4g", name, theirs[name]))
		}
	}
	return strings.Join(parts, ", ")
}

func duration(seconds float64) string {
	switch {
	case seconds == 0:
		return ""
	case seconds < 1e-3:
		return digits(seconds*1e6) + " µs"
	case seconds < 1:
		return digits(seconds*1e3) + " ms"
	}
	return digits(seconds) + " s"
}

// digits gives three significant digits, without an exponent.
func digits(x float64) string {
	return fmt.Sprintf("%.*f", max(0, 2-int(math.Floor(math.Log10(x)))), x)
}

func hardware() string {
	model := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux names its processor there
	if match := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); match != nil {
		model = string(match[1])
	}
	return fmt.Sprintf("%s, %d cores, %s, %s", model, runtime.NumCPU(), runtime.GOOS, runtime.Version())
}

func listing(all []Workload) string {
	var out strings.Builder
	for _, w := range all {
		if w.Long {
			w.About += " (runs only when named)"
		}
		fmt.Fprintf(&out, "%-28s %s\n", w.Name, w.About)
	}
	return out.String()
}
