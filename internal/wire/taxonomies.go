package wire

import (
	"sitelens/internal/classify"
	"sitelens/internal/scored"
)

// TaxonomyFields gives each list of categories the member "<name>_taxonomy".
func TaxonomyFields(names []string, lists [][]classify.Category) map[string][]scored.Category {
	fields := make(map[string][]scored.Category, len(lists))
	for i, list := range lists {
		fields[scored.Field(names[i])] = scored.Categories(list)
	}
	return fields
}
