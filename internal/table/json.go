package table

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

func looksLikeJSON(first string) bool {
	first = trim(first)
	rest, isList := strings.CutPrefix(first, "[")
	rest = trim(rest)
	return strings.HasPrefix(first, "{") || (isList && (rest == "" || strings.ContainsAny(rest[:1], `"{]`)))
}

// readJSON reads JSON Lines if the first line is an object that stands alone, else whole documents.
func readJSON(src *lines, first line, columns []Column, yield func(Row, error) bool) bool {
	for range first.number - 1 {
		src.next()
	}
	start := trim(first.text)
	if start[0] == '{' && json.Valid([]byte(start)) {
		return readJSONLines(src, columns, yield)
	}
	src.skipComments = true
	more, err := readDocuments(json.NewDecoder(src), start[0] == '[', columns, yield)
	if err != nil {
		yield(Row{}, cmp.Or(src.failure(), fmt.Errorf("not valid JSON near line %d: %w", src.count, err)))
	}
	return more
}

func readJSONLines(src *lines, columns []Column, yield func(Row, error) bool) bool {
	for next, ok := src.next(); ok; next, ok = src.next() {
		if trim(next.text) == "" || isComment(next.text) {
			continue
		}
		var value any
		if err := json.Unmarshal([]byte(trim(next.text)), &value); err != nil {
			if !yield(Row{Line: next.number}, &RowError{next.number, fmt.Errorf("not valid JSON: %w", err)}) {
				return false
			}
		} else if !yieldJSON(value, next.number, columns, yield) {
			return false
		}
	}
	return true
}

// readDocuments takes an opening list an item at a time, so that its length costs no memory.
func readDocuments(decoder *json.Decoder, opensList bool, columns []Column, yield func(Row, error) bool) (more bool, err error) {
	if opensList {
		_, _ = decoder.Token() // the bracket that was seen
	}
	for number := 1; ; number++ {
		if opensList && !decoder.More() {
			if _, err := decoder.Token(); err != nil {
				return false, errors.New("the list is never closed")
			}
			opensList = false
		}
		var value any
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) && !opensList {
			return true, nil
		} else if err != nil {
			return false, err
		}
		if !yieldJSON(value, number, columns, yield) {
			return false, nil
		}
	}
}

// yieldJSON takes a value, an object, or a list of either. The list may be
// wrapped in an object, as in {"domains": [...]}.
func yieldJSON(value any, number int, columns []Column, yield func(Row, error) bool) bool {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if !yieldJSON(item, i+1, columns, yield) {
				return false
			}
		}
		return true
	case map[string]any:
		keys := slices.Sorted(maps.Keys(value))
		indexes, ok := locate(columns, keys)
		if indexes[0] >= 0 && len(columns) == 1 {
			if list, isList := value[keys[indexes[0]]].([]any); isList {
				return yieldJSON(list, number, columns, yield)
			}
		}
		if !ok {
			return yield(Row{Line: number}, &RowError{number, fmt.Errorf("the object must have %s", requiredNames(columns))})
		}
		cells := make([]string, len(keys))
		for i, key := range keys {
			cells[i] = cellText(value[key])
		}
		return yield(Row{Line: number, Values: pick(cells, indexes)}, nil)
	default:
		row := Row{Line: number, Values: make([]string, len(columns))}
		row.Values[0] = trim(cellText(value))
		return yield(row, nil)
	}
}

func cellText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = cellText(item)
		}
		return strings.Join(items, "|")
	default:
		text, _ := json.Marshal(value)
		return string(text)
	}
}
