package mammogram

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/cadxlab/cadxlab/internal/inputs"
)

// A cocoID is a number or, in some programs' files, a text.
type cocoID string

func (id *cocoID) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, (*string)(id))
	}
	*id = cocoID(bytes.TrimSuffix(text, []byte(".0")))
	return nil
}

func (id cocoID) MarshalJSON() ([]byte, error) {
	if n, err := strconv.Atoi(string(id)); err == nil && strconv.Itoa(n) == string(id) {
		return []byte(id), nil
	}
	return json.Marshal(string(id))
}

// cocoNumbers refuse a null, which would otherwise be read as 0.
type cocoNumbers []float64

func (n *cocoNumbers) UnmarshalJSON(text []byte) error {
	if text[0] == '[' && bytes.Contains(text, []byte("null")) {
		return errors.New("a position or size is null")
	}
	return json.Unmarshal(text, (*[]float64)(n))
}

// A cocoFile holds COCO's annotations. A file of results is a bare list of them.
type cocoFile struct {
	Images      []cocoImage    `json:"images"`
	Annotations []cocoObject   `json:"annotations"`
	Categories  []cocoCategory `json:"categories"`
}

type cocoImage struct {
	ID       cocoID  `json:"id"`
	FileName string  `json:"file_name"`
	Width    float64 `json:"width"`
	Height   float64 `json:"height"`
}

type cocoCategory struct {
	ID   cocoID `json:"id"`
	Name string `json:"name"`
}

type cocoObject struct {
	ID           cocoID          `json:"id,omitempty"`
	Image        cocoID          `json:"image_id"`
	Category     cocoID          `json:"category_id"`
	Box          cocoNumbers     `json:"bbox"`
	Area         float64         `json:"area,omitempty"`
	Score        *float64        `json:"score,omitempty"`
	Crowd        json.RawMessage `json:"iscrowd,omitempty"`
	Segmentation json.RawMessage `json:"segmentation,omitempty"`
	Own          *savedMark      `json:"cadxlab,omitempty"`
}

// readCOCO returns a file's contents, and its text.
func readCOCO(ctx context.Context, path string) (*cocoFile, []byte, error) {
	text, err := inputs.ReadText(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	c := new(cocoFile)
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) {
		err = json.Unmarshal(text, &c.Annotations)
	} else if err = json.Unmarshal(text, c); err == nil && c.Images == nil && c.Annotations == nil {
		err = errors.New(`it has neither "images" nor "annotations"`)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s is not a whole COCO file: %w", path, explainJSON(err, text))
	}
	return c, text, nil
}

// explainJSON says where a text's fault is, in the file's terms and not in Go's.
func explainJSON(err error, text []byte) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n"))
		return fmt.Errorf("line %d: %w", line, err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return fmt.Errorf("%s cannot hold a JSON %s; numbers must have no quotes", mismatch.Field, mismatch.Value)
	}
	return err
}

// className returns a category's name or, if it has none, its number.
func className(categories []cocoCategory, id cocoID) string {
	if k := slices.IndexFunc(categories, func(c cocoCategory) bool { return c.ID == id }); k >= 0 {
		return categories[k].Name
	}
	return string(id)
}

// annotation reads an object that lies on a film.
func (o cocoObject) annotation(where, class string, film Film) (annotation, error) {
	a := annotation{where: where, class: class, score: o.Score}
	a.crowd = slices.Contains([]string{"1", "true"}, string(o.Crowd))
	err := a.readSegmentation(o.Segmentation, film)
	switch {
	case err != nil:
	case len(o.Box) == 4:
		a.box = boxAt(o.Box[0], o.Box[1], o.Box[2], o.Box[3])
	case len(o.Box) == 0 && a.polygon != nil:
		a.box = BoxAround(a.polygon)
	case len(o.Box) == 0 && a.mask.runs != nil:
		a.box = LesionOf(a.mask).Box()
	default:
		err = errors.New("its bbox must be four numbers: x, y, width and height")
	}
	if err == nil && len(o.Box) == 4 && slices.Max(o.Box) <= 1 && a.box.Area() > 0 && a.box.Area() < 1 {
		err = errors.New("its bbox is in fractions of the image, but COCO's are in pixels")
	}
	if err = cmp.Or(err, checkNear(a.box.Outline(), film)); err != nil {
		return a, fmt.Errorf("%s: %w", where, err)
	}
	return a, nil
}

// checkNear refuses points that are further from a film than its own size.
func checkNear(points []Point, film Film) error {
	w, h := float64(film.Width), float64(film.Height)
	near := Box{-w, -h, 2 * w, 2 * h}
	if slices.ContainsFunc(points, func(p Point) bool { return !near.Contains(p.X, p.Y) }) {
		return fmt.Errorf("it reaches far outside %s, which is %d by %d pixels", film.Name, film.Width, film.Height)
	}
	return nil
}

