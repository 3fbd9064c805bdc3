package rt

import (
	"go/token"
	"reflect"
)

// wait is reflect.Select, with a way out for interrupts.
func (r *Runtime) wait(cases []reflect.SelectCase, pos token.Pos) (chosen int, received reflect.Value, ok bool) {
	l := r.life.Load()
	cases = append(cases, reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(l.ctx.Done())})
	if p := catch(func() { chosen, received, ok = reflect.Select(cases) }); p != nil {
		panic(p.at(pos))
	}
	if chosen == len(cases)-1 {
		panic(l.failure(pos))
	}
	return chosen, received, ok
}

// Send is c <- v.
func (r *Runtime) Send(pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		r.useChannel(in[0])
		sent := false
		if p := catch(func() { sent = in[0].TrySend(in[1]) }); p != nil {
			panic(p.at(pos))
		}
		if !sent {
			r.wait([]reflect.SelectCase{{Dir: reflect.SelectSend, Chan: in[0], Send: in[1]}}, pos)
		}
		return nil
	}
}

// Receive is <-c.
func (r *Runtime) Receive(commaOK bool, pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		r.useChannel(in[0])
		v, ok := in[0].TryRecv()
		if !v.IsValid() {
			_, v, ok = r.wait([]reflect.SelectCase{{Dir: reflect.SelectRecv, Chan: in[0]}}, pos)
		}
		return asserted(v, ok, commaOK)
	}
}

// Select is a select statement. Its Op takes each case's channel, then its value
// if it sends. It returns the chosen case or -1, whether a value was received,
// and a value for each case that receives.
func (r *Runtime) Select(sends []bool, blocking bool, pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		cases := make([]reflect.SelectCase, len(sends), len(sends)+2)
		for i, send := range sends {
			r.useChannel(in[0])
			cases[i], in = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: in[0]}, in[1:]
			if send {
				cases[i].Dir, cases[i].Send = reflect.SelectSend, in[0]
				in = in[1:]
			}
		}
		if !blocking {
			cases = append(cases, reflect.SelectCase{Dir: reflect.SelectDefault})
		}
		chosen, received, ok := r.wait(cases, pos)
		if chosen == len(sends) {
			chosen = -1
		}
		out := []reflect.Value{reflect.ValueOf(chosen), reflect.ValueOf(ok)}
		for i, send := range sends {
			switch {
			case send:
			case i == chosen:
				out = append(out, received)
			default:
				out = append(out, reflect.Zero(cases[i].Chan.Type().Elem()))
			}
		}
		return out
	}
}

// Close is the built-in close.
func (r *Runtime) Close(pos token.Pos) Op {
	return func(in []reflect.Value) []reflect.Value {
		r.useChannel(in[0])
		if p := catch(in[0].Close); p != nil {
			panic(p.at(pos))
		}
		return nil
	}
}
