package detect

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/mammogram"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Trainer makes a detector from training images. It may run in parallel.
//
//cadxlab:type DetectorTrainer
type Trainer func(ctx context.Context, films *mammogram.Films) (*Detector, error)

// Cross deals the patients into folds, ten by default, and marks each fold with a
// detector that was trained on the others. An image's candidates are found once,
// whatever the number of folds. It gives at most five marks an image.
//
//	crossDetect(phantoms(8, 1), func(f *Films) *Detector { return trainDetector(f) }, CV{Folds: 2})
//
//cadxlab:verb crossDetect
func Cross(ctx context.Context, films *mammogram.Films, trainer Trainer, options validate.CV) (*mammogram.Marks, error) {
	if err := checkTrainable(films); err != nil {
		return nil, err
	}
	if trainer == nil {
		return nil, errors.New("the trainer is nil; pass func(f *Films) *Detector { return trainDetector(f) }")
	}
	if options.By != "" {
		return nil, errors.New("images have no columns for By; their folds are always by patient")
	}
	count := cmp.Or(options.Folds, min(10, films.Patients()))
	folds, err := mammogram.CasesOf(films).Folds(count, options.Seed)
	if err != nil {
		return nil, err
	}
	task := parallel.Begin(ctx, "cross-validating detection", count)
	defer task.End()
	shared, byImage := mammogram.Remembering(films), make([][]mammogram.Mark, films.Len())
	err = parallel.For(ctx, count, func(ctx context.Context, fold int) error {
		defer task.Advance(1)
		outside, inside := data.Partition(folds, fold)
		marks, err := markHeldOut(ctx, trainer, mammogram.Subset(shared, outside), mammogram.Subset(shared, inside))
		if err != nil {
			return fmt.Errorf("fold %d of %d: %w", fold+1, count, err)
		}
		for k, i := range inside {
			byImage[i] = marks.ByImage[k]
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return mammogram.NewMarks(films, byImage, defaultMaxMarks)
}

func markHeldOut(ctx context.Context, trainer Trainer, training, held *mammogram.Films) (*mammogram.Marks, error) {
	d, err := trainer(ctx, training)
	if err == nil {
		err = d.check()
	}
	if err != nil {
		return nil, err
	}
	if seen := d.seen(held); seen > 0 {
		return nil, fmt.Errorf("the detector was trained on %d of the images that it is to be tested on; train it only on the films that the trainer is given", seen)
	}
	return Detect(ctx, held, Options{Detector: d})
}
