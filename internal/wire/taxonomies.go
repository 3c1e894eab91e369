package wire

import "sitelens/internal/classify"

// TaxonomyFields gives each list of categories the member "<name>_taxonomy".
func TaxonomyFields(names []string, lists [][]classify.Category) map[string][]Category {
	fields := make(map[string][]Category, len(lists))
	for i, list := range lists {
		fields[names[i]+"_taxonomy"] = Categories(list)
	}
	return fields
}
