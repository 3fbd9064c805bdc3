package frame

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"unsafe"
)

func TestComputedColumnsAndFilters(t *testing.T) {
	f := must(New(Numbers("Days Free", []float64{400, math.NaN(), 900})))
	early := func(r Row) bool { return must(r.Float("days_free")) < 730 }
	doubled := func(r Row) (float64, error) { return 2 * must(r.Float("days free")), nil }
	decided := func(r Row) any { return !must(r.Missing("days free")) && early(r) }
	for _, c := range []struct{ want, got string }{
		{`Days Free e; 400 true;  ; 900 false | Column "e" is missing in 1 row`, outcomeOf(f.With("e", early))},
		{"Days Free e; 400 true;  false; 900 false | ", outcomeOf(f.With("e", decided))},
		{
			"Days Free; 900 | Filter left out 1 row",
			outcomeOf(f.Filter(func(r Row) (bool, error) { return !early(r), nil })),
		},
		{"days free; 800; ; 1800", outcomeOf(f.With("days free", doubled))},
		{"e; 400 A;  A; 900 A", outcomeOf(f.With("e", "A"))},
		{"e; 400 3;  2; 900 1", outcomeOf(f.With("e", []int{3, 2, 1}))},
		{"has 2 values, but the table has 3 rows", outcomeOf(f.With("e", []bool{true, false}))},
		{`row 1: unknown column "day"`, outcomeOf(f.With("e", func(r Row) (int, error) { return r.Int("day") }))},
		{"must take a Row", outcomeOf(f.With("e", func(int) int { return 0 }))},
		{"b; 400 400 to under 900;  ; 900 900 or more", outcomeOf(f.Cut("b", "days free", 400, 900))},
		{"greater than the one before", outcomeOf(f.Cut("b", "days free", 2, 1))},
		{"Days Free b; 400 under 500; 900 500 or more;   |", outcomeOf(must(f.Cut("b", "days free", 500)).Sort("b"))},
		{"Days Free numbers 1 2 650 353.553 400 650 900 ", outcomeOf(f.Describe())},
		{"x text 1 2      b (2), a (1)", outcomeOf(tableOf("x; a; b; -; b").Describe())},
		{"Days Free; 400;  |", outcomeOf(f.Except("DAYS-FREE", 900))},
		{"x; a |", outcomeOf(tableOf("x; a").Except("x", ""))},
	} {
		want, got := c.want, c.got
		if !strings.Contains(got, want) {
			t.Errorf("got %s; want %s", got, want)
		}
	}
}

// From 1 January 2024, a leap year, 3 February is day 33 and 2 March is day 61.
func TestDays(t *testing.T) {
	for _, c := range []struct {
		dates   string
		options Dates
		want    string
	}{
		{
			"2024-02-03|2024/3/2|20240203||3 Feb 2024|March 2, 2024|03FEB2024|2nd March 2024|3-Feb-2024", Dates{},
			"[33 61 33 NaN 33 61 33 61 33]",
		},
		{
			"2024-02-03 06:00|2024-02-03T18:00:00Z|2024-02-03T13:00:00+01:00|3 Feb 2024 12:00 AM", Dates{},
			"[33.25 33.75 33.5 33]",
		},
		{"03/02/2024|13/02/2024", Dates{}, "[33 43]"},
		{"03/02/2024|02/13/2024", Dates{}, "[61 43]"},
		{"03.02.2024|02/02/2024", Dates{}, "[33 32]"},
		{"03/02/2024", Dates{}, `holds "03/02/2024" in row 1, whose day and month could be either way round`},
		{"03/02/2024", Dates{Order: "mdy"}, "[61]"},
		{"13/02/2024|02/13/2024", Dates{}, "mixes dates"},
		{"13/02/24", Dates{}, "FirstYear"},
		{"13/02/24|31/12/99|3-Feb-24", Dates{Order: "dmy", FirstYear: 1950}, "[43 -8767 33]"},
		{"2023-02-29", Dates{}, "no day of the calendar"},
		{"unknown", Dates{}, "not a date"},
		{"45325", Dates{}, "count of days"},
	} {
		f := must(must(New(Text("to", strings.Split(c.dates, "|")))).With("from", "2024-01-01"))
		f, err := f.With("days", func(r Row) (float64, error) { return r.Days("from", "to", c.options) })
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(must(f.Column("days")))
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s gives %s; want %s", c.dates, got, c.want)
		}
	}
}

// The check on features that were selected with the test rows relies on this.
func TestSelectKeepsTheCallersOwnStrings(t *testing.T) {
	name := strings.Clone("size")
	if got := must(tableOf("id size; 1 2").Select("i*", name)).Names()[1]; unsafe.StringData(
		got,
	) != unsafe.StringData(
		name,
	) {
		t.Error("the name is a copy")
	}
}

func TestTimeZonesOnBothSidesOfGreenwich(t *testing.T) {
	r := Row{"Chicago": "2024-02-03T06:00:00-06:00", "Delhi": "2024-02-03T23:30:00+05:30"} // 12:00 and 18:00 UTC
	if got := must(r.Days("Chicago", "Delhi", Dates{})); got != 0.25 {
		t.Errorf("got %v days; want 0.25", got)
	}
}
