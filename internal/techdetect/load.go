package techdetect

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"path"
	"sync"

	wappalyzer "github.com/projectdiscovery/wappalyzergo"
)

// matcherVersion goes up when the same fingerprints would give other answers.
const matcherVersion = 1

// providers holds our own rules for mail and DNS providers, which join every set.
//
//go:embed providers.json
var providers []byte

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
	return compile(file.Apps, builtInCategories(), crc32.ChecksumIEEE(raw))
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

// Load compiles a replacement set. It reads the JSON files in the folder
// "technologies" of fsys, or else those at its top, and categories.json if there is one.
func Load(fsys fs.FS) (*Detector, error) {
	var files []string
	for _, glob := range []string{"src/technologies/*.json", "technologies/*.json", "*.json"} {
		if files, _ = fs.Glob(fsys, glob); files != nil {
			break
		}
	}
	sum := crc32.NewIEEE()
	read := func(name string, into any) error {
		data, err := fs.ReadFile(fsys, name)
		if err != nil {
			return err
		}
		_, _ = sum.Write(data)
		if err := json.Unmarshal(data, into); err != nil {
			return fmt.Errorf("%s is not in webappanalyzer's format: %w", name, err)
		}
		return nil
	}
	prints := map[string]*fingerprint{}
	for _, name := range files {
		if base := path.Base(name); base == "categories.json" || base == "groups.json" {
			continue
		}
		if err := read(name, &prints); err != nil {
			return nil, err
		}
	}
	maps.DeleteFunc(prints, func(_ string, f *fingerprint) bool { return f == nil || len(f.Cats) == 0 })
	if len(prints) == 0 {
		return nil, errors.New("found no technology: expected webappanalyzer's technologies/*.json")
	}
	var named map[int]struct{ Name string }
	for _, name := range []string{"src/categories.json", "categories.json"} {
		if err := read(name, &named); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	categories := builtInCategories()
	for id, c := range named {
		categories[id] = c.Name
	}
	return compile(prints, categories, sum.Sum32()), nil
}

// addProviders merges our DNS rules into a set.
func addProviders(prints map[string]*fingerprint) {
	var ours map[string]*fingerprint
	if err := json.Unmarshal(providers, &ours); err != nil {
		panic(fmt.Sprintf("providers.json: %v", err))
	}
	for name, f := range ours {
		theirs := prints[name]
		if theirs == nil {
			prints[name] = f
			continue
		}
		if theirs.DNS == nil {
			theirs.DNS = map[string]list[string]{}
		}
		for kind, patterns := range f.DNS {
			theirs.DNS[kind] = append(theirs.DNS[kind], patterns...)
		}
	}
}
