package main

import "strconv"

func editDistance(a, b string) int {
	previous := make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i, letter := range a {
		current := []int{i + 1}
		for j, other := range b {
			cost := 1
			if letter == other {
				cost = 0
			}
			current = append(current, min(previous[j+1]+1, current[j]+1, previous[j]+cost))
		}
		previous = current
	}
	return previous[len(b)]
}

// names counts, for each of 40 IDs, the others that are within two typing errors of it.
func names() float64 {
	var ids []string
	for i := range 40 {
		ids = append(ids, "patient-"+strconv.Itoa(i*37%500))
	}
	near := map[string]int{}
	for _, a := range ids {
		for _, b := range ids {
			if a != b && editDistance(a, b) <= 2 {
				near[a]++
			}
		}
	}
	total := 0
	for _, count := range near {
		total += count
	}
	return float64(total)
}
