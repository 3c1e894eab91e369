package page

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// A lineWriter gathers text as a browser shows it: runs of white space become one space.
type lineWriter struct {
	strings.Builder
	lineStart int  // offset of the line being written
	space     bool // a space is due before the next word
}

// markup adds text that may hold entities.
func (w *lineWriter) markup(raw string) {
	if strings.IndexByte(raw, '&') >= 0 {
		raw = html.UnescapeString(raw)
	}
	w.words(raw)
}

func (w *lineWriter) words(s string) {
	for i := 0; i < len(s); {
		from := i
		for i < len(s) {
			// Single spaces between plain words are copied along with them.
			if c := s[i]; c > ' ' && c < utf8.RuneSelf || c == ' ' && i > from && i+1 < len(s) && s[i+1]-'!' < utf8.RuneSelf-'!' {
				i++
				continue
			}
			r, size := utf8.DecodeRuneInString(s[i:])
			if isBlank(r) || isInvisible(r) {
				break
			}
			i += size
		}
		if i > from {
			if w.space && w.Len() > w.lineStart {
				w.WriteByte(' ')
			}
			w.space = false
			w.WriteString(s[from:i])
		}
		for i < len(s) && s[i] <= ' ' {
			w.space = true
			i++
		}
		if r, size := utf8.DecodeRuneInString(s[i:]); isBlank(r) || isInvisible(r) {
			w.space = w.space || isBlank(r)
			i += size
		}
	}
}

func isBlank(r rune) bool {
	return r <= ' ' || r == 0xA0 || r == 0x3000 || r >= 0x2000 && r <= 0x200A || r == 0x2028 || r == 0x2029 || r == 0x202F
}

// isInvisible matches soft hyphens, zero-width spaces, byte order marks, icon-font glyphs and undecodable bytes.
func isInvisible(r rune) bool {
	return r == 0xAD || r == 0x200B || r == 0xFEFF || r == utf8.RuneError || r >= 0xE000 && r <= 0xF8FF
}

// endLine ends the current line and returns it; it is empty if nothing was written.
func (w *lineWriter) endLine() string {
	line := w.String()[w.lineStart:]
	if line != "" {
		w.WriteByte('\n')
		w.lineStart = w.Len()
	}
	return line
}

// oneLine decodes entities and folds white space.
func oneLine(raw string) string { return foldSpace(html.UnescapeString(raw)) }

func foldSpace(text string) string {
	var w lineWriter
	w.words(text)
	return w.String()
}
