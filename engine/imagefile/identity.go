package imagefile

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"

	"github.com/suyashkumar/dicom/pkg/tag"
)

// A Key tells whether two DICOM files are of one patient or one study, by ==. It
// prints as nothing, and its zero value means that the file does not say.
type Key struct{ digest [16]byte }

// A Patient is the Key of a patient's ID.
type Patient = Key

// Format keeps even the digest out of outputs, since short IDs can be guessed from it.
func (Key) Format(fmt.State, rune) {}

// Fingerprint returns a part of the key's digest, or 0 for the zero key.
func (k Key) Fingerprint() uint64 { return binary.LittleEndian.Uint64(k.digest[:]) }

// placeholder matches what programs write in place of a name or an ID that they remove.
var placeholder = regexp.MustCompile(
	`(?i)^(anon|anonymous|anonymi[sz]ed|de-?identified|unknown|none|no ?name|removed|patient|name|n/?a|0|[\^ ,_*-])*$`)

// key digests some elements. It is zero if the first is absent or a placeholder.
func (a *attributes) key(tags ...tag.Tag) Key {
	if placeholder.MatchString(a.text(tags[0])) {
		return Key{}
	}
	var text string
	for _, t := range tags {
		text += t.String() + strings.Trim(a.text(t), "^")
	}
	digest := sha256.Sum256([]byte(text))
	return Key{[16]byte(digest[:16])}
}

// identify goes by the ID or, in a file that has lost it, by the name or else the study.
func (a *attributes) identify(h *Header) {
	h.Study = a.key(tag.StudyInstanceUID)
	if h.Patient = a.key(tag.PatientID); h.Patient != (Key{}) {
		h.Issuer = a.key(tag.IssuerOfPatientID)
		h.Person = a.key(tag.PatientID, tag.IssuerOfPatientID, tag.PatientName, tag.PatientBirthDate)
		return
	}
	if h.Patient = a.key(tag.PatientName, tag.PatientBirthDate); h.Patient == (Key{}) {
		h.Patient = h.Study
	}
	h.Person = h.Patient
}
