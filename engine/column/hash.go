package column

import (
	"hash/maphash"
	"math/bits"
)

// batchSize is the number of keys that are looked up together. In a large table each lookup
// waits for main memory, and the processor can overlap the waits of a batch.
const batchSize = 64

// A hashTable numbers distinct keys in order of first appearance, by linear probing.
// Go's map is three times slower on a million different keys.
type hashTable[K comparable] struct {
	keys   []K      // by number
	hashes []uint32 // of those keys
	store  func(K) K

	// An empty slot is 0. In any other, the bits of numberMask hold 1 more than a key's number, and
	// the bits above them hold the low bits of its hash, which rule out most other keys unread.
	slots      []uint32
	numberBits int
	numberMask uint32
	shift      int // takes a hash to its first slot
	limit      int // the most keys that the table will be given

	prefetched byte // keeps the compiler from dropping the reads of prefetch
}

// newHashTable makes a table for at most limit keys. It keeps what store returns for each new key.
func newHashTable[K comparable](limit int, store func(K) K) *hashTable[K] {
	numberBits := bits.Len(uint(limit))
	return &hashTable[K]{store: store, limit: limit, numberBits: numberBits, numberMask: 1<<numberBits - 1}
}

// number sets the numbers of a batch of keys, and adds those that are new.
func (t *hashTable[K]) number(numbers []int32, keys []K, hashes []uint32) {
	const fitsInCache = 1 << 13 // keys
	t.reserve(len(keys))
	if len(t.keys) > fitsInCache {
		t.prefetch(hashes)
	}
	for k, key := range keys {
		at, slot := t.probe(hashes[k], hashes[k]>>t.shift)
		for slot != 0 && t.keys[slot&t.numberMask-1] != key {
			at, slot = t.probe(hashes[k], at+1)
		}
		if slot == 0 {
			t.keys = append(t.keys, t.store(key))
			t.hashes = append(t.hashes, hashes[k])
			slot = hashes[k]<<t.numberBits | uint32(len(t.keys))
			t.slots[at] = slot
		}
		numbers[k] = int32(slot&t.numberMask) - 1
	}
}

// probe returns the first slot, from a position on, that is empty or may be that of a hash.
func (t *hashTable[K]) probe(hash, at uint32) (position, slot uint32) {
	for tag := hash << (t.numberBits & 31); ; at++ {
		at &= uint32(len(t.slots) - 1)
		if slot = t.slots[at]; slot == 0 || slot&^t.numberMask == tag {
			return at, slot
		}
	}
}

// prefetch reads what a batch's lookups will read, in short loops whose reads do not wait for each other.
func (t *hashTable[K]) prefetch(hashes []uint32) {
	var slots [batchSize]uint32
	for k, hash := range hashes {
		slots[k] = t.slots[hash>>t.shift]
	}
	var keys [batchSize]K
	for k, hash := range hashes {
		isSame := (slots[k]^hash<<t.numberBits)&^t.numberMask == 0
		number := slots[k] & t.numberMask * uint32(bit(isSame))
		keys[k] = t.keys[max(number, 1)-1]
	}
	if texts, isText := any(&keys).(*[batchSize]string); isText {
		for _, text := range texts[:len(hashes)] {
			if text != "" {
				t.prefetched |= text[0]
			}
		}
	}
}

// reserve makes room for more keys, and keeps the slots at most half full.
func (t *hashTable[K]) reserve(more int) {
	needed := len(t.keys) + more
	if needed <= cap(t.keys) {
		return
	}
	const growth = 8 // few, large steps save moving the keys again and again
	room := max(needed, min(growth*needed, t.limit))
	t.keys = append(make([]K, 0, room), t.keys...)
	t.hashes = append(make([]uint32, 0, room), t.hashes...)

	slotBits := bits.Len(uint(2*room - 1))
	t.slots = make([]uint32, 1<<slotBits)
	t.shift = 32 - slotBits
	for number, hash := range t.hashes {
		at := int(hash >> t.shift)
		for t.slots[at] != 0 {
			at = (at + 1) & (len(t.slots) - 1)
		}
		t.slots[at] = hash<<t.numberBits | uint32(number+1)
	}
}

// textSeed differs from run to run, but no number depends on it.
var textSeed = maphash.MakeSeed()

// numberTexts is number for any count of texts.
func numberTexts(t *hashTable[string], numbers []int32, texts []string) {
	var hashes [batchSize]uint32
	for start := 0; start < len(texts); start += batchSize {
		batch := texts[start:min(len(texts), start+batchSize)]
		for k, text := range batch {
			hashes[k] = uint32(maphash.String(textSeed, text))
		}
		t.number(numbers[start:], batch, hashes[:len(batch)])
	}
}

// numberIntegers is number for any count of integers.
func numberIntegers(t *hashTable[uint64], numbers []int32, keys []uint64) {
	const fibonacci = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio, which spreads keys evenly
	var hashes [batchSize]uint32
	for start := 0; start < len(keys); start += batchSize {
		batch := keys[start:min(len(keys), start+batchSize)]
		for k, key := range batch {
			high, low := bits.Mul64(key^key>>32, fibonacci)
			hashes[k] = uint32((high ^ low) * fibonacci >> 32)
		}
		t.number(numbers[start:], batch, hashes[:len(batch)])
	}
}

func unchanged[K any](key K) K { return key }

// bit is 1 for true and 0 for false. It compiles without a branch.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
