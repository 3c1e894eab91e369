package adrisk

import (
	"cmp"
	"strconv"
	"strings"

	"sitelens/internal/page"
	"sitelens/internal/phrase"
)

// Areas in CSS pixels on a desktop screen, for estimating the ad share from markup.
const (
	usualAdWidth, usualAdHeight = 300, 250 // the commonest format, for a slot that declares no size
	areaOfWord                  = 1400     // a 700 by 26 line holds 13 words
	areaOfImage                 = 400 * 300
	// maxSlotMarkup is in bytes. Anything larger with an ad-like name is a section of the page.
	maxSlotMarkup = 4 << 10
	// maxSlotBoxes is far past the point where more slots change a score.
	maxSlotBoxes = 5000
)

// SlotWords returns the words that mark an element as an ad slot in its id or class.
func SlotWords() []string {
	return strings.Fields(`ad ads advert adverts advertisement advertising adsbygoogle adslot adunit adbox adspace adzone
		adcontainer adwrapper adbanner adsense adngin adthrive adfox gpt dfp mpu rtb sas taboola outbrain mgid zergnet dablewidget
		werbung anzeige publicidad publicidade publicite pubblicita reklama reklam iklan`)
}

// layout is what the markup shows of the room that ads take.
type layout struct {
	slots    int
	adArea   int
	images   int
	autoplay bool
}

func readLayout(p *page.Page) layout {
	var (
		l        layout
		last     *page.Element // the latest slot
		lastArea int
		examined int
	)
	elements := p.Elements()
	for i := range elements {
		e := &elements[i]
		switch {
		case e.Name == "img" && !isPixel(e):
			l.images++
		case e.Name == "video":
			_, autoplay := e.Attr("autoplay")
			l.autoplay = l.autoplay || autoplay
		case examined < maxSlotBoxes && isSlotCandidate(e):
			// A box with text of its own is a classified ad, or a service that the site sells.
			if examined++; e.Name != "iframe" && phrase.Words(e.Text()) > 6 {
				continue
			}
			// A slot inside a slot is the same one, seen from closer.
			if last != nil && within(e, last) {
				l.slots, l.adArea = l.slots-1, l.adArea-lastArea
			}
			last, lastArea = e, declaredArea(e)
			l.slots, l.adArea = l.slots+1, l.adArea+lastArea
		}
	}
	// Slots that scripts define may have ids that say nothing.
	defined := 0
	for _, script := range p.Scripts {
		defined += strings.Count(script.Inline, ".defineSlot(")
	}
	if defined > l.slots {
		l.slots, l.adArea = defined, l.adArea+(defined-l.slots)*usualAdWidth*usualAdHeight
	}
	return l
}

func within(e, ancestor *page.Element) bool {
	const deepest = 8
	for range deepest {
		if e = e.Parent; e == nil || e == ancestor {
			break
		}
	}
	return e == ancestor
}

func isSlotCandidate(e *page.Element) bool {
	switch e.Name {
	case "iframe":
		src, _ := e.Attr("src")
		width, _ := e.Attr("width")
		v, _ := vendorAt(splitAddress(src))
		return v.role.showsAds() && width != "0" && width != "1" || v.role == otherAd && pixels(width) >= 120
	case "amp-ad", "amp-embed":
		return true
	case "div", "ins", "aside", "section", "li":
		return len(e.Inner) <= maxSlotMarkup && hasSlotName(e)
	}
	return false
}

func hasSlotName(e *page.Element) bool {
	named := false
	for _, a := range e.Attributes {
		text := a.Name
		switch {
		case a.Name == "id" || a.Name == "class":
			text = a.Value()
		case !strings.HasPrefix(a.Name, "data-ad-") && !strings.HasSuffix(a.Name, "-ad") && a.Name != "data-adunit":
			continue
		}
		for word := range nameWords(text) {
			kind := slotWordKinds()[word]
			if kind == notASlot {
				return false
			}
			named = named || kind == aSlot
		}
	}
	return named
}

// declaredArea reads a size from the width and height attributes or the inline style.
func declaredArea(e *page.Element) int {
	style, _ := e.Attr("style")
	side := func(name string, usual, most int) int {
		value, _ := e.Attr(name)
		if _, after, ok := strings.Cut(style, name+":"); ok {
			value = after
		}
		return min(cmp.Or(pixels(value), usual), most)
	}
	return side("width", usualAdWidth, 970) * side("height", usualAdHeight, 600)
}

// pixels reads "300" or "300px; ...", and gives 0 for any other unit.
func pixels(value string) int {
	value, _, _ = strings.Cut(value, ";")
	n, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(value), "px"))
	return max(n, 0)
}

// share estimates the part of the page's area that ads take.
func (l layout) share(words int) float64 {
	return float64(l.adArea) / float64(max(1, l.adArea+words*areaOfWord+l.images*areaOfImage))
}
