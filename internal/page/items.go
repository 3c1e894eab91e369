package page

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const maxMicrodataProperties = 5000

// Item is a schema.org object from JSON-LD or microdata, in the shape of decoded JSON.
type Item map[string]any

// Items returns the page's top-level structured data: JSON-LD first, with
// arrays and @graph flattened, then microdata. It is decoded on first use; a
// block that is broken beyond the usual slips is left out.
func (p *Page) Items() []Item {
	p.itemsOnce.Do(func() {
		for _, raw := range p.JSONLD {
			p.items = appendItems(p.items, decodeJSONLD(raw))
		}
		if strings.Contains(p.HTML, "itemscope") || strings.Contains(p.HTML, "itemScope") {
			p.items = append(p.items, microdata(p.Elements())...)
		}
	})
	return p.items
}

// A typedItem is an item with its Types, which are worked out once.
type typedItem struct {
	item  Item
	types []string
}

// FindItems returns the items of any of these types, nested ones included, outermost first.
func (p *Page) FindItems(types ...string) []Item {
	p.nestedOnce.Do(func() {
		for queue := slices.Clone(p.Items()); len(queue) > 0; queue = queue[1:] {
			item := queue[0]
			p.nested = append(p.nested, typedItem{item, item.Types()})
			for _, key := range slices.Sorted(maps.Keys(item)) {
				queue = append(queue, item.Children(key)...)
			}
		}
	})
	var found []Item
	for _, n := range p.nested {
		if shareAType(n.types, types) {
			found = append(found, n.item)
		}
	}
	return found
}

// Types returns the item's types without their vocabulary's address, such as "Organization".
func (it Item) Types() []string {
	types := it.Strings("@type")
	for i, t := range types {
		types[i] = t[strings.LastIndexAny(t, "/:#")+1:]
	}
	return types
}

// Is reports whether the item has any of these types, in any case.
func (it Item) Is(types ...string) bool { return shareAType(it.Types(), types) }

func shareAType(these, those []string) bool {
	return slices.ContainsFunc(these, func(this string) bool {
		return slices.ContainsFunc(those, func(that string) bool { return strings.EqualFold(this, that) })
	})
}

// String returns the first of Strings, or "".
func (it Item) String(key string) string {
	if all := it.Strings(key); len(all) > 0 {
		return all[0]
	}
	return ""
}

// Strings returns a property's values as text. An object gives its name, value or address.
func (it Item) Strings(key string) []string {
	var all []string
	for _, v := range values(it[key]) {
		var text string
		switch v := v.(type) {
		case string:
			text = foldSpace(Attribute{raw: v}.Value())
		case float64:
			text = strconv.FormatFloat(v, 'f', -1, 64)
		case bool:
			text = strconv.FormatBool(v)
		case map[string]any:
			for _, key := range [...]string{"name", "@value", "value", "url"} {
				if text = Item(v).String(key); text != "" {
					break
				}
			}
		}
		if text != "" {
			all = append(all, text)
		}
	}
	return all
}

// Children returns those of a property's values that are objects.
func (it Item) Children(key string) []Item {
	var children []Item
	for _, v := range values(it[key]) {
		if object, ok := v.(map[string]any); ok {
			children = append(children, object)
		}
	}
	return children
}

func values(v any) []any {
	if list, ok := v.([]any); ok || v == nil {
		return list
	}
	return []any{v}
}

func appendItems(items []Item, v any) []Item {
	switch v := v.(type) {
	case []any:
		for _, entry := range v {
			items = appendItems(items, entry)
		}
	case map[string]any:
		if v["@graph"] == nil || v["@type"] != nil {
			items = append(items, v)
		}
		items = appendItems(items, v["@graph"])
	}
	return items
}

// decodeJSONLD returns the values in a block, passing over comment wrappers and stray text around them.
func decodeJSONLD(raw string) []any {
	raw = strings.Replace(raw, "<![CDATA[", "", 1)
	start := strings.IndexAny(raw, "{[")
	if start < 0 {
		return nil
	}
	var all []any
	for decoder := json.NewDecoder(strings.NewReader(mendJSON(raw[start:]))); ; {
		var v any
		if decoder.Decode(&v) != nil {
			return all
		}
		all = append(all, v)
	}
}

// mendJSON blanks the two slips that templates make: line breaks inside strings, and trailing commas.
func mendJSON(s string) string {
	b := []byte(s)
	inString, comma := false, -1
	for i := 0; i < len(b); i++ {
		switch c := b[i]; {
		case c <= ' ':
			b[i] = ' '
		case inString && c == '\\':
			i++
		case c == '"':
			inString, comma = !inString, -1
		case inString:
		case c == ',':
			comma = i
		case (c == '}' || c == ']') && comma >= 0:
			b[comma], comma = ' ', -1
		default:
			comma = -1
		}
	}
	return string(b)
}

func microdata(elements []Element) []Item {
	var items []Item
	scopes := map[*Element]map[string]any{}
	properties := 0
	for i := range elements {
		e := &elements[i]
		var item map[string]any
		if _, ok := e.Attr("itemscope"); ok {
			item = map[string]any{}
			itemType, _ := e.Attr("itemtype")
			for t := range strings.FieldsSeq(itemType) {
				item["@type"] = append(values(item["@type"]), t)
			}
			scopes[e] = item
		}
		names, _ := e.Attr("itemprop")
		var owner map[string]any
		for up := e.Parent; names != "" && up != nil && owner == nil; up = up.Parent {
			owner = scopes[up]
		}
		if owner == nil {
			if item != nil {
				items = append(items, item)
			}
			continue
		}
		// An item under several names is filed under the first only: sharing
		// it would let a small page nest into an exponential number of paths.
		for name := range strings.FieldsSeq(names) {
			if properties++; properties > maxMicrodataProperties {
				return items
			}
			if item != nil {
				owner[name] = append(values(owner[name]), item)
				break
			}
			owner[name] = append(values(owner[name]), propertyValue(e))
		}
	}
	return items
}

func propertyValue(e *Element) string {
	if v := attributes(e.Attributes).first("content", "datetime", "href", "src", "value"); v != "" {
		return v
	}
	return e.Text()
}
