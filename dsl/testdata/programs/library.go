// The standard library as programs use it, with a cell's own types.
package main

import (
	"bufio"
	"bytes"
	"cmp"
	"container/list"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"text/tabwriter"
	"time"
	"unicode"
)

type Reading struct {
	Name  string
	Value float64
	Taken time.Duration
	wait  time.Duration
	err   error
	Next  *Reading
}

type byName []Reading

func (b byName) Len() int           { return len(b) }
func (b byName) Less(i, j int) bool { return b[i].Name < b[j].Name }
func (b byName) Swap(i, j int)      { b[i], b[j] = b[j], b[i] }

type counter struct {
	sync.Mutex
	bytes.Buffer
	n int
}

type upper struct{ w io.Writer }

func (u upper) Write(p []byte) (int, error) { return u.w.Write(bytes.ToUpper(p)) }

type ones struct{ left int }

func (o *ones) Read(p []byte) (int, error) {
	if o.left == 0 {
		return 0, io.EOF
	}
	o.left--
	return copy(p, "1\n"), nil
}

type money int64

func (m money) Format(f fmt.State, verb rune) {
	width, _ := f.Width()
	fmt.Fprintf(f, "%*s$%d", width, string(verb), int64(m))
}

type code int

func (c code) Error() string        { return "code " + strconv.Itoa(int(c)) }
func (c code) Is(target error) bool { return target == io.ErrUnexpectedEOF }

type many []error

func (m many) Error() string   { return fmt.Sprint(len(m), " errors") }
func (m many) Unwrap() []error { return m }

type stamp time.Time

type Pair[K comparable, V any] struct {
	Key K
	Val V
}

type source struct{ state uint64 }

func (s *source) Uint64() uint64 { s.state = s.state*6364136223846793005 + 1; return s.state }

type key string

type broken struct{ p *int }

func (b *broken) String() string { return strconv.Itoa(*b.p) }

type Config struct {
	Name     string              `json:"name"`
	Rate     float64             `json:"rate,string"`
	Skip     int                 `json:"-"`
	When     time.Time           `json:"when,omitzero"`
	Limits   map[key][]code      `json:"limits,omitempty"`
	Inner    *struct{ A, b int } `json:"inner"`
	Raw      json.RawMessage     `json:"raw,omitempty"`
	Blob     []byte              `json:"blob"`
	*Reading `json:"reading,omitempty"`
}

func printing() {
	r := Reading{Name: "a", Value: 1.5, Taken: time.Second, wait: time.Second}
	fmt.Printf("%v|%+v|%#v\n", r, &r, r)
	fmt.Printf("%6.2f|%-8v|%q|%x|%d|%s\n", []float64{1, 2}, code(3), []key{"a"}, key("hi"), key("no"), code(2))
	fmt.Printf("%T %T %T %T %T\n", byName{}, &r, Pair[key, []Reading]{}, struct{ a []int }{}, func(Reading, ...int) (key, error) { return "", nil })
	fmt.Printf("%T %T\n", Pair[struct{ a, B int }, *json.Decoder]{}, Pair[interface{ m() }, func(any) error]{})
	fmt.Printf("%[2]T=%[2]v %[1]*[3]d|%5v %5.1v\n", 4, key("k"), 7, money(3), key("xyz"))
	fmt.Println(money(5), []any{nil, code(1), key("k"), 2.5}, map[key]code{"b": 2, "a": 1}, [2]Pair[int, bool]{{1, true}})
	fmt.Println(map[Pair[int, key]]int{{2, "a"}: 1, {1, "b"}: 2, {1, "a"}: 3}, (*broken)(nil), &broken{}, broken{})
	fmt.Printf("%#v %#v %#v %#v\n", []byte{1}, byName(nil), map[key]*int{"a": nil}, []any{code(1), nil, "s", uint(3)})
	fmt.Print(key("a"), code(1), code(2), 3, "\n")
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 1, '.', 0)
	fmt.Fprintf(table, "a\tb\nlong\t%v\n", r.Taken)
	table.Flush()
	fmt.Fprintln(upper{os.Stdout}, "shout", r.Name)
	var c code
	var k key
	fmt.Sscanf("12 word", "%d %s", &c, &k)
	fmt.Println(c, k, time.Time(stamp(time.Unix(0, 0).UTC())).Year(), time.March, 90*time.Minute)
}

