package page

import (
	"cmp"
	"net/url"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"sitelens/internal/phrase"
)

// Limits in bytes. An unclosed tag can make any of these swallow the page.
const (
	maxLabel       = 300 // titles, headings, anchor texts and field labels
	maxDescription = 1000
)

// Parse reads markup that is already text. It never fails, and takes time in proportion to the input.
func Parse(u *url.URL, html string) *Page {
	p := &Page{URL: u, HTML: html}
	r := newReader(p)
	defer r.release()
	r.out.Grow(len(html) / 12) // text is about a twelfth of a typical page
	walk(html, r)
	r.endBlock()
	p.Links = append(p.Links, r.links...)
	r.labelFields()
	p.noscript = r.noscript.String()
	p.describe()
	r.divide(p)
	p.Language = DetectLanguage(p.languageSample(), p.DeclaredLanguage)
	return p
}

// FromText makes a page of plain text.
func FromText(u *url.URL, text string) *Page {
	var w lineWriter
	w.Grow(len(text) + 1)
	for line := range strings.Lines(text) {
		w.words(line)
		w.endLine()
	}
	p := &Page{URL: u, Text: strings.TrimSuffix(w.String(), "\n")}
	p.Language = DetectLanguage(p.Text, "")
	return p
}

// A frame is an open element. It starts as a copy of its parent's context.
type frame struct {
	context
	atom      atom.Atom
	breaks    bool  // it starts and ends a line
	ownsBox   bool  // box is its own
	textStart int32 // offset in the output where its text begins
	index     int32 // 1 + its place in the list that awaits its text; 0 if none does
}

type context struct {
	box       int32 // the innermost box
	link      int32 // 1 + the index of the enclosing link
	heading   uint8
	silent    bool // its text is never shown as prose
	noscript  bool
	foreign   bool // inside SVG or MathML
	inContent bool // inside an article or main element
	pre       bool
}

// A reader is the visitor that fills a Page.
type reader struct {
	layout
	formReader
	page      *Page
	stack     []frame
	links     []Link
	out       lineWriter
	noscript  lineWriter
	linkBytes int // of the current line
	linkEnd   int // offset in out after the last anchor text
	form      int // index of the open form, or -1
	looseForm int // index of the form of fields outside any, or -1
}

// readers keeps the slices that a reader grows, which would be half of what a page allocates.
var readers = sync.Pool{New: func() any { return new(reader) }}

func newReader(p *Page) *reader {
	r := readers.Get().(*reader)
	r.page, r.form, r.looseForm = p, -1, -1
	r.stack = append(r.stack, frame{context: context{box: -1}})
	return r
}

// release empties the reader, so that it keeps no page in memory.
func (r *reader) release() {
	clear(r.blocks)
	clear(r.links)
	*r = reader{layout: layout{r.blocks[:0], r.boxes[:0], r.linkBoxes[:0]}, stack: r.stack[:0], links: r.links[:0]}
	readers.Put(r)
}

func (r *reader) top() *frame { return &r.stack[len(r.stack)-1] }

func (r *reader) open(s *scanner) {
	f := frame{context: r.top().context, atom: s.atom}
	if !f.foreign && s.traits&inline == 0 {
		f.breaks = true
		r.endBlock()
	}
	f.textStart = int32(r.out.Len())
	if !f.foreign {
		r.readElement(s, &f)
	}
	switch {
	case f.silent || s.atom == atom.Br:
	case f.breaks:
		r.openBox(s, &f)
	case s.atom == atom.Span || s.atom == atom.I:
		class, _ := s.attrs.lookup("class")
		f.silent = isScreenReaderOrIcon(class)
	}
	r.stack = append(r.stack, f)
}

func (r *reader) readElement(s *scanner, f *frame) {
	p := r.page
	switch s.atom {
	case atom.A, atom.Area:
		if href, ok := s.attrs.lookup("href"); ok {
			r.links = append(r.links, Link{Href: strings.TrimSpace(href), Rel: s.attrs.first("rel"), Text: s.attrs.first("aria-label", "title", "alt")})
			r.linkBoxes = append(r.linkBoxes, f.box)
			f.link = int32(len(r.links))
			f.index = f.link
			// Styles usually part neighbouring links that the markup runs together.
			r.out.space = r.out.space || r.linkBytes > 0 && r.linkEnd == r.out.Len()
		}
	case atom.Img:
		if f.link > 0 && r.links[f.link-1].Text == "" {
			r.links[f.link-1].Text = s.attrs.first("alt")
		}
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		f.heading = uint8(headingLevel(s.name))
	case atom.Svg, atom.Math:
		f.silent, f.foreign = true, true
	case atom.Template, atom.Datalist, atom.Rt, atom.Rp, atom.Video, atom.Audio, atom.Canvas:
		f.silent = true
	case atom.Noscript:
		f.noscript = true
		r.noscript.endLine()
	case atom.Meta:
		// A refresh inside noscript leads to a page about enabling JavaScript.
		if !f.noscript {
			p.readMeta(s.attrs)
		}
	case atom.Pre:
		f.pre = true
	case atom.Form, atom.Input, atom.Select, atom.Textarea, atom.Button, atom.Label:
		r.openControl(s, f)
	default:
		p.readMetadata(s)
	}
}

func (r *reader) text(raw string) {
	f := r.top()
	switch {
	case f.silent:
	case f.noscript && len(raw) < maxLabel && (r.noscript.Len() < maxLabel || strings.Contains(raw, "cript")):
		// Short notices about JavaScript are kept apart; a whole page served in noscript is content.
		r.noscript.markup(raw)
	case f.pre:
		for line := range strings.Lines(raw) {
			r.write(line, f)
			if strings.HasSuffix(line, "\n") {
				r.endBlock()
			}
		}
	default:
		r.write(raw, f)
	}
}

func (r *reader) write(raw string, f *frame) {
	before := r.out.Len()
	r.out.markup(raw)
	if f.link > 0 && r.out.Len() > before {
		r.linkBytes += r.out.Len() - before
		r.linkEnd = r.out.Len()
	}
}

func (r *reader) close(int) {
	f := r.top()
	if f.breaks {
		r.endBlock()
	}
	if f.ownsBox {
		r.closeBox(f.box)
	}
	switch {
	case f.atom == atom.Form:
		// A form opened between table rows ends early here, but not in a browser.
		if r.form >= 0 && len(r.page.Forms[r.form].Fields) > 0 {
			r.form = -1
		}
	case f.index == 0:
	case f.atom == atom.A:
		link := &r.links[f.index-1]
		link.Text = cmp.Or(r.textSince(f), link.Text)
	case f.atom == atom.Button || f.atom == atom.Label:
		r.closeControl(f)
	}
	r.stack = r.stack[:len(r.stack)-1]
}

// textSince returns the text written since f opened, on one line.
func (r *reader) textSince(f *frame) string {
	return strings.ReplaceAll(strings.TrimSpace(phrase.Clip(r.out.String()[f.textStart:], maxLabel)), "\n", " ")
}

func (r *reader) endBlock() {
	if line := r.out.endLine(); line != "" {
		f := r.top()
		r.blocks = append(r.blocks, block{text: line, linkBytes: int32(r.linkBytes), box: f.box, heading: f.heading})
	}
	r.linkBytes = 0
}
