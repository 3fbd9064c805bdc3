// Sorts by a key must leave ties and NaNs as compiled Go does, and so must functions that only look like them.
package main

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand"
	"sort"
)

type place struct{ row, column int }

type lesion struct {
	name  string
	score float64
	at    place
}

var all []lesion

func byRow(i, j int) bool { return all[i].at.row < all[j].at.row }

func sorts(sortSlice func(any, func(i, j int) bool), rng *rand.Rand, n int) {
	s, order, ranks := make([]lesion, n), rng.Perm(n), rng.Perm(n)
	for i := range s {
		s[i] = lesion{fmt.Sprint(rng.Intn(20)), float64(rng.Intn(9)), place{rng.Intn(5), rng.Intn(n)}}
		if rng.Intn(15) == 0 {
			s[i].score = math.NaN()
		}
	}
	all = s
	calls := 0
	for _, c := range []struct {
		slice any
		less  func(i, j int) bool
	}{
		{s, func(i, j int) bool { return s[i].score < s[j].score }},
		{s, func(i, j int) bool { return s[i].name > s[j].name }},
		{s, func(i, j int) bool { return s[j].at.column < s[i].at.column }},
		{s, func(a, b int) (less bool) { return s[b].score > s[a].score }},
		{s, byRow},
		{s, func(i, j int) bool { return ranks[s[i].at.column] < ranks[s[j].at.column] }},
		{order, func(i, j int) bool { return s[order[i]].score > s[order[j]].score }},
		{order, func(i, j int) bool { return s[ranks[order[i]]].name < s[ranks[order[j]]].name }},

		// The keys do not move with the elements, or they are not the same on both sides.
		{order, func(i, j int) bool { return ranks[i] < ranks[j] }},
		{order, func(i, j int) bool { return order[order[i]] < order[order[j]] }},
		{s[n/2:], func(i, j int) bool { return s[i].name < s[j].name }},
		{s[:n/2], func(i, j int) bool { return s[i].name < s[j].name }},
		{s, func(i, j int) bool { return s[i].at.row < s[j].at.column }},
		{s, func(i, j int) bool { return s[i].at.row < s[i].at.row }},
		{s, func(i, j int) bool { return s[i].at.row <= s[j].at.row }},
		{s, func(i, j int) bool { i, j = j, i; return s[i].score < s[j].score }},
		{s, func(i, j int) bool { calls++; return s[i].name < s[j].name }},
		{s, func(i, j int) bool { calls = i; return s[i].at.row < s[j].at.row }},
	} {
		sortSlice(c.slice, c.less)
		sum := fnv.New32()
		fmt.Fprint(sum, s, order)
		fmt.Print(sum.Sum32(), calls, "; ")
	}
	fmt.Println()
}

func main() {
	rng := rand.New(rand.NewSource(3))
	for _, n := range []int{0, 1, 2, 11, 13, 60, 150} {
		sorts(sort.Slice, rng, n)
		sorts(sort.SliceStable, rng, n)
	}
}
