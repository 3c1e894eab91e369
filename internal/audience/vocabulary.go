package audience

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"sitelens/internal/phrase"
)

//go:generate go run ./gen

// VocabularyVersion changes when a code is removed or changes its meaning.
const VocabularyVersion = "1.0"

// Term is one value of a field.
type Term struct {
	Field, Code, Label string
	IAB                []string // the rows of IAB Audience Taxonomy 1.1 that it covers
	// Withheld marks a term that could reveal health, religion or sexuality. It is
	// listed so that the vocabulary matches IAB's, and is never returned for a page.
	Withheld bool
}

// Field is a part of a Result with the values that it can take.
type Field struct {
	Name  string
	Terms []Term
}

// Vocabulary returns every field. Callers must not change it.
func Vocabulary() []Field { return vocabulary().fields }

//go:embed tables/*.tsv
var tables embed.FS

// table panics for a missing file, since the tables are part of the program.
func table(name string) string {
	data, err := tables.ReadFile("tables/" + name + ".tsv")
	if err != nil {
		panic(err)
	}
	return string(data)
}

type termIndex struct {
	fields         []Field
	byCode         map[string]Term
	byLabel        map[string][]Term // interests and industries
	withheldTopics []string
}

var vocabulary = sync.OnceValue(func() *termIndex {
	withheld := map[string][]string{}
	for kind, list := range phrase.Rows(table("withheld")) {
		withheld[kind] = strings.Split(list, ", ")
	}
	index := &termIndex{byCode: map[string]Term{}, byLabel: map[string][]Term{}, withheldTopics: withheld["topic"]}
	for field, row := range phrase.Rows(table("fields") + table("iab")) {
		cells := strings.Split(row+"\t", "\t")
		term := Term{Field: field, Code: cells[0], Label: cells[1], IAB: strings.Fields(cells[2])}
		term.Withheld = slices.Contains(withheld["code"], term.Code) || slices.Contains(withheld["code"], parentCode(term.Code))
		index.add(term)
	}
	return index
})

func (index *termIndex) add(term Term) {
	at := slices.IndexFunc(index.fields, func(f Field) bool { return f.Name == term.Field })
	if at < 0 {
		at, index.fields = len(index.fields), append(index.fields, Field{Name: term.Field})
	}
	index.fields[at].Terms = append(index.fields[at].Terms, term)
	index.byCode[term.Code] = term
	if term.Field == subInterests || term.Field == industry {
		index.byLabel[term.Label] = append(index.byLabel[term.Label], term)
	}
}

// parentCode returns "INT.pets" for "INT.pets.dogs".
func parentCode(code string) string { return code[:max(0, strings.LastIndexByte(code, '.'))] }
