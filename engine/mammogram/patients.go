package mammogram

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/imagefile"
)

// namePatients gives every file its patient and its study, and notes those that have none.
func (l *loader) namePatients(files []*file) error {
	type person struct{ id, issuer imagefile.Key }
	issuers := soleIssuers(files)
	patients, studies := map[person]string{}, map[imagefile.Key]string{}
	var alone []string
	var byStudy bool
	for _, f := range files {
		f.origin = origin{folder: l.folderScope, truth: l.truthScope, person: f.header.Person.Fingerprint()}
		id := person{f.header.Patient, cmp.Or(f.header.Issuer, issuers[f.header.Patient])}
		switch {
		case l.patient != nil:
			match := l.patient.FindStringSubmatch(f.Name)
			if match == nil || match[min(1, len(match)-1)] == "" {
				return fmt.Errorf("the Patient option %q finds nothing in the name %q", l.Patient, f.Name)
			}
			f.Patient = match[min(1, len(match)-1)]
		case f.Patient != "":
		case id != person{}:
			patients[id] = cmp.Or(patients[id], fmt.Sprintf("patient %d", len(patients)+1))
			f.Patient, f.origin.numbered = patients[id], true
		case f.Study != "":
			f.Patient, byStudy = f.Study, true
		default:
			f.Patient, alone = f.Name, append(alone, f.Name)
		}
		if study := f.header.Study; f.Study == "" && study != (imagefile.Key{}) {
			studies[study] = cmp.Or(studies[study], fmt.Sprintf("study %d", len(studies)+1))
			f.Study = studies[study]
		}
	}
	if byStudy {
		l.note("The truth names studies but no patients, so each study counts as a patient.")
	}
	if len(alone) > 0 && len(files) > 1 {
		l.note("No patient is known for %s, so each counts as its own patient in splits and intervals. "+
			"Set Patient if that is wrong.", Some(alone))
	}
	return nil
}

// soleIssuers finds the IDs that only one issuer uses, so that a file which omits
// the issuer stays with its patient.
func soleIssuers(files []*file) map[imagefile.Key]imagefile.Key {
	sole, shared := map[imagefile.Key]imagefile.Key{}, map[imagefile.Key]bool{}
	for _, f := range files {
		if id, issuer := f.header.Patient, f.header.Issuer; issuer != (imagefile.Key{}) {
			shared[id] = shared[id] || cmp.Or(sole[id], issuer) != issuer
			sole[id] = issuer
		}
	}
	for id := range sole {
		if shared[id] {
			delete(sole, id)
		}
	}
	return sole
}

// dropCopies leaves out one of the raw and the processed copy of each exposure. The
// processed ones stay, unless only the raw ones have findings.
func (l *loader) dropCopies() {
	type exposure struct {
		patient, issuer, study imagefile.Key
		side, view             string
	}
	type copies struct{ raw, processed []*file }
	groups := map[exposure]*copies{}
	for _, f := range l.files {
		if f.leftOut != "" || f.header.Patient == (imagefile.Key{}) {
			continue
		}
		key := exposure{f.header.Patient, f.header.Issuer, f.header.Study, f.header.Laterality, f.header.View}
		groups[key] = cmp.Or(groups[key], new(copies))
		if g := groups[key]; f.header.Raw {
			g.raw = append(g.raw, f)
		} else {
			g.processed = append(g.processed, f)
		}
	}
	for _, g := range groups {
		kept, dropped := g.processed, g.raw
		kind := "raw"
		if findings(g.raw) > findings(g.processed) || len(g.raw) > len(g.processed) {
			kept, dropped = g.raw, g.processed
			kind = "processed"
		}
		for k := 0; k < len(dropped) && len(kept) >= len(dropped) && findings(kept) >= findings(dropped); k++ {
			dropped[k].leftOut = fmt.Sprintf("it is the %s copy of %s", kind, kept[k].Name)
		}
	}
}

func findings(files []*file) (n int) {
	for _, f := range files {
		n += len(f.Lesions) + len(f.Ignored)
	}
	return n
}

// Opposite finds the one other image of the same patient, study and view that is not
// known to be of the same side.
//
//cadxlab:hide
func (f *Films) Opposite(i int) (j int, found bool) {
	own := &f.entries[i]
	return f.only(i, func(e *entry) bool {
		return e.View == own.View && e.View != imagefile.OtherView && (e.Side == "" || e.Side != own.Side)
	})
}

// Partners returns, for each image, the position of the same breast's other standard view,
// and that of the other breast in the same view. Each is -1 unless there is exactly one.
//
//cadxlab:hide
func (f *Films) Partners() (otherView, otherBreast []int) {
	byPatient := map[string][]int{}
	for i, e := range f.entries {
		byPatient[e.Patient] = append(byPatient[e.Patient], i)
	}
	otherView, otherBreast = slices.Repeat([]int{-1}, f.Len()), slices.Repeat([]int{-1}, f.Len())
	for _, positions := range byPatient {
		own := f.Subset(positions)
		for k, i := range positions {
			if j, found := otherViewOf(own, k); found {
				otherView[i] = positions[j]
			}
			if j, found := own.Opposite(k); found && own.entries[j].Side != "" && own.entries[k].Side != "" {
				otherBreast[i] = positions[j]
			}
		}
	}
	return otherView, otherBreast
}

// otherViewOf finds the one image of the same breast and study in the other standard view.
func otherViewOf(f *Films, i int) (j int, found bool) {
	own := &f.entries[i]
	other := map[string]string{"CC": "MLO", "MLO": "CC"}[own.View]
	return f.only(i, func(e *entry) bool {
		return other != "" && e.View == other && e.Side != "" && e.Side == own.Side
	})
}

// only finds the one other image of image i's study that fits.
func (f *Films) only(i int, fits func(*entry) bool) (j int, found bool) {
	own, count := &f.entries[i], 0
	for k := range f.entries {
		if e := &f.entries[k]; k != i && e.Patient == own.Patient && e.Study == own.Study && fits(e) {
			j, count = k, count+1
		}
	}
	return j, count == 1
}
