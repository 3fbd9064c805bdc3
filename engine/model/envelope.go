package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cadxlab/cadxlab/internal/atomicfile"
	"github.com/cadxlab/cadxlab/internal/inputs"
)

// A Header starts every model's file. A stored form embeds it.
type Header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// Envelope returns the header itself, and so that of whatever embeds it.
func (h Header) Envelope() Header { return h }

// A Format is one kind of file.
type Format struct {
	Name    string // as the header has it
	Version int    // the newest, which is the one that is written
	Noun    string // for messages, such as "network"
}

// Header returns that of a new file.
func (f Format) Header() Header { return Header{f.Name, f.Version} }

// Decode reads JSON into a pointer to a stored form, and then calls check. It refuses
// another format and a newer version. Any other failure is reported as damage.
func (f Format) Decode(text []byte, into interface{ Envelope() Header }, check func() error) error {
	err := json.Unmarshal(text, into) // it fills the header even if other fields have changed type
	var syntax *json.SyntaxError
	if errors.As(err, &syntax) {
		return fmt.Errorf("it is not a saved %s, or is cut short: %w", f.Noun, err)
	}
	h := into.Envelope()
	if err != nil { // a field's own decoder may have ended it early
		h = HeaderOf(text)
	}
	switch {
	case h.Format == "":
		return fmt.Errorf("it is not a saved %s", f.Noun)
	case h.Format != f.Name || h.Version < 1:
		return fmt.Errorf("it is not a saved %s: its format is %q, version %d. loadModel opens any classifier",
			f.Noun, h.Format, h.Version)
	case h.Version > f.Version:
		return fmt.Errorf("it has format version %d, and this cadxlab reads up to %d; upgrade cadxlab",
			h.Version, f.Version)
	case err == nil:
		err = check()
	}
	if err != nil {
		return fmt.Errorf("the %s is damaged: %w", f.Noun, err)
	}
	return nil
}

// HeaderOf returns a file's header, which is empty if the text has none.
func HeaderOf(text []byte) (h Header) {
	_ = json.Unmarshal(text, &h) // the format's own decoder reports what is wrong
	return h
}

// Write saves a value as JSON, whole or not at all.
func Write(path string, value json.Marshaler) error {
	text, err := value.MarshalJSON()
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, append(text, '\n'))
}

// Read decodes a file, and names it in any error.
func Read[T any](ctx context.Context, path string, decode func(text []byte) (T, error)) (value T, err error) {
	text, err := inputs.ReadText(ctx, path)
	if err != nil {
		return value, err
	}
	decoded, err := decode(text)
	if err != nil {
		return value, fmt.Errorf("cannot load %s: %w", path, err)
	}
	return decoded, nil
}

// Unmarshal decodes a new value of a type that checks its own JSON.
func Unmarshal[T any, P interface {
	*T
	json.Unmarshaler
}](text []byte) (P, error) {
	value := P(new(T))
	return value, value.UnmarshalJSON(text)
}
