package kernel

import (
	"unicode/utf8"

	"github.com/cadxlab/cadxlab/dsl"
)

// An editRequest is about code that is being typed. Jupyter counts its cursor
// in code points, and a session in bytes.
type editRequest struct {
	Code   string `json:"code"`
	Cursor *int   `json:"cursor_pos"`
}

func (r editRequest) offset() int {
	if r.Cursor != nil {
		before := *r.Cursor
		for offset := range r.Code {
			if before <= 0 {
				return offset
			}
			before--
		}
	}
	return len(r.Code)
}

func (r editRequest) codePoints(offset int) int { return utf8.RuneCountInString(r.Code[:offset]) }

type completeReply struct {
	status
	Matches  []string `json:"matches"`
	Start    int      `json:"cursor_start"`
	End      int      `json:"cursor_end"`
	Metadata struct {
		Types []typedMatch `json:"_jupyter_types_experimental"`
	} `json:"metadata"`
}

// A typedMatch gives a completion its icon in JupyterLab.
type typedMatch struct {
	Text      string `json:"text"`
	Type      string `json:"type"`
	Start     int    `json:"start"`
	End       int    `json:"end"`
	Signature string `json:"signature"`
}

func (k *Kernel) complete(r editRequest) (completeReply, error) {
	found := k.session.Complete(r.Code, r.offset())
	if len(found.Matches) == 0 {
		found.Start, found.End = r.offset(), r.offset()
	}
	reply := completeReply{status: ok(), Start: r.codePoints(found.Start), End: r.codePoints(found.End)}
	reply.Matches = make([]string, len(found.Matches))
	reply.Metadata.Types = make([]typedMatch, len(found.Matches))
	for i, match := range found.Matches {
		reply.Matches[i] = match.Text
		reply.Metadata.Types[i] = typedMatch{Text: match.Text, Type: match.Kind, Start: reply.Start, End: reply.End}
	}
	return reply, nil
}

type inspectReply struct {
	status
	Found bool `json:"found"`
	Data  struct {
		Text string `json:"text/plain,omitempty"`
	} `json:"data"`
	Metadata empty `json:"metadata"`
}

func (k *Kernel) inspect(r editRequest) (inspectReply, error) {
	reply := inspectReply{status: ok()}
	reply.Data.Text = k.session.Inspect(r.Code, r.offset())
	reply.Found = reply.Data.Text != ""
	return reply, nil
}

type isCompleteReply struct {
	Status string  `json:"status"`
	Indent *string `json:"indent,omitempty"`
}

func isComplete(r editRequest) (isCompleteReply, error) {
	state, indent := dsl.IsComplete(r.Code)
	if state == "incomplete" {
		return isCompleteReply{state, &indent}, nil
	}
	return isCompleteReply{Status: state}, nil
}
