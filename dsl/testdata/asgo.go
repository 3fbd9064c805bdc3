// The expected output is compiled Go's.

// %%
file, _ := os.Create("log.txt")
fmt.Println("first")
fmt.Fprintln(io.MultiWriter(os.Stdout, file), "second")
fmt.Println("last")
// out: first
// out: second
// out: last
// %% A select evaluates each operand before the next.
c, x := make(chan int, 1), 0
change := func() chan bool { x = 42; return nil }
select {
case c <- x + 1:
case <-change():
}
<-c
// out: 1
// %% Package json decodes into the pointer that an interface holds.
type B struct {
	ID   int
	Note string
}
var held any = &B{Note: "k"}
json.Unmarshal([]byte(`{"ID":4}`), &held)
fmt.Printf("%v %T\n", held, held)
// out: &{4 k} *main.B
// %%
type Envelope struct{ Data, Gone, Plain any }
inner, other := &B{Note: "a"}, &B{Note: "b"}
envelope, parts := Envelope{inner, other, B{}}, []any{other}
json.Unmarshal([]byte(`{"Data":{"ID":1},"Gone":null,"Plain":{"ID":2}}`), &envelope)
json.Unmarshal([]byte(`[{"ID":3},4,5]`), &parts)
fmt.Println(envelope.Data == inner, *inner, envelope.Gone, envelope.Plain, parts[0] == other, *other, parts[1:])
// out: true {1 a} <nil> map[ID:2] true {3 b} [4 5]
