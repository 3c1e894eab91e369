package catalog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"sitelens/internal/treematch"
)

// A format reads one kind of file into o, and tells reject of each bad line.
type format func(data []byte, o *outline, reject func(line int, reason error)) error

// idAndPath reads lines of an id, a separator and a path, as Google and Shopify publish them.
func idAndPath(separator string) format {
	return func(data []byte, o *outline, reject func(int, error)) error {
		return eachLine(data, reject, func(line string) error {
			id, names, ok := strings.Cut(line, separator)
			if id = strings.TrimSpace(id); !ok || strings.Contains(id, " ") {
				return fmt.Errorf("it is not of the form ID%sPath", separator)
			}
			return o.add(category{id: id, tiers: strings.Split(names, ">")})
		})
	}
}

func eachLine(data []byte, reject func(int, error), read func(line string) error) error {
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		number++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if err := read(line); err != nil {
			reject(number, err)
		}
	}
	return nil
}

type concept struct {
	QCode                 string
	PrefLabel, Definition map[string]string
	Broader               []string
	Retired               string
}

// inAnyLanguage prefers English, for a file that has several.
func inAnyLanguage(texts map[string]string) string {
	text := cmp.Or(texts["en-US"], texts["en-GB"])
	for _, language := range slices.Sorted(maps.Keys(texts)) {
		text = cmp.Or(text, texts[language])
	}
	return text
}

// readIPTC reads NewsCodes in JSON. A concept's number stands for its line.
func readIPTC(data []byte, o *outline, reject func(int, error)) error {
	var scheme struct{ ConceptSet []concept }
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &scheme); err != nil {
		return fmt.Errorf("it is not NewsCodes in JSON: %w", err)
	}
	code := func(uri string) string { return path.Base(strings.ReplaceAll(uri, ":", "/")) }
	byCode := map[string]concept{}
	for _, c := range scheme.ConceptSet {
		byCode[code(c.QCode)] = c
	}
	for i, c := range scheme.ConceptSet {
		if c.Retired != "" {
			continue
		}
		tiers := []string{inAnyLanguage(c.PrefLabel)}
		for above, steps := c, 0; len(above.Broader) > 0 && steps <= maxTiers; steps++ {
			if above = byCode[code(above.Broader[0])]; above.Retired == "" {
				tiers = slices.Insert(tiers, 0, inAnyLanguage(above.PrefLabel))
			}
		}
		if err := o.add(category{c.QCode, tiers, treematch.Notes{Description: inAnyLanguage(c.Definition)}}); err != nil {
			reject(i+1, err)
		}
	}
	return nil
}

// readMarketplace tells the formats that marketplace trees come in by their content.
func readMarketplace(data []byte, o *outline, reject func(int, error)) error {
	var ebay struct {
		RootCategoryNode *ebayNode
		Leaves           []struct{ ID, Path string }
	}
	browseNode := regexp.MustCompile(`^(-?\d+): (.*) (-?\d+(?:/-?\d+)*)$`)
	start := strings.Split(string(data[:min(len(data), 1024)]), "\n")
	if slices.ContainsFunc(start, func(line string) bool { return browseNode.MatchString(strings.TrimSpace(line)) }) {
		return readBrowseNodes(data, browseNode, o, reject)
	}
	if json.Unmarshal(data, &ebay) == nil && ebay.RootCategoryNode != nil {
		return ebay.RootCategoryNode.addChildren(o, nil)
	}
	for i, leaf := range ebay.Leaves {
		if err := o.add(category{id: leaf.ID, tiers: strings.Split(leaf.Path, " > ")}); err != nil {
			reject(i+1, err)
		}
	}
	if len(ebay.Leaves) > 0 {
		return nil
	}
	return readTable(data, o, reject)
}

// ebayNode is a node in the reply of eBay's getCategoryTree.
type ebayNode struct {
	Category               struct{ CategoryID, CategoryName string }
	ChildCategoryTreeNodes []ebayNode
}

func (n *ebayNode) addChildren(o *outline, above []string) error {
	for _, child := range n.ChildCategoryTreeNodes {
		tiers := append(slices.Clone(above), child.Category.CategoryName)
		if err := o.add(category{id: child.Category.CategoryID, tiers: tiers}); err != nil {
			return fmt.Errorf("category %.40q: %w", child.Category.CategoryID, err)
		}
		if err := child.addChildren(o, tiers); err != nil {
			return err
		}
	}
	return nil
}

// readBrowseNodes reads lines of "id: name id/id/id". An id with no name is left out of the paths.
func readBrowseNodes(data []byte, pattern *regexp.Regexp, o *outline, reject func(int, error)) error {
	names, fields := map[string]string{}, map[string][]string{}
	_ = eachLine(data, nil, func(line string) error {
		if m := pattern.FindStringSubmatch(line); m != nil {
			names[m[1]], fields[line] = strings.TrimSpace(html.UnescapeString(strings.ReplaceAll(m[2], `\'`, "'"))), m
		}
		return nil
	})
	return eachLine(data, reject, func(line string) error {
		m := fields[line]
		if m == nil {
			if strings.HasSuffix(line, " Home") { // the root, which has no path
				return nil
			}
			return errors.New(`it is not of the form "id: name id/id/id"`)
		}
		if names[m[1]] == "" {
			return nil
		}
		c := category{id: m[1]}
		for id := range strings.SplitSeq(m[3], "/") {
			if name := names[id]; name != "" {
				c.tiers = append(c.tiers, name)
			}
		}
		return o.add(c)
	})
}
