package mammogram

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/internal/suggest"
)

var (
	massWords     = regexp.MustCompile(`(?i)mass|nodul|tumou?r`)
	notMalignant  = regexp.MustCompile(`no[nt][-_ ]?malignant`)
	severityWords = regexp.MustCompile(`benign|malignant`)
	otherWords    = regexp.MustCompile(
		`(?i)calc|asym|distortion|^arch$|skin|nipple|lymph|clip|implant|pectoral|artifact`)
)

// A classChoice says which classes of findings are to be found, and counts the others.
type classChoice struct {
	chosen []string // by default, all but those whose names say that they are not masses
	met    map[string]int
}

func newClassChoice(chosen []string) *classChoice {
	return &classChoice{chosen: chosen, met: map[string]int{}}
}

// wants reports whether a class is to be found.
func (c *classChoice) wants(class string) bool {
	if len(c.chosen) == 0 {
		return massWords.MatchString(class) || !otherWords.MatchString(class)
	}
	return slices.ContainsFunc(c.chosen, func(name string) bool { return strings.EqualFold(name, class) })
}

// takes is wants for one finding, which it counts.
func (c *classChoice) takes(class string) bool {
	c.met[class]++
	return c.wants(class)
}

// declare makes a class known that may have no finding.
func (c *classChoice) declare(class string) { c.met[class] += 0 }

// check refuses a chosen class that the file does not have.
func (c *classChoice) check() error {
	known := slices.DeleteFunc(slices.Sorted(maps.Keys(c.met)), func(class string) bool { return class == "" })
	for _, name := range c.chosen {
		if len(known) == 0 {
			return errors.New("Classes is set, but the file names no classes; leave it out")
		}
		if !slices.ContainsFunc(known, func(class string) bool { return strings.EqualFold(name, class) }) {
			return fmt.Errorf("in Classes: %w", suggest.Unknown("class", name, known))
		}
	}
	return nil
}

// list names the classes that were met and are wanted, or else those that are not.
func (c *classChoice) list(wanted bool) (classes []string) {
	for _, class := range slices.Sorted(maps.Keys(c.met)) {
		if c.wants(class) == wanted && c.met[class] > 0 {
			classes = append(classes, fmt.Sprintf("%q (%d)", class, c.met[class]))
		}
	}
	return classes
}

// noteClasses says which classes count.
func (l *loader) noteClasses() error {
	if others := l.classes.list(false); others != nil {
		l.note("A mark on a finding of these classes is neither a hit nor false: %s. "+
			"Classes chooses those to find.", Some(others))
	}
	return l.classes.check()
}

// addOfClass records a finding, which is ignored unless its class is wanted.
func (l *loader) addOfClass(f *file, lesion Lesion) error {
	lesion.otherClass = !l.classes.takes(lesion.Kind)
	return f.add(lesion, lesion.otherClass)
}

var errTwice = errors.New("is given twice; remove one")

// add records a finding, after checking that it lies on the image.
func (f *file) add(lesion Lesion, ignored bool) error {
	if !(lesion.X >= -1 && lesion.X <= float64(f.Width) && lesion.Y >= -1 && lesion.Y <= float64(f.Height)) {
		return fmt.Errorf("the finding at column %v, row %v is outside %s, which is %d by %d pixels",
			lesion.X, lesion.Y, f.Name, f.Width, f.Height)
	}
	if !(lesion.Radius > 0 && lesion.Radius <= float64(max(f.Width, f.Height))) {
		return fmt.Errorf("a finding on %s has a radius of %v pixels; it must be positive and fit the image",
			f.Name, lesion.Radius)
	}
	same := func(l Lesion) bool {
		return l.X == lesion.X && l.Y == lesion.Y && l.Radius == lesion.Radius && l.Kind == lesion.Kind
	}
	if slices.ContainsFunc(f.Lesions, same) || slices.ContainsFunc(f.Ignored, same) {
		return fmt.Errorf("the same finding on %s %w", f.Name, errTwice)
	}
	if ignored {
		f.Ignored = append(f.Ignored, lesion)
	} else {
		f.Lesions = append(f.Lesions, lesion)
	}
	return nil
}

// errNoneFits refuses truth of which Subset passed over everything.
func (l *loader) errNoneFits(written string) error {
	return fmt.Errorf("nothing in %s is for any of the images: it has names like %q, and they have names like %q",
		l.Truth, written, l.files[0].Name)
}

// An annotation is one object of a COCO or YOLO file: a true finding or a mark.
type annotation struct {
	where string // in its file, for messages
	class string
	box   Box
	// One polygon, or else a mask, if it has more than a box.
	polygon []Point
	mask    Region
	score   *float64
	crowd   bool
}

func (a annotation) lesion() Lesion {
	if a.polygon != nil && !isRectangle(a.polygon) {
		a.mask = Fill(a.polygon)
	}
	lesion := LesionIn(a.box)
	if a.mask.runs != nil {
		lesion = LesionOf(a.mask)
	}
	lesion.box, lesion.Kind = a.box, a.class
	lesion.Severity = severityWords.FindString(notMalignant.ReplaceAllString(strings.ToLower(a.class), "benign"))
	return lesion
}

func (a annotation) mark() Mark {
	centre, outline := a.box.Centre(), a.box.Outline()
	if a.polygon != nil {
		a.mask, outline = Fill(a.polygon), a.polygon
	} else if a.mask.runs != nil {
		outline = a.mask.outline()
	}
	if a.mask.runs != nil && !isRectangle(outline) {
		centre = a.mask.Centre()
	}
	return Mark{X: centre.X, Y: centre.Y, Score: *a.score, Outline: outline, Box: a.box, Kind: a.class}
}

// addAnnotations records an image's findings. Programs that export them often repeat
// one, so that is only noted.
func (l *loader) addAnnotations(f *file, annotations []annotation) error {
	for _, a := range annotations {
		var err error
		switch {
		case f.leftOut != "":
		case !(a.box.Area() > 0):
			err = errors.New("its box has no width or no height")
		case a.crowd:
			err = f.add(a.lesion(), true)
		default:
			err = l.addOfClass(f, a.lesion())
		}
		if errors.Is(err, errTwice) {
			l.note("%s repeats a finding on %s, which counts once.", a.where, f.Name)
		} else if err != nil {
			return fmt.Errorf("%s: %w", a.where, err)
		}
	}
	return nil
}
