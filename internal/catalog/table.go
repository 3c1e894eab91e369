package catalog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"sitelens/internal/table"
	"sitelens/internal/treematch"
)

// tableRow is a category as its line gives it.
type tableRow struct {
	category
	line                int
	parent, name, depth string
}

// readTable reads a table with a column of paths, a column for each tier, or names with their parents or depths.
func readTable(data []byte, o *outline, reject func(int, error)) error {
	rows, err := tableRows(data, reject)
	if err != nil {
		return err
	}
	if err := splitLines(rows); err != nil {
		return err
	}
	flat := !slices.ContainsFunc(rows, func(r tableRow) bool { return len(r.tiers) > 1 })
	var parents map[string]*tableRow
	if flat {
		if err := parentsFromDepths(rows); err != nil {
			return err
		}
		parents = byReference(rows)
	} else {
		completeTiers(rows)
	}
	for _, row := range rows {
		var err error
		if flat {
			row.tiers, err = row.pathThrough(parents)
		}
		if err == nil {
			err = o.add(row.category)
		}
		if err != nil {
			reject(row.line, err)
		}
	}
	return nil
}

// The columns of a table, in the order of tableColumns.
const (
	pathColumn = iota
	idColumn
	descriptionColumn
	examplesColumn
	parentColumn
	nameColumn
	depthColumn
	secondTierColumn
)

func tableColumns() []table.Column {
	tier := func(n int) []string { return []string{"tier" + strconv.Itoa(n), "level" + strconv.Itoa(n)} }
	paths, names := []string{"path", "paths", "category_path", "node_path", "full_path", "category", "categories"}, []string{"label", "name", "category_name", "iab_category", "topic"}
	columns := []table.Column{
		pathColumn:        {Names: slices.Concat(paths, tier(1), names)},
		idColumn:          {Names: []string{"id", "category_id", "node_id", "unique_id", "code", "iab_code"}, Optional: true},
		descriptionColumn: {Names: []string{"description", "descriptions", "definition"}, Optional: true},
		examplesColumn:    {Names: []string{"examples", "example", "keywords", "text"}, Optional: true},
		parentColumn:      {Names: []string{"parent_id", "parent", "parent_category", "parent_name"}, Optional: true},
		nameColumn:        {Names: names, Optional: true},
		depthColumn:       {Names: []string{"tier", "level", "depth"}, Optional: true},
		secondTierColumn:  {Names: append(tier(2), "subcategory"), Optional: true},
	}
	for n := 3; n <= maxTiers+1; n++ { // one too many, so that it is refused and not dropped
		columns = append(columns, table.Column{Names: tier(n), Optional: true})
	}
	return columns
}

func tableRows(data []byte, reject func(int, error)) (rows []tableRow, _ error) {
	arrows := strings.NewReplacer("->", ">", ">>", ">", "→", ">", "»", ">", " › ", ">")
	for row, err := range table.Read(bytes.NewReader(data), tableColumns()...) {
		if bad, ok := errors.AsType[*table.RowError](err); ok {
			reject(bad.Line, bad.Err)
			continue
		} else if err != nil {
			return nil, err
		}
		if len(rows) > maxRows {
			return nil, errTooLarge
		}
		cell := row.Values
		if path := cell[pathColumn]; len(path) >= 3 && strings.Trim(path, "-:") == "" { // the rule below a Markdown table's header
			continue
		}
		tiers := append(strings.Split(arrows.Replace(cell[pathColumn]), ">"), cell[secondTierColumn:]...)
		for len(tiers) > 0 && strings.TrimSpace(tiers[len(tiers)-1]) == "" {
			tiers = tiers[:len(tiers)-1]
		}
		switch {
		case len(tiers) == 0 && cell[nameColumn] != "":
			tiers = []string{cell[nameColumn]}
		case len(tiers) == 1 && strings.HasPrefix(tiers[0], "/"): // elsewhere a slash is part of a name, as in News/Media
			tiers = strings.Split(strings.Trim(tiers[0], "/"), "/")
		}
		examples := strings.FieldsFunc(cell[examplesColumn], func(r rune) bool { return r == '|' || r == '\n' })
		rows = append(rows, tableRow{
			category: category{cell[idColumn], tiers, treematch.Notes{Description: cell[descriptionColumn], Examples: examples}},
			line:     row.Line, parent: cell[parentColumn], name: cell[nameColumn], depth: cell[depthColumn],
		})
	}
	return rows, nil
}

