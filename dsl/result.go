package dsl

import (
	"context"
	"fmt"
	"strings"
)

// maxResultText bounds the text of a last expression, such as a long slice.
const maxResultText = 20_000

// showResult receives the values of a cell's last expression. A nil that ends
// them, which is most often a nil error, is not worth showing.
func (s *Session) showResult(ctx context.Context, values ...any) error {
	if values[len(values)-1] == nil {
		values = values[:len(values)-1]
	}
	var displays []Display
	plain := false
	for _, value := range values {
		display, rendered, err := s.render(ctx, value)
		switch {
		case err != nil:
			return err
		case !rendered && plain:
			displays[len(displays)-1].Text += " " + display.Text
		default:
			displays = append(displays, display)
		}
		plain = !rendered
	}
	if len(displays) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	for _, display := range displays[:len(displays)-1] {
		s.gate.Show(display)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.result = &displays[len(displays)-1]
	return nil
}

// render returns the library's display of a value, or else the value as fmt prints it.
func (s *Session) render(ctx context.Context, value any) (display Display, byLibrary bool, err error) {
	if s.library.Render != nil {
		if display, byLibrary, err = s.library.Render(ctx, value); byLibrary || err != nil {
			return display, byLibrary, err
		}
	}
	text := s.runtime.Sprint(value)
	if len(text) > maxResultText {
		kept := strings.ToValidUTF8(text[:maxResultText], "")
		text = fmt.Sprintf("%s … (%d more bytes; fmt.Println prints all)", kept, len(text)-maxResultText)
	}
	return Display{Text: text}, false, nil
}
