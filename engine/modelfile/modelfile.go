// Package modelfile saves and loads any built-in model: those that package classifiers
// lists, and the selections and pipelines that hold them.
package modelfile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/cadxlab/cadxlab/engine/classifiers"
	"github.com/cadxlab/cadxlab/engine/model"
	"github.com/cadxlab/cadxlab/engine/onnx"
	"github.com/cadxlab/cadxlab/engine/pipeline"
	"github.com/cadxlab/cadxlab/engine/selection"
	"github.com/cadxlab/cadxlab/internal/atomicfile"
)

// Save writes a model, whole or not at all: for Load if the name ends in .json, and for
// other programs if it ends in .onnx.
func Save(path string, m model.Model) error {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		return model.Write(path, m)
	case ".onnx":
		file, err := onnx.Encode(m)
		if err != nil {
			return err
		}
		return atomicfile.WriteBytes(path, file)
	}
	return fmt.Errorf("cannot save a model as %q; end the name in .json, or in .onnx for other programs", path)
}

// Load reads any classifier, selection or pipeline that save wrote as .json. It gives the
// very same scores, and still knows the rows that it was trained on.
//
//	save(tempFile("model.json"), trainLogistic(example("wdbc"), Logistic{Penalty: "lasso"}))
//	loadModel(tempFile("model.json"))
//
//cadxlab:verb loadModel
func Load(ctx context.Context, path string) (model.Model, error) {
	if strings.EqualFold(filepath.Ext(path), ".onnx") {
		return nil, errors.New("an ONNX file is for other programs; save the model as .json to open it here")
	}
	return model.Read(ctx, path, Decode)
}

// Decode reads any model from its JSON.
func Decode(text []byte) (model.Model, error) { return decode(text, 0) }

func decode(text []byte, depth int) (m model.Model, err error) {
	const deepest = 20
	inner := func(text []byte) (model.Model, error) { return decode(text, depth+1) }
	format := model.HeaderOf(text).Format
	switch plain := classifiers.Decoder(format); {
	case depth > deepest:
		err = fmt.Errorf("its models lie more than %d deep", deepest)
	case plain != nil:
		m, err = plain(text)
	case format == selection.Format.Name:
		m, err = selection.Decode(text, inner)
	case format == pipeline.Format.Name:
		m, err = pipeline.Decode(text, inner)
	case strings.HasSuffix(format, "detector"):
		err = errors.New("it is a detector; open it with loadDetector")
	case strings.HasPrefix(format, "cadxlab"):
		err = fmt.Errorf("its format is %q, which is no model that this release knows; upgrade cadxlab", format)
	case !json.Valid(text):
		err = errors.New("it is not a saved model, or is cut short")
	default:
		err = errors.New("it is not a saved model")
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}
