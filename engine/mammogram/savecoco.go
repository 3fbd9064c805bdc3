package mammogram

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/internal/atomicfile"
)

const marksVersion = 1

// A savedMark is what COCO's own keys cannot hold of a mark. Other programs ignore it.
type savedMark struct {
	Set     *savedSet    `json:"set,omitempty"` // on the first mark only
	Image   string       `json:"image"`
	X       float64      `json:"x"`
	Y       float64      `json:"y"`
	Kind    string       `json:"kind,omitempty"`
	Box     *[4]float64  `json:"box,omitempty"`
	Outline [][2]float64 `json:"outline,omitempty"`
}

type savedSet struct {
	Version int      `json:"version"`
	Name    string   `json:"name"`
	Cap     int      `json:"maxMarks"`
	Notes   []string `json:"notes"`
	Images  []string `json:"images"`
	Seen    []string `json:"seen"`
}

// categories returns the truth's own or, if it has none, one for all the lesions.
func (f *Films) categories() []cocoCategory {
	if len(f.catalogue.categories) > 0 {
		return f.catalogue.categories
	}
	return []cocoCategory{{"1", "mass"}}
}

// categoryOf returns the number of a class or, failing that, of the first class that has lesions.
func (f *Films) categoryOf() func(class string) cocoID {
	ids, categories := map[string]cocoID{}, f.categories()
	for _, category := range categories {
		ids[category.Name] = category.ID
	}
	usual := categories[0].ID
	for _, e := range slices.Backward(f.entries) {
		if len(e.Lesions) > 0 {
			usual = cmp.Or(ids[e.Lesions[0].Kind], usual)
		}
	}
	return func(class string) cocoID { return cmp.Or(ids[class], usual) }
}

func cocoPolygon(outline []Point) (json.RawMessage, error) {
	var numbers []float64
	for _, p := range outline {
		numbers = append(numbers, math.Round(100*(p.X+0.5))/100, math.Round(100*(p.Y+0.5))/100)
	}
	return json.Marshal([][]float64{numbers})
}

func writeJSON(path string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, append(text, '\n'))
}

// SaveCOCO writes marks as COCO's results, from which ReadCOCO restores them whole.
// Images and classes have the numbers that the truth gives them, or else those of SaveTruth.
func SaveCOCO(path string, m *Marks) error {
	if err := m.Check(); err != nil {
		return err
	}
	objects, categoryOf := []cocoObject{}, m.Films.categoryOf()
	for i, marks := range m.ByImage {
		e := &m.Films.entries[i]
		for _, mark := range marks {
			own := &savedMark{Image: e.Name, X: mark.X, Y: mark.Y, Kind: mark.Kind}
			object := cocoObject{Image: e.id, Category: categoryOf(mark.Kind), Box: mark.Bounds().coco(), Own: own}
			object.Score = &mark.Score
			if b := mark.Box; b != (Box{}) {
				own.Box = &[4]float64{b.Left, b.Top, b.Right, b.Bottom}
			}
			for _, p := range mark.Outline {
				own.Outline = append(own.Outline, [2]float64{p.X, p.Y})
			}
			if len(mark.Outline) > 2 {
				var err error
				if object.Segmentation, err = cocoPolygon(mark.Outline); err != nil {
					return err
				}
			}
			objects = append(objects, object)
		}
	}
	if len(objects) > 0 {
		objects[0].Own.Set = &savedSet{marksVersion, m.Name, m.Cap, m.Notes, m.Films.Names(), m.Seen}
	}
	return writeJSON(path, objects)
}

