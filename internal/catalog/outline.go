package catalog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"sitelens/internal/taxonomy"
	"sitelens/internal/treematch"
)

const (
	// maxRows bounds a tree's categories and examples together, and so its memory and its time for each call.
	maxRows      = 200_000
	maxTiers     = 12
	maxPathBytes = 1000
)

var errTooLarge = errors.New("it has over 200,000 categories and examples")

// category is a row of a file, in whichever format.
type category struct {
	id    string
	tiers []string
	treematch.Notes
}

// outline gathers categories in any order. Rows with one path become one category.
type outline struct {
	categories []*category
	byPath     map[string]*category // lower-cased
	ids        map[string]*category
	rows       int
}

func clean(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

func (o *outline) add(c category) error {
	names := make([]string, len(c.tiers))
	for i, name := range c.tiers {
		names[i] = clean(strings.ReplaceAll(name, ">", "›"))
	}
	switch c.id = clean(c.id); {
	case len(names) == 0 || slices.Contains(names, ""):
		return errors.New("the path has an empty name")
	case len(names) > maxTiers || len(strings.Join(names, "")) > maxPathBytes:
		return fmt.Errorf("a path has at most %d names and %d bytes", maxTiers, maxPathBytes)
	case o.rows > maxRows:
		return nil // encode refuses the whole
	}
	kept := o.at(names)
	if other := o.ids[c.id]; other != nil && other != kept {
		return fmt.Errorf("the id %.40q is used twice", c.id)
	}
	if kept.id == "" && c.id != "" {
		kept.id, o.ids[c.id] = c.id, kept
	}
	if description := clean(c.Description); kept.Description == "" {
		kept.Description = description
	} else if description != kept.Description {
		c.Examples = append(c.Examples, description)
	}
	for _, example := range c.Examples {
		if example = clean(example); example != "" {
			kept.Examples = append(kept.Examples, example)
			o.rows++
		}
	}
	return nil
}

// at returns the category at a path, and makes it and those above it if need be.
func (o *outline) at(names []string) *category {
	if o.byPath == nil {
		o.byPath, o.ids = map[string]*category{}, map[string]*category{}
	}
	key := strings.ToLower(strings.Join(names, taxonomy.Separator))
	if o.byPath[key] == nil {
		if last := len(names) - 1; last > 0 {
			names = append(slices.Clone(o.at(names[:last]).tiers), names[last]) // in the parent's spelling
		}
		o.byPath[key] = &category{tiers: names}
		o.categories = append(o.categories, o.byPath[key])
		o.rows++
	}
	return o.byPath[key]
}

// encode writes the stored form: for each category, parents first, a line of its
// id, path, description and examples, parted by tabs. It holds no vectors, which differ between releases.
func (o *outline) encode() (data []byte, categories int, err error) {
	switch {
	case o.rows > maxRows:
		return nil, 0, errTooLarge
	case len(o.categories) < 2:
		return nil, 0, errors.New("a taxonomy needs at least two categories")
	}
	var b bytes.Buffer
	for _, c := range o.categories {
		b.WriteString(strings.Join(append([]string{c.id, strings.Join(c.tiers, taxonomy.Separator), c.Description}, c.Examples...), "\t") + "\n")
	}
	return b.Bytes(), len(o.categories), nil
}

// decode gives a category with no id its path for one.
func decode(data []byte) (*taxonomy.Tree, []treematch.Notes, error) {
	size := bytes.Count(data, []byte("\n"))
	tree, notes := taxonomy.NewTree(size), make([]treematch.Notes, 0, size)
	for line := range strings.Lines(string(data)) {
		cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if len(cells) < 3 {
			return nil, nil, errors.New("the stored taxonomy is damaged")
		}
		if err := tree.Add(cmp.Or(cells[0], cells[1]), cells[1]); err != nil {
			return nil, nil, err
		}
		notes = append(notes, treematch.Notes{Description: cells[2], Examples: cells[3:]})
	}
	return tree, notes, nil
}
