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

// A line compares one workload with one peer.
type line struct {
	cells []string
	gap   float64 // the target over the worst ratio; above 1 the target is missed
}

func (h *harness) report(runs []*run) string {
	var lines []line
	var notes strings.Builder
	for _, r := range runs {
		for _, peer := range r.peers {
			lines = append(lines, r.compare(peer))
		}
		if r.peers == nil && len(r.seconds)+len(r.quality) > 0 {
			lines = append(lines, r.compare(peerLine{}))
		}
		if r.notes != nil {
			fmt.Fprintf(&notes, "\n### %s: %s\n\n%s\n", r.Name, r.About, strings.Join(r.notes, "\n"))
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(b.gap, a.gap) })

	var out strings.Builder
	fmt.Fprintf(&out, "%s. One thread unless stated; %s time.\n", hardware(), h.clock())
	if lines != nil {
		out.WriteString("\n| workload | job | peer | peer's time | Go API | cell | `cadxlab run` | target | met | quality |\n")
		out.WriteString(strings.Repeat("|---", len(lines[0].cells)) + "|\n")
	}
	for _, l := range lines {
		fmt.Fprintf(&out, "| %s |\n", strings.Join(l.cells, " | "))
	}
	return out.String() + notes.String()
}

func (r *run) compare(peer peerLine) line {
	about := r.About
	if r.Threads > 1 {
		about += fmt.Sprintf(", %d threads", r.Threads)
	}
	l := line{cells: []string{r.Name, about, peer.Peer, duration(peer.Seconds)}}
	// The command starts a process and makes its input, so it meets the peer's whole script.
	script := peer.Before/float64(r.Units) + peer.First
	for _, way := range []string{viaGo, viaCell, viaCommand} {
		seconds, rival := r.seconds[way], peer.Seconds
		if way == viaCommand {
			rival = script
		}
		cell := duration(seconds)
		if seconds > 0 && rival > 0 {
			cell += ", **" + digits(rival/seconds) + "×**"
			l.gap = max(l.gap, r.target(peer.Peer)*seconds/rival)
		}
		l.cells = append(l.cells, cell)
	}
	target, met := "", ""
	if l.gap > 0 {
		target, met = fmt.Sprint(r.target(peer.Peer), "×"), "yes"
	}
	if l.gap > 1 {
		met = "**no**"
	}
	l.cells = append(l.cells, target, met, qualities(r.quality, peer.Quality))
	return l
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
