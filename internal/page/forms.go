package page

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"
)

// A formReader holds what is needed to give fields their labels once the page is read.
type formReader struct {
	labels []label
	fields []fieldPlace // every field, in document order
}

type fieldPlace struct{ form, field int }

type label struct {
	target string // the id in its for attribute
	text   string
	field  int // index in fields of the first field that it encloses, or -1
}

func (r *reader) openControl(s *scanner, f *frame) {
	p := r.page
	switch s.atom {
	case atom.Form:
		r.form = len(p.Forms)
		p.Forms = append(p.Forms, Form{Action: s.attrs.first("action"), Method: lowerASCII(cmp.Or(s.attrs.first("method"), "get"))})
	case atom.Label:
		r.labels = append(r.labels, label{target: s.attrs.first("for"), field: len(r.fields)})
		f.index = int32(len(r.labels))
	case atom.Input:
		r.addField(s, lowerASCII(cmp.Or(s.attrs.first("type"), "text")))
	case atom.Button:
		if r.form >= 0 {
			r.addField(s, lowerASCII(cmp.Or(s.attrs.first("type"), "submit")))
			f.index = int32(len(r.fields))
		}
	default:
		r.addField(s, s.name)
		f.silent = true
	}
}

func (r *reader) addField(s *scanner, kind string) {
	p, form := r.page, r.form
	if form < 0 {
		if r.looseForm < 0 {
			r.looseForm = len(p.Forms)
			p.Forms = append(p.Forms, Form{})
		}
		form = r.looseForm
	}
	field := Field{
		Type: kind, Name: s.attrs.first("name"), ID: s.attrs.first("id"), Label: s.attrs.first("aria-label", "title"),
		Placeholder: s.attrs.first("placeholder"), Autocomplete: s.attrs.first("autocomplete"),
	}
	_, field.Required = s.attrs.lookup("required")
	if s.atom == atom.Input && (kind == "submit" || kind == "button") {
		field.Label = cmp.Or(s.attrs.first("value"), field.Label)
	}
	r.fields = append(r.fields, fieldPlace{form, len(p.Forms[form].Fields)})
	p.Forms[form].Fields = append(p.Forms[form].Fields, field)
}

func (r *reader) field(i int) *Field {
	return &r.page.Forms[r.fields[i].form].Fields[r.fields[i].field]
}

func (r *reader) closeControl(f *frame) {
	text := r.textSince(f)
	if f.atom == atom.Button {
		field := r.field(int(f.index - 1))
		field.Label = cmp.Or(text, field.Label)
		return
	}
	l := &r.labels[f.index-1]
	l.text = strings.TrimRight(text, " :*")
	if l.field == len(r.fields) {
		l.field = -1
	}
}

func (r *reader) labelFields() {
	byID := make(map[string]string, len(r.labels))
	for _, l := range r.labels {
		switch {
		case l.text == "":
		case l.field >= 0:
			r.field(l.field).Label = l.text
		case l.target != "":
			byID[l.target] = l.text
		}
	}
	for i := range r.fields {
		field := r.field(i)
		field.Label = cmp.Or(byID[field.ID], field.Label)
	}
}
