package document

import (
	"cmp"
	"encoding/base64"
	"maps"
	"mime"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// embed puts an image's content in the page. One that is on the web becomes a
// link, and one that is missing a note.
func (p *prose) embed(image *html.Node, attached map[string]map[string]multiline) {
	source := attribute(image, "src")
	if strings.HasPrefix(source.Val, "data:image/") {
		return
	}
	name := unescaped(source.Val)
	if embedded := p.findImage(name, attached); embedded != "" {
		source.Val = embedded
		return
	}
	text := "[image not found: " + name + "]"
	replacement := element(atom.Span, "class", "note")
	if strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://") {
		text = "[image: " + cmp.Or(attribute(image, "alt").Val, name) + "]"
		replacement = element(atom.A, "href", source.Val)
	}
	replacement.AppendChild(&html.Node{Type: html.TextNode, Data: text})
	image.Parent.InsertBefore(replacement, image)
	image.Parent.RemoveChild(image)
}

func unescaped(address string) string {
	if name, err := url.PathUnescape(address); err == nil {
		return name
	}
	return address
}

// findImage returns the data URL of an attachment or a file, or "" if it is no image.
func (p *prose) findImage(name string, attached map[string]map[string]multiline) string {
	if key, ok := strings.CutPrefix(name, "attachment:"); ok {
		for stored := range attached { // Jupyter stores a name with spaces as it stands in the link
			if attached[key] == nil && unescaped(stored) == key {
				key = stored
			}
		}
		for _, kind := range slices.Sorted(maps.Keys(attached[key])) {
			content, err := base64.StdEncoding.DecodeString(string(attached[key][kind]))
			if err == nil && strings.HasPrefix(kind, "image/") {
				return dataURL(kind, content)
			} else if kind == "image/svg+xml" {
				return dataURL(kind, []byte(attached[key][kind]))
			}
		}
		return ""
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(p.folder, name)
	}
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, err := os.ReadFile(name)
	kind := mime.TypeByExtension(extension(name))
	if err != nil || !strings.HasPrefix(kind, "image/") {
		return ""
	}
	return dataURL(kind, content)
}
