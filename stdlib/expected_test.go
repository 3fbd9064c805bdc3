package stdlib

import (
	"flag"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"
)

var update = flag.Bool("update", false, "rewrite the expected output in the manual and in the top-level testdata")

// Expected output comes from amd64 with AVX2. Other processors round differently, so a
// sampler takes another path there, and its figures differ by their Monte Carlo error.
var figuresAreReproducible = runtime.GOARCH == "amd64" && cpu.X86.HasAVX2 && cpu.X86.HasFMA

var trailingSpace = regexp.MustCompile(`(?m)[ \t]+$`)

// tidy removes the white space that an editor would remove, and ends the text with one newline.
func tidy(output string) string {
	output = strings.Trim(trailingSpace.ReplaceAllString(output, ""), "\n")
	if output == "" {
		return ""
	}
	return output + "\n"
}

// matches reports whether an output is the expected one. An expected line that
// holds only "..." stands for any number of lines.
func matches(output, expected string) bool {
	pattern := ""
	for line := range strings.Lines(tidy(expected)) {
		if line == "...\n" {
			pattern += `(?:.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line)
		}
	}
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(tidy(output))
}

// reportMismatch fails the test, unless this processor is one that gives other figures.
func reportMismatch(t *testing.T, where, output, expected string) {
	t.Helper()
	report := t.Errorf
	if !figuresAreReproducible {
		report = t.Logf
	}
	report("%s: got\n%s\nwant\n%s\nIf the new output is right, run this test with -update.", where, output, expected)
}

func TestOutputIsMatchedLineByLine(t *testing.T) {
	const output = "AUC 0.93  \nrows 12\ncases 10\n"
	for expected, want := range map[string]bool{
		"AUC 0.93\nrows 12\ncases 10": true,
		"AUC 0.93\n...":               true,
		"...\nrows 12\n...":           true,
		"AUC 0.93\nrows 12":           false,
		"AUC 0.9\n...":                false,
		"AUC 0...\n...":               false,
		"...\nows 12\n...":            false,
		"":                            false,
	} {
		if got := matches(output, expected); got != want {
			t.Errorf("%q: got %v, want %v", expected, got, want)
		}
	}
}
