package mrmc

import "math/bits"

// A caseSet has one bit for each case of a study.
type caseSet []uint64

func newCaseSet(cases int) caseSet { return make(caseSet, (cases+63)/64) }

func (s caseSet) add(number int) { s[number/64] |= 1 << (number % 64) }

func (s caseSet) addAll(numbers []int) {
	for _, number := range numbers {
		s.add(number)
	}
}

func (s caseSet) addSet(other caseSet) {
	for i, word := range other {
		s[i] |= word
	}
}

func (s caseSet) has(number int) bool { return s[number/64]>>(number%64)&1 == 1 }

func (s caseSet) size() int { return s.shared(s) }

// shared counts the cases that are in both sets.
func (s caseSet) shared(other caseSet) (count int) {
	for i, word := range s {
		count += bits.OnesCount64(word & other[i])
	}
	return count
}