func (a *annotation) readSegmentation(text json.RawMessage, film Film) (err error) {
	if bytes.HasPrefix(text, []byte("{")) {
		a.mask, err = decodeRuns(text, film)
		return err
	}
	var polygons []cocoNumbers
	if len(text) > 0 && json.Unmarshal(text, &polygons) != nil {
		polygons = make([]cocoNumbers, 1)
		if json.Unmarshal(text, &polygons[0]) != nil {
			return errors.New("its segmentation is neither polygons nor run lengths")
		}
	}
	const leastNumbers = 6
	for _, numbers := range slices.DeleteFunc(polygons, func(p cocoNumbers) bool { return len(p) < leastNumbers }) {
		polygon := polygonOf(numbers, 1, 1)
		if err := checkNear(polygon, film); err != nil {
			return err
		}
		if a.polygon == nil && a.mask.runs == nil {
			a.polygon = polygon
			continue
		}
		a.mask = regionOfRuns(slices.Concat(a.mask.runs, Fill(a.polygon).runs, Fill(polygon).runs))
		a.polygon = nil
	}
	return nil
}

// polygonOf reads pairs of numbers that, once scaled, count pixels from the image's corner.
func polygonOf(numbers []float64, scaleX, scaleY float64) (points []Point) {
	for k := 0; k+1 < len(numbers); k += 2 {
		points = append(points, Point{numbers[k]*scaleX - 0.5, numbers[k+1]*scaleY - 0.5})
	}
	return points
}

func (l *loader) readCOCOTruth(ctx context.Context) error {
	c, text, err := readCOCO(ctx, l.Truth)
	if err != nil {
		return err
	}
	if len(c.Images) == 0 {
		return fmt.Errorf("%s lists no images, so it is not truth; if it holds results, read it with loadMarks",
			l.Truth)
	}
	l.truthScope, l.catalogue = digest(string(text)), catalogue{c.Images, c.Categories}
	fileOf, err := l.matchCOCOImages(c.Images)
	if err != nil {
		return err
	}
	for _, category := range c.Categories {
		l.classes.declare(category.Name)
	}
	for k, object := range c.Annotations {
		where := fmt.Sprintf("%s, annotation %d", l.Truth, k+1)
		f, listed := fileOf[object.Image]
		if !listed {
			return fmt.Errorf("%s: its image_id, %s, is not among the file's images", where, object.Image)
		}
		if f == nil {
			continue
		}
		a, err := object.annotation(where, className(c.Categories, object.Category), f.Film)
		if err == nil {
			err = l.addAnnotations(f, []annotation{a})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// matchCOCOImages finds each listed image's file, which is nil if it is absent or left out.
func (l *loader) matchCOCOImages(images []cocoImage) (map[cocoID]*file, error) {
	find, fileOf := l.finder(), map[cocoID]*file{}
	matched := false
	for _, image := range images {
		if _, repeated := fileOf[image.ID]; repeated {
			return nil, fmt.Errorf("%s gives two images the id %s", l.Truth, image.ID)
		}
		fileOf[image.ID] = nil
		i, err := find(image.FileName)
		if err != nil && l.Subset && !errors.Is(err, ErrAmbiguous) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w (set Subset to pass over absent images)", l.Truth, err)
		}
		f := l.files[i]
		if matched = true; f.leftOut != "" {
			continue
		}
		if err := image.checkSize(f.Film); err != nil {
			return nil, fmt.Errorf("%s: %w", l.Truth, err)
		}
		if f.id != "" {
			return nil, fmt.Errorf("%s lists %s twice", l.Truth, f.Name)
		}
		f.id, fileOf[image.ID] = image.ID, f
	}
	if !matched {
		return nil, l.errNoneFits(images[0].FileName)
	}
	for _, f := range l.files {
		if f.id == "" {
			f.leftOut = cmp.Or(f.leftOut, "it is not listed in "+l.Truth)
		}
	}
	return fileOf, nil
}

func (c cocoImage) checkSize(film Film) error {
	if c.Width > 0 && c.Height > 0 && (c.Width != float64(film.Width) || c.Height != float64(film.Height)) {
		return fmt.Errorf("its positions are for %s at %v by %v pixels, but the image is %d by %d; "+
			"use the images that were annotated", film.Name, c.Width, c.Height, film.Width, film.Height)
	}
	return nil
}

// A catalogue is how the truth numbers its images and classes, by which results refer to them.
type catalogue struct {
	images     []cocoImage
	categories []cocoCategory
}
