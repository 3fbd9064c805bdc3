package main

import "container/heap"

type reached struct{ cost, at int }

type frontier []reached

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].cost < f[j].cost }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(x any)        { *f = append(*f, x.(reached)) }

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

// path returns the least cost across a 100 by 100 image, by Dijkstra's algorithm.
func path() float64 {
	const size = 100
	done := make([]bool, size*size)
	open := &frontier{{0, 0}}
	for {
		here := heap.Pop(open).(reached)
		if here.at == size*size-1 {
			return float64(here.cost)
		}
		if done[here.at] {
			continue
		}
		done[here.at] = true
		for _, step := range [][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			x, y := here.at%size+step[0], here.at/size+step[1]
			if x >= 0 && y >= 0 && x < size && y < size && !done[y*size+x] {
				heap.Push(open, reached{here.cost + 1 + (x*x+y*7)%9, y*size + x})
			}
		}
	}
}
