package randprog

import (
	"flag"
	"strings"
	"testing"
)

var checked = flag.Uint64("check", 40, "how many programs to type-check")

func TestProgramsAreWellTypedAndRepeatable(t *testing.T) {
	checker := NewChecker()
	for seed := range *checked {
		p := Generate(seed)
		if err := checker.Check(p); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
		if Generate(seed) != p {
			t.Errorf("seed %d gave two programs", seed)
		}
	}
}

func TestReduceKeepsOnlyTheFault(t *testing.T) {
	p := Program{Source: `
func unused() {}
func needed() int { return 7 }
func ` + mainName + `() {
	a := []int{1, 2}
	if len(a) > 1 {
		fmt.Println("other", a)
	}
	fmt.Print(needed())
}`}
	got := Reduce(p, func(candidates []Program) (faulty []bool) {
		for _, c := range candidates {
			faulty = append(faulty, strings.Contains(c.Source, "Print(needed())"))
		}
		return faulty
	})
	want := "func needed() int { return 7 }\nfunc " + mainName + "() {\n\tfmt.Print(needed())\n}\n"
	if got.Source != want {
		t.Errorf("got\n%s\nwant\n%s", got.Source, want)
	}
}
