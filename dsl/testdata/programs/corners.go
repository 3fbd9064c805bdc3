// Corners of the language that random programs seldom reach.
package main

import "fmt"

type State func(int) State

type Node[T any] struct {
	Value    T
	Children map[string]*Node[T]
	Links    [2]*Node[T]
	visit    func(*Node[T]) bool
	box      struct{ all []Node[T] }
}

type Ring *Ring

type Namer interface{ Name() string }

type inner struct{ name string }

func (i *inner) Name() string { return i.name }
func (i *inner) rescue()      { fmt.Println("rescued", recover()) }

type outer struct {
	*inner
	Namer2 Namer
}

type wraps struct{ Namer }

type A struct{ X, Y int }
type B struct {
	X int `json:"x"`
	Y int
}

type Set[T comparable] = map[T]struct{}

type Number interface{ ~int8 | ~float32 }

func half[T Number](x T) T { return x / 2 }

func (n *Node[T]) Walk(yield func(T) bool) { n.walk(yield) }

func (n *Node[T]) walk(yield func(T) bool) bool {
	return n == nil || yield(n.Value) && n.Links[0].walk(yield) && n.Links[1].walk(yield)
}

func try(f func()) {
	defer func() { fmt.Println(recover()) }()
	f()
}

var global = 1

func bump() int { global *= 2; return global }

func order() {
	x, s, p := 1, []int{1, 2}, A{1, 2}
	change := func() int { x++; s[0]++; p.X++; return 0 }
	fmt.Println(x, s[0], p.X, change(), global, bump())
	fmt.Println(x+change(), []int{x, change()}, A{x, change()}, x > 0 && change() == 0, x)
	fmt.Println(p, change(), len(s), s[0]*10+change())
	x += change()
	s[change()] += change() + x
	y, z := x, change()
	switch x {
	case change() + y + 1:
		fmt.Println("old value")
	case y + 2:
		fmt.Println("new value")
	}
	fmt.Println(x, y, z, s)
}

func deferring() (n int, err error) {
	defer func() {
		defer func() { err = fmt.Errorf("%v", recover()) }()
		n += len(recover().(string))
		panic("second")
	}()
	for i := range 3 {
		defer fmt.Print(i)
	}
	n = 10
	panic("first")
}

func find(limit int) (found int) {
	tree := &Node[int]{Value: 1, Links: [2]*Node[int]{{Value: 2}, {Value: 3}}}
	tree.box.all = append(tree.box.all, *tree)
	tree.Children = map[string]*Node[int]{"self": tree}
search:
	for a := range tree.Walk {
		for b := range tree.Children["self"].box.all[0].Walk {
			switch {
			case a*b > limit:
				return a*10 + b
			case b == 3:
				continue search
			}
		}
	}
	return -1
}

func main() {
	order()
	fmt.Println(deferring())
	fmt.Println(find(3), find(100), half(int8(-7)), half(float32(1)/3))
	var step State
	step = func(n int) State { fmt.Print(n); return step }
	step(1)(2)(3)
	var ring Ring
	ring = &ring
	o := outer{inner: &inner{"in"}}
	o.Namer2 = wraps{o}
	name, byType := o.Namer2.Name, outer.Name
	o.name = "changed"
	fmt.Println(**ring == ring, name(), byType(o), Namer.Name(o), A(B{1, 2}), *(*B)(&A{3, 4}), Set[A]{{1, 2}: {}})
	func() { defer o.rescue(); panic(A{5, 6}) }()
	func() { rescue := o.rescue; defer rescue(); panic(fmt.Errorf("e")) }()
	var big [1 << 18]int
	big[7] = 1
	copied := big
	copied[7]++
	fmt.Println(big[7], copied[7], [2]int([]int{1, 2, 3}), string([]rune{0x10FFFF + 1, 'é'}), []byte("é"), string(rune(-1)))
	var none []int
	var nothing any
	var channel chan int
	fmt.Println((<-chan int)(channel) == channel, channel != (chan<- int)(make(chan int)), (func())(nil) != nil)
	zero, huge := 0, uint64(1<<63)
	try(func() { _ = none[zero] })
	try(func() { _ = none[huge] })
	try(func() { _ = "abc"[2:zero] })
	try(func() { _ = make([]int, 1, 2)[: 1 : zero+3] })
	try(func() { _ = [2]int(none) })
	try(func() { _ = make([]int, zero-1) })
	try(func() { _ = nothing.(A) })
	try(func() { _ = any(A{}).(Namer) })
	try(func() { _ = any(step) == any(step) })
	try(func() { _ = map[any]int{[]A{}: 1} })
	try(func() { close(channel) })
	try(func() { channel = make(chan int, 1); close(channel); channel <- 1 })
	try(func() { _ = outer{}.name })
	try(func() { _ = 1 % zero })
	try(func() { var f func(); defer f(); panic("lost") })
}
