package page

import "golang.org/x/net/html/atom"

const (
	maxDepth  = 512 // open elements, as in browsers; deeper ones count as empty
	maxUnwind = 64  // open elements that one end tag looks through, which keeps the pass linear
)

type traits uint8

const (
	void    traits = 1 << iota // has no content
	rawText                    // its content is not markup
	inline                     // does not break the line
	scope                      // end tags inside it close nothing outside it
)

func traitsOf(a atom.Atom) traits {
	switch a {
	case atom.Img, atom.Input, atom.Wbr, atom.Meta, atom.Link, atom.Source, atom.Area, atom.Base, atom.Col,
		atom.Embed, atom.Param, atom.Track:
		return void | inline
	case atom.Br, atom.Hr, atom.Frame:
		return void
	case atom.Script, atom.Style, atom.Title, atom.Textarea, atom.Iframe, atom.Noembed, atom.Noframes, atom.Xmp:
		return rawText | inline
	case atom.A, atom.Span, atom.B, atom.I, atom.U, atom.S, atom.Em, atom.Strong, atom.Font, atom.Small, atom.Big,
		atom.Sub, atom.Sup, atom.Abbr, atom.Acronym, atom.Code, atom.Tt, atom.Kbd, atom.Samp, atom.Var, atom.Cite,
		atom.Q, atom.Mark, atom.Time, atom.Data, atom.Dfn, atom.Bdi, atom.Bdo, atom.Del, atom.Ins, atom.Strike,
		atom.Nobr, atom.Ruby, atom.Rb, atom.Rt, atom.Rp, atom.Picture, atom.Svg, atom.Math:
		return inline
	case atom.Table, atom.Template:
		return scope
	}
	return 0
}

// A visitor is told of a document's elements and text, in order. Every open is matched by a close.
type visitor interface {
	open(s *scanner)
	text(raw string)
	close(offset int)
}

type openTag struct {
	name   string
	traits traits
}

// A walker balances tags, following the standard's commonest recovery rules.
type walker struct {
	scanner
	v     visitor
	stack []openTag
}

func walk(src string, v visitor) {
	w := walker{scanner: scanner{src: src}, v: v, stack: make([]openTag, 0, 64)}
	for w.next() {
		switch w.kind {
		case textToken:
			v.text(w.text)
		case startToken:
			w.startTag()
		case endToken:
			w.endTag()
		}
	}
	w.closeFrom(0, len(src))
}

func (w *walker) startTag() {
	switch w.atom {
	case atom.Li:
		w.closeImplied("li", "li", "ul", "ol", "menu")
	case atom.Dd, atom.Dt:
		w.closeImplied("dd", "dt", "dl")
	case atom.Td, atom.Th:
		w.closeImplied("td", "th")
	case atom.Tr:
		w.closeImplied("tr", "tr")
	case atom.Option:
		w.closeImplied("option", "option", "select")
	case atom.A:
		w.closeImplied("a", "a")
	case atom.Body:
		w.closeImplied("head", "head")
	case atom.P, atom.Div, atom.Ul, atom.Ol, atom.Section, atom.Table, atom.H1, atom.H2, atom.H3, atom.H4:
		if n := len(w.stack); n > 0 && w.stack[n-1].name == "p" {
			w.closeFrom(n-1, w.start)
		}
	}
	w.v.open(&w.scanner)
	if w.traits&(void|rawText) != 0 || w.selfClosing || len(w.stack) == maxDepth {
		w.v.close(w.pos)
		return
	}
	w.stack = append(w.stack, openTag{w.name, w.traits})
}

// closeImplied closes the nearest open element named a or b, unless one of the fences is nearer.
func (w *walker) closeImplied(a, b string, fences ...string) {
	for i := len(w.stack) - 1; i >= max(0, len(w.stack)-maxUnwind); i-- {
		t := w.stack[i]
		if t.name == a || t.name == b {
			w.closeFrom(i, w.start)
			return
		}
		if t.traits&scope != 0 {
			return
		}
		for _, fence := range fences {
			if t.name == fence {
				return
			}
		}
	}
}

func (w *walker) endTag() {
	if w.traits&(void|rawText) != 0 || w.atom == atom.Body || w.atom == atom.Html {
		return
	}
	// A stray </span> or </b> must not end the block around it.
	weak := w.traits&inline != 0 && w.atom != atom.A && w.atom != atom.Svg && w.atom != atom.Math
	for i := len(w.stack) - 1; i >= max(0, len(w.stack)-maxUnwind); i-- {
		t := w.stack[i]
		if t.name == w.name || headingLevel(t.name) > 0 && headingLevel(w.name) > 0 {
			w.closeFrom(i, w.start)
			return
		}
		if t.traits&scope != 0 || weak && t.traits&inline == 0 {
			return
		}
	}
}

func (w *walker) closeFrom(depth, offset int) {
	for len(w.stack) > depth {
		w.stack = w.stack[:len(w.stack)-1]
		w.v.close(offset)
	}
}

// headingLevel returns 1 to 6 for h1 to h6, else 0.
func headingLevel(name string) int {
	if len(name) == 2 && name[0] == 'h' && name[1] >= '1' && name[1] <= '6' {
		return int(name[1] - '0')
	}
	return 0
}
