package froc

import (
	"fmt"
	"testing"
)

func TestReadingsHoldWhatEachReaderRead(t *testing.T) {
	const truth = "Truth CaseID|LesionID|Weight|ReaderID|ModalityID " +
		"1|0|0|1,2|1 2|0|0|1|1 3|1|0.25|1,2|1 3|2|0.75|1,2|1 4|1|1|1|1"
	// A false mark on a case with a lesion counts for nothing, and one on a normal case only if it is the highest.
	path := workbookOf(t, truth, jafrocTP, jafrocFP+" 1|1|1|1 1|1|3|9")
	got := fmt.Sprint(must(must(LoadRatings(t.Context(), path, path, RatingTable{})).Readings()))
	const want = "[{1 1 [{1 1 false 3 1} {2 2 false 5 1} {3 3 true 2 0.25} {3 3 true -Inf 0.75} {4 4 true 4 1}]} " +
		"{1 2 [{1 1 false -Inf 1} {3 3 true -Inf 0.25} {3 3 true -Inf 0.75}]}]"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