// completeTiers adds its name to a row whose tiers stop at its parent, as some do in IAB's files.
func completeTiers(rows []tableRow) {
	byID := make(map[string]*tableRow, len(rows))
	for i, row := range rows {
		byID[row.id] = &rows[i]
	}
	for i, row := range rows {
		if above := byID[row.parent]; row.parent != "" && row.name != "" && above != nil && above != &rows[i] && slices.Equal(above.tiers, row.tiers) {
			rows[i].tiers = slices.Concat(row.tiers, []string{row.name})
		}
	}
}

// parentsFromDepths reads an outline, in which every row has a depth such as "Tier 2" and none a parent. The
// parent is the row whose id starts the child's, as IAB1 does IAB1-7, or else the latest row one tier up.
func parentsFromDepths(rows []tableRow) error {
	depths, ids := make([]int, len(rows)), map[string]bool{}
	var unreadable []tableRow
	for i, row := range rows {
		var err error
		if depths[i], err = strconv.Atoi(strings.TrimLeftFunc(row.depth, func(r rune) bool { return !unicode.IsDigit(r) })); err != nil {
			unreadable = append(unreadable, row)
		}
		ids[row.id] = row.id != ""
	}
	if 2*len(unreadable) >= len(rows) || slices.ContainsFunc(rows, func(r tableRow) bool { return r.parent != "" }) {
		return nil // there is no such column, it means something else, or it is not needed
	}
	if len(unreadable) > 0 {
		return fmt.Errorf("line %d: the tier %.40q is not a number", unreadable[0].line, unreadable[0].depth)
	}
	top, latest := slices.Min(depths), map[int]string{}
	for i, row := range rows {
		switch stem := row.id[:max(strings.LastIndexAny(row.id, "-."), 0)]; {
		case depths[i] == top:
		case ids[stem]:
			rows[i].parent = stem
		case latest[depths[i]-1] != "":
			rows[i].parent = latest[depths[i]-1]
		default:
			return fmt.Errorf("line %d: it is in tier %d, but no row of tier %d comes before it", row.line, depths[i], depths[i]-1)
		}
		latest[depths[i]], latest[depths[i]+1] = cmp.Or(row.id, strings.Join(row.tiers, "")), ""
	}
	return nil
}

// splitLines deals with a file that has no known header, whose lines are read
// whole, if every one of them holds more than a path.
func splitLines(rows []tableRow) error {
	all := func(pattern *regexp.Regexp) bool {
		return len(rows) > 1 && !slices.ContainsFunc(rows, func(r tableRow) bool {
			return r.id != "" || r.Description != "" || !pattern.MatchString(strings.Join(r.tiers, ">"))
		})
	}
	if all(regexp.MustCompile(`[,;]\S|\t`)) {
		return errors.New(`it has several columns, and no header that names one "path": begin it with a line such as path,description,examples`)
	}
	// Google and Shopify write an id before each path.
	for separator, id := range map[string]string{" - ": `^\d+`, " : ": `^\w+://[^\s>]+`} {
		if all(regexp.MustCompile(id + separator)) {
			for i := range rows {
				rows[i].id, rows[i].tiers[0], _ = strings.Cut(rows[i].tiers[0], separator)
			}
		}
	}
	return nil
}

// byReference finds rows by id, or else by name, in lower case. A name that is under two parents maps to nil.
func byReference(rows []tableRow) map[string]*tableRow {
	found := map[string]*tableRow{}
	for i, row := range rows {
		name := strings.ToLower(strings.Join(row.tiers, ""))
		if other, twice := found[name]; !twice {
			found[name] = &rows[i]
		} else if other != nil && other.parent != row.parent {
			found[name] = nil
		}
	}
	for i, row := range rows {
		if row.id != "" {
			found[strings.ToLower(row.id)] = &rows[i]
		}
	}
	return found
}

// pathThrough follows the column of parents. A parent with no row is a name in a file without ids.
func (r *tableRow) pathThrough(rows map[string]*tableRow) ([]string, error) {
	tiers := r.tiers
	for len(tiers) <= maxTiers {
		key := strings.ToLower(r.parent)
		above, known := rows[key]
		switch {
		case key == "" || above == r || (!known && slices.Contains([]string{"0", "-1", "-", "null", "none"}, key)):
			return tiers, nil
		case !known && r.id == "":
			return append([]string{r.parent}, tiers...), nil
		case above == nil:
			return nil, fmt.Errorf("the parent %.40q is not the id or name of one row", r.parent)
		}
		tiers, r = slices.Concat(above.tiers, tiers), above
		if len(above.tiers) == 0 {
			return nil, errors.New("a parent has no name")
		}
	}
	return nil, fmt.Errorf("its parents form a circle, or there are over %d tiers", maxTiers)
}
