package adrisk

import (
	"cmp"
	"slices"
	"strings"

	"sitelens/internal/page"
	"sitelens/internal/phrase"
)

// collection is what a page asks of its visitor.
type collection struct {
	asks        map[string]string // a kind of personal information, and where it is asked for
	neutralAge  bool              // an age or birth date is asked, with no hint at the right answer
	ageFirst    bool              // before any personal information
	leadingGate []string
	asksParent  bool
}

// personalKind is information that the rule calls personal, with its points.
type personalKind struct {
	name   string
	points int
}

func personalKinds() []personalKind {
	return []personalKind{
		{"email", 10}, {"name", 6}, {"phone", 10}, {"address", 8}, {"school", 6}, {"upload", 8},
		{"camera_or_microphone", 8}, {"location", 8}, {"chat", 6}, {"message", 4}, {"screen_name", 2},
	}
}

func readCollection(p *page.Page, s *stack) collection {
	c := collection{asks: map[string]string{}}
	for _, form := range p.Forms {
		for _, field := range form.Fields {
			c.noteField(field)
		}
	}
	if widgets := s.names(chat); len(widgets) > 0 {
		c.asks["chat"] = strings.Join(widgets, ", ")
	}
	for _, script := range p.Scripts {
		for kind, call := range map[string]string{"location": "geolocation.getCurrentPosition", "camera_or_microphone": "getUserMedia("} {
			if strings.Contains(script.Inline, call) {
				c.asks[kind] = "a script calls " + strings.TrimSuffix(call, "(")
			}
		}
	}
	if len(c.asks) > 0 || c.neutralAge {
		c.leadingGate = append(c.leadingGate, coppaPhrases().Find(questions(p.Text)).Phrases("leading_gate")...)
	}
	return c
}

// questions keeps the lines that ask something, so that a stock "13 or older" sentence is no gate.
func questions(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(phrase.Clip(text, openingBytes)) {
		if strings.HasSuffix(strings.TrimSpace(line), "?") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func (c *collection) noteField(f page.Field) {
	if f.Type == "hidden" || f.Type == "search" || f.Type == "password" {
		return
	}
	shown := strings.TrimSpace(f.Label + " " + f.Placeholder)
	names := strings.Join(slices.Collect(nameWords(f.Name+" "+f.ID+" "+f.Autocomplete)), " ")
	words := coppaPhrases().Find(shown, names)
	c.leadingGate = append(c.leadingGate, words.Phrases("leading_gate")...)
	c.asksParent = c.asksParent || words.Has("parental_consent")
	switch kind := fieldKind(f, shown, names); {
	case kind == "age":
		c.neutralAge, c.ageFirst = true, c.ageFirst || len(c.asks) == 0
	// The rule lets a site take a parent's address in order to ask for consent.
	case kind == "" || kind == "search" || kind == "email" && words.Has("parental_consent"):
	case c.asks[kind] == "":
		c.asks[kind] = "the field " + phrase.Quote([]string{phrase.Clip(cmp.Or(f.Label, f.Placeholder, f.Name, f.Type), 60)})
	}
}

func fieldKind(f page.Field, shown, names string) string {
	switch f.Type {
	case "email":
		return "email"
	case "tel":
		return "phone"
	case "file":
		return "upload"
	case "submit", "button", "reset", "image", "checkbox", "radio", "range", "color":
		return ""
	}
	// What the visitor reads comes first, and "e-mail address" or "user name" is the narrower kind.
	for _, text := range []string{shown, names} {
		found := fieldPhrases().Find(text)
		for _, kind := range []string{"search", "email", "age", "screen_name", "school", "phone", "address", "name", "message"} {
			if found.Has(kind) {
				return kind
			}
		}
	}
	return ""
}

func (c collection) part() part {
	var t part
	for _, kind := range personalKinds() {
		if where := c.asks[kind.name]; where != "" {
			t.add(kind.points, kind.name, where)
		}
	}
	switch {
	case c.personal() && c.ageFirst:
		t.add(0, "age_question", "asked before any personal information")
	case c.personal():
		t.add(4, "age_question", "not asked before personal information")
	}
	return t
}

// personal leaves out a screen name alone, which is personal only where it lets others reach the child.
func (c collection) personal() bool {
	return len(c.asks) > 1 || len(c.asks) == 1 && c.asks["screen_name"] == ""
}
