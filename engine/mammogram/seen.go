package mammogram

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/data"
)

// An origin tells whose a film is, beyond the set that it was loaded in.
type origin struct {
	folder, truth uint64 // digests of where its patient's label has a meaning, or 0
	person        uint64 // from its DICOM header, or 0
	numbered      bool   // its label is only a count, such as "patient 3"
}

func digest(parts ...any) uint64 {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return binary.LittleEndian.Uint64(sum[:])
}

// serialLabel matches labels such as "17" or "case_017", which unrelated collections share.
var serialLabel = regexp.MustCompile(`^(?:patient|pat|pt|p|case|c|subject|subj|sub|s|id)?[-_ #]*0*(\d+)$`)

// patientKeys returns the digests by which a film's patient is known. Those that are
// guessable must not be saved, since they could be searched for hospital numbers.
func patientKeys(film Film) (keys, guessable []uint64) {
	const longSerial = 5 // digits, from which a number is taken to mean one person anywhere
	if film.origin.person != 0 {
		keys = append(keys, film.origin.person)
	}
	if film.origin.numbered {
		return keys, nil
	}
	for _, scope := range []uint64{film.origin.folder, film.origin.truth} {
		if scope != 0 {
			keys = append(keys, digest(scope, film.Patient))
		}
	}
	label := strings.ToLower(film.Patient)
	switch serial := serialLabel.FindStringSubmatch(label); {
	case film.Patient == film.Name || film.Patient == unnamed:
	case serial == nil:
		keys = append(keys, digest(label))
	case len(serial[1]) >= longSerial || film.origin == origin{}:
		guessable = append(guessable, digest(label))
	}
	return keys, guessable
}

// A Fingerprint tells images apart by their pixels, whatever their names and formats.
// Its zero value is ready for the first row.
type Fingerprint struct {
	sum  uint64
	rows int
}

// Add takes in the next row. It samples one pixel in nine.
func (p *Fingerprint) Add(row []float32) {
	const step, multiplier = 3, 0x9e3779b97f4a7c15
	for x := 0; p.rows%step == 0 && x < len(row); x += step {
		p.sum = (p.sum ^ p.sum>>32 ^ uint64(math.Float32bits(row[x]+0)) + 1) * multiplier
	}
	p.rows++
}

// Sum returns the digest of the rows so far.
func (p Fingerprint) Sum() uint64 { return p.sum }

// Seen is the images and the patients that something learnt from. It holds only
// one-way digests, and never changes once made.
type Seen struct {
	keys, guessable []uint64 // sorted
}

// SeenIn records films, given the fingerprint of each.
func SeenIn(f *Films, fingerprints []Fingerprint) Seen {
	var s Seen
	for i, e := range f.entries {
		keys, guessable := patientKeys(e.Film)
		s.keys = append(append(s.keys, keys...), fingerprints[i].sum)
		s.guessable = append(s.guessable, guessable...)
	}
	return s.With(Seen{})
}

// With returns all that either has seen.
func (s Seen) With(other Seen) Seen {
	union := func(a, b []uint64) []uint64 { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	return Seen{union(s.keys, other.keys), union(s.guessable, other.guessable)}
}

// Known reports whether anything was recorded.
func (s Seen) Known() bool { return len(s.keys) > 0 }

// Among names the films that were seen, or whose patient was.
func (s Seen) Among(f *Films, fingerprints []Fingerprint) (names []string) {
	has := func(key uint64) bool {
		_, saved := slices.BinarySearch(s.keys, key)
		_, unsaved := slices.BinarySearch(s.guessable, key)
		return saved || unsaved
	}
	patients := map[string]bool{}
	for i, e := range f.entries {
		keys, guessable := patientKeys(e.Film)
		if has(fingerprints[i].sum) || slices.ContainsFunc(keys, has) || slices.ContainsFunc(guessable, has) {
			patients[e.Patient] = true
		}
	}
	for _, e := range f.entries {
		if patients[e.Patient] {
			names = append(names, e.Name)
		}
	}
	return names
}

// MarshalJSON writes the digests as little-endian words of 64 bits, in base64.
func (s Seen) MarshalJSON() ([]byte, error) {
	packed := make([]byte, 0, 8*len(s.keys))
	for _, key := range s.keys {
		packed = binary.LittleEndian.AppendUint64(packed, key)
	}
	return json.Marshal(packed)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (s *Seen) UnmarshalJSON(text []byte) error {
	var packed []byte
	if json.Unmarshal(text, &packed) != nil || len(packed)%8 != 0 {
		return errors.New("its record of the training images is damaged")
	}
	*s = Seen{}
	for word := range slices.Chunk(packed, 8) {
		s.keys = append(s.keys, binary.LittleEndian.Uint64(word))
	}
	slices.Sort(s.keys)
	return nil
}

// Apparent reports whether the detector had seen all the marks' images. Figures from
// a mix of seen and unseen images mean nothing, so a mix is an error.
//
//cadxlab:hide
func (m *Marks) Apparent() (bool, error) {
	seen := m.seenHere()
	if len(seen) == 0 || len(seen) == m.Films.Len() {
		return len(seen) > 0, nil
	}
	return false, fmt.Errorf("the detector was trained on the patients of %d of these %d images, such as %s, so %w. "+
		"Keep the other images with marks.Unseen(), or use Split or crossDetect",
		len(seen), m.Films.Len(), seen[0], data.ErrLeak)
}

// ApparentNote explains figures that come from a detector's own training images.
const ApparentNote = "The detector was trained on these patients, so the figures are apparent: they are " +
	"higher than on new patients. Use Split or crossDetect for an honest estimate."

func (m *Marks) seenHere() []string {
	seen := m.seenSet()
	return slices.DeleteFunc(m.Films.Names(), func(name string) bool { return !seen[name] })
}

func (m *Marks) seenSet() map[string]bool {
	seen := map[string]bool{}
	for _, name := range m.Seen {
		seen[name] = true
	}
	return seen
}

// Unseen returns the marks on the images of patients that the detector was not trained on.
func (m *Marks) Unseen() (*Marks, error) {
	if err := m.Check(); err != nil {
		return nil, err
	}
	seen := m.seenSet()
	var positions []int
	for i, e := range m.Films.entries {
		if !seen[e.Name] {
			positions = append(positions, i)
		}
	}
	if positions == nil {
		return nil, errors.New("the detector was trained on all these patients; use Split or crossDetect")
	}
	return m.subset(positions), nil
}