func sorting() {
	random := rand.New(&source{1})
	rows := make([]Reading, 60)
	for i := range rows {
		rows[i] = Reading{Name: string(rune('a' + random.IntN(4))), Value: float64(i)}
	}
	values := func(rows []Reading) (list []int) {
		for _, r := range rows {
			list = append(list, int(r.Value))
		}
		return
	}
	a, b, c := slices.Clone(rows), slices.Clone(rows), slices.Clone(rows)
	slices.SortFunc(a, func(x, y Reading) int { return strings.Compare(x.Name, y.Name) })
	sort.Sort(sort.Reverse(byName(b)))
	slices.SortStableFunc(c, func(x, y Reading) int { return cmp.Or(cmp.Compare(x.Name, y.Name), -cmp.Compare(x.Value, y.Value)) })
	fmt.Println(values(a), values(b), values(c))
	s := []int{1, 1, 2, 3, 3, 4, 5}
	fmt.Println(slices.Compact(slices.Clone(s)), slices.Insert(s[:2:2], 1, 8, 9), slices.Delete(s, 1, 3), s, slices.Collect(slices.Chunk(s, 3)))
	fmt.Println(slices.Replace(s, 0, 1, 6, 6), slices.Repeat([]key{"x"}, 3), slices.Concat(s[:1], s[2:]), slices.Max([]float64{1, math.NaN()}))
	fmt.Println(slices.BinarySearch([]key{"a", "c"}, "b"))
	keys := []key{"b", "c", "a"}
	slices.Sort(keys)
	m := maps.Collect(slices.All(keys))
	maps.DeleteFunc(m, func(i int, _ key) bool { return i == 1 })
	fmt.Println(keys, m, slices.Sorted(maps.Values(m)), maps.Equal(m, maps.Clone(m)), min(0.0, math.Copysign(0, -1), 1), max(key("a"), "b"))
	next, stop := iter.Pull(slices.Values(keys))
	fmt.Println(next())
	stop()
	fmt.Println(next())
	for i, k := range slices.Backward(keys) {
		fmt.Print(i, k)
	}
	fmt.Println(rand.New(rand.NewPCG(1, 2)).Perm(5), strings.FieldsFunc("a1b", unicode.IsDigit), strings.Map(unicode.ToUpper, "é"))
}

func failures() {
	err := fmt.Errorf("outer: %w and %w", many{code(1), io.EOF}, os.ErrNotExist)
	var c code
	fmt.Println(err, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, many{}), errors.As(err, &c), c, errors.Unwrap(err))
	_, err = strconv.Atoi("x")
	var number *strconv.NumError
	fmt.Println(errors.As(errors.Join(code(2), err), &number), number.Func, error(code(1)) == error(code(1)), any(error(code(1))) == any(code(1)))
	switch e := any(err).(type) {
	case fmt.Stringer:
		fmt.Println("stringer")
	case interface{ Unwrap() error }:
		fmt.Println(e.Unwrap())
	}
}

func encodings() {
	config := Config{Name: "é<", Rate: 0.5, Limits: map[key][]code{"k": {1}}, Blob: []byte("hi"), Raw: json.RawMessage(`[1, 2]`), Reading: &Reading{Name: "r"}}
	text, err := json.MarshalIndent(config, "", " ")
	fmt.Println(string(text), err)
	var back Config
	decoder := json.NewDecoder(strings.NewReader(`{"name":"n","RATE":"2","inner":{"A":1},"limits":{"z":[3]}} {"other":1}`))
	decoder.DisallowUnknownFields()
	fmt.Println(decoder.Decode(&back), back.Name, back.Rate, *back.Inner, back.Limits, decoder.Decode(&back))
	json.NewEncoder(os.Stdout).Encode(map[string]any{"rows": []Pair[key, float64]{{"a", 1}}, "none": (*Config)(nil)})
	_, err = json.Marshal(Reading{Value: math.NaN()})
	fmt.Println(err, reflect.DeepEqual(config, config), reflect.DeepEqual(config, back), reflect.TypeOf(config.Limits).Key())
	var buffer bytes.Buffer
	binary.Write(&buffer, binary.BigEndian, Pair[int16, money]{1, 2})
	fmt.Println(buffer.Bytes(), new(big.Int).Exp(big.NewInt(3), big.NewInt(50), nil), regexp.MustCompile(`\d+`).ReplaceAllStringFunc("a12", func(s string) string { return s + s }))
	lines := 0
	for scanner := bufio.NewScanner(&ones{3}); scanner.Scan(); lines++ {
	}
	queue := list.New()
	queue.PushBack(Pair[int, key]{lines, "q"})
	fmt.Println(queue.Front().Value.(Pair[int, key]).Key)
}

func sharing() {
	var c counter
	var group sync.WaitGroup
	var total atomic.Int64
	var latest atomic.Pointer[Reading]
	var seen sync.Map
	once := sync.OnceValue(func() key { fmt.Println("once"); return "v" })
	for i := range 20 {
		group.Go(func() {
			c.Lock()
			defer c.Unlock()
			c.n += i
			c.WriteString(string(once()))
			total.Add(int64(i))
			seen.Store(key("k"), code(1))
			latest.Store(&Reading{Name: "same"})
		})
	}
	group.Wait()
	found, _ := seen.Load(key("k"))
	_, plain := seen.Load("k")
	ctx, cancel := context.WithTimeout(context.WithValue(context.Background(), key("k"), money(1)), time.Millisecond)
	defer cancel()
	select {
	case <-ctx.Done():
	case <-time.After(time.Minute):
	}
	fmt.Println(c.n, c.Len(), &c, total.Load(), found, plain, latest.Load().Name, ctx.Err(), ctx.Value(key("k")), ctx.Value("k"))
}

func main() {
	printing()
	sorting()
	failures()
	encodings()
	sharing()
}
