package page

import (
	"strings"

	"sitelens/internal/phrase"
)

const (
	maxElements    = 200_000  // about 25 MB; real pages stay under a tenth of it
	maxElementText = 16 << 10 // bytes of markup that Element.Text reads
)

// Element is an element of the page, for analyses that look at markup.
type Element struct {
	Name       string // lower case
	Attributes []Attribute
	Parent     *Element // nil at the top
	Previous   *Element // the sibling before it, or nil
	Inner      string   // the markup between its tags
}

// Attr returns the value of the attribute with this lower-case name, and whether it is present.
func (e *Element) Attr(name string) (string, bool) { return attributes(e.Attributes).lookup(name) }

// Text returns the start of the text inside the element, on one line.
func (e *Element) Text() string {
	var w lineWriter
	for s := (scanner{src: phrase.Clip(e.Inner, maxElementText)}); s.next(); {
		if s.kind == textToken {
			w.markup(s.text)
		} else if s.traits&inline == 0 {
			w.space = true
		}
	}
	return w.String()
}

// Elements returns the page's elements in document order. The first call scans
// the markup again, so that categorization, which needs none, pays nothing.
func (p *Page) Elements() []Element {
	p.elementsOnce.Do(func() {
		// Elements point at each other, so the slice must never move.
		c := collector{src: p.HTML, elements: make([]Element, 0, min(countStartTags(p.HTML), maxElements))}
		walk(p.HTML, &c)
		p.elements = c.elements
	})
	return p.elements
}

// countStartTags returns an upper bound on the number of elements.
func countStartTags(s string) int { return strings.Count(s, "<") - strings.Count(s, "</") }

type collector struct {
	src        string
	elements   []Element
	attributes []Attribute // the current slab
	parent     *Element
	previous   *Element
	starts     []int // where each open element's content begins
	dropped    int   // open elements past maxElements
}

func (c *collector) open(s *scanner) {
	if len(c.elements) == cap(c.elements) {
		c.dropped++
		return
	}
	if len(s.attrs) > cap(c.attributes)-len(c.attributes) {
		c.attributes = make([]Attribute, 0, max(len(s.attrs), 512))
	}
	from := len(c.attributes)
	c.attributes = append(c.attributes, s.attrs...)
	c.elements = append(c.elements, Element{
		Name: s.name, Attributes: c.attributes[from:len(c.attributes):len(c.attributes)],
		Parent: c.parent, Previous: c.previous, Inner: s.text,
	})
	c.parent, c.previous = &c.elements[len(c.elements)-1], nil
	c.starts = append(c.starts, s.pos)
}

func (c *collector) text(string) {}

func (c *collector) close(offset int) {
	if c.dropped > 0 {
		c.dropped--
		return
	}
	if start := c.starts[len(c.starts)-1]; offset > start {
		c.parent.Inner = c.src[start:offset]
	}
	c.starts = c.starts[:len(c.starts)-1]
	c.parent, c.previous = c.parent.Parent, c.parent
}