// restoreMarks puts saved marks on those of the films that they were made on.
func restoreMarks(path string, objects []cocoObject, films *Films, options Results) (*Marks, error) {
	set := objects[0].Own.Set
	if set.Version > marksVersion {
		return nil, fmt.Errorf("%s is of version %d, but this cadxlab reads up to version %d; use a newer cadxlab",
			path, set.Version, marksVersion)
	}
	if set.Cap > 0 {
		options.MaxMarks = min(cmp.Or(options.MaxMarks, set.Cap), set.Cap)
	}
	c := NewCollector(films, options)
	marked, seen := map[int]bool{}, map[string]bool{}
	for _, name := range set.Seen {
		seen[name] = true
	}
	var seenHere []string
	for _, name := range set.Images {
		i, err := c.Image(name)
		if err != nil {
			return nil, fmt.Errorf("%s: the image %s %w", path, name, err)
		}
		if marked[i] = true; i >= 0 && seen[name] {
			seenHere = append(seenHere, films.entries[i].Name)
		}
	}
	for k, object := range objects {
		if object.Own == nil || object.Score == nil {
			return nil, fmt.Errorf("%s: result %d is not as save wrote it", path, k+1)
		}
		if i, known := c.known[object.Own.Image]; known && i >= 0 {
			mark := object.Own.mark(*object.Score)
			if err := checkNear(append(mark.Box.Outline(), mark.Outline...), films.entries[i].Film); err != nil {
				return nil, fmt.Errorf("%s, result %d: %w", path, k+1, err)
			}
			c.Add(i, mark)
		}
	}
	marks, err := c.Marks(path)
	if err != nil {
		return nil, err
	}
	marks.Name, marks.Seen = cmp.Or(set.Name, marks.Name), seenHere
	marks.Notes = append(set.Notes, marks.Notes...)
	var positions []int
	for i := range films.entries {
		if marked[i] {
			positions = append(positions, i)
		}
	}
	if len(positions) == films.Len() {
		return marks, nil
	}
	marks.Notes = append(marks.Notes, fmt.Sprintf("The marks were made on %d of the %d images, so only those count.",
		len(positions), films.Len()))
	return marks.subset(positions), nil
}

func (s *savedMark) mark(score float64) Mark {
	mark := Mark{X: s.X, Y: s.Y, Score: score, Kind: s.Kind}
	if s.Box != nil {
		mark.Box = Box{s.Box[0], s.Box[1], s.Box[2], s.Box[3]}
	}
	for _, p := range s.Outline {
		mark.Outline = append(mark.Outline, Point{p[0], p[1]})
	}
	return mark
}

// SaveTruth writes the films' findings as COCO's annotations. One that is to be ignored
// is a crowd, unless it has a class of its own.
func SaveTruth(path string, f *Films) error {
	if err := f.Check(); err != nil {
		return err
	}
	if !f.hasTruth {
		return errors.New("the images have no truth to write as COCO; save them as .csv for a list")
	}
	file, categoryOf := cocoFile{Annotations: []cocoObject{}, Categories: f.categories()}, f.categoryOf()
	for _, e := range f.entries {
		name := e.Name + ".png"
		if source, ok := e.source.(onDisk); ok {
			name = e.Name + source.path[len(withoutExtension(source.path)):]
		}
		file.Images = append(file.Images, cocoImage{e.id, filepath.ToSlash(name), float64(e.Width), float64(e.Height)})
		for k, l := range slices.Concat(e.Lesions, e.Ignored) {
			object := cocoObject{
				ID: cocoID(strconv.Itoa(len(file.Annotations) + 1)), Image: e.id, Category: categoryOf(l.Kind),
				Box: l.Box().coco(), Area: math.Pi * l.Radius * l.Radius, Crowd: json.RawMessage("0"),
			}
			if k >= len(e.Lesions) && !(l.otherClass && f.hasClass(l.Kind)) {
				object.Crowd = json.RawMessage("1")
			}
			if l.Form() != FormBox {
				var err error
				if object.Segmentation, err = encodeRuns(l.Region(), e.Film); err != nil {
					return err
				}
			}
			file.Annotations = append(file.Annotations, object)
		}
	}
	return writeJSON(path, file)
}
