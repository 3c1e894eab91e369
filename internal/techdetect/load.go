package techdetect

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	wappalyzer "github.com/projectdiscovery/wappalyzergo"
)

// matcherVersion goes up when the same fingerprints would give other answers.
const matcherVersion = 1

// providers holds our own rules for mail and DNS providers, which join every set.
//
//go:embed providers.json
var providers []byte

// corrections mends rules that match far more than their technology, in every set that has them.
//
//go:embed corrections.json
var corrections []byte

// A fingerprint is one technology in webappanalyzer's format, or in wappalyzergo's normalized form of it.
type fingerprint struct {
	Cats                            list[int]
	Description, Icon, Website, CPE string
	Implies, Requires, Excludes     list[string]
	RequiresCategory                list[int]

	HTML, ScriptSrc, Scripts, CSS, Text, URL list[string]
	Headers, Cookies, Meta, JS, DNS          map[string]list[string]
	DOM                                      domField
}

// A list is a JSON array, or a single value standing for an array of one.
type list[T any] []T

func (l *list[T]) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[]T)(l))
	}
	*l = make(list[T], 1)
	return json.Unmarshal(data, &(*l)[0])
}

// A domField maps selectors to conditions. In JSON it may also be just the selectors.
type domField map[string]domCondition

type domCondition struct {
	Exists, Text *string
	Attributes   map[string]string
	Properties   map[string]string // only a browser has these
}

func (f *domField) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, (*map[string]domCondition)(f))
	}
	var selectors list[string]
	err := json.Unmarshal(data, &selectors)
	*f = domField{}
	for _, s := range selectors {
		(*f)[s] = domCondition{}
	}
	return err
}

var builtIn = sync.OnceValue(func() *Detector {
	raw := []byte(wappalyzer.GetRawFingerprints())
	var file struct{ Apps map[string]*fingerprint }
	if err := json.Unmarshal(raw, &file); err != nil {
		panic(fmt.Sprintf("the built-in fingerprints: %v", err))
	}
	return compile(amend(file.Apps), builtInCategories(), crc32.ChecksumIEEE(raw))
})

// BuiltIn returns the fingerprints in the binary. The first call compiles them.
func BuiltIn() *Detector { return builtIn() }

func builtInCategories() map[int]string {
	names := map[int]string{}
	for id, c := range wappalyzer.GetCategoriesMapping() {
		names[id] = c.Name
	}
	return names
}

// A Set gathers the files of a replacement fingerprint set. Its JSON form is what Load reads.
type Set struct {
	Technologies map[string]json.RawMessage    `json:"technologies"`
	Categories   map[int]struct{ Name string } `json:"categories"`
}

// Add reads one file of webappanalyzer's source tree, known by its path:
// categories.json, or a file of technologies. It passes over the tree's other files.
func (s *Set) Add(name string, r io.Reader) error {
	var into any
	switch dir, base := path.Split(name); {
	case base == "categories.json":
		into = &s.Categories
	case path.Ext(base) != ".json", base == "groups.json", base == "schema.json", base == "package.json":
		return nil
	case dir == "" || path.Base(dir) == "technologies":
		into = &s.Technologies
	default:
		return nil
	}
	if err := json.NewDecoder(r).Decode(into); err != nil {
		return fmt.Errorf("%s is not in webappanalyzer's format: %w", name, err)
	}
	return nil
}

// Load compiles the JSON form of a Set.
func Load(data []byte) (*Detector, error) {
	var set Set
	if err := json.Unmarshal(data, &set); err != nil {
		return nil, err
	}
	if len(set.Technologies) == 0 {
		return nil, errors.New("found no technology: expected webappanalyzer's technologies/*.json")
	}
	prints := make(map[string]*fingerprint, len(set.Technologies))
	for name, raw := range set.Technologies {
		f := new(fingerprint)
		if err := json.Unmarshal(raw, f); err != nil {
			return nil, fmt.Errorf("technology %q: %w", name, err)
		}
		if len(f.Cats) == 0 {
			return nil, fmt.Errorf("technology %q has no cats", name)
		}
		prints[name] = f
	}
	categories := builtInCategories()
	for id, c := range set.Categories {
		categories[id] = c.Name
	}
	return compile(amend(prints), categories, crc32.ChecksumIEEE(data)), nil
}

// An amendment adds its rules to a fingerprint, after taking out those in Drop.
type amendment struct {
	fingerprint
	Drop []string // patterns and selectors, each known by how it begins
}

// amend applies our own files to a set. An amendment with categories may introduce a technology.
func amend(prints map[string]*fingerprint) map[string]*fingerprint {
	for _, file := range [][]byte{providers, corrections} {
		var amendments map[string]*amendment
		if err := json.Unmarshal(file, &amendments); err != nil {
			panic(fmt.Sprintf("the built-in amendments: %v", err))
		}
		for name, a := range amendments {
			if f := prints[name]; f != nil {
				a.applyTo(f)
			} else if a.Cats != nil {
				prints[name] = &a.fingerprint
			}
		}
	}
	return prints
}

func (a *amendment) applyTo(f *fingerprint) {
	dropped := func(source string) bool {
		return slices.ContainsFunc(a.Drop, func(start string) bool { return strings.HasPrefix(lower(source), start) })
	}
	f.HTML = append(slices.DeleteFunc(f.HTML, dropped), a.HTML...)
	f.ScriptSrc = append(slices.DeleteFunc(f.ScriptSrc, dropped), a.ScriptSrc...)
	f.Scripts = append(slices.DeleteFunc(f.Scripts, dropped), a.Scripts...)
	f.Requires = append(f.Requires, a.Requires...)

	dom := domField{}
	maps.Copy(dom, f.DOM)
	maps.DeleteFunc(dom, func(selector string, _ domCondition) bool { return dropped(selector) })
	maps.Copy(dom, a.DOM)
	f.DOM = dom

	if f.DNS == nil {
		f.DNS = map[string]list[string]{}
	}
	for kind, patterns := range a.DNS {
		f.DNS[kind] = append(f.DNS[kind], patterns...)
	}
}
