package kernel

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// historySession numbers the one session that a kernel remembers.
const historySession = 1

// A history lists the cells that were run, oldest first.
type history []historyEntry

type historyEntry struct {
	line   int
	input  string
	output *string // the text of the cell's result, if it had one
}

type historyRequest struct {
	Access  string `json:"hist_access_type"`
	Output  bool   `json:"output"`
	Session int    `json:"session"`
	Start   int    `json:"start"`
	Stop    int    `json:"stop"`
	N       *int   `json:"n"`
	Pattern string `json:"pattern"`
	Unique  bool   `json:"unique"`
}

type historyReply struct {
	status
	History [][3]any `json:"history"` // session, line, and input or [input, output]
}

func (h *history) answer(r historyRequest) (historyReply, error) {
	entries := slices.Clone(*h)
	switch r.Access {
	case "tail":
	case "range":
		r.N = nil
		entries = slices.DeleteFunc(entries, func(e historyEntry) bool {
			return r.Session != 0 && r.Session != historySession || e.line < r.Start || r.Stop > 0 && e.line >= r.Stop
		})
	case "search":
		pattern, err := compileGlob(r.Pattern)
		if err != nil {
			return historyReply{}, err
		}
		latest := map[string]int{}
		for _, e := range entries {
			latest[e.input] = e.line
		}
		entries = slices.DeleteFunc(entries, func(e historyEntry) bool {
			return r.Unique && latest[e.input] != e.line || !pattern.MatchString(e.input)
		})
	default:
		return historyReply{}, fmt.Errorf("hist_access_type is %q, not tail, range or search", r.Access)
	}
	if r.N != nil && *r.N >= 0 {
		entries = entries[max(len(entries)-*r.N, 0):]
	}
	reply := historyReply{ok(), make([][3]any, len(entries))}
	for i, e := range entries {
		reply.History[i] = [3]any{historySession, e.line, e.input}
		if r.Output {
			reply.History[i][2] = [2]*string{&e.input, e.output}
		}
	}
	return reply, nil
}

// compileGlob reads * and ? as the protocol does: they match slashes and newlines too.
func compileGlob(glob string) (*regexp.Regexp, error) {
	if glob == "" {
		glob = "*"
	}
	wildcards := strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".")
	return regexp.Compile("(?s)^" + wildcards.Replace(regexp.QuoteMeta(glob)) + "$")
}
