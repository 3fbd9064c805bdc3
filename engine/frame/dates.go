package frame

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/internal/spelling"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// Dates settles how dates are read, where their column leaves it open.
//
//cadxlab:options Dates
type Dates struct {
	Order     string // "dmy", "mdy" or "ymd", for dates such as 01/02/2024; by default the one that the column shows
	FirstYear int    // years of two digits lie in the hundred years from this one; by default they are refused
}

// Days returns the days from one column's date to another's, which is negative if the
// second is the earlier. Times of day give a fraction, and a missing date gives NaN.
//
//	t := tabulate(Row{"scan": "2021-03-01", "relapse": "15 Jan 2022"})
//	t.With("days", func(r Row) any { return r.Days("scan", "relapse") })
func (r Row) Days(from, to string, options Dates) (float64, error) {
	const secondsPerDay = 24 * 60 * 60
	start, err := r.Date(from, options)
	if err != nil {
		return 0, err
	}
	end, err := r.Date(to, options)
	if err != nil || start.IsZero() || end.IsZero() {
		return math.NaN(), err
	}
	return float64(end.Unix()-start.Unix()) / secondsPerDay, nil
}

// Date returns a column's date, written like 2024-02-01, 20240201, 1 Feb 2024, Feb 1, 2024,
// 01.02.2024 or 01/02/2024, perhaps with a time of day. A missing date is the zero time.
func (r Row) Date(name string, options Dates) (time.Time, error) {
	order, err := suggest.Choose("Order", options.Order, "", "dmy", "mdy", "ymd")
	if err != nil {
		return time.Time{}, err
	}
	text, err := r.Text(name)
	if text == "" {
		return time.Time{}, err
	}
	written, err := splitDate(text)
	if err == nil && written.order == "" {
		if written.order = dateOrder(order); order == "" {
			written.order, err = r.orderOf(name, written)
		}
	}
	var date time.Time
	if err == nil {
		date, err = written.date(options.FirstYear)
	}
	if err != nil {
		where := ""
		if v := visitOf(r); v != nil {
			where = " in " + v.frame.place(v.row)
		}
		return time.Time{}, fmt.Errorf("column %q holds %q%s, %w", name, text, where, err)
	}
	return date, nil
}

// A dateOrder is "dmy", "mdy" or "ymd", or "" if it is unknown.
type dateOrder string

// A writtenDate is a date cut into its three parts, which its order puts a meaning to.
type writtenDate struct {
	parts  [3]string
	order  dateOrder
	dotted bool          // like 01.02.2024, which nobody writes with the month first
	clock  time.Duration // from midnight UTC
}

var (
	errNoDate = errors.New("which is not a date; write it like 2024-12-31, or list it in loadTable's MissingValues")
	errOrder  = errors.New(`whose day and month could be either way round; ` +
		`add Dates{Order: "dmy"} or Dates{Order: "mdy"} as the last argument`)
	errSerial = errors.New("which is a number, perhaps a spreadsheet's count of days; " +
		"subtract two such columns with Float, or format the cells as dates")
	errShortYear = errors.New(`whose year has two digits; add a last argument such as ` +
		`Dates{Order: "dmy", FirstYear: 1950}, for the years 1950 to 2049`)
)

var clockPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[ t_]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)?` +
		` ?(?:z|utc|([+-])(\d\d):?(\d\d)?)?$`)
})

func splitDate(text string) (w writtenDate, err error) {
	text = strings.ToLower(text)
	if strings.Contains(text, ":") {
		found := clockPattern().FindStringSubmatch(text)
		if found == nil {
			return w, errNoDate
		}
		if w.clock, err = clockOf(found[1:]); err != nil {
			return w, err
		}
		text = strings.TrimSuffix(text, found[0])
	}
	if len(text) == len("20241231") && spelling.IsDigits(text) { // as DICOM has it
		w.parts, w.order = [3]string{text[:4], text[4:6], text[6:]}, "ymd"
		return w, nil
	}
	if serial, err := strconv.ParseFloat(text, 64); err == nil && serial > 0 && serial < 100_000 {
		return w, errSerial
	}
	if len(text) == len("31dec2024") && monthOf(text[2:5]) > 0 { // as SAS and Stata have it
		text = text[:2] + " " + text[2:5] + " " + text[5:]
	}
	fields := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" -/.,", r) })
	if len(fields) != len(w.parts) {
		return w, errNoDate
	}
	w.parts, w.dotted = [3]string(fields), strings.Contains(text, ".")
	switch {
	case monthOf(fields[0]) > 0:
		w.order = "mdy"
	case len(fields[0]) == 4 && spelling.IsDigits(fields[0]):
		w.order = "ymd"
	case monthOf(fields[1]) > 0:
		w.order = "dmy"
	}
	return w, nil
}

// clockOf takes the hour, minute, second and half of the day, and then the zone's sign, hours and minutes.
func clockOf(fields []string) (time.Duration, error) {
	number := func(k int) int {
		n, _ := strconv.Atoi(fields[k]) // an absent field is 0
		return n
	}
	hour := number(0)
	if hour > 24 || number(1) > 59 || number(2) > 60 {
		return 0, errNoDate
	}
	switch fields[3] {
	case "am":
		hour %= 12
	case "pm":
		hour = hour%12 + 12
	}
	zone := 60*number(5) + number(6)
	if fields[4] == "-" {
		zone = -zone
	}
	minutes := 60*hour + number(1) - zone
	return time.Duration(60*minutes+number(2)) * time.Second, nil
}

// monthOf returns the number of an English month or of its abbreviation, or 0.
func monthOf(name string) int {
	for month := time.January; month <= time.December && len(name) >= 3 && name[0] > '9'; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), name) {
			return int(month)
		}
	}
	return 0
}

// ownOrder returns the only order in which a date that ends in its year is possible, or "".
func (w writtenDate) ownOrder() dateOrder {
	first, _ := strconv.Atoi(w.parts[0])
	second, _ := strconv.Atoi(w.parts[1])
	switch {
	case w.order != "":
		return ""
	case second > 12:
		return "mdy"
	case first > 12:
		return "dmy"
	}
	return ""
}

// orderOf works out the order of a date's numbers from all the dates in its column.
func (r Row) orderOf(name string, w writtenDate) (dateOrder, error) {
	if len(w.parts[2]) != 4 {
		if _, err := strconv.Atoi(w.parts[2]); err != nil || len(w.parts[2]) != 2 {
			return "", errNoDate
		}
		return "", errShortYear
	}
	order := w.ownOrder()
	if v := visitOf(r); v != nil {
		var known bool
		if order, known = v.orders[name]; !known {
			var err error
			if order, err = v.frame.dateOrderOf(name); err != nil {
				return "", err
			}
			v.orders[name] = order
		}
	}
	switch {
	case order != "":
		return order, nil
	case w.dotted || strings.TrimLeft(w.parts[0], "0") == strings.TrimLeft(w.parts[1], "0"):
		return "dmy", nil
	}
	return "", errOrder
}

func (f *Frame) dateOrderOf(name string) (order dateOrder, err error) {
	c, err := f.column(name)
	if err != nil {
		return "", err
	}
	example := ""
	for _, text := range column.LevelsOf(c).Names {
		w, err := splitDate(text)
		switch own := w.ownOrder(); {
		case err != nil || own == "" || own == order:
		case order == "":
			order, example = own, text
		default:
			return "", fmt.Errorf("and mixes dates such as %q and %q; write them all like 2024-12-31", example, text)
		}
	}
	return order, nil
}

func (w writtenDate) date(firstYear int) (time.Time, error) {
	part := func(letter byte) string { return w.parts[strings.IndexByte(string(w.order), letter)] }
	year, errYear := strconv.Atoi(part('y'))
	day, errDay := strconv.Atoi(strings.TrimRight(part('d'), "stndrh")) // as in 1st
	month, errMonth := strconv.Atoi(part('m'))
	if errMonth != nil {
		month = monthOf(part('m'))
	}
	switch digits := len(part('y')); {
	case errYear != nil || errDay != nil || digits != 2 && digits != 4:
		return time.Time{}, errNoDate
	case digits == 2 && firstYear <= 0:
		return time.Time{}, errShortYear
	case digits == 2:
		year = firstYear + (year-firstYear%100+100)%100
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if int(date.Month()) != month || date.Day() != day || year < 1000 {
		return time.Time{}, fmt.Errorf("which is no day of the calendar in the order %q; correct it", w.order)
	}
	return date.Add(w.clock), nil
}
