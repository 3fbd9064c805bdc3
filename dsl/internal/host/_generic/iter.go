package iter

type Seq[V any] func(yield func(V) bool)

type Seq2[K, V any] func(yield func(K, V) bool)

func Pull[V any](seq Seq[V]) (func() (V, bool), func()) {
	next, stop := Pull2(func(yield func(V, bool) bool) {
		seq(func(v V) bool { return yield(v, true) })
	})
	return func() (V, bool) {
		v, _, ok := next()
		return v, ok
	}, stop
}

// Pull2 runs seq on a goroutine that takes turns with its caller.
func Pull2[K, V any](seq Seq2[K, V]) (func() (K, V, bool), func()) {
	var key K
	var value V
	var started, done bool
	var failure any
	resume, paused := make(chan struct{}), make(chan struct{})
	produce := func() {
		defer func() {
			failure, done = recover(), true
			paused <- struct{}{}
		}()
		seq(func(k K, v V) bool {
			if !done {
				key, value = k, v
				paused <- struct{}{}
				<-resume
			}
			return !done
		})
	}
	turn := func() {
		if started {
			resume <- struct{}{}
		} else {
			started = true
			go produce()
		}
		<-paused
		if failure != nil {
			panic(failure)
		}
	}
	next := func() (k K, v V, ok bool) {
		if !done {
			turn()
		}
		if done {
			return k, v, false
		}
		return key, value, true
	}
	stop := func() {
		running := started && !done
		done = true
		if running {
			turn()
		}
	}
	return next, stop
}
