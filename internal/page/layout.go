package page

import (
	"strings"

	"sitelens/internal/phrase"
)

// Thresholds of main-text selection. Lengths are in bytes, which suits both
// alphabets and the scripts that spend three bytes on a denser character.
const (
	shortLine    = 40  // what a line must hold beyond links to count as prose
	minArticle   = 400 // prose that makes a box an article
	minMain      = 120 // below this, side regions are searched for the text as well
	maxMenuEntry = 40
)

// A block is one line of text.
type block struct {
	text      string
	linkBytes int32
	box       int32
	heading   uint8
	region    Region
}

func (b *block) mostlyLinks() bool { return int(b.linkBytes)*10 > len(b.text)*7 }

// prose is the block's length beyond links and beyond what a label or button would have.
func (b *block) prose() int { return max(0, len(b.text)-int(b.linkBytes)-shortLine) }

func (b *block) bodyProse() int {
	if b.region != RegionBody {
		return 0
	}
	return b.prose()
}

// A box is a block-level element, as the range of blocks inside it.
type box struct {
	first, end int32
	parent     int32
	hint       hint
	holdsMain  bool // it is or encloses a main element
	region     Region
}

// A layout is the flat record from which a page's text is divided.
type layout struct {
	blocks    []block
	boxes     []box // parents before their children
	linkBoxes []int32
}

func (r *reader) openBox(s *scanner, f *frame) {
	h := hintOf(s, f.inContent)
	r.boxes = append(r.boxes, box{first: int32(len(r.blocks)), parent: f.box, hint: h, holdsMain: s.name == "main"})
	f.box, f.ownsBox = int32(len(r.boxes)-1), true
	f.inContent = f.inContent || h == hintContent
}

func (l *layout) closeBox(i int32) {
	b := &l.boxes[i]
	b.end = int32(len(l.blocks))
	if b.holdsMain && b.parent >= 0 && b.end > b.first {
		l.boxes[b.parent].holdsMain = true
	}
}

// sums holds running totals over the blocks, so that any box's total costs one subtraction.
type sums []int

func (l *layout) total(weight func(*block) int) sums {
	s := make(sums, len(l.blocks)+1)
	for i := range l.blocks {
		s[i+1] = s[i] + weight(&l.blocks[i])
	}
	return s
}

func (s sums) in(b *box) int { return s[b.end] - s[b.first] }
func (s sums) all() int      { return s[len(s)-1] }

// divide sorts the blocks into the page's text fields.
func (l *layout) divide(p *Page) {
	l.assignRegions(p)
	for i, b := range l.linkBoxes {
		if b >= 0 {
			p.Links[i].Region = l.boxes[b].region
		}
	}
	main, isArticle := l.mainBox(p)
	var text, menu, rest, consent []string
	inMenu := make(map[string]bool, len(l.blocks)/2)
	for i := range l.blocks {
		b := &l.blocks[i]
		inMain := b.region == RegionBody && i >= int(main.first) && i < int(main.end)
		isEntry := b.mostlyLinks() && len(b.text) <= maxMenuEntry && b.heading == 0
		if b.heading > 0 && (inMain || b.heading == 1 && b.region <= RegionNavigation) {
			p.Headings = append(p.Headings, Heading{int(b.heading), phrase.Clip(b.text, maxLabel)})
		}
		switch {
		case b.region == RegionAd:
		case b.region == RegionConsent:
			consent = append(consent, b.text)
		case b.region == RegionNavigation && b.prose() == 0, b.region == RegionBody && isEntry:
			if !inMenu[b.text] {
				inMenu[b.text] = true
				menu = append(menu, b.text)
			}
		case inMain && (!isArticle || !b.mostlyLinks() || b.heading > 0):
			if len(text) == 0 || text[len(text)-1] != b.text {
				text = append(text, b.text)
			}
		default:
			rest = append(rest, b.text)
		}
	}
	p.Text, p.Navigation = strings.Join(text, "\n"), strings.Join(menu, "\n")
	p.Rest, p.Consent = strings.Join(rest, "\n"), strings.Join(consent, "\n")
}

// assignRegions decides which hints to believe. A wrapper named "sidebar-layout"
// or an unclosed menu gives itself away by holding most of the page's prose.
func (l *layout) assignRegions(p *Page) {
	prose := l.total((*block).prose)
	for i := range l.boxes {
		b := &l.boxes[i]
		if b.parent >= 0 {
			b.region = l.boxes[b.parent].region
		}
		if b.hint.region() > b.region && !b.holdsMain && l.believable(b, prose) {
			b.region = b.hint.region()
		}
	}
	for i := range l.blocks {
		if b := &l.blocks[i]; b.box >= 0 {
			b.region = l.boxes[b.box].region
		}
	}
	l.markUnlabelledConsent(p.Title)

	if l.total((*block).bodyProse).all() >= minMain {
		return
	}
	// Little is left, so the "comments" are a forum's posts or the "side bar" is the page.
	for i := range l.blocks {
		if b := &l.blocks[i]; b.region == RegionAside && b.prose() > 0 {
			b.region = RegionBody
		}
	}
}

func (l *layout) believable(b *box, prose sums) bool {
	switch b.hint {
	case hintConsentVendor, hintComments:
		return true
	case hintConsent:
		return readsAsConsent(l.blocks[b.first:b.end])
	case hintFooter, hintAd:
		return prose.in(b) < 2*minArticle || prose.in(b)*10 < prose.all()*8
	}
	return prose.in(b) < minArticle || prose.in(b)*10 < prose.all()*6
}

// mainBox returns the box that holds the article, if one stands out; else the whole page.
func (l *layout) mainBox(p *Page) (main box, isArticle bool) {
	main = box{end: int32(len(l.blocks)), parent: -1}
	prose := l.total((*block).bodyProse)
	score := l.total(func(b *block) int {
		switch {
		case b.region == RegionBody && b.prose() > 0:
			return b.prose() - int(b.linkBytes)/4
		case b.region == RegionBody:
			return -int(b.linkBytes) - 4
		case b.region == RegionNavigation || b.region == RegionFooter:
			return -len(b.text) / 2
		}
		return -min(len(b.text), shortLine) / 2
	})
	best := &main
	for i := range l.boxes {
		// Children follow parents, so a tie goes to the innermost.
		if b := &l.boxes[i]; b.region == RegionBody && score.in(b) >= score.in(best) {
			best = b
		}
	}
	// Take in the headline and the short paragraphs around it, where they cost little.
	for core := score.in(best); best.parent >= 0 && best.hint != hintContent; {
		parent := &l.boxes[best.parent]
		if parent.region != RegionBody || score.in(parent) < core-core/50-2*shortLine {
			break
		}
		best = parent
	}
	if p.isHome() || prose.in(best) < minArticle || prose.in(best)*10 < prose.all()*4 {
		return main, false
	}
	return *best, true
}

// isHome reports whether the page is a site's front page, where every section tells what the site is.
func (p *Page) isHome() bool {
	u := p.URL
	if p.Canonical != "" {
		u = p.Resolve(p.Canonical)
	}
	if u == nil || u.Host == "" || u.RawQuery != "" {
		return false
	}
	path := strings.Trim(u.Path, "/")
	isLocale := len(path) == len("en") || len(path) == len("en-us") && (path[2] == '-' || path[2] == '_')
	return path == "" || path == "home" || isLocale || strings.HasPrefix(path, "index.")
}
