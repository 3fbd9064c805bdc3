package mammogram

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/cadxlab/cadxlab/engine/imagefile"
	"github.com/cadxlab/cadxlab/engine/internal/plane"
)

// maskSuffix matches what a mask's name may add to its image's.
func maskSuffix() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[-_. ](mask|gt|seg|roi|truth|label|lesion|mass)[-_ ]?\d*$`)
}

func (l *loader) readMasks(ctx context.Context, files []*file, isFolder bool) error {
	masks, _, err := readHeaders(ctx, files, isFolder)
	if err != nil {
		return err
	}
	if len(masks) == 0 {
		return fmt.Errorf("%s holds no mask or YOLO label; name each as its image, or add _mask to that name", l.Truth)
	}
	find, numbered := l.finder(), regexp.MustCompile(`[-_]\d+$`)
	suffix, matched := maskSuffix(), false
	var speckled []string
	for _, mask := range masks {
		i, err := find(mask.Name)
		for _, ending := range []*regexp.Regexp{suffix, numbered} {
			if err != nil && !errors.Is(err, ErrAmbiguous) {
				i, err = find(ending.ReplaceAllString(mask.Name, ""))
			}
		}
		switch {
		case err != nil && !isFolder && len(l.files) == 1:
			i = 0
		case err != nil && l.Subset && !errors.Is(err, ErrAmbiguous):
			continue
		case err != nil:
			return fmt.Errorf("the mask %s fits no one image (set Subset to pass over such masks): %w", mask.path, err)
		}
		specks, err := l.files[i].addMask(ctx, mask)
		if err != nil {
			return err
		}
		if matched = true; specks > 0 {
			speckled = append(speckled, fmt.Sprintf("%s (%d)", mask.Name, specks))
		}
	}
	if !matched {
		return l.errNoneFits(masks[0].Name)
	}
	if speckled != nil {
		l.note("Specks in these masks are too small to be lesions, and are passed over: %s.", Some(speckled))
	}
	return nil
}

// addMask records each region of a mask as a lesion, and counts those that are only specks.
func (f *file) addMask(ctx context.Context, mask *file) (specks int, err error) {
	if f.leftOut != "" {
		return 0, nil
	}
	marked, err := f.readMask(ctx, mask)
	if err != nil {
		return 0, err
	}
	regions, largest := marked.Regions(), 0
	for _, pixels := range regions {
		largest = max(largest, len(pixels))
	}
	for _, pixels := range regions {
		if isSpeck(len(pixels), largest, f.PixelMM) {
			specks++
			continue
		}
		slices.Sort(pixels)
		var region Region
		for _, i := range pixels {
			region.add(int(i)/f.Width, int(i)%f.Width, int(i)%f.Width+1)
		}
		if err := f.add(LesionOf(region), false); err != nil {
			return 0, fmt.Errorf("%s: %w", mask.path, err)
		}
	}
	return specks, nil
}

// isSpeck reports whether a region is a few stray pixels, or a crumb beside the mask's largest.
func isSpeck(pixels, largest int, pixelMM float64) bool {
	const stray, crumbShare, crumbMM2 = 4, 0.02, 2
	area := float64(pixels)
	return pixels <= stray || area < crumbShare*float64(largest) && area*pixelMM*pixelMM < crumbMM2
}

func (f *file) readMask(ctx context.Context, mask *file) (plane.Mask, error) {
	if mask.header.Width != f.Width || mask.header.Height != f.Height {
		return plane.Mask{}, fmt.Errorf("the mask %s is %d by %d pixels, but its image is %d by %d",
			mask.path, mask.header.Width, mask.header.Height, f.Width, f.Height)
	}
	background := float32(0)
	if mask.header.Format == "JPEG" { // its losses leave ripples around every edge
		background = float32(mask.header.High / 2)
	}
	marked := plane.Mask{W: f.Width, H: f.Height, V: make([]bool, 0, f.Width*f.Height)}
	err := imagefile.Scan(ctx, mask.path, func(imagefile.Header) error { return nil }, func(row []float32) {
		for _, v := range row {
			marked.V = append(marked.V, v > background)
		}
	})
	if err == nil && 2*marked.Count() > len(marked.V) {
		err = fmt.Errorf("the mask %s marks more than half of its image; its background must be 0", mask.path)
	}
	return marked, err
}
