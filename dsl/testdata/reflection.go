// Compiled code that looks into a cell's own types is either right or refused.
// The expected output is compiled Go's.

// %%
import "reflect"
type Grade int
func (g Grade) MarshalText() ([]byte, error) { return []byte(strings.Repeat("*", int(g))), nil }
func (g *Grade) UnmarshalText(b []byte) error { *g = Grade(len(b)); return nil }
type base struct{ ID int `json:"id"` }
type Node struct {
	base
	Grade    Grade            `json:"grade,omitempty"`
	ByGrade  map[Grade]string `json:"by,omitempty"`
	Children []*Node          `json:"children,omitempty"`
	Extra    any              `json:"extra,omitempty"`
	secret   int
}
tree := Node{base: base{1}, Grade: 2, Children: []*Node{{base: base{2}, ByGrade: map[Grade]string{1: "<a>"}}, nil}, Extra: base{9}}
text, err := json.Marshal(tree)
fmt.Println(string(text), err)
// out: {"id":1,"grade":"**","children":[{"id":2,"by":{"*":"\u003ca\u003e"}},null],"extra":{"id":9}} <nil>
// %%
back := Node{secret: 7}
err := json.Unmarshal(text, &back)
fmt.Println(err, back.ID, back.Grade, back.secret, *back.Children[0], back.Children[1], back.Extra)
// out: <nil> 1 2 7 {{2} 0 map[1:<a>] [] <nil> 0} <nil> map[id:9]
// %%
func parse(b string) (v base, err error) { return v, json.Unmarshal([]byte(b), &v) }
fmt.Println(parse(`{"id":5}`))
fmt.Println(parse(`{"id":"x"}`))
// out: {5} <nil>
// out: {0} json: cannot unmarshal string into Go struct field base.id of type int
// %%
t := reflect.TypeOf(tree)
fmt.Println(t, t.Kind(), t.Name(), t.Field(1).Type, t.Field(1).Tag.Get("json"), t == reflect.TypeOf(back), reflect.TypeFor[[]Grade]())
// out: main.Node struct Node main.Grade grade,omitempty true []main.Grade
// %%
t.NumMethod()
// error: reflect.Type.NumMethod is refused
// %%
fmt.Println("refused before this runs")
reflect.ValueOf(tree)
// error: reflect.ValueOf is refused: it uses reflection on main.Node
// %%
import "text/template"
page := template.Must(template.New("").Parse("{{.a}}\n"))
page.Execute(os.Stdout, map[string]int{"a": 1})
// out: 1
// %%
page.Execute(os.Stdout, map[string]any{"a": tree})
// error: Execute is refused
// %%
type Missing struct{ name string }
func (m *Missing) Error() string { return m.name + " is missing" }
func (m *Missing) Unwrap() error { return io.EOF }
wrapped := fmt.Errorf("reading: %w", &Missing{"x"})
var missing *Missing
var unwraps interface{ Unwrap() error }
found, ok := errors.AsType[*Missing](wrapped)
fmt.Println(errors.As(wrapped, &missing), missing.name, errors.Is(wrapped, io.EOF), errors.As(missing, &unwraps), found == missing, ok)
// out: true x true true true true
// %%
type Tree map[string]Tree
type List []List
deep := Tree{"a": {"b": nil}}
deep["a"]["c"] = Tree{}
nested := append(List{{}}, List{nil, {}})
fmt.Printf("%v %T %v %#v %d\n", deep, deep["a"], nested, base{1}, Grade(1), base{2})
// out: map[a:map[b:map[] c:map[]]] main.Tree [[] [[] []]] main.base{ID:1} 1
fmt.Println()
// out: %!(EXTRA main.base={2})
