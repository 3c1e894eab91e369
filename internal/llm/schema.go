package llm

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema describes an answer. The constructors keep to what OpenAI's strict mode
// accepts. Use each value once: a schema is a tree.
type Schema = jsonschema.Schema

// Object has exactly these members.
func Object(members map[string]*Schema) *Schema {
	return &Schema{
		Type: "object", Properties: members, Required: slices.Sorted(maps.Keys(members)),
		AdditionalProperties: &Schema{Not: &Schema{}}, // encodes as false
	}
}

// List has at most this many items.
func List(item *Schema, most int) *Schema {
	return &Schema{Type: "array", Items: item, MaxItems: &most}
}

// Text is any string.
func Text() *Schema { return &Schema{Type: "string"} }

// Integer lies from least to most.
func Integer(least, most float64) *Schema {
	return &Schema{Type: "integer", Minimum: &least, Maximum: &most}
}

// OneOf is one of the choices, of which there must be some.
func OneOf(choices ...string) *Schema {
	s := Text()
	for _, choice := range choices {
		s.Enum = append(s.Enum, choice)
	}
	return s
}

// decode checks the answer itself, since not every server enforces the schema.
func decode(schema *Schema, data []byte, answer any) bool {
	resolved, err := schema.Resolve(nil)
	var value any
	return err == nil && json.Unmarshal(data, &value) == nil && resolved.Validate(value) == nil && json.Unmarshal(data, answer) == nil
}
