package apidoc

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// document is the part of an OpenAPI description that the page shows.
type document struct {
	Info       struct{ Description string }
	Tags       []*tag
	Paths      ordered[ordered[*operation]]
	Webhooks   ordered[ordered[*operation]]
	Components struct {
		Parameters map[string]parameter
		Responses  map[string]body
		Schemas    ordered[*schema]
	}
}

type tag struct {
	Name       string
	Operations []*operation `yaml:"-"`
}

type operation struct {
	ID                   string `yaml:"operationId"`
	Method, Path         string `yaml:"-"`
	Tags                 []string
	Summary, Description string
	Parameters           []parameter
	RequestBody          body `yaml:"requestBody"`
	Responses            ordered[body]
}

type parameter struct {
	Ref                   string `yaml:"$ref"`
	Name, In, Description string
	Required              bool
	Schema                *schema
}

type body struct {
	Ref         string `yaml:"$ref"`
	Description string
	Content     ordered[struct{ Schema *schema }]
}

type schema struct {
	Ref         string `yaml:"$ref"`
	Type        any    // a name or a list of them
	Description string
	Enum        []string
	Required    []string
	Properties  ordered[*schema]
	Items       *schema
	Values      *schema   `yaml:"additionalProperties"`
	AnyOf       []*schema `yaml:"anyOf"`
}

// ordered is a mapping in the order that it was written, with merged entries last.
type ordered[T any] []entry[T]

type entry[T any] struct {
	Key   string
	Value T
}

func (o *ordered[T]) UnmarshalYAML(node *yaml.Node) error {
	var merged ordered[T]
	for pair := range slices.Chunk(node.Content, 2) {
		e := entry[T]{Key: pair[0].Value}
		var err error
		if e.Key == "<<" {
			err = pair[1].Decode(&merged)
		} else {
			err = pair[1].Decode(&e.Value)
			*o = append(*o, e)
		}
		if err != nil {
			return err
		}
	}
	for _, e := range merged {
		if !slices.ContainsFunc(*o, func(own entry[T]) bool { return own.Key == e.Key }) {
			*o = append(*o, e)
		}
	}
	return nil
}

// parse resolves parameters and responses, and sorts the operations into their tags.
func parse(source []byte) (*document, error) {
	var doc document
	if err := yaml.Unmarshal(source, &doc); err != nil {
		return nil, err
	}
	for _, item := range slices.Concat(doc.Paths, doc.Webhooks) {
		for _, method := range item.Value {
			op := method.Value
			op.Method, op.Path = method.Key, item.Key
			for i, p := range op.Parameters {
				op.Parameters[i] = cmp.Or(doc.Components.Parameters[path.Base(p.Ref)], p)
			}
			for i, r := range op.Responses {
				if r.Value.Ref != "" {
					op.Responses[i].Value = doc.Components.Responses[path.Base(r.Value.Ref)]
				}
			}
			for _, t := range doc.Tags {
				if slices.Contains(op.Tags, t.Name) {
					t.Operations = append(t.Operations, op)
				}
			}
		}
	}
	return &doc, nil
}

// Name is the name of the schema that s refers to, or "".
func (s *schema) Name() string { return strings.TrimPrefix(s.Ref, "#/components/schemas/") }

// Types lists the JSON types that s allows.
func (s *schema) Types() []any {
	if list, ok := s.Type.([]any); ok {
		return list
	}
	return []any{s.Type}
}

type field struct {
	Name     string
	Required bool
	Schema   *schema
}

// Fields lists the members of s, with those of its inline objects under dotted names.
func (s *schema) Fields() []field { return s.fieldsUnder("") }

func (s *schema) fieldsUnder(prefix string) []field {
	if s.Items != nil {
		return s.Items.fieldsUnder(prefix + "[]")
	}
	if s.Values != nil {
		return s.Values.fieldsUnder(prefix + ".*")
	}
	var fields []field
	for _, p := range s.Properties {
		name := strings.TrimPrefix(prefix+"."+p.Key, ".")
		fields = append(append(fields, field{name, slices.Contains(s.Required, p.Key), p.Value}), p.Value.fieldsUnder(name)...)
	}
	return fields
}
